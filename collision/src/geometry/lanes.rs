//! Boxes and triangles four at a time, one in each lane of a vector.

use wide::f32x4;

use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};

#[inline(always)]
pub(super) fn on_axis<D: Dim>(points: &D::Lanes, axis: usize) -> f32x4 {
    f32x4::from_array(points.as_ref()[axis])
}

#[inline(always)]
pub(super) fn in_lane<D: Dim>(points: &D::Lanes, lane: usize) -> D::Vector {
    D::Vector::from_fn(|axis| points.as_ref()[axis][lane])
}

pub(super) fn lanes_of<D: Dim>(point: impl Fn(usize) -> D::Vector) -> D::Lanes {
    let mut points = D::Lanes::default();
    for (lane, point) in (0..4).map(point).enumerate() {
        (0..D::N).for_each(|axis| points.as_mut()[axis][lane] = point[axis]);
    }
    points
}

#[inline(always)]
pub(super) fn largest(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    let [first, second, ..] = lanes.fast_max(f32x4::from_array([c, d, a, b])).to_array();
    max(first, second)
}

#[inline(always)]
fn smallest(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    let [first, second, ..] = lanes.fast_min(f32x4::from_array([c, d, a, b])).to_array();
    min(first, second)
}

/// The places of the ones in a bit mask, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Boxes<D: Dim> {
    /// The low ones and the high ones, which a ray picks between by number.
    corners: [D::Lanes; 2],
}

impl<D: Dim> Boxes<D> {
    pub fn new(boxes: [Aabb<D>; 4]) -> Self {
        Self { corners: [lanes_of::<D>(|lane| boxes[lane].min), lanes_of::<D>(|lane| boxes[lane].max)] }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb<D> {
        Aabb { min: in_lane::<D>(&self.corners[0], lane), max: in_lane::<D>(&self.corners[1], lane) }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: &Aabb<D>) {
        for axis in 0..D::N {
            self.corners[0].as_mut()[axis][lane] = bounds.min[axis];
            self.corners[1].as_mut()[axis][lane] = bounds.max[axis];
        }
    }

    /// The box round all four.
    #[inline(always)]
    pub fn union(&self) -> Aabb<D> {
        Aabb {
            min: D::Vector::from_fn(|axis| smallest(self.sides(axis).0)),
            max: D::Vector::from_fn(|axis| largest(self.sides(axis).1)),
        }
    }

    #[inline(always)]
    fn sides(&self, axis: usize) -> (f32x4, f32x4) {
        (on_axis::<D>(&self.corners[0], axis), on_axis::<D>(&self.corners[1], axis))
    }

    /// A bit for each box that overlaps a region.
    #[inline(always)]
    pub fn overlapping(&self, region: &Aabb<D>) -> u32 {
        let on_axis = |axis: usize| {
            let (min, max) = self.sides(axis);
            min.simd_le(f32x4::splat(region.max[axis])) & max.simd_ge(f32x4::splat(region.min[axis]))
        };
        (1..D::N).fold(on_axis(0), |all, axis| all & on_axis(axis)).to_bitmask()
    }

    /// A little less than the distance from a point to each box, and a mask of those that are not empty.
    #[inline(always)]
    pub fn distances(&self, point: D::Vector) -> (f32x4, f32x4) {
        let squared = (0..D::N).fold(f32x4::ZERO, |sum, axis| {
            let ((min, max), at) = (self.sides(axis), f32x4::splat(point[axis]));
            let apart = (min - at).fast_max(at - max).fast_max(f32x4::ZERO);
            sum + apart * apart
        });
        let ((min, max), pad) = (self.sides(0), f32x4::splat(point.max_abs() * ROUNDING));
        ((squared.sqrt() * f32x4::splat(1.0 - 4.0 * ROUNDING) - pad).fast_max(f32x4::ZERO), min.simd_le(max))
    }
}

/// A box that moves in a straight line, prepared for the slab test.
pub(crate) struct Slabs<D: Dim> {
    /// The corner that leads, and the one that trails.
    front: D::Vector,
    back: D::Vector,
    inverse: D::Vector,
}

impl<D: Dim> Slabs<D> {
    /// The box must already have room for the rounding of its own coordinates.
    #[inline(always)]
    pub fn new(start: &Aabb<D>, velocity: D::Vector) -> Self {
        // A huge number stands in for infinity, which would give NaN on a box's face.
        let inverse = (D::Vector::ONE / velocity).min(D::Vector::splat(1e30)).max(D::Vector::splat(-1e30));
        let corner = |ahead: D::Vector, behind: D::Vector| {
            D::Vector::from_fn(|i| if inverse[i] >= 0.0 { ahead[i] } else { behind[i] })
        };
        Self { front: corner(start.max, start.min), back: corner(start.min, start.max), inverse }
    }

