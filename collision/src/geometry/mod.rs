//! Exact tests between two convex shapes. Nothing here knows of worlds, and no test allocates.
//!
//! Every shape is a core with a radius round it. Most pairs of cores have a closed form. The others, and any pair that
//! a closed form declines, take the general test: [`gjk`] for a distance, then [`epa`] for a depth.

mod aligned;
mod ball_cast;
mod box_faces;
mod boxes;
mod cast;
mod convex;
mod corner;
mod cylinders;
mod edges;
mod eights;
mod epa;
mod estimate;
mod gjk;
mod hull;
mod lanes;
mod planes;
mod polygons;
mod prisms;
mod ray;
mod segments;
mod support;
#[cfg(all(test, feature = "dim2", feature = "dim3"))]
pub(crate) mod tests;
mod triangles;
mod turned;

use glam::DVec3;

pub(crate) use aligned::{FourRounded, FourSeparations, Rounded, aligned};
pub(crate) use cast::{Impact, first_touch, impact, impact_by, impact_given};
pub(crate) use convex::{Convex, Core};
pub(crate) use corner::Corner;
pub(crate) use edges::{Edges, PolygonPart};
pub(crate) use estimate::estimate_planes;
pub(crate) use hull::Hull;
pub(crate) use lanes::{Boxes, Shear, Simplices, Slabs, ones};
pub(crate) use planes::{Plane, project};
pub(crate) use ray::{Ray, RayHit};
pub(crate) use turned::{FourTurned, TurnedBox};

use self::segments::Triangle;
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, VectorOps, max};

/// Cores nearer than this share of their size are touching, as far as double precision can tell.
const TOUCHING: f64 = 1e-11;

/// How two shapes stand to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Separation<D: Dim> {
    /// The distance between them, or minus the shortest move that parts them.
    pub gap: f32,
    /// From the first toward the second.
    pub normal: D::Vector,
    /// Midway between the two surfaces.
    pub point: D::Vector,
}

/// Takes the separation of two parts, and gives the gap within which others are still of interest.
pub(crate) type VisitSeparation<'a, D> = &'a mut dyn FnMut(Separation<D>) -> f32;

impl<D: Dim> Separation<D> {
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    #[inline(always)]
    pub fn moved(self, by: D::Vector) -> Self {
        Self { point: self.point + by, ..self }
    }
}

/// The separation of `a`, moved by `shift`, from `b`. On a tie, `a` is the one on the negative side.
#[inline]
pub(crate) fn separation<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Separation<D> {
    separation_within(a, shift, b, f32::INFINITY)
}

/// The same if the gap is at most `range`. Otherwise it is quicker, and gives some direction along which the gap is
/// beyond `range`, the gap along that, and a rough point.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline)]
pub(crate) fn separation_within<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>, range: f32) -> Separation<D> {
    match (a.as_rounded(), b.as_rounded()) {
        (Some(a), Some(b)) => a.separation(shift, &b),
        _ => unaligned(a, shift, b, max(range, 0.0)),
    }
}

fn unaligned<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>, range: f32) -> Separation<D> {
    if let (Core::Hull { frame, hull }, Core::Hull { frame: other_frame, hull: other }) = (&a.core, &b.core) {
        let found = hull::along_anchors((frame, hull), shift, (other_frame, other));
        let gap = found.gap - a.radius - b.radius;
        if gap > range {
            return Separation { gap, ..found };
        }
    }
    of_cores(a, shift, b, range)
}

#[inline(never)]
fn of_cores<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>, range: f32) -> Separation<D> {
    // A level's triangles are the commonest, and none of the first tests takes them.
    if !(D::N == 3 && (matches!(a.core, Core::Simplex(_)) || matches!(b.core, Core::Simplex(_))))
        && let Some(found) = of_solids(a, shift, b)
    {
        return found;
    }
    // A little farther, so that a gap beyond the range is still beyond it in single precision.
    let (shift, range) =
        (shift.widen(), f64::from(range * (1.0 + ROUNDING)) + f64::from(a.radius) + f64::from(b.radius));
    closed_form(a, shift, b, range).unwrap_or_else(|| gjk::between(a, shift, b, range)).rounded(a.radius, b.radius)
}

