//! Solid pairs as the solver sees them: a normal that is fixed for the step, and a running total of push.
//!
//! Whether a pair touches is close to a coin toss, so these loops select values and avoid branches.

use std::hint::select_unpredictable;

use super::rounds::{Blocks, Tally};
use crate::base::threads::{Lists, Shared, together};
use crate::base::{Dim, Vector, VectorOps, max, min, prefetch};
use crate::broad_phase::{AwakeProxy, BroadPhase, Pair, proxies_of};
use crate::contacts::{Key, PairKey, PairRecord, RecordFlags};
use crate::scene::Scene;
use crate::store::ColliderFlags;

/// How much of its last push a pair starts a step with. Without it a packed crowd boils; at 1, errors never fade.
const WARM_START: f32 = 0.97;
/// The most push that a pair carries over, in thicknesses of its thinner collider. A push turns with its normal, so a
/// larger one throws bodies sideways and the crowd boils. A crowd that needs more is squeezed instead.
const MAX_WARM_START: f32 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Constraint<D: Dim> {
    /// The solver bodies of the two bodies.
    pub solver_bodies: [u32; 2],
    pub normal: D::Vector,
    /// The gap along the normal before either is pushed.
    pub gap: f32,
    /// The first body's share of a push.
    pub share: f32,
    /// Never below zero, so a round can take back what an earlier one gave.
    pub accumulated: f32,
    /// The smallest gap seen.
    pub closest: f32,
    /// A pair that has not touched yet may pass its plane without meeting. At this gap it is tested again.
    pub retest_at: f32,
}

/// What the rounds do not need of a constraint.
#[derive(Clone, Copy)]
pub(crate) struct Note<D: Dim> {
    pub pair: Pair,
    pub key: PairKey,
    /// The contact point before either is pushed.
    pub point: D::Vector,
    pub tolerance: f32,
    /// Who sees whom.
    pub sides: RecordFlags,
    /// The most push that it may carry over, and once the step has started, what it did.
    pub warm_start: f32,
    both_driven: bool,
}

/// A solid pair that cannot meet unless one of the two is given more margin.
#[derive(Clone, Copy)]
struct Distant {
    pair: Pair,
    solver_bodies: [u32; 2],
    gap: f32,
}

/// The first body's share of a push, given each one's mass, or zero for one that is not to move.
#[inline(always)]
pub(crate) fn share(a: f32, b: f32) -> Option<f32> {
    match (a > 0.0, b > 0.0) {
        (true, true) => Some(1.0 / (1.0 + a / b)),
        (false, false) => None,
        (a_moves, _) => Some(f32::from(a_moves)),
    }
}

/// Whether one mass is over 19 times the other, past which rounds alone take too long to settle a chain.
#[inline(always)]
pub(crate) fn is_lopsided(share: f32) -> bool {
    (share - 0.5).abs() > 0.45
}

/// Adds a proxy to a list if it is wanted, with no branch on that.
#[inline(always)]
pub(crate) fn push_if<T: Copy>(list: &mut Vec<T>, proxy: T, wanted: bool) {
    let length = list.len() + usize::from(wanted);
    list.push(proxy);
    list.truncate(length);
}

impl<D: Dim> Constraint<D> {
    #[inline(always)]
    pub fn gap_at(&self, shifts: &[D::Vector]) -> f32 {
        self.gap_between(shifts[self.solver_bodies[0] as usize], shifts[self.solver_bodies[1] as usize])
    }

    #[inline(always)]
    fn gap_between(&self, a: D::Vector, b: D::Vector) -> f32 {
        self.gap + self.normal.dot(b - a)
    }

    #[inline(always)]
    fn push(&self, a: &mut D::Vector, b: &mut D::Vector, amount: f32) {
        let of_first = amount * self.share;
        (*a, *b) = (*a - self.normal * of_first, *b + self.normal * (amount - of_first));
    }

    /// Takes a new plane from where the two shifts put the bodies, and gives the true gap.
    #[inline(never)]
    pub fn retest(
        &mut self,
        note: &mut Note<D>,
        scene: &Scene<D>,
        broad_phase: &BroadPhase<D>,
        [a, b]: [D::Vector; 2],
    ) -> f32 {
        let found = broad_phase.separation(scene, note.pair, a - b);
        (self.normal, self.gap) = (found.normal, found.gap - found.normal.dot(b - a));
        note.point = found.point + (b - a) * 0.5;
        self.retest_at = match found.gap {
            _ if found.normal.is_zero() => f32::INFINITY,
            gap if gap <= note.tolerance => f32::NEG_INFINITY,
            _ => note.tolerance,
        };
        found.gap
    }
}

