//! The corners of a convex shape, laid out so that four are searched at a time.

use smallvec::SmallVec;
use wide::f32x4;

use super::Separation;
use super::lanes::{in_lane, lanes_of, largest, on_axis};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps};

#[derive(Debug)]
pub(crate) struct Hull<D: Dim> {
    /// Anticlockwise, in 2D.
    pub corners: Vec<D::Vector>,
    /// The middle of its bounds.
    pub(super) center: D::Vector,
    /// Near the corners, so that a hull far from its own origin keeps its precision. Subtracting it rounds nothing.
    pub(super) anchor: D::Vector,
    /// The corners less the anchor. The first is repeated to fill the last group, and to make at least two.
    pub(super) groups: SmallVec<[D::Lanes; 4]>,
}

impl<D: Dim> Hull<D> {
    pub fn new(corners: Vec<D::Vector>) -> Self {
        let bounds = Aabb::<D>::of(corners.iter().copied());
        // The difference of two floats within a factor of two is exact (Sterbenz).
        let (center, size) = (bounds.center(), bounds.size());
        let anchor = D::Vector::from_fn(|i| if center[i].abs() > 2.0 * size[i] { center[i] } else { 0.0 });
        let group = |group: usize| lanes_of::<D>(|lane| *corners.get(4 * group + lane).unwrap_or(&corners[0]) - anchor);
        let groups = (0..corners.len().div_ceil(4).max(2)).map(group).collect();
        Self { corners, center, anchor, groups }
    }

    #[inline(always)]
    fn heights(&self, direction: D::Vector) -> impl Iterator<Item = f32x4> {
        self.groups.iter().map(move |group| {
            let along = |axis: usize| on_axis::<D>(group, axis) * f32x4::splat(direction[axis]);
            (1..D::N).fold(along(0), |sum, axis| sum + along(axis))
        })
    }

    /// How far it reaches from its centre in a direction, times that direction's length.
    #[inline(always)]
    fn extent(&self, direction: D::Vector) -> f32 {
        largest(self.heights(direction).fold(f32x4::splat(f32::MIN), f32x4::fast_max))
            - (self.center - self.anchor).dot(direction)
    }

    /// The corner that lies farthest in a direction.
    #[inline(always)]
    pub(super) fn farthest(&self, direction: D::Vector) -> D::Vector {
        // From 2^23 on, floats count in their low bits, and `max` keeps the latest count with no blend.
        const FIRST: f32 = 8_388_608.0;
        let (mut best, mut found_in, mut count) = (f32x4::splat(f32::MIN), f32x4::splat(FIRST), f32x4::splat(FIRST));
        for heights in self.heights(direction) {
            found_in = found_in.fast_max(heights.simd_gt(best) & count);
            (best, count) = (best.fast_max(heights), count + f32x4::ONE);
        }
        let lane = best.simd_eq(f32x4::splat(largest(best))).to_bitmask().trailing_zeros() as usize % 4;
        let group = found_in.to_array()[lane].to_bits() - FIRST.to_bits();
        in_lane::<D>(&self.groups[group as usize], lane) + self.anchor
    }
}

/// The gap between two hulls along the line through their centres, less its rounding. It settles most of the pairs
/// that a broad phase finds.
#[inline(always)]
pub(super) fn along_centers<D: Dim>(
    a: (&Placement<D>, &Hull<D>),
    shift: D::Vector,
    b: (&Placement<D>, &Hull<D>),
) -> Separation<D> {
    let (of_a, of_b) = (a.0.vector(a.1.center) + shift, b.0.vector(b.1.center));
    let offset = b.0.center - a.0.center + (of_b - of_a);
    let distance = offset.length() + f32::MIN_POSITIVE;
    let normal = offset * distance.recip();
    let reach_a = a.1.extent(D::Vector::from_fn(|axis| a.0.axis(axis).dot(normal)));
    let reach_b = b.1.extent(D::Vector::from_fn(|axis| -b.0.axis(axis).dot(normal)));
    let error = ROUNDING * (distance + (shift.abs() + of_a.abs() + of_b.abs()).largest());
    let gap = distance - reach_a - reach_b - error;
    Separation { gap, normal, point: b.0.center + of_b - normal * (reach_b + 0.5 * gap) }
}
