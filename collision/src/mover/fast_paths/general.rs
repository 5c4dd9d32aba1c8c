//! What the fast paths ask of a body and a wall, where either is turned or is made of points.

use super::{FastPath, Wall};
use crate::base::{Dim, Vector, VectorOps};
use crate::geometry::{Convex, Core, Corner, Impact, Separation, impact, impact_given, separation, separation_within};
use crate::mover::seams::sheet_face;
use crate::mover::separation_by_age;
use crate::mover::wall_planes::stopping_plane;
use crate::shape::PlacedShape;
use crate::store::{Cached, ColliderFlags};

/// It only saves time, which in WebAssembly is not worth the bytes.
const KEEPS_FIRST_TESTS: bool = !cfg!(target_family = "wasm");

/// What the test of a wall at the start of a move found. A move makes several more, and this settles most of them.
#[derive(Clone, Copy)]
pub(super) struct FirstTest<D: Dim> {
    /// The body goes first, as in a cast. Where there will be none, the older of the two does.
    found: Separation<D>,
    corner: Option<Corner<D>>,
}

impl<D: Dim> Wall<'_, D> {
    #[inline(always)]
    fn first_test(&self) -> Option<&FirstTest<D>> {
        self.first_test.as_ref().filter(|_| KEEPS_FIRST_TESTS)
    }

    /// How the body stands at the start, if a corner of it is over a face.
    #[inline(always)]
    pub(super) fn corner_at_start(&self) -> Option<Separation<D>> {
        self.first_test().filter(|first| first.corner.is_some()).map(|first| first.found)
    }

    #[inline(always)]
    pub(super) fn by_corner(&self, at: D::Vector) -> Option<Separation<D>> {
        self.first_test()?.corner.as_ref()?.separation(at, &self.shape.core)
    }
}

