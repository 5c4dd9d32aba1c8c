//! One closed form, four pairs at a time, for boxes, capsules and balls that are turned in the plane, or in 3D about y.
//!
//! In the plane, cores that are apart are nearest at the side with the largest gap, or at one of its ends.

use wide::f32x4;

use super::{Convex, Core, FourRounded, FourSeparations};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, Wide, lanes};

/// A box with a radius round it, about the centre of its bounds. A capsule is one with no width.
#[derive(Clone, Copy)]
pub(crate) struct TurnedBox<D: Dim> {
    axis: D::Vector,
    half: D::Vector,
    radius: f32,
    /// 1 if its bounds give its size, and otherwise 0.
    share_of_bounds: f32,
}

impl<D: Dim> TurnedBox<D> {
    /// Stands for any rounded box along the axes.
    #[inline(always)]
    pub fn aligned() -> Self {
        Self { axis: D::Vector::axis(0), share_of_bounds: 1.0, ..Self::none() }
    }

    /// Stands for any other shape. It has no axis, so no test settles it.
    #[inline(always)]
    pub fn none() -> Self {
        Self { axis: D::Vector::ZERO, half: D::Vector::ZERO, radius: 0.0, share_of_bounds: 0.0 }
    }

    pub fn of(shape: &Convex<D>) -> Option<Self> {
        let is_level = |axis: D::Vector| D::N == 2 || axis[1] == 0.0;
        let (axis, half) = match shape.core {
            Core::Box { frame, half, square: true } if is_level(frame.axis(D::N - 1)) => (frame.axis(0), half),
            Core::Simplex([a, b, c]) if b == c => ((b - a).unit()?, D::Vector::axis(0) * (0.5 * (b - a).length())),
            _ => return None,
        };
        is_level(axis).then_some(Self { axis, half, radius: shape.radius, share_of_bounds: 0.0 })
    }
}

/// Four of them, one in each lane.
pub(crate) struct FourTurned<D: Dim> {
    min: Wide<D>,
    max: Wide<D>,
    axis: Wide<D>,
    half: Wide<D>,
    radius: f32x4,
}

/// The gap and the normal, from those along two directions that are square to each other. The second counts only
/// where both are positive.
#[inline(always)]
fn round_corner<D: Dim>((gap, normal): (f32x4, Wide<D>), (beyond, across): (f32x4, Wide<D>)) -> (f32x4, Wide<D>) {
    let is_corner = gap.fast_min(beyond).simd_gt(f32x4::ZERO);
    let distance = is_corner.select((gap * gap + beyond * beyond).sqrt(), gap);
    (distance, Wide::select(is_corner, normal * (gap / distance) + across * (beyond / distance), normal))
}

impl<D: Dim> FourTurned<D> {
    #[inline(always)]
    pub fn new(boxes: &[&TurnedBox<D>; 4], &FourRounded { min, max, radius }: &FourRounded<D>) -> Self {
        Self {
            min,
            max,
            axis: Wide::of(boxes, |each| each.axis),
            half: Wide::of(boxes, |each| each.half) + (max - min) * (lanes(boxes, |each| each.share_of_bounds) * 0.5),
            radius: radius + lanes(boxes, |each| each.radius),
        }
    }

    /// The separations, and a bit for each lane where they hold: not at a tie, nor where one core is on top of the other.
    #[inline(always)]
    pub fn separations(&self, other: &Self) -> (FourSeparations<D>, u32) {
        let half = f32x4::splat(0.5);
        let offset = (other.min - self.min + (other.max - self.max)) * half;
        let error = (offset.max_abs() + self.half.max_abs() + other.half.max_abs()) * ROUNDING;
        let (FourSeparations { mut gap, mut normal, mut point }, mut is_clear) = self.in_plane(other, offset, error);
        if D::N == 3 {
            let (up, rise) = (Wide::splat(D::Vector::axis(1)), offset.axis(1));
            let height = rise.abs() - self.half.axis(1) - other.half.axis(1);
            is_clear &= gap.simd_gt(height.fast_min(f32x4::ZERO) + error);
            (gap, normal) = round_corner((gap, normal), (height, up * f32x4::ONE.copysign(rise)));
            let span =
                |of: &Self| [-of.half.axis(1), of.half.axis(1)].map(|end| (of.min + of.max).axis(1) * half + end);
            let (low, high) = (span(self)[0].fast_max(span(other)[0]), span(self)[1].fast_min(span(other)[1]));
            point = point + up * ((low + high) * half - point.axis(1));
        }
        // Platforms differ in which zero is the greater, and adding one leaves only the positive.
        let zero = Wide::splat(D::Vector::ZERO);
        let point = point + normal * ((self.radius - other.radius) * half) + zero;
        let gap = gap - (self.radius + other.radius) + f32x4::ZERO;
        (FourSeparations { gap, normal: normal + zero, point }, is_clear.to_bitmask())
    }