    /// A little less than the time at which it enters each box, and a mask of those that it does enter.
    #[inline(always)]
    pub fn entries(&self, boxes: &Boxes<D>) -> (f32x4, f32x4) {
        let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(f32::MAX));
        for axis in 0..D::N {
            let side = |is_high: bool| on_axis::<D>(&boxes.corners[usize::from(is_high)], axis);
            let (first, last) = (side(self.inverse[axis] < 0.0), side(self.inverse[axis] >= 0.0));
            enter = enter.fast_max((first - f32x4::splat(self.front[axis])) * f32x4::splat(self.inverse[axis]));
            leave = leave.fast_min((last - f32x4::splat(self.back[axis])) * f32x4::splat(self.inverse[axis]));
        }
        let enter = enter * f32x4::splat(1.0 - 4.0 * ROUNDING);
        (enter, enter.simd_le(leave))
    }
}

/// Triangles, or segments with their last points repeated.
pub(crate) struct Simplices<D: Dim>([D::Lanes; 3]);

impl<D: Dim> Simplices<D> {
    pub fn new(simplices: [[D::Vector; 3]; 4]) -> Self {
        Self([0, 1, 2].map(|corner| lanes_of::<D>(|lane| simplices[lane][corner])))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [D::Vector; 3] {
        let [a, b, c] = &self.0;
        [in_lane::<D>(a, lane), in_lane::<D>(b, lane), in_lane::<D>(c, lane)]
    }

    #[inline(always)]
    pub fn bounds(&self) -> Boxes<D> {
        let mut boxes = Boxes::<D>::default();
        for axis in 0..D::N {
            let corner = |corner: usize| on_axis::<D>(&self.0[corner], axis);
            boxes.corners[0].as_mut()[axis] = corner(0).fast_min(corner(1)).fast_min(corner(2)).to_array();
            boxes.corners[1].as_mut()[axis] = corner(0).fast_max(corner(1)).fast_max(corner(2)).to_array();
        }
        boxes
    }

    /// A bit for each that a box may meet as it follows an endless line. It errs only by saying yes.
    #[inline(always)]
    pub fn in_the_way(&self, line: &Shear) -> u32 {
        let project = |corner: usize| {
            let from_line = |i: usize| on_axis::<D>(&self.0[corner], line.axes[i].min(D::N - 1)) - line.from[i];
            (from_line(1) - from_line(0) * line.slopes[0], from_line(2) - from_line(0) * line.slopes[1])
        };
        let (a, b, c) = (project(0), project(1), project(2));
        // Whether the box is wholly to the left of an edge, and wholly to the right.
        let sides = |(x, y): (f32x4, f32x4), to: (f32x4, f32x4)| {
            let (dx, dy) = (to.0 - x, to.1 - y);
            let (side, reach) = (x * dy - y * dx, dy.abs() * line.half[0] + dx.abs() * line.half[1]);
            (side.simd_gt(reach), (side + reach).simd_lt(f32x4::ZERO))
        };
        let missed = if D::N == 2 {
            a.0.fast_min(b.0).fast_max(-a.0.fast_max(b.0)).simd_gt(line.half[0])
        } else {
            let (ab, bc, ca) = (sides(a, b), sides(b, c), sides(c, a));
            (ab.0 | bc.0 | ca.0) & (ab.1 | bc.1 | ca.1)
        };
        missed.to_bitmask() ^ 0b1111
    }
}

/// The shear that turns a line into an axis, so that meeting a triangle is a question in the plane across it
/// (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
pub(crate) struct Shear {
    /// First the axis that the line follows most closely, then the two of the plane. `from` is in this order.
    axes: [usize; 3],
    from: [f32x4; 3],
    slopes: [f32x4; 2],
    /// Half the size of the shadow of a box that follows the line.
    half: [f32x4; 2],
}

impl Shear {
    /// The box must already have room for the rounding of its own coordinates and the triangles'.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new<D: Dim>(start: &Aabb<D>, direction: D::Vector) -> Self {
        let main = direction.abs().largest_axis();
        let axes = [main, (main + 1) % D::N, (main + 2) % D::N];
        let slopes = if direction[main] == 0.0 { direction } else { direction / direction[main] };
        let (from, half) = (start.center(), start.size() * 0.5);
        let half = half + slopes.abs() * half[main];
        let across = |vector: D::Vector| [f32x4::splat(vector[axes[1]]), f32x4::splat(vector[axes[2]])];
        let [first, second] = across(from);
        Self { axes, from: [f32x4::splat(from[main]), first, second], slopes: across(slopes), half: across(half) }
    }
}
