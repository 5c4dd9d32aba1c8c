//! Testing the broad phase's pairs, in groups of 64 and four at a time.

use wide::f32x4;

use super::contacts::DEEP;
use crate::base::tolerance::touches;
use crate::base::{Dim, Vector, Wide, lanes, prefetch};
use crate::broad_phase::{AwakeProxy, BroadPhase, FourPairs, Pair, proxies_of};
use crate::geometry::{FourSeparations, ones};
use crate::scene::Scene;
use crate::store::ColliderFlags;
use crate::types::{Masks, Settings};

/// What a contact would hold of each of four pairs.
#[derive(Clone, Copy, Default)]
pub(super) struct Tested<D: Dim> {
    pub found: FourSeparations<D>,
    pub shares: f32x4,
    pub retests: f32x4,
    pub tolerances: f32x4,
    pub thicknesses: f32x4,
}

/// Up to 64 pairs. They go through several short loops, each of which keeps all that it needs in registers.
/// The lanes past the last pair hold earlier ones.
pub(super) struct Group<'a, D: Dim> {
    proxies: [[[&'a AwakeProxy<D>; 2]; 4]; 16],
    /// The sum of each pair's two.
    margins: [[f32; 4]; 16],
    pub tested: &'a mut [Tested<D>],
    /// A bit for each pair of solids, of which correction can move either.
    pub solid: u64,
}

/// A bit for each of a group's solid pairs that is out of reach of the margins, and for each that is deep.
pub(super) struct Outcomes {
    pub distant: u64,
    pub deep: u64,
}

impl<'a, D: Dim> Group<'a, D> {
    /// `any` pair's proxies fill the lanes at first.
    #[inline(always)]
    pub fn new(any: [&'a AwakeProxy<D>; 2], memory: &'a mut Vec<Tested<D>>) -> Self {
        memory.resize(16, Tested::default());
        Self { proxies: [[any; 4]; 16], margins: [[0.0; 4]; 16], tested: &mut memory[..16], solid: 0 }
    }

    #[inline(always)]
    pub fn both(&self, index: usize) -> [&'a AwakeProxy<D>; 2] {
        self.proxies.as_flattened()[index]
    }

    /// Its loop is short, so that many proxies are on their way from memory at once.
    #[inline(always)]
    pub fn fetch(&mut self, broad_phase: &'a BroadPhase<D>, pairs: &[Pair]) {
        let (proxies, margins) = (&broad_phase.listed.proxies[..], &broad_phase.listed.margins[..]);
        let slots = self.proxies.as_flattened_mut().iter_mut().zip(self.margins.as_flattened_mut());
        let mut solid = 0;
        for ((both, sum), &pair) in slots.zip(pairs).rev() {
            let [a, b] = proxies_of(pair).map(|proxy| &proxies[proxy]);
            prefetch(&b.core.min[0]);
            (*both, *sum) = ([a, b], margins[a.solver_body as usize] + margins[b.solver_body as usize]);
            solid = solid << 1 | u64::from((a.tag.flags & b.tag.flags).contains(ColliderFlags::SOLID));
        }
        self.solid = solid;
    }

    /// All are first tested as rounded boxes, and those that are not are then put right.
    #[inline(always)]
    pub fn test(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pairs: &[Pair]) {
        let (Settings { masks, tolerance, .. }, fours) = (scene.settings, pairs.len().div_ceil(4));
        let (mut known, mut movable) = (0, 0);
        for (four, tested) in self.proxies.iter().zip(&mut *self.tested).take(fours).rev() {
            let (first, second) = (FourPairs(four).rounded(0), FourPairs(four).rounded(1));
            tested.tolerances = touches(tolerance, first.min.max_abs() + first.radius.fast_max(second.radius));
            tested.thicknesses = first.thickness().fast_min(second.thickness());
            let (found, are_apart) = first.separations(&second);
            (tested.found, known) = (found, known << 4 | u64::from(are_apart));
            let (shares, can_move) = shares(four, masks);
            (tested.shares, movable) = (shares, movable << 4 | u64::from(can_move));
        }
        self.solid &= movable;
        if broad_phase.listed.general > 0 {
            for (index, (four, tested)) in self.proxies.iter().zip(&mut *self.tested).take(fours).enumerate() {
                let (of_four, still) = ((known >> (4 * index)) as u32 & 0b1111, Wide::splat(D::Vector::ZERO));
                let settled = broad_phase.add_general(scene, FourPairs(four), still, &mut tested.found, of_four);
                known ^= u64::from(settled ^ of_four) << (4 * index);
            }
        }
        let mut may_have_entered = 0;
        if broad_phase.entries.are_wanted {
            let overlapping = |tested: &Tested<D>| u64::from(tested.found.gap.simd_lt(f32x4::ZERO).to_bitmask());
            may_have_entered =
                self.tested[..fours].iter().rev().fold(0, |bits, tested| bits << 4 | overlapping(tested));
        }
        for index in ones(self.solid & (!known | may_have_entered)).map(|index| index % 64) {
            let (found, pair) = (&mut self.tested[index / 4].found, pairs[index]);
            let shortest = match known >> index & 1 {
                0 => broad_phase.separation(scene, pair, D::Vector::ZERO),
                _ => found.get(index % 4),
            };
            found.set(index % 4, broad_phase.entry_plane(scene, pair, shortest));
        }
    }

    /// Finishes the tests of so many pairs, now that their gaps are known.
    #[inline(always)]
    pub fn judge(&mut self, pairs: usize) -> Outcomes {
        let (mut distant, mut deep) = (0, 0);
        for (index, (four, &margins)) in self.tested.iter_mut().zip(&self.margins).take(pairs.div_ceil(4)).enumerate() {
            let Tested { found: FourSeparations { gap, .. }, tolerances, thicknesses, retests, .. } = four;
            distant |= u64::from((*gap - *tolerances).simd_gt(f32x4::from_array(margins)).to_bitmask()) << (4 * index);
            // An overlap that is only rounding pushes nothing, so resting pairs stay still.
            *gap &= gap.simd_gt(f32x4::ZERO) | gap.simd_le(*tolerances * -0.25);
            *retests = gap.simd_le(*tolerances).select(f32x4::splat(f32::NEG_INFINITY), *tolerances);
            deep |= u64::from(gap.simd_lt(*thicknesses * -DEEP).to_bitmask()) << (4 * index);
        }
        Outcomes { distant: distant & self.solid, deep: deep & self.solid }
    }
}

/// The first body's share of each pair's push, and a bit for each pair of which either can be moved.
#[inline(always)]
fn shares<D: Dim>(four: &[[&AwakeProxy<D>; 2]; 4], masks: Masks) -> (f32x4, u32) {
    let sees = |own: &AwakeProxy<D>, other: &AwakeProxy<D>| f32::from(own.tag.filter.1 & other.tag.filter.0 != 0);
    let (mut a, mut b) = (lanes(four, |[a, _]| a.mass), lanes(four, |[_, b]| b.mass));
    if masks == Masks::Directional {
        (a, b) = (a * lanes(four, |[a, b]| sees(a, b)), b * lanes(four, |[a, b]| sees(b, a)));
    }
    shares_by_mass(a, b)
}

/// The same from the two masses, where zero stands for a body that the other cannot move.
#[inline(always)]
pub(crate) fn shares_by_mass(a: f32x4, b: f32x4) -> (f32x4, u32) {
    let (a_moves, b_moves) = (a.simd_gt(f32x4::ZERO), b.simd_gt(f32x4::ZERO));
    (a_moves & b_moves.select(f32x4::ONE / (f32x4::ONE + a / b), f32x4::ONE), (a_moves | b_moves).to_bitmask())
}
