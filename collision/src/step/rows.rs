//! Solid pairs as the solver sees them: a normal that is fixed for the step, and a running total of push.
//!
//! Whether a pair touches is close to a coin toss, so these loops select values and avoid branches.

use std::hint::select_unpredictable;

use super::broad::Crowd;
use super::items::Item;
use super::pair::{Pair, items_of};
use super::rounds::{Blocks, Tally};
use crate::contacts::{Key, PairKey, PairRecord, RecordFlags};
use crate::math::{VectorOps, max, min, prefetch};
use crate::share::{Lists, Shared, together};
use crate::store::ColliderFlags;
use crate::{Dim, Vector, World};

/// How much of its last push a pair starts a step with. Without it a packed crowd boils; at 1, errors never fade.
const CARRY: f32 = 0.97;
/// The most push that a pair carries over, in thicknesses of its thinner collider. A push turns with its normal, so a
/// larger one throws bodies sideways and the crowd boils. A crowd that needs more is squeezed instead.
const MOST_CARRIED: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Row<D: Dim> {
    /// The leads of the two bodies.
    pub leads: [u32; 2],
    pub normal: D::Vector,
    /// The gap along the normal before either is pushed.
    pub gap: f32,
    /// The first body's share of a push.
    pub share: f32,
    /// Never below zero, so a round can take back what an earlier one gave.
    pub total: f32,
    /// The smallest gap seen.
    pub closest: f32,
    /// A pair that has not touched yet may pass its plane without meeting. At this gap it is tested again.
    pub retest_at: f32,
}

/// What the rounds do not need of a row.
#[derive(Clone, Copy)]
pub(super) struct Note<D: Dim> {
    pub pair: Pair,
    pub key: PairKey,
    /// The contact point before either is pushed.
    pub point: D::Vector,
    pub tolerance: f32,
    /// Who sees whom.
    pub sides: RecordFlags,
    /// The most push that it may carry over, and once the step has started, what it did.
    pub carried: f32,
    both_driven: bool,
}

/// A solid pair that cannot meet unless one of the two is given more slack.
#[derive(Clone, Copy)]
struct Distant {
    pair: Pair,
    leads: [u32; 2],
    gap: f32,
}

/// The first body's share of a push, given each one's mass, or zero for one that is not to move.
#[inline(always)]
pub(super) fn share(a: f32, b: f32) -> Option<f32> {
    match (a > 0.0, b > 0.0) {
        (true, true) => Some(1.0 / (1.0 + a / b)),
        (false, false) => None,
        (a_moves, _) => Some(f32::from(a_moves)),
    }
}

/// Whether one mass is over 19 times the other, past which rounds alone take too long to settle a chain.
#[inline(always)]
pub(super) fn is_lopsided(share: f32) -> bool {
    (share - 0.5).abs() > 0.45
}

/// Adds an item to a list if it is wanted, with no branch on that.
#[inline(always)]
pub(super) fn push_if<T: Copy>(list: &mut Vec<T>, item: T, wanted: bool) {
    let length = list.len() + usize::from(wanted);
    list.push(item);
    list.truncate(length);
}

