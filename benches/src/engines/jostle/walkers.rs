//! Walkers: characters in the world, which hear about every cell that they touch.

use std::time::Duration;

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Cell, Character, Collider, Kind, KindId, Shape, TerrainId, Vector, World};

use super::{Space, read_events};
use crate::measure::{Events, timed};
use crate::scenes::DT;
use crate::scenes::ground::Ground;
use crate::scenes::walkers::{self, GRAVITY, STEP_HEIGHT, WalkerEngine};

const GROUND: u32 = 1;
const WALKER: u32 = 2;

pub struct Walkers<D: Space> {
    pub(super) world: World<D>,
    terrain: TerrainId,
    rock: KindId,
    /// Each with the speed at which it is falling.
    bodies: Vec<(BodyId, f32)>,
}

impl<D: Space> Walkers<D> {
    pub fn new(ground: &Ground) -> (Duration, Self) {
        timed(|| {
            let mut world = World::<D>::default();
            let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
            let mut cells = world.terrain_mut(terrain).unwrap();
            let rock = cells.add_kind(Kind::solid()).unwrap();
            let kind_at =
                |cell: D::Cell| (cell[1] < ground.height(cell[0], if D::N == 3 { cell[2] } else { 0 })).then_some(rock);
            cells.load(D::Cell::default(), D::Cell::from_fn(|axis| ground.size[axis] - 1), kind_at).unwrap();
            world.step(DT).unwrap();
            Self { world, terrain, rock, bodies: Vec::new() }
        })
    }
}

impl<D: Space> WalkerEngine for Walkers<D> {
    fn add_walkers(&mut self, walkers: &walkers::Walkers) {
        let collider = Collider::solid(Shape::cuboid(D::vector(walkers.half * 2.0))).layer(WALKER).mask(GROUND);
        let body = Body::dynamic().character(Character::default().step_height(STEP_HEIGHT)).with(collider);
        for &position in &walkers.positions {
            self.bodies.push((self.world.insert(body.clone().at(D::vector(position))).unwrap(), 0.0));
        }
    }

    fn frame(&mut self, walkers: &mut walkers::Walkers) -> Events {
        for edit in &walkers.edits {
            let cell = D::Cell::from_fn(|axis| edit.cell[axis]);
            self.world.terrain_mut(self.terrain).unwrap().set(cell, edit.solid.then_some(self.rock)).unwrap();
        }
        for ((body, fall), &walk) in self.bodies.iter_mut().zip(&walkers.walks) {
            *fall += GRAVITY * DT;
            self.world.set_velocity(*body, D::vector(walk - Vec3::Y * *fall)).unwrap();
        }
        self.world.step(DT).unwrap();
        for ((body, fall), position) in self.bodies.iter_mut().zip(&mut walkers.positions) {
            *position = D::widen(self.world.position(*body).unwrap());
            if self.world.character_state(*body).unwrap().grounded() {
                *fall = 0.0;
            }
        }
        read_events(&self.world, |_| true)
    }
}
