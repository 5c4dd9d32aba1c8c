//! The walls round a body as planes, for the solver.

use super::{Mover, WallContact};
use crate::base::{Dim, Vector, max, min};
use crate::geometry::{impact, separation};

/// The most planes that one look round finds for a body.
const PLANES: usize = 8;

/// A wall that a body may be pushed `gap` toward, along the contact's normal.
#[derive(Clone, Copy)]
pub(crate) struct WallPlane<D: Dim> {
    pub gap: f32,
    pub contact: WallContact<D>,
}

impl<D: Dim> Mover<'_, D> {
    /// Adds a plane for each wall within `margin` of a body, nearest first, unless it lies behind one in the list.
    pub fn wall_planes(&mut self, body: u32, margin: f32, planes: &mut Vec<WallPlane<D>>) {
        let pose = self.scene.pose_of(body);
        self.take_body(body, pose.rotation);
        if self.limbs.is_empty() {
            return;
        }
        // Farther than its own size, the slide at the end of the step does the work.
        let (at, tolerance, range) = (pose.position, self.tolerance(pose.position), min(margin, self.size));
        self.cover(&self.region(at, D::Vector::ZERO).grown(range));
        let mut nearby = std::mem::take(&mut self.notes.in_range);
        nearby.clear();
        for (limb_index, limb) in self.limbs.iter().enumerate() {
            for (index, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| self.blocks(limb, piece)) {
                let mut found = separation(&limb.convex, at, &piece.convex);
                // Corner to corner, many planes part two shapes. The one that counts is the one that would stop a
                // move: a ramp's face, and not its tip.
                let are_boxes = limb.convex.is_aligned() && piece.convex.is_aligned();
                if found.gap <= range + tolerance && limb.convex.radius == 0.0 && !are_boxes {
                    let toward = found.normal * (max(found.gap, 0.0) + 2.0 * tolerance);
                    let Some(stop) = impact(&limb.convex, at, toward, &piece.convex, 0.5 * tolerance) else { continue };
                    (found.normal, found.gap) = (stop.normal, limb.convex.gap_along(at, &piece.convex, stop.normal));
                }
                if found.gap <= range + tolerance && self.faces(limb, at, piece, found.normal) {
                    nearby.push((limb_index, index, found));
                }
            }
        }
        let gap_along = |limb: usize, piece: usize, normal| {
            self.limbs[limb].convex.gap_along(at, &self.pieces[piece].convex, normal)
        };
        for _ in 0..PLANES {
            let known = |&(limb, piece, _): &(usize, usize, _)| {
                planes.iter().any(|wall| gap_along(limb, piece, wall.contact.normal) >= wall.gap - tolerance)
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
            let Some((limb, piece, found)) = nearest else { break };
            let met = WallContact {
                depth: 0.0,
                ..WallContact::touching(self.limbs[limb].collider, self.pieces[piece].fixture, found)
            };
            planes.push(WallPlane { gap: max(found.gap, 0.0), contact: met });
        }
        self.notes.in_range = nearby;
    }
}
