//! What stopped a body in the last step, and bouncing off it.

use arrayvec::ArrayVec;

use super::World;
use crate::base::tolerance::PARALLEL;
use crate::base::{BodyId, Dim, Result, Vector, VectorOps, check, clamped, limits, tidy};
use crate::geometry::{Plane, project};
use crate::types::Response;

/// Of more surfaces than this, the rest are left out.
const MAX_SURFACES: usize = 8;

impl<D: Dim> World<D> {
    /// The unit normal, toward the body, of all that stopped it in the last step. Cells or triangles that make one
    /// surface count once. It is `None` if nothing did, or if it was squeezed equally from both sides.
    pub fn blocked(&self, body: BodyId) -> Result<Option<D::Vector>> {
        let sum = self.blocking_planes(body)?.iter().fold(D::Vector::ZERO, |sum, plane| sum - plane.normal);
        Ok(sum.unit().filter(|_| sum.max_abs() > 1.0 - PARALLEL).map(tidy))
    }

    /// Its velocity after a bounce off all that stopped it in the last step, to be set as its velocity. With a
    /// restitution of 0 it slides on, and with 1 it keeps its speed. A fixed body or terrain that is moving adds its
    /// own speed, as a bat does. A velocity that already leads away is given back as it is.
    pub fn bounced(&self, body: BodyId, restitution: f32) -> Result<D::Vector> {
        let (velocity, restitution) = (self.velocity(body)?, check::distance("restitution", restitution)?);
        let allowed = project(velocity, &self.blocking_planes(body)?).unwrap_or_default();
        Ok(tidy(clamped(allowed + (allowed - velocity) * restitution, limits::SPEED)))
    }

    /// Each limits the body's speed toward a surface to that surface's own.
    fn blocking_planes(&self, body: BodyId) -> Result<ArrayVec<Plane<D>, MAX_SURFACES>> {
        let (scene, mut planes) = (&self.scene, ArrayVec::<Plane<D>, MAX_SURFACES>::new());
        let slot = scene.body_slot(body)?;
        let mut add = |normal: D::Vector, velocity: D::Vector| {
            if planes.iter().all(|plane| plane.normal.dot(normal) < PARALLEL) {
                _ = planes.try_push(Plane { normal, limit: velocity.dot(normal) });
            }
        };
        for collider in scene.chain(slot) {
            let (id, stops) = (scene.collider_id(collider), scene.stopping.contains(collider));
            let is_stopped =
                |response| stops || (response == Response::Solid && scene.motions[slot as usize].is_dynamic());
            for contact in self.contacts_for(id)?.filter(|contact| contact.resolved && is_stopped(contact.response)) {
                let other = scene.motion(contact.other.body).ok().filter(|other| !other.is_dynamic());
                add(contact.normal, other.map_or(D::Vector::ZERO, |other| other.slid));
            }
            for contact in
                self.cell_contacts_for(id)?.filter(|contact| contact.resolved && is_stopped(contact.response))
            {
                let terrain = scene.terrain_index(contact.terrain);
                add(contact.normal, terrain.map_or(D::Vector::ZERO, |index| scene.terrain_velocity(index as u32)));
            }
        }
        Ok(planes)
    }
}
