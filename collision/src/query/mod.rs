//! Asking what is where. Queries see every change at once, and treat one-way things as solid from every side.

mod filter;
mod hit;
mod ray;
mod shapes;

pub use filter::Filter;
pub use hit::{Hit, Target};

use crate::math::{VectorOps, tidy};
use crate::spatial::Tree;
use crate::store::Index;
use crate::walls::Source;
use crate::{Cell, Dim, Vector, World};

/// A hit before it is named.
#[derive(Clone, Copy)]
pub(crate) struct Found<D: Dim> {
    source: Source,
    distance: f32,
    point: D::Vector,
    normal: D::Vector,
    inside: bool,
}

impl<D: Dim> World<D> {
    /// The order of ties: colliders by age, then cells by terrain and cell, x fastest.
    fn rank(&self, source: Source) -> (u64, [i32; 3]) {
        match source {
            Source::Collider(collider) => (self.birth(collider), [0; 3]),
            Source::Cell { terrain, cell: [x, y, z], .. } => (1 << 63 | u64::from(terrain), [z, y, x]),
        }
    }

    #[inline]
    fn compare(&self, a: &Found<D>, b: &Found<D>) -> std::cmp::Ordering {
        a.distance
            .total_cmp(&b.distance)
            .then_with(|| (!a.inside, self.rank(a.source)).cmp(&(!b.inside, self.rank(b.source))))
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
    fn hit(&self, Found { source, distance, point, normal, inside }: Found<D>) -> Hit<D> {
        let axis = normal.abs().largest_axis();
        let face = D::Cell::from_fn(|i| if i == axis && !inside { normal[i].signum() as i32 } else { 0 });
        Hit { target: self.target(source), distance, point, normal: tidy(normal), face, inside }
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
        let (shelves, indices) = (self.sleepers.shelves.len(), [&self.movers, &self.walls]);
        let first = if awake > self.sleepers.len() { shelves } else { 0 };
        for set in (first..shelves + 2).chain(0..first) {
            let (shelf, index) = (self.sleepers.shelves.get(set), indices[set.saturating_sub(shelves)]);
            let tree = match shelf {
                Some(shelf) => Some(&shelf.tree),
                None => {
                    Index::split(index, &|collider| self.bounds_of(collider), |collider| reach = visit(collider, reach))
                }
            };
            let Some(tree) = tree else { continue };
            search(tree, reach, &mut |collider| {
                if shelf.map_or_else(|| index.holds(collider), |shelf| shelf.holds(&self.proxies[collider as usize])) {
                    reach = visit(collider, reach);
                }
                reach
            });
        }
        reach
    }
}
