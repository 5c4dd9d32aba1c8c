//! Capsule characters that wander a level under gravity, with steps and snap. They ignore each other.

use jostle::glam::Vec3;

use super::Level;
use crate::measure::{Events, Frame, Job};
use crate::random::Random;
use crate::scenes::DT;
use crate::scenes::walkers::GRAVITY;

pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
pub const STEP_HEIGHT: f32 = 0.5;
pub const SNAP: f32 = 0.3;
const SPEED: f32 = 3.0;

pub trait WalkEngine {
    /// Moves each character from its position by its velocity, and writes back where it ends and whether it stands.
    fn frame(&mut self, characters: &mut [Character]) -> Events;
}

#[derive(Clone, Copy)]
pub struct Character {
    /// The capsule's centre.
    pub position: Vec3,
    pub velocity: Vec3,
    pub grounded: bool,
    /// Whether the game has just put it at `position`.
    pub teleported: bool,
}

pub struct WalkJob<E> {
    engine: E,
    level: Level,
    characters: Vec<Character>,
    random: Random,
    frames: usize,
    distance: f64,
    /// Moves that ended with the level just below the feet, and moves that took the centre through a triangle.
    on_ground: usize,
    tunnelled: usize,
}

fn spawn(level: &Level, random: &mut Random) -> Character {
    let position = level.standing_place(random) + Vec3::Y * (HEIGHT / 2.0 + 0.2);
    Character { position, velocity: random.heading() * SPEED, grounded: false, teleported: true }
}

impl<E> WalkJob<E> {
    pub fn new(file: &str, n: usize, build: impl FnOnce(&Level, &[Character]) -> E) -> Self {
        let (level, mut random) = (Level::read(file), Random::new());
        let characters: Vec<_> = (0..n).map(|_| spawn(&level, &mut random)).collect();
        let engine = build(&level, &characters);
        Self { engine, level, characters, random, frames: 0, distance: 0.0, on_ground: 0, tunnelled: 0 }
    }

    fn steer(&mut self) {
        let bottom = self.level.mesh.bounds().0.y;
        for (index, character) in self.characters.iter_mut().enumerate() {
            let fall = if character.grounded { 0.0 } else { character.velocity.y };
            let walk = if index % 60 == self.frames % 60 { self.random.heading() * SPEED } else { character.velocity };
            (character.velocity, character.teleported) = (walk.with_y(fall - GRAVITY * DT), false);
            // The levels have open ends.
            if character.position.y < bottom - HEIGHT {
                *character = spawn(&self.level, &mut self.random);
            }
        }
        self.frames += 1;
    }
}

impl<E: WalkEngine> Job for WalkJob<E> {
    fn frame(&mut self) -> Frame {
        self.steer();
        let before = self.characters.clone();
        let frame = Frame::of(|| self.engine.frame(&mut self.characters));
        for (from, to) in before.iter().zip(&self.characters).map(|(before, after)| (before.position, after.position)) {
            self.distance += f64::from((to - from).with_y(0.0).length());
            self.on_ground += usize::from(self.level.crosses(to, to - Vec3::Y * (HEIGHT / 2.0 + SNAP)));
            self.tunnelled += usize::from(self.level.crosses(from, to));
        }
        frame
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let moves = (self.frames * self.characters.len()) as f64;
        vec![
            ("mean_speed", self.distance / moves / f64::from(DT)),
            ("grounded", self.on_ground as f64 / moves),
            ("tunnelled", self.tunnelled as f64),
        ]
    }
}
