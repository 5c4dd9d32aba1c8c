//! A plane between a rounded box and each of four triangles, by alternating projection in single precision.
//!
//! Its normal is only near the best. But the gap along any normal is a lower bound, which is all that callers need.

use wide::f32x4;

use super::Rounded;
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, Wide};

/// A square that is too small to divide by.
const TINY: f32 = 1e-30;

/// Triangles, or segments with their last points repeated.
struct Triangles<D: Dim> {
    corner: Wide<D>,
    edges: [Wide<D>; 2],
    /// The squared lengths of those edges and of the third, and the dot product of the two.
    squares: [f32x4; 3],
    shared: f32x4,
}

/// A quotient, kept between 0 and 1.
#[inline(always)]
fn fraction(of: f32x4, whole: f32x4) -> f32x4 {
    of.fast_max(f32x4::ZERO).fast_min(whole) / (whole + TINY)
}

impl<D: Dim> Triangles<D> {
    #[inline(always)]
    fn new([a, b, c]: [Wide<D>; 3]) -> Self {
        let (ab, ac, bc) = (b - a, c - a, c - b);
        Self { corner: a, edges: [ab, ac], squares: [ab.dot(ab), ac.dot(ac), bc.dot(bc)], shared: ab.dot(ac) }
    }

    /// The point of each that is nearest to its own point.
    #[inline(always)]
    fn nearest(&self, points: Wide<D>) -> Wide<D> {
        let &Self { corner, edges: [ab, ac], squares: [of_ab, of_ac, of_bc], shared } = self;
        let (on_ab, on_ac) = ((points - corner).dot(ab), (points - corner).dot(ac));
        // On each edge: the fraction along it, and the squared distance from there less that from the corner.
        let on_edge = |on: f32x4, square: f32x4| {
            let along = fraction(on, square);
            (along, along * (along * square - on - on))
        };
        let ((u, first), (v, second)) = (on_edge(on_ab, of_ab), on_edge(on_ac, of_ac));
        let (w, third) = on_edge(on_ac - on_ab - shared + of_ab, of_bc);
        let is_third = (third + of_ab - on_ab - on_ab).simd_lt(first.fast_min(second));
        let mut u = is_third.select(f32x4::ONE - w, u & first.simd_le(second));
        let mut v = is_third.select(w, v & first.simd_gt(second));
        if D::N == 3 {
            let area = of_ab * of_ac - shared * shared;
            let (of_u, of_v) = (of_ac * on_ab - shared * on_ac, of_ab * on_ac - shared * on_ab);
            let is_over = of_u.simd_gt(f32x4::ZERO) & of_v.simd_gt(f32x4::ZERO) & (of_u + of_v).simd_lt(area);
            (u, v) = (is_over.select(of_u / area, u), is_over.select(of_v / area, v));
        }
        corner + ab * u + ac * v
    }
}

/// Unit normals from a shape at a position toward triangles, and a little less than the gap along each. Where it finds
/// no normal, that is zero and the gap is minus infinity.
#[inline(always)]
pub(crate) fn estimate_planes<D: Dim>(shape: &Rounded<D>, at: D::Vector, corners: [Wide<D>; 3]) -> (Wide<D>, f32x4) {
    let (center, half) = (Wide::splat(shape.core.center()), Wide::<D>::splat(shape.core.size() * 0.5));
    let at = Wide::splat(at);
    let (a, b, c) = (corners[0] - at - center, corners[1] - at - center, corners[2] - at - center);
    let triangles = Triangles::new([a, b, c]);
    let on_core =
        triangles.nearest(Wide::splat(D::Vector::ZERO)).zip(half, |at, half| at.fast_max(-half).fast_min(half));
    let offset = triangles.nearest(on_core) - on_core;
    let squared = offset.dot(offset);
    let normal = offset * (f32x4::ONE / squared.sqrt());
    let (reach, [of_ab, of_ac, _]) = (half.zip(normal, |half, way| half.copysign(way)).dot(normal), triangles.squares);
    let error = ((a.dot(a) + of_ab + of_ac + center.dot(center)).sqrt() + reach) * (2.0 * ROUNDING);
    let gap = a.dot(normal).fast_min(b.dot(normal)).fast_min(c.dot(normal)) - reach - error - shape.radius;
    let is_found = squared.simd_gt(f32x4::splat(TINY)) & squared.simd_lt(f32x4::splat(1.0 / TINY));
    (normal.zip(normal, |way, _| way & is_found), is_found.select(gap, f32x4::splat(f32::NEG_INFINITY)))
}
