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
        let mut hits = Vec::new();
        self.ray_all_into(from, direction, filter, &mut hits).map(|()| hits)
    }

    /// [`ray_all`](Self::ray_all) into a list of your own, which it empties first. It allocates only to grow the list.
    pub fn ray_all_into(
        &self,
        from: impl Into<D::Vector>,
        direction: impl Into<D::Vector>,
        filter: Filter<D>,
        hits: &mut Vec<Hit<D>>,
    ) -> Result<()> {
        hits.clear();
        self.scene.all_hits(from.into(), direction.into(), &filter, hits).inspect_err(|_| hits.clear())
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
        let mut hits = Vec::new();
        self.overlap_into(shape, at, filter, &mut hits).map(|()| targets(&hits))
    }

    /// [`overlap`](Self::overlap) with the depth and normal of each, into a list of your own, which it empties first.
    /// It allocates only to grow the list.
    pub fn overlap_into(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>, hits: &mut Vec<Hit<D>>) -> Result<()> {
        hits.clear();
        self.scene.overlap(shape, at, filter, hits)
    }

    /// What a point is in or on: colliders by age, then cells.
    pub fn point(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        let mut hits = Vec::new();
        self.point_into(point, filter, &mut hits).map(|()| targets(&hits))
    }

    /// [`point`](Self::point) with the depth and normal of each, into a list of your own, which it empties first. It
    /// allocates only to grow the list.
    pub fn point_into(&self, point: impl Into<D::Vector>, filter: Filter<D>, hits: &mut Vec<Hit<D>>) -> Result<()> {
        hits.clear();
        self.scene.point(point.into(), filter, hits)
    }

    /// The thing nearest to a point, and the nearest point of it. Unloaded cells are never found.
    pub fn nearest(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        self.scene.nearest_to(point.into(), filter)
    }
}

fn targets<D: Dim>(hits: &[Hit<D>]) -> Vec<Target<D>> {
    hits.iter().map(|hit| hit.target).collect()
}
