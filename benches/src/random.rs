//! The scenes' random numbers: the same for every engine and on every run.

use std::f32::consts::TAU;

use jostle::glam::{Vec3, Vec3Swizzles};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The JavaScript benchmarks draw the same sequence.
pub struct Random(SplitMix64);

impl Random {
    pub fn new() -> Self {
        Self(SplitMix64::seed_from_u64(1))
    }

    /// From 0 up to 1, out of the top 24 bits.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / 16_777_216.0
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
