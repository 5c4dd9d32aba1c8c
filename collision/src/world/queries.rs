//! Asking what is where.

use super::World;
use crate::base::{Dim, Pose, Result};
use crate::shape::Shape;
use crate::types::{Filter, Hit, Target};

impl<D: Dim> World<D> {
    /// The first thing that a ray hits. The direction need not be of unit length.
    #[inline]
    pub fn ray(
        &self,
        from: impl Into<D::Vector>,
        direction: impl Into<D::Vector>,
        filter: Filter<D>,
    ) -> Result<Option<Hit<D>>> {
        self.scene.first_hit(from.into(), direction.into(), &filter)
    }

    /// Every collider and cell that a ray hits, nearest first. It ends at an unloaded cell that blocks.
    pub fn ray_all(
        &self,
        from: impl Into<D::Vector>,
        direction: impl Into<D::Vector>,
        filter: Filter<D>,
    ) -> Result<Vec<Hit<D>>> {
        self.scene.all_hits(from.into(), direction.into(), &filter)
    }

    /// The first thing that a moving shape hits. One that it only touches at the start does not stop it from moving
    /// along or away. The direction need not be of unit length.
    pub fn cast(
        &self,
        shape: &Shape<D>,
        from: Pose<D>,
        direction: impl Into<D::Vector>,
        filter: Filter<D>,
    ) -> Result<Option<Hit<D>>> {
        self.scene.cast_shape(shape, from, direction.into(), filter)
    }

    /// What a shape overlaps or touches: colliders by age, then cells.
    pub fn overlap(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        self.scene.overlap(shape, at, filter)
    }

    /// What a point is in or on: colliders by age, then cells.
    pub fn point(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        self.scene.point(point.into(), filter)
    }

    /// The thing nearest to a point, and the nearest point of it. Unloaded cells are never found.
    pub fn nearest(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        self.scene.nearest_to(point.into(), filter)
    }
}
