//! Four vectors at once, one in each lane.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

use super::{Dim, Vector};

/// Each lane rounds exactly as a single vector would.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Wide<D: Dim>(D::Lanes);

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
    fn axis(&self, axis: usize) -> f32x4 {
        f32x4::from_array(self.0.as_ref()[axis])
    }

    #[inline(always)]
    pub fn new([a, b, c, d]: [D::Vector; 4]) -> Self {
        Self::from_axes(|axis| f32x4::from_array([a[axis], b[axis], c[axis], d[axis]]))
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
        for (lane, index) in indices.into_iter().enumerate() {
            vectors[index as usize] = D::Vector::from_fn(|axis| self.0.as_ref()[axis][lane]);
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        (1..D::N).fold(self.axis(0) * other.axis(0), |sum, axis| sum + self.axis(axis) * other.axis(axis))
    }

    /// A bit for each of up to 64 vectors that is longer than its limit.
    #[inline(always)]
    pub fn longer_than(vectors: &[D::Vector], limits: &[f32]) -> u64 {
        let ((fours, rest), (limits, last_limits)) = (vectors.as_chunks(), limits[..vectors.len()].as_chunks());
        let last = rest.iter().zip(last_limits).rev();
        let last = last.fold(0, |bits, (vector, limit)| bits << 1 | u64::from(vector.dot(*vector) > limit * limit));
        fours.iter().zip(limits).rev().fold(last, |bits, (&four, &limits)| {
            let (four, limits) = (Self::new(four), f32x4::from_array(limits));
            bits << 4 | u64::from(four.dot(four).simd_gt(limits * limits).to_bitmask())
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