    /// Half its size along its axis and across that.
    #[inline(always)]
    fn extents(&self) -> [f32x4; 2] {
        [self.half.axis(0), self.half.axis(D::N - 1)]
    }

    /// The gaps along its two axes to another box, given the sizes of the cosine and the sine between them.
    #[inline(always)]
    fn gaps(&self, other: &Self, offset: Wide<D>, cosine: f32x4, sine: f32x4) -> [f32x4; 2] {
        let (own, its) = (self.extents(), other.extents());
        [
            self.axis.dot(offset).abs() - own[0] - (cosine * its[0] + sine * its[1]),
            self.axis.perp().dot(offset).abs() - own[1] - (sine * its[0] + cosine * its[1]),
        ]
    }

    /// The cores' separations in the plane, and the lanes where an error in a gap cannot have chosen the side.
    #[inline(always)]
    fn in_plane(&self, other: &Self, offset: Wide<D>, error: f32x4) -> (FourSeparations<D>, f32x4) {
        let (one, half, rounding) = (f32x4::ONE, f32x4::splat(0.5), f32x4::splat(ROUNDING));
        let (cosine, sine) = (self.axis.dot(other.axis).abs(), self.axis.perp().dot(other.axis).abs());
        let [of_a, of_b] = [self.gaps(other, offset, cosine, sine), other.gaps(self, offset, cosine, sine)];
        let [best_a, best_b] = [of_a[0].fast_max(of_a[1]), of_b[0].fast_max(of_b[1])];

        // The reference box has the best side, and the incident box is seen from that.
        let is_second = best_b.simd_gt(best_a);
        let either = |a: [f32x4; 2], b: [f32x4; 2]| [is_second.select(b[0], a[0]), is_second.select(b[1], a[1])];
        let (own, its) = (either(self.extents(), other.extents()), either(other.extents(), self.extents()));
        let (axis, its_axis) =
            (Wide::select(is_second, other.axis, self.axis), Wide::select(is_second, self.axis, other.axis));
        let (gaps, forward) = (either(of_a, of_b), is_second.select(-one, one));
        let is_across = gaps[1].simd_gt(gaps[0]);
        let (side, toward) = (Wide::select(is_across, axis.perp(), axis), offset * forward);
        let (depth, width) = (is_across.select(own[1], own[0]), is_across.select(own[0], own[1]));
        let outward = side * one.copysign(side.dot(toward));
        let tangent = outward.perp();

        // The incident box's lowest corner, or its lowest side, as a stretch of the tangent.
        let (up, along) = (its_axis.dot(outward), its_axis.dot(tangent));
        let (mut middle, mut reach) = (toward.dot(tangent), f32x4::ZERO);
        for (up, along) in [(up, along * its[0]), (-along, up * its[1])] {
            let is_level = up.abs().simd_le(rounding);
            middle -= is_level.select(f32x4::ZERO, along * one.copysign(up));
            reach += is_level & along.abs();
        }
        let within = |value: f32x4, most: f32x4| value.fast_max(-most).fast_min(most);
        let nearest = (within(middle - reach, width) + within(middle + reach, width)) * half;
        let beyond = (middle.abs() - (width + reach), tangent * one.copysign(middle));
        let (gap, normal) = round_corner((gaps[0].fast_max(gaps[1]), outward), beyond);
        let center = (self.min + self.max) * half + offset * (is_second & one);
        let point = center + (outward * depth + tangent * nearest + normal * (gap * half));

        let is_clear = (gaps[0] - gaps[1]).abs().fast_min(side.dot(toward).abs()).simd_gt(error)
            & (cosine.fast_min(sine).simd_le(rounding) | (best_a - best_b).abs().simd_gt(error))
            & (cosine + sine).simd_gt(half);
        (FourSeparations { gap, normal: normal * forward, point }, is_clear)
    }
}
