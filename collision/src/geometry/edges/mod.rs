//! The separating axis test in single precision, for 2D cores of up to eight corners. All the edges are tried at once.
//!
//! Where rounding could have changed the choice of edge, the answer is `None`, and the general test settles it.

mod four;

use std::hint::select_unpredictable;

use glam::Vec2;
use wide::f32x4;

use super::eights::{Eight, at, bits, eight, size_of_corners, sole_greatest, to_next};
use super::lanes::largest;
use super::polygons::Polygon;
use super::{Convex, Core, Separation, VisitSeparation};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Placement, Vector, VectorOps, max, min, prefetch, tidy};

/// A polygon's corners from its origin, and its outward normals, in the world's axes.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Edges {
    x: Eight,
    y: Eight,
    normal_x: Eight,
    normal_y: Eight,
    /// How far each edge's line is from the origin. Huge for an edge with no length, so that it is never the best.
    reach: Eight,
    origin: Vec2,
    /// No corner is farther than this from the origin.
    size: f32,
    radius: f32,
    /// Whether its corners all fit in the first four lanes.
    is_small: bool,
}

impl Edges {
    /// Those of a 2D shape that will be tested several times, if it has few enough.
    #[inline(always)]
    pub fn of<D: Dim>(shape: &Convex<D>) -> Option<Self> {
        let edges = match shape.core {
            _ if D::N == 3 => return None,
            Core::Box { frame, half, square: true } => Self::of_turned_box(&frame, half),
            _ => Self::of_polygon(&Polygon::of(shape)?),
        };
        Some(Self { radius: shape.radius, ..edges })
    }

    /// From its centre. Its axes are its normals, so it needs no root.
    #[inline(always)]
    fn of_turned_box<D: Dim>(frame: &Placement<D>, half: D::Vector) -> Self {
        let (u, width, height) = (frame.axis(0), half[0], half[1]);
        let turned = |x: f32x4, y: f32x4| [x * u[0] - y * u[1], x * u[1] + y * u[0]];
        let [x, y] = turned([-width, width, width, -width].into(), [-height, -height, height, height].into());
        let [normal_x, normal_y] = turned([0.0, 1.0, 0.0, -1.0].into(), [-1.0, 0.0, 1.0, 0.0].into());
        let then_first = |four: f32x4| [four, f32x4::splat(four.as_array()[0])];
        Self {
            x: then_first(x),
            y: then_first(y),
            normal_x: [normal_x, f32x4::ZERO],
            normal_y: [normal_y, f32x4::ZERO],
            reach: [[height, width, height, width].into(), f32x4::splat(f32::MAX)],
            origin: Vec2::new(frame.center[0], frame.center[1]),
            size: width + height,
            radius: 0.0,
            is_small: true,
        }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn of_polygon(polygon: &Polygon) -> Self {
        let (u, v, winding) = (polygon.axes[0].as_vec2(), polygon.axes[1].as_vec2(), polygon.winding() as f32);
        let turn = |x: Eight, y: Eight, i: usize| eight(|half| x[half] * u[i] + y[half] * v[i]);
        let (x, y) = (turn(polygon.x, polygon.y, 0), turn(polygon.x, polygon.y, 1));
        let (local_x, local_y) = (to_next(polygon.x), to_next(polygon.y));
        let (along_x, along_y) = (turn(local_x, local_y, 0), turn(local_x, local_y, 1));
        let squared = eight(|half| along_x[half] * along_x[half] + along_y[half] * along_y[half]);
        let is_edge = eight(|half| squared[half].simd_gt(f32x4::splat(1e-30)));
        let scale = eight(|half| is_edge[half] & (f32x4::splat(winding) / squared[half].sqrt()));
        let (normal_x, normal_y) =
            (eight(|half| along_y[half] * scale[half]), eight(|half| -along_x[half] * scale[half]));
        let reach = |half: usize| normal_x[half] * x[half] + normal_y[half] * y[half];
        Self {
            x,
            y,
            normal_x,
            normal_y,
            reach: eight(|half| is_edge[half].select(reach(half), f32x4::splat(f32::MAX))),
            origin: polygon.origin.as_vec2(),
            size: size_of_corners(x, y),
            is_small: polygon.count <= 4,
            radius: 0.0,
        }
    }

    /// Those of a box along the axes, from its lowest corner. It may be flat on one.
    #[inline(always)]
    pub fn of_box<V: Vector>(size: V, radius: f32) -> Self {
        let (width, height, none) = (size[0], size[1], f32x4::splat(f32::MAX));
        let four = |values: [f32; 4]| [values.into(), f32x4::ZERO];
        let is_edge = f32x4::from_array([width, height, width, height]).simd_gt(f32x4::ZERO);
        Self {
            x: four([0.0, width, width, 0.0]),
            y: four([0.0, 0.0, height, height]),
            normal_x: four([0.0, 1.0, 0.0, -1.0]),
            normal_y: four([-1.0, 0.0, 1.0, 0.0]),
            reach: [is_edge.select([0.0, width, height, 0.0].into(), none), none],
            origin: Vec2::ZERO,
            size: width + height,
            radius,
            is_small: true,
        }
    }

    #[inline(always)]
    pub fn moved<V: Vector>(self, by: V) -> Self {
        Self { origin: self.origin + Vec2::new(by[0], by[1]), ..self }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.x);
        prefetch(&self.normal_y);
        prefetch(&self.size);
    }

