//! Where a shape is: a centre, and axes that hold its rotation and scale.

use glam::DVec3;

use super::{Aabb, Dim, Pose, Vector, VectorOps};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement<D: Dim> {
    pub center: D::Vector,
    pub axes: D::Axes,
}

impl<D: Dim> From<Pose<D>> for Placement<D> {
    fn from(pose: Pose<D>) -> Self {
        Self { center: pose.position, axes: D::axes(pose.rotation) }
    }
}

impl<D: Dim> Placement<D> {
    #[inline(always)]
    pub fn axis(&self, axis: usize) -> D::Vector {
        self.axes.as_ref()[axis]
    }

    #[inline(always)]
    pub fn map_axes(mut self, map: impl Fn(usize, D::Vector) -> D::Vector) -> Self {
        for (index, axis) in self.axes.as_mut().iter_mut().enumerate() {
            *axis = map(index, *axis);
        }
        self
    }

    #[inline(always)]
    pub fn vector(&self, local: D::Vector) -> D::Vector {
        (1..D::N).fold(self.axis(0) * local[0], |sum, axis| sum + self.axis(axis) * local[axis])
    }

    #[inline(always)]
    pub fn point(&self, local: D::Vector) -> D::Vector {
        self.center + self.vector(local)
    }

    #[inline(always)]
    pub fn moved(self, by: D::Vector) -> Self {
        Self { center: self.center + by, ..self }
    }

    /// Scaled along the outer frame's axes, about its origin.
    pub fn scaled(self, scale: D::Vector) -> Self {
        Self { center: self.center * scale, ..self.map_axes(|_, axis| axis * scale) }
    }

    /// Turned about the outer frame's origin.
    pub fn turned(self, rotation: D::Rotation) -> Self {
        if rotation == D::IDENTITY {
            return self;
        }
        let outer = Self { center: D::Vector::ZERO, axes: D::axes(rotation) };
        Self { center: outer.vector(self.center), ..self.map_axes(|_, axis| outer.vector(axis)) }
    }

    /// Half the size of the bounds of a local box.
    #[inline(always)]
    pub fn extent(&self, half: D::Vector) -> D::Vector {
        self.map_axes(|_, axis| axis.abs()).vector(half)
    }

    /// Whether each axis lies along one of the world's, but for the rounding of a quarter turn.
    #[inline]
    pub fn is_aligned(&self) -> bool {
        self.axes.as_ref().iter().all(|axis| is_aligned(*axis))
    }

    /// Whether the axes meet at right angles.
    pub fn is_square(&self) -> bool {
        self.is_square_within(1e-5)
    }

    pub fn is_square_within(&self, cosine: f32) -> bool {
        (0..if D::N == 2 { 1 } else { 3 }).all(|axis| {
            let (a, b) = (self.axis(axis).widen(), self.axis((axis + 1) % D::N).widen());
            let along = a.dot(b) / f64::from(cosine);
            along * along <= a.length_squared() * b.length_squared()
        })
    }

    /// The axes in double precision. In 2D the third is z.
    #[inline(always)]
    pub fn wide_axes(&self) -> [DVec3; 3] {
        std::array::from_fn(|axis| if axis < D::N { self.axis(axis).widen() } else { DVec3::Z })
    }

    /// The rows of the inverse: a vector's dot products with them are its local coordinates.
    pub fn inverse(&self) -> [DVec3; 3] {
        let [x, y, z] = self.wide_axes();
        let volume = x.dot(y.cross(z));
        [y.cross(z) / volume, z.cross(x) / volume, x.cross(y) / volume]
    }

    /// Local bounds that hold all of a region, with room for rounding.
    pub fn localize(&self, region: &Aabb<D>) -> Aabb<D> {
        let (min, max) = (region.min.widen(), region.max.widen());
        let center = (min + max) * 0.5 - self.center.widen();
        let half = (max - min) * 0.5 + (center.abs() + self.center.widen().abs()) * 1e-6;
        let rows = self.inverse();
        let side = |sign: f64| {
            D::Vector::from_fn(|i| (rows[i].dot(center) + sign * rows[i].abs().dot(half)).clamp(-1e30, 1e30) as f32)
        };
        Aabb { min: side(-1.0), max: side(1.0) }
    }

    #[inline]
    pub fn is_along_an_axis(vector: D::Vector) -> bool {
        is_aligned(vector)
    }
}

#[inline(always)]
fn is_aligned<V: Vector>(vector: V) -> bool {
    let threshold = vector.max_abs() * 3e-7;
    (0..V::N).filter(|&axis| vector[axis].abs() > threshold).count() <= 1
}
