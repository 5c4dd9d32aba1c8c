//! The few small numbers that decide what touches, so that no two phases can disagree.

use wide::f32x4;

use super::{max, min};

/// Rounding, as a share of the largest number in a sum: about eight float spacings.
pub(crate) const ROUNDING: f32 = 1e-6;

/// Two unit normals with at least this dot product are the same surface's: within 0.8 degrees.
pub(crate) const PARALLEL: f32 = 0.9999;

/// The lengths for one move or one pair, all derived from [`Settings::tolerance`](crate::Settings::tolerance).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tolerance {
    /// The largest gap, or overlap, that still counts as touching.
    pub touch: f32,
    /// How deep a cast may sink unnoticed, which lets a shape slide along a surface. At most half of `touch`.
    pub slop: f32,
}

impl Tolerance {
    /// For a shape whose coordinates are at most `max_abs`, and whose smallest half extent is `min_extent`.
    #[inline(always)]
    pub fn new(setting: f32, max_abs: f32, min_extent: f32) -> Self {
        let touch = touch(setting, max_abs);
        // A flat query shape has no extent, and still needs some slop.
        Self { touch, slop: max(0.5 * min(touch, min_extent), 2.0 * f32::EPSILON * max_abs) }
    }

    /// An overlap that is only rounding. It pushes nothing, so resting bodies stay still.
    #[inline(always)]
    pub fn rest(self) -> f32 {
        0.5 * self.slop
    }

    /// A length that is clearly more than touching: how far to step aside to look at a surface.
    #[inline(always)]
    pub fn margin(self) -> f32 {
        4.0 * self.touch
    }
}

/// The setting, widened to four float spacings where the largest coordinate is `max_abs`.
#[inline(always)]
pub(crate) fn touch(setting: f32, max_abs: f32) -> f32 {
    max(setting, 4.0 * f32::EPSILON * max_abs)
}

/// The same for four.
#[inline(always)]
pub(crate) fn touches(setting: f32, max_abs: f32x4) -> f32x4 {
    (max_abs * (4.0 * f32::EPSILON)).fast_max(f32x4::splat(setting))
}

/// A normal is on the front of a one-way thing if it has more than this along the facing. The sides of a box do not.
pub(crate) const FRONT: f32 = 0.1;
