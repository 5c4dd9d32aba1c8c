//! Separating planes, remembered within a move: a character asks about the same few triangles half a dozen times.
//!
//! The gap between convex shapes is never less than the gap along any plane. So an estimate, or the plane of an earlier
//! test, can rule an obstacle out or put off its test, and changes no answer.

use super::Mover;
use crate::base::tolerance::{ROUNDING, Tolerance};
use crate::base::{Dim, Vector, VectorOps, Wide, max};
use crate::geometry::{Core, Rounded, Separation, estimate_planes};

#[derive(Clone, Copy)]
pub(super) struct Clearance<D: Dim> {
    /// Where the shape was, as the obstacle saw it.
    origin: D::Vector,
    normal: D::Vector,
    gap: f32,
}

impl<D: Dim> Clearance<D> {
    pub const UNKNOWN: Self = Self { origin: D::Vector::ZERO, normal: D::Vector::ZERO, gap: f32::NEG_INFINITY };

    #[inline(always)]
    pub fn new(origin: D::Vector, found: &Separation<D>) -> Self {
        Self { origin, normal: found.normal, gap: found.gap }
    }

    /// The least that the gap can be at a position.
    #[inline(always)]
    pub fn at(&self, at: D::Vector) -> f32 {
        self.gap - self.normal.dot(at - self.origin)
    }

    /// The fraction of a motion before which it cannot touch the obstacle, unless it is sure to end short of it or
    /// only to slide along it.
    #[inline(always)]
    pub fn earliest(&self, from: D::Vector, motion: D::Vector, tolerance: Tolerance) -> Option<f32> {
        let (gap, closing) = (self.at(from), self.normal.dot(motion));
        let least = gap - max(closing, 0.0);
        if least > tolerance.touch || (least > -tolerance.rest() && closing <= ROUNDING * motion.max_abs()) {
            return None;
        }
        Some(if gap > tolerance.touch { (gap - tolerance.touch) / closing } else { 0.0 })
    }
}

impl<D: Dim> Mover<'_, D> {
    /// Gives triangles that have just been gathered their first planes, from where the shape first asks about them.
    #[inline(always)]
    pub(super) fn estimate_clearances(&mut self, at: D::Vector) {
        if D::N == 3 && std::mem::take(&mut self.wants_estimates) {
            self.estimate_all(at);
        }
    }

    #[inline(never)]
    fn estimate_all(&mut self, origin: D::Vector) {
        let [part] = &self.parts[..] else { return };
        let shape = part.convex.as_rounded().unwrap_or(Rounded { core: part.bounds, radius: 0.0 });
        let none = [D::Vector::ZERO; 3];
        for (clearances, obstacles) in self.lists.clearances.chunks_mut(4).zip(self.obstacles.chunks(4)) {
            let triangle = |lane: usize| match obstacles.get(lane).map(|obstacle| &obstacle.convex.core) {
                Some(Core::Simplex(corners)) => Some(corners),
                _ => None,
            };
            let of = |lane: usize| triangle(lane).unwrap_or(&none);
            let four = [of(0), of(1), of(2), of(3)];
            let corners = [Wide::of(&four, |of| of[0]), Wide::of(&four, |of| of[1]), Wide::of(&four, |of| of[2])];
            let (normals, gaps) = estimate_planes(&shape, origin, corners);
            for (lane, clearance) in clearances.iter_mut().enumerate().filter(|&(lane, _)| triangle(lane).is_some()) {
                let gap = gaps.as_array()[lane] - obstacles[lane].convex.radius;
                *clearance = Clearance { origin, normal: normals.get(lane), gap };
            }
        }
    }
}
