//! Which side of an obstacle a shape keeps to while it is inside.
//!
//! The side is the normal of the latest contact between the two. So a crusher stays above what it crushes, though the
//! shortest way out has long been through the floor.

use super::one_way::is_top;
use super::slide::MAX_PLANES;
use super::{Mover, Near, Obstacle, Part, WallContact};
use crate::base::tolerance::PARALLEL;
use crate::base::{Dim, Vector, min};
use crate::contacts::{CellKey, PairKey, RecordFlags};
use crate::geometry::{Separation, impact};
use crate::scene::FixtureId;

/// The most obstacles that are asked whether they bury a side of another: of those that the shape is in, and of all.
const MAX_NEIGHBOURS: usize = 64;
pub(super) const MAX_GATHERED: usize = 256;
/// A sheet's face is known again after a turn of up to so many radians.
const MOST_TURN: f32 = 0.3;
/// Two normals with more than this dot product are on the same side of an obstacle: within 60 degrees.
const SAME_SIDE: f32 = 0.5;

impl<D: Dim> Mover<'_, D> {
    /// How a part stands to an obstacle that it is inside, on the side of their latest contact, and that contact's depth.
    /// A contact counts only if it explains the overlap: a floor's says nothing of the same mesh's ceiling.
    pub(super) fn side_entered(
        &self,
        part: &Part<D>,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        shortest: &Separation<D>,
    ) -> Option<(Separation<D>, f32)> {
        let in_step = self.log.contacts.iter().rev().take(2 * MAX_PLANES).chain(self.squeezed().take(MAX_NEIGHBOURS));
        let in_step = in_step.filter(|contact| contact.is_between(part.collider, obstacle.fixture.id)).copied();
        in_step.chain(self.last_contact(part, obstacle)).find_map(|WallContact { normal: before, depth, .. }| {
            if before.dot(shortest.normal) >= PARALLEL {
                return Some((*shortest, depth));
            }
            // Either may have turned since, so the normal is that of the face that this way leads in by.
            let sheet = self.move_of(obstacle.fixture.id).filter(|_| obstacle.convex.sheet_normal().is_some());
            let turn = sheet.map_or(0.0, |wall| min(wall.turn(), MOST_TURN));
            let face = obstacle.convex.face_normals().find(|face| face.dot(before) >= PARALLEL - 0.5 * turn * turn);
            // A one-way obstacle has no sides to be squeezed between.
            let may_push = obstacle.fixture.one_way.is_none() || is_top(obstacle, shortest.normal);
            if face.is_none() && before.dot(shortest.normal) > SAME_SIDE && may_push {
                return Some((*shortest, depth));
            }
            let normal = face.or_else(|| Some(self.entry(part, at, obstacle, before)?.1)).unwrap_or(before);
            let gap = part.gap_along(at, obstacle, normal);
            (-gap <= depth + 0.5 * self.min_extent && normal.dot(before) > SAME_SIDE)
                .then_some((Separation { gap, normal, ..*shortest }, depth))
        })
    }

    /// Where a part that is inside an obstacle would have met it on a straight way in, and the normal there.
    pub(super) fn entry(
        &self,
        part: &Part<D>,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        way: D::Vector,
    ) -> Option<(D::Vector, D::Vector)> {
        let way_in = way * (self.tolerance.margin() - part.gap_along(at, obstacle, way));
        let found = impact(&part.convex, at - way_in, way_in, &obstacle.convex, self.tolerance.slop)?;
        Some((at - way_in * (1.0 - found.flush), found.normal))
    }

    /// The last step's contact between a part and an obstacle, unless either has been teleported or it was buried.
    pub(super) fn last_contact(&self, part: &Part<D>, obstacle: &Obstacle<D>) -> Option<WallContact<D>> {
        let (scene, collider, fixture) = (self.scene, part.collider, obstacle.fixture);
        self.has_recalled.set(true);
        let (normal, point, depth, flags) = match fixture.id {
            _ if scene.teleported.contains(self.wanted.body) => return None,
            FixtureId::Collider(wall) if scene.teleported.contains(scene.proxies[wall as usize].body) => return None,
            FixtureId::Collider(wall) => {
                let record = scene.contacts.pairs.find_live(PairKey([collider.min(wall), collider.max(wall)]))?;
                (if collider < wall { record.normal } else { -record.normal }, record.point, record.depth, record.flags)
            }
            FixtureId::Cell { terrain, cell, .. } => {
                let terrain = scene.terrains[terrain as usize].id;
                let key = CellKey { collider, terrain, cell, solid: true, ..CellKey::default() };
                let record = scene.contacts.cells.find_live(key)?;
                (record.normal, record.point, record.depth, record.flags)
            }
        };
        let had_side = flags.contains(RecordFlags::RESOLVED) || depth <= self.tolerance.touch;
        (flags.contains(RecordFlags::SOLID) && had_side).then_some(WallContact {
            collider,
            fixture,
            normal,
            point,
            depth,
            fraction: 0.0,
        })
    }

    /// The shortest way out of an obstacle, or by a face if that would lead into a neighbour. The far side of a ramp is
    /// no way out of its foot, so the face must be about as near as the deepest overlap, or go on into that neighbour.
    pub(super) fn open_side(&self, at: D::Vector, near: &Near<D>, overlaps: &[Near<D>], deepest: f32) -> Separation<D> {
        let (part, obstacle, touch) = (&self.parts[near.part], &self.obstacles[near.obstacle], self.tolerance.touch);
        let gap = |obstacle: &Obstacle<D>, normal| part.gap_along(at + obstacle.motion, obstacle, normal);
        let buries = |other: &Obstacle<D>, normal| {
            other.bounds.overlaps(&obstacle.bounds.grown(touch)) && gap(other, normal) < gap(obstacle, normal) - touch
        };
        let is_deep = |near: &Near<D>| near.found.gap < -self.tolerance.margin();
        let walls = || self.obstacles.iter().filter(|other| self.blocks(part, other)).take(MAX_GATHERED);
        let neighbours = || walls().filter(|other| buries(other, near.found.normal));
        if !is_deep(near) || neighbours().next().is_none() {
            return near.found;
        }
        let is_open = |&normal: &D::Vector| {
            let mut others =
                overlaps.iter().filter(|other| other.part == near.part && is_deep(other)).take(MAX_NEIGHBOURS);
            !others.any(|other| buries(&self.obstacles[other.obstacle], normal))
        };
        let is_near = |open: &Separation<D>| {
            let is_level = |other: &Obstacle<D>| (gap(other, open.normal) - open.gap).abs() <= touch;
            -open.gap <= 2.0 * deepest || (open.gap >= gap(obstacle, -open.normal) && neighbours().any(is_level))
        };
        let open = obstacle.convex.face_normals().filter(is_open);
        open.map(|normal| Separation { gap: gap(obstacle, normal), normal, ..near.found })
            .reduce(|a, b| if b.gap > a.gap { b } else { a })
            .filter(is_near)
            .unwrap_or(near.found)
    }
}
