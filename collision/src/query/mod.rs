//! Asking what is where. Queries see every change at once, and treat one-way things as solid from every side.

mod cast;
mod ray;
mod shapes;

use crate::base::{Cell, Dim, Vector, VectorOps, tidy};
use crate::scene::{FixtureId, Scene};
use crate::spatial::Tree;
use crate::store::Index;
use crate::types::Hit;

/// A hit before it is named.
#[derive(Clone, Copy)]
pub(crate) struct Found<D: Dim> {
    id: FixtureId,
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
    fn compare(&self, a: &Found<D>, b: &Found<D>) -> std::cmp::Ordering {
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

    #[inline]
    fn hit(&self, Found { id, distance, point, normal, inside }: Found<D>) -> Hit<D> {
        let axis = normal.abs().largest_axis();
        let face = D::Cell::from_fn(|i| if i == axis && !inside { normal[i].signum() as i32 } else { 0 });
        Hit { target: self.target(id), distance, point, normal: tidy(normal), face, inside }
    }

    /// Visits the colliders that `search` finds in each tree, and those that are in none. Both are given the reach
    /// so far, and `visit` gives the new one.
    #[inline]
    fn search_colliders(
        &self,
        mut reach: f32,
        search: impl Fn(&Tree<D>, f32, &mut dyn FnMut(u32) -> f32),
        mut visit: impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        // The largest set goes first, since its hit is the likeliest to spare the others a search.
        let awake = self.walls.members().len() + self.movers.members().len();
        let (trees, indices) = (self.sleepers.trees.len(), [&self.movers, &self.walls]);
        let first = if awake > self.sleepers.len() { trees } else { 0 };
        for set in (first..trees + 2).chain(0..first) {
            let (static_tree, index) = (self.sleepers.trees.get(set), indices[set.saturating_sub(trees)]);
            let tree = match static_tree {
                Some(static_tree) => Some(&static_tree.tree),
                None => {
                    Index::split(index, &|collider| self.bounds_of(collider), |collider| reach = visit(collider, reach))
                }
            };
            let Some(tree) = tree else { continue };
            search(tree, reach, &mut |collider| {
                if static_tree.map_or_else(
                    || index.holds(collider),
                    |static_tree| static_tree.holds(&self.proxies[collider as usize]),
                ) {
                    reach = visit(collider, reach);
                }
                reach
            });
        }
        reach
    }
}
