//! Walls as the solver sees them: planes that a pushed body cannot cross.

use super::broad::Crowd;
use super::rows::{Note, Row, Rows, is_lopsided};
use crate::geometry::{Separation, impact, separation};
use crate::math::{VectorOps, max, min};
use crate::store::NONE;
use crate::walls::{Met, Surroundings};
use crate::{Dim, Vector};

/// The most planes that one look round finds for a body.
const PLANES: usize = 8;

#[derive(Clone, Copy)]
struct Brace<D: Dim> {
    lead: u32,
    /// The same body's brace before this one.
    previous: u32,
    gap: f32,
    total: f32,
    met: Met<D>,
}

#[derive(Default)]
pub(super) struct Braces<D: Dim> {
    braces: Vec<Brace<D>>,
    /// By lead.
    latest: Vec<u32>,
    /// The limbs and pieces in reach of the body being braced, with their gaps.
    nearby: Vec<(usize, usize, Separation<D>)>,
    /// By lead: the way in which a wall, or a chain of bodies that ends at one, holds the body.
    held: Vec<D::Vector>,
}

impl<D: Dim> Braces<D> {
    pub fn clear(&mut self, leads: usize) {
        self.braces.clear();
        self.latest.clear();
        self.latest.resize(leads, NONE);
    }

    fn of(&self, lead: u32) -> impl Iterator<Item = &Brace<D>> {
        let first = self.braces.get(self.latest[lead as usize] as usize);
        std::iter::successors(first, |brace| self.braces.get(brace.previous as usize))
    }

    /// The walls that held a body back.
    pub fn mets(&self, lead: u32) -> impl Iterator<Item = Met<D>> {
        self.of(lead).filter(|brace| brace.total > 0.0).map(|brace| brace.met)
    }

    /// Adds a plane for each wall within a body's slack, nearest first. A piece that lies behind a plane already
    /// taken adds none, which is what hides seams.
    pub fn add(&mut self, around: &mut Surroundings<D>, crowd: &Crowd<D>, lead: u32) {
        let body = crowd.listed.items[lead as usize].tag.body;
        let (pose, slack) = (around.world.pose_of(body), crowd.listed.slacks[lead as usize]);
        around.take_body(body, pose.rotation);
        if around.limbs.is_empty() {
            return;
        }
        // Farther than its own size, the slide at the end of the step does the work.
        let (at, tolerance, range) = (pose.position, around.tolerance(pose.position), min(slack, around.size));
        around.cover(&around.region(at, D::Vector::ZERO).grown(range));
        self.nearby.clear();
        for (limb_index, limb) in around.limbs.iter().enumerate() {
            for (index, piece) in around.pieces.iter().enumerate().filter(|(_, piece)| around.blocks(limb, piece)) {
                let mut found = separation(&limb.convex, at, &piece.convex);
                // Corner to corner, many planes part two shapes. The one that counts is the one that would stop a
                // move: a ramp's face, and not its tip.
                let are_boxes = limb.convex.is_aligned() && piece.convex.is_aligned();
                if found.gap <= range + tolerance && limb.convex.radius == 0.0 && !are_boxes {
                    let toward = found.normal * (max(found.gap, 0.0) + 2.0 * tolerance);
                    let Some(stop) = impact(&limb.convex, at, toward, &piece.convex, 0.5 * tolerance) else { continue };
                    (found.normal, found.gap) = (stop.normal, limb.convex.gap_along(at, &piece.convex, stop.normal));
                }
                if found.gap <= range + tolerance && around.faces(limb, at, piece, found.normal) {
                    self.nearby.push((limb_index, index, found));
                }
            }
        }
        let gap_along = |limb: usize, piece: usize, normal| {
            around.limbs[limb].convex.gap_along(at, &around.pieces[piece].convex, normal)
        };
        for _ in 0..PLANES {
            let mut nearby = std::mem::take(&mut self.nearby);
            let known = |&(limb, piece, _): &(usize, usize, _)| {
                self.of(lead).any(|brace| gap_along(limb, piece, brace.met.normal) >= brace.gap - tolerance)
            };
            nearby.retain(|each| !known(each));
            // Of two that are equally near, the true surface is the one that has the other behind it.
            let nearest = nearby.iter().copied().reduce(|a, b| {
                let tie = (a.2.gap - b.2.gap).abs() <= 0.5 * tolerance;
                let b_wins = if tie {
                    gap_along(a.0, a.1, b.2.normal) > gap_along(b.0, b.1, a.2.normal)
                } else {
                    b.2.gap < a.2.gap
                };
                if b_wins { b } else { a }
            });
            nearby.retain(|each| nearest.is_none_or(|nearest| (each.0, each.1) != (nearest.0, nearest.1)));
            self.nearby = nearby;
            let Some((limb, piece, found)) = nearest else { break };
            let met =
                Met { depth: 0.0, ..Met::touching(around.limbs[limb].collider, around.pieces[piece].thing, found) };
            let previous = std::mem::replace(&mut self.latest[lead as usize], self.braces.len() as u32);
            self.braces.push(Brace { lead, previous, gap: max(found.gap, 0.0), total: 0.0, met });
        }
    }

