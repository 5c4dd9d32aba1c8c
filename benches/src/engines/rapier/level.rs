//! A level as one triangle mesh, with queries and the character controller.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

use super::solid::world::{slippery, world};
use crate::measure::Events;
use crate::scenes::level::Level;
use crate::scenes::level::sights::{CAMERA_RADIUS, SightEngine};
use crate::scenes::level::walks::{Character, HEIGHT, RADIUS, SNAP, STEP_HEIGHT, WalkEngine};
use crate::scenes::{DT, rays};

fn world_of(level: &Level) -> PhysicsWorld {
    let mut world = world(1);
    let mesh = SharedShape::trimesh(level.mesh.vertices().to_vec(), level.mesh.triangles().to_vec()).unwrap();
    world.insert_collider(slippery(mesh), None);
    world.step();
    world
}

pub struct Sights(PhysicsWorld);

impl Sights {
    pub fn new(level: &Level) -> Self {
        Self(world_of(level))
    }
}

impl SightEngine for Sights {
    fn ray(&self, ray: &rays::Ray, reach: f32) -> f32 {
        let hit = self.0.query_pipeline().cast_ray(&Ray::new(ray.from, ray.direction), reach, true);
        hit.map_or(reach, |(_, distance)| distance)
    }

    fn cast(&self, ray: &rays::Ray, reach: f32) -> f32 {
        let (from, options) = (Pose::from_translation(ray.from), ShapeCastOptions::with_max_time_of_impact(reach));
        let hit = self.0.query_pipeline().cast_shape(&from, ray.direction, &Ball::new(CAMERA_RADIUS), options);
        hit.map_or(reach, |(_, hit)| hit.time_of_impact)
    }
}

/// The characters are not in the world at all, and get hits in place of events.
pub struct Walks {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
}

impl Walks {
    pub fn new(level: &Level, _: &[Character]) -> Self {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.01),
            snap_to_ground: Some(CharacterLength::Absolute(SNAP)),
            // The default makes it hit the same face more often.
            normal_nudge_factor: 0.01,
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(STEP_HEIGHT),
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: true,
            }),
            ..Default::default()
        };
        Self { world: world_of(level), controller }
    }
}

impl WalkEngine for Walks {
    fn frame(&mut self, characters: &mut [Character]) -> Events {
        let (queries, shape) = (self.world.query_pipeline(), Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS));
        let mut events = Events::default();
        for character in characters {
            let (pose, wish) = (Pose::from_translation(character.position), character.velocity * DT);
            let movement = self.controller.move_shape(DT, &queries, &shape, &pose, wish, |_| events.begun += 1);
            character.position += movement.translation;
            character.grounded = movement.grounded;
        }
        events
    }
}
