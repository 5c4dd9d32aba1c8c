//! One closed form for balls, upright capsules and unrotated boxes, which are all rounded boxes along the axes.

use wide::{f32x4, i32x4};

use super::Separation;
use crate::base::{Aabb, Dim, Vector, VectorOps, Wide, max};

/// Two cores have a normal between them if the square of their distance is above this.
const APART: f32 = 1e-30;

/// All the points within `radius` of a box along the axes. Its methods are those of any convex shape, made inline.
#[derive(Clone, Copy)]
pub(crate) struct Rounded<D: Dim> {
    pub core: Aabb<D>,
    pub radius: f32,
}

impl<D: Dim> Rounded<D> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn separation(&self, shift: D::Vector, other: &Self) -> Separation<D> {
        self.separation_or(shift, other, || false)
    }

    /// The same, but on a tie the other is on the negative side if it `is_first`.
    #[inline(always)]
    pub fn separation_or(&self, shift: D::Vector, other: &Self, is_first: impl FnOnce() -> bool) -> Separation<D> {
        let tie = || if is_first() { -1.0 } else { 1.0 };
        aligned(&self.core, self.radius, &other.core.moved(-shift), other.radius, tie).moved(shift)
    }

    /// The separation, if its core is outside a sharp box and over one face. That needs no root.
    #[inline(always)]
    pub fn separation_from_face(&self, shift: D::Vector, other: &Aabb<D>) -> Option<Separation<D>> {
        let (own, other) = (&self.core, other.moved(-shift));
        let apart = (other.min - own.max).max(D::Vector::ZERO) - (own.min - other.max).max(D::Vector::ZERO);
        let distance = apart.max_abs();
        (apart.sole_axis().is_some() & (distance * distance > APART)).then_some(())?;
        let normal = D::Vector::from_fn(|i| if apart[i] == 0.0 { 0.0 } else { 1f32.copysign(apart[i]) });
        let middle = (own.min.max(other.min) + own.max.min(other.max)) * 0.5;
        Some(Separation { gap: distance - self.radius, normal, point: middle + normal * (self.radius * 0.5) + shift })
    }

    /// Whether a box is farther from it than a margin.
    #[inline(always)]
    pub fn is_clear_of(&self, other: &Aabb<D>, margin: f32) -> bool {
        let apart = (self.core.min - other.max).max(other.min - self.core.max).max(D::Vector::ZERO);
        apart.dot(apart) > (self.radius + margin) * (self.radius + margin)
    }

    /// Whether a whole side of a box is inside it by a margin. It then overlaps any shape that has those bounds.
    #[inline(always)]
    pub fn holds_side_of(&self, other: &Aabb<D>, margin: f32) -> bool {
        // A sharp box is taken as a smaller one with a radius, so that it has an inside.
        let (core, radius) = (self.core.grown(-2.0 * margin), self.radius + margin);
        let outside = |point: D::Vector| (core.min - point).max(point - core.max).max(D::Vector::ZERO);
        let (low, high) = (outside(other.min), outside(other.max));
        let (near, far, axis) = (low.min(high), low.max(high), (low * low - high * high).abs().largest_axis());
        let farthest_corner = D::Vector::from_fn(|i| if i == axis { near[i] } else { far[i] });
        farthest_corner.dot(farthest_corner) < radius * radius
    }

    /// The point that lies farthest in a unit direction, unless a side of its core is about level.
    #[inline(always)]
    pub fn sole_farthest(&self, direction: D::Vector) -> Option<D::Vector> {
        let Aabb { min, max } = self.core;
        let corner = D::Vector::from_fn(|i| if direction[i] > 0.0 { max[i] } else { min[i] });
        D::Vector::all(|i| (direction[i].abs() > 0.01) | (min[i] == max[i])).then(|| corner + direction * self.radius)
    }

    #[inline(always)]
    pub fn gap_along(&self, shift: D::Vector, other: &Self, direction: D::Vector) -> f32 {
        let (ahead, behind) = (other.core.min - shift - self.core.max, self.core.min - (other.core.max - shift));
        let along = |i: usize| ahead[i] * max(direction[i], 0.0) + behind[i] * max(-direction[i], 0.0);
        (0..D::N).map(along).sum::<f32>() - self.radius - other.radius
    }
}

