//! What a shape or a point overlaps.

use super::Found;
use crate::base::{Dim, Pose, Result, Vector, check, inlined, max, sort_by_key};
use crate::geometry::{Convex, Separation};
use crate::scene::{Fixture, QueryFilter, Scene};
use crate::shape::{PlacedShape, Shape};
use crate::types::{Filter, Hit, Target};

/// Bounds settle a test only by so many tolerances, which is more than either can round by.
const MARGIN: f32 = 4.0;

/// It is given a thing, where it was met, and the gap.
type Touched<'a, D> = &'a mut dyn FnMut(&Fixture<D>, Found<D>, f32);

impl<D: Dim> Scene<D> {
    /// A point as a query's shape, and its position.
    pub fn query_point(&self, point: D::Vector, filter: Filter<D>) -> Result<(PlacedShape<'static, D>, D::Vector)> {
        let (placed, point) = (PlacedShape::Convex(Convex::point(D::Vector::ZERO)), check::point("a point", point)?);
        self.check_footprint(&placed.bounds().moved(point), &QueryFilter::query(filter)).map(|()| (placed, point))
    }

    /// A query's shape, turned but not yet moved to its position.
    pub fn query_shape<'s>(&self, shape: &'s Shape<D>, pose: Pose<D>, filter: Filter<D>) -> Result<PlacedShape<'s, D>> {
        shape.validate()?;
        let placed = shape.place(Pose { position: D::Vector::ZERO, ..check::pose(pose)? }.into());
        self.check_footprint(&placed.bounds().moved(pose.position), &QueryFilter::query(filter)).map(|()| placed)
    }

    /// Lists what a shape touches or overlaps, once each and in the order of ties.
    #[inline(never)]
    pub fn touching(&self, placed: &PlacedShape<D>, at: D::Vector, filter: Filter<D>, hits: &mut Vec<Hit<D>>) {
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

    /// The targets of those hits. Most need no exact test.
    #[inline(never)]
    pub fn targets_touching(&self, placed: &PlacedShape<D>, at: D::Vector, filter: Filter<D>) -> Vec<Target<D>> {
        // A search of its own only saves time, which in WebAssembly is not worth the bytes.
        if cfg!(target_family = "wasm") {
            let mut hits = Vec::new();
            self.touching(placed, at, filter, &mut hits);
            return hits.iter().map(|hit| hit.target).collect();
        }
        let (bounds, wanted) = (placed.bounds().moved(at), QueryFilter::query(filter));
        let (tolerance, own, mut targets) = (self.settings.tolerance_in(&bounds), placed.as_rounded(), Vec::new());
        let most_gap = if filter.skip_touching { -tolerance } else { tolerance };
        let touches =
            |other: &PlacedShape<D>| placed.separation(at, other, tolerance).is_some_and(|near| near.gap <= most_gap);
        let (margin, local_bounds) = (MARGIN * tolerance, |collider| self.bounds_of(collider).moved(-at));
        // The bounds of a shape of many parts may be loose.
        let is_convex = |collider: u32| !self.colliders[collider as usize].shape.has_parts();
        let is_touched = |collider: u32| match (own, self.rounded(collider)) {
            (Some(own), Some(other)) => own.separation(at, &other).gap <= most_gap,
            (Some(own), _) if own.is_clear_of(&local_bounds(collider), margin) => false,
            (Some(own), _) if own.holds_side_of(&local_bounds(collider), margin) && is_convex(collider) => true,
            _ => touches(&self.placed(collider)),
        };
        self.slots_by_age(&bounds.grown(tolerance), &wanted, &mut |colliders| {
            targets.reserve(colliders.len());
            for &collider in colliders {
                if filter.accepts(self, &self.fixture(collider)) && is_touched(collider) {
                    targets.push(Target::Collider(self.side(collider)));
                }
            }
        });
        self.parts_in(&bounds.grown(tolerance), &wanted, &mut |fixture, other| {
            targets.extend(touches(&other).then(|| self.target(fixture.id)));
        });
        if !targets.is_sorted_by(|a, b| self.rank_of(a) < self.rank_of(b)) {
            sort_by_key(&mut targets, |target| self.rank_of(target));
            targets.dedup();
        }
        targets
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
                match (own, self.rounded(collider)) {
                    (Some(own), Some(other)) => offer(&fixture, (own.separation(at, &other), 0)),
                    (Some(own), _) if own.is_clear_of(&self.bounds_of(collider).moved(-at), MARGIN * tolerance) => {}
                    _ => touch(&self.placed(collider)).into_iter().for_each(|near| offer(&fixture, near)),
                }
            }
        });
        self.parts_in(&bounds.grown(tolerance), &wanted, &mut |fixture, other| {
            touch(&other).into_iter().for_each(|near| offer(&fixture, near));
        });
    }
}