#[inline(always)]
fn of_solids<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Option<Separation<D>> {
    let of_ball = match (a.as_point(), b.as_point()) {
        (Some(center), _) => to_point(b, center.widen() + shift.widen(), -1.0).map(Between::flipped),
        (_, Some(center)) => to_point(a, center.widen() - shift.widen(), 1.0)
            .map(|found| Between { on_a: found.on_a + shift.widen(), ..found }),
        _ => None,
    };
    let found = of_ball.or_else(|| if D::N == 3 { cylinders::between(a, shift.widen(), b) } else { None });
    found.map(|found| found.rounded(a.radius, b.radius)).or_else(|| corner::between(a, shift, b))
}

/// For a box, or in 2D a polygon or a segment. `tie` is the sign of the normal toward a point at a box's centre.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn to_point<D: Dim>(shape: &Convex<D>, point: DVec3, tie: f64) -> Option<Between> {
    match &shape.core {
        Core::Hull { frame, hull } if D::N == 2 => hull.to_point(frame, point),
        Core::Simplex(_) if D::N == 2 => shape.as_segment(DVec3::ZERO)?.to_point(point),
        _ => Some(boxes::Oriented::of(shape, DVec3::ZERO)?.to_point::<D>(point, tie)),
    }
}

#[inline(always)]
fn closed_form<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>, range: f64) -> Option<Between> {
    // If either core is a segment, it goes first.
    let (segment, other, other_shift, is_swapped) = match a.as_segment(shift) {
        Some(segment) => (Some(segment), b, DVec3::ZERO, false),
        None => (b.as_segment(DVec3::ZERO), a, shift, true),
    };
    let polygons = || if D::N == 2 { polygons::between(a, shift, b, range) } else { None };
    let Some(segment) = segment else {
        let others = || if D::N == 2 { polygons() } else { triangles::between(a, shift, b, range) };
        return boxes::between(a, shift, b).or_else(others);
    };
    let found = if let Some(other) = other.as_segment(other_shift) {
        segment.to_segment(&other)
    } else if let (Core::Simplex([p, q, r]), 3) = (&other.core, D::N) {
        segment.to_triangle(&Triangle::new([p, q, r], other_shift), range)
    } else if let Some(other) = boxes::Oriented::of(other, other_shift) {
        let by_side = if D::N == 2 { other.to_side_of(&segment) } else { None };
        by_side.or_else(|| other.to_segment::<D>(&segment, if is_swapped { 1.0 } else { -1.0 })).map(Between::flipped)
    } else {
        None
    };
    found.map(|found| if is_swapped { found.flipped() } else { found }).or_else(polygons)
}

/// The separation of two cores, in double precision.
#[derive(Clone, Copy, Debug)]
struct Between {
    gap: f64,
    normal: DVec3,
    on_a: DVec3,
}

impl Between {
    #[inline(always)]
    fn flipped(self) -> Self {
        Self { gap: self.gap, normal: -self.normal, on_a: self.on_a + self.normal * self.gap }
    }

    /// With a radius round each core.
    #[inline(always)]
    fn rounded<D: Dim>(self, radius_a: f32, radius_b: f32) -> Separation<D> {
        // Adding this rounds away the last dozen bits, so that a normal along an axis has exact zeros on the others.
        const COARSE: f64 = 12_288.0;
        let (of_a, of_b) = (f64::from(radius_a), f64::from(radius_b));
        Separation {
            gap: (self.gap - of_a - of_b) as f32,
            normal: D::Vector::narrow(self.normal + COARSE - COARSE),
            point: D::Vector::narrow(self.on_a + self.normal * ((self.gap + of_a - of_b) * 0.5)),
        }
    }
}
