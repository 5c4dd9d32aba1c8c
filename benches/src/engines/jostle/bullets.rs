//! Bullets: a body with a velocity and one trigger each.

use jostle::glam::Vec2;
use jostle::{Body, BodyId, Collider, Shape, World2};

use super::read_events;
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::bullets::{BULLET_RADIUS, BulletEngine, Shot, TARGET_RADIUS, reload};

const TARGET: u32 = 1;
const BULLET: u32 = 2;

pub struct Bullets {
    world: World2,
    bodies: Vec<BodyId>,
    positions: Vec<Vec2>,
}

impl Bullets {
    pub fn new(targets: &[Vec2]) -> Self {
        let mut world = World2::default();
        for &position in targets {
            let collider = Collider::solid(Shape::ball(TARGET_RADIUS)).layer(TARGET).mask(BULLET);
            world.insert(Body::fixed().at(position).user_data(TARGET.into()).with(collider)).unwrap();
        }
        Self { world, bodies: Vec::new(), positions: Vec::new() }
    }
}

impl BulletEngine for Bullets {
    fn frame(&mut self, shots: &[Shot]) -> Events {
        for shot in shots {
            let collider = Collider::trigger(Shape::ball(BULLET_RADIUS)).layer(BULLET).mask(TARGET);
            let body = self.world.insert(Body::fixed().at(shot.position).velocity(shot.velocity).with(collider));
            if let Some(spent) = reload(&mut self.bodies, shot.slot, body.unwrap()) {
                self.world.remove(spent).unwrap();
            }
        }
        self.world.step(DT).unwrap();
        self.positions.clear();
        self.positions.extend(self.bodies.iter().map(|&body| self.world.position(body).unwrap()));
        read_events(&self.world, |event| event.this().body_data == u64::from(TARGET))
    }
}
