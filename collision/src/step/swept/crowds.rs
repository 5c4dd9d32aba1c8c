//! Telling the jostling of a crowd from an impact.
//!
//! Each impact in a crowd leads to more, and none carries a push over to the next step. So a crowd that is solved as
//! impacts is slow and boils, where the ordinary solver keeps it calm.

use super::Paths;
use crate::base::{Bits, Dim, Vector, min};
use crate::scene::Scene;

/// A body with this many touches in a step is in a crowd. One in a row has two.
const CROWDED: usize = 3;
/// A pair that meets at over this many times the slower's own speed has been rammed, and rounds would leave it deep.
const RAMMED: f32 = 4.0;

#[derive(Default)]
pub(super) struct Crowds {
    /// The bodies with at least one touch, at least two, and so on.
    touched: [Bits; CROWDED],
}

impl Crowds {
    /// Takes each body once for each of its touches.
    pub fn find(&mut self, touching: impl Iterator<Item = u32>) {
        self.touched.iter_mut().for_each(Bits::clear);
        for body in touching {
            if let Some(bodies) = self.touched.iter_mut().find(|bodies| !bodies.contains(body)) {
                bodies.set(body, true);
            }
        }
    }

    /// Whether two bodies that touch at a time meet in a crowd, too slowly to pass each other's centres in a step.
    pub fn is_jostle<D: Dim>(&self, scene: &Scene<D>, paths: &Paths<D>, bodies: [u32; 2], time: f32, dt: f32) -> bool {
        if !bodies.iter().any(|&body| self.touched[CROWDED - 1].contains(body)) {
            return false;
        }
        let [(a, limit_a), (b, limit_b)] = bodies.map(|body| {
            let (motion, own_move) = (&scene.motions[body as usize], paths.wish(scene, body, dt).0.length());
            (paths.remaining(scene, body, time), min(2.0 * motion.min_extent, RAMMED * own_move))
        });
        (a - b).length() <= min(limit_a, limit_b) * (1.0 - time)
    }
}
