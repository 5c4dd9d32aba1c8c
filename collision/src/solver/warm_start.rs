//! Warm starting: a pair begins a step with most of the push that it ended the last one with.
//!
//! A few rounds carry a load only a few bodies deep, so a packed crowd stands on what earlier steps found.

use super::contacts::{Contact, ContactFlags};
use crate::base::{Dim, max, min};
use crate::broad_phase::BroadPhase;
use crate::contacts::{Key, PairRecord};
use crate::store::ColliderFlags;

/// The part of a push that is carried over. At 1, errors would never fade.
const CARRIED: f32 = 0.985;
/// The most that is carried over, in thicknesses, so that no snapshot can bring in a number that overflows.
const MOST_CARRIED: f32 = 1e4;

#[derive(Default)]
pub(super) struct WarmStart {
    /// The forest of a union-find. Each solver body is at its index plus one; zero is the island of all that are driven.
    islands: Vec<u32>,
}

impl WarmStart {
    /// Gives each contact its starting push. Both lists are in order. Returns the largest push, in thicknesses.
    pub fn recall<D: Dim>(
        &mut self,
        contacts: &mut [Contact<D>],
        last: &[PairRecord<D>],
        broad_phase: &BroadPhase<D>,
    ) -> f32 {
        let (mut place, mut largest, mut all) = (0, 0.0, ContactFlags::all());
        for before in last.iter().filter(|before| before.push > 0.0) {
            let rank = before.key.rank();
            while contacts.get(place).is_some_and(|contact| contact.key.rank() < rank) {
                place += 1;
            }
            let Some(contact) = contacts.get_mut(place) else { break };
            if contact.key.rank() == rank && contact.is(ContactFlags::UNDISTURBED) {
                contact.accumulated = min(CARRIED * before.push, MOST_CARRIED * contact.thickness);
                (contact.flags, all) = (contact.flags | ContactFlags::WARM_STARTED, all & contact.flags);
                largest = max(contact.accumulated / contact.thickness, largest);
            }
        }
        if !all.contains(ContactFlags::DRIVEN) {
            self.release_idle_islands(contacts, broad_phase);
        }
        largest
    }

    /// A carried push would make an island spring apart once nothing presses it together.
    fn release_idle_islands<D: Dim>(&mut self, contacts: &mut [Contact<D>], broad_phase: &BroadPhase<D>) {
        let proxies = &broad_phase.listed.proxies;
        let is_driven = |body: u32| proxies[body as usize].tag.flags.contains(ColliderFlags::DRIVEN);
        self.islands.clear();
        self.islands.extend(0..=proxies.len() as u32);
        for contact in contacts.iter().filter(|contact| contact.is(ContactFlags::WARM_STARTED) || contact.gap < 0.0) {
            let [a, b] = contact.bodies.map(|body| self.island_of(body));
            let joined = if contact.bodies.into_iter().any(is_driven) { 0 } else { a.min(b) as u32 };
            (self.islands[a], self.islands[b]) = (joined, joined);
        }
        for contact in contacts.iter_mut().filter(|contact| contact.is(ContactFlags::WARM_STARTED)) {
            if self.island_of(contact.bodies[0]) != 0 {
                (contact.accumulated, contact.flags) = (0.0, contact.flags - ContactFlags::WARM_STARTED);
            }
        }
    }

    fn island_of(&mut self, body: u32) -> usize {
        let (islands, mut index) = (&mut self.islands, body as usize + 1);
        while islands[index] as usize != index {
            islands[index] = islands[islands[index] as usize];
            index = islands[index] as usize;
        }
        index
    }
}