    /// As [`separation_within`](super::separation_within), but only as exact as single precision at their place, and
    /// `None` for a tie.
    #[inline(never)]
    pub fn separation<D: Dim>(&self, shift: D::Vector, other: &Self, range: f32) -> Option<Separation<D>> {
        let origin = self.origin + Vec2::new(shift[0], shift[1]);
        let (offset, radii) = (other.origin - origin, self.radius + other.radius);
        let best = BestEdge::of([self, other], offset);
        let BestEdge { is_second, edge, gap, error, .. } = best;
        let found = |gap: f32, normal: Vec2, on_reference: Vec2| {
            let point = on_reference + normal * (0.5 * gap);
            let (normal, point) = select_unpredictable(is_second, (-normal, point + offset), (normal, point));
            let point = origin + (point + normal * (0.5 * (self.radius - other.radius)));
            // Platforms differ in which zero is the greater, and adding one leaves only the positive.
            Some(Separation { gap: gap - radii + 0.0, normal: tidied(normal), point: tidied(point) })
        };
        let (reference, incident, offset) =
            select_unpredictable(is_second, (other, self, -offset), (self, other, offset));
        let (outward, start) = (reference.normal(edge), reference.corner(edge));
        if gap - error > (range + radii) * (1.0 + ROUNDING) {
            return found(gap - error, outward, start);
        }
        let is_alone = best.is_alone([self, other], outward)?;

        // The incident's lowest corner, or its lowest side, as a stretch along the edge.
        let (tangent, depths) = (outward.perp(), incident.corners_along(-outward));
        let lowest = f32x4::splat(largest(depths[0].fast_max(depths[1])) - error);
        let (places, none) = (incident.corners_along(tangent), f32x4::splat(f32::MIN));
        let farthest = |places: Eight| {
            let [first, second] = eight(|half| depths[half].simd_ge(lowest).select(places[half], none));
            largest(first.fast_max(second))
        };
        let (from, length) = ((offset - start).dot(tangent), (reference.corner(edge + 1) - start).dot(tangent));
        let (low, high) = (from - farthest([-places[0], -places[1]]), from + farthest(places));
        let within = |place: f32| min(max(place, min(length, 0.0)), max(length, 0.0));
        let nearest = 0.5 * (within(low) + within(high));
        let beyond = min(max(nearest, low), high) - nearest;
        if beyond == 0.0 {
            return found(gap, outward, start + tangent * nearest);
        }
        // The nearest points can be trusted to be two corners only if no edge that is nearly in line was as good.
        (gap > 0.0 && is_alone).then_some(())?;
        let (normal, gap) = (outward * gap + tangent * beyond).normalize_and_length();
        found(gap, normal, start + tangent * nearest)
    }

    /// The same for a circle, which is nearest to the edge that its centre is farthest beyond.
    #[inline(never)]
    pub fn circle_separation<D: Dim>(&self, center: D::Vector, radius: f32) -> Option<Separation<D>> {
        let arm = Vec2::new(center[0], center[1]) - self.origin;
        let along = self.along(arm);
        let heights = eight(|half| along[half] - self.reach[half]);
        let edge = sole_greatest(heights, ROUNDING * max(self.size, arm.max_abs()))?;
        let highest = at(&heights, edge);
        let [start, end] = [self.corner(edge), self.corner(edge + 1)];
        let (before, past) = ((arm - start).dot(end - start) < 0.0, (arm - end).dot(end - start) > 0.0);
        let by_edge = (self.normal(edge), highest);
        let by_corner = (arm - select_unpredictable(before, start, end)).normalize_and_length();
        let (normal, gap) = select_unpredictable((before | past) & (highest > 0.0), by_corner, by_edge);
        let normal = tidied::<D::Vector>(normal);
        let gap = gap - self.radius - radius;
        Some(Separation { gap, normal, point: center - normal * (radius + 0.5 * gap) })
    }

    #[inline(always)]
    fn corner(&self, index: usize) -> Vec2 {
        Vec2::new(at(&self.x, index), at(&self.y, index))
    }

    #[inline(always)]
    pub(super) fn normal(&self, edge: usize) -> Vec2 {
        Vec2::new(at(&self.normal_x, edge), at(&self.normal_y, edge))
    }

    #[inline(always)]
    fn corners_along(&self, vector: Vec2) -> Eight {
        eight(|half| self.x[half] * vector.x + self.y[half] * vector.y)
    }

    #[inline(always)]
    fn along(&self, vector: Vec2) -> Eight {
        eight(|half| self.normal_x[half] * vector.x + self.normal_y[half] * vector.y)
    }

