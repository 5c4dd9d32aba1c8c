//! The narrow phase: the broad phase's pairs become contacts, four at a time.

use arrayvec::ArrayVec;
use wide::f32x4;

use super::contacts::{Contact, ContactFlags, DEEP};
use super::warm_start::Recalled;
use crate::base::threads::{Lists, Shared};
use crate::base::tolerance::touches;
use crate::base::{Dim, PREFETCH_IS_FREE, Vector, Wide, lanes};
use crate::broad_phase::{AwakeProxy, BroadPhase, Pair, padded, proxies_of};
use crate::contacts::{PairKey, PairRecord};
use crate::geometry::{FourSeparations, Separation, ones};
use crate::scene::Scene;
use crate::store::ColliderFlags;
use crate::types::Masks;

/// How many pairs before its test a pair's proxies are asked for.
const AHEAD: usize = 48;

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
        let ahead = pairs.get(AHEAD..).filter(|_| PREFETCH_IS_FREE && broad_phase.is_large()).unwrap_or_default();
        let mut ahead = ahead.as_chunks::<4>().0.iter();
        for pairs in pairs.chunks(64) {
            let (first, mut tested) = (self.contacts.len(), ArrayVec::<_, 16>::new());
            let (mut solid, mut distant) = (0, 0);
            broad_phase.prefetch_shapes(scene, pairs);
            for (index, four) in pairs.chunks(4).enumerate() {
                ahead.next().into_iter().flatten().for_each(|&pair| broad_phase.prefetch_proxies(pair));
                let (results, outcomes) = test_four(scene, broad_phase, padded(four), (1 << four.len()) - 1);
                solid |= u64::from(outcomes.solid) << (4 * index);
                distant |= u64::from(outcomes.distant) << (4 * index);
                self.any_deep |= outcomes.deep != 0;
                tested.push(results);
            }
            self.sort_out(scene, broad_phase, pairs, &tested, solid, distant);
            last = self.recalled.add(broad_phase, &mut self.contacts, first, last);
        }
    }

    /// Puts up to 64 tested pairs in their lists. Which is a coin toss, so each list is filled by a loop of its own.
    #[inline(always)]
    fn sort_out(
        &mut self,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        pairs: &[Pair],
        tested: &[Tested<D>],
        solid: u64,
        distant: u64,
    ) {
        let (masks, proxies) = (scene.settings.masks, &broad_phase.listed.proxies[..]);
        let mut near = solid & !distant;
        self.contacts.extend((0..near.count_ones()).map(
            #[inline(always)]
            |_| {
                let index = near.trailing_zeros() as usize;
                near &= near - 1;
                let (pair, four, lane) = (pairs[index], &tested[index / 4], index % 4);
                let ([a, b], Separation { gap, normal, point }) =
                    (proxies_of(pair).map(|proxy| &proxies[proxy]), four.found.get(lane));
                Contact {
                    pair,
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
        for index in ones(distant) {
            let (pair, four) = (pairs[index], &tested[index / 4]);
            let gap = four.found.gap.as_array()[index % 4] - four.tolerances.as_array()[index % 4];
            self.distant.push(Distant { pair, bodies: broad_phase.proxies(pair).map(|proxy| proxy.solver_body), gap });
        }
        ones(!solid & u64::MAX >> (64 - pairs.len())).for_each(|index| self.others.push(pairs[index]));
    }
}

/// What a [`Contact`] would hold of each of four pairs.
struct Tested<D: Dim> {
    found: FourSeparations<D>,
    shares: f32x4,
    retests: f32x4,
    tolerances: f32x4,
    thicknesses: f32x4,
}

/// A bit for each of four pairs that is solid, and for those of them that are distant and deep.
struct Outcomes {
    solid: u32,
    distant: u32,
    deep: u32,
}

/// All are first tested as rounded boxes, and those that are not are then put right.
#[inline(always)]
fn test_four<D: Dim>(
    scene: &Scene<D>,
    broad_phase: &BroadPhase<D>,
    pairs: [Pair; 4],
    lanes_used: u32,
) -> (Tested<D>, Outcomes) {
    let four = broad_phase.four(pairs);
    let (shares, movable) = shares(&four.0, scene.settings.masks);
    let solid = movable & four.bits(|a, b| (a & b).contains(ColliderFlags::SOLID)) & lanes_used;
    let (first, second) = (four.rounded(0), four.rounded(1));
    let (mut found, known) = broad_phase.closed_forms(scene, &four, [&first, &second], Wide::splat(D::Vector::ZERO));
    let tolerances = touches(scene.settings.tolerance, first.min.max_abs() + first.radius.fast_max(second.radius));
    let thicknesses = first.thickness().fast_min(second.thickness());
    let margins = broad_phase.margins(&four);
    let overlapping = found.gap.simd_lt(f32x4::ZERO).to_bitmask();
    let may_have_entered = if broad_phase.entries.are_wanted { overlapping } else { 0 };
    for lane in ones((solid & (!known | may_have_entered)).into()).map(|lane| lane % 4) {
        let shortest = match known >> lane & 1 {
            0 => broad_phase.separation(scene, pairs[lane], D::Vector::ZERO),
            _ => found.get(lane),
        };
        found.set(lane, broad_phase.entry_plane(scene, pairs[lane], shortest));
    }

    let distant = solid & (found.gap - tolerances).simd_gt(margins).to_bitmask();
    // An overlap that is only rounding pushes nothing, so resting pairs stay still.
    found.gap &= found.gap.simd_gt(f32x4::ZERO) | found.gap.simd_le(tolerances * -0.25);
    let retests = found.gap.simd_le(tolerances).select(f32x4::splat(f32::NEG_INFINITY), tolerances);
    let deep = solid & found.gap.simd_lt(thicknesses * -DEEP).to_bitmask();
    (Tested { found, shares, retests, tolerances, thicknesses }, Outcomes { solid, distant, deep })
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
