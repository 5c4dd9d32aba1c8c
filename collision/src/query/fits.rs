//! Whether there is room for a body.

use crate::base::{Dim, Result, VectorOps, check};
use crate::scene::{Fixture, FixtureId, QueryFilter, Scene, Scope};
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn fits(&self, body: u32, position: D::Vector) -> Result<bool> {
        let (position, rest) = (check::point("position", position)?, &self.bodies[body as usize]);
        let is_solid = |&own: &u32| self.proxies[own as usize].is(ColliderFlags::ENABLED | ColliderFlags::SOLID);
        let mut fits = true;
        for own in self.chain(body).filter(is_solid).filter(|_| D::Vector::all(|i| rest.scale[i] != 0.0)) {
            // The body may be disabled, and then its proxy has no shape.
            let (proxy, collider) = (&self.proxies[own as usize], &self.colliders[own as usize]);
            let placed = collider.shape.place(collider.placement(rest.scale, rest.rotation));
            let (bounds, filter) = (placed.bounds().moved(position), (proxy.layer, proxy.mask));
            let wanted = QueryFilter { scope: Scope::Solids, filter, body, ..QueryFilter::nobody() };
            self.check_footprint(&bounds, &wanted)?;
            let tolerance = self.settings.tolerance_in(&bounds);
            let test: &mut dyn FnMut(Fixture<D>, PlacedShape<D>) = &mut |fixture, other| {
                let blocks = fixture.solid
                    && fixture.one_way.is_none()
                    && self.settings.masks.moves(filter, fixture.filter)
                    && !matches!(fixture.id, FixtureId::Collider(other) if self.ignores(own, other));
                let overlaps = || placed.separation(position, &other, 0.0).is_some_and(|found| found.gap < -tolerance);
                fits = fits && !(blocks && overlaps());
            };
            self.colliders_in(&bounds, &wanted, test);
            self.parts_in(&bounds, &wanted, test);
        }
        Ok(fits)
    }
}
