//! The scenes' random numbers: the same for every engine and on every run.

use std::f32::consts::TAU;

use jostle::glam::{Vec3, Vec3Swizzles};

/// SplitMix64, seeded with 1.
pub struct Random(u64);

impl Random {
    pub fn new() -> Self {
        Self(1)
    }

    /// From 0 up to 1, out of the top 24 bits.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)] {
            bits = (bits ^ (bits >> shift)).wrapping_mul(factor);
        }
        ((bits ^ (bits >> 31)) >> 40) as f32 / 16_777_216.0
    }

    /// From 0 up to `count`.
    pub fn index(&mut self, count: usize) -> usize {
        (f64::from(self.unit()) * count as f64) as usize
    }

    /// On the unit circle of a 3D scene's floor.
    pub fn heading(&mut self) -> Vec3 {
        self.direction(2).xzy()
    }

    /// In the unit square or cube.
    pub fn point(&mut self, dim: usize) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|axis| if axis < dim { self.unit() } else { 0.0 }))
    }

    /// On the unit circle or sphere.
    pub fn direction(&mut self, dim: usize) -> Vec3 {
        let (y, x) = (self.unit() * TAU).sin_cos();
        let z = if dim == 3 { self.unit() * 2.0 - 1.0 } else { 0.0 };
        let across = (1.0 - z * z).sqrt();
        Vec3::new(x * across, y * across, z)
    }
}
