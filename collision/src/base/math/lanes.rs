//! Four vectors at once, one in each lane.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

use super::{Dim, Vector};

/// Each lane rounds exactly as a single vector would.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Wide<D: Dim>(D::Lanes);

/// A number from each of four things.
#[inline(always)]
pub(crate) fn lanes<T>(four: &[T; 4], field: impl Fn(&T) -> f32) -> f32x4 {
    f32x4::from_array([field(&four[0]), field(&four[1]), field(&four[2]), field(&four[3])])
}

impl<D: Dim> Wide<D> {
    #[inline(always)]
    fn from_axes(on_axis: impl Fn(usize) -> f32x4) -> Self {
        let mut lanes = D::Lanes::default();
        for axis in 0..D::N {
            lanes.as_mut()[axis] = on_axis(axis).to_array();
        }
        Self(lanes)
    }

    #[inline(always)]
    pub fn axis(&self, axis: usize) -> f32x4 {
        f32x4::from_array(self.0.as_ref()[axis])
    }

    #[inline(always)]
    pub fn new([a, b, c, d]: [D::Vector; 4]) -> Self {
        let row = |of: D::Vector| f32x4::from_array([of[0], of[1], of[D::N - 1], 0.0]);
        let axes = f32x4::transpose([row(a), row(b), row(c), row(d)]);
        Self::from_axes(|axis| axes[axis])
    }

    /// A vector from each of four things.
    #[inline(always)]
    pub fn of<T>(four: &[T; 4], field: impl Fn(&T) -> D::Vector) -> Self {
        Self::new([field(&four[0]), field(&four[1]), field(&four[2]), field(&four[3])])
    }

    #[inline(always)]
    pub fn splat(vector: D::Vector) -> Self {
        Self::from_axes(|axis| f32x4::splat(vector[axis]))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> D::Vector {
        D::Vector::from_fn(|axis| self.0.as_ref()[axis][lane])
    }

    /// The same function of each component and the other's.
    #[inline(always)]
    pub fn zip(self, other: Self, both: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self::from_axes(|axis| both(self.axis(axis), other.axis(axis)))
    }

    /// One where a mask is set, and the other elsewhere.
    #[inline(always)]
    pub fn select(mask: f32x4, yes: Self, no: Self) -> Self {
        yes.zip(no, |yes, no| mask.select(yes, no))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: D::Vector) {
        (0..D::N).for_each(|axis| self.0.as_mut()[axis][lane] = vector[axis]);
    }

    #[inline(always)]
    pub fn gather(vectors: &[D::Vector], [a, b, c, d]: [u32; 4]) -> Self {
        Self::new([vectors[a as usize], vectors[b as usize], vectors[c as usize], vectors[d as usize]])
    }

    #[inline(always)]
    pub fn scatter(self, vectors: &mut [D::Vector], indices: [u32; 4]) {
        // Two components go in one write, as a gather reads them: a read that spans two recent writes must wait.
        let (x, y) = (self.axis(0), self.axis(1));
        let pairs: [[f32; 2]; 4] = wide::bytemuck::cast([x.interleave_low(y), x.interleave_high(y)]);
        for (lane, index) in indices.into_iter().enumerate() {
            let (first, rest) = D::components(&mut vectors[index as usize]).split_at_mut(2);
            first.copy_from_slice(&pairs[lane]);
            rest.fill(self.0.as_ref()[D::N - 1][lane]);
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        (1..D::N).fold(self.axis(0) * other.axis(0), |sum, axis| sum + self.axis(axis) * other.axis(axis))
    }

    /// Each turned by a quarter in the plane, which in 3D is that of x and z.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::from_axes(|axis| match axis {
            0 => -self.axis(D::N - 1),
            _ if axis == D::N - 1 => self.axis(0),
            _ => f32x4::ZERO,
        })
    }

    #[inline(always)]
    pub fn smallest(self) -> f32x4 {
        (1..D::N).fold(self.axis(0), |least, axis| least.fast_min(self.axis(axis)))
    }

    #[inline(always)]
    pub fn max_abs(self) -> f32x4 {
        (1..D::N).fold(self.axis(0).abs(), |most, axis| most.fast_max(self.axis(axis).abs()))
    }

    /// The squared lengths of four that lie side by side. In 2D two are read at once.
    #[inline(always)]
    fn squares(four @ [a, b, c, d]: [D::Vector; 4]) -> f32x4 {
        if D::N == 3 {
            return Self::new(four).dot(Self::new(four));
        }
        let two = |a: D::Vector, b: D::Vector| f32x4::from_array([a[0], a[1], b[0], b[1]]);
        let ([a, b, c, d], [e, f, g, h]) = ((two(a, b) * two(a, b)).to_array(), (two(c, d) * two(c, d)).to_array());
        f32x4::from_array([a, c, e, g]) + f32x4::from_array([b, d, f, h])
    }

    /// A bit for each of up to 64 vectors that is longer than its limit.
    #[inline(always)]
    pub fn longer_than(vectors: &[D::Vector], limits: &[f32]) -> u64 {
        let ((fours, rest), (limits, last_limits)) = (vectors.as_chunks(), limits[..vectors.len()].as_chunks());
        let last = rest.iter().zip(last_limits).rev();
        let last = last.fold(0, |bits, (vector, limit)| bits << 1 | u64::from(vector.dot(*vector) > limit * limit));
        fours.iter().zip(limits).rev().fold(last, |bits, (&four, &limits)| {
            let limits = f32x4::from_array(limits);
            bits << 4 | u64::from(Self::squares(four).simd_gt(limits * limits).to_bitmask())
        })
    }
}

impl<D: Dim> Add for Wide<D> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_axes(|axis| self.axis(axis) + other.axis(axis))
    }
}

impl<D: Dim> Sub for Wide<D> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_axes(|axis| self.axis(axis) - other.axis(axis))
    }
}

impl<D: Dim> Mul<f32x4> for Wide<D> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: f32x4) -> Self {
        Self::from_axes(|axis| self.axis(axis) * factors)
    }
}
