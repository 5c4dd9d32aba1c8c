//! The narrow phase: the broad phase's pairs become contacts, four at a time.

use wide::f32x4;

use super::contacts::{Contact, ContactFlags, DEEP};
use super::warm_start::Recalled;
use crate::base::threads::{Lists, Shared};
use crate::base::tolerance::touches;
use crate::base::{Dim, PREFETCH_IS_FREE, Vector, Wide, lanes, prefetch};
use crate::broad_phase::{AwakeProxy, BroadPhase, FourPairs, Pair, proxies_of};
use crate::contacts::{PairKey, PairRecord};
use crate::geometry::{FourSeparations, Separation, ones};
use crate::scene::Scene;
use crate::store::ColliderFlags;
use crate::types::{Masks, Settings};

/// With more proxies than this, a group's are asked for while the one before it is tested.
const VAST: usize = 1 << 14;

/// A solid pair that cannot meet unless one of the two is given more margin.
#[derive(Clone, Copy)]
struct Distant {
    pair: Pair,
    bodies: [u32; 2],
    gap: f32,
}

/// What the broad phase's pairs turn out to be.
#[derive(Default)]
pub(super) struct NarrowPhase<D: Dim> {
    pub contacts: Vec<Contact<D>>,
    /// The pairs that correction cannot move: triggers, for the most part.
    pub others: Vec<Pair>,
    distant: Vec<Distant>,
    pub any_deep: bool,
    pub recalled: Recalled,
    /// Kept for its memory.
    tested: Vec<Tested<D>>,
}

impl<D: Dim> Lists for NarrowPhase<D> {
    fn join(&mut self, later: &mut Self) {
        let first = self.contacts.len() as u32;
        self.recalled.loaded.extend(later.recalled.loaded.drain(..).map(|contact| first + contact));
        self.recalled.any_idle |= std::mem::take(&mut later.recalled.any_idle);
        self.recalled.any_squeezed |= std::mem::take(&mut later.recalled.any_squeezed);
        self.contacts.join(&mut later.contacts);
        self.others.append(&mut later.others);
        self.distant.append(&mut later.distant);
        self.any_deep |= std::mem::take(&mut later.any_deep);
    }
}

impl<D: Dim> NarrowPhase<D> {
    /// Starts a step with the broad phase's pairs. The contacts keep their order.
    pub fn begin(&mut self, shared: &mut Shared<Self>, scene: &Scene<D>, broad_phase: &BroadPhase<D>) {
        self.contacts.clear();
        self.others.clear();
        self.distant.clear();
        self.recalled.loaded.clear();
        (self.any_deep, self.recalled.any_idle, self.recalled.any_squeezed) = (false, false, false);
        shared.run(broad_phase.pairs.len(), self, |stretch, lists| {
            let (pairs, last) = (&broad_phase.pairs[stretch], &scene.contacts.pairs.live);
            let first = pairs.first().map_or(u32::MAX, |&pair| broad_phase.proxies(pair)[0].collider);
            lists.add(scene, broad_phase, pairs, &last[last.partition_point(|record| record.key.0[0] < first)..]);
        });
    }

    /// Adds the broad phase's new pairs, and the distant ones that more margin has brought within reach.
    pub fn extend(&mut self, scene: &Scene<D>, broad_phase: &mut BroadPhase<D>) {
        let BroadPhase { listed, pairs, .. } = broad_phase;
        self.distant.retain(|&Distant { pair, bodies: [a, b], gap }| {
            let is_distant = gap > listed.margins[a as usize] + listed.margins[b as usize];
            if !is_distant {
                pairs.push(pair);
            }
            is_distant
        });
        self.add(scene, broad_phase, &broad_phase.pairs, &[]);
    }

    /// Each contact is warm-started from the records in `last` while it is still in the cache.
    #[inline(never)]
    fn add(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pairs: &[Pair], mut last: &[PairRecord<D>]) {
        // Room for all, so that a steady step allocates nothing as loads come and go.
        self.recalled.loaded.reserve(last.len().min(pairs.len()));
        let Some(&first) = pairs.first() else { return };
        let mut tested = std::mem::take(&mut self.tested);
        tested.resize(16, Tested::default());
        let (proxies, margins) = ([[broad_phase.proxies(first); 4]; 16], [[0.0; 4]; 16]);
        let mut group = Group { proxies, margins, tested: &mut tested[..16], solid: 0 };
        let is_vast = PREFETCH_IS_FREE && broad_phase.listed.proxies.len() > VAST;
        let mut later = if is_vast { pairs } else { &[] }.chunks(64).skip(1);
        for pairs in pairs.chunks(64) {
            let first = self.contacts.len();
            group.fetch(broad_phase, pairs);
            later.next().into_iter().flatten().for_each(|&pair| broad_phase.prefetch_proxies(pair));
            broad_phase.prefetch_shapes(scene, pairs);
            group.test(scene, broad_phase, pairs);
            self.sort_out(scene.settings.masks, &mut group, pairs);
            last = self.recalled.add(broad_phase, &mut self.contacts, first, last);
        }
        self.tested = tested;
    }

