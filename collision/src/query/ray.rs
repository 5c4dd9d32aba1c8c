//! Rays.

use super::Found;
use crate::base::{Dim, Result, check, limits, prefetch};
use crate::geometry::Ray;
use crate::scene::{Fixture, Scene};
use crate::types::{Filter, Hit};

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn first_hit(&self, from: D::Vector, direction: D::Vector, filter: &Filter<D>) -> Result<Option<Hit<D>>> {
        let mut best = None;
        self.trace(from, direction, filter, &mut |found, _| self.keep_nearest(&mut best, found))?;
        Ok(best.map(|found| self.hit(found)))
    }

    #[inline(never)]
    pub fn all_hits(&self, from: D::Vector, direction: D::Vector, filter: &Filter<D>) -> Result<Vec<Hit<D>>> {
        let (mut all, mut end) = (Vec::new(), f32::INFINITY);
        self.trace(from, direction, filter, &mut |found, reach| {
            if matches!(self.target(found.id), crate::types::Target::Unloaded { .. }) {
                end = end.min(found.distance);
            }
            all.push(found);
            if all.len() as u64 > limits::CELLS_UNDER_SHAPE { -1.0 } else { reach.min(end) }
        })?;
        check::count("the number of things on one ray", all.len() as u64, limits::CELLS_UNDER_SHAPE)?;
        all.retain(|found| found.distance <= end);
        // A cell may have been hit in several parts, and only the first counts.
        self.sort_found(&mut all, &|a, b| self.rank(a.id).cmp(&self.rank(b.id)).then(self.compare(a, b)));
        all.dedup_by_key(|found| found.id);
        self.sort_found(&mut all, &|a, b| self.compare(a, b));
        Ok(all.into_iter().map(|found| self.hit(found)).collect())
    }

    #[inline(never)]
    pub fn sort_found(&self, all: &mut [Found<D>], order: &dyn Fn(&Found<D>, &Found<D>) -> std::cmp::Ordering) {
        all.sort_unstable_by(order);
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
        let mut reach = filter.reach()?;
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
        for (index, terrain) in
            self.terrains.iter().enumerate().filter(|(_, terrain)| terrain.filter().0 & filter.mask != 0)
        {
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
        }
        self.search_colliders(
            reach,
            |tree, reach, visit| tree.along(&ray, reach, visit),
            |collider, reach| {
                if self.proxies[collider as usize].layer & filter.mask == 0 {
                    return reach;
                }
                // A hit will need these, and they arrive while the shape does.
                prefetch([self.side(collider).digest()].into_iter());
                let hit = self.placed(collider).ray(&ray, reach);
                hit.map_or(reach, |hit| offer(&self.fixture(collider), Some(hit), reach))
            },
        );
        Ok(())
    }
}
