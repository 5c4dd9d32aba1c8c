//! The sleepers round a body, remembered from step to step: one that leans on a wall asks the same question each time.
//!
//! This is a cache: a step gives the same bits without it.

use std::ops::ControlFlow;

use crate::base::{Aabb, Dim, VectorOps};
use crate::scene::Scene;

const MOST_ENTRIES: usize = 1 << 14;
const COLLIDERS: usize = 6;

#[derive(Clone, Copy, Default)]
struct Entry<D: Dim> {
    region: Aabb<D>,
    /// The edition of the scenery that it was found in.
    edition: Option<u64>,
    colliders: [u32; COLLIDERS],
    /// More than there is room for, if the region is crowded.
    count: usize,
}

#[derive(Default)]
pub(super) struct Nearby<D: Dim> {
    /// By body, modulo their number, which is a power of two.
    entries: Vec<Entry<D>>,
}

impl<D: Dim> Nearby<D> {
    /// Colliders that include every sleeper in a region, unless there are many or this is no help. Some may have woken.
    #[inline]
    pub fn sleepers(&mut self, scene: &Scene<D>, body: u32, region: &Aabb<D>, margin: f32) -> Option<&[u32]> {
        let place = body as usize & self.entries.len().wrapping_sub(1);
        let entry = self.entries.get_mut(place)?;
        if entry.edition != Some(scene.free_spaces.edition) || !entry.region.contains(region) {
            // A long move will be somewhere else by the next step.
            if region.size().largest() > 8.0 * margin {
                return None;
            }
            *entry =
                Entry { region: region.grown(margin), edition: Some(scene.free_spaces.edition), ..Entry::default() };
            for static_tree in &scene.sleepers.trees {
                let _ = static_tree.tree.try_each(&entry.region, |collider| {
                    if static_tree.holds(&scene.proxies[collider as usize]) {
                        entry.colliders[entry.count % COLLIDERS] = collider;
                        entry.count += 1;
                    }
                    if entry.count > COLLIDERS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
            }
        }
        entry.colliders.get(..entry.count)
    }

    /// It remembers nothing until this is called, so that a single query does not pay for the memory.
    pub fn make_room(&mut self, scene: &Scene<D>) {
        let bodies = scene.dynamic.words().len() * 64;
        let wanted = if scene.sleepers.trees.is_empty() { 0 } else { bodies.next_power_of_two().min(MOST_ENTRIES) };
        self.entries.resize(wanted.max(self.entries.len()), Entry::default());
    }
}
