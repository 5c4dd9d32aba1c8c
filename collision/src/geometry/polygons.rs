//! The separating axis test for 2D cores of up to eight corners.
//!
//! All the edges are tried at once in single precision, and the best is then worked out in double. Where rounding
//! could have changed the choice, the answer is `None`, and the general test settles it.

use std::hint::select_unpredictable;

use glam::{DVec2, DVec3, Vec2};
use wide::f32x4;

use super::eights::{Eight, at, bits, eight, size_of_corners, sole_greatest, to_next};
use super::lanes::largest;
use super::segments::fraction;
use super::{Between, Convex, Core, Separation};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, max, prefetch};

/// Corners in a frame, anticlockwise, with the first repeated to make eight.
pub(super) struct Polygon {
    pub origin: DVec2,
    pub axes: [DVec2; 2],
    pub x: Eight,
    pub y: Eight,
    pub count: usize,
}

impl Polygon {
    /// Boxes, segments and points are all the unit square, stretched or flattened.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of<D: Dim>(shape: &Convex<D>) -> Option<Self> {
        let wide = |vector: D::Vector| vector.widen().truncate();
        let (origin, axes) = match shape.core {
            Core::Hull { frame, hull } => {
                let block = hull.only_block()?;
                let axes = [wide(frame.axis(0)), wide(frame.axis(1))];
                let origin = wide(frame.center) + axes[0] * wide(hull.anchor).x + axes[1] * wide(hull.anchor).y;
                let on_axis = |axis: usize| eight(|half| block.group(axis, half));
                return Some(Self { origin, axes, x: on_axis(0), y: on_axis(1), count: hull.corners.len() });
            }
            Core::Aligned(bounds) => {
                let size = wide(bounds.max) - wide(bounds.min);
                (wide(bounds.min), [size.with_y(0.0), size.with_x(0.0)])
            }
            Core::Box { frame, half, .. } => {
                let [x, y] = [0, 1].map(|axis| wide(frame.axis(axis)) * f64::from(half[axis]));
                (wide(frame.center) - x - y, [x * 2.0, y * 2.0])
            }
            Core::Simplex([a, b, _]) => (wide(a), [wide(b) - wide(a), DVec2::ZERO]),
            Core::Cylinder { .. } => return None,
        };
        let (x, y) = ([[0.0, 1.0, 1.0, 0.0].into(), f32x4::ZERO], [[0.0, 0.0, 1.0, 1.0].into(), f32x4::ZERO]);
        Some(Self { origin, axes, x, y, count: 4 })
    }

    #[inline(always)]
    pub fn corner(&self, index: usize) -> DVec2 {
        self.origin + self.axes[0] * f64::from(at(&self.x, index)) + self.axes[1] * f64::from(at(&self.y, index))
    }

    /// -1 if the frame is mirrored, so that the corners go clockwise.
    #[inline(always)]
    fn winding(&self) -> f64 {
        if self.axes[0].perp_dot(self.axes[1]) < 0.0 { -1.0 } else { 1.0 }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn edges(&self) -> Edges {
        let (u, v, winding) = (self.axes[0].as_vec2(), self.axes[1].as_vec2(), self.winding() as f32);
        let turn = |x: Eight, y: Eight, i: usize| eight(|half| x[half] * u[i] + y[half] * v[i]);
        let (x, y) = (turn(self.x, self.y, 0), turn(self.x, self.y, 1));
        let (local_x, local_y) = (to_next(self.x), to_next(self.y));
        let (along_x, along_y) = (turn(local_x, local_y, 0), turn(local_x, local_y, 1));
        let squared = eight(|half| along_x[half] * along_x[half] + along_y[half] * along_y[half]);
        let is_edge = eight(|half| squared[half].simd_gt(f32x4::splat(1e-30)));
        let scale = eight(|half| is_edge[half] & (f32x4::splat(winding) / squared[half].sqrt()));
        let (normal_x, normal_y) =
            (eight(|half| along_y[half] * scale[half]), eight(|half| -along_x[half] * scale[half]));
        let reach = |half: usize| normal_x[half] * x[half] + normal_y[half] * y[half];
        Edges {
            x,
            y,
            normal_x,
            normal_y,
            reach: eight(|half| is_edge[half].select(reach(half), f32x4::splat(f32::MAX))),
            origin: self.origin.as_vec2(),
            size: size_of_corners(x, y),
            is_mirrored: winding < 0.0,
            is_small: self.count <= 4,
            radius: 0.0,
        }
    }
}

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
    is_mirrored: bool,
    /// Whether its corners all fit in the first four lanes.
    is_small: bool,
}

