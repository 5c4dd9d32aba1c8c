//! Turning the broad phase's pairs into contact records, where correction left them.

use std::hint::select_unpredictable;

use super::Solver;
use super::contacts::{Contact, ContactFlags};
use crate::base::{Dim, PREFETCH_IS_FREE, VectorOps, max, min, prefetch};
use crate::broad_phase::{BroadPhase, Pair};
use crate::contacts::{PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::{Separation, ones};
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
        let (shifts, (in_order, late)) = (&self.shifts[..], self.narrow_phase.contacts.split_at(self.in_order));
        self.shared_records.run(in_order.len(), sorted, |stretch, records| {
            report_contacts(scene, broad_phase, &in_order[stretch], shifts, records);
        });
        report_contacts(scene, broad_phase, late, shifts, unsorted);
        unsorted.extend(self.narrow_phase.others.iter().filter_map(|&pair| unmoved(scene, broad_phase, pair, shifts)));
    }
}

#[inline(never)]
fn report_contacts<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    contacts: &[Contact<D>],
    shifts: &[D::Vector],
    records: &mut Vec<PairRecord<D>>,
) {
    for group in contacts.chunks(64) {
        // Whether a pair has met is a coin toss, so those that may have are picked out with no branch.
        let (mut picked, mut to_test) = (0, 0);
        for contact in group.iter().rev() {
            let gap = contact.gap_at(contact.shifts_in(shifts));
            let has_met = (min(contact.closest, gap) <= contact.tolerance) | (contact.accumulated > 0.0);
            picked = picked << 1 | u64::from(has_met);
            to_test = to_test << 1 | u64::from(gap <= max(contact.retest_at, -contact.tolerance));
        }
        for index in ones(if PREFETCH_IS_FREE && broad_phase.is_large() { to_test } else { 0 }) {
            broad_phase.proxies(group[index].pair).into_iter().for_each(prefetch);
        }
        for index in ones(picked) {
            if let Some(record) = record_of(scene, broad_phase, &group[index], shifts) {
                records.push(record);
            }
        }
    }
}

/// The record of a solid pair that may have met, if it has.
#[inline(always)]
fn record_of<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    contact: &Contact<D>,
    shifts: &[D::Vector],
) -> Option<PairRecord<D>> {
    let (mut contact, mut retested) = (contact, None);
    let [shift_a, shift_b] = contact.shifts_in(shifts);
    let mut gap = contact.gap_at([shift_a, shift_b]);
    if gap <= contact.retest_at {
        let retested = retested.insert(*contact);
        gap = retested.retest(scene, broad_phase, [shift_a, shift_b]);
        contact = retested;
    }
    let (closest, is_pushed) = (min(contact.closest, gap), contact.accumulated > 0.0);
    if (closest > contact.tolerance) & !is_pushed {
        return None;
    }
    // The plane can only make a gap seem smaller than it is.
    let is_unresolved = gap < -contact.tolerance
        && broad_phase.separation(scene, contact.pair, shift_a - shift_b).gap < -contact.tolerance;
    let outcome = RecordFlags::RESOLVED.when(is_pushed) | RecordFlags::UNRESOLVED.when(is_unresolved);
    Some(Record {
        key: contact.key,
        normal: contact.normal,
        point: contact.point + (shift_a + shift_b) * 0.5,
        // While a warm start is being shared out, overlaps come and go that mean nothing.
        depth: max(-select_unpredictable(contact.is(ContactFlags::WARM_STARTED), min(contact.gap, gap), closest), 0.0),
        fraction: f32::INFINITY,
        // No push can part a jammed pair, and one that grew from step to step would fling it when the jam opens.
        push: if contact.is(ContactFlags::JAMMED) { 0.0 } else { contact.accumulated },
        flags: RecordFlags::SOLID | contact.sides | outcome,
    })
}

/// The record of a pair that correction cannot move, if it touches.
#[inline(always)]
fn unmoved<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    pair: Pair,
    shifts: &[D::Vector],
) -> Option<PairRecord<D>> {
    let [a, b] = broad_phase.proxies(pair);
    let (shift_a, shift_b) = (shifts[a.solver_body as usize], shifts[b.solver_body as usize]);
    let Separation { gap, normal, point } = broad_phase.separation(scene, pair, shift_a - shift_b);
    let tolerance = scene.settings.tolerance_at(point.max_abs() + max(a.radius, b.radius));
    let is_solid = (a.tag.flags & b.tag.flags).contains(ColliderFlags::SOLID);
    let is_stuck = is_solid & a.tag.flags.contains(ColliderFlags::DYNAMIC) & (gap < -tolerance);
    ((gap <= tolerance) & !normal.is_zero()).then(|| Record {
        key: PairKey([a.collider, b.collider]),
        normal,
        point: point + shift_b,
        depth: max(-gap, 0.0),
        fraction: f32::INFINITY,
        push: 0.0,
        flags: RecordFlags::SOLID.when(is_solid)
            | RecordFlags::UNRESOLVED.when(is_stuck)
            | a.tag.sides(&b.tag, scene.settings.masks),
    })
}
