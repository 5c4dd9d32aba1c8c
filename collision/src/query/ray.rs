//! Rays.

use super::{Found, nearer, sort};
use crate::base::{Dim, Result, Vector, VectorOps, check, limits, min};
use crate::geometry::{Ray, RayHit};
use crate::scene::{Fixture, Scene};
use crate::shape::PartHit;
use crate::spatial::Tree;
use crate::types::{Filter, Hit, Target};

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn first_hit(&self, from: D::Vector, direction: D::Vector, filter: &Filter<D>) -> Result<Option<Hit<D>>> {
        let mut best = None;
        self.trace(from, direction, filter, &mut |found, _| self.keep_nearest(&mut best, found))?;
        Ok(best.map(|found| self.hit(found)))
    }

    pub fn first_hit_between(&self, from: D::Vector, to: D::Vector, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        let line = check::point("a ray's end", to)? - check::point("a ray's start", from)?;
        let filter = filter.max_distance(min(filter.reach()?, line.widen().length() as f32));
        match line.is_zero() {
            // With no way to head in, it can only start inside.
            true => Ok(self.first_hit(from, D::Vector::axis(0), &filter)?.filter(|hit| hit.inside)),
            false => self.first_hit(from, line, &filter),
        }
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
        let ray = Ray::<D>::checked(from, direction)?;
        let reach = filter.reach()?;
        let mut offer = |fixture: &Fixture<D>, hit: Option<PartHit<D>>, reach: f32| match hit {
            Some(PartHit { distance, normal, part })
                if distance <= reach && (normal.is_some() || !filter.skip_inside) && filter.accepts(self, fixture) =>
            {
                let (point, inside, normal) = (ray.at(distance), normal.is_none(), normal.unwrap_or(-ray.direction));
                report(Found { id: fixture.id, part, distance, point, normal, inside }, reach)
            }
            _ => reach,
        };
        let may_pass = filter.one_way | filter.skip_touching;
        let along = |tree: &Tree<D>, reach, visit: &mut dyn FnMut(u32) -> f32| tree.along(&ray, reach, visit);
        let reach = self.search_terrains(filter, reach, along, |index, terrain, mut reach| {
            terrain.trace(&ray, reach, &mut |visit| {
                terrain.profiles(visit.value, |part, profile| {
                    let fixture = Fixture::of_cell(index, visit.cell, visit.value, profile);
                    let placed = || terrain.placed(visit.cell, visit.value, part, profile);
                    let entry = visit.entry.map(|(distance, normal)| RayHit { distance, normal: Some(normal) });
                    let hit = match entry {
                        _ if may_pass => self.first_unpassed(&ray, reach, filter, &fixture, &placed(), entry),
                        Some(entry) => Some(PartHit::new(entry, 0)),
                        None => placed().ray(&ray, reach),
                    };
                    reach = offer(&fixture, hit, reach);
                });
                reach
            });
            reach
        });
        self.search_colliders(filter, reach, along, |collider, reach| {
            // A hit will need these, and they arrive while the shape does.
            self.prefetch_sides(std::iter::once(collider));
            let placed = self.placed(collider);
            let hit = match may_pass {
                true => self.first_unpassed(&ray, reach, filter, &self.fixture(collider), &placed, None),
                false => placed.ray(&ray, reach),
            };
            hit.map_or(reach, |hit| offer(&self.fixture(collider), Some(hit), reach))
        });
        Ok(())
    }
}
