//! Four contacts that share no body, solved at once in the lanes of a vector.

use std::array::from_fn;
use std::ops::ControlFlow;

use wide::f32x4;

use super::contacts::Contact;
use super::loads::{Loaded, Loads};
use crate::base::{Dim, Wide, lanes, prefetch};
use crate::broad_phase::BroadPhase;
use crate::scene::Scene;

/// The fields are those of `Contact`. A short batch repeats a contact, whose lanes then write the same.
/// They stay in this order, which [`Self::prefetch`] relies on.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Batch<D: Dim> {
    bodies: [[u32; 4]; 2],
    normal: Wide<D>,
    gap: f32x4,
    share: f32x4,
    accumulated: f32x4,
    closest: f32x4,
    retest_at: f32x4,
    contacts: [u32; 4],
}

/// What a round reads.
pub(super) struct Round<'a, D: Dim> {
    pub scene: &'a Scene<D>,
    pub broad_phase: &'a BroadPhase<D>,
    /// A smaller change is not made, so an island that has settled stays as it is however long the others take.
    pub least_change: f32,
}

/// What a round did.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub has_changed: bool,
    pub tests: u32,
}

#[inline(always)]
fn pick<D: Dim>(contacts: &[Contact<D>], indices: [u32; 4]) -> [&Contact<D>; 4] {
    let [a, b, c, d] = indices;
    [&contacts[a as usize], &contacts[b as usize], &contacts[c as usize], &contacts[d as usize]]
}

#[inline(always)]
fn gather<D: Dim>([a, b]: [[u32; 4]; 2], shifts: &[D::Vector]) -> [Wide<D>; 2] {
    [Wide::gather(shifts, a), Wide::gather(shifts, b)]
}

impl<D: Dim> Batch<D> {
    /// Its bodies are counted from `first_body`.
    #[inline(always)]
    pub fn new(contacts: &[Contact<D>], indices: [u32; 4], first_body: u32) -> Self {
        let four = pick(contacts, indices);
        let accumulated = lanes(&four, |contact| contact.accumulated);
        let retest_at = lanes(&four, |contact| contact.retest_at);
        Self {
            bodies: from_fn(|side| from_fn(|lane| four[lane].bodies[side] - first_body)),
            normal: Wide::of(&four, |contact| contact.normal),
            gap: lanes(&four, |contact| contact.gap),
            share: lanes(&four, |contact| contact.share),
            accumulated,
            closest: lanes(&four, |contact| contact.closest),
            retest_at: accumulated.simd_gt(f32x4::ZERO).select(f32x4::splat(f32::NEG_INFINITY), retest_at),
            contacts: indices,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        [&self.bodies[0][0], &self.contacts[0]].into_iter().for_each(prefetch);
        prefetch(&self.gap.as_array()[0]);
    }

    /// Asks for what [`Self::store`] writes.
    #[inline(always)]
    pub fn prefetch_contacts(&self, contacts: &[Contact<D>]) {
        pick(contacts, self.contacts).iter().for_each(|contact| prefetch(&contact.closest));
    }

    #[inline(always)]
    pub fn load(&mut self, contacts: &[Contact<D>], loads: &Loads<D>) -> Option<Loaded<D>> {
        loads.scale(&pick(contacts, self.contacts), &mut self.share, &mut self.accumulated)
    }

    /// Hands the results back to the contacts.
    #[inline(always)]
    pub fn store(&self, loaded: Option<&Loaded<D>>, contacts: &mut [Contact<D>]) {
        let accumulated = loaded.map_or(self.accumulated, |loaded| self.accumulated / loaded.scale).to_array();
        for (lane, &index) in self.contacts.iter().enumerate() {
            let contact = &mut contacts[index as usize];
            (contact.accumulated, contact.closest) = (accumulated[lane], self.closest.as_array()[lane]);
            contact.retest_at = self.retest_at.as_array()[lane];
        }
    }

    /// Moves the second bodies by `apart` relative to the first.
    #[inline(always)]
    fn push(&self, bodies: [[u32; 4]; 2], [a, b]: [Wide<D>; 2], apart: Wide<D>, shifts: &mut [D::Vector]) {
        let of_first = apart * self.share;
        (a - of_first).scatter(shifts, bodies[0]);
        (b + (apart - of_first)).scatter(shifts, bodies[1]);
    }

    #[inline(always)]
    pub fn warm_start(&self, shifts: &mut [D::Vector]) {
        self.push(self.bodies, gather(self.bodies, shifts), self.normal * self.accumulated, shifts);
    }

    /// Solves each contact once, and gives a mask of the lanes that changed anything. If any of the `watched` lanes
    /// needs a new plane first, it changes nothing and gives the bits of those.
    #[inline(always)]
    pub fn relax(
        &mut self,
        loaded: Option<&Loaded<D>>,
        least_change: f32,
        watched: u32,
        shifts: &mut [D::Vector],
    ) -> ControlFlow<u32, f32x4> {
        // With a copy of the bodies, the scatter needs none of the bounds checks that the gather makes.
        let bodies = self.bodies;
        let [a, b] = gather(bodies, shifts);
        let approach = self.normal.dot(b - a);
        let gap = self.gap + approach;
        let crossed = gap.simd_le(self.retest_at).to_bitmask() & watched;
        if crossed != 0 {
            return ControlFlow::Break(crossed);
        }
        let change = (-gap).fast_max(-self.accumulated);
        let mut changed = change.abs().simd_gt(f32x4::splat(least_change));
        let change = change & changed;
        (self.accumulated, self.closest) = (self.accumulated + change, self.closest.fast_min(gap));
        let mut apart = self.normal * change;
        if let Some(Loaded { viscosity, viscous_from, relative_motion, .. }) = loaded {
            let viscosity = *viscosity & self.accumulated.simd_gt(*viscous_from);
            let sliding = b - a + *relative_motion - self.normal * (approach + self.normal.dot(*relative_motion));
            apart = apart - sliding * viscosity;
            changed |= viscosity.simd_gt(f32x4::ZERO);
        }
        self.push(bodies, [a, b], apart, shifts);
        ControlFlow::Continue(changed)
    }

    /// Takes new planes for the lanes in a mask.
    #[cold]
    #[inline(never)]
    pub fn retest(
        &mut self,
        lanes: u32,
        round: &Round<D>,
        contacts: &mut [Contact<D>],
        shifts: &[D::Vector],
        tally: &mut Tally,
    ) {
        for lane in (0..4).filter(|lane| lanes >> lane & 1 != 0) {
            let contact = &mut contacts[self.contacts[lane] as usize];
            let both = self.bodies.map(|bodies| shifts[bodies[lane] as usize]);
            if lane == 0 || self.contacts[lane] != self.contacts[lane - 1] {
                tally.has_changed |= contact.retest_on_the_way(round.scene, round.broad_phase, both);
                tally.tests += 1;
            }
            self.normal.set(lane, contact.normal);
            self.gap.as_mut_array()[lane] = contact.gap;
            self.retest_at.as_mut_array()[lane] = contact.retest_at;
        }
    }
}
