//! Events and contacts. A set of phases arrives as bits: Enter 1, Stay 2, Exit 4.

use jostle::{ColliderId, Phases};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::reports::PHASES;
use super::wire::{Reply, arguments, call, reply, reply_with, slot};

fn phases(bits: u8) -> Option<Phases> {
    let mut chosen = PHASES.into_iter().filter(|&phase| bits & 1 << phase as u8 != 0);
    let first = Phases::from(chosen.next()?);
    Some(chosen.fold(first, |phases, phase| phases | phase))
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
        reply(events.find(|event| {
            of_all & 1 << event.phase() as u8 != 0 || self.watched.get(slot(event.this().body)) == Some(&true)
        }))
    }

    pub fn events(&self) -> Reply {
        match phases(arguments()) {
            Some(wanted) => reply_with(|results| results.list(self.world.events_in(wanted))),
            None => reply(0),
        }
    }

    pub fn contacts(&self) -> Reply {
        call(|collider: ColliderId| Ok(self.world.contacts_for(collider)?.collect::<Vec<_>>()))
    }

    pub fn cell_contacts(&self) -> Reply {
        call(|collider: ColliderId| Ok(self.world.cell_contacts_for(collider)?.collect::<Vec<_>>()))
    }
}
