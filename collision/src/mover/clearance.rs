//! Bounds and separating planes, four obstacles at a time: a character asks about the same triangles half a dozen times.
//!
//! The gap between convex shapes is never less than the gap along any plane. So an estimate, or the plane of an earlier
//! test, can rule an obstacle out or put off its test, and changes no answer.

use wide::f32x4;

use super::{Obstacle, Part};
use crate::base::tolerance::{ROUNDING, Tolerance};
use crate::base::{Aabb, Dim, Vector, VectorOps, Wide, max};
use crate::geometry::{Boxes, Core, Rounded, Separation, estimate_planes};

/// The plane between the shape and one obstacle.
#[derive(Clone, Copy)]
pub(super) struct Clearance<D: Dim> {
    /// Where the shape was, as the obstacle saw it.
    origin: D::Vector,
    normal: D::Vector,
    gap: f32,
}

impl<D: Dim> Clearance<D> {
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

/// Four obstacles' bounds and clearances. An unknown gap is minus infinity, and an unused lane has an empty box.
struct Four<D: Dim> {
    bounds: Boxes<D>,
    origin: Wide<D>,
    normal: Wide<D>,
    gap: f32x4,
}

/// Which obstacles are wanted: those in a region that a straight motion may bring within a range.
pub(super) struct Reach<D: Dim> {
    pub region: Aabb<D>,
    pub from: D::Vector,
    pub motion: D::Vector,
    pub range: f32,
    /// The range for those that the motion does not approach.
    pub range_beside: f32,
}

impl<D: Dim> Reach<D> {
    #[inline(always)]
    pub fn at(region: Aabb<D>, from: D::Vector, range: f32) -> Self {
        Self { region, from, motion: D::Vector::ZERO, range, range_beside: range }
    }

    #[inline(always)]
    pub fn everything() -> Self {
        Self::at(Aabb::everywhere(), D::Vector::ZERO, f32::INFINITY)
    }
}

/// It is empty until the shape first asks about the obstacles.
#[derive(Default)]
pub(super) struct Clearances<D: Dim>(Vec<Four<D>>);

impl<D: Dim> Clearances<D> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn prepare(&mut self, parts: &[Part<D>], at: D::Vector, obstacles: &[Obstacle<D>]) {
        if self.0.is_empty() && !obstacles.is_empty() {
            self.fill(parts, at, obstacles);
        }
    }

    #[inline(never)]
    fn fill(&mut self, parts: &[Part<D>], at: D::Vector, obstacles: &[Obstacle<D>]) {
        // In 2D the exact test of a segment costs little more than an estimate.
        let shape = match parts {
            [part] if D::N == 3 && obstacles.len() > 2 => {
                Some(part.convex.as_rounded().unwrap_or(Rounded { core: part.bounds, radius: 0.0 }))
            }
            _ => None,
        };
        let (none, unknown) = ([D::Vector::ZERO; 3], f32x4::splat(f32::NEG_INFINITY));
        for obstacles in obstacles.chunks(4) {
            let (mut bounds, mut corners, mut radii) = (Boxes::new([Aabb::empty(); 4]), [&none; 4], [f32::INFINITY; 4]);
            for (lane, obstacle) in obstacles.iter().enumerate() {
                bounds.set(lane, &obstacle.bounds);
                if let Core::Simplex(triangle) = &obstacle.convex.core {
                    (corners[lane], radii[lane]) = (triangle, obstacle.convex.radius);
                }
            }
            let radii = f32x4::from_array(radii);
            let (normal, gap) = match &shape {
                Some(shape) if radii.is_finite().any() => {
                    let corner = |index: usize| Wide::of(&corners, |of| of[index]);
                    estimate_planes(shape, at, [corner(0), corner(1), corner(2)])
                }
                _ => (Wide::splat(D::Vector::ZERO), unknown),
            };
            self.0.push(Four { bounds, origin: Wide::splat(at), normal, gap: gap - radii });
        }
    }

    /// How many words [`Self::within`] has to give.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.0.len().div_ceil(16)
    }

    /// A bit for each of 64 obstacles that may be within reach.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn within(&self, word: usize, reach: &Reach<D>) -> u64 {
        let (from, motion) = (Wide::splat(reach.from), Wide::splat(reach.motion));
        let rounding = f32x4::splat(ROUNDING * reach.motion.max_abs());
        self.0[16 * word..].iter().take(16).rev().fold(0, |bits, four| {
            let closing = four.normal.dot(motion);
            let least = four.gap - four.normal.dot(from - four.origin) - closing.fast_max(f32x4::ZERO);
            let range = closing.simd_le(rounding).select(f32x4::splat(reach.range_beside), f32x4::splat(reach.range));
            bits << 4 | u64::from(four.bounds.overlapping(&reach.region) & !least.simd_gt(range).to_bitmask())
        })
    }

    #[inline(always)]
    pub fn get(&self, obstacle: usize) -> Clearance<D> {
        let (Four { origin, normal, gap, .. }, lane) = (&self.0[obstacle / 4], obstacle % 4);
        Clearance { origin: origin.get(lane), normal: normal.get(lane), gap: gap.as_array()[lane] }
    }

    /// Keeps the plane of an exact test.
    #[inline(always)]
    pub fn set(&mut self, obstacle: usize, at: D::Vector, found: &Separation<D>) {
        let (Four { origin, normal, gap, .. }, lane) = (&mut self.0[obstacle / 4], obstacle % 4);
        origin.set(lane, at);
        normal.set(lane, found.normal);
        gap.as_mut_array()[lane] = found.gap;
    }
}
