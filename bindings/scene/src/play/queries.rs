//! Commands that ask and change nothing.

use jostle::{Dim, Event, Filter, Hit, Pose, Shape, ShapeHit, Target, Vector, World};

use super::report::shape_hit;
use super::stage::Stage;
use crate::command::queries::{Against, Cast, Common, Fits, Nearest, Overlap, Point, Ray};
use crate::describe::value::{Object, Turn, Xyz};
use crate::error::{Refusal, Result, Within};
use crate::json::{Fields, field, list};

impl<D: Dim> Stage<'_, D> {
    pub fn ray(&mut self, ray: &Ray<D>) -> Result<Fields> {
        let (from, (direction, max)) = (ray.from.0, aim(ray));
        if let Some(Object(against)) = &ray.against {
            return self.ask_shape(against, ray.common(), |shape, at| {
                Ok(shape.ray(at, from, direction, max)?.filter(|hit| has_length(ray) || hit.inside))
            });
        }
        let hit = self.ask(ray.common(), ray.max, |world, filter| match ray.to {
            Some(to) => world.ray_to(from, to.0, filter),
            None => world.ray(from, direction, filter),
        })?;
        Ok(self.hit_line(hit, ray.common()))
    }

    pub fn ray_all(&self, ray: &Ray<D>) -> Result<Fields> {
        if ray.against.is_some() {
            return Err(Refusal::new("one shape is hit only once: use `ray` with `against`"));
        }
        let (direction, max) = aim(ray);
        let mut hits =
            self.ask(ray.common(), Some(max), |world, filter| world.ray_all(ray.from.0, direction, filter))?;
        hits.retain(|hit| has_length(ray) || hit.inside);
        Ok(field("hits", list(hits.iter().map(|hit| self.hit(hit, &ray.common())))))
    }

    pub fn cast(&mut self, cast: &Cast<D>) -> Result<Fields> {
        let (shape, from) = (cast.shape.build(&mut self.files)?, pose(cast.from, cast.rotation));
        if let Some(Object(against)) = &cast.against {
            let max = cast.max.unwrap_or(f32::INFINITY);
            return self.ask_shape(against, cast.common(), |target, at| target.cast(at, &shape, from, cast.dir.0, max));
        }
        let hit = self.ask(cast.common(), cast.max, |world, filter| world.cast(&shape, from, cast.dir.0, filter))?;
        Ok(self.hit_line(hit, cast.common()))
    }

    pub fn nearest(&self, nearest: &Nearest<D>) -> Result<Fields> {
        let hit = self.ask(nearest.common(), nearest.max, |world, filter| world.nearest(nearest.at.0, filter))?;
        Ok(self.hit_line(hit, nearest.common()))
    }

    pub fn overlap(&mut self, overlap: &Overlap<D>) -> Result<Fields> {
        let (shape, at) = (overlap.shape.build(&mut self.files)?, pose(overlap.at, overlap.rotation));
        if let Some(Object(against)) = &overlap.against {
            return self.ask_shape(against, overlap.common(), |target, pose| target.overlap(pose, &shape, at));
        }
        let (given, mut hits) = (overlap.common(), Vec::new());
        self.ask(overlap.common(), None, |world, filter| world.overlap_into(&shape, at, filter, &mut hits))?;
        let details = given.details.then(|| list(hits.iter().map(|hit| self.overlap_hit(hit))));
        Ok(self.targets_line(&Vec::from_iter(hits.iter().map(|hit| hit.target)), given).maybe("hits", details))
    }

    pub fn fits(&self, fits: &Fits<D>) -> Result<Fields> {
        let body = self.names.bodies.id(&fits.body)?;
        let position = fits.position.map_or(self.world.position(body)?, |position| position.0);
        Ok(field("fits", self.world.fits(body, position)?))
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
        let filter = if given.skip_touching { filter.skip_touching() } else { filter };
        let filter = if given.one_way { filter.one_way() } else { filter };
        Ok(query(&self.world, if given.skip_inside { filter.skip_inside() } else { filter })?)
    }

    fn ask_shape(
        &mut self,
        against: &Against<D>,
        given: Common,
        query: impl FnOnce(&Shape<D>, Pose<D>) -> jostle::Result<Option<ShapeHit<D>>>,
    ) -> Result<Fields> {
        let Common {
            mask: None,
            triggers: false,
            skip_inside: false,
            skip_touching: false,
            one_way: false,
            exclude: [],
            ..
        } = given
        else {
            return Err(Refusal::new("a query `against` one shape takes no filter"));
        };
        let shape = against.shape.build(&mut self.files).within("against")?;
        let hit = query(&shape, pose(against.at, against.rotation))?;
        Ok(field("hit", hit.map(|hit| shape_hit(&hit, &given))))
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

fn has_length<D: Dim>(ray: &Ray<D>) -> bool {
    ray.to.is_none_or(|to| to.0 != ray.from.0)
}

/// A ray's direction and its greatest distance.
fn aim<D: Dim>(ray: &Ray<D>) -> (D::Vector, f32) {
    let (max, line) = (ray.max.unwrap_or(f32::INFINITY), ray.to.map(|to| to.0 - ray.from.0));
    let direction = ray.dir.map(|dir| dir.0).or(line.filter(|_| has_length(ray))).unwrap_or(D::Vector::axis(0));
    (direction, line.map_or(max, |line| max.min(line.length())))
}
