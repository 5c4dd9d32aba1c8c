//! Vectors and cell coordinates, as code written for both dimensions sees them.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use glam::{IVec2, IVec3, Vec2, Vec3};
use serde::{Serialize, de::DeserializeOwned};

use super::sealed::Sealed;

/// [`Vec2`] or [`Vec3`], for code that is generic over [`Dim`](crate::Dim).
pub trait Vector:
    Sealed
    + Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + Serialize
    + DeserializeOwned
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + Index<usize, Output = f32>
    + IndexMut<usize>
    + 'static
{
    /// The number of components.
    const N: usize;
    /// All zeros.
    const ZERO: Self;
    /// All ones.
    const ONE: Self;

    /// Builds a vector from a function of the axis.
    fn from_fn(component: impl FnMut(usize) -> f32) -> Self;

    /// The same value on every axis.
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along an axis.
    #[inline(always)]
    fn axis(axis: usize) -> Self {
        Self::from_fn(|i| if i == axis { 1.0 } else { 0.0 })
    }

    /// The dot product.
    fn dot(self, other: Self) -> f32;

    /// The length.
    #[inline(always)]
    fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The smaller value on each axis.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::from_fn(|i| super::min(self[i], other[i]))
    }

    /// The larger value on each axis.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::from_fn(|i| super::max(self[i], other[i]))
    }

    /// The magnitude on each axis.
    #[inline(always)]
    fn abs(self) -> Self {
        Self::from_fn(|i| self[i].abs())
    }
}

/// [`IVec2`] or [`IVec3`]: the coordinates of a terrain cell.
pub trait Cell:
    Sealed
    + Copy
    + Debug
    + Default
    + Eq
    + Hash
    + Send
    + Sync
    + Serialize
    + DeserializeOwned
    + Add<Output = Self>
    + Sub<Output = Self>
    + Index<usize, Output = i32>
    + IndexMut<usize>
    + 'static
{
    /// Builds coordinates from a function of the axis.
    fn from_fn(component: impl FnMut(usize) -> i32) -> Self;
}

impl Sealed for Vec2 {}
impl Sealed for Vec3 {}
impl Sealed for IVec2 {}
impl Sealed for IVec3 {}

impl Vector for Vec2 {
    const N: usize = 2;
    const ZERO: Self = Vec2::ZERO;
    const ONE: Self = Vec2::ONE;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f32) -> Self {
        Vec2::new(component(0), component(1))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        Vec2::dot(self, other)
    }
}

impl Vector for Vec3 {
    const N: usize = 3;
    const ZERO: Self = Vec3::ZERO;
    const ONE: Self = Vec3::ONE;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f32) -> Self {
        Vec3::new(component(0), component(1), component(2))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        Vec3::dot(self, other)
    }
}

impl Cell for IVec2 {
    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> i32) -> Self {
        IVec2::new(component(0), component(1))
    }
}

impl Cell for IVec3 {
    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> i32) -> Self {
        IVec3::new(component(0), component(1), component(2))
    }
}