/// What the crowd's pairs are sorted into.
#[derive(Default)]
pub(crate) struct Sorted<D: Dim> {
    pub constraints: Vec<Constraint<D>>,
    pub notes: Vec<Note<D>>,
    /// The pairs that correction cannot move: triggers, for the most part.
    pub others: Vec<Pair>,
    distant: Vec<Distant>,
    /// Whether a constraint starts with a push though one of its bodies is not driven.
    any_idle: bool,
}

impl<D: Dim> Lists for Sorted<D> {
    fn join(&mut self, later: &mut Self) {
        together(
            later.constraints.len(),
            || (self.constraints.append(&mut later.constraints), self.distant.append(&mut later.distant)),
            || (self.notes.append(&mut later.notes), self.others.append(&mut later.others)),
        );
        self.any_idle |= std::mem::take(&mut later.any_idle);
    }
}

#[derive(Default)]
pub(crate) struct Constraints<D: Dim> {
    pub lists: Sorted<D>,
    shared: Shared<Sorted<D>>,
    /// How many constraints are in order. The rest were found during correction.
    pub in_order: usize,
    blocks: Blocks,
    /// By solver body, while looking for groups that nothing drives.
    groups: Vec<u32>,
}

impl<D: Dim> Constraints<D> {
    /// Starts a step with the crowd's pairs.
    pub fn begin(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>) {
        self.lists.constraints.clear();
        self.lists.notes.clear();
        self.lists.others.clear();
        self.lists.distant.clear();
        self.shared.run(broad_phase.pairs.len(), &mut self.lists, |stretch, lists| {
            lists.add(scene, broad_phase, &broad_phase.pairs[stretch]);
            lists.recall(&scene.contacts.pairs.live);
        });
        self.in_order = self.lists.constraints.len();
        self.blocks.cut(broad_phase.listed.proxies.len(), &self.lists.constraints, &self.lists.notes);
    }

    /// Moves to the crowd's new pairs those that more margin has brought within reach, and adds them all.
    pub fn extend(&mut self, scene: &Scene<D>, broad_phase: &mut BroadPhase<D>) {
        self.lists.distant.retain(|&Distant { pair, solver_bodies: [a, b], gap }| {
            let is_distant = gap > broad_phase.listed.margins[a as usize] + broad_phase.listed.margins[b as usize];
            if !is_distant {
                broad_phase.pairs.push(pair);
            }
            is_distant
        });
        self.lists.add(scene, broad_phase, &broad_phase.pairs);
    }

    /// Applies the pushes that pairs start with.
    pub fn warm_start(&mut self, broad_phase: &BroadPhase<D>, shifts: &mut [D::Vector]) {
        if std::mem::take(&mut self.lists.any_idle) {
            self.release_idle_groups(broad_phase);
        }
        self.blocks.round(
            (&mut self.lists.constraints, &mut self.lists.notes),
            shifts,
            #[inline(always)]
            |constraint, note, [a, b], _| {
                constraint.retest_at =
                    select_unpredictable(constraint.accumulated > 0.0, f32::NEG_INFINITY, constraint.retest_at);
                constraint.push(a, b, constraint.accumulated);
                note.warm_start = constraint.accumulated;
            },
        );
    }

    /// A carried push would make a group spring apart once nothing presses it together.
    fn release_idle_groups(&mut self, broad_phase: &BroadPhase<D>) {
        // Each solver body is at its index plus one, and the group of index zero is that of all driven bodies.
        fn root(groups: &mut [u32], mut index: usize) -> usize {
            while groups[index] as usize != index {
                groups[index] = groups[groups[index] as usize];
                index = groups[index] as usize;
            }
            index
        }

        let is_driven = |solver_body: u32| {
            broad_phase.listed.proxies[solver_body as usize].tag.flags.contains(ColliderFlags::DRIVEN)
        };
        self.groups.clear();
        self.groups.extend(0..=broad_phase.listed.proxies.len() as u32);
        for constraint in
            self.lists.constraints.iter().filter(|constraint| constraint.accumulated > 0.0 || constraint.gap < 0.0)
        {
            let [a, b] = constraint.solver_bodies.map(|solver_body| root(&mut self.groups, solver_body as usize + 1));
            let joined = if constraint.solver_bodies.into_iter().any(is_driven) { 0 } else { a.min(b) as u32 };
            (self.groups[a], self.groups[b]) = (joined, joined);
        }
        for constraint in self.lists.constraints.iter_mut().filter(|constraint| constraint.accumulated > 0.0) {
            if root(&mut self.groups, constraint.solver_bodies[0] as usize + 1) != 0 {
                constraint.accumulated = 0.0;
            }
        }
    }

