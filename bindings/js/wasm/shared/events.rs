//! Events and contacts. A set of phases arrives as bits: Enter 1, Stay 2, Exit 4.

use jostle::{ColliderId, Event, Phases};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::reports::PHASES;
use crate::dim::D;
use crate::wire::{Reply, arguments, call, reply, reply_with, slot};

fn phases(bits: u8) -> Option<Phases> {
    let mut chosen = PHASES.into_iter().filter(|&phase| bits & 1 << phase as u8 != 0);
    let first = Phases::from(chosen.next()?);
    Some(chosen.fold(first, |phases, phase| phases | phase))
}

impl Engine {
    fn with_triangle(&self, event: Event<D>) -> (Event<D>, Option<u32>) {
        match &event {
            Event::Collider(contact) => (event, self.world.contact_triangle(contact)),
            Event::Cell(_) => (event, None),
        }
    }

    /// The columns of an `EventBuffer` have no triangles, which would take a search each.
    fn list_events(&self, has_triangles: bool) -> Reply {
        let Some(wanted) = phases(arguments()) else { return reply(0) };
        let events = self.world.events_in(wanted);
        reply_with(|results| {
            results.list(events.map(|event| if has_triangles { self.with_triangle(event) } else { (event, None) }));
        })
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn watch(&mut self) -> Reply {
        let (slot, watched): (u32, bool) = arguments();
        self.watched.resize(self.watched.len().max(slot as usize + 1), false);
        self.watched[slot as usize] = watched;
        reply(())
    }

    /// The next event that may have a handler. Passing over the rest here spares a crowd's events the crossing.
    pub fn next_event(&mut self) -> Reply {
        let (of_all, of_watched): (u8, u8) = arguments();
        let wanted = phases(of_all | of_watched);
        let mut events = std::iter::from_fn(|| self.world.next_event_in(wanted?));
        let next = events.find(|event| {
            of_all & 1 << event.phase() as u8 != 0 || self.watched.get(slot(event.this().body)) == Some(&true)
        });
        reply(next.map(|event| self.with_triangle(event)))
    }

    pub fn events(&self) -> Reply {
        self.list_events(true)
    }

    pub fn event_rows(&self) -> Reply {
        self.list_events(false)
    }

    pub fn contacts(&self) -> Reply {
        call(|collider: ColliderId| {
            let contacts = self.world.contacts_for(collider)?.map(Event::Collider);
            Ok(contacts.map(|event| self.with_triangle(event)).collect::<Vec<_>>())
        })
    }

    pub fn cell_contacts(&self) -> Reply {
        call(|collider: ColliderId| {
            let contacts = self.world.cell_contacts_for(collider)?.map(Event::Cell);
            Ok(contacts.map(|event| self.with_triangle(event)).collect::<Vec<_>>())
        })
    }
}