impl<D: Dim> FastPath<'_, D> {
    #[inline(always)]
    pub(super) fn is_general(&self, wall: &Wall<D>) -> bool {
        self.proxy.is(ColliderFlags::GENERAL) | wall.general.is_some()
    }

    /// One that walks casts for its ground even with no motion.
    #[inline(always)]
    fn makes_no_cast(&self) -> bool {
        self.delta.is_zero() && self.scene.walker(self.proxy.body).is_none()
    }

    /// Its own shape from its position, and a wall's.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn shapes<'a>(&'a self, wall: &Wall<'a, D>) -> [Convex<'a, D>; 2] {
        let simple = Convex { core: Core::Aligned(wall.shape.core), radius: wall.shape.radius };
        match self.scene.colliders[self.collider as usize].placed(self.proxy, D::Vector::ZERO) {
            PlacedShape::Convex(own) => [own, wall.general.unwrap_or(simple)],
            PlacedShape::Compound(_) => unreachable!("a fast path takes no shape of many parts"),
        }
    }

    /// A normal, or that of a wall's face in its place if the wall is a sheet and the mover would take that.
    #[inline(always)]
    pub(super) fn face_or(&self, at: D::Vector, wall: &Wall<D>, normal: D::Vector) -> D::Vector {
        if wall.is_sheet() { self.sheet_face(at, wall, normal).unwrap_or(normal) } else { normal }
    }

    #[inline(never)]
    fn sheet_face(&self, at: D::Vector, wall: &Wall<D>, normal: D::Vector) -> Option<D::Vector> {
        let [own, sheet] = &self.shapes(wall);
        sheet_face(own, at, sheet, normal, self.tolerance)
    }

    /// Gives the gap at the start, which beyond `range` may be short.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn test_first(&self, wall: &mut Wall<D>, range: f32) -> f32 {
        if KEEPS_FIRST_TESTS && let Some((corner, found)) = self.corner_over(wall) {
            wall.first_test = Some(FirstTest { found, corner: Some(corner) });
            return found.gap;
        }
        let [own, other] = &self.shapes(wall);
        let wall_goes_first = self.makes_no_cast() && self.scene.is_older(wall.fixture.id, self.collider);
        let found = separation_by_age(own, self.from, other, range, wall_goes_first);
        let has_own_cast = matches!(other.core, Core::Simplex(_)) || (own.is_aligned() && other.is_aligned());
        wall.first_test = (KEEPS_FIRST_TESTS && !has_own_cast).then_some(FirstTest { found, corner: None });
        found.gap
    }

    /// It reads the shape where it lies, since a copy would stall on its way through memory.
    #[inline(always)]
    fn corner_over(&self, wall: &Wall<D>) -> Option<(Corner<D>, Separation<D>)> {
        let (rest, at, face) = (&self.scene.colliders[self.collider as usize], self.from, &wall.shape.core);
        (wall.general.is_none() & (wall.shape.radius == 0.0)).then_some(())?;
        match rest.general(self.proxy)? {
            Cached::Convex(own) => Corner::of(own, at, face),
            &Cached::Points(frame) => {
                Corner::of(&Convex::sharp(Core::Hull { frame, hull: rest.shape.as_hull()? }), at, face)
            }
        }
    }

    /// Beyond `range`, the gap may be short.
    #[inline(never)]
    pub(super) fn general_separation(&self, at: D::Vector, wall: &Wall<D>, range: f32) -> Separation<D> {
        if let Some(&FirstTest { found, .. }) = wall.first_test() {
            let at_least = found.gap - found.normal.dot(at - self.from);
            if at_least > range || (at == self.from && self.makes_no_cast()) {
                return Separation { gap: at_least, ..found };
            }
        }
        if let Some(found) = wall.by_corner(at) {
            return found;
        }
        let [own, other] = &self.shapes(wall);
        separation_by_age(own, at, other, range, self.scene.is_older(wall.fixture.id, self.collider))
    }

    /// Where the two meet, as a cast gives it.
    #[inline(never)]
    pub(super) fn general_point(&self, at: D::Vector, wall: &Wall<D>) -> D::Vector {
        let [own, other] = &self.shapes(wall);
        separation(own, at, other).point
    }

    /// Whether a separation shows that a wall is behind a plane, with no test along the plane's normal.
    #[inline(always)]
    pub(super) fn is_own_side(&self, wall: &Wall<D>, found: Separation<D>, normal: D::Vector) -> bool {
        // A wall with a corner over it has no radius, whose rounding could tell the two tests apart.
        wall.first_test().is_some_and(|first| first.corner.is_some())
            && (found.normal == normal) & normal.sole_axis().is_some() & (found.gap > -self.tolerance.slop)
    }

    #[inline(never)]
    pub(super) fn general_gap_along(&self, at: D::Vector, wall: &Wall<D>, normal: D::Vector) -> f32 {
        let [own, other] = &self.shapes(wall);
        own.gap_along(at, other, normal)
    }

    #[inline(never)]
    pub(super) fn general_impact(&self, from: D::Vector, motion: D::Vector, wall: &Wall<D>) -> Option<Impact<D>> {
        let Some(first) = wall.first_test() else {
            let [own, other] = &self.shapes(wall);
            return impact(own, from, motion, other, self.tolerance.slop);
        };
        let afresh = |at: D::Vector| {
            let [own, other] = &self.shapes(wall);
            separation_within(own, at, other, motion.length())
        };
        let separation =
            |at| if at == self.from { first.found } else { wall.by_corner(at).unwrap_or_else(|| afresh(at)) };
        impact_given(separation, from, motion, self.tolerance.slop)
    }

    #[inline(never)]
    pub(super) fn stopping_plane(&self, wall: &Wall<D>, found: Separation<D>) -> Option<Separation<D>> {
        let [own, other] = &self.shapes(wall);
        stopping_plane(own, self.from, other, found, self.tolerance)
    }

    /// Whether it passes the tests by which [`hiding_surface`](crate::mover::Mover::hiding_surface) rules out each
    /// neighbour of a wall.
    #[inline(never)]
    pub(super) fn is_open_side(&self, walls: &[Wall<D>], wall: &Wall<D>, at: D::Vector, normal: D::Vector) -> bool {
        let (touch, back) = (self.tolerance.touch, at - normal * self.tolerance.margin());
        let (reach, is_behind) =
            (self.bounds.moved(at).grown(touch), |wall, normal| self.gap_along(at, wall, normal) >= -touch);
        walls.iter().filter(|other| !std::ptr::eq(*other, wall) && other.bounds.overlaps(&reach)).all(|other| {
            let [own, neighbour] = &self.shapes(other);
            is_behind(other, normal) || !is_behind(wall, separation(own, back, neighbour).normal)
        })
    }
}
