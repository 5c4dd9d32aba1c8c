//! Rays, casts and overlaps that answer with entities.

use std::panic::Location;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use jostle::{Filter, Hit, Pose, Target};

use super::collider::Collider;
use super::space::{Dim, Dir, Rotation, Vector};
use super::world::{JostleWorld, Owner, TerrainCell};

/// Asks what is where. It sees a despawn at once, a spawn from the next frame or step, and other changes from the next
/// step. A bad argument logs an error and finds nothing.
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    jostle: Res<'w, JostleWorld>,
}

/// Narrows a query. The default finds solids on every layer.
#[derive(Clone, Debug, PartialEq)]
pub struct SpatialQueryFilter {
    /// Finds only what is a member of one of these layers.
    pub mask: u32,
    /// Colliders, terrains and whole bodies to leave out.
    pub excluded_entities: EntityHashSet,
    /// Whether it finds sensors too.
    pub sensors: bool,
}

impl Default for SpatialQueryFilter {
    fn default() -> Self {
        Self::from_mask(u32::MAX)
    }
}

impl SpatialQueryFilter {
    /// Finds only the members of some layers.
    pub fn from_mask(mask: u32) -> Self {
        Self { mask, excluded_entities: EntityHashSet::new(), sensors: false }
    }

    /// Finds all but some colliders, terrains or bodies.
    pub fn from_excluded_entities(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self::default().with_excluded_entities(entities)
    }

    /// Leaves out more colliders, terrains or bodies.
    pub fn with_excluded_entities(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded_entities.extend(entities);
        self
    }

    /// Finds sensors too.
    pub fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }
}

/// Where a query met something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("RayHitData", "ShapeHitData", "PointProjection"))]
pub struct SpatialHit {
    /// The collider or terrain.
    pub entity: Entity,
    /// Its body, which is itself if it has no `RigidBody`.
    pub body: Entity,
    /// The cell, if it is a terrain.
    pub cell: Option<TerrainCell>,
    /// How far from the start, in world units.
    pub distance: f32,
    /// The point on what was hit.
    pub point: Vector,
    /// Its unit normal there.
    pub normal: Vector,
    /// Whether the query started inside it. The distance is then 0.
    pub inside: bool,
}

impl SpatialQuery<'_> {
    /// The first thing that a ray hits.
    #[track_caller]
    pub fn cast_ray(
        &self,
        origin: Vector,
        direction: Dir,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<SpatialHit> {
        self.hit(self.ask(filter, |filter| self.jostle.ray(origin, *direction, filter.max_distance(max_distance)))?)
    }

    /// Every collider and cell that a ray hits, nearest first.
    #[track_caller]
    pub fn ray_hits(
        &self,
        origin: Vector,
        direction: Dir,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Vec<SpatialHit> {
        let hits =
            self.ask(filter, |filter| self.jostle.ray_all(origin, *direction, filter.max_distance(max_distance)));
        hits.into_iter().filter_map(|hit| self.hit(hit)).collect()
    }

    /// The first thing that a moving shape hits. What it only touches at the start does not stop it moving along or away.
    #[track_caller]
    pub fn cast_shape(
        &self,
        shape: &Collider,
        origin: Vector,
        rotation: Rotation,
        direction: Dir,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<SpatialHit> {
        let (shape, from) = (shape.shape(), Pose::at(origin).rotated(rotation));
        self.hit(
            self.ask(filter, |filter| self.jostle.cast(shape, from, *direction, filter.max_distance(max_distance)))?,
        )
    }

    /// The colliders and terrains that a shape overlaps or touches, each once.
    #[track_caller]
    pub fn shape_intersections(
        &self,
        shape: &Collider,
        position: Vector,
        rotation: Rotation,
        filter: &SpatialQueryFilter,
    ) -> Vec<Entity> {
        let at = Pose::at(position).rotated(rotation);
        self.entities(&self.ask(filter, |filter| self.jostle.overlap(shape.shape(), at, filter)))
    }

    /// The colliders and terrains that a point is in or on, each once.
    #[track_caller]
    pub fn point_intersections(&self, point: Vector, filter: &SpatialQueryFilter) -> Vec<Entity> {
        self.entities(&self.ask(filter, |filter| self.jostle.point(point, filter)))
    }

    /// The thing nearest to a point, and the nearest point of it.
    #[track_caller]
    pub fn project_point(&self, point: Vector, filter: &SpatialQueryFilter) -> Option<SpatialHit> {
        self.hit(self.ask(filter, |filter| self.jostle.nearest(point, filter))?)
    }

    #[track_caller]
    fn ask<T: Default>(&self, filter: &SpatialQueryFilter, query: impl FnOnce(Filter<Dim>) -> jostle::Result<T>) -> T {
        let is_wanted = |entity| !filter.excluded_entities.contains(&entity);
        let accept = |target: &Target<Dim>| {
            self.jostle.owner(target).is_some_and(|owner| is_wanted(owner.collider) && is_wanted(owner.body))
        };
        let (solids, caller) = (Filter::default().mask(filter.mask).predicate(&accept), Location::caller());
        let answer = query(if filter.sensors { solids.triggers() } else { solids });
        answer.inspect_err(|error| log::error!("the query at {caller} finds nothing: {error}")).unwrap_or_default()
    }

    fn hit(&self, hit: Hit<Dim>) -> Option<SpatialHit> {
        let Owner { collider: entity, body, cell } = self.jostle.owner(&hit.target)?;
        let Hit { distance, point, normal, inside, .. } = hit;
        Some(SpatialHit { entity, body, cell, distance, point, normal, inside })
    }

    fn entities(&self, targets: &[Target<Dim>]) -> Vec<Entity> {
        let mut entities: Vec<_> =
            targets.iter().filter_map(|target| Some(self.jostle.owner(target)?.collider)).collect();
        // The cells of a terrain come together.
        entities.dedup();
        entities
    }
}
