//! Closed forms for a triangle and a sharp solid: a box, a cylinder, or a hull whose lowest point is over the face.

use glam::DVec3;

use super::prisms::Prism;
use super::segments::Triangle;
use super::support::Support;
use super::{Between, Convex, Core, TOUCHING};
use crate::base::Dim;
use crate::base::tolerance::ROUNDING;

/// How far a direction is tilted to choose among the points of a level edge or face. Single precision must notice it.
const TILT: f64 = 1e-5;

/// The separation of two cores, if just one is a triangle. Beyond `range`, the gap may be short.
#[inline(always)]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>, range: f64) -> Option<Between> {
    match (&a.core, &b.core) {
        (Core::Simplex(_), Core::Simplex(_)) => None,
        (Core::Simplex(corners), _) => to_triangle(b, DVec3::ZERO, corners, shift, range).map(Between::flipped),
        (_, Core::Simplex(corners)) => to_triangle(a, shift, corners, DVec3::ZERO, range),
        _ => None,
    }
}

#[inline(never)]
fn to_triangle<D: Dim>(
    shape: &Convex<D>,
    shift: DVec3,
    [a, b, c]: &[D::Vector; 3],
    triangle_shift: DVec3,
    range: f64,
) -> Option<Between> {
    let triangle = Triangle::new([a, b, c], triangle_shift);
    match Prism::of(shape, shift) {
        Some(prism) => prism.to_triangle(triangle.corners, range),
        None => from_face(&triangle, &Support::new(shape, shift), range).map(Between::flipped),
    }
}

fn from_face<D: Dim>(triangle: &Triangle, other: &Support<D>, range: f64) -> Option<Between> {
    let &Triangle { corners, normal: face, area } = triangle;
    let face = (area > 0.0).then(|| face * area.sqrt().recip())?;
    let (top, bottom) = (other.toward(face), other.toward(-face));
    let middle = 0.5 * (top + bottom);
    let height = face.dot(middle - corners[0]);
    let (normal, mut lowest) = if height < 0.0 { (-face, top) } else { (face, bottom) };
    let (gap, arm) = (normal.dot(lowest - corners[0]), (middle - lowest).length());
    let from = |lowest: DVec3| Between { gap, normal, on_a: lowest - normal * gap };
    if gap > range {
        return Some(from(lowest));
    }
    // No shorter move parts them if the line from that point to the middle would still pass through the triangle.
    // Such a move takes the line aside by less than the depth, and the plane at most twice the depth up its height.
    let depth = (-gap).max(0.0);
    (height.abs() > depth).then_some(())?;
    let needed = depth * (1.0 + 2.0 * arm / (height.abs() - gap)) + f64::from(ROUNDING) * arm;
    let inward: [_; 3] = std::array::from_fn(|edge| face.cross(corners[(edge + 1) % 3] - corners[edge]).normalize());
    // Of a level edge or face, the point that is farthest in from the nearest side gets a try too.
    for _ in 0..2 {
        let rooms = DVec3::from_array(std::array::from_fn(|edge| inward[edge].dot(lowest - corners[edge])));
        if rooms.min_element() > needed {
            return Some(from(lowest));
        }
        lowest = other.toward(inward[rooms.min_position()] * TILT - normal);
        (normal.dot(lowest - corners[0]) - gap <= TOUCHING * arm).then_some(())?;
    }
    None
}
