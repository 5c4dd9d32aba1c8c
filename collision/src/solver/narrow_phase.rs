//! The narrow phase: the broad phase's pairs become contacts.

use super::contacts::{Contact, ContactFlags};
use super::pair_tests::{Group, Outcomes, Tested};
use super::warm_start::Recalled;
use crate::base::threads::{Lists, Shared};
use crate::base::{Dim, PREFETCH_IS_FREE};
use crate::broad_phase::{BroadPhase, Pair};
use crate::contacts::{PairKey, PairRecord};
use crate::geometry::{Separation, ones};
use crate::scene::Scene;
use crate::types::Masks;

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
        let mut group = Group::new(broad_phase.proxies(first), &mut tested);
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
        let Outcomes { distant, deep } = group.judge(pairs.len());
        self.any_deep |= deep != 0;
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
        for index in ones(distant) {
            let four = &group.tested[index / 4];
            let gap = four.found.gap.as_array()[index % 4] - four.tolerances.as_array()[index % 4];
            let bodies = group.both(index).map(|proxy| proxy.solver_body);
            self.distant.push(Distant { pair: pairs[index], bodies, gap });
        }
        ones(!group.solid & u64::MAX >> (64 - pairs.len())).for_each(|index| self.others.push(pairs[index]));
    }
}
