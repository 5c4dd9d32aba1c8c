//! Islands of touching bodies. A carried push would make one spring apart once nothing presses it together.

use super::contacts::{Contact, ContactFlags};
use crate::base::{Bits, Dim};
use crate::broad_phase::BroadPhase;
use crate::contacts::{PairKey, RecordFlags};
use crate::scene::Scene;
use crate::store::ColliderFlags;

/// Walls press an island together if more than one in so many of its contacts at them were squeezed.
const PENNED: u32 = 10;

#[derive(Default)]
pub(super) struct Islands {
    /// The forest of a union-find. Each solver body is at its index plus one; zero is the island of all that are driven.
    parents: Vec<u32>,
    /// By island: how many of its contacts are at walls, and how many of those were squeezed.
    at_walls: Vec<[u32; 2]>,
    /// The bodies that touched a wall in the last step.
    walled: Bits,
}

impl Islands {
    /// Drops the starting pushes of the islands that are neither driven nor penned.
    pub fn release_idle<D: Dim>(
        &mut self,
        scene: &Scene<D>,
        contacts: &mut [Contact<D>],
        broad_phase: &BroadPhase<D>,
        any_squeezed: bool,
    ) {
        let proxies = &broad_phase.listed.proxies;
        let is_driven = |body: u32| proxies[body as usize].tag.flags.contains(ColliderFlags::DRIVEN);
        let is_warm = |contact: &&mut Contact<D>| contact.is(ContactFlags::WARM_STARTED);
        self.parents.clear();
        self.parents.extend(0..=proxies.len() as u32);
        for contact in contacts.iter().filter(|contact| contact.is(ContactFlags::WARM_STARTED) || contact.gap < 0.0) {
            let [a, b] = contact.bodies.map(|body| self.island_of(body));
            let joined = if contact.bodies.into_iter().any(is_driven) { 0 } else { a.min(b) as u32 };
            (self.parents[a], self.parents[b]) = (joined, joined);
        }
        self.at_walls.clear();
        if any_squeezed {
            self.at_walls.resize(self.parents.len(), [0; 2]);
            self.find_walled(scene);
            for contact in contacts.iter_mut().filter(is_warm) {
                if contact.bodies.iter().any(|&body| self.walled.contains(proxies[body as usize].tag.body)) {
                    let island = self.island_of(contact.bodies[0]);
                    let [all, squeezed] = &mut self.at_walls[island];
                    (*all, *squeezed) = (*all + 1, *squeezed + u32::from(contact.is(ContactFlags::WAS_SQUEEZED)));
                }
            }
        }
        for contact in contacts.iter_mut().filter(is_warm) {
            let island = self.island_of(contact.bodies[0]);
            if island != 0 && self.at_walls.get(island).is_none_or(|&[all, squeezed]| squeezed <= all / PENNED) {
                (contact.accumulated, contact.flags) = (0.0, contact.flags - ContactFlags::WARM_STARTED);
            }
        }
    }

    /// The broad phase's flags for bodies near walls would not do, since they follow a cache.
    fn find_walled<D: Dim>(&mut self, scene: &Scene<D>) {
        self.walled.clear();
        let mut add = |collider: u32| {
            let proxy = &scene.proxies[collider as usize];
            if proxy.is(ColliderFlags::ACTIVE | ColliderFlags::DYNAMIC) {
                self.walled.set(proxy.body, true);
            }
        };
        let is_wall = |collider: u32| {
            let flags = scene.proxies[collider as usize].flags;
            flags & (ColliderFlags::ACTIVE | ColliderFlags::DYNAMIC) == ColliderFlags::ACTIVE
        };
        for record in scene.contacts.pairs.live.iter().filter(|record| record.flags.contains(RecordFlags::SOLID)) {
            let PairKey([a, b]) = record.key;
            if is_wall(a) != is_wall(b) {
                add(if is_wall(a) { b } else { a });
            }
        }
        scene.contacts.cells.live.iter().filter(|record| record.key.solid).for_each(|record| add(record.key.collider));
    }

    fn island_of(&mut self, body: u32) -> usize {
        let (parents, mut index) = (&mut self.parents, body as usize + 1);
        while parents[index] as usize != index {
            parents[index] = parents[parents[index] as usize];
            index = parents[index] as usize;
        }
        index
    }
}
