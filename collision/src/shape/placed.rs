//! A shape in its place, as the convex parts that the geometry works on.

use std::ops::ControlFlow;

use super::compound::Compound;
use super::{Repr, Shape};
use crate::base::{Aabb, Dim, Placement, Pose, Vector, VectorOps};
use crate::geometry::{Convex, Core, Hull, Ray, RayHit, Rounded, Separation, first_touch, separation_within};

/// A valid shape in its place.
#[derive(Clone, Copy)]
pub(crate) enum PlacedShape<'a, D: Dim> {
    Convex(Convex<'a, D>),
    Compound(Compound<'a, D>),
}

/// Where a ray meets one of a shape's parts.
#[derive(Clone, Copy)]
pub(crate) struct PartHit<D: Dim> {
    pub distance: f32,
    /// `None` from inside.
    pub normal: Option<D::Vector>,
    pub part: u32,
}

impl<D: Dim> PartHit<D> {
    #[inline(always)]
    pub fn new(RayHit { distance, normal }: RayHit<D>, part: u32) -> Self {
        Self { distance, normal, part }
    }

    #[inline(always)]
    pub fn or_earlier(self, other: Option<Self>) -> Self {
        let rank = |hit: &Self| (hit.distance, hit.normal.is_some(), hit.part);
        other.filter(|other| rank(other) <= rank(&self)).unwrap_or(self)
    }
}

impl<D: Dim> Shape<D> {
    /// Its one part, if it is made of points and convex.
    #[inline(always)]
    pub(crate) fn as_hull(&self) -> Option<&Hull<D>> {
        let Repr::Built(built) = &self.0 else { return None };
        if let [hull] = &built.parts.as_ref().ok()?.hulls[..] { Some(hull) } else { None }
    }

    /// Whether it is more than one convex piece.
    #[inline(always)]
    pub(crate) fn has_parts(&self) -> bool {
        matches!(self.0, Repr::Built(_)) && self.as_hull().is_none()
    }

    /// What [`Self::place`] gives for a ball or a box that is neither turned nor scaled.
    #[inline(always)]
    pub(crate) fn as_rounded_at(&self, center: D::Vector) -> Option<Rounded<D>> {
        match self.0 {
            Repr::Ball(radius) => Some(Rounded { core: Aabb::point(center), radius }),
            Repr::Cuboid(size) => Some(Rounded { core: Aabb::around(center, size * 0.5), radius: 0.0 }),
            _ => None,
        }
    }

    /// Whether it is just the same on a body with this rotation as on one with none.
    #[inline]
    pub(crate) fn is_unchanged_by(&self, rotation: D::Rotation, place: Pose<D>) -> bool {
        let y = D::Vector::axis(1);
        let stays_on_y = || D::N == 3 && place.position.across(y).is_zero() && D::axes(rotation).as_ref()[1] == y;
        match self.0 {
            Repr::Ball(_) => place.position.is_zero() || stays_on_y(),
            Repr::Capsule { .. } | Repr::Cylinder { .. } => place.rotation == D::IDENTITY && stays_on_y(),
            _ => false,
        }
    }

    /// The shape must be valid, and able to follow the placement.
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn place(&self, frame: Placement<D>) -> PlacedShape<'_, D> {
        let center = frame.center;
        let scaled = |radius: f32| radius * frame.axis(0).length();
        PlacedShape::Convex(match self.0 {
            Repr::Ball(radius) => Convex { radius: scaled(radius), ..Convex::point(center) },
            Repr::Cuboid(size) => {
                let frame = frame.map_axes(|index, axis| axis * (size[index] * 0.5));
                Convex::sharp(if frame.is_aligned() {
                    let half =
                        frame.axes.as_ref().iter().fold(D::Vector::ZERO, |half, &axis| half + straightened(axis));
                    Core::Aligned(Aabb::around(center, half))
                } else {
                    let half = D::Vector::from_fn(|axis| frame.axis(axis).widen().length() as f32);
                    Core::Box {
                        frame: frame.map_axes(|index, axis| axis / half[index]),
                        half,
                        square: frame.is_square(),
                    }
                })
            }
            Repr::Capsule { radius, height } => {
                let half = frame.axis(1) * (height * 0.5 - radius);
                let core = if Placement::<D>::is_along_an_axis(half) {
                    Core::Aligned(Aabb::around(center, straightened(half)))
                } else {
                    Core::Simplex([center - half, center + half, center + half])
                };
                Convex { core, radius: scaled(radius) }
            }
            Repr::Cylinder { radius, height } => {
                Convex::sharp(Core::Cylinder { center, axis: frame.axis(1) * (height * 0.5), radius: scaled(radius) })
            }
            Repr::Built(ref built) => match (self.as_hull(), &built.parts) {
                (Some(hull), _) => Convex::sharp(Core::Hull { frame, hull }),
                (None, Ok(parts)) => return PlacedShape::Compound(Compound { parts, field: built.field(), frame }),
                (None, Err(_)) => Convex::point(center),
            },
        })
    }
}

/// A vector's magnitude on its main axis, and zero on the others.
fn straightened<V: Vector>(vector: V) -> V {
    V::axis(vector.abs().largest_axis()) * vector.max_abs()
}

