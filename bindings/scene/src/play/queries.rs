//! Commands that ask and change nothing.

use jostle::{Dim, Event, Filter, Hit, Pose, Target, World};

use super::stage::Stage;
use crate::command::{Cast, Common, Nearest, Overlap, Point, Ray};
use crate::describe::value::{Turn, Xyz};
use crate::error::{Result, Within};
use crate::json::{Fields, field, list};

impl<D: Dim> Stage<'_, D> {
    pub fn ray(&self, ray: &Ray<D>) -> Result<Fields> {
        let hit = self.ask(ray.common(), ray.max, |world, filter| world.ray(ray.from.0, ray.dir.0, filter))?;
        Ok(self.hit_line(hit, ray.common()))
    }

    pub fn ray_all(&self, ray: &Ray<D>) -> Result<Fields> {
        let hits = self.ask(ray.common(), ray.max, |world, filter| world.ray_all(ray.from.0, ray.dir.0, filter))?;
        Ok(field("hits", list(hits.iter().map(|hit| self.hit(hit, &ray.common())))))
    }

    pub fn cast(&mut self, cast: &Cast<D>) -> Result<Fields> {
        let (shape, from) = (cast.shape.build(&mut self.files)?, pose(cast.from, cast.rotation));
        let hit = self.ask(cast.common(), cast.max, |world, filter| world.cast(&shape, from, cast.dir.0, filter))?;
        Ok(self.hit_line(hit, cast.common()))
    }

    pub fn nearest(&self, nearest: &Nearest<D>) -> Result<Fields> {
        let hit = self.ask(nearest.common(), nearest.max, |world, filter| world.nearest(nearest.at.0, filter))?;
        Ok(self.hit_line(hit, nearest.common()))
    }

    pub fn overlap(&mut self, overlap: &Overlap<D>) -> Result<Fields> {
        let (shape, at) = (overlap.shape.build(&mut self.files)?, pose(overlap.at, overlap.rotation));
        let targets = self.ask(overlap.common(), None, |world, filter| world.overlap(&shape, at, filter))?;
        Ok(self.targets_line(&targets, overlap.common()))
    }

    pub fn point(&self, point: &Point<D>) -> Result<Fields> {
        let targets = self.ask(point.common(), None, |world, filter| world.point(point.at.0, filter))?;
        Ok(self.targets_line(&targets, point.common()))
    }

    pub fn get(&self, name: &str) -> Result<Fields> {
        Ok(field("body", self.body_in_detail(self.names.bodies.id(name)?)?))
    }

    pub fn contacts(&self, name: &str) -> Result<Fields> {
        let collider = self.names.colliders.id(name)?;
        let with_colliders = self.world.contacts_for(collider)?.map(Event::Collider);
        let with_cells = self.world.cell_contacts_for(collider)?.map(Event::Cell);
        Ok(field("contacts", list(with_colliders.chain(with_cells).map(|event| self.event_in_detail(&event)))))
    }

    fn ask<T>(
        &self,
        given: Common,
        max: Option<f32>,
        query: impl FnOnce(&World<D>, Filter<D>) -> jostle::Result<T>,
    ) -> Result<T> {
        let excluded = given.exclude.iter().map(|name| self.names.bodies.id(name));
        let excluded = excluded.collect::<Result<Vec<_>>>().within("exclude")?;
        let filter = Filter::default().exclude(&excluded).mask(given.mask.unwrap_or(u32::MAX));
        let filter = max.map_or(filter, |max| filter.max_distance(max));
        let filter = if given.triggers { filter.triggers() } else { filter };
        Ok(query(&self.world, if given.skip_inside { filter.skip_inside() } else { filter })?)
    }

    fn hit_line(&self, hit: Option<Hit<D>>, given: Common) -> Fields {
        field("hit", hit.map(|hit| self.hit(&hit, &given)))
    }

    fn targets_line(&self, targets: &[Target<D>], given: Common) -> Fields {
        let colliders = targets.iter().filter_map(|target| match target {
            Target::Collider(side) => Some(self.names.colliders.name(side.collider).into_owned()),
            _ => None,
        });
        let cells = targets.iter().filter(|target| target.cell().is_some()).map(|target| {
            let place = self.target(Fields::default(), target);
            place.maybe("kind", self.kind_of(target).filter(|_| given.details))
        });
        field("colliders", list(colliders)).with("cells", list(cells))
    }
}

fn pose<D: Dim>(position: Xyz<D>, rotation: Option<Turn<D>>) -> Pose<D> {
    Pose { position: position.0, rotation: rotation.map_or(D::IDENTITY, |rotation| rotation.0) }
}
