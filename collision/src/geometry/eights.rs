//! A number for each of a polygon's eight corners, in two vectors.

use wide::f32x4;

use super::lanes::largest;

/// A number for each corner, or for the edge that starts there.
pub(super) type Eight = [f32x4; 2];

#[inline(always)]
pub(super) fn eight(half: impl Fn(usize) -> f32x4) -> Eight {
    [half(0), half(1)]
}

#[inline(always)]
pub(super) fn bits(masks: Eight) -> u32 {
    masks[0].to_bitmask() | masks[1].to_bitmask() << 4
}

#[inline(always)]
pub(super) fn at(values: &Eight, index: usize) -> f32 {
    values[index / 4 % 2].as_array()[index % 4]
}

#[inline(always)]
pub(super) fn to_next([first, second]: Eight) -> Eight {
    let ([a, b, c, d], [e, f, g, h]) = (first.to_array(), second.to_array());
    [f32x4::from_array([b, c, d, e]) - first, f32x4::from_array([f, g, h, a]) - second]
}

/// No corner is farther than this from zero.
#[inline(always)]
pub(super) fn size_of_corners(x: Eight, y: Eight) -> f32 {
    largest((x[0].abs() + y[0].abs()).fast_max(x[1].abs() + y[1].abs()))
}

/// The place of the greatest, unless another is within an error of it.
#[inline(always)]
pub(super) fn sole_greatest(values: Eight, error: f32) -> Option<usize> {
    let least = f32x4::splat(largest(values[0].fast_max(values[1])) - error);
    let best = bits(eight(|half| values[half].simd_ge(least)));
    best.is_power_of_two().then_some(best.trailing_zeros() as usize)
}
