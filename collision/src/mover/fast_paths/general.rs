//! What the fast paths ask of a body and a wall, where either is turned or is a hull.

use super::{FastPath, Wall};
use crate::base::{Dim, Vector};
use crate::geometry::{Convex, Core, Impact, Separation, impact, separation};
use crate::mover::separation_by_age;
use crate::mover::wall_planes::stopping_plane;
use crate::scene::FixtureId;
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

impl<'w, D: Dim> FastPath<'w, D> {
    #[inline(always)]
    pub(super) fn is_general(&self, wall: &Wall<D>) -> bool {
        self.proxy.is(ColliderFlags::GENERAL) | wall.is_general
    }

    /// Its own shape from its position, and a wall's.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn shapes(&self, wall: &Wall<D>) -> [Convex<'w, D>; 2] {
        let simple = Convex { core: Core::Aligned(wall.shape.core), radius: wall.shape.radius };
        let convex = |placed| if let PlacedShape::Convex(convex) = placed { convex } else { simple };
        let own = convex(self.scene.colliders[self.collider as usize].placed(self.proxy, D::Vector::ZERO));
        match wall.fixture.id {
            FixtureId::Collider(collider) if wall.is_general => [own, convex(self.scene.placed(collider))],
            _ => [own, simple],
        }
    }

    /// Beyond `range`, the gap may be short.
    #[inline(never)]
    pub(super) fn general_separation(&self, at: D::Vector, wall: &Wall<D>, range: f32) -> Separation<D> {
        let [own, other] = &self.shapes(wall);
        separation_by_age(own, at, other, range, self.scene.is_older(wall.fixture.id, self.collider))
    }

    /// Where the two meet, as a cast gives it.
    #[inline(never)]
    pub(super) fn general_point(&self, at: D::Vector, wall: &Wall<D>) -> D::Vector {
        let [own, other] = &self.shapes(wall);
        separation(own, at, other).point
    }

    #[inline(never)]
    pub(super) fn general_gap_along(&self, at: D::Vector, wall: &Wall<D>, normal: D::Vector) -> f32 {
        let [own, other] = &self.shapes(wall);
        own.gap_along(at, other, normal)
    }

    #[inline(never)]
    pub(super) fn general_impact(&self, from: D::Vector, motion: D::Vector, wall: &Wall<D>) -> Option<Impact<D>> {
        let [own, other] = &self.shapes(wall);
        impact(own, from, motion, other, self.tolerance.slop)
    }

    #[inline(never)]
    pub(super) fn stopping_plane(&self, wall: &Wall<D>, found: Separation<D>) -> Option<Separation<D>> {
        let [own, other] = &self.shapes(wall);
        stopping_plane(own, self.from, other, found, self.tolerance)
    }

    /// Whether it passes the tests by which [`hiding_surface`](crate::mover::Mover::hiding_surface) rules out each
    /// neighbour of a wall.
    #[inline(never)]
    pub(super) fn is_open_side(&self, walls: &[Wall<D>], wall: &Wall<D>, at: D::Vector, normal: D::Vector) -> bool {
        let (touch, back) = (self.tolerance.touch, at - normal * self.tolerance.margin());
        let (reach, is_behind) =
            (self.bounds.moved(at).grown(touch), |wall, normal| self.gap_along(at, wall, normal) >= -touch);
        walls.iter().filter(|other| !std::ptr::eq(*other, wall) && other.bounds.overlaps(&reach)).all(|other| {
            let [own, neighbour] = &self.shapes(other);
            is_behind(other, normal) || !is_behind(wall, separation(own, back, neighbour).normal)
        })
    }
}
