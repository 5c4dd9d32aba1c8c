//! Turning the step's pairs into contacts, and comparing them with the last step's.

use super::Step;
use super::broad::items_of;
use crate::contacts::{PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::Separation;
use crate::math::{VectorOps, max, min, tidy};
use crate::store::{BodyFlags, ColliderFlags};
use crate::{Dim, Surface, Target, Vector, World};

impl<D: Dim> Step<D> {
    pub(super) fn report(&mut self, world: &mut World<D>) {
        self.report_crowd(world);
        self.apply_pushes(world);
        let contacts = &mut world.contacts;
        self.diagnostics.unresolved = contacts.pairs.commit(&mut self.pairs, &mut self.findings.pairs)
            + contacts.cells.commit(&mut self.sorted_cells, &mut self.findings.cells);
        let resolved = |flags: RecordFlags| u32::from(flags.contains(RecordFlags::RESOLVED));
        self.diagnostics.corrections = contacts.pairs.live.iter().map(|record| resolved(record.flags)).sum::<u32>()
            + contacts.cells.live.iter().map(|record| resolved(record.flags)).sum::<u32>();
        self.diagnostics.candidates = self.crowd.pairs.len() as u32;
        self.diagnostics.narrow_tests = self.diagnostics.narrow_tests.saturating_add(self.diagnostics.candidates);
        if std::mem::take(&mut self.has_characters) {
            stand_on_bodies(world);
        }
    }

    fn report_crowd(&mut self, world: &World<D>) {
        let (crowd, shifts) = (&self.crowd, &self.solver.shifts);
        let mut rows = self.solver.rows.rows.iter_mut().zip(&mut self.solver.rows.notes).peekable();
        for (index, &pair) in crowd.pairs.iter().enumerate() {
            let [a, b] = items_of(pair).map(|index| &crowd.items[index]);
            let [shift_a, shift_b] = [a, b].map(|item| shifts[item.lead as usize]);
            let (found, push, flags) = if let Some((row, note)) = rows.next_if(|(_, note)| note.pair == pair) {
                let mut gap = row.gap_at(shifts);
                if gap <= row.retest_at {
                    gap = row.retest(note, world, crowd, shifts);
                }
                let closest = min(row.closest, gap);
                if closest > note.tolerance && row.total == 0.0 {
                    continue;
                }
                // The row's plane can only make a gap seem smaller than it is.
                let unresolved =
                    gap < -note.tolerance && crowd.separation(world, pair, shift_a - shift_b).gap < -note.tolerance;
                let flags = RecordFlags::SOLID
                    | RecordFlags::RESOLVED.when(row.total > 0.0)
                    | RecordFlags::UNRESOLVED.when(unresolved);
                (
                    Separation { gap: closest, normal: row.normal, point: note.point + (shift_a + shift_b) * 0.5 },
                    row.total,
                    flags,
                )
            } else {
                let found = crowd.separation(world, pair, shift_a - shift_b);
                let tolerance = world.settings.tolerance_at(found.point.magnitude() + max(a.radius, b.radius));
                if found.gap > tolerance {
                    continue;
                }
                let solid = (a.tag.flags & b.tag.flags).contains(ColliderFlags::SOLID);
                let stuck = solid && a.tag.flags.contains(ColliderFlags::DYNAMIC) && found.gap < -tolerance;
                (
                    Separation { point: found.point + shift_b, ..found },
                    0.0,
                    RecordFlags::SOLID.when(solid) | RecordFlags::UNRESOLVED.when(stuck),
                )
            };
            let listeners = [a, b].map(|item| {
                (item.tag.filter.0, item.tag.filter.1, item.tag.flags.contains(ColliderFlags::HEARS_COLLIDERS))
            });
            let record = Record {
                key: PairKey([a.collider, b.collider]),
                normal: found.normal,
                point: found.point,
                depth: max(-found.gap, 0.0),
                fraction: f32::INFINITY,
                push,
                flags: flags | RecordFlags::sides(world.settings.masks, listeners),
            };
            if index < crowd.sorted { &mut self.pairs } else { &mut self.findings.pairs }.push(record);
        }
    }
}

/// A character that walls give no ground may be standing on a dynamic body.
fn stand_on_bodies<D: Dim>(world: &mut World<D>) {
    for index in 0..world.contacts.pairs.live.len() {
        let PairRecord { key: PairKey(colliders), normal, flags, .. } = world.contacts.pairs.live[index];
        for side in (0..2).filter(|&side| flags.contains(RecordFlags::SOLID | RecordFlags::SEES.of(side))) {
            let [own, other] = [side, 1 - side].map(|side| world.proxies[colliders[side] as usize].body as usize);
            if !(world.motions[own].flags.contains(BodyFlags::CHARACTER) && world.motions[other].is_dynamic()) {
                continue;
            }
            let (normal, slid) = (tidy(if side == 0 { -normal } else { normal }), world.motions[own].slid);
            let ground = Surface {
                target: Target::Collider(world.side(colliders[1 - side])),
                normal,
                velocity: world.motions[other].slid,
            };
            let rises =
                |up: D::Vector| slid.dot(up) > 1e-5 * slid.magnitude() && world.motions[own].velocity.dot(up) > 0.0;
            if let Some(controller) = world.bodies[own].controller_mut()
                && controller.state.ground.is_none()
                && controller.gait.is_ground(normal)
                && !rises(controller.gait.up)
            {
                controller.state.ground = Some(ground);
            }
        }
    }
}
