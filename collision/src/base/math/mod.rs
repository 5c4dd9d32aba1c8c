//! The maths that both dimensions share.

mod aabb;
mod choose;
mod dim;
#[cfg(feature = "dim2")]
mod hull2;
#[cfg(feature = "dim3")]
mod hull3;
mod lanes;
mod motion;
mod ops;
mod placement;
mod vector;

pub(crate) use aabb::Aabb;
pub(crate) use choose::{max, min};
pub use dim::*;
pub(crate) use lanes::{Wide, lanes};
pub(crate) use motion::{clamped, slowed, velocity_for, within_world};
pub(crate) use ops::VectorOps;
pub(crate) use placement::Placement;
pub use vector::{Cell, Vector};

mod sealed {
    pub trait Sealed {}
}

/// For `#[inline(always)]` on a closure, which is allowed only where it is an argument.
#[inline(always)]
pub(crate) fn inlined<F>(closure: F) -> F {
    closure
}

/// A value for each axis, and the default for z in 2D. `array::from_fn` is not always inlined.
#[inline(always)]
pub(crate) fn per_axis<D: Dim, T: Default>(value: impl Fn(usize) -> T) -> [T; 3] {
    [value(0), value(1), if D::N == 3 { value(2) } else { T::default() }]
}

/// Turns -0 into 0, for vectors that users will print or compare.
#[inline(always)]
pub(crate) fn tidy<V: Vector>(vector: V) -> V {
    vector + V::ZERO
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct Pose<D: Dim> {
    /// In world units.
    pub position: D::Vector,
    /// About the position.
    pub rotation: D::Rotation,
}

impl<D: Dim> Pose<D> {
    /// Unrotated, at a position.
    pub fn at(position: impl Into<D::Vector>) -> Self {
        Self { position: position.into(), rotation: D::IDENTITY }
    }

    /// Sets the rotation.
    pub fn rotated(self, rotation: D::Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// A fraction of the way to another, turning the shorter way round. Both ends are exact.
    pub(crate) fn blend(self, to: Self, fraction: f32) -> Self {
        if fraction >= 1.0 {
            return to;
        }
        let turns = self.rotation != to.rotation && fraction > 0.0;
        Self {
            position: self.position + (to.position - self.position) * fraction,
            rotation: if turns { D::blend(self.rotation, to.rotation, fraction) } else { self.rotation },
        }
    }
}