impl<'a, D: Dim> PlacedShape<'a, D> {
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match self {
            Self::Convex(convex) => convex.bounds(),
            Self::Compound(compound) => compound.bounds(),
        }
    }

    /// Itself, if it is a ball, an upright capsule or an unrotated box.
    #[inline(always)]
    pub fn as_rounded(&self) -> Option<Rounded<D>> {
        if let Self::Convex(convex) = self { convex.as_rounded() } else { None }
    }

    /// The parts of a concave polygon. Other shapes have none.
    #[inline]
    pub fn hulls(&self) -> impl ExactSizeIterator<Item = Convex<'a, D>> {
        let (frame, hulls) = match *self {
            Self::Convex(_) => (Pose::at(D::Vector::ZERO).into(), &[][..]),
            Self::Compound(Compound { parts, frame, .. }) => (frame, &parts.hulls[..]),
        };
        hulls.iter().map(move |hull| Convex::sharp(Core::Hull { frame, hull }))
    }

    /// Visits the numbered parts that may overlap a region. Their order depends on the shape alone.
    #[inline]
    pub fn parts_in(&self, region: &Aabb<D>, mut visit: impl FnMut(u32, Convex<'a, D>)) {
        match self {
            Self::Convex(convex) => visit(0, *convex),
            Self::Compound(compound) => compound.each_in(region, &mut visit),
        }
    }

    /// Visits the numbered parts that a box may touch on its way, roughly nearest first. `visit` gives the fraction of
    /// the motion that is still of interest.
    #[inline]
    pub fn parts_along(&self, start: &Aabb<D>, motion: D::Vector, mut visit: impl FnMut(u32, Convex<'a, D>) -> f32) {
        match self {
            Self::Convex(convex) => _ = visit(0, *convex),
            Self::Compound(compound) => compound.each_along(start, motion, &mut visit),
        }
    }

    /// Visits the bounds of the parts that may overlap a region, until told to stop. It also stops if they are many.
    #[inline(never)]
    pub fn try_few_parts_in(
        &self,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(Aabb<D>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        const MOST_PARTS: usize = 16;
        let (mut flow, mut count) = (ControlFlow::Continue(()), 0);
        self.parts_along(region, D::Vector::ZERO, |_, part| {
            count += 1;
            flow =
                if flow.is_continue() && count <= MOST_PARTS { visit(part.bounds()) } else { ControlFlow::Break(()) };
            if flow.is_continue() { 1.0 } else { -1.0 }
        });
        flow
    }

    /// The separation of the two parts that overlap most or lie nearest. If that is beyond `range`, it may be
    /// `None`, or a gap that is short but still beyond `range`.
    #[inline]
    pub fn separation(&self, shift: D::Vector, other: &PlacedShape<D>, range: f32) -> Option<Separation<D>> {
        self.separation_and_part(shift, other, range).map(|(found, _)| found)
    }

    /// The same, with the number of the other's part.
    pub fn separation_and_part(
        &self,
        shift: D::Vector,
        other: &PlacedShape<D>,
        range: f32,
    ) -> Option<(Separation<D>, u32)> {
        if let (Self::Convex(a), PlacedShape::Convex(b)) = (self, other) {
            return Some((separation_within(a, shift, b, range), 0));
        }
        let mut best: Option<(Separation<D>, [u32; 2])> = None;
        self.each_separation(shift, other, range, &mut |found, parts| {
            if best.is_none_or(|best| (found.gap, parts) < (best.0.gap, best.1)) {
                best = Some((found, parts));
            }
        });
        best.map(|(found, [_, of_other])| (found, of_other))
    }

    /// Visits the separations of the numbered pairs of parts that may be within `range`.
    #[inline(never)]
    pub fn each_separation(
        &self,
        shift: D::Vector,
        other: &PlacedShape<D>,
        range: f32,
        visit: &mut dyn FnMut(Separation<D>, [u32; 2]),
    ) {
        self.parts_in(&other.bounds().moved(-shift).grown(range), |of_a, a| {
            let near = if let PlacedShape::Convex(_) = other { Aabb::everywhere() } else { a.bounds().moved(shift) };
            other.parts_in(&near.grown(range), |of_b, b| visit(separation_within(&a, shift, &b, range), [of_a, of_b]));
        });
    }

    /// The first fraction of a motion at which it is within `tolerance` of another, and how they stand then.
    pub fn first_touch(
        &self,
        from: D::Vector,
        motion: D::Vector,
        other: &PlacedShape<D>,
        tolerance: f32,
    ) -> Option<(f32, Separation<D>)> {
        if let (Self::Convex(a), PlacedShape::Convex(b)) = (self, other) {
            return first_touch(a, from, motion, b, tolerance);
        }
        let mut best: Option<(f32, [u32; 2], Separation<D>)> = None;
        self.parts_in(&other.bounds().moved(-from).swept(-motion).grown(tolerance), |of_a, a| {
            other.parts_along(&a.bounds().moved(from).grown(tolerance), motion, |of_b, b| {
                if let Some((time, found)) = first_touch(&a, from, motion, &b, tolerance) {
                    best = best.filter(|best| (best.0, best.1) < (time, [of_a, of_b])).or(Some((
                        time,
                        [of_a, of_b],
                        found,
                    )));
                }
                best.map_or(1.0, |best| best.0)
            });
        });
        best.map(|(time, _, found)| (time, found))
    }

    /// Where a ray first meets it.
    #[inline]
    pub fn ray(&self, ray: &Ray<D>, reach: f32) -> Option<PartHit<D>> {
        match self {
            Self::Convex(convex) => ray.cast(convex, reach).map(|hit| PartHit::new(hit, 0)),
            Self::Compound(compound) => compound.ray(ray, reach),
        }
    }

    /// The separation of a point from the nearest part, and its number, if that may be within `reach`.
    pub fn nearest(&self, point: D::Vector, reach: f32) -> Option<(Separation<D>, u32)> {
        match self {
            Self::Convex(convex) => Some((separation_within(&Convex::point(D::Vector::ZERO), point, convex, reach), 0)),
            Self::Compound(compound) => compound.nearest(point, reach),
        }
    }
}
