//! The plane of a pair with a character or a swept side: the side that one entered the other by.
//!
//! The shortest way out would slip a landing character off the edge of a crate, or sink it between two.

use super::{BroadPhase, Pair, proxies_of};
use crate::base::tolerance::Tolerance;
use crate::base::{Dim, Vector, VectorOps, min};
use crate::geometry::{Separation, impact};
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::{BodyFlags, ColliderFlags};

/// Where the two normals agree to this cosine, the shortest way out is the same side, and leaves the pair touching.
const SAME_SIDE: f32 = 0.9;
/// The overlap, as a share of the smallest extent, that correction may have left under a standing character.
const LEFT_OVER: f32 = 0.1;

/// Where the bodies began their last straight stretch.
#[derive(Default)]
pub(crate) struct Entries<D: Dim> {
    /// Whether any pair can have a character or a swept side.
    pub are_wanted: bool,
    /// By body, for those that are near walls. The rest have only added their velocity.
    starts: Vec<D::Vector>,
}

impl<D: Dim> Entries<D> {
    pub fn want(&mut self, are_wanted: bool, bodies: usize) {
        self.are_wanted = are_wanted;
        if are_wanted {
            self.starts.resize(bodies, D::Vector::ZERO);
        }
    }

    #[inline]
    pub fn set_start(&mut self, body: u32, start: D::Vector) {
        if self.are_wanted {
            self.starts[body as usize] = start;
        }
    }
}

impl<D: Dim> BroadPhase<D> {
    /// A body's last straight stretch.
    fn motion(&self, scene: &Scene<D>, body: u32) -> D::Vector {
        let motion = &scene.motions[body as usize];
        let straight = motion.velocity * self.dt;
        match self.wall_flags.near_walls.contains(body).then(|| self.entries.starts[body as usize]) {
            Some(start) if start + straight != motion.position => motion.position - start,
            _ => straight,
        }
    }

    /// The plane that a solid pair starts correction with, given the shortest way out.
    #[inline(always)]
    pub fn entry_plane(&self, scene: &Scene<D>, pair: Pair, shortest: Separation<D>) -> Separation<D> {
        if self.entries.are_wanted && shortest.gap < 0.0 {
            self.entered(scene, pair, shortest).unwrap_or(shortest)
        } else {
            shortest
        }
    }

    #[inline(never)]
    fn entered(&self, scene: &Scene<D>, pair: Pair, shortest: Separation<D>) -> Option<Separation<D>> {
        let proxies = proxies_of(pair).map(|index| &self.listed.proxies[index]);
        let bodies = proxies.map(|proxy| proxy.tag.body);
        let [of_a, of_b] = bodies.map(|body| &scene.motions[body as usize]);
        let is_swept = (proxies[0].tag.flags | proxies[1].tag.flags).contains(ColliderFlags::SWEPT);
        if !is_swept && !(of_a.flags | of_b.flags).contains(BodyFlags::CHARACTER) {
            return None;
        }
        let (motion, extent) =
            (self.motion(scene, bodies[0]) - self.motion(scene, bodies[1]), min(of_a.min_extent, of_b.min_extent));
        // A move that is short beside the distance between two round shapes' cores cannot have turned their normal far.
        let is_same_side = motion.length() < 0.4 * (proxies[0].radius + proxies[1].radius + shortest.gap);
        if is_same_side && !(of_a.flags | of_b.flags).contains(BodyFlags::WALKS) {
            return None;
        }
        let [PlacedShape::Convex(a), PlacedShape::Convex(b)] = proxies.map(|proxy| scene.placed(proxy.collider)) else {
            return None;
        };
        let slop = Tolerance::new(scene.settings.tolerance, shortest.point.max_abs() + motion.max_abs(), extent).slop;
        let entry = if is_same_side { None } else { impact(&a, -motion, motion, &b, slop).map(|entry| entry.normal) };
        let along = |normal| Separation { normal, gap: a.gap_along(D::Vector::ZERO, &b, normal), ..shortest };
        let found = entry.filter(|normal| normal.dot(shortest.normal) < SAME_SIDE).map_or(shortest, along);
        for (body, other, sign) in [(bodies[0], &b, -1.0), (bodies[1], &a, 1.0)] {
            let Some(controller) = scene.walker(body) else { continue };
            let (settings, down) = (&controller.settings, controller.settings.up * sign);
            // It was above the other's top, so it is on that, as it would be on flush fixed boxes.
            if !settings.bodies_as_ground
                && other.is_flat_toward(down)
                && a.gap_along(-motion, &b, down) >= -LEFT_OVER * extent
            {
                return Some(along(down));
            }
            // What meets it at a steep angle on the ground does not wedge it up.
            if controller.state.grounded() && settings.is_steep(found.normal * sign) {
                let level = found.normal.across(down);
                return Some(Separation { normal: level / level.length(), gap: found.gap / level.length(), ..found });
            }
        }
        Some(found)
    }
}