impl Edges {
    /// Those of a 2D shape that will be tested several times, if it has few enough.
    #[inline(always)]
    pub fn of<D: Dim>(shape: &Convex<D>) -> Option<Self> {
        Some(Self { radius: shape.radius, ..Polygon::of(shape).filter(|_| D::N == 2)?.edges() })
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
            is_mirrored: false,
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
        let (both, shift) = ([self, other], shift.widen().truncate());
        let origins = [self.origin.as_dvec2() + shift, other.origin.as_dvec2()];
        let corner = |side: usize, index: usize| {
            origins[side] + Vec2::new(at(&both[side].x, index), at(&both[side].y, index)).as_dvec2()
        };
        let range = f64::from((range + self.radius + other.radius) * (1.0 + ROUNDING));
        Some(separate(both, (origins[1] - origins[0]).as_vec2(), range, corner)?.rounded(self.radius, other.radius))
    }

    /// The same for a circle, which is nearest to the edge that its centre is farthest beyond.
    #[inline(never)]
    pub fn circle_separation<D: Dim>(&self, center: D::Vector, radius: f32) -> Option<Separation<D>> {
        let arm = Vec2::new(center[0], center[1]) - self.origin;
        let along = self.along(arm);
        let heights = eight(|half| along[half] - self.reach[half]);
        let edge = sole_greatest(heights, ROUNDING * max(self.size, arm.max_abs()))?;
        let highest = at(&heights, edge);
        let [start, end] = [edge, edge + 1].map(|index| Vec2::new(at(&self.x, index), at(&self.y, index)));
        let (before, past) = ((arm - start).dot(end - start) < 0.0, (arm - end).dot(end - start) > 0.0);
        let by_edge = (Vec2::new(at(&self.normal_x, edge), at(&self.normal_y, edge)), highest);
        let by_corner = (arm - select_unpredictable(before, start, end)).normalize_and_length();
        let (normal, gap) = select_unpredictable((before | past) & (highest > 0.0), by_corner, by_edge);
        let normal = D::Vector::from_fn(|axis| normal[axis % 2] + 0.0);
        let gap = gap - self.radius - radius;
        Some(Separation { gap, normal, point: center - normal * (radius + 0.5 * gap) })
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
    fn facing(&self, direction: Vec2) -> usize {
        let (against, huge) = (self.along(-direction), f32x4::splat(f32::MAX));
        let against = eight(|half| against[half] - (huge & self.reach[half].simd_eq(huge)));
        let most = f32x4::splat(largest(against[0].fast_max(against[1])));
        bits(eight(|half| against[half].simd_eq(most))).trailing_zeros() as usize
    }
}

/// A convex part of a polygon, with its bounds.
#[derive(Clone, Copy)]
pub(crate) struct PolygonPart {
    min: Vec2,
    max: Vec2,
    edges: Edges,
}

impl PolygonPart {
    pub fn new(edges @ Edges { x, y, origin, radius, .. }: Edges) -> Self {
        let most = |[first, second]: Eight| largest(first.fast_max(second)) + radius;
        let least = |[first, second]: Eight| -most([-first, -second]);
        Self { min: origin + Vec2::new(least(x), least(y)), max: origin + Vec2::new(most(x), most(y)), edges }
    }

    /// The separation of the two parts that overlap most or lie nearest, or `beyond` if that is no nearer. `None` for
    /// a tie.
    pub fn separation<D: Dim>(
        a: &[Self],
        shift: D::Vector,
        b: &[Self],
        beyond: Separation<D>,
    ) -> Option<Separation<D>> {
        let (mut best, by) = (beyond, Vec2::new(shift[0], shift[1]));
        for a in a {
            let (min, max) = (a.min + by, a.max + by);
            for b in b.iter() {
                // Two shapes overlap no more than their bounds do.
                if (b.min - max).max(min - b.max).max_element() < best.gap {
                    let found = a.edges.separation(shift, &b.edges, best.gap)?;
                    best = if found.gap < best.gap { found } else { best };
                }
            }
        }
        Some(best)
    }
}

/// If an edge's line is beyond `range`, it gives the gap to that.
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>, range: f64) -> Option<Between> {
    let mut polygons = [Polygon::of(a)?, Polygon::of(b)?];
    polygons[0].origin += shift.truncate();
    let offset = (polygons[1].origin - polygons[0].origin).as_vec2();
    let edges = |shape: &Convex<D>, polygon: &Polygon| match shape.core {
        Core::Aligned(bounds) => Edges::of_box(bounds.size(), 0.0),
        _ => polygon.edges(),
    };
    separate([&edges(a, &polygons[0]), &edges(b, &polygons[1])], offset, range, |side, index| {
        polygons[side].corner(index)
    })
}

