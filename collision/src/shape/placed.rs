//! A shape in its place, as the convex parts that the geometry works on.

use glam::DVec3;

use super::built::{Built, Form, Parts};
use super::{Repr, Shape};
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps};
use crate::geometry::{Convex, Core, Ray, Separation, first_touch, separation};

/// A valid shape in its place.
#[derive(Clone, Copy)]
pub(crate) enum PlacedShape<'a, D: Dim> {
    Convex(Convex<'a, D>),
    Compound(Compound<'a, D>),
}

#[derive(Clone, Copy)]
pub(crate) struct Compound<'a, D: Dim> {
    pub(super) built: &'a Built<D>,
    pub(super) parts: &'a Parts<D>,
    pub(super) frame: Placement<D>,
}

impl<'a, D: Dim> Compound<'a, D> {
    #[inline]
    pub(super) fn part(&self, index: u32) -> Convex<'a, D> {
        Convex::sharp(match self.built.form {
            Form::Convex | Form::Polygon => Core::Hull { frame: self.frame, points: &self.parts.hulls[index as usize] },
            Form::Polyline | Form::Mesh => Core::Simplex(self.built.simplex(index).map(|p| self.frame.point(p))),
        })
    }
}

impl<D: Dim> Shape<D> {
    /// The shape must be valid, and able to follow the placement.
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
            Repr::Built(ref built) => match &built.parts {
                Ok(parts) if parts.hulls.len() == 1 => Compound { built, parts, frame }.part(0),
                Ok(parts) => return PlacedShape::Compound(Compound { built, parts, frame }),
                Err(_) => Convex::point(center),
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
            Self::Compound(Compound { parts, frame, .. }) => {
                let bounds =
                    Aabb::<D>::around(frame.point(parts.bounds.center()), frame.extent(parts.bounds.size() * 0.5));
                bounds.grown(bounds.size().largest() * 1e-6)
            }
        }
    }

    /// Visits the numbered parts that may overlap a region. Their order depends on the shape alone.
    #[inline]
    pub fn parts_in(&self, region: &Aabb<D>, mut visit: impl FnMut(u32, Convex<'a, D>)) {
        match self {
            Self::Convex(convex) => visit(0, *convex),
            Self::Compound(compound) => compound.each(region, &mut visit),
        }
    }

    /// The separation of the two parts that overlap most or lie nearest, if they may be within `range`.
    pub fn separation(&self, shift: D::Vector, other: &PlacedShape<D>, range: f32) -> Option<Separation<D>> {
        if let (Self::Convex(a), PlacedShape::Convex(b)) = (self, other) {
            return Some(separation(a, shift, b));
        }
        let mut best: Option<(Separation<D>, [u32; 2])> = None;
        self.parts_in(&other.bounds().moved(-shift).grown(range), |of_a, a| {
            other.parts_in(&a.bounds().moved(shift).grown(range), |of_b, b| {
                let found = separation(&a, shift, &b);
                if best.is_none_or(|(best, parts)| (found.gap, [of_a, of_b]) < (best.gap, parts)) {
                    best = Some((found, [of_a, of_b]));
                }
            });
        });
        best.map(|(found, _)| found)
    }

    /// The first fraction of a motion at which it is within `tolerance` of another, and how they stand then.
    pub fn first_touch(
        &self,
        from: D::Vector,
        motion: D::Vector,
        other: &PlacedShape<D>,
        tolerance: f32,
    ) -> Option<(f32, Separation<D>)> {
        let mut best: Option<(f32, Separation<D>)> = None;
        self.parts_in(&other.bounds().moved(-from).swept(-motion).grown(tolerance), |_, a| {
            other.parts_in(&a.bounds().moved(from).swept(motion).grown(tolerance), |_, b| {
                if let Some(found) = first_touch(&a, from, motion, &b, tolerance) {
                    best = best.filter(|best| best.0 <= found.0).or(Some(found));
                }
            });
        });
        best
    }

    /// The distance at which a ray first meets it, and the normal there unless the ray starts inside.
    #[inline]
    pub fn ray(&self, ray: &Ray<D>, reach: f32) -> Option<(f32, Option<D::Vector>)> {
        match self {
            Self::Convex(convex) => ray.cast(convex, reach).map(|hit| (hit.distance, hit.normal)),
            Self::Compound(compound) => compound.ray(ray, reach),
        }
    }

    /// The separation of a point from the nearest part, if that may be within `reach`.
    pub fn nearest(&self, point: D::Vector, reach: f32) -> Option<Separation<D>> {
        let from = Convex::point(D::Vector::ZERO);
        let compound = match self {
            Self::Convex(convex) => return Some(separation(&from, point, convex)),
            Self::Compound(compound) => compound,
        };
        let rows = compound.frame.inverse();
        // No distance grows by more than this on its way into the shape's frame.
        let stretch = rows[..D::N].iter().map(|row| row.length_squared()).sum::<f64>().sqrt() as f32;
        let mut best: Option<(Separation<D>, u32)> = None;
        let local = local::<D>(&rows, point.widen() - compound.frame.center.widen());
        compound.parts.tree.around(local, reach * stretch, |index| {
            let found = separation(&from, point, &compound.part(index));
            let nearest = best.filter(|&(best, part)| (best.gap, part) < (found.gap, index)).unwrap_or((found, index));
            best = Some(nearest);
            nearest.0.gap.clamp(0.0, reach) * stretch
        });
        best.map(|(found, _)| found)
    }
}

fn local<D: Dim>(inverse: &[DVec3; 3], vector: DVec3) -> D::Vector {
    D::Vector::from_fn(|axis| inverse[axis].dot(vector) as f32)
}

impl<'a, D: Dim> Compound<'a, D> {
    fn each(&self, region: &Aabb<D>, visit: &mut dyn FnMut(u32, Convex<'a, D>)) {
        self.parts.tree.each(&self.frame.localize(region), |index| visit(index, self.part(index)));
    }

    fn ray(&self, ray: &Ray<D>, reach: f32) -> Option<(f32, Option<D::Vector>)> {
        let rows = self.frame.inverse();
        let from = local::<D>(&rows, ray.from.widen() - self.frame.center.widen());
        let mut best: Option<(f32, Option<D::Vector>, u32)> = None;
        // The local direction is not of unit length, so that distances stay the world's.
        self.parts.tree.along(&Ray { from, direction: local::<D>(&rows, ray.direction.widen()) }, reach, |index| {
            if let Some(hit) = ray.cast(&self.part(index), reach) {
                let rank = (hit.distance, hit.normal.is_some(), index);
                if best.is_none_or(|(distance, normal, part)| rank < (distance, normal.is_some(), part)) {
                    best = Some((hit.distance, hit.normal, index));
                }
            }
            best.map_or(reach, |(distance, ..)| distance)
        });
        best.map(|(distance, normal, _)| (distance, normal))
    }
}
