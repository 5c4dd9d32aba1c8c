//! Solid pairs as the solver sees them: a normal that is fixed for the step, and a running total of push.

use super::broad::{Crowd, Pair, items_of};
use crate::contacts::{Key, PairKey};
use crate::math::{VectorOps, max, min};
use crate::store::ColliderFlags;
use crate::{Dim, Vector, World};

/// How much of its last push a pair starts a step with. Without it a packed crowd boils; at 1, errors never fade.
const CARRY: f32 = 0.97;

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

/// What only the report needs of a row.
#[derive(Clone, Copy)]
pub(super) struct Note<D: Dim> {
    pub pair: Pair,
    /// The contact point before either is pushed.
    pub point: D::Vector,
    pub tolerance: f32,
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

impl<D: Dim> Row<D> {
    #[inline(always)]
    pub fn gap_at(&self, shifts: &[D::Vector]) -> f32 {
        self.gap + self.normal.dot(shifts[self.leads[1] as usize] - shifts[self.leads[0] as usize])
    }

    #[inline(always)]
    pub fn push(&self, shifts: &mut [D::Vector], amount: f32) {
        let of_first = amount * self.share;
        shifts[self.leads[0] as usize] -= self.normal * of_first;
        shifts[self.leads[1] as usize] += self.normal * (amount - of_first);
    }

    /// Takes a new plane from where the bodies are now, and gives the true gap.
    pub fn retest(&mut self, note: &mut Note<D>, world: &World<D>, crowd: &Crowd<D>, shifts: &[D::Vector]) -> f32 {
        let [a, b] = self.leads.map(|lead| shifts[lead as usize]);
        let found = crowd.separation(world, note.pair, a - b);
        (self.normal, self.gap, note.point) =
            (found.normal, found.gap - found.normal.dot(b - a), found.point + (b - a) * 0.5);
        if found.gap <= note.tolerance {
            self.retest_at = f32::NEG_INFINITY;
        }
        found.gap
    }
}

#[derive(Default)]
pub(super) struct Rows<D: Dim> {
    pub rows: Vec<Row<D>>,
    pub notes: Vec<Note<D>>,
    /// How many of the crowd's pairs have been considered.
    pub considered: usize,
    /// By lead, while looking for groups that nothing drives.
    groups: Vec<u32>,
}

impl<D: Dim> Rows<D> {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.notes.clear();
        self.considered = 0;
    }

    /// Adds a row for each of the crowd's new pairs that correction can move.
    pub fn extend(&mut self, world: &World<D>, crowd: &Crowd<D>) {
        for &pair in &crowd.pairs[self.considered..] {
            let [a, b] = items_of(pair).map(|index| &crowd.items[index]);
            let mass = |mass: f32, own: (u32, u32), other: (u32, u32)| if own.1 & other.0 != 0 { mass } else { 0.0 };
            let solid = (a.tag.flags & b.tag.flags).contains(ColliderFlags::SOLID);
            let Some(share) = share(mass(a.mass, a.tag.filter, b.tag.filter), mass(b.mass, b.tag.filter, a.tag.filter))
                .filter(|_| solid)
            else {
                continue;
            };
            let found = crowd.separation(world, pair, D::Vector::ZERO);
            let tolerance = world.settings.tolerance_at(found.point.magnitude() + max(a.radius, b.radius));
            // An overlap that is only rounding pushes nothing, so resting pairs stay still.
            let gap = if found.gap > -0.25 * tolerance { max(found.gap, 0.0) } else { found.gap };
            let retest_at = if gap <= tolerance { f32::NEG_INFINITY } else { tolerance };
            self.rows.push(Row {
                leads: [a.lead, b.lead],
                normal: found.normal,
                gap,
                share,
                total: 0.0,
                closest: gap,
                retest_at,
            });
            self.notes.push(Note { pair, point: found.point, tolerance });
        }
        self.considered = crowd.pairs.len();
    }

    /// Starts each pair with most of its last push.
    pub fn carry(&mut self, world: &World<D>, crowd: &Crowd<D>, shifts: &mut [D::Vector]) {
        let is_driven = |lead: u32| {
            let body = crowd.items[lead as usize].tag.body;
            world.moved.contains(body) || !world.motions[body as usize].velocity.is_zero()
        };
        let (mut last, mut all_driven) =
            (world.contacts.pairs.live.iter().filter(|record| record.push > 0.0).peekable(), true);
        for (row, note) in self.rows.iter_mut().zip(&self.notes) {
            let [a, b] = items_of(note.pair).map(|index| &crowd.items[index]);
            let rank = PairKey([a.collider, b.collider]).rank();
            while last.next_if(|record| record.key.rank() < rank).is_some() {}
            let Some(record) = last.next_if(|record| record.key.rank() == rank) else { continue };
            let teleported = !world.teleported.is_empty()
                && (world.teleported.contains(a.tag.body) || world.teleported.contains(b.tag.body));
            // A pair that has drawn well apart is no longer being pressed.
            if !teleported && row.gap <= 0.25 * min(crowd.slacks[a.lead as usize], crowd.slacks[b.lead as usize]) {
                row.total = CARRY * record.push;
                all_driven &= is_driven(a.lead) && is_driven(b.lead);
            }
        }
        if !all_driven {
            self.release_idle_groups(shifts.len(), &is_driven);
        }
        for row in self.rows.iter_mut().filter(|row| row.total > 0.0) {
            row.retest_at = f32::NEG_INFINITY;
            row.push(shifts, row.total);
        }
    }

    /// A carried push would make a group spring apart once nothing presses it together.
    fn release_idle_groups(&mut self, leads: usize, is_driven: &dyn Fn(u32) -> bool) {
        // Each lead is at its index plus one, and the group of index zero is that of all driven bodies.
        fn root(groups: &mut [u32], mut index: usize) -> usize {
            while groups[index] as usize != index {
                groups[index] = groups[groups[index] as usize];
                index = groups[index] as usize;
            }
            index
        }

        self.groups.clear();
        self.groups.extend(0..=leads as u32);
        for row in self.rows.iter().filter(|row| row.total > 0.0 || row.gap < 0.0) {
            let [a, b] = row.leads.map(|lead| root(&mut self.groups, lead as usize + 1));
            let joined = if row.leads.into_iter().any(is_driven) { 0 } else { a.min(b) as u32 };
            (self.groups[a], self.groups[b]) = (joined, joined);
        }
        for row in self.rows.iter_mut().filter(|row| row.total > 0.0) {
            if root(&mut self.groups, row.leads[0] as usize + 1) != 0 {
                row.total = 0.0;
            }
        }
    }

    /// One round. Gives the largest change.
    pub fn relax(&mut self, world: &World<D>, crowd: &Crowd<D>, shifts: &mut [D::Vector], tests: &mut u32) -> f32 {
        let mut largest = 0.0;
        for (row, note) in self.rows.iter_mut().zip(&mut self.notes) {
            let mut gap = row.gap_at(shifts);
            if gap <= row.retest_at {
                gap = row.retest(note, world, crowd, shifts);
                *tests = tests.saturating_add(1);
            }
            let change = max(-gap, -row.total);
            (row.total, row.closest, largest) = (row.total + change, min(row.closest, gap), max(largest, change.abs()));
            row.push(shifts, change);
        }
        largest
    }
}
