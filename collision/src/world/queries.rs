//! Asking what is where.

use super::World;
use crate::base::{BodyId, Dim, Pose, Result, check};
use crate::shape::Shape;
use crate::types::{Contact, Filter, Hit, Side, Surface, Target};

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

    /// The first thing that a ray hits on its way to a point. If the two points coincide, that is whatever holds them.
    #[doc(alias = "line_of_sight", alias = "linecast")]
    pub fn ray_to(
        &self,
        from: impl Into<D::Vector>,
        to: impl Into<D::Vector>,
        filter: Filter<D>,
    ) -> Result<Option<Hit<D>>> {
        self.scene.first_hit_between(from.into(), to.into(), filter)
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
        Ok(self.scene.targets_touching(&self.scene.query_shape(shape, at, filter)?, at.position, filter))
    }

    /// [`overlap`](Self::overlap) with the depth and normal of each, into a list of your own, which it empties first.
    /// It allocates only to grow the list.
    pub fn overlap_into(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>, hits: &mut Vec<Hit<D>>) -> Result<()> {
        hits.clear();
        self.scene.touching(&self.scene.query_shape(shape, at, filter)?, at.position, filter, hits);
        Ok(())
    }

    /// What a point is in or on: colliders by age, then cells.
    pub fn point(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Vec<Target<D>>> {
        let (placed, at) = self.scene.query_point(point.into(), filter)?;
        Ok(self.scene.targets_touching(&placed, at, filter))
    }

    /// [`point`](Self::point) with the depth and normal of each, into a list of your own, which it empties first. It
    /// allocates only to grow the list.
    pub fn point_into(&self, point: impl Into<D::Vector>, filter: Filter<D>, hits: &mut Vec<Hit<D>>) -> Result<()> {
        hits.clear();
        let (placed, at) = self.scene.query_point(point.into(), filter)?;
        self.scene.touching(&placed, at, filter, hits);
        Ok(())
    }

    /// The thing nearest to a point, and the nearest point of it. Unloaded cells are never found.
    pub fn nearest(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> {
        self.scene.nearest_to(point.into(), filter)
    }

    /// Whether a body's solids would overlap no solid, were it at this position. Touching is fine, and so is a one-way
    /// thing, or one that its masks let it pass. The body may be disabled.
    pub fn fits(&self, body: BodyId, position: impl Into<D::Vector>) -> Result<bool> {
        self.scene.fits(self.scene.body_slot(body)?, position.into())
    }

    /// The index of the triangle or segment at a contact's point, if either side is a mesh, a heightfield or a
    /// polyline. It looks at that collider as it is now, so ask before changing it.
    pub fn contact_triangle(&self, contact: &Contact<D>) -> Option<u32> {
        let of = |side: Side| {
            let point = check::point("a contact's point", contact.point).ok()?;
            self.scene.triangle_at(self.scene.collider_slot(side.collider).ok()?, point, contact.normal)
        };
        of(contact.other).or_else(|| of(contact.this))
    }

    /// The index of the triangle or segment of a character's ground, wall or ceiling that it touches at a position.
    /// Where it spans several that are level with each other, it is the one nearest to its middle.
    pub fn surface_triangle(
        &self,
        body: BodyId,
        position: impl Into<D::Vector>,
        surface: &Surface<D>,
    ) -> Result<Option<u32>> {
        let (body, position) = (self.scene.body_slot(body)?, check::point("position", position.into())?);
        let Target::Collider(side) = surface.target else { return Ok(None) };
        let mesh = self.scene.collider_slot(side.collider).ok();
        Ok(mesh.and_then(|mesh| self.scene.triangle_touching(mesh, body, position, surface.normal)))
    }
}
