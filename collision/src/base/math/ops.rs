//! Vector operations that only the engine needs.

use glam::DVec3;

use super::{Vector, max, min};

pub(crate) trait VectorOps: Vector {
    #[inline(always)]
    fn all(test: impl Fn(usize) -> bool) -> bool {
        // No short circuit: one branch on the result predicts better than one on each axis.
        // `fold` is not always inlined.
        let mut all = true;
        for axis in 0..Self::N {
            all &= test(axis);
        }
        all
    }

    #[inline(always)]
    fn largest(self) -> f32 {
        (1..Self::N).fold(self[0], |most, axis| max(most, self[axis]))
    }

    #[inline(always)]
    fn smallest(self) -> f32 {
        (1..Self::N).fold(self[0], |least, axis| min(least, self[axis]))
    }

    /// The largest magnitude on any axis.
    #[inline(always)]
    fn max_abs(self) -> f32 {
        self.abs().largest()
    }

    /// The first axis with the largest value.
    #[inline(always)]
    fn largest_axis(self) -> usize {
        let most = self.largest();
        (0..Self::N - 1).find(|&axis| self[axis] == most).unwrap_or(Self::N - 1)
    }

    /// The axis that it lies along, if it lies along one.
    #[inline(always)]
    fn sole_axis(self) -> Option<usize> {
        let used = (0..Self::N).fold(0u32, |bits, axis| bits | u32::from(self[axis] != 0.0) << axis);
        used.is_power_of_two().then_some(used.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        Self::all(|axis| self[axis] == 0.0)
    }

    /// False for NaN.
    #[inline(always)]
    fn within(self, limit: f32) -> bool {
        Self::all(|axis| self[axis].abs() <= limit)
    }

    /// The direction, however long or short it is.
    #[inline]
    fn unit(self) -> Option<Self> {
        let mut scaled = self;
        if !(1e-20..1e20).contains(&self.dot(self)) {
            (self.max_abs() > 0.0 && self.within(f32::MAX)).then_some(())?;
            scaled = self / self.max_abs();
        }
        Some(scaled / scaled.length())
    }

    /// What is left without the part along a unit vector.
    #[inline(always)]
    fn across(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    /// In double precision, and with z = 0 in 2D, for the geometry that is written once for both dimensions.
    #[inline(always)]
    fn widen(self) -> DVec3 {
        DVec3::new(self[0].into(), self[1].into(), if Self::N > 2 { self[2].into() } else { 0.0 })
    }

    #[inline(always)]
    fn narrow(wide: DVec3) -> Self {
        Self::from_fn(|axis| wide[axis] as f32)
    }
}

impl<V: Vector> VectorOps for V {}
