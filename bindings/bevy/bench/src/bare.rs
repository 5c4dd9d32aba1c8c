//! The engine with no Bevy, as a game would drive it: it sets velocities, steps, and reads what moved.

use bevy::math::Vec2;
use bevy_jostle::jostle::{Body, BodyId, Collider, Hears, Shape, World2};

use crate::{Engine, scene};

pub struct Bare {
    world: World2,
    velocities: Vec<(BodyId, Vec2)>,
    positions: Vec<Vec2>,
}

impl Bare {
    pub fn new() -> Self {
        let mut world = World2::default();
        let solid = |shape| Collider::solid(shape).hears(Hears::Nothing);
        let (mut velocities, mut positions) = (Vec::new(), Vec::new());
        for (position, velocity) in scene::circles() {
            let body = Body::dynamic().at(position).with(solid(Shape::ball(scene::RADIUS)));
            velocities.push((world.insert(body.user_data(positions.len() as u64)).unwrap(), velocity));
            positions.push(position);
        }
        for (center, size) in scene::walls() {
            world.insert(Body::fixed().at(center).with(solid(Shape::cuboid(size)))).unwrap();
        }
        Self { world, velocities, positions }
    }
}

impl Engine for Bare {
    fn frame(&mut self) {
        let Self { world, velocities, positions } = self;
        for (body, velocity) in velocities {
            world.set_velocity(*body, scene::wander(velocity)).unwrap();
        }
        world.step(scene::STEP.as_secs_f32()).unwrap();
        for body in world.moved() {
            positions[world.user_data(body).unwrap() as usize] = world.position(body).unwrap();
        }
    }

    fn positions(&mut self) -> Vec<Vec2> {
        self.positions.clone()
    }
}
