//! What a shape or a point overlaps.

use super::Found;
use crate::base::{Dim, Pose, Result, Vector, check, inlined, max};
use crate::geometry::{Convex, Separation};
use crate::scene::{Fixture, QueryFilter, Scene};
use crate::shape::{PlacedShape, Shape};
use crate::types::{Filter, Hit};

/// It is given a thing, where it was met, and the gap.
type Touched<'a, D> = &'a mut dyn FnMut(&Fixture<D>, Found<D>, f32);

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn overlap(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>, hits: &mut Vec<Hit<D>>) -> Result<()> {
        self.touching(&self.query_shape(shape, at, filter)?, at.position, filter, hits);
        Ok(())
    }

    pub fn point(&self, point: D::Vector, filter: Filter<D>, hits: &mut Vec<Hit<D>>) -> Result<()> {
        let (placed, point) = (PlacedShape::Convex(Convex::point(D::Vector::ZERO)), check::point("a point", point)?);
        self.check_footprint(&placed.bounds().moved(point), &QueryFilter::query(filter))?;
        self.touching(&placed, point, filter, hits);
        Ok(())
    }

    /// A query's shape, turned but not yet moved to its position.
    pub(super) fn query_shape<'s>(
        &self,
        shape: &'s Shape<D>,
        pose: Pose<D>,
        filter: Filter<D>,
    ) -> Result<PlacedShape<'s, D>> {
        shape.validate()?;
        let placed = shape.place(Pose { position: D::Vector::ZERO, ..check::pose(pose)? }.into());
        self.check_footprint(&placed.bounds().moved(pose.position), &QueryFilter::query(filter)).map(|()| placed)
    }

    /// Lists what a shape touches or overlaps, once each and in the order of ties.
    fn touching(&self, placed: &PlacedShape<D>, at: D::Vector, filter: Filter<D>, hits: &mut Vec<Hit<D>>) {
        let add = inlined(
            #[inline(always)]
            |_: &Fixture<D>, found: Found<D>, gap: f32| {
                if found.inside || !filter.skip_touching {
                    hits.push(Hit { depth: max(-gap, 0.0), ..self.hit(found) });
                }
            },
        );
        // Where size does not matter, the commonest query gets a copy of the search with no call for each hit.
        match cfg!(target_family = "wasm") {
            true => self.each_touch(placed, at, filter, &mut { add }),
            false => self.search_touches(placed, at, filter, add),
        }
        self.one_for_each_target(hits);
    }

    /// What a shape overlaps by more than the tolerance and is not free to pass, in the order of ties.
    pub(super) fn overlapped(&self, placed: &PlacedShape<D>, at: D::Vector, filter: Filter<D>) -> Vec<Hit<D>> {
        let mut hits = Vec::new();
        self.each_touch(placed, at, filter, &mut |fixture, found, gap| {
            hits.extend((found.inside && fixture.one_way.is_none()).then(|| Hit { depth: -gap, ..self.hit(found) }));
        });
        self.one_for_each_target(&mut hits);
        hits
    }

    /// Visits each collider and part of a cell within the tolerance of a shape, with its gap, in no fixed order.
    #[inline(never)]
    pub(super) fn each_touch(&self, placed: &PlacedShape<D>, at: D::Vector, filter: Filter<D>, visit: Touched<D>) {
        self.search_touches(placed, at, filter, visit);
    }

    #[inline(always)]
    fn search_touches(
        &self,
        placed: &PlacedShape<D>,
        at: D::Vector,
        filter: Filter<D>,
        mut visit: impl FnMut(&Fixture<D>, Found<D>, f32),
    ) {
        let (bounds, wanted) = (placed.bounds().moved(at), QueryFilter::query(filter));
        let (tolerance, own) = (self.settings.tolerance_in(&bounds), placed.as_rounded());
        let mut offer = inlined(
            #[inline(always)]
            |fixture: &Fixture<D>, (near, part): (Separation<D>, u32)| {
                if near.gap <= tolerance {
                    let (point, normal, inside) = (near.point, -near.normal, near.gap <= -tolerance);
                    visit(fixture, Found { id: fixture.id, part, distance: 0.0, point, normal, inside }, near.gap);
                }
            },
        );
        let touch = |other: &PlacedShape<D>| placed.separation_and_part(at, other, tolerance);
        self.slots_by_age(&bounds.grown(tolerance), &wanted, &mut |colliders| {
            for &collider in colliders {
                let Some(fixture) = wanted.accept(self, self.fixture(collider)) else { continue };
                match own.zip(self.rounded(collider)) {
                    Some((own, other)) => offer(&fixture, (own.separation(at, &other), 0)),
                    None => touch(&self.placed(collider)).into_iter().for_each(|near| offer(&fixture, near)),
                }
            }
        });
        self.parts_in(&bounds.grown(tolerance), &wanted, &mut |fixture, other| {
            touch(&other).into_iter().for_each(|near| offer(&fixture, near));
        });
    }
}
