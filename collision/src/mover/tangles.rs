//! One dynamic body among the parts of another, for the solver.

use super::gather::add_obstacles;
use super::{Mover, Near};
use crate::base::{Aabb, Dim, Vector, max};

/// A cosine. Three parts that meet at a point have normals a third of a turn apart.
const AGAINST: f32 = 0.45;

impl<D: Dim> Mover<'_, D> {
    /// Whether a push on the first of two bodies runs into the plane of a part that would push it back.
    pub fn is_tangled(&mut self, bodies: [u32; 2], push: D::Vector) -> bool {
        let (at, length) = (self.take_pair(bodies, false), push.length());
        self.lists.near = self.near(at, length, Self::blocks);
        self.lists.near.iter().any(|Near { found, .. }| found.normal.dot(push) > max(AGAINST * length, found.gap))
    }

    /// The move that frees the first of two bodies from the second, and takes it through none of the walls beside it.
    pub fn way_out(&mut self, bodies: [u32; 2]) -> Option<D::Vector> {
        let at = self.take_pair(bodies, true);
        let (main, center) = self.centroid()?;
        Some(self.search(at, Some((main, at + center)), f32::INFINITY)?.shift)
    }

    /// Starts on the first body, with the second as an obstacle. Gives its position.
    #[inline(never)]
    fn take_pair(&mut self, [body, other]: [u32; 2], with_walls: bool) -> D::Vector {
        let (scene, pose) = (self.scene, self.scene.pose_of(body));
        self.take_body(body, pose);
        if with_walls {
            self.gather_neighbours(pose.position);
        }
        // Nothing more is gathered, since that would drop the other body.
        (self.covered, self.keeps_planes) = (Aabb::everywhere(), false);
        for collider in scene.active_colliders(other) {
            let (fixture, placed) = (scene.fixture(collider), scene.placed(collider));
            add_obstacles(&mut self.obstacles, &self.covered, fixture, &placed, D::Vector::ZERO);
        }
        pose.position
    }
}
