//! Casts, overlaps, points and the nearest thing.

use std::ops::ControlFlow;

use super::Found;
use crate::geometry::Convex;
use crate::math::{Aabb, VectorOps, max, min};
use crate::shape::Figure;
use crate::store::NONE;
use crate::terrain::{Cells, Span};
use crate::walls::{Buffers, Seeker, Surroundings, Thing};
use crate::{Dim, Filter, Hit, Pose, Result, Shape, Target, Vector, World, check};

impl<D: Dim> World<D> {
    /// The first thing that a moving shape hits. One that it only touches at the start does not stop it from moving
    /// along or away. The direction need not be of unit length.
    pub fn cast(
        &self,
        shape: &Shape<D>,
        from: Pose<D>,
        direction: impl Into<D::Vector>,
        filter: Filter<D>,
    ) -> Result<Option<Hit<D>>> {
        self.cast_shape(shape, from, direction.into(), filter)
    }

    #[inline(never)]
    pub(crate) fn cast_shape(
        &self,
        shape: &Shape<D>,
        from: Pose<D>,
        direction: D::Vector,
        filter: Filter<D>,
    ) -> Result<Option<Hit<D>>> {
        let (direction, reach) = (check::direction("a cast's direction", direction)?, filter.reach()?);
        let (figure, at) = (self.query_figure(shape, from, filter)?, from.position);
        let overlapped = self.things_within(&figure, at, filter, -1.0);
        if let Some(found) = overlapped.first().filter(|_| !filter.skip_inside) {
            return Ok(Some(self.hit(*found)));
        }
        let mut around = Surroundings::new(self, Buffers::default());
        around.take_nobody(Seeker::query(filter));
        around.add_limbs(&figure, NONE, (u32::MAX, u32::MAX));
        let mut found = None;
        around.legs(at, direction * reach, &mut |around, leg| {
            if !overlapped.is_empty() {
                let is_skipped = |source| {
                    overlapped.binary_search_by_key(&self.rank(source), |found| self.rank(found.source)).is_ok()
                };
                around.pieces.retain(|piece| !is_skipped(piece.thing.source));
            }
            found = around.sweep_gathered(leg.from, leg.motion).map(|stop| {
                let distance = (stop.position - at).dot(direction).clamp(0.0, reach);
                Found { source: stop.thing.source, distance, point: stop.point, normal: -stop.normal, inside: false }
            });
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(found.map(|found| self.hit(found)))
    }

    /// What a shape overlaps or touches: colliders by age, then cells.
    #[inline(never)]
    pub fn overlap(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        let found = self.things_within(&self.query_figure(shape, at, filter)?, at.position, filter, 1.0);
        Ok(found.into_iter().map(|found| self.target(found.source)).collect())
    }

    /// What a point is in or on: colliders by age, then cells.
    pub fn point(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        let (figure, point) = (Figure::Convex(Convex::point(D::Vector::ZERO)), check::point("a point", point.into())?);
        Ok(self.things_within(&figure, point, filter, 1.0).into_iter().map(|found| self.target(found.source)).collect())
    }

    /// The thing nearest to a point, and the nearest point of it. Unloaded cells are never found.
    pub fn nearest(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        self.nearest_to(point.into(), filter)
    }

    #[inline(never)]
    pub(crate) fn nearest_to(&self, point: D::Vector, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        let (point, mut best) = (check::point("a point", point)?, None);
        let mut offer = |thing: Thing<D>, figure: Figure<D>, reach: f32| match figure.nearest(point, reach) {
            Some(near)
                if near.gap <= reach && (near.gap >= 0.0 || !filter.skip_inside) && filter.accepts(self, &thing) =>
            {
                let distance = max(near.gap, 0.0);
                let (point, normal, inside) = (point + near.normal * distance, -near.normal, near.gap < 0.0);
                self.keep_nearest(&mut best, Found { source: thing.source, distance, point, normal, inside })
            }
            _ => reach,
        };
        let mut reach = self.search_colliders(
            filter.reach()?,
            |tree, reach, visit| tree.around(point, reach, visit),
            |collider, reach| offer(self.thing(collider), self.figure(collider), reach),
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
                                    Thing::of_cell(index, cell, value, profile),
                                    terrain.figure(cell, value, part, profile),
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
    fn query_figure<'s>(&self, shape: &'s Shape<D>, pose: Pose<D>, filter: Filter<D>) -> Result<Figure<'s, D>> {
        shape.validate()?;
        let figure = shape.place(Pose { position: D::Vector::ZERO, ..check::pose(pose)? }.into());
        self.check_footprint(&figure.bounds().moved(pose.position), &Seeker::query(filter)).map(|()| figure)
    }

    /// The things whose gap from a figure is at most some tolerances, once each and in the order of ties.
    #[inline(never)]
    pub(crate) fn things_within(
        &self,
        figure: &Figure<D>,
        at: D::Vector,
        filter: Filter<D>,
        tolerances: f32,
    ) -> Vec<Found<D>> {
        let (bounds, seeker, mut all) = (figure.bounds().moved(at), Seeker::query(filter), Vec::new());
        let tolerance = self.settings.tolerance_in(&bounds);
        let mut test = |thing: Thing<D>, other: Figure<D>| {
            if let Some(near) =
                figure.separation(at, &other, tolerance).filter(|near| near.gap <= tolerance * tolerances)
            {
                all.push(Found {
                    source: thing.source,
                    distance: 0.0,
                    point: near.point,
                    normal: -near.normal,
                    inside: true,
                });
            }
        };
        self.colliders_in(&bounds.grown(tolerance), &seeker, &mut test);
        self.cells_in(&bounds.grown(tolerance), &seeker, test);
        self.sort_found(&mut all, &|a, b| self.compare(a, b));
        all.dedup_by_key(|found| found.source);
        all
    }
}
