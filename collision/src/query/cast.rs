//! Shape casts.

use std::ops::ControlFlow;

use super::Found;
use super::round_cast::Undecided;
use crate::base::{Dim, Pose, Result, Vector, VectorOps, check};
use crate::mover::{Buffers, Mover};
use crate::scene::{FixtureId, QueryFilter, Scene};
use crate::shape::{PlacedShape, Shape};
use crate::store::NONE;
use crate::types::{Filter, Hit};

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn cast_shape(
        &self,
        shape: &Shape<D>,
        from: Pose<D>,
        direction: D::Vector,
        filter: Filter<D>,
    ) -> Result<Option<Hit<D>>> {
        let (direction, reach) = (check::direction("a cast's direction", direction)?, filter.reach()?);
        let (placed, at) = (self.query_shape(shape, from, filter)?, from.position);
        let quick = match &placed {
            PlacedShape::Convex(convex) => self.cast_round(convex, at, direction, reach, &filter),
            PlacedShape::Compound(_) => Err(Undecided),
        };
        let hit = match quick {
            Ok(found) => found.map(|found| self.hit(found)),
            Err(Undecided) => self.cast_by_mover(&placed, at, direction, reach, filter),
        };
        let ends_on = |hit: &Hit<D>| {
            let left = (hit.distance - reach) * hit.normal.dot(direction);
            !hit.inside && left <= self.settings.tolerance_at(hit.point.max_abs())
        };
        Ok(hit.filter(|hit| !(filter.skip_touching && ends_on(hit))))
    }

    #[inline(never)]
    fn cast_by_mover(
        &self,
        placed: &PlacedShape<D>,
        at: D::Vector,
        direction: D::Vector,
        reach: f32,
        filter: Filter<D>,
    ) -> Option<Hit<D>> {
        let overlapped = self.overlapped(placed, at, filter);
        if let Some(found) = overlapped.first().filter(|_| !filter.skip_inside) {
            return Some(*found);
        }
        let mut buffers = Buffers::default();
        let mut mover = Mover::new(self, &[], 0.0, &mut buffers);
        mover.take_nobody(QueryFilter::query(filter));
        mover.add_parts(placed, NONE, (u32::MAX, u32::MAX));
        let mut found = None;
        mover.segments(at, direction * reach, &mut |mover, segment| {
            if !overlapped.is_empty() {
                let is_skipped = |id| {
                    overlapped
                        .binary_search_by_key(&self.rank_of(&self.target(id)), |hit| self.rank_of(&hit.target))
                        .is_ok()
                };
                mover.retain_obstacles(|obstacle| !is_skipped(obstacle.fixture.id));
            }
            found = mover.cast_gathered(segment.from, segment.motion).map(|hit| {
                let distance = (hit.position - at).dot(direction).clamp(0.0, reach);
                Found {
                    id: hit.fixture.id,
                    part: self.part_at(hit.fixture.id, hit.point, hit.normal),
                    distance,
                    point: hit.point,
                    normal: -hit.normal,
                    inside: false,
                }
            });
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found.map(|found| self.hit(found))
    }

    fn part_at(&self, id: FixtureId, point: D::Vector, normal: D::Vector) -> u32 {
        let FixtureId::Collider(collider) = id else { return 0 };
        self.triangle_at(collider, point, normal).unwrap_or(0)
    }
}
