//! Rays. Jostle works out each hit's point, normal and face as well, which Rapier is not asked to.

use std::hint::black_box;

use jostle::{Dim3, Filter, World3};

use super::{Crowd, Walkers};
use crate::scenes::crowd;
use crate::scenes::rays::{REACH, Ray, RayEngine, Targets, play_crowd};
use crate::scenes::teleports::TeleportEngine;

pub struct Rays(World3);

/// The crowd that every engine casts its rays at.
pub fn settled_crowd() -> crowd::Crowd {
    play_crowd(Crowd::<Dim3>::new).crowd
}

impl Rays {
    pub fn new(targets: Targets<'_>) -> Self {
        match targets {
            Targets::Terrain(ground) => Self(Walkers::new(ground).1.world),
            Targets::Bodies(positions) => {
                let mut engine = play_crowd(Crowd::new).engine;
                engine.teleport(positions);
                Self(engine.world)
            }
        }
    }
}

impl RayEngine for Rays {
    fn cast(&self, rays: &[Ray], distances: &mut [f32]) {
        let filter = Filter::default().max_distance(REACH);
        for (ray, distance) in rays.iter().zip(distances) {
            let hit = self.0.ray(ray.from, ray.direction, filter).unwrap();
            *distance = black_box(&hit).map_or(f32::INFINITY, |hit| hit.distance);
        }
    }
}