impl<D: Dim> Row<D> {
    #[inline(always)]
    pub fn gap_at(&self, shifts: &[D::Vector]) -> f32 {
        self.gap_between(shifts[self.leads[0] as usize], shifts[self.leads[1] as usize])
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
    pub fn retest(&mut self, note: &mut Note<D>, world: &World<D>, crowd: &Crowd<D>, [a, b]: [D::Vector; 2]) -> f32 {
        let found = crowd.separation(world, note.pair, a - b);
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
pub(super) struct Sorted<D: Dim> {
    pub rows: Vec<Row<D>>,
    pub notes: Vec<Note<D>>,
    /// The pairs that correction cannot move: triggers, for the most part.
    pub others: Vec<Pair>,
    distant: Vec<Distant>,
    /// Whether a row starts with a push though one of its bodies is not driven.
    any_idle: bool,
}

impl<D: Dim> Lists for Sorted<D> {
    fn join(&mut self, later: &mut Self) {
        together(
            later.rows.len(),
            || (self.rows.append(&mut later.rows), self.distant.append(&mut later.distant)),
            || (self.notes.append(&mut later.notes), self.others.append(&mut later.others)),
        );
        self.any_idle |= std::mem::take(&mut later.any_idle);
    }
}

#[derive(Default)]
pub(super) struct Rows<D: Dim> {
    pub lists: Sorted<D>,
    shared: Shared<Sorted<D>>,
    /// How many rows are in order. The rest were found during correction.
    pub in_order: usize,
    blocks: Blocks,
    /// By lead, while looking for groups that nothing drives.
    groups: Vec<u32>,
}

impl<D: Dim> Rows<D> {
    /// Starts a step with the crowd's pairs.
    pub fn begin(&mut self, world: &World<D>, crowd: &Crowd<D>) {
        self.lists.rows.clear();
        self.lists.notes.clear();
        self.lists.others.clear();
        self.lists.distant.clear();
        self.shared.run(crowd.pairs.len(), &mut self.lists, |stretch, lists| {
            lists.add(world, crowd, &crowd.pairs[stretch]);
            lists.recall(&world.contacts.pairs.live);
        });
        self.in_order = self.lists.rows.len();
        self.blocks.cut(crowd.listed.items.len(), &self.lists.rows, &self.lists.notes);
    }

    /// Moves to the crowd's new pairs those that more slack has brought within reach, and adds them all.
    pub fn extend(&mut self, world: &World<D>, crowd: &mut Crowd<D>) {
        self.lists.distant.retain(|&Distant { pair, leads: [a, b], gap }| {
            let is_distant = gap > crowd.listed.slacks[a as usize] + crowd.listed.slacks[b as usize];
            if !is_distant {
                crowd.pairs.push(pair);
            }
            is_distant
        });
        self.lists.add(world, crowd, &crowd.pairs);
    }

    /// Applies the pushes that pairs start with.
    pub fn carry(&mut self, crowd: &Crowd<D>, shifts: &mut [D::Vector]) {
        if std::mem::take(&mut self.lists.any_idle) {
            self.release_idle_groups(crowd);
        }
        self.blocks.round(
            (&mut self.lists.rows, &mut self.lists.notes),
            shifts,
            #[inline(always)]
            |row, note, [a, b], _| {
                row.retest_at = select_unpredictable(row.total > 0.0, f32::NEG_INFINITY, row.retest_at);
                row.push(a, b, row.total);
                note.carried = row.total;
            },
        );
    }

    /// A carried push would make a group spring apart once nothing presses it together.
    fn release_idle_groups(&mut self, crowd: &Crowd<D>) {
        // Each lead is at its index plus one, and the group of index zero is that of all driven bodies.
        fn root(groups: &mut [u32], mut index: usize) -> usize {
            while groups[index] as usize != index {
                groups[index] = groups[groups[index] as usize];
                index = groups[index] as usize;
            }
            index
        }

        let is_driven = |lead: u32| crowd.listed.items[lead as usize].tag.flags.contains(ColliderFlags::DRIVEN);
        self.groups.clear();
        self.groups.extend(0..=crowd.listed.items.len() as u32);
        for row in self.lists.rows.iter().filter(|row| row.total > 0.0 || row.gap < 0.0) {
            let [a, b] = row.leads.map(|lead| root(&mut self.groups, lead as usize + 1));
            let joined = if row.leads.into_iter().any(is_driven) { 0 } else { a.min(b) as u32 };
            (self.groups[a], self.groups[b]) = (joined, joined);
        }
        for row in self.lists.rows.iter_mut().filter(|row| row.total > 0.0) {
            if root(&mut self.groups, row.leads[0] as usize + 1) != 0 {
                row.total = 0.0;
            }
        }
    }

    /// One round.
    pub fn relax(&mut self, world: &World<D>, crowd: &Crowd<D>, shifts: &mut [D::Vector]) -> Tally {
        self.blocks.round(
            (&mut self.lists.rows, &mut self.lists.notes),
            shifts,
            #[inline(always)]
            |row, note, [a, b], tally| {
                let mut gap = row.gap_between(*a, *b);
                if gap <= row.retest_at {
                    gap = row.retest(note, world, crowd, [*a, *b]);
                    tally.tests += 1;
                }
                let change = max(-gap, -row.total);
                row.push(a, b, change);
                (row.total, row.closest) = (row.total + change, min(row.closest, gap));
                tally.largest_change = max(tally.largest_change, change.abs());
            },
        )
    }
}

impl<D: Dim> Sorted<D> {
    /// Starts each row with most of its last push. Both lists are in order.
    fn recall(&mut self, last: &[PairRecord<D>]) {
        let (rows, first) = (&mut self.rows[..self.notes.len()], self.notes.first().map_or(0, |note| note.key.rank()));
        let (mut row, mut record, mut any_idle) = (0, last.partition_point(|record| record.key.rank() < first), false);
        while let (Some(note), Some(before)) = (self.notes.get(row), last.get(record)) {
            let (ours, theirs) = (note.key.rank(), before.key.rank());
            let total = min(CARRY * before.push, note.carried).to_bits() * u32::from(ours == theirs);
            rows[row].total = f32::from_bits(total);
            any_idle |= (rows[row].total > 0.0) & !note.both_driven;
            (row, record) = (row + usize::from(ours <= theirs), record + usize::from(theirs <= ours));
        }
        self.any_idle = any_idle;
    }

    #[inline(never)]
    fn add(&mut self, world: &World<D>, crowd: &Crowd<D>, pairs: &[Pair]) {
        pairs.chunks(64).for_each(|pairs| self.add_few(world, crowd, pairs));
    }

    #[inline(always)]
    fn add_few(&mut self, world: &World<D>, crowd: &Crowd<D>, pairs: &[Pair]) {
        prefetch(pairs.iter().map(|&pair| crowd.listed.items[items_of(pair)[1]].ends()));
        for &pair in pairs {
            let [a, b] = items_of(pair).map(|index| &crowd.listed.items[index]);
            let mass = |own: &Item<D>, other: &Item<D>| {
                if own.tag.filter.1 & other.tag.filter.0 != 0 { own.mass } else { 0.0 }
            };
            let both = a.tag.flags & b.tag.flags;
            let Some(share) = share(mass(a, b), mass(b, a)).filter(|_| both.contains(ColliderFlags::SOLID)) else {
                self.others.push(pair);
                continue;
            };
            let (found, leads) = (crowd.separation(world, pair, D::Vector::ZERO), [a.lead, b.lead]);
            let tolerance = world.settings.tolerance_at(a.core.min.magnitude() + max(a.radius, b.radius));
            let [slack_a, slack_b] = leads.map(|lead| crowd.listed.slacks[lead as usize]);
            // An overlap that is only rounding pushes nothing, so resting pairs stay still.
            let gap = select_unpredictable(found.gap > -0.25 * tolerance, max(found.gap, 0.0), found.gap);
            let retest_at = select_unpredictable(gap <= tolerance, f32::NEG_INFINITY, tolerance);
            let is_near = gap - tolerance <= slack_a + slack_b;
            let row = Row { leads, normal: found.normal, gap, share, total: 0.0, closest: gap, retest_at };
            // Rounds are slow to take back a push between very unequal masses, so such a pair drops it once apart.
            let may_carry = both.contains(ColliderFlags::UNDISTURBED) & !(is_lopsided(share) & (gap > tolerance));
            let note = Note {
                pair,
                key: PairKey([a.collider, b.collider]),
                point: found.point,
                tolerance,
                sides: a.tag.sides(&b.tag, world.settings.masks),
                carried: select_unpredictable(may_carry, MOST_CARRIED * min(a.thickness(), b.thickness()), 0.0),
                both_driven: both.contains(ColliderFlags::DRIVEN),
            };
            push_if(&mut self.rows, row, is_near);
            push_if(&mut self.notes, note, is_near);
            push_if(&mut self.distant, Distant { pair, leads, gap: gap - tolerance }, !is_near);
        }
    }
}
