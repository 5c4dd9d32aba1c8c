//! Rays.

use super::{Found, nearer, sort};
use crate::base::{Dim, Result, check, limits, prefetch};
use crate::geometry::Ray;
use crate::scene::{Fixture, Scene};
use crate::spatial::Tree;
use crate::types::{Filter, Hit, Target};

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn first_hit(&self, from: D::Vector, direction: D::Vector, filter: &Filter<D>) -> Result<Option<Hit<D>>> {
        let mut best = None;
        self.trace(from, direction, filter, &mut |found, _| self.keep_nearest(&mut best, found))?;
        Ok(best.map(|found| self.hit(found)))
    }

    #[inline(never)]
    pub fn all_hits(
        &self,
        from: D::Vector,
        direction: D::Vector,
        filter: &Filter<D>,
        hits: &mut Vec<Hit<D>>,
    ) -> Result<()> {
        let mut end = f32::INFINITY;
        self.trace(from, direction, filter, &mut |found, reach| {
            let hit = self.hit(found);
            if matches!(hit.target, Target::Unloaded { .. }) {
                end = end.min(hit.distance);
            }
            hits.push(hit);
            if hits.len() as u64 > limits::CELLS_UNDER_SHAPE { -1.0 } else { reach.min(end) }
        })?;
        check::count("the number of things on one ray", hits.len() as u64, limits::CELLS_UNDER_SHAPE)?;
        hits.retain(|hit| hit.distance <= end);
        self.one_for_each_target(hits);
        sort(hits, &|a, b| nearer(a, b).then_with(|| self.rank_of(&a.target).cmp(&self.rank_of(&b.target))));
        Ok(())
    }

    /// `report` is given each hit within the reach so far, and gives the new reach.
    #[inline]
    fn trace(
        &self,
        from: D::Vector,
        direction: D::Vector,
        filter: &Filter<D>,
        report: &mut impl FnMut(Found<D>, f32) -> f32,
    ) -> Result<()> {
        let ray = Ray::<D> {
            from: check::point("a ray's start", from)?,
            direction: check::direction("a ray's direction", direction)?,
        };
        let reach = filter.reach()?;
        let mut offer = |fixture: &Fixture<D>, hit: Option<(f32, Option<D::Vector>)>, reach: f32| match hit {
            Some((distance, normal))
                if distance <= reach && (normal.is_some() || !filter.skip_inside) && filter.accepts(self, fixture) =>
            {
                let (point, inside) = (ray.at(distance), normal.is_none());
                report(
                    Found { id: fixture.id, distance, point, normal: normal.unwrap_or(-ray.direction), inside },
                    reach,
                )
            }
            _ => reach,
        };
        let along = |tree: &Tree<D>, reach, visit: &mut dyn FnMut(u32) -> f32| tree.along(&ray, reach, visit);
        let reach = self.search_terrains(filter, reach, along, |index, terrain, mut reach| {
            terrain.trace(&ray, reach, &mut |visit| {
                terrain.profiles(visit.value, |part, profile| {
                    let hit = match visit.entry {
                        Some((distance, normal)) => Some((distance, Some(normal))),
                        None => terrain.placed(visit.cell, visit.value, part, profile).ray(&ray, reach),
                    };
                    reach = offer(&Fixture::of_cell(index, visit.cell, visit.value, profile), hit, reach);
                });
                reach
            });
            reach
        });
        self.search_colliders(filter, reach, along, |collider, reach| {
            // A hit will need these, and they arrive while the shape does.
            prefetch([self.side(collider).digest()].into_iter());
            let hit = self.placed(collider).ray(&ray, reach);
            hit.map_or(reach, |hit| offer(&self.fixture(collider), Some(hit), reach))
        });
        Ok(())
    }
}