    /// The gap from each edge's line to another polygon, whose origin is at an offset.
    #[inline(always)]
    fn gaps(&self, other: &Self, offset: Vec2) -> Eight {
        let mut least = [f32x4::splat(f32::MAX); 2];
        for half in 0..2 - usize::from(other.is_small) {
            for (&x, &y) in other.x[half].as_array().iter().zip(other.y[half].as_array()) {
                let heights = self.along(Vec2::new(x, y));
                least = eight(|half| least[half].fast_min(heights[half]));
            }
        }
        let apart = self.along(offset);
        eight(|half| least[half] + apart[half] - self.reach[half])
    }

    /// The edge that faces most squarely against a direction.
    #[inline(always)]
    pub(super) fn facing(&self, direction: Vec2) -> usize {
        let (against, huge) = (self.along(-direction), f32x4::splat(f32::MAX));
        let against = eight(|half| against[half] - (huge & self.reach[half].simd_eq(huge)));
        let most = f32x4::splat(largest(against[0].fast_max(against[1])));
        bits(eight(|half| against[half].simd_eq(most))).trailing_zeros() as usize
    }
}

#[inline(always)]
fn tidied<V: Vector>(vector: Vec2) -> V {
    tidy(V::from_fn(|axis| vector[axis % 2]))
}

/// The edge, of either of two polygons, whose line is farthest from the other.
#[derive(Clone, Copy)]
pub(super) struct BestEdge {
    pub is_second: bool,
    pub edge: usize,
    pub gap: f32,
    /// What rounding may have done to any gap.
    pub error: f32,
    /// A bit for each other edge that is within that. The second polygon's come after the first's eight.
    rivals: u32,
}

impl BestEdge {
    /// `offset` is from the first's origin to the second's.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of([a, b]: [&Edges; 2], offset: Vec2) -> Self {
        Self::within([a, b], offset, ROUNDING * max(a.size + b.size, offset.max_abs()))
    }

    #[inline(always)]
    fn within([a, b]: [&Edges; 2], offset: Vec2, error: f32) -> Self {
        let (of_a, of_b) = (a.gaps(b, offset), b.gaps(a, -offset));
        let gap = largest(of_a[0].fast_max(of_a[1]).fast_max(of_b[0].fast_max(of_b[1])));
        let at_least = |least: f32| {
            let test = |gaps: Eight| bits(eight(|half| gaps[half].simd_ge(f32x4::splat(least))));
            test(of_a) | test(of_b) << 8
        };
        let close = at_least(gap - error);
        let winner = if close.is_power_of_two() { close } else { at_least(gap) }.trailing_zeros() as usize % 16;
        Self { is_second: winner >= 8, edge: winner % 8, gap, error, rivals: close & !(1 << winner) }
    }

    /// Whether it has no rival, or `None` if one is not parallel to it.
    #[inline(always)]
    pub fn is_alone(&self, [a, b]: [&Edges; 2], outward: Vec2) -> Option<bool> {
        if self.rivals == 0 {
            return Some(true);
        }
        let forward = if self.is_second { -outward } else { outward };
        let parallel = |dots: Eight| bits(eight(|half| dots[half].simd_gt(f32x4::splat(1.0 - ROUNDING))));
        (self.rivals & !(parallel(a.along(forward)) | parallel(b.along(-forward)) << 8) == 0).then_some(false)
    }
}

/// A convex part of a polygon, with its bounds.
#[derive(Clone, Copy)]
pub(crate) struct PolygonPart {
    /// How far it reaches along x and y, and against them.
    reach: f32x4,
    edges: Edges,
}

impl PolygonPart {
    pub fn new(edges @ Edges { x, y, origin, radius, .. }: Edges) -> Self {
        let most = |[first, second]: Eight| largest(first.fast_max(second)) + radius;
        let from_origin = f32x4::from([most(x), most(y), most([-x[0], -x[1]]), most([-y[0], -y[1]])]);
        Self { reach: from_origin + both_ways(origin), edges }
    }

    /// Visits the separations of the pairs of parts that are within `range`, which `visit` may shorten. It stops with
    /// `None` at a tie.
    pub fn each_separation<D: Dim>(
        a: &[Self],
        shift: D::Vector,
        b: &[Self],
        mut range: f32,
        visit: VisitSeparation<D>,
    ) -> Option<()> {
        let by = both_ways(Vec2::new(shift[0], shift[1]));
        for a in a {
            let [right, top, left, bottom] = (a.reach + by).to_array();
            let facing = -f32x4::from([left, bottom, right, top]);
            for b in b {
                // Two shapes overlap no more than their bounds do.
                if (facing - b.reach).simd_lt(f32x4::splat(range)).all() {
                    let found = a.edges.separation(shift, &b.edges, range)?;
                    range = if found.gap < range { visit(found) } else { range };
                }
            }
        }
        Some(())
    }
}

#[inline(always)]
fn both_ways(Vec2 { x, y }: Vec2) -> f32x4 {
    f32x4::from([x, y, -x, -y])
}
