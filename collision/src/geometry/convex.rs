//! A convex shape in its place.

use glam::DVec3;

use super::segments::Segment;
use super::support::Support;
use super::{Hull, Rounded};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps};

/// All the points within `radius` of a core. A ball is a point with a radius, and a capsule a segment with one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a, D: Dim> {
    pub core: Core<'a, D>,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Core<'a, D: Dim> {
    /// A box along the axes, which may be flat on any of them.
    Aligned(Aabb<D>),
    /// The axes are of unit length. Unless `square`, they are sheared.
    Box {
        frame: Placement<D>,
        half: D::Vector,
        square: bool,
    },
    /// A triangle, or a segment with its last point repeated.
    Simplex([D::Vector; 3]),
    /// The axis reaches from the centre to a cap.
    Cylinder {
        center: D::Vector,
        axis: D::Vector,
        radius: f32,
    },
    Hull {
        frame: Placement<D>,
        hull: &'a Hull<D>,
    },
}

impl<'a, D: Dim> Convex<'a, D> {
    #[inline(always)]
    pub fn sharp(core: Core<'a, D>) -> Self {
        Self { core, radius: 0.0 }
    }

    #[inline(always)]
    pub fn point(point: D::Vector) -> Self {
        Self::sharp(Core::Aligned(Aabb::point(point)))
    }

    #[inline(always)]
    pub fn is_aligned(&self) -> bool {
        matches!(self.core, Core::Aligned(_))
    }

