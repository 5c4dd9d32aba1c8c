//! Walls as the solver sees them: planes that a pushed body cannot cross.

use super::contacts::{Constraint, Constraints, Note, is_lopsided};
use crate::base::{Dim, Vector, VectorOps, max};
use crate::broad_phase::BroadPhase;
use crate::mover::{Mover, WallContact, WallPlane};
use crate::store::NONE;

#[derive(Clone, Copy)]
struct WallConstraint<D: Dim> {
    solver_body: u32,
    /// The same body's wall constraint before this one.
    previous: u32,
    gap: f32,
    accumulated: f32,
    met: WallContact<D>,
}

#[derive(Default)]
pub(crate) struct WallConstraints<D: Dim> {
    walls: Vec<WallConstraint<D>>,
    /// By solver body.
    latest: Vec<u32>,
    /// Those of the body whose planes are being found.
    planes: Vec<WallPlane<D>>,
    /// By solver body: the way in which a wall, or a chain of bodies that ends at one, holds the body.
    held: Vec<D::Vector>,
}

impl<D: Dim> WallConstraints<D> {
    pub fn clear(&mut self, solver_bodies: usize) {
        self.walls.clear();
        self.latest.clear();
        self.latest.resize(solver_bodies, NONE);
    }

    fn of(&self, solver_body: u32) -> impl Iterator<Item = &WallConstraint<D>> {
        let first = self.walls.get(self.latest[solver_body as usize] as usize);
        std::iter::successors(first, |wall| self.walls.get(wall.previous as usize))
    }

    /// The walls that held a body back.
    pub fn mets(&self, solver_body: u32) -> impl Iterator<Item = WallContact<D>> {
        self.of(solver_body).filter(|wall| wall.accumulated > 0.0).map(|wall| wall.met)
    }

    /// Adds a plane for each wall within a body's margin.
    pub fn add(&mut self, mover: &mut Mover<D>, broad_phase: &BroadPhase<D>, solver_body: u32) {
        let body = broad_phase.listed.proxies[solver_body as usize].tag.body;
        let mut planes = std::mem::take(&mut self.planes);
        planes.clear();
        planes.extend(self.of(solver_body).map(|wall| WallPlane { gap: wall.gap, contact: wall.met }));
        self.planes = planes;
        let known = self.planes.len();
        mover.wall_planes(body, broad_phase.listed.margins[solver_body as usize], &mut self.planes);
        for &WallPlane { gap, contact: met } in &self.planes[known..] {
            let previous = std::mem::replace(&mut self.latest[solver_body as usize], self.walls.len() as u32);
            self.walls.push(WallConstraint { solver_body, previous, gap, accumulated: 0.0, met });
        }
    }

    /// One round. Gives the largest change.
    pub fn relax(&mut self, shifts: &mut [D::Vector]) -> f32 {
        let mut largest = 0.0;
        for wall in &mut self.walls {
            let shift = &mut shifts[wall.solver_body as usize];
            let overlap = shift.dot(wall.met.normal) - wall.gap;
            let change = max(overlap, -wall.accumulated);
            *shift -= wall.met.normal * change;
            (wall.accumulated, wall.met.depth, largest) =
                (wall.accumulated + change, max(wall.met.depth, overlap), max(largest, change.abs()));
        }
        largest
    }

    /// A carried push measures no overlap.
    pub fn forget_depths(&mut self) {
        self.walls.iter_mut().for_each(|wall| wall.met.depth = 0.0);
    }

    /// Where a heavy body still presses light ones into a wall, treats them as part of it and moves the rest back.
    pub fn propagate_shock(&mut self, constraints: &mut Constraints<D>, shifts: &mut [D::Vector]) {
        let is_stuck = |(constraint, note): (&Constraint<D>, &Note<D>)| {
            is_lopsided(constraint.share) && constraint.gap_at(shifts) < -note.tolerance
        };
        if !self.walls.iter().any(|wall| wall.accumulated > 0.0)
            || !constraints.lists.constraints.iter().zip(&constraints.lists.notes).any(is_stuck)
        {
            return;
        }
        self.held.clear();
        self.held.resize(shifts.len(), D::Vector::ZERO);
        for wall in self.walls.iter().filter(|wall| wall.accumulated > 0.0) {
            self.held[wall.solver_body as usize] =
                (self.held[wall.solver_body as usize] + wall.met.normal).unit().unwrap_or_default();
        }
        for _ in 0..16 {
            let mut changed = false;
            for constraint in
                constraints.lists.constraints.iter_mut().filter(|constraint| constraint.retest_at == f32::NEG_INFINITY)
            {
                let [a, b] = constraint.solver_bodies.map(|solver_body| solver_body as usize);
                let (free, toward_wall) =
                    match (self.held[a].dot(constraint.normal) < -0.9, self.held[b].dot(constraint.normal) > 0.9) {
                        (true, false) if constraint.share < 1.0 && self.held[b].dot(constraint.normal) <= 0.0 => {
                            (b, -constraint.normal)
                        }
                        (false, true) if constraint.share > 0.0 && self.held[a].dot(constraint.normal) >= 0.0 => {
                            (a, constraint.normal)
                        }
                        _ => continue,
                    };
                let overlap = -constraint.gap_at(shifts);
                if overlap > 0.0 || (constraint.accumulated > 0.0 && self.held[free].is_zero()) {
                    changed |= self.held[free].is_zero() || overlap > 1e-6 * constraint.accumulated;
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