    /// One round. Gives the largest change.
    pub fn relax(&mut self, shifts: &mut [D::Vector]) -> f32 {
        let mut largest = 0.0;
        for brace in &mut self.braces {
            let shift = &mut shifts[brace.lead as usize];
            let overlap = shift.dot(brace.met.normal) - brace.gap;
            let change = max(overlap, -brace.total);
            *shift -= brace.met.normal * change;
            (brace.total, brace.met.depth, largest) =
                (brace.total + change, max(brace.met.depth, overlap), max(largest, change.abs()));
        }
        largest
    }

    /// A carried push measures no overlap.
    pub fn forget_depths(&mut self) {
        self.braces.iter_mut().for_each(|brace| brace.met.depth = 0.0);
    }

    /// Where a heavy body still presses light ones into a wall, treats them as part of it and moves the rest back.
    pub fn back_off(&mut self, rows: &mut Rows<D>, shifts: &mut [D::Vector]) {
        let is_stuck =
            |(row, note): (&Row<D>, &Note<D>)| is_lopsided(row.share) && row.gap_at(shifts) < -note.tolerance;
        if !self.braces.iter().any(|brace| brace.total > 0.0)
            || !rows.lists.rows.iter().zip(&rows.lists.notes).any(is_stuck)
        {
            return;
        }
        self.held.clear();
        self.held.resize(shifts.len(), D::Vector::ZERO);
        for brace in self.braces.iter().filter(|brace| brace.total > 0.0) {
            self.held[brace.lead as usize] =
                (self.held[brace.lead as usize] + brace.met.normal).unit().unwrap_or_default();
        }
        for _ in 0..16 {
            let mut changed = false;
            for row in rows.lists.rows.iter_mut().filter(|row| row.retest_at == f32::NEG_INFINITY) {
                let [a, b] = row.leads.map(|lead| lead as usize);
                let (free, toward_wall) =
                    match (self.held[a].dot(row.normal) < -0.9, self.held[b].dot(row.normal) > 0.9) {
                        (true, false) if row.share < 1.0 && self.held[b].dot(row.normal) <= 0.0 => (b, -row.normal),
                        (false, true) if row.share > 0.0 && self.held[a].dot(row.normal) >= 0.0 => (a, row.normal),
                        _ => continue,
                    };
                let overlap = -row.gap_at(shifts);
                if overlap > 0.0 || (row.total > 0.0 && self.held[free].is_zero()) {
                    changed |= self.held[free].is_zero() || overlap > 1e-6 * row.total;
                    shifts[free] -= toward_wall * max(overlap, 0.0);
                    self.held[free] = toward_wall;
                }
            }
            if !changed {
                break;
            }
        }
    }
}