/// `offset` is from the first's origin to the second's, and `corner` gives a corner of either in its place.
#[inline(always)]
fn separate(edges: [&Edges; 2], offset: Vec2, range: f64, corner: impl Fn(usize, usize) -> DVec2) -> Option<Between> {
    let error = ROUNDING * max(edges[0].size + edges[1].size, offset.max_abs());
    let (of_a, of_b) = (edges[0].gaps(edges[1], offset), edges[1].gaps(edges[0], -offset));
    let best = largest(of_a[0].fast_max(of_a[1]).fast_max(of_b[0].fast_max(of_b[1])));
    let at_least = |least: f32| {
        let test = |gaps: Eight| bits(eight(|half| gaps[half].simd_ge(f32x4::splat(least))));
        test(of_a) | test(of_b) << 8
    };
    let winner = at_least(best).trailing_zeros() as usize;
    let (side, edge) = (winner / 8 % 2, winner % 8);
    let outward = Vec2::new(at(&edges[side].normal_x, edge), at(&edges[side].normal_y, edge));
    let forward = outward * [1.0, -1.0][side];
    if f64::from(best - error) > range {
        let on_a = corner(0, edge * (1 - side)).extend(0.0);
        return Some(Between { gap: f64::from(best - error), normal: forward.as_dvec2().extend(0.0), on_a });
    }
    let rivals = at_least(best - error) & !(1 << winner);
    if rivals != 0 {
        let parallel = |dots: Eight| bits(eight(|half| dots[half].simd_gt(f32x4::splat(1.0 - ROUNDING))));
        if rivals & !(parallel(edges[0].along(forward)) | parallel(edges[1].along(-forward)) << 8) != 0 {
            return None;
        }
    }
    let ends = |side: usize, edge: usize| [corner(side, edge), corner(side, edge + 1)];
    let (reference, incident) = (ends(side, edge), ends(1 - side, edges[1 - side].facing(outward)));
    let (winding, expected) =
        (if edges[side].is_mirrored { -1.0 } else { 1.0 }, f64::from(best - error)..=f64::from(best + error));
    let found = two_edges(reference, winding, incident, expected, rivals == 0)?;
    Some(select_unpredictable(side == 0, found, found.flipped()))
}

/// The separation of an edge from the edge that faces it, if the gap to its line is as `expected`. The nearest points
/// can be trusted to be two corners only if the edge `is_alone` in being the best.
#[inline(always)]
fn two_edges(
    [start, end]: [DVec2; 2],
    winding: f64,
    incident: [DVec2; 2],
    expected: std::ops::RangeInclusive<f64>,
    is_alone: bool,
) -> Option<Between> {
    let (line, inverse) = (end - start, (end - start).length_recip());
    let normal = line.perp() * (-winding * inverse);
    // Each as its fraction along the edge, and its height over it.
    let [first, second] =
        incident.map(|corner| DVec2::new((corner - start).dot(line) * inverse * inverse, (corner - start).dot(normal)));
    let (low, high) = if second.y < first.y { (second, first) } else { (first, second) };
    expected.contains(&low.y).then_some(())?;
    let (near, far) = (fraction(low.x), fraction(high.x));
    let found = |along: f64, gap: f64, normal: DVec2| Between {
        gap,
        normal: normal.extend(0.0),
        on_a: (start + line * along).extend(0.0),
    };
    if near != far && (high.y - low.y) * inverse <= f64::from(ROUNDING) * (high.x - low.x).abs() {
        Some(found(0.5 * (near + far), low.y + (high.y - low.y) * (near - low.x) / (high.x - low.x), normal))
    } else if near == low.x {
        Some(found(near, low.y, normal))
    } else {
        let offset = line * (low.x - near) + normal * low.y;
        (is_alone && low.y > 0.0).then(|| found(near, offset.length(), offset.normalize()))
    }
}
