//! Overlaps, points and the nearest thing.

use super::Found;
use crate::base::{Aabb, Dim, Pose, Result, Vector, VectorOps, check, max, min};
use crate::geometry::Convex;
use crate::scene::{Fixture, QueryFilter, Scene};
use crate::shape::{PlacedShape, Shape};
use crate::terrain::{Cells, Span};
use crate::types::{Filter, Hit, Target};

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn overlap(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        let found = self.fixtures_within(&self.query_shape(shape, at, filter)?, at.position, filter, 1.0);
        Ok(found.into_iter().map(|found| self.target(found.id)).collect())
    }

    pub fn point(&self, point: D::Vector, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        let (placed, point) = (PlacedShape::Convex(Convex::point(D::Vector::ZERO)), check::point("a point", point)?);
        Ok(self.fixtures_within(&placed, point, filter, 1.0).into_iter().map(|found| self.target(found.id)).collect())
    }

    #[inline(never)]
    pub fn nearest_to(&self, point: D::Vector, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        let (point, mut best) = (check::point("a point", point)?, None);
        let mut offer = |fixture: Fixture<D>, placed: PlacedShape<D>, reach: f32| match placed.nearest(point, reach) {
            Some(near)
                if near.gap <= reach && (near.gap >= 0.0 || !filter.skip_inside) && filter.accepts(self, &fixture) =>
            {
                let distance = max(near.gap, 0.0);
                let (point, normal, inside) = (point + near.normal * distance, -near.normal, near.gap < 0.0);
                self.keep_nearest(&mut best, Found { id: fixture.id, distance, point, normal, inside })
            }
            _ => reach,
        };
        let mut reach = self.search_colliders(
            filter.reach()?,
            |tree, reach, visit| tree.around(point, reach, visit),
            |collider, reach| offer(self.fixture(collider), self.placed(collider), reach),
        );
        for (index, terrain) in
            self.terrains.iter().enumerate().filter(|(_, terrain)| terrain.filter().0 & filter.mask != 0)
        {
            let distance_to = |span: Span| {
                let region = terrain.region(span);
                (region.min - point).max(point - region.max).max(D::Vector::ZERO).length() * (1.0 - 1e-6)
            };
            // The cube that is searched doubles, until it holds the nearest thing found or the whole terrain.
            let (mut half, mut searched) = (terrain.cell_size.smallest(), Span::EMPTY);
            while !terrain.cells.bounds.is_empty() {
                let span =
                    terrain.span(&Aabb::point(point).grown(min(half, reach))).plus(terrain.kinds.overhang.reversed());
                terrain.cells.chunks_in(span, false, |chunk, part| {
                    if distance_to(part) > reach {
                        return;
                    }
                    part.each(|cell| {
                        let value = chunk.get(Cells::<D>::index_of(cell));
                        if value.kind().is_some()
                            && !searched.contains(cell)
                            && distance_to(Span { low: cell, high: cell }) <= reach
                        {
                            terrain.profiles(value, |part, profile| {
                                reach = offer(
                                    Fixture::of_cell(index, cell, value, profile),
                                    terrain.placed(cell, value, part, profile),
                                    reach,
                                );
                            });
                        }
                    });
                });
                if half >= reach || span.within(terrain.cells.bounds) == terrain.cells.bounds {
                    break;
                }
                (half, searched) = (half * 2.0, span);
            }
        }
        Ok(best.map(|found| self.hit(found)))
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

    /// The things whose gap from a shape is at most some tolerances, once each and in the order of ties.
    #[inline(never)]
    pub fn fixtures_within(
        &self,
        placed: &PlacedShape<D>,
        at: D::Vector,
        filter: Filter<D>,
        tolerances: f32,
    ) -> Vec<Found<D>> {
        let (bounds, wanted, mut all) = (placed.bounds().moved(at), QueryFilter::query(filter), Vec::new());
        let tolerance = self.settings.tolerance_in(&bounds);
        let mut test = |fixture: Fixture<D>, other: PlacedShape<D>| {
            if let Some(near) =
                placed.separation(at, &other, tolerance).filter(|near| near.gap <= tolerance * tolerances)
            {
                all.push(Found {
                    id: fixture.id,
                    distance: 0.0,
                    point: near.point,
                    normal: -near.normal,
                    inside: true,
                });
            }
        };
        self.colliders_in(&bounds.grown(tolerance), &wanted, &mut test);
        self.cells_in(&bounds.grown(tolerance), &wanted, test);
        self.sort_found(&mut all, &|a, b| self.compare(a, b));
        all.dedup_by_key(|found| found.id);
        all
    }
}
