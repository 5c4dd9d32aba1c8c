//! The heights of a point over all the faces of a box along the axes, in lanes.

use std::marker::PhantomData;

use wide::f32x4;

use super::eights::{Eight, at, bits, eight};
use super::lanes::largest;
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Vector, VectorOps, min};

#[derive(Clone, Copy)]
pub(super) struct Face<D: Dim> {
    pub number: u32,
    /// Outward.
    pub normal: D::Vector,
}

/// The faces are numbered -x, -y, x, y, -z, z.
#[derive(Clone, Copy)]
pub(super) struct Heights<D: Dim> {
    heights: Eight,
    /// Of the box, where it is thinnest.
    width: f32,
    dim: PhantomData<D>,
}

#[inline(always)]
fn by_face<V: Vector>(low: V, high: V) -> Eight {
    [[low[0], low[1], high[0], high[1]].into(), [low[V::N - 1], high[V::N - 1], low[V::N - 1], high[V::N - 1]].into()]
}

impl<D: Dim> Heights<D> {
    /// Those of zero.
    #[inline(always)]
    pub fn over(wall: &Aabb<D>) -> Self {
        Self { heights: by_face(wall.min, -wall.max), width: wall.size().smallest(), dim: PhantomData }
    }

    /// Those of a point that is moved.
    #[inline(always)]
    pub fn at(self, offset: D::Vector) -> Self {
        let offset = by_face(offset, -offset);
        Self { heights: eight(|half| self.heights[half] - offset[half]), ..self }
    }

    /// A bit for each face that it is so high over.
    #[inline(always)]
    fn at_least(&self, least: f32) -> u32 {
        bits(eight(|half| self.heights[half].simd_ge(f32x4::splat(least)))) & !(!0 << (2 * D::N))
    }

    /// The face that it is farthest beyond. In 2D, `None` if it is also far beyond another: a box that is far from the
    /// middle of a large polygon meets one of its sides.
    #[inline(always)]
    pub fn highest(&self) -> Option<Face<D>> {
        const NORMALS: [[f32; 8]; 3] = [
            [-1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, -1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, 0.0, -1.0, 1.0, 0.0, 0.0],
        ];
        let most = largest(self.heights[0].fast_max(self.heights[D::N - 2]));
        let faces = self.at_least(if D::N == 2 { min(most, 0.5 * self.width) } else { most });
        let number = faces.is_power_of_two().then_some(faces.trailing_zeros())?;
        Some(Face { number, normal: D::Vector::from_fn(|axis| NORMALS[axis][number as usize % 8]) })
    }

    /// Its height over a face, if it is clearly behind all the others, and deeper.
    #[inline(always)]
    pub fn well_within(&self, face: Face<D>) -> Option<f32> {
        let height = at(&self.heights, face.number as usize);
        (self.at_least(min(height, 0.0) - ROUNDING * self.width) == 1 << face.number).then_some(height)
    }
}
