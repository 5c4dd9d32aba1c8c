//! A corner against the face of a box, which is how most turned shapes meet a wall or a floor.

use std::hint::select_unpredictable;

use glam::DVec3;
use wide::f32x4;

use super::boxes::Oriented;
use super::eights::{bits, eight, size_of_corners};
use super::lanes::largest;
use super::polygons::Polygon;
use super::support::Support;
use super::{Between, Convex, Core, Separation};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps};

/// The point of a shape's core that comes lowest over one face of a box. It stays so wherever the box is moved.
#[derive(Clone, Copy)]
pub(crate) struct Corner<D: Dim> {
    point: DVec3,
    /// The shape's middle, which picks the face.
    middle: D::Vector,
    /// The face's outward normal, in the box's frame.
    face: D::Vector,
    radius: f32,
}

/// `None` unless one of the two is a box, and the lowest point of the other is squarely over one of its faces.
#[inline(always)]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Option<Separation<D>> {
    if is_wall_to(a, b) {
        over_face(a, shift, b)
    } else if is_wall_to(b, a) {
        Some(over_face(b, -shift, a)?.flipped().moved(shift))
    } else {
        None
    }
}

/// Of two boxes the larger is the wall, and in 3D only if it is over twice as large: otherwise they most often meet
/// edge to edge.
#[inline(always)]
fn is_wall_to<D: Dim>(wall: &Convex<D>, shape: &Convex<D>) -> bool {
    // In 3D a floor is thin.
    let measure = |size: D::Vector| if D::N == 2 { size.smallest() } else { size.dot(D::Vector::ONE) };
    let size_as_wall = |shape: &Convex<D>| match shape.core {
        Core::Aligned(bounds) if shape.radius == 0.0 => measure(bounds.size()),
        Core::Box { half, square, .. } if square || D::N == 2 => 2.0 * measure(half),
        Core::Simplex(_) if shape.radius > 0.0 && D::N == 2 => 0.0,
        Core::Hull { .. } | Core::Cylinder { .. } => 0.0,
        // A ball, an upright capsule and a mesh's parts have quicker tests, and so compare with nothing.
        _ => f32::NAN,
    };
    size_as_wall(wall) > size_as_wall(shape) * if D::N == 2 { 1.0 } else { 2.0 }
}

#[inline(never)]
fn over_face<D: Dim>(wall: &Convex<D>, shift: D::Vector, shape: &Convex<D>) -> Option<Separation<D>> {
    let placed = Wall::of(wall, shift)?;
    Corner::find(&placed, shape)?.separation_from(&placed)
}

/// A box in its place. One along the axes skips the turns, with the same bits.
struct Wall {
    oriented: Oriented,
    is_turned: bool,
    radius: f32,
}

impl Wall {
    #[inline(always)]
    fn of<D: Dim>(shape: &Convex<D>, shift: D::Vector) -> Option<Self> {
        Some(Self {
            oriented: Oriented::of(shape, shift.widen())?,
            is_turned: !shape.is_aligned(),
            radius: shape.radius,
        })
    }

    #[inline(always)]
    fn local(&self, point: DVec3) -> DVec3 {
        let arm = point - self.oriented.center;
        if self.is_turned { self.oriented.local(arm) } else { arm }
    }

    #[inline(always)]
    fn normal<V: Vector>(&self, face: V) -> DVec3 {
        if self.is_turned { self.oriented.world(face.widen()) } else { face.widen() }
    }

    /// The face that a point is farthest beyond.
    #[inline(always)]
    fn face_toward<V: Vector>(&self, point: V) -> Option<V> {
        let (local, half) = (V::narrow(self.local(point.widen())), V::narrow(self.oriented.half));
        let outside = local.abs() - half;
        // A small box is far from the middle of a large polygon, and meets one of its sides.
        (V::N == 3 || outside.smallest() < half.smallest()).then_some(())?;
        let most = outside.largest();
        let is_first = |axis: usize| (0..axis).fold(outside[axis] == most, |is, before| is & (outside[before] != most));
        Some(V::from_fn(|axis| select_unpredictable(is_first(axis), 1f32.copysign(local[axis]), 0.0)))
    }
}

