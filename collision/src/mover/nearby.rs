//! The sleepers round a body, remembered from step to step: one that leans on a wall asks the same question each time.
//!
//! This is a cache: a step gives the same bits without it.

use std::ops::ControlFlow;

use crate::base::{Aabb, Dim, VectorOps, prefetch};
use crate::scene::Scene;
use crate::store::Proxy;

const MOST_ENTRIES: usize = 1 << 14;
const COLLIDERS: usize = 5;

#[derive(Clone, Copy, Default)]
struct Entry<D: Dim> {
    region: Aabb<D>,
    colliders: [u32; COLLIDERS],
    /// More than there is room for, if the region is crowded.
    count: u32,
    /// Of the scenery, when they were found.
    edition: u64,
}

#[derive(Default)]
pub(super) struct Nearby<D: Dim> {
    /// By body, modulo their number, which is a power of two.
    entries: Vec<Entry<D>>,
    /// The last answer that no entry could give.
    found: Vec<u32>,
}

impl<D: Dim> Nearby<D> {
    #[inline(always)]
    fn place(&self, body: u32) -> usize {
        body as usize & self.entries.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn prefetch(&self, body: u32) {
        self.entries.get(self.place(body)).into_iter().for_each(prefetch);
    }

    /// Colliders, oldest first, that include every sleeper in a region, unless there are many or this is no help. Some
    /// may have woken.
    #[inline(always)]
    pub fn sleepers(&mut self, scene: &Scene<D>, body: u32, region: &Aabb<D>, margin: f32) -> Option<&[u32]> {
        self.update(scene, body, region, margin).map(|(place, count)| &self.entries[place].colliders[..count])
    }

    /// The same for one collider, with a search where that is no help. It may leave out those that the collider's layer
    /// and mask cannot pair with.
    #[inline(always)]
    pub fn all_sleepers(&mut self, scene: &Scene<D>, own: &Proxy<D>, region: &Aabb<D>, margin: f32) -> &[u32] {
        match self.update(scene, own.body, region, margin) {
            Some((place, count)) => &self.entries[place].colliders[..count],
            None => self.search(scene, own, region),
        }
    }

    /// Gives the place and the count of the body's entry, if that can answer for a region.
    #[inline(always)]
    fn update(&mut self, scene: &Scene<D>, body: u32, region: &Aabb<D>, margin: f32) -> Option<(usize, usize)> {
        let place = self.place(body);
        let entry = self.entries.get(place)?;
        if !((entry.edition == scene.free_spaces.edition) & entry.region.contains(region)) {
            // A long move will be somewhere else by the next step.
            if region.size().largest() > 8.0 * margin {
                return None;
            }
            self.look(scene, place, region.grown(margin));
        }
        Some((place, self.entries[place].count as usize)).filter(|&(_, count)| count <= COLLIDERS)
    }

    #[inline(never)]
    fn search(&mut self, scene: &Scene<D>, own: &Proxy<D>, region: &Aabb<D>) -> &[u32] {
        let meets = |layer, mask| scene.settings.masks.pair((own.layer, own.mask), (layer, mask));
        self.found.clear();
        scene.sleepers.each(region, &scene.proxies, meets, &mut |collider| self.found.push(collider));
        scene.sort_by_age(&mut self.found);
        &self.found
    }

    #[inline(never)]
    fn look(&mut self, scene: &Scene<D>, place: usize, region: Aabb<D>) {
        let entry = &mut self.entries[place];
        (entry.region, entry.count, entry.edition) = (region, 0, scene.free_spaces.edition);
        for static_tree in &scene.sleepers.trees {
            let _ = static_tree.tree.try_each(&region, |collider| {
                if static_tree.holds(&scene.proxies[collider as usize]) {
                    entry.colliders[entry.count as usize % COLLIDERS] = collider;
                    entry.count += 1;
                }
                if entry.count as usize > COLLIDERS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        scene.sort_by_age(entry.colliders.get_mut(..entry.count as usize).unwrap_or_default());
    }

    /// It remembers nothing until this is called, so that a single query does not pay for the memory.
    pub fn make_room(&mut self, scene: &Scene<D>) {
        let bodies = scene.dynamic.words().len() * 64;
        let wanted = if scene.sleepers.trees.is_empty() { 0 } else { bodies.next_power_of_two().min(MOST_ENTRIES) };
        self.entries.resize(wanted.max(self.entries.len()), Entry { region: Aabb::empty(), ..Entry::default() });
    }
}