    /// One round.
    pub fn relax(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, shifts: &mut [D::Vector]) -> Tally {
        self.blocks.round(
            (&mut self.lists.constraints, &mut self.lists.notes),
            shifts,
            #[inline(always)]
            |constraint, note, [a, b], tally| {
                let mut gap = constraint.gap_between(*a, *b);
                if gap <= constraint.retest_at {
                    gap = constraint.retest(note, scene, broad_phase, [*a, *b]);
                    tally.tests += 1;
                }
                let change = max(-gap, -constraint.accumulated);
                constraint.push(a, b, change);
                (constraint.accumulated, constraint.closest) =
                    (constraint.accumulated + change, min(constraint.closest, gap));
                tally.largest_change = max(tally.largest_change, change.abs());
            },
        )
    }
}

impl<D: Dim> Sorted<D> {
    /// Starts each constraint with most of its last push. Both lists are in order.
    fn recall(&mut self, last: &[PairRecord<D>]) {
        let (constraints, first) =
            (&mut self.constraints[..self.notes.len()], self.notes.first().map_or(0, |note| note.key.rank()));
        let (mut constraint, mut record, mut any_idle) =
            (0, last.partition_point(|record| record.key.rank() < first), false);
        while let (Some(note), Some(before)) = (self.notes.get(constraint), last.get(record)) {
            let (ours, theirs) = (note.key.rank(), before.key.rank());
            let accumulated = min(WARM_START * before.push, note.warm_start).to_bits() * u32::from(ours == theirs);
            constraints[constraint].accumulated = f32::from_bits(accumulated);
            any_idle |= (constraints[constraint].accumulated > 0.0) & !note.both_driven;
            (constraint, record) = (constraint + usize::from(ours <= theirs), record + usize::from(theirs <= ours));
        }
        self.any_idle = any_idle;
    }

    #[inline(never)]
    fn add(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pairs: &[Pair]) {
        pairs.chunks(64).for_each(|pairs| self.add_few(scene, broad_phase, pairs));
    }

    #[inline(always)]
    fn add_few(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pairs: &[Pair]) {
        prefetch(pairs.iter().map(|&pair| broad_phase.listed.proxies[proxies_of(pair)[1]].ends()));
        for &pair in pairs {
            let [a, b] = proxies_of(pair).map(|index| &broad_phase.listed.proxies[index]);
            let mass = |own: &AwakeProxy<D>, other: &AwakeProxy<D>| {
                if own.tag.filter.1 & other.tag.filter.0 != 0 { own.mass } else { 0.0 }
            };
            let both = a.tag.flags & b.tag.flags;
            let Some(share) = share(mass(a, b), mass(b, a)).filter(|_| both.contains(ColliderFlags::SOLID)) else {
                self.others.push(pair);
                continue;
            };
            let (found, solver_bodies) =
                (broad_phase.separation(scene, pair, D::Vector::ZERO), [a.solver_body, b.solver_body]);
            let tolerance = scene.settings.tolerance_at(a.core.min.max_abs() + max(a.radius, b.radius));
            let [margin_a, margin_b] =
                solver_bodies.map(|solver_body| broad_phase.listed.margins[solver_body as usize]);
            // An overlap that is only rounding pushes nothing, so resting pairs stay still.
            let gap = select_unpredictable(found.gap > -0.25 * tolerance, max(found.gap, 0.0), found.gap);
            let retest_at = select_unpredictable(gap <= tolerance, f32::NEG_INFINITY, tolerance);
            let is_near = gap - tolerance <= margin_a + margin_b;
            let constraint = Constraint {
                solver_bodies,
                normal: found.normal,
                gap,
                share,
                accumulated: 0.0,
                closest: gap,
                retest_at,
            };
            // Rounds are slow to take back a push between very unequal masses, so such a pair drops it once apart.
            let may_warm_start = both.contains(ColliderFlags::UNDISTURBED) & !(is_lopsided(share) & (gap > tolerance));
            let note = Note {
                pair,
                key: PairKey([a.collider, b.collider]),
                point: found.point,
                tolerance,
                sides: a.tag.sides(&b.tag, scene.settings.masks),
                warm_start: select_unpredictable(
                    may_warm_start,
                    MAX_WARM_START * min(a.thickness(), b.thickness()),
                    0.0,
                ),
                both_driven: both.contains(ColliderFlags::DRIVEN),
            };
            push_if(&mut self.constraints, constraint, is_near);
            push_if(&mut self.notes, note, is_near);
            push_if(&mut self.distant, Distant { pair, solver_bodies, gap: gap - tolerance }, !is_near);
        }
    }
}
