//! The few small numbers that decide what touches, so that no two phases can disagree.

use super::max;

/// Rounding, as a share of the largest number in a sum: about eight float spacings.
pub(crate) const ROUNDING: f32 = 1e-6;

/// Two unit normals with at least this dot product are the same surface's: within 0.8 degrees.
pub(crate) const PARALLEL: f32 = 0.9999;

/// The setting, widened to four float spacings where the largest coordinate is `max_abs`.
#[inline(always)]
pub(crate) fn touch(setting: f32, max_abs: f32) -> f32 {
    max(setting, 4.0 * f32::EPSILON * max_abs)
}

/// A normal is on the front of a one-way thing if it has more than this along the facing. The sides of a box do not.
pub(crate) const FRONT: f32 = 0.1;