    /// Puts tested pairs in their lists. Which is a coin toss, so each list is filled by a loop of its own.
    #[inline(always)]
    fn sort_out(&mut self, masks: Masks, group: &mut Group<D>, pairs: &[Pair]) {
        let (mut distant, mut deep) = (0, 0);
        for (index, (four, margins)) in
            group.tested.iter_mut().zip(group.margins).take(pairs.len().div_ceil(4)).enumerate()
        {
            let Tested { found: FourSeparations { gap, .. }, tolerances, thicknesses, retests, .. } = four;
            distant |= u64::from((*gap - *tolerances).simd_gt(f32x4::from_array(margins)).to_bitmask()) << (4 * index);
            // An overlap that is only rounding pushes nothing, so resting pairs stay still.
            *gap &= gap.simd_gt(f32x4::ZERO) | gap.simd_le(*tolerances * -0.25);
            *retests = gap.simd_le(*tolerances).select(f32x4::splat(f32::NEG_INFINITY), *tolerances);
            deep |= u64::from(gap.simd_lt(*thicknesses * -DEEP).to_bitmask()) << (4 * index);
        }
        self.any_deep |= group.solid & deep != 0;
        let mut near = group.solid & !distant;
        self.contacts.extend((0..near.count_ones()).map(
            #[inline(always)]
            |_| {
                let index = near.trailing_zeros() as usize % 64;
                near &= near - 1;
                let (four, lane) = (&group.tested[index / 4], index % 4);
                let ([a, b], Separation { gap, normal, point }) = (group.both(index), four.found.get(lane));
                Contact {
                    pair: pairs[index],
                    key: PairKey([a.collider, b.collider]),
                    bodies: [a.solver_body, b.solver_body],
                    normal,
                    point,
                    gap,
                    share: four.shares.as_array()[lane],
                    accumulated: 0.0,
                    closest: gap,
                    retest_at: four.retests.as_array()[lane],
                    tolerance: four.tolerances.as_array()[lane],
                    thickness: four.thicknesses.as_array()[lane],
                    sides: a.tag.sides(&b.tag, masks),
                    flags: ContactFlags::shared_by(a.tag.flags & b.tag.flags),
                }
            },
        ));
        for index in ones(group.solid & distant) {
            let four = &group.tested[index / 4];
            let gap = four.found.gap.as_array()[index % 4] - four.tolerances.as_array()[index % 4];
            let bodies = group.both(index).map(|proxy| proxy.solver_body);
            self.distant.push(Distant { pair: pairs[index], bodies, gap });
        }
        ones(!group.solid & u64::MAX >> (64 - pairs.len())).for_each(|index| self.others.push(pairs[index]));
    }
}

/// What a [`Contact`] would hold of each of four pairs.
#[derive(Clone, Copy, Default)]
struct Tested<D: Dim> {
    found: FourSeparations<D>,
    shares: f32x4,
    retests: f32x4,
    tolerances: f32x4,
    thicknesses: f32x4,
}

/// Up to 64 pairs. They go through several short loops, each of which keeps all that it needs in registers.
/// The lanes past the last pair hold earlier ones.
struct Group<'a, D: Dim> {
    proxies: [[[&'a AwakeProxy<D>; 2]; 4]; 16],
    /// The sum of each pair's two.
    margins: [[f32; 4]; 16],
    tested: &'a mut [Tested<D>],
    /// A bit for each pair of solids, of which correction can move either.
    solid: u64,
}

impl<'a, D: Dim> Group<'a, D> {
    #[inline(always)]
    fn both(&self, index: usize) -> [&'a AwakeProxy<D>; 2] {
        self.proxies.as_flattened()[index]
    }

    /// Its loop is short, so that many proxies are on their way from memory at once.
    #[inline(always)]
    fn fetch(&mut self, broad_phase: &'a BroadPhase<D>, pairs: &[Pair]) {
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
    fn test(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pairs: &[Pair]) {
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
                let (four, still) = (FourPairs(four), Wide::splat(D::Vector::ZERO));
                let settled =
                    broad_phase.add_general(scene, four, still, &mut tested.found, (known >> (4 * index)) as u32);
                known = known & !(0b1111 << (4 * index)) | u64::from(settled & 0b1111) << (4 * index);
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
