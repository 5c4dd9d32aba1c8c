//! Queries against one shape at a pose, with no world: say, a pose that was kept for lag compensation.

use super::World;
use crate::base::{Dim, Pose, Result, Vector, check, max, tidy};
use crate::geometry::Ray;
use crate::shape::{PartHit, PlacedShape, Shape};
use crate::types::{Body, Collider, Filter, Hit, Settings, ShapeHit};

impl<D: Dim> Shape<D> {
    /// Where a ray first hits this shape at a pose, as [`World::ray`] would. `max_distance` may be infinite.
    pub fn ray(
        &self,
        pose: Pose<D>,
        from: impl Into<D::Vector>,
        direction: impl Into<D::Vector>,
        max_distance: f32,
    ) -> Result<Option<ShapeHit<D>>> {
        let (ray, reach) = (Ray::checked(from.into(), direction.into())?, within::<D>(max_distance).reach()?);
        Ok(self.at(pose)?.ray(&ray, reach).map(|PartHit { distance, normal, part }| ShapeHit {
            distance,
            point: ray.at(distance),
            normal: tidy(normal.unwrap_or(-ray.direction)),
            inside: normal.is_none(),
            depth: 0.0,
            triangle: self.is_hollow().then_some(part),
        }))
    }

    /// Where a moving shape first hits this one at a pose, as [`World::cast`] would.
    pub fn cast(
        &self,
        pose: Pose<D>,
        moving: &Self,
        from: Pose<D>,
        direction: impl Into<D::Vector>,
        max_distance: f32,
    ) -> Result<Option<ShapeHit<D>>> {
        // Sliding over a mesh's inner edges takes the mover, which needs a scene.
        let mut world = World::default();
        world.insert(Body::fixed().at(pose.position).rotated(pose.rotation).with(Collider::solid(self.clone())))?;
        let hit = world.cast(moving, from, direction, within(max_distance))?;
        Ok(hit.map(|Hit { distance, point, normal, inside, depth, triangle, .. }| ShapeHit {
            distance,
            point,
            normal,
            inside,
            depth,
            triangle,
        }))
    }

    /// How another shape overlaps or touches this one at a pose, by the default tolerance. It is `inside` unless they
    /// only touch.
    pub fn overlap(&self, pose: Pose<D>, other: &Self, at: Pose<D>) -> Result<Option<ShapeHit<D>>> {
        let (own, other) = (self.at(pose)?, other.at(Pose { position: D::Vector::ZERO, ..check::pose(at)? })?);
        let tolerance = Settings::default().tolerance_in(&other.bounds().moved(at.position));
        let found = other.separation_and_part(at.position, &own, tolerance).filter(|(near, _)| near.gap <= tolerance);
        Ok(found.map(|(near, part)| ShapeHit {
            distance: 0.0,
            point: near.point,
            normal: tidy(-near.normal),
            inside: near.gap <= -tolerance,
            depth: max(-near.gap, 0.0),
            triangle: self.is_hollow().then_some(part),
        }))
    }

    fn at(&self, pose: Pose<D>) -> Result<PlacedShape<'_, D>> {
        self.validate()?;
        Ok(self.place(check::pose(pose)?.into()))
    }
}

fn within<D: Dim>(max_distance: f32) -> Filter<'static, D> {
    Filter::default().max_distance(max_distance)
}
