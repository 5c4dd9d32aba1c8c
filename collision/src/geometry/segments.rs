//! Closed forms for the core of a ball or a capsule: against another, and against a triangle.
//!
//! They give `None` where the cores touch or cross. Such a pair has no nearest points to take a normal from.

use glam::DVec3;

use super::{Between, TOUCHING, ones};
use crate::base::{Vector, VectorOps};

/// A segment, which may have no length.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub start: DVec3,
    pub line: DVec3,
}

pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    /// Not of unit length: `area` is its square. In 2D it is the normal of the first edge.
    pub normal: DVec3,
    pub area: f64,
}

impl Triangle {
    #[inline(always)]
    pub fn new<V: Vector>([a, b, c]: [&V; 3], shift: DVec3) -> Self {
        let corners @ [a, b, c] = [a.widen() + shift, b.widen() + shift, c.widen() + shift];
        let normal = (b - a).cross(if V::N == 2 { DVec3::Z } else { c - a });
        Self { corners, normal, area: normal.length_squared() }
    }
}

/// Clamps to between 0 and 1. The NaN of 0 / 0 becomes 0, so segments with no length need no case of their own.
#[inline(always)]
pub(super) fn fraction(value: f64) -> f64 {
    let low = if value > 0.0 { value } else { 0.0 };
    if low < 1.0 { low } else { 1.0 }
}

impl Segment {
    #[inline(always)]
    pub fn moved(self, by: DVec3) -> Self {
        Self { start: self.start + by, ..self }
    }

    /// The fraction of the way along it that is nearest to another segment, and the offset from there to the other.
    /// Parallel segments are nearest in the middle of the stretch that they share.
    #[inline(always)]
    fn nearest(&self, other: &Self) -> (f64, DVec3) {
        let (u, v, r) = (self.line, other.line, other.start - self.start);
        let (uu, uv, vv, ur, vr) = (u.dot(u), u.dot(v), v.dot(v), u.dot(r), v.dot(r));
        let across = uu * vv - uv * uv;
        let guess = if across > 1e-12 * uu * vv {
            fraction((ur * vv - vr * uv) / across)
        } else {
            0.5 * (fraction(ur / uu) + fraction((ur + uv) / uu))
        };
        let on_other = fraction((guess * uv - vr) / vv);
        let on_self = fraction((on_other * uv + ur) / uu);
        (on_self, r + v * on_other - u * on_self)
    }

    /// From a point to the nearest point of it.
    #[inline(always)]
    fn offset_from(&self, point: DVec3) -> DVec3 {
        let offset = self.start - point;
        offset + self.line * fraction(-self.line.dot(offset) / self.line.length_squared())
    }

    /// `scale` is the square of a length that the rounding of `offset` follows.
    #[inline(always)]
    fn parted_by(&self, (along, offset): (f64, DVec3), scale: f64) -> Option<Between> {
        let squared = offset.length_squared();
        (squared > TOUCHING * TOUCHING * (scale + self.line.length_squared())).then(|| {
            let gap = squared.sqrt();
            Between { gap, normal: offset * gap.recip(), on_a: self.start + self.line * along }
        })
    }

    /// In 2D.
    #[inline(always)]
    pub fn to_point(self, point: DVec3) -> Option<Between> {
        let (line, arm) = (self.line.truncate(), (point - self.start).truncate());
        let along = fraction(line.dot(arm) / line.length_squared());
        self.parted_by((along, (arm - line * along).extend(0.0)), 0.0)
    }

    pub fn to_segment(self, other: &Self) -> Option<Between> {
        self.parted_by(self.nearest(other), other.line.length_squared())
    }

    /// If the triangle's plane is beyond `range`, it gives the gap to that.
    #[inline(never)]
    pub fn to_triangle(self, triangle: &Triangle, range: f64) -> Option<Between> {
        let &Triangle { corners, normal, area } = triangle;
        let (ab, ac, start) = (corners[1] - corners[0], corners[2] - corners[0], self.start - corners[0]);
        let (height, rise) = (normal.dot(start), normal.dot(self.line));
        // The point nearest to the plane, and whether it is over the face: on the inner side of ab, bc and ca.
        let along = if rise == 0.0 { 0.5 } else { fraction(-height / rise) };
        let height = height + rise * along;
        let (from_ab, from_ca) = (normal.cross(ab), ac.cross(normal));
        let sides = |point: DVec3, total: f64| {
            let (first, last) = (from_ab.dot(point), from_ca.dot(point));
            DVec3::new(first, total - first - last, last)
        };
        let (at_start, change) = (sides(start, area), sides(self.line, 0.0));
        let scale = ab.length_squared() + ac.length_squared();
        if (at_start + change * along).cmpgt(DVec3::ZERO).all() || height * height > range * range * area {
            return self.parted_by((along, normal * (-height / area)), scale);
        }
        // Otherwise the nearest point is on an edge that some of the segment is outside.
        let is_outside = at_start.cmple(DVec3::ZERO) | (at_start + change).cmple(DVec3::ZERO);
        let mut best = (f64::INFINITY, (0.0, DVec3::ZERO));
        for edge in ones(is_outside.bitmask().into()) {
            let (start, end) = (triangle.corners[edge], triangle.corners[[1, 2, 0][edge]]);
            let edge = Self { start, line: end - start };
            let found =
                if self.line == DVec3::ZERO { (0.0, edge.offset_from(self.start)) } else { self.nearest(&edge) };
            if found.1.length_squared() < best.0 {
                best = (found.1.length_squared(), found);
            }
        }
        self.parted_by(best.1, scale)
    }
}
