//! Where a projectile first touches a wall.

use super::{CastHit, Mover};
use crate::base::{Dim, Pose, Vector, VectorOps};
use crate::scene::{QueryFilter, Scope};

impl<D: Dim> Mover<'_, D> {
    /// Casts one collider, turned as its body ends the step, among the walls as they move. Gives the fraction too.
    pub fn cast_projectile(&mut self, collider: u32, from: D::Vector, motion: D::Vector) -> Option<(f32, CastHit<D>)> {
        let (scene, proxy) = (self.scene, &self.scene.proxies[collider as usize]);
        let (body, filter) = (proxy.body, (proxy.layer, proxy.mask));
        self.take_nobody(QueryFilter { body, filter, scope: Scope::Walls, ..QueryFilter::nobody() });
        let pose = Pose { position: D::Vector::ZERO, ..scene.pose_of(body) };
        self.add_parts(&scene.placed_at(collider, pose), collider, filter);
        self.set_tolerance_at(from);
        self.begin_substep(0.0, 1.0, from);
        let hit = self.cast_along(from, motion, 1.0, &[])?;
        // From the very middle of a wall every way leads out, which shows only a little farther on.
        let depth = -self.parts[hit.part].gap_along(from, &self.obstacles[hit.obstacle], hit.normal);
        if hit.fraction > 0.0 || depth <= self.tolerance.touch {
            return Some((hit.fraction, hit));
        }
        let nudge = motion.unit().unwrap_or_default() * self.tolerance.margin();
        let again = self.cast_along(from + nudge, motion, 1.0, &[])?;
        Some((again.fraction, if again.fraction == 0.0 { hit } else { again }))
    }
}