/// The separation of two rounded boxes. `tie` gives the normal's sign where both ways out are equally short.
#[inline(always)]
pub(crate) fn aligned<D: Dim>(
    a: &Aabb<D>,
    radius_a: f32,
    b: &Aabb<D>,
    radius_b: f32,
    tie: impl FnOnce() -> f32,
) -> Separation<D> {
    let (ahead, behind) = (b.min - a.max, a.min - b.max);
    let apart = ahead.max(D::Vector::ZERO) - behind.max(D::Vector::ZERO);
    let squared = apart.dot(apart);
    let (gap, normal) = if squared > APART {
        let distance = squared.sqrt();
        (distance, apart / distance)
    } else {
        let gaps = ahead.max(behind);
        let axis = gaps.largest_axis();
        let lead = ahead[axis] - behind[axis];
        (gaps[axis], D::Vector::axis(axis) * if lead == 0.0 { tie() } else { lead.signum() })
    };
    let middle = (a.min.max(b.min) + a.max.min(b.max)) * 0.5;
    Separation { gap: gap - (radius_a + radius_b), normal, point: middle + normal * ((radius_a - radius_b) * 0.5) }
}

/// Four rounded boxes, one in each lane.
pub(crate) struct FourRounded<D: Dim> {
    pub min: Wide<D>,
    pub max: Wide<D>,
    pub radius: f32x4,
}

/// Four separations, one in each lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct FourSeparations<D: Dim> {
    pub gap: f32x4,
    pub normal: Wide<D>,
    pub point: Wide<D>,
}

impl<D: Dim> FourSeparations<D> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Separation<D> {
        Separation { gap: self.gap.as_array()[lane], normal: self.normal.get(lane), point: self.point.get(lane) }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, found: Separation<D>) {
        self.gap.as_mut_array()[lane] = found.gap;
        self.normal.set(lane, found.normal);
        self.point.set(lane, found.point);
    }

    /// Copies the lanes whose bits are set.
    #[inline(always)]
    pub fn take(&mut self, lanes: u32, other: &Self) {
        let bits = i32x4::from_array([1, 2, 4, 8]);
        let mask: f32x4 = wide::bytemuck::cast((i32x4::splat(lanes as i32) & bits).simd_eq(bits));
        self.gap = mask.select(other.gap, self.gap);
        self.normal = Wide::select(mask, other.normal, self.normal);
        self.point = Wide::select(mask, other.point, self.point);
    }
}

impl<D: Dim> FourRounded<D> {
    #[inline(always)]
    pub fn moved(self, by: Wide<D>) -> Self {
        Self { min: self.min + by, max: self.max + by, ..self }
    }

    /// The width of each where it is narrowest.
    #[inline(always)]
    pub fn thickness(&self) -> f32x4 {
        (self.max - self.min).smallest() + self.radius * 2.0
    }

    /// What [`aligned`] gives, and a bit for each lane where that holds: those whose cores do not touch.
    #[inline(always)]
    pub fn separations(&self, other: &Self) -> (FourSeparations<D>, u32) {
        let zero = Wide::splat(D::Vector::ZERO);
        let (ahead, behind) = (other.min - self.max, self.min - other.max);
        // Platforms differ in which zero is the greater, and adding one leaves only the positive.
        let apart = ahead.zip(zero, f32x4::fast_max) - behind.zip(zero, f32x4::fast_max) + zero;
        let (squared, half) = (apart.dot(apart), f32x4::splat(0.5));
        let (distance, are_apart) = (squared.sqrt(), squared.simd_gt(f32x4::splat(APART)).to_bitmask());
        let (gap, normal) = (distance - (self.radius + other.radius), apart.zip(apart, |along, _| along / distance));
        let middle = (self.min.zip(other.min, f32x4::fast_max) + self.max.zip(other.max, f32x4::fast_min)) * half;
        let point = middle + normal * ((self.radius - other.radius) * half) + zero;
        (FourSeparations { gap, normal, point }, are_apart)
    }
}
