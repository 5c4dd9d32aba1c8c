//! In 2D, a corner against the side of a box, which is how most turned shapes meet a wall.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use glam::{DVec2, DVec3, Vec2Swizzles};
use wide::f32x4;

use super::boxes::Oriented;
use super::eights::{bits, eight, size_of_corners};
use super::lanes::largest;
use super::polygons::Polygon;
use super::{Between, Convex, Core};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, VectorOps};

/// `None` unless one corner of one shape is nearest, and is squarely over a side of the other.
#[inline(always)]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>) -> Option<Between> {
    // The larger of two boxes is the wall. A circle and a polyline's segment have quicker tests.
    let size_as_wall = |shape: &Convex<D>| match shape.core {
        Core::Aligned(bounds) if shape.radius == 0.0 => Some(bounds.size().smallest()),
        Core::Box { half, .. } => Some(2.0 * half.smallest()),
        Core::Aligned(_) => None,
        Core::Simplex(_) if shape.radius == 0.0 => None,
        _ => Some(0.0),
    };
    match size_as_wall(a)?.total_cmp(&size_as_wall(b)?) {
        Ordering::Greater => over_side(a, shift, b),
        Ordering::Less => {
            let found = over_side(b, -shift, a)?.flipped();
            Some(Between { on_a: found.on_a + shift, ..found })
        }
        Ordering::Equal => None,
    }
}

#[inline(never)]
fn over_side<D: Dim>(wall: &Convex<D>, shift: DVec3, shape: &Convex<D>) -> Option<Between> {
    let (Oriented { center, axes, half }, polygon) = (Oriented::of(wall, shift)?, Polygon::of(shape)?);
    let [center, x, y, half] = [center, axes[0], axes[1], half].map(DVec3::truncate);
    let is_square = !matches!(shape.core, Core::Hull { .. });
    let middle = polygon.origin + (polygon.axes[0] + polygon.axes[1]) * (0.5 * f64::from(is_square)) - center;
    let outside = DVec2::new(middle.dot(x), middle.dot(y)).abs() - half;
    // A small box is far from the middle of a large polygon, and meets one of its sides.
    (outside.min_element() < half.min_element()).then_some(())?;
    let (side, half) = select_unpredictable(outside.y > outside.x, (y, half.yx()), (x, half));
    let normal = side * 1f64.copysign(middle.dot(side)) + 0.0;

    let [u, v] = polygon.axes.map(|axis| -axis.dot(normal) as f32);
    let depths = eight(|half| polygon.x[half] * u + polygon.y[half] * v);
    let deepest = largest(depths[0].fast_max(depths[1]));
    let scale = (polygon.axes[0].abs() + polygon.axes[1].abs()).element_sum() as f32;
    let error = ROUNDING * scale * size_of_corners(polygon.x, polygon.y);
    // A segment's third and fourth corners repeat its first two.
    let count = if matches!(shape.core, Core::Simplex(_)) { 2 } else { polygon.count };
    let lowest = bits(eight(|half| depths[half].simd_ge(f32x4::splat(deepest - error)))) & !(!0 << count);
    let corner = polygon.corner(lowest.trailing_zeros() as usize);
    let (height, across) = ((corner - center).dot(normal), (corner - center).perp_dot(normal).abs());
    let (gap, room) = (height - half.x, half.y - across);
    let is_clear = (height > 0.0) & (room > (-gap).max(0.0) + f64::from(ROUNDING) * half.min_element());
    let found = Between { gap, normal: normal.extend(0.0), on_a: (corner - normal * gap).extend(0.0) };
    (is_clear & lowest.is_power_of_two()).then_some(found)
}
