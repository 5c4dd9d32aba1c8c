//! Asking what is where. Queries see every change at once.

mod cast;
mod fits;
mod grazing;
mod nearest;
mod overlap;
mod ray;
mod round_cast;
mod triangles;

use std::cmp::Ordering;

use crate::base::{Cell, Dim, Vector, VectorOps, sort_by, tidy};
use crate::scene::{FixtureId, Scene};
use crate::spatial::Tree;
use crate::terrain::{Terrain, coords};
use crate::types::{Filter, Hit, Target};

/// A way to search a tree: it is given the reach so far, and a visitor that gives the new one.
trait Search<D: Dim>: Fn(&Tree<D>, f32, &mut dyn FnMut(u32) -> f32) {}

impl<D: Dim, F: Fn(&Tree<D>, f32, &mut dyn FnMut(u32) -> f32)> Search<D> for F {}

/// A hit before it is named.
#[derive(Clone, Copy)]
pub(crate) struct Found<D: Dim> {
    id: FixtureId,
    /// Which of its shape's convex parts.
    part: u32,
    distance: f32,
    point: D::Vector,
    normal: D::Vector,
    inside: bool,
}

impl<D: Dim> Scene<D> {
    /// The order of ties: colliders by age, then cells by terrain and cell, x fastest.
    fn rank(&self, id: FixtureId) -> (u64, [i32; 3]) {
        match id {
            FixtureId::Collider(collider) => (self.creation_index(collider), [0; 3]),
            FixtureId::Cell { terrain, cell: [x, y, z], .. } => (1 << 63 | u64::from(terrain), [z, y, x]),
        }
    }

    #[inline]
    fn compare(&self, a: &Found<D>, b: &Found<D>) -> Ordering {
        a.distance.total_cmp(&b.distance).then_with(|| (!a.inside, self.rank(a.id)).cmp(&(!b.inside, self.rank(b.id))))
    }

    /// Keeps the nearer of two, and gives its distance.
    #[inline]
    fn keep_nearest(&self, best: &mut Option<Found<D>>, found: Found<D>) -> f32 {
        match best {
            Some(best) if self.compare(best, &found).is_le() => best.distance,
            _ => best.insert(found).distance,
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn hit(&self, Found { id, part, distance, point, normal, inside }: Found<D>) -> Hit<D> {
        let axis = normal.abs().largest_axis();
        let face = D::Cell::from_fn(|i| i32::from((i == axis) & !inside) * if normal[i] < 0.0 { -1 } else { 1 });
        let triangle = matches!(id, FixtureId::Collider(collider) if self.is_hollow(collider)).then_some(part);
        Hit { target: self.target(id), distance, point, normal: tidy(normal), face, inside, depth: 0.0, triangle }
    }

    /// The same order as `rank`.
    #[inline]
    fn rank_of(&self, target: &Target<D>) -> (u64, [i32; 3]) {
        match *target {
            Target::Collider(side) => (self.creation_index(side.collider.0.slot), [0; 3]),
            Target::Cell { terrain, cell, .. } | Target::Unloaded { terrain, cell } => {
                let [x, y, z] = coords::<D>(cell);
                (1 << 63 | u64::from(terrain.0.generation), [z, y, x])
            }
        }
    }

    /// Puts hits in the order of ties. A cell may have been hit in several parts: the nearest and deepest counts.
    fn one_for_each_target(&self, hits: &mut Vec<Hit<D>>) {
        // Colliders alone are mostly found in order.
        if hits.last().is_none_or(|last| last.target.body().is_some())
            && hits.is_sorted_by_key(|hit| self.rank_of(&hit.target).0)
        {
            return;
        }
        let bits = |hit: &Hit<D>| [hit.normal, hit.point].map(|vector| [0, 1, D::N - 1].map(|i| vector[i].to_bits()));
        sort(hits, &|a, b| match [&a.target, &b.target] {
            // A collider is hit only once.
            [Target::Collider(a), Target::Collider(b)] => {
                self.creation_index(a.collider.0.slot).cmp(&self.creation_index(b.collider.0.slot))
            }
            [first, second] => self
                .rank_of(first)
                .cmp(&self.rank_of(second))
                .then_with(|| nearer(a, b).then(b.depth.total_cmp(&a.depth)).then_with(|| bits(a).cmp(&bits(b)))),
        });
        hits.dedup_by(|a, b| a.target == b.target);
    }

    /// Visits the colliders that `search` finds, of those that a filter may accept. `visit` is given the reach so far,
    /// and gives the new one.
    #[inline]
    fn search_colliders(
        &self,
        filter: &Filter<D>,
        mut reach: f32,
        search: impl Search<D>,
        mut visit: impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        // The larger set goes first, since its hit is the likelier to spare the other a search.
        let awake_first = self.awake_count() > self.sleepers.len();
        for is_awake in [awake_first, !awake_first] {
            let (mut awake, mut asleep) = (self.awake_trees(filter), self.sleepers.trees.iter());
            let mut next = || match is_awake {
                true => awake.next().map(|tree| (tree, None)),
                false => {
                    asleep.find(|asleep| asleep.layers & filter.mask != 0).map(|asleep| (&asleep.tree, Some(asleep)))
                }
            };
            while let Some((tree, static_tree)) = next() {
                let first_reach = reach;
                let mut found = |collider: u32| {
                    let proxy = &self.proxies[collider as usize];
                    if proxy.layer & filter.mask != 0 && static_tree.is_none_or(|static_tree| static_tree.holds(proxy))
                    {
                        reach = visit(collider, reach);
                    }
                    reach
                };
                // A level that is one mesh has a tree of its own, which starts with the same test.
                match tree.only_leaf().filter(|_| first_reach >= 0.0) {
                    Some(collider) => _ = found(collider),
                    None => search(tree, first_reach, &mut found),
                }
            }
        }
        reach
    }

    /// The same for terrains, with their indices.
    #[inline]
    fn search_terrains(
        &self,
        filter: &Filter<D>,
        mut reach: f32,
        search: impl Search<D>,
        mut visit: impl FnMut(usize, &Terrain<D>, f32) -> f32,
    ) -> f32 {
        let first_reach = reach;
        let mut found = |index: u32| {
            let terrain = &self.terrains[index as usize];
            if terrain.filter().0 & filter.mask != 0 {
                reach = visit(index as usize, terrain, reach);
            }
            reach
        };
        match self.terrains.tree() {
            Some(tree) => search(tree, first_reach, &mut found),
            None => (0..self.terrains.len() as u32).for_each(|index| _ = found(index)),
        }
        reach
    }
}

fn nearer<D: Dim>(a: &Hit<D>, b: &Hit<D>) -> Ordering {
    a.distance.total_cmp(&b.distance).then(b.inside.cmp(&a.inside))
}

/// One copy of the sort serves every order.
#[inline(never)]
fn sort<D: Dim>(hits: &mut [Hit<D>], order: &dyn Fn(&Hit<D>, &Hit<D>) -> Ordering) {
    sort_by(hits, order);
}
