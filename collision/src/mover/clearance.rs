//! Separating planes, remembered within a move: a character asks about the same few triangles half a dozen times.
//!
//! The gap between convex shapes is never less than the gap along the plane of an earlier test. So a plane can rule
//! an obstacle out, and changes no answer.

use crate::base::tolerance::{ROUNDING, Tolerance};
use crate::base::{Dim, Vector, VectorOps, max};
use crate::geometry::Separation;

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

    /// Whether the shape may be touching the obstacle, and a motion closes on it by more than a distance.
    #[inline(always)]
    pub fn is_in_the_way(&self, from: D::Vector, motion: D::Vector, closing: f32, tolerance: Tolerance) -> bool {
        self.normal.dot(motion) > closing && self.at(from).abs() <= tolerance.touch
    }

    /// Whether a motion is sure to end short of the obstacle, or only to slide along it.
    #[inline(always)]
    pub fn allows(&self, from: D::Vector, motion: D::Vector, tolerance: Tolerance) -> bool {
        let (gap, closing) = (self.at(from), self.normal.dot(motion));
        let least = gap - max(closing, 0.0);
        least > tolerance.touch || (least > -tolerance.rest() && closing <= ROUNDING * motion.max_abs())
    }
}
