//! The sleepers round a body, remembered from step to step: one that leans on a wall asks the same question each time.
//!
//! This is a cache: a step gives the same bits without it.

use std::ops::ControlFlow;

use crate::base::{Aabb, Dim};
use crate::scene::Scene;

const BODIES: usize = 256;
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
    entries: Vec<Entry<D>>,
}

impl<D: Dim> Nearby<D> {
    /// Colliders that include every sleeper in a region, unless there are many or this is no help. Some may have woken.
    #[inline]
    pub fn sleepers(&mut self, scene: &Scene<D>, body: u32, region: &Aabb<D>, margin: f32) -> Option<&[u32]> {
        // Small trees answer as quickly.
        if scene.sleepers.len() < 256 {
            return None;
        }
        let entry = self.entries.get_mut(body as usize % BODIES)?;
        if entry.edition != Some(scene.free_spaces.edition) || !entry.region.contains(region) {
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
    pub fn enable(&mut self) {
        self.entries.resize(BODIES, Entry::default());
    }
}
