//! Turning the broad phase's pairs into contact records, where correction left them.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use wide::f32x4;

use super::Solver;
use super::contacts::{Contact, ContactFlags};
use super::squeeze::squeeze_of;
use crate::base::tolerance::touches;
use crate::base::{Dim, Wide, lanes, max, min};
use crate::broad_phase::{BroadPhase, Pair, padded};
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
        report_unmoved(scene, broad_phase, &self.narrow_phase.others, shifts, unsorted);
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
        let (mut picked, mut crossed, mut doubtful, mut gaps) = (0, 0, 0, [0.0; 64]);
        for (contact, gap) in group.iter().zip(&mut gaps).rev() {
            *gap = contact.gap_at(contact.shifts_in(shifts));
            picked = picked << 1 | u64::from(contact.has_met(*gap));
            crossed = crossed << 1 | u64::from(*gap <= contact.retest_at);
            doubtful = doubtful << 1 | u64::from(*gap < -contact.tolerance);
        }
        let unresolved = overlapping(scene, broad_phase, group, picked & doubtful & !crossed, shifts);
        while picked != 0 {
            // Those before the next that needs a new test, and then that one.
            let next = picked & crossed & (picked & crossed).wrapping_neg();
            let mut plain = picked & next.wrapping_sub(1);
            picked ^= plain | next;
            records.extend((0..plain.count_ones()).map(
                #[inline(always)]
                |_| {
                    let index = plain.trailing_zeros() as usize % 64;
                    plain &= plain - 1;
                    record_of(&group[index], gaps[index], unresolved >> index & 1 != 0, shifts)
                },
            ));
            if let Some(&contact) = group.get(next.trailing_zeros() as usize) {
                records.extend(retested(scene, broad_phase, contact, shifts));
            }
        }
    }
}

/// Those of some contacts that end in overlap. A plane can make a gap seem smaller than it is, so it takes a test.
#[inline(always)]
fn overlapping<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    contacts: &[Contact<D>],
    members: u64,
    shifts: &[D::Vector],
) -> u64 {
    let (mut members, mut found) = (ones(members), 0);
    while let Some(first) = members.next() {
        let indices =
            [first, members.next().unwrap_or(first), members.next().unwrap_or(first), members.next().unwrap_or(first)];
        let four = [&contacts[indices[0]], &contacts[indices[1]], &contacts[indices[2]], &contacts[indices[3]]];
        let shift = Wide::<D>::of(&four, |contact| shifts[contact.bodies[0] as usize])
            - Wide::of(&four, |contact| shifts[contact.bodies[1] as usize]);
        let gaps = broad_phase.gaps(scene, [four[0].pair, four[1].pair, four[2].pair, four[3].pair], shift);
        let overlap = gaps.simd_lt(-lanes(&four, |contact| contact.tolerance)).to_bitmask();
        found |= (0..4).fold(0, |bits, lane| bits | u64::from(overlap >> lane & 1) << indices[lane]);
    }
    found
}

/// The record of a solid pair that has reached its plane untouched, if it has met.
#[inline(never)]
fn retested<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    mut contact: Contact<D>,
    shifts: &[D::Vector],
) -> Option<PairRecord<D>> {
    let gap = contact.retest(scene, broad_phase, contact.shifts_in(shifts));
    contact.has_met(gap).then(|| record_of(&contact, gap, gap < -contact.tolerance, shifts))
}

/// The record of a solid pair that has met, and ends with a gap.
#[inline(always)]
fn record_of<D: Dim>(contact: &Contact<D>, gap: f32, is_unresolved: bool, shifts: &[D::Vector]) -> PairRecord<D> {
    let ([shift_a, shift_b], closest) = (contact.shifts_in(shifts), min(contact.closest, gap));
    let outcome = RecordFlags::RESOLVED.when(contact.accumulated > 0.0) | RecordFlags::UNRESOLVED.when(is_unresolved);
    Record {
        key: contact.key,
        normal: contact.normal,
        point: contact.point + (shift_a + shift_b) * 0.5,
        // While a warm start is being shared out, overlaps come and go that mean nothing.
        depth: max(-select_unpredictable(contact.is(ContactFlags::WARM_STARTED), min(contact.gap, gap), closest), 0.0),
        fraction: f32::INFINITY,
        // No push can part a jammed pair, and one that grew from step to step would fling it when the jam opens.
        push: if contact.is(ContactFlags::JAMMED) { 0.0 } else { contact.accumulated },
        squeeze: squeeze_of(contact, gap),
        flags: RecordFlags::SOLID | contact.sides | outcome,
    }
}

/// For the pairs that correction cannot move.
#[inline(never)]
fn report_unmoved<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    pairs: &[Pair],
    shifts: &[D::Vector],
    records: &mut Vec<PairRecord<D>>,
) {
    for group in pairs.chunks(64) {
        // Whether a pair touches is a coin toss, so those that do are picked out with no branch.
        let (mut tested, mut touching) = (ArrayVec::<_, 16>::new(), 0);
        for (index, pairs) in group.chunks(4).map(padded).enumerate() {
            let four = broad_phase.four(pairs);
            let shift = |side: usize| Wide::<D>::of(&four, |both| shifts[both[side].solver_body as usize]);
            let mut found = broad_phase.separations(scene, pairs, shift(0) - shift(1));
            let radii = lanes(&four, |[a, b]| max(a.radius, b.radius));
            let tolerances = touches(scene.settings.tolerance, found.point.max_abs() + radii);
            let are_touching = found.gap.simd_le(tolerances) & found.normal.max_abs().simd_gt(f32x4::ZERO);
            touching |= u64::from(are_touching.to_bitmask()) << (4 * index);
            found.point = found.point + shift(1);
            let sunk = found.gap.simd_lt(-tolerances).to_bitmask();
            tested.push((found, sunk));
        }
        for index in ones(touching & u64::MAX >> (64 - group.len())) {
            let ([a, b], (found, sunk)) = (broad_phase.proxies(group[index]), &tested[index / 4]);
            let Separation { gap, normal, point } = found.get(index % 4);
            let is_solid = (a.tag.flags & b.tag.flags).contains(ColliderFlags::SOLID);
            let is_stuck = is_solid & a.tag.flags.contains(ColliderFlags::DYNAMIC) & (sunk >> (index % 4) & 1 != 0);
            let flags = RecordFlags::SOLID.when(is_solid)
                | RecordFlags::UNRESOLVED.when(is_stuck)
                | a.tag.sides(&b.tag, scene.settings.masks);
            let (key, depth) = (PairKey([a.collider, b.collider]), max(-gap, 0.0));
            records.push(Record { key, normal, point, depth, fraction: f32::INFINITY, push: 0.0, squeeze: 0, flags });
        }
    }
}