    /// A copy that is moved and borrows nothing, unless it is a hull.
    #[inline]
    pub fn detached(&self, by: D::Vector) -> Option<Convex<'static, D>> {
        let core = match self.core {
            Core::Aligned(bounds) => Core::Aligned(bounds.moved(by)),
            Core::Box { frame, half, square } => Core::Box { frame: frame.moved(by), half, square },
            Core::Simplex(points) => Core::Simplex(points.map(|point| point + by)),
            Core::Cylinder { center, axis, radius } => Core::Cylinder { center: center + by, axis, radius },
            Core::Hull { .. } => return None,
        };
        Some(Convex { core, radius: self.radius })
    }

    pub fn moved(&self, by: D::Vector) -> Self {
        match self.core {
            Core::Hull { frame, hull } => Self { core: Core::Hull { frame: frame.moved(by), hull }, ..*self },
            _ => self.detached(by).unwrap_or(*self),
        }
    }

    #[inline(always)]
    pub fn as_rounded(&self) -> Option<Rounded<D>> {
        if let Core::Aligned(core) = self.core { Some(Rounded { core, radius: self.radius }) } else { None }
    }

    /// The core, if it is a point.
    #[inline(always)]
    pub(super) fn as_point(&self) -> Option<D::Vector> {
        self.as_rounded().filter(|ball| ball.core.min == ball.core.max).map(|ball| ball.core.min)
    }

    /// The core, moved by `shift`, if it is a segment or a point.
    #[inline(always)]
    pub(super) fn as_segment(&self, shift: DVec3) -> Option<Segment> {
        // All of its size is on one axis.
        let is_line = |size: D::Vector| D::Vector::all(|i| (size[i] == 0.0) | (size[(i + 1) % D::N] == 0.0));
        let (start, end) = match &self.core {
            Core::Aligned(Aabb { min, max }) if is_line(*max - *min) => (min, max),
            Core::Simplex([a, b, c]) if D::N == 2 || b == c => (a, b),
            _ => return None,
        };
        Some(Segment { start: start.widen() + shift, line: end.widen() - start.widen() })
    }

    /// The box, if it is one with sharp corners along the axes.
    #[inline(always)]
    pub fn as_box(&self) -> Option<&Aabb<D>> {
        match &self.core {
            Core::Aligned(bounds) if self.radius == 0.0 => Some(bounds),
            _ => None,
        }
    }

    /// Whether it is a box or a simplex with a face square to a unit direction.
    pub fn is_flat_toward(&self, direction: D::Vector) -> bool {
        let is_level = |edge: D::Vector| edge.dot(direction).abs() <= 1e-5 * edge.max_abs();
        self.radius == 0.0
            && match self.core {
                Core::Aligned(_) => Placement::<D>::is_along_an_axis(direction),
                Core::Box { frame, .. } => (0..D::N).filter(|&i| is_level(frame.axis(i))).count() == D::N - 1,
                Core::Simplex([a, b, c]) => is_level(b - a) && is_level(c - a),
                Core::Cylinder { .. } | Core::Hull { .. } => false,
            }
    }

    /// The unit normal of a triangle, or of a segment in 2D, facing either way.
    #[inline]
    pub fn sheet_normal(&self) -> Option<D::Vector> {
        let Core::Simplex(points) = self.core else { return None };
        let [a, b, c] = points.map(VectorOps::widen);
        let normal = (b - a).cross(if D::N == 2 { DVec3::Z } else { c - a });
        normal.try_normalize().filter(|_| self.radius == 0.0).map(D::Vector::narrow)
    }

    /// The unit normals of a simplex's face or a box's, each facing both ways. Other shapes give their bounds'.
    pub fn face_normals(&self) -> impl Iterator<Item = D::Vector> {
        let sheet = self.sheet_normal();
        let axis =
            |i| if let Core::Box { frame, square: true, .. } = self.core { frame.axis(i) } else { D::Vector::axis(i) };
        let axes = (0..if sheet.is_some() { 0 } else { D::N }).map(axis);
        sheet.into_iter().chain(axes).flat_map(|normal| [normal, -normal])
    }

    /// The outward unit normal of a polygon's edge, if its frame does not stretch it.
    pub fn edge_normal(&self, edge: usize) -> Option<D::Vector> {
        let (Core::Hull { frame, hull }, 2) = (&self.core, D::N) else { return None };
        frame.vector(D::Vector::narrow(hull.faces.get(edge)?.0)).unit()
    }

    /// Whether a unit vector is one of those.
    #[inline]
    pub fn has_face(&self, normal: D::Vector) -> bool {
        match self.is_aligned() {
            true => normal.max_abs() >= 1.0 - ROUNDING,
            false => self.face_normals().any(|face| face.dot(normal) >= 1.0 - ROUNDING),
        }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn bounds(&self) -> Aabb<D> {
        match &self.core {
            Core::Aligned(bounds) => *bounds,
            &Core::Simplex([a, b, c]) => Aabb { min: a.min(b).min(c), max: a.max(b).max(c) },
            _ => self.general_bounds(),
        }
        .grown(self.radius)
    }

    #[inline(never)]
    fn general_bounds(&self) -> Aabb<D> {
        match self.core {
            Core::Aligned(bounds) => bounds,
            Core::Box { frame, half, .. } => Aabb::around(frame.center, frame.extent(half)),
            Core::Simplex(points) => Aabb::of(points),
            Core::Cylinder { center, axis, radius } => {
                let along = axis.widen().normalize();
                let rim = D::Vector::from_fn(|i| radius * (1.0 - along[i] * along[i]).max(0.0).sqrt() as f32);
                Aabb::around(center, axis.abs() + rim)
            }
            Core::Hull { frame, hull } => {
                Aabb::of(hull.corners.iter().map(|&corner| frame.vector(corner))).moved(frame.center)
            }
        }
    }

    /// The point of the shape that lies farthest in a unit direction.
    pub fn farthest(&self, direction: D::Vector) -> D::Vector {
        D::Vector::narrow(Support::new(self, DVec3::ZERO).toward(direction.widen())) + direction * self.radius
    }

    /// The least and the greatest dot product of the core's points with a direction.
    #[inline(always)]
    pub(super) fn span(&self, direction: DVec3) -> (f64, f64) {
        let sorted = |a: f64, b: f64| (if a < b { a } else { b }, if a > b { a } else { b });
        match &self.core {
            Core::Aligned(bounds) => {
                let (min, max) = (bounds.min.widen(), bounds.max.widen());
                let (middle, half) = (0.5 * (min + max).dot(direction), 0.5 * (max - min).dot(direction.abs()));
                (middle - half, middle + half)
            }
            Core::Simplex([a, b, c]) => {
                let ((low, high), third) =
                    (sorted(a.widen().dot(direction), b.widen().dot(direction)), c.widen().dot(direction));
                (sorted(low, third).0, sorted(high, third).1)
            }
            _ => self.general_span(direction),
        }
    }

    #[inline(never)]
    fn general_span(&self, direction: DVec3) -> (f64, f64) {
        let length = direction.length();
        (-self.general_reach(-direction / length) * length, self.general_reach(direction / length) * length)
    }

    /// How far the core reaches from zero in a unit direction.
    #[inline(always)]
    fn reach(&self, direction: DVec3) -> f64 {
        match self.core {
            Core::Aligned(_) | Core::Simplex(_) => self.span(direction).1,
            _ => self.general_reach(direction),
        }
    }

    #[inline(never)]
    fn general_reach(&self, direction: DVec3) -> f64 {
        Support::new(self, DVec3::ZERO).toward(direction).dot(direction)
    }

    /// The gap from this shape, moved by `shift`, to another, along a unit direction. Negative where their shadows
    /// on that line overlap.
    #[inline]
    pub fn gap_along(&self, shift: D::Vector, other: &Convex<D>, direction: D::Vector) -> f32 {
        if let (Some(own), Some(other)) = (self.as_rounded(), other.as_rounded()) {
            return own.gap_along(shift, &other, direction);
        }
        let direction = direction.widen();
        let cores = (-other.reach(-direction) - self.reach(direction) - shift.widen().dot(direction)) as f32;
        cores - self.radius - other.radius
    }
}
