//! Soft planes: the obstacles that the shape is inside, each kept on the side that the shape came from.

use super::slide::MAX_PLANES;
use super::{Mover, Near, Obstacle, WallContact};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, max};
use crate::geometry::Separation;
use crate::scene::{Fixture, FixtureId};

/// The surface of an obstacle that pushes a part, where the substep leaves it.
#[derive(Clone, Copy)]
pub(super) struct SoftPlane<D: Dim> {
    /// From the part toward the obstacle.
    pub normal: D::Vector,
    /// How far the obstacle goes in the substep.
    pub motion: D::Vector,
    /// The gap while the shape is at `origin`.
    gap: f32,
    origin: D::Vector,
    part: usize,
    owner: Owner,
    fixture: Fixture<D>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Body(u32),
    Terrain(u32),
}

impl<D: Dim> SoftPlane<D> {
    #[inline]
    pub fn gap_at(&self, at: D::Vector) -> f32 {
        self.gap - self.normal.dot(at - self.origin)
    }
}

impl<D: Dim> Mover<'_, D> {
    /// Finds the soft planes as a substep begins, given the overlap that a turn may just have made. If the shape is
    /// inside something with no side to keep to, gives how far it may go for room: a little way if it has a side of
    /// anything else, as one that grows on a floor has.
    pub(super) fn classify(&mut self, at: D::Vector, turned: f32) -> Option<f32> {
        self.lists.soft.clear();
        let mut overlaps = self.near(at, -self.tolerance.rest(), Self::blocks);
        if overlaps.is_empty() {
            self.lists.near = overlaps;
            return None;
        }
        let deepest = overlaps.iter().fold(0.0, |depth, near| max(depth, -near.found.gap));
        let (mut lost_by, mut sided) = (0.0, std::mem::take(&mut self.lists.sided));
        overlaps.retain_mut(|near| {
            let (part, obstacle, found) = (&self.parts[near.part], &self.obstacles[near.obstacle], &mut near.found);
            let is_slight = found.gap >= -self.tolerance.margin();
            if self.is_body(&obstacle.fixture) {
                // The solver parts it from bodies, but for what that has left under its feet.
                return -found.normal.dot(self.rider_up) > 0.5 && found.gap > -0.25 * self.min_extent;
            }
            let has_left = obstacle.fixture.one_way.is_some() && self.has_left(part, obstacle);
            let side = if is_slight || has_left {
                None
            } else {
                self.side_entered(part, at + obstacle.motion, obstacle, found)
            };
            if let Some((found, depth)) = side {
                // A thin press may have passed right through another part.
                let others = self.parts.iter().map(|part| part.gap_along(at + obstacle.motion, obstacle, found.normal));
                let deepest = others.enumerate().reduce(|a, b| if b.1 < a.1 { b } else { a });
                let (part, gap) = deepest
                    .filter(|deepest| depth > self.min_extent && -deepest.1 <= depth + 0.5 * self.min_extent)
                    .unwrap_or((near.part, found.gap));
                sided.push(Near { part, found: Separation { gap, ..found }, ..*near });
                return false;
            } else if is_slight {
                found.normal = self.face_or(part, at + obstacle.motion, obstacle, found.normal);
            }
            if !is_slight && obstacle.fixture.one_way.is_none() {
                lost_by = max(lost_by, -found.gap);
            }
            obstacle.fixture.one_way.is_none()
                || self.holds_up(part, at, obstacle, found, turned, has_left)
                || (!has_left
                    && self
                        .beside_support(at, near)
                        .or_else(|| self.along_support(at, near))
                        .map(|found| near.found = found)
                        .is_some())
        });
        for index in (0..overlaps.len()).filter(|_| lost_by > 0.0) {
            overlaps[index].found = self.open_side(at, &overlaps[index], &overlaps, lost_by);
        }
        let reach = if sided.is_empty() { f32::INFINITY } else { 3.0 * lost_by };
        self.add_soft_planes(at, &mut sided);
        self.add_soft_planes(at, &mut overlaps);
        (self.lists.near, self.lists.sided) = (overlaps, sided);
        // One that is crushed more deeply than that stays where it is.
        (lost_by > 0.0 && deepest <= reach).then_some(reach)
    }

    /// The deepest has the true surface, and the seam rule hides those behind it. It empties the list.
    #[inline]
    fn add_soft_planes(&mut self, at: D::Vector, overlaps: &mut Vec<Near<D>>) {
        while !overlaps.is_empty() && self.lists.soft.len() < 2 * MAX_PLANES {
            overlaps.retain_mut(|Near { part, obstacle, found }| {
                let obstacle = &self.obstacles[*obstacle];
                let Some(plane) = self.soft_plane_over(*part, obstacle) else { return true };
                // Another part keeps to the same side, and may be deeper.
                (found.normal, found.gap) =
                    (plane.normal, self.parts[*part].gap_along(at + obstacle.motion, obstacle, plane.normal));
                plane.part != *part
                    && !self.lists.soft.iter().any(|own| own.part == *part && own.normal == plane.normal)
            });
            let deepest = (0..overlaps.len()).min_by(|&a, &b| overlaps[a].found.gap.total_cmp(&overlaps[b].found.gap));
            let Some(Near { part, obstacle, found }) = deepest.map(|deepest| overlaps.remove(deepest)) else { break };
            let face =
                self.obstacles[obstacle].convex.sheet_normal().map(|face| face * face.dot(found.normal).signum());
            let normal = face.filter(|face| face.dot(found.normal) >= 1.0 - ROUNDING).unwrap_or(found.normal);
            let plane = self.add_soft_plane(part, obstacle, at, normal);
            let depth = max(-plane.gap, -found.gap);
            if depth > self.tolerance.touch {
                let contact = WallContact::touching(self.parts[part].collider, self.obstacles[obstacle].fixture, found);
                self.log.contacts.push(WallContact { depth, fraction: self.log.waypoints.len() as f32, ..contact });
            }
        }
        overlaps.clear();
    }

    pub(super) fn add_soft_plane(
        &mut self,
        part: usize,
        obstacle: usize,
        at: D::Vector,
        normal: D::Vector,
    ) -> SoftPlane<D> {
        let obstacle = &self.obstacles[obstacle];
        let (gap, owner) = (self.parts[part].gap_along(at, obstacle, normal), self.owner(obstacle.fixture.id));
        let plane =
            SoftPlane { normal, motion: obstacle.motion, gap, origin: at, part, owner, fixture: obstacle.fixture };
        self.lists.soft.push(plane);
        plane
    }

    /// The soft plane that stands for an obstacle, which is any that has it wholly behind. A plane that is deep in the
    /// shape stands only for its own body or terrain: behind a crusher that has reached the floor lies every wall.
    #[inline(always)]
    pub(super) fn soft_plane_over(&self, part: usize, obstacle: &Obstacle<D>) -> Option<SoftPlane<D>> {
        if self.lists.soft.is_empty() {
            return None;
        }
        self.lists.soft.iter().copied().find(|plane| {
            let is_shallow = plane.gap > -self.min_extent && plane.motion == obstacle.motion;
            let is_own = || plane.owner == self.owner(obstacle.fixture.id);
            let applies = if plane.part == part {
                is_shallow || is_own()
            } else {
                plane.gap.min(plane.gap - plane.motion.dot(plane.normal)) < -self.tolerance.margin() && is_own()
            };
            applies
                && self.parts[plane.part].gap_along(plane.origin, obstacle, plane.normal)
                    >= plane.gap - self.tolerance.touch
        })
    }

    /// Whether an obstacle behind a soft plane is no part of that surface, and the shape is outside it. It stays hard:
    /// a tip that pokes through a door may touch a wall there.
    #[inline(never)]
    pub(super) fn is_apart_from(&self, plane: &SoftPlane<D>, obstacle: &Obstacle<D>) -> bool {
        let (part, touch) = (&self.parts[plane.part], self.tolerance.touch);
        plane.owner != self.owner(obstacle.fixture.id)
            && part.gap_along(plane.origin, obstacle, plane.normal) > plane.gap + touch
            && self.separation(part, plane.origin + obstacle.motion, obstacle, 0.0).gap >= -touch
    }

    /// Logs the soft planes that a slide has pressed on, as a cast does the hard ones.
    pub(super) fn log_soft_planes(&mut self, at: D::Vector, wish: D::Vector) {
        for index in 0..self.lists.soft.len() {
            let plane @ SoftPlane { normal, motion, part, fixture, .. } = self.lists.soft[index];
            let (depth, part) = ((wish - motion).dot(normal), &self.parts[part]);
            if depth > self.tolerance.rest()
                && plane.gap_at(at) <= self.tolerance.touch
                && self.log.blocked.iter().all(|known| known.normal != normal)
            {
                let (point, fraction) = (at + part.convex.farthest(normal), self.log.waypoints.len() as f32);
                self.log.contacts.push(WallContact {
                    collider: part.collider,
                    fixture,
                    normal,
                    point,
                    depth,
                    fraction,
                });
                let duration = self.substep.end - self.substep.start;
                self.block(normal, if motion.is_zero() { 0.0 } else { max(motion.dot(normal), 0.0) / duration });
            }
        }
    }

    /// Whether a soft plane is still deeper than this.
    pub(super) fn is_sunk(&self, at: D::Vector, depth: f32) -> bool {
        self.lists.soft.iter().any(|plane| plane.gap_at(at) < -depth)
    }

    /// The soft contacts that the body was left with earlier in this step.
    pub(super) fn squeezed(&self) -> impl Iterator<Item = &WallContact<D>> {
        let body = self.wanted.body;
        self.squeezed_before.into_iter().chain([&self.lists.squeezed]).flat_map(move |all| all.of(body))
    }

    fn owner(&self, id: FixtureId) -> Owner {
        match id {
            FixtureId::Collider(collider) => Owner::Body(self.scene.proxies[collider as usize].body),
            FixtureId::Cell { terrain, .. } => Owner::Terrain(terrain),
        }
    }
}
