//! A corner against the face of a box, which is how most turned shapes meet a wall or a floor.

use std::hint::select_unpredictable;

use glam::DVec3;
use wide::f32x4;

use super::box_faces::{Face, Heights};
use super::boxes::Oriented;
use super::eights::{bits, eight, size_of_corners};
use super::lanes::largest;
use super::polygons::Polygon;
use super::support::Support;
use super::{Between, Convex, Core, Rounded, Separation, to_point};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps};

/// The point of a shape's core that comes lowest over one face of a box along the axes. It stays so wherever the box is
/// moved.
#[derive(Clone, Copy)]
pub(crate) struct Corner<D: Dim> {
    point: D::Vector,
    /// The shape's middle, which picks the face.
    middle: D::Vector,
    face: Face<D>,
    radius: f32,
}

/// `None` unless one of the two is a box, and the lowest point of the other is squarely over one of its faces, or the
/// other way round. In 2D, the end of a capsule against a polygon counts too.
#[inline(always)]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Option<Separation<D>> {
    if is_wall_to(a, b) {
        over_face(a, shift, b)
    } else if is_wall_to(b, a) {
        Some(over_face(b, -shift, a)?.flipped().moved(shift))
    } else if D::N == 2
        && let (Some(capsule), Core::Hull { .. }) = (a.as_rounded(), &b.core)
    {
        by_own_corner(&capsule, shift, b)
    } else if D::N == 2
        && let (Core::Hull { .. }, Some(capsule)) = (&a.core, b.as_rounded())
    {
        Some(by_own_corner(&capsule, -shift, a)?.flipped().moved(shift))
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
    if let Some(wall) = wall.as_box() {
        let heights = Heights::over(wall).at(-shift);
        let found = Corner::find(shape, heights).and_then(|corner| corner.separation_from(heights));
        return found.or_else(|| {
            if D::N == 2 { by_own_corner(&Rounded { core: *wall, radius: 0.0 }, shift, shape) } else { None }
        });
    }
    // A large box's faces are far from its middle, so the heights are found in double precision.
    let turned = Oriented::of(wall, shift.widen())?;
    let heights_at = |point: DVec3| {
        let local = turned.local(point - turned.center);
        Heights::<D>::over(&Aabb {
            min: D::Vector::narrow(-turned.half - local),
            max: D::Vector::narrow(turned.half - local),
        })
    };
    let face = heights_at(middle_of(shape).widen()).highest()?;
    let normal = turned.world(face.normal.widen());
    let point = lowest_point(shape, -normal)?;
    let gap = f64::from(heights_at(point).well_within(face)?);
    Some(Between { gap, normal, on_a: point - normal * gap }.rounded(wall.radius, shape.radius))
}

/// In 2D, a box or an upright capsule is as near to a shape as one of its corners is, if all of it lies beyond that.
#[inline(never)]
fn by_own_corner<D: Dim>(own: &Rounded<D>, shift: D::Vector, shape: &Convex<D>) -> Option<Separation<D>> {
    let (Aabb { min, max }, mut toward) = (own.core, middle_of(shape) - shift - own.core.center());
    // The middle of a large shape may pick the wrong corner, but the normal there picks the right one.
    for _ in 0..2 {
        let corner = D::Vector::from_fn(|i| select_unpredictable(toward[i] > 0.0, max[i], min[i]));
        let found = to_point(shape, corner.widen() + shift.widen(), 1.0)?.flipped();
        let found @ Separation { normal, .. } = found.rounded::<D>(own.radius, shape.radius);
        // Along a whole side, the contact is in the middle of what the two share.
        D::Vector::all(|i| (min[i] == max[i]) | (normal[i].abs() > ROUNDING)).then_some(())?;
        if D::Vector::all(|i| (min[i] == max[i]) | ((normal[i] > 0.0) == (toward[i] > 0.0))) {
            return Some(found);
        }
        toward = normal;
    }
    None
}

impl<D: Dim> Corner<D> {
    /// For a shape that will be tested at several places near a box, with its separation at the first.
    #[inline(always)]
    pub fn of(shape: &Convex<D>, at: D::Vector, wall: &Aabb<D>) -> Option<(Self, Separation<D>)> {
        // An upright cylinder has a closed form that comes before this one.
        let is_cylinder = matches!(shape.core, Core::Cylinder { .. });
        (is_wall_to(&Convex::sharp(Core::Aligned(*wall)), shape) && !is_cylinder).then_some(())?;
        let heights = Heights::over(wall).at(at);
        let corner = Self::find(shape, heights)?;
        Some((corner, corner.separation_from(heights)?.flipped().moved(at)))
    }

    /// Just what [`separation`](super::separation) gives for that shape and box, or `None` if another corner or face
    /// may count there.
    #[inline(always)]
    pub fn separation(&self, at: D::Vector, wall: &Aabb<D>) -> Option<Separation<D>> {
        let heights = Heights::over(wall).at(at);
        (heights.at(self.middle).highest()?.number == self.face.number).then_some(())?;
        Some(self.separation_from(heights)?.flipped().moved(at))
    }

    #[inline(always)]
    fn find(shape: &Convex<D>, heights: Heights<D>) -> Option<Self> {
        let middle = middle_of(shape);
        let face = heights.at(middle).highest()?;
        let point = D::Vector::narrow(lowest_point(shape, -face.normal.widen())?);
        Some(Self { point, middle, face, radius: shape.radius })
    }

    #[inline(always)]
    fn separation_from(&self, heights: Heights<D>) -> Option<Separation<D>> {
        let (height, normal) = (heights.at(self.point).well_within(self.face)?, self.face.normal);
        let point = self.point - normal * (0.5 * (height + self.radius));
        Some(Separation { gap: height - self.radius, normal, point })
    }
}

#[inline(always)]
fn middle_of<D: Dim>(shape: &Convex<D>) -> D::Vector {
    match shape.core {
        Core::Aligned(bounds) => bounds.center(),
        Core::Box { frame: Placement { center, .. }, .. } | Core::Cylinder { center, .. } => center,
        Core::Simplex([a, b, _]) => (a + b) * 0.5,
        Core::Hull { frame, hull } => frame.point(hull.anchor),
    }
}

/// In 2D, `None` if a whole side is lowest: the contact is then in the middle of what the two share.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn lowest_point<D: Dim>(shape: &Convex<D>, down: DVec3) -> Option<DVec3> {
    match shape.core {
        _ if D::N == 2 => sole_corner(shape, down),
        Core::Hull { .. } | Core::Cylinder { .. } => Some(Support::new(shape, DVec3::ZERO).toward(down)),
        _ => Some(Oriented::of(shape, DVec3::ZERO)?.feature(down).center),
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
