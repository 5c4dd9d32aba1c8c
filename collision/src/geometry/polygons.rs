//! Two 2D cores of up to eight corners. The best of their [`Edges`] is worked out again in double precision.

use std::hint::select_unpredictable;

use glam::{DVec2, DVec3};
use wide::f32x4;

use super::edges::{BestEdge, Edges};
use super::eights::{Eight, at, eight};
use super::segments::fraction;
use super::{Between, Convex, Core};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, VectorOps};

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
                let (x, y) = (wide(frame.axis(0)) * f64::from(half[0]), wide(frame.axis(1)) * f64::from(half[1]));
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
    pub fn winding(&self) -> f64 {
        if self.axes[0].perp_dot(self.axes[1]) < 0.0 { -1.0 } else { 1.0 }
    }
}

/// If an edge's line is beyond `range`, it gives the gap to that.
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>, range: f64) -> Option<Between> {
    let mut polygons = [Polygon::of(a)?, Polygon::of(b)?];
    polygons[0].origin += shift.truncate();
    let offset = (polygons[1].origin - polygons[0].origin).as_vec2();
    let edges = |shape: &Convex<D>, polygon: &Polygon| match shape.core {
        Core::Aligned(bounds) => Edges::of_box(bounds.size(), 0.0),
        _ => Edges::of_polygon(polygon),
    };
    let edges = [&edges(a, &polygons[0]), &edges(b, &polygons[1])];
    let best @ BestEdge { is_second, edge, gap, error, .. } = BestEdge::of(edges, offset);
    let (side, outward) = (usize::from(is_second), edges[usize::from(is_second)].normal(edge));
    if f64::from(gap - error) > range {
        let (forward, on_a) = (outward * [1.0, -1.0][side], polygons[0].corner(edge * (1 - side)));
        return Some(Between { gap: f64::from(gap - error), normal: forward.widen(), on_a: on_a.extend(0.0) });
    }
    let is_alone = best.is_alone(edges, outward)?;
    let ends = |side: usize, edge: usize| [polygons[side].corner(edge), polygons[side].corner(edge + 1)];
    let (reference, incident) = (ends(side, edge), ends(1 - side, edges[1 - side].facing(outward)));
    let expected = f64::from(gap - error)..=f64::from(gap + error);
    let found = two_edges(reference, polygons[side].winding(), incident, expected, is_alone)?;
    Some(select_unpredictable(is_second, found.flipped(), found))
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
