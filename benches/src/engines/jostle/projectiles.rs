//! Projectiles: a pooled body with one trigger that stops.

use jostle::glam::Vec2;
use jostle::{Body, BodyId, Collider, Hears, Kind, Phase, Shape, World2};

use crate::scenes::DT;
use crate::scenes::bullets::{BULLET_RADIUS, Shot, TARGET_RADIUS};
use crate::scenes::projectiles::{ProjectileEngine, Range};

const SCENERY: u32 = 1;
const SHOT: u32 = 2;

pub struct Projectiles {
    world: World2,
    bodies: Vec<BodyId>,
}

impl Projectiles {
    pub fn new(range: &Range) -> Self {
        let mut world = World2::default();
        for &position in &range.targets {
            let collider = Collider::solid(Shape::ball(TARGET_RADIUS)).mask(SHOT).hears(Hears::Nothing);
            world.insert(Body::fixed().at(position).with(collider)).unwrap();
        }
        let terrain = world.insert_terrain(Vec2::ONE).unwrap();
        let mut terrain = world.terrain_mut(terrain).unwrap();
        let wall = terrain.add_kind(Kind::solid()).unwrap();
        range.tiles.iter().for_each(|&tile| terrain.set(tile, wall).unwrap());
        Self { world, bodies: Vec::new() }
    }
}

impl ProjectileEngine for Projectiles {
    fn frame(&mut self, shots: &[Shot], positions: &mut [Vec2], stopped: &mut Vec<usize>) {
        let Self { world, bodies } = self;
        for shot in shots {
            if shot.slot == bodies.len() {
                let collider = Collider::trigger(Shape::ball(BULLET_RADIUS)).stops().layer(SHOT).mask(SCENERY);
                bodies.push(world.insert(Body::fixed().user_data(shot.slot as u64).with(collider)).unwrap());
            }
            let body = bodies[shot.slot];
            world.set_position(body, shot.position).unwrap();
            world.set_velocity(body, shot.velocity).unwrap();
            world.set_enabled(body, true).unwrap();
        }
        world.step(DT).unwrap();
        bodies.iter().zip(positions).for_each(|(&body, position)| *position = world.position(body).unwrap());
        while let Some(event) = world.next_event_in(Phase::Enter) {
            stopped.push(event.this().body_data as usize);
            world.set_enabled(event.this().body, false).unwrap();
        }
    }
}
