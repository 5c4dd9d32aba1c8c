//! Support points: the point of a core that lies farthest in a direction.

use glam::DVec3;
use wide::f32x4;

use super::{Convex, Core, Hull};
use crate::base::{Dim, Placement, Vector, VectorOps};

/// A core, moved, and made ready to be asked many times.
pub(super) struct Support<'a, D: Dim> {
    /// A hull's anchor in its place. For any other core, the shift.
    origin: DVec3,
    axes: [DVec3; 3],
    /// The transpose of the axes, which takes a direction into their frame.
    rows: [f32x4; 3],
    core: &'a Core<'a, D>,
    hull: Option<&'a Hull<D>>,
}

impl<'a, D: Dim> Support<'a, D> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(shape: &'a Convex<'a, D>, shift: DVec3) -> Self {
        let core = &shape.core;
        let Core::Hull { frame, hull } = core else {
            return Self { origin: shift, axes: [DVec3::ZERO; 3], rows: [f32x4::ZERO; 3], core, hull: None };
        };
        let axes = frame.wide_axes();
        let row = |i: usize| {
            f32x4::from_array(std::array::from_fn(
                |axis| if axis < D::N && i < D::N { frame.axis(axis)[i] } else { 0.0 },
            ))
        };
        let origin = place::<D>(frame.center.widen() + shift, &axes, hull.anchor);
        Self { origin, axes, rows: [row(0), row(1), row(2)], core, hull: Some(hull) }
    }

    /// A point near its middle. It may be outside a hull.
    #[inline(always)]
    pub fn middle(&self) -> DVec3 {
        match self.core {
            Core::Hull { .. } => self.origin,
            Core::Aligned(bounds) => self.origin + bounds.center().widen(),
            Core::Box { frame: Placement { center, .. }, .. } | Core::Cylinder { center, .. } => {
                self.origin + center.widen()
            }
            Core::Simplex([a, b, c]) => self.origin + ((*a + *b + *c) / 3.0).widen(),
        }
    }

    /// The direction must be in the range of single precision. A hull's corner is chosen in that, and placed in double.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn toward(&self, direction: DVec3) -> DVec3 {
        let Some(hull) = self.hull else { return self.origin + of_simple_core(self.core, direction) };
        let along = |i: usize| self.rows[i] * direction[i] as f32;
        let local = (1..D::N).fold(along(0), |sum, i| sum + along(i)).to_array();
        place::<D>(self.origin, &self.axes, hull.farthest(D::Vector::from_fn(|axis| local[axis])))
    }
}

#[inline(always)]
fn place<D: Dim>(origin: DVec3, axes: &[DVec3; 3], local: D::Vector) -> DVec3 {
    (0..D::N).fold(origin, |sum, i| sum + axes[i] * f64::from(local[i]))
}

#[inline(never)]
fn of_simple_core<D: Dim>(core: &Core<D>, direction: DVec3) -> DVec3 {
    let toward = |edge: DVec3| if edge.dot(direction) < 0.0 { -edge } else { edge };
    match core {
        Core::Aligned(bounds) => DVec3::select(direction.cmplt(DVec3::ZERO), bounds.min.widen(), bounds.max.widen()),
        Core::Box { frame, half, .. } => (0..D::N).fold(frame.center.widen(), |sum, i| {
            let axis = frame.axis(i).widen();
            sum + axis * f64::from(half[i]).copysign(axis.dot(direction) + 0.0)
        }),
        Core::Simplex([a, b, c]) => {
            let farther = |p: DVec3, q: DVec3| if (q - p).dot(direction) > 0.0 { q } else { p };
            farther(farther(a.widen(), b.widen()), c.widen())
        }
        Core::Cylinder { center, axis, radius } if D::N == 3 => {
            let axis = axis.widen();
            let outward = axis.cross(direction).cross(axis).normalize_or_zero();
            center.widen() + toward(axis) + outward * f64::from(*radius)
        }
        Core::Cylinder { .. } | Core::Hull { .. } => {
            unreachable!("2D has no cylinders, and a hull is searched by its caller")
        }
    }
}
