//! The separating axis test for 2D cores of up to eight corners.
//!
//! All the edges are tried at once in single precision, and the best is then worked out in double. Where rounding
//! could have changed the choice, the answer is `None`, and the general test settles it.

use glam::{DVec2, DVec3, Vec2};
use wide::f32x4;

use super::lanes::largest;
use super::segments::fraction;
use super::{Between, Convex, Core};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, VectorOps, max};

/// A number for each corner, or for the edge that starts there.
type Eight = [f32x4; 2];

#[inline(always)]
fn eight(half: impl Fn(usize) -> f32x4) -> Eight {
    [half(0), half(1)]
}

#[inline(always)]
fn bits(masks: Eight) -> u32 {
    masks[0].to_bitmask() | masks[1].to_bitmask() << 4
}

#[inline(always)]
fn at(values: &Eight, index: usize) -> f32 {
    values[index / 4 % 2].as_array()[index % 4]
}

#[inline(always)]
fn to_next([first, second]: Eight) -> Eight {
    let ([a, b, c, d], [e, f, g, h]) = (first.to_array(), second.to_array());
    [f32x4::from_array([b, c, d, e]) - first, f32x4::from_array([f, g, h, a]) - second]
}

/// Corners in a frame, anticlockwise, with the first repeated to make eight.
struct Polygon {
    origin: DVec2,
    axes: [DVec2; 2],
    x: Eight,
    y: Eight,
    count: usize,
}

impl Polygon {
    /// Boxes, segments and points are all the unit square, stretched or flattened.
    #[inline(always)]
    fn of<D: Dim>(shape: &Convex<D>) -> Option<Self> {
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
    fn corner(&self, index: usize) -> DVec2 {
        self.origin + self.axes[0] * f64::from(at(&self.x, index)) + self.axes[1] * f64::from(at(&self.y, index))
    }

    /// -1 if the frame is mirrored, so that the corners go clockwise.
    #[inline(always)]
    fn winding(&self) -> f64 {
        if self.axes[0].perp_dot(self.axes[1]) < 0.0 { -1.0 } else { 1.0 }
    }

    #[inline(always)]
    fn edges(&self, origin: DVec2) -> Edges {
        let (offset, u, v) = ((self.origin - origin).as_vec2(), self.axes[0].as_vec2(), self.axes[1].as_vec2());
        let turn = |x: Eight, y: Eight, i: usize| eight(|half| x[half] * u[i] + y[half] * v[i]);
        let (x, y) = (turn(self.x, self.y, 0), turn(self.x, self.y, 1));
        let (local_x, local_y) = (to_next(self.x), to_next(self.y));
        let (along_x, along_y) = (turn(local_x, local_y, 0), turn(local_x, local_y, 1));
        let squared = eight(|half| along_x[half] * along_x[half] + along_y[half] * along_y[half]);
        let is_edge = eight(|half| squared[half].simd_gt(f32x4::splat(1e-30)));
        let scale = eight(|half| is_edge[half] & (f32x4::splat(self.winding() as f32) / squared[half].sqrt()));
        Edges {
            x: eight(|half| x[half] + offset.x),
            y: eight(|half| y[half] + offset.y),
            normal_x: eight(|half| along_y[half] * scale[half]),
            normal_y: eight(|half| -along_x[half] * scale[half]),
            handicap: eight(|half| !is_edge[half] & f32x4::splat(f32::MAX)),
            size: (x[0].abs() + y[0].abs()).fast_max(x[1].abs() + y[1].abs()),
            count: self.count,
        }
    }
}

/// A polygon's corners and outward normals, in the world's axes.
struct Edges {
    x: Eight,
    y: Eight,
    normal_x: Eight,
    normal_y: Eight,
    /// Huge for an edge with no length, so that it is never the best.
    handicap: Eight,
    /// The largest lane bounds the corners' distances from their own origin.
    size: f32x4,
    count: usize,
}

impl Edges {
    #[inline(always)]
    fn along(&self, vector: Vec2) -> Eight {
        eight(|half| self.normal_x[half] * vector.x + self.normal_y[half] * vector.y)
    }

    /// The gap from each edge's line to the other polygon.
    #[inline(always)]
    fn gaps(&self, other: &Self) -> Eight {
        let mut least = [f32x4::splat(f32::MAX); 2];
        for half in 0..1 + usize::from(other.count > 4) {
            for (&x, &y) in other.x[half].as_array().iter().zip(other.y[half].as_array()) {
                let heights = self.along(Vec2::new(x, y));
                least = eight(|half| least[half].fast_min(heights[half]));
            }
        }
        eight(|half| {
            least[half] - self.normal_x[half] * self.x[half] - self.normal_y[half] * self.y[half] - self.handicap[half]
        })
    }

    /// The edge that faces most squarely against a direction.
    #[inline(always)]
    fn facing(&self, direction: Vec2) -> usize {
        let against = self.along(-direction);
        let against = eight(|half| against[half] - self.handicap[half]);
        let most = f32x4::splat(largest(against[0].fast_max(against[1])));
        bits(eight(|half| against[half].simd_eq(most))).trailing_zeros() as usize
    }
}

/// If an edge's line is beyond `range`, it gives the gap to that.
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>, range: f64) -> Option<Between> {
    let mut polygons = [Polygon::of(a)?, Polygon::of(b)?];
    polygons[0].origin += shift.truncate();
    let edges = [polygons[0].edges(polygons[0].origin), polygons[1].edges(polygons[0].origin)];
    let offset = (polygons[1].origin - polygons[0].origin).as_vec2();
    let error = ROUNDING * max(largest(edges[0].size + edges[1].size), offset.max_abs());

    let (of_a, of_b) = (edges[0].gaps(&edges[1]), edges[1].gaps(&edges[0]));
    let best = largest(of_a[0].fast_max(of_a[1]).fast_max(of_b[0].fast_max(of_b[1])));
    let at_least = |least: f32| {
        let test = |gaps: Eight| bits(eight(|half| gaps[half].simd_ge(f32x4::splat(least))));
        test(of_a) | test(of_b) << 8
    };
    let winner = at_least(best).trailing_zeros() as usize;
    let (side, edge) = (winner / 8 % 2, winner % 8);
    let outward = Vec2::new(at(&edges[side].normal_x, edge), at(&edges[side].normal_y, edge));
    let forward = if side == 0 { outward } else { -outward };
    if f64::from(best - error) > range {
        let on_a = polygons[0].corner(if side == 0 { edge } else { 0 }).extend(0.0);
        return Some(Between { gap: f64::from(best - error), normal: forward.as_dvec2().extend(0.0), on_a });
    }
    let rivals = at_least(best - error) & !(1 << winner);
    if rivals != 0 {
        let parallel = |dots: Eight| bits(eight(|half| dots[half].simd_gt(f32x4::splat(1.0 - ROUNDING))));
        if rivals & !(parallel(edges[0].along(forward)) | parallel(edges[1].along(-forward)) << 8) != 0 {
            return None;
        }
    }
    let (own, other, facing) = (&polygons[side], &polygons[1 - side], edges[1 - side].facing(outward));
    let [reference, incident] =
        [[own.corner(edge), own.corner(edge + 1)], [other.corner(facing), other.corner(facing + 1)]];
    let found =
        two_edges(reference, own.winding(), incident, f64::from(best - error)..=f64::from(best + error), rivals == 0)?;
    Some(if side == 0 { found } else { found.flipped() })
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
