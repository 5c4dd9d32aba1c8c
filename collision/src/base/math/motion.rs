//! Keeping motions within the limits, and turning them into velocities.

use super::{Vector, VectorOps, max, min};
use crate::base::limits;

/// A motion cut short where it would leave the range of coordinates.
#[inline]
pub(crate) fn within_world<V: Vector>(from: V, motion: V) -> V {
    if (from + motion).within(limits::COORDINATE) {
        return motion;
    }
    let room =
        |i: usize| if motion[i] == 0.0 { 1.0 } else { (limits::COORDINATE.copysign(motion[i]) - from[i]) / motion[i] };
    motion * V::from_fn(room).smallest().clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn clamped<V: Vector>(vector: V, limit: f32) -> V {
    vector.min(V::splat(limit)).max(V::splat(-limit))
}

/// The velocity that makes a motion in a step.
pub(crate) fn velocity_for<V: Vector>(motion: V, dt: f32) -> V {
    if dt > 0.0 { clamped(motion / dt, limits::SPEED) } else { V::ZERO }
}

/// A velocity less what a push took from it in a step.
#[inline]
pub(crate) fn slowed<V: Vector>(velocity: V, push: V, dt: f32) -> V {
    let against = -velocity.dot(push) / max(push.dot(push), 1e-30);
    velocity + push * min(max(against, 0.0), 1.0 / max(dt, 1e-30))
}
