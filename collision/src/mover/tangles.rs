//! One dynamic body among the parts of another, for the solver.

use super::gather::add_obstacles;
use super::search::MAX_PLACES;
use super::{Mover, Near};
use crate::base::{Aabb, Dim, Vector, max};
use crate::scene::{Fixture, FixtureId};

/// A cosine. Three parts that meet at a point have normals a third of a turn apart.
const AGAINST: f32 = 0.45;
/// With more cells than this round a body, no way out of it is looked for.
const MOST_CELLS: u64 = 8192;

impl<D: Dim> Mover<'_, D> {
    /// Whether a push on the first of two bodies runs into the plane of a part that would push it back. The two
    /// colliders that make the push do not count, since it may keep them on the sides that they came from.
    pub fn is_tangled(&mut self, [body, other]: [u32; 2], push: D::Vector, colliders: [u32; 2]) -> bool {
        let (pose, length) = (self.scene.pose_of(body), push.length());
        self.take_body(body, pose);
        self.add_body(other);
        self.lists.near = self.near(pose.position, length, Self::blocks);
        self.lists.near.iter().any(|&Near { part, obstacle, found }| {
            let is_own = colliders.contains(&self.parts[part].collider)
                && matches!(self.obstacles[obstacle].fixture.id, FixtureId::Collider(slot) if colliders.contains(&slot));
            !is_own && found.normal.dot(push) > max(AGAINST * length, found.gap)
        })
    }

    /// The move, within a reach, that frees the first of two bodies from the second and takes it through no wall.
    #[inline(never)]
    pub fn way_out(&mut self, [body, other]: [u32; 2], mut reach: f32) -> Option<D::Vector> {
        let (scene, pose) = (self.scene, self.scene.pose_of(body));
        self.take_body(body, pose);
        let ((main, center), at, own) = (self.centroid()?, pose.position, self.bounds.moved(pose.position));
        let whole = scene.active_colliders(other).fold(Aabb::empty(), |all, each| all.union(scene.bounds_of(each)));
        let region = whole.grown(self.size + self.tolerance.margin());
        scene.excess_cells(&region, &self.wanted, MOST_CELLS).is_none().then_some(())?;
        self.cover(&region);
        self.add_body(other);
        // Leaving its bounds will do if the search gives up, as it may among many parts.
        let mut best = None;
        for side in 0..2 * D::N {
            let way = D::Vector::axis(side / 2) * [whole.max - own.min, whole.min - own.max][side % 2][side / 2];
            if way.length() < reach && self.is_free(at + way) && !self.crosses((main, at + center), way) {
                (best, reach) = (Some(way), way.length());
            }
        }
        let found = self.search(at, Some((main, at + center)), reach, MAX_PLACES / (4 * self.parts.len() as isize));
        found.map(|place| place.shift).filter(|&way| region.contains(&own.moved(way))).or(best)
    }

    /// Adds a body to the obstacles. No walls are gathered from then on, since that would drop it.
    #[inline(never)]
    fn add_body(&mut self, body: u32) {
        (self.covered, self.keeps_planes) = (Aabb::everywhere(), false);
        for collider in self.scene.active_colliders(body) {
            let (fixture, placed) =
                (Fixture { one_way: None, ..self.scene.fixture(collider) }, self.scene.placed(collider));
            add_obstacles(&mut self.obstacles, &self.covered, fixture, &placed, D::Vector::ZERO);
        }
    }
}
