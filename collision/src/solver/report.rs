//! Turning the broad phase's pairs into contact records, where correction left them.

use std::hint::select_unpredictable;

use super::Solver;
use super::contacts::push_if;
use crate::base::{Dim, VectorOps, max, min};
use crate::broad_phase::{BroadPhase, proxies_of};
use crate::contacts::{PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::Separation;
use crate::scene::Scene;
use crate::store::ColliderFlags;

impl<D: Dim> Solver<D> {
    pub fn report(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        sorted: &mut Vec<PairRecord<D>>,
        unsorted: &mut Vec<PairRecord<D>>,
    ) {
        let (shifts, constraints) = (&self.shifts[..], &self.constraints);
        let report_constraints = |stretch: std::ops::Range<usize>, list: &mut Vec<PairRecord<D>>| {
            for (&(mut constraint), &(mut note)) in
                constraints.lists.constraints[stretch.clone()].iter().zip(&constraints.lists.notes[stretch])
            {
                let mut gap = constraint.gap_at(shifts);
                if gap <= constraint.retest_at {
                    gap = constraint.retest(
                        &mut note,
                        scene,
                        broad_phase,
                        constraint.solver_bodies.map(|solver_body| shifts[solver_body as usize]),
                    );
                }
                let ([a, b], closest) = (
                    constraint.solver_bodies.map(|solver_body| shifts[solver_body as usize]),
                    min(constraint.closest, gap),
                );
                // The constraint's plane can only make a gap seem smaller than it is.
                let unresolved =
                    gap < -note.tolerance && broad_phase.separation(scene, note.pair, a - b).gap < -note.tolerance;
                let outcome =
                    RecordFlags::RESOLVED.when(constraint.accumulated > 0.0) | RecordFlags::UNRESOLVED.when(unresolved);
                let record = Record {
                    key: note.key,
                    normal: constraint.normal,
                    point: note.point + (a + b) * 0.5,
                    // While a carried push is being shared out, overlaps come and go that mean nothing.
                    depth: max(-select_unpredictable(note.warm_start > 0.0, min(constraint.gap, gap), closest), 0.0),
                    fraction: f32::INFINITY,
                    push: constraint.accumulated,
                    flags: RecordFlags::SOLID | note.sides | outcome,
                };
                push_if(list, record, (closest <= note.tolerance) | (constraint.accumulated > 0.0));
            }
        };
        self.shared_records.run(constraints.in_order, sorted, report_constraints);
        report_constraints(constraints.in_order..constraints.lists.constraints.len(), unsorted);
        for &pair in &constraints.lists.others {
            let [a, b] = proxies_of(pair).map(|index| &broad_phase.listed.proxies[index]);
            let [shift_a, shift_b] = [a, b].map(|proxy| shifts[proxy.solver_body as usize]);
            let Separation { gap, normal, point } = broad_phase.separation(scene, pair, shift_a - shift_b);
            let tolerance = scene.settings.tolerance_at(point.max_abs() + max(a.radius, b.radius));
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
                    | a.tag.sides(&b.tag, scene.settings.masks),
            };
            push_if(unsorted, record, (gap <= tolerance) & !normal.is_zero());
        }
    }
}