impl<D: Dim> Corner<D> {
    /// For a shape that will be tested at several places near a box along the axes, beginning with `at`.
    #[inline(always)]
    pub fn of(shape: &Convex<D>, at: D::Vector, wall: &Convex<D>) -> Option<Self> {
        // An upright cylinder has a closed form that comes before this one.
        (wall.is_aligned() && is_wall_to(wall, shape) && !matches!(shape.core, Core::Cylinder { .. })).then_some(())?;
        Self::find(&Wall::of(wall, -at)?, shape)
    }

    /// Just what [`separation`](super::separation) gives for that shape and box, or `None` if another corner or face
    /// may count there.
    #[inline(always)]
    pub fn separation(&self, at: D::Vector, wall: &Aabb<D>) -> Option<Separation<D>> {
        let wall = Wall::of(&Convex::sharp(Core::Aligned(*wall)), -at)?;
        (wall.face_toward(self.middle)? == self.face).then_some(())?;
        Some(self.separation_from(&wall)?.flipped().moved(at))
    }

    /// In 2D, `None` if a whole side is lowest: the contact is then in the middle of what the two share.
    #[inline(always)]
    fn find(wall: &Wall, shape: &Convex<D>) -> Option<Self> {
        let middle = match shape.core {
            Core::Aligned(bounds) => bounds.center(),
            Core::Box { frame: Placement { center, .. }, .. } | Core::Cylinder { center, .. } => center,
            Core::Simplex([a, b, _]) => (a + b) * 0.5,
            Core::Hull { frame, hull } => frame.point(hull.anchor),
        };
        let face = wall.face_toward(middle)?;
        let down = -wall.normal(face);
        let point = match shape.core {
            _ if D::N == 2 => sole_corner(shape, down)?,
            Core::Hull { .. } | Core::Cylinder { .. } => Support::new(shape, DVec3::ZERO).toward(down),
            _ => Oriented::of(shape, DVec3::ZERO)?.feature(down).center,
        };
        Some(Self { point, middle, face, radius: shape.radius })
    }

    /// `None` unless it is nearer to its face than to any other.
    #[inline(always)]
    fn separation_from(&self, wall: &Wall) -> Option<Separation<D>> {
        let (local, half, face) = (wall.local(self.point), wall.oriented.half, self.face.widen());
        let along = |vector: DVec3, way: DVec3| (1..D::N).fold(vector.x * way.x, |sum, i| sum + vector[i] * way[i]);
        let (height, normal) = (along(local, face), wall.normal(self.face));
        let (gap, room) = (height - along(half, face.abs()), half - local.abs() * (1.0 - face.abs()));
        let rounding = f64::from(ROUNDING * D::Vector::narrow(half).smallest());
        let is_clear = D::Vector::all(|i| (room[i] > rounding) & (room[i] > rounding - gap));
        is_clear.then(|| Between { gap, normal, on_a: self.point - normal * gap }.rounded(wall.radius, self.radius))
    }
}

/// The corner of a polygon that lies farthest in a direction, unless another is within rounding of that.
#[inline(always)]
fn sole_corner<D: Dim>(shape: &Convex<D>, direction: DVec3) -> Option<DVec3> {
    let polygon = Polygon::of(shape)?;
    let [u, v] = polygon.axes.map(|axis| axis.dot(direction.truncate()) as f32);
    let depths = eight(|half| polygon.x[half] * u + polygon.y[half] * v);
    let deepest = largest(depths[0].fast_max(depths[1]));
    let scale = (polygon.axes[0].abs() + polygon.axes[1].abs()).element_sum() as f32;
    let error = ROUNDING * scale * size_of_corners(polygon.x, polygon.y);
    // A segment's third and fourth corners repeat its first two.
    let count = if matches!(shape.core, Core::Simplex(_)) { 2 } else { polygon.count };
    let lowest = bits(eight(|half| depths[half].simd_ge(f32x4::splat(deepest - error)))) & !(!0 << count);
    lowest.is_power_of_two().then(|| polygon.corner(lowest.trailing_zeros() as usize).extend(0.0))
}
