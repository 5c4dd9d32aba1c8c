//! Turning the step's pairs into contacts, and comparing them with the last step's.

use std::hint::select_unpredictable;

use super::Step;
use super::pair::items_of;
use super::rows::push_if;
use crate::contacts::{PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::Separation;
use crate::math::{VectorOps, max, min, tidy};
use crate::share::together;
use crate::store::{BodyFlags, ColliderFlags};
use crate::{Dim, Surface, Target, Vector, World};

impl<D: Dim> Step<D> {
    pub(super) fn report(&mut self, world: &mut World<D>) {
        self.report_crowd(world);
        let (World { contacts, motions, moved, .. }, items) = (&mut *world, &self.crowd.listed.items);
        let commit = || {
            self.diagnostics.unresolved = contacts.pairs.commit(&mut self.pairs, &mut self.findings.pairs)
                + contacts.cells.commit(&mut self.sorted_cells, &mut self.findings.cells);
            let resolved = |flags: RecordFlags| u32::from(flags.contains(RecordFlags::RESOLVED));
            self.diagnostics.corrections = contacts.pairs.live.iter().map(|record| resolved(record.flags)).sum::<u32>()
                + contacts.cells.live.iter().map(|record| resolved(record.flags)).sum::<u32>();
        };
        together(items.len(), || self.solver.apply(items, motions, moved, self.dt), commit);
        self.arrive(world);
        self.diagnostics.candidates = self.crowd.pair_count as u32;
        self.diagnostics.narrow_tests = self.diagnostics.narrow_tests.saturating_add(self.diagnostics.candidates);
        if std::mem::take(&mut self.has_characters) {
            stand_on_bodies(world);
        }
    }

    fn report_crowd(&mut self, world: &World<D>) {
        let (crowd, shifts, rows) = (&self.crowd, &self.solver.shifts[..], &self.solver.rows);
        let report_rows = |stretch: std::ops::Range<usize>, list: &mut Vec<PairRecord<D>>| {
            for (&(mut row), &(mut note)) in rows.lists.rows[stretch.clone()].iter().zip(&rows.lists.notes[stretch]) {
                let mut gap = row.gap_at(shifts);
                if gap <= row.retest_at {
                    gap = row.retest(&mut note, world, crowd, row.leads.map(|lead| shifts[lead as usize]));
                }
                let ([a, b], closest) = (row.leads.map(|lead| shifts[lead as usize]), min(row.closest, gap));
                // The row's plane can only make a gap seem smaller than it is.
                let unresolved =
                    gap < -note.tolerance && crowd.separation(world, note.pair, a - b).gap < -note.tolerance;
                let outcome = RecordFlags::RESOLVED.when(row.total > 0.0) | RecordFlags::UNRESOLVED.when(unresolved);
                let record = Record {
                    key: note.key,
                    normal: row.normal,
                    point: note.point + (a + b) * 0.5,
                    // While a carried push is being shared out, overlaps come and go that mean nothing.
                    depth: max(-select_unpredictable(note.carried > 0.0, min(row.gap, gap), closest), 0.0),
                    fraction: f32::INFINITY,
                    push: row.total,
                    flags: RecordFlags::SOLID | note.sides | outcome,
                };
                push_if(list, record, (closest <= note.tolerance) | (row.total > 0.0));
            }
        };
        self.shared_pairs.run(rows.in_order, &mut self.pairs, report_rows);
        report_rows(rows.in_order..rows.lists.rows.len(), &mut self.findings.pairs);
        for &pair in &rows.lists.others {
            let [a, b] = items_of(pair).map(|index| &crowd.listed.items[index]);
            let [shift_a, shift_b] = [a, b].map(|item| shifts[item.lead as usize]);
            let Separation { gap, normal, point } = crowd.separation(world, pair, shift_a - shift_b);
            let tolerance = world.settings.tolerance_at(point.magnitude() + max(a.radius, b.radius));
            let solid = (a.tag.flags & b.tag.flags).contains(ColliderFlags::SOLID);
            let stuck = solid & a.tag.flags.contains(ColliderFlags::DYNAMIC) & (gap < -tolerance);
            let record = Record {
                key: PairKey([a.collider, b.collider]),
                normal,
                point: point + shift_b,
                depth: max(-gap, 0.0),
                fraction: f32::INFINITY,
                push: 0.0,
                flags: RecordFlags::SOLID.when(solid)
                    | RecordFlags::UNRESOLVED.when(stuck)
                    | a.tag.sides(&b.tag, world.settings.masks),
            };
            push_if(&mut self.findings.pairs, record, (gap <= tolerance) & !normal.is_zero());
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
