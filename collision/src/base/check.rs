//! The checks that numbers pass on their way into a world.

use super::{Dim, Error, Pose, Result, Vector, VectorOps, limits};

#[inline]
pub(crate) fn point<V: Vector>(what: &'static str, value: V) -> Result<V> {
    require(value.within(limits::COORDINATE), what, "finite and within 1e9 on each axis", value)
}

#[inline(always)]
pub(crate) fn velocity<V: Vector>(value: V) -> Result<V> {
    require(value.within(limits::SPEED), "velocity", "finite and within 1e12 on each axis", value)
}

pub(crate) fn size(what: &'static str, value: f32) -> Result<f32> {
    require(value.is_finite() && value > 0.0, what, "finite and positive", value)?;
    require((1e-9..=limits::COORDINATE).contains(&value), what, "from 1e-9 to 1e9", value)
}

pub(crate) fn sizes<V: Vector>(what: &'static str, value: V) -> Result<V> {
    (0..V::N).try_for_each(|axis| size(what, value[axis]).map(drop)).map(|()| value)
}

pub(crate) fn distance(what: &'static str, value: f32) -> Result<f32> {
    require((0.0..=limits::COORDINATE).contains(&value), what, "from 0 to 1e9", value)
}

/// Gives the unit vector.
pub(crate) fn direction<V: Vector>(what: &'static str, value: V) -> Result<V> {
    value.unit().ok_or_else(|| Error::invalid(what, "finite and not zero", value))
}

pub(crate) fn rotation<D: Dim>(value: D::Rotation) -> Result<D::Rotation> {
    require(D::is_rotation(value), "rotation", "a finite angle, or a finite quaternion that is not zero", value)
}

pub(crate) fn pose<D: Dim>(pose: Pose<D>) -> Result<Pose<D>> {
    Ok(Pose { position: point("position", pose.position)?, rotation: rotation::<D>(pose.rotation)? })
}

pub(crate) fn layer(value: u32) -> Result<u32> {
    require(value != 0, "layer", "non-zero", value)
}

pub(crate) fn count(what: &'static str, got: u64, limit: u64) -> Result<()> {
    if got <= limit { Ok(()) } else { Err(Error::Limit { what, limit, got }) }
}

#[inline(always)]
pub(crate) fn require<T: std::fmt::Debug>(holds: bool, what: &'static str, rule: &'static str, value: T) -> Result<T> {
    if holds { Ok(value) } else { Err(Error::invalid(what, rule, value)) }
}
