//! Rays that ask for a distance alone.

use rapier3d::prelude::*;

use super::solid::Crowd;
use super::solid::walkers::Terrain;
use crate::scenes::rays::{self, REACH, RayEngine, Targets, play_crowd};

pub struct Rays(PhysicsWorld);

impl Rays {
    pub fn new(targets: Targets<'_>) -> Self {
        match targets {
            Targets::Terrain(ground) => Self(Terrain::new(ground, 1).1.world),
            Targets::Bodies(positions) => {
                let Crowd { mut world, bodies, .. } = play_crowd(|crowd| Crowd::new(crowd, 4)).engine;
                for (&body, &position) in bodies.iter().zip(positions) {
                    world.bodies[body].set_translation(position, false);
                }
                world.detect_collisions(&(), &());
                Self(world)
            }
        }
    }
}

impl RayEngine for Rays {
    fn cast(&self, rays: &[rays::Ray], distances: &mut [f32]) {
        let queries = self.0.query_pipeline();
        for (ray, distance) in rays.iter().zip(distances) {
            let hit = queries.cast_ray(&Ray::new(ray.from, ray.direction), REACH, true);
            *distance = hit.map_or(f32::INFINITY, |(_, distance)| distance);
        }
    }
}
