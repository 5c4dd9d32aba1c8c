//! Islands of touching bodies. A carried push would make one spring apart once nothing presses it together.

use super::contacts::{Contact, ContactFlags};
use super::union_find::UnionFind;
use crate::base::{Bits, Dim};
use crate::broad_phase::BroadPhase;
use crate::contacts::{PairKey, RecordFlags};
use crate::scene::Scene;
use crate::store::ColliderFlags;

/// Walls press an island together if more than one in so many of its contacts at them were squeezed.
const PENNED: u32 = 10;

#[derive(Default)]
pub(super) struct Islands {
    /// Each solver body is its index plus one; zero is the island of all that are driven.
    sets: UnionFind,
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
        let mut sets = self.sets.reset(proxies.len() + 1);
        for contact in contacts.iter().filter(|contact| contact.is(ContactFlags::WARM_STARTED) || contact.gap < 0.0) {
            let [a, b] = contact.bodies;
            sets.join(a + 1, b + 1);
            if is_driven(a) || is_driven(b) {
                sets.join(0, a + 1);
            }
        }
        self.at_walls.clear();
        if any_squeezed {
            self.at_walls.resize(proxies.len() + 1, [0; 2]);
            find_walled(scene, &mut self.walled);
            for contact in contacts.iter_mut().filter(is_warm) {
                if contact.bodies.iter().any(|&body| self.walled.contains(proxies[body as usize].tag.body)) {
                    let island = sets.root(contact.bodies[0] + 1) as usize;
                    let [all, squeezed] = &mut self.at_walls[island];
                    (*all, *squeezed) = (*all + 1, *squeezed + u32::from(contact.is(ContactFlags::WAS_SQUEEZED)));
                }
            }
        }
        for contact in contacts.iter_mut().filter(is_warm) {
            let island = sets.root(contact.bodies[0] + 1) as usize;
            if island != 0 && self.at_walls.get(island).is_none_or(|&[all, squeezed]| squeezed <= all / PENNED) {
                (contact.accumulated, contact.flags) = (0.0, contact.flags - ContactFlags::WARM_STARTED);
            }
        }
    }
}

/// The broad phase's flags for bodies near walls would not do, since they follow a cache.
fn find_walled<D: Dim>(scene: &Scene<D>, walled: &mut Bits) {
    walled.clear();
    let mut add = |collider: u32| {
        let proxy = &scene.proxies[collider as usize];
        if proxy.is(ColliderFlags::ACTIVE | ColliderFlags::DYNAMIC) {
            walled.set(proxy.body, true);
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
