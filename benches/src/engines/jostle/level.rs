//! A level as one mesh on a fixed body.

use std::hint::black_box;

use jostle::{Body, BodyId, Collider, Filter, Pose, Shape, World3};

use super::read_events;
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::level::Level;
use crate::scenes::level::sights::{CAMERA_RADIUS, SightEngine};
use crate::scenes::level::walks::{Character, HEIGHT, RADIUS, SNAP, STEP_HEIGHT, WalkEngine};
use crate::scenes::rays::Ray;

const LEVEL: u32 = 1;
const CHARACTER: u32 = 2;

fn world_of(level: &Level) -> World3 {
    let mut world = World3::default();
    world.insert(Body::fixed().with(Collider::solid(level.mesh.shape()).layer(LEVEL))).unwrap();
    world.step(DT).unwrap();
    world
}

pub struct Sights(World3);

impl Sights {
    pub fn new(level: &Level) -> Self {
        Self(world_of(level))
    }
}

impl SightEngine for Sights {
    fn ray(&self, ray: &Ray, reach: f32) -> f32 {
        let hit = self.0.ray(ray.from, ray.direction, Filter::default().max_distance(reach)).unwrap();
        black_box(&hit).map_or(reach, |hit| hit.distance)
    }

    fn cast(&self, ray: &Ray, reach: f32) -> f32 {
        let filter = Filter::default().max_distance(reach);
        let hit = self.0.cast(&Shape::ball(CAMERA_RADIUS), Pose::at(ray.from), ray.direction, filter).unwrap();
        black_box(&hit).map_or(reach, |hit| hit.distance)
    }
}

pub struct Walks {
    world: World3,
    bodies: Vec<BodyId>,
}

impl Walks {
    pub fn new(level: &Level, characters: &[Character]) -> Self {
        let mut world = world_of(level);
        let capsule = Collider::solid(Shape::capsule(RADIUS, HEIGHT)).layer(CHARACTER).mask(LEVEL);
        let body =
            Body::dynamic().character(jostle::Character::default().step_height(STEP_HEIGHT).snap(SNAP)).with(capsule);
        let bodies =
            characters.iter().map(|character| world.insert(body.clone().at(character.position)).unwrap()).collect();
        Self { world, bodies }
    }
}

impl WalkEngine for Walks {
    fn frame(&mut self, characters: &mut [Character]) -> Events {
        for (&body, character) in self.bodies.iter().zip(&*characters) {
            if character.teleported {
                self.world.set_position(body, character.position).unwrap();
            }
            self.world.set_velocity(body, character.velocity).unwrap();
        }
        self.world.step(DT).unwrap();
        for (&body, character) in self.bodies.iter().zip(characters) {
            character.position = self.world.position(body).unwrap();
            character.grounded = self.world.character_state(body).unwrap().grounded();
        }
        read_events(&self.world, |_| true)
    }
}
