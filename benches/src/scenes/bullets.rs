//! Short-lived triggers that fly among 1,000 fixed targets.

use jostle::glam::Vec2;

use crate::measure::{Events, Frame, Job};
use crate::random::Random;

pub const BULLET_RADIUS: f32 = 0.1;
pub const TARGET_RADIUS: f32 = 1.0;
const FIELD: f32 = 500.0;
const SPEED: f32 = 20.0;
/// In frames.
const LIFETIME: usize = 100;

/// A new bullet. It takes the place of the one in its slot; the first frame fills the slots in order.
pub struct Shot {
    pub slot: usize,
    pub position: Vec2,
    pub velocity: Vec2,
}

pub trait BulletEngine {
    /// Replaces bullets, moves them all, reads the events and reads every position.
    fn frame(&mut self, shots: &[Shot]) -> Events;
}

pub struct BulletJob<E> {
    engine: E,
    random: Random,
    slots: usize,
    fired: usize,
}

impl<E> BulletJob<E> {
    pub fn new(n: usize, build: impl FnOnce(&[Vec2]) -> E) -> Self {
        let mut random = Random::new();
        let targets: Vec<Vec2> = (0..1000).map(|_| random.point(2).truncate() * FIELD).collect();
        Self { engine: build(&targets), random, slots: n, fired: 0 }
    }
}

impl<E: BulletEngine> Job for BulletJob<E> {
    fn frame(&mut self) -> Frame {
        let count = if self.fired == 0 { self.slots } else { self.slots.div_ceil(LIFETIME) };
        let shot = |number: usize| Shot {
            slot: number % self.slots,
            position: self.random.point(2).truncate() * FIELD,
            velocity: self.random.direction(2).truncate() * SPEED,
        };
        let shots: Vec<Shot> = (self.fired..self.fired + count).map(shot).collect();
        self.fired += count;
        Frame::of(|| self.engine.frame(&shots))
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }
}

/// Puts a new bullet in its slot, and gives back the old one.
pub fn reload<T>(slots: &mut Vec<T>, slot: usize, bullet: T) -> Option<T> {
    if slot == slots.len() {
        slots.push(bullet);
        return None;
    }
    Some(std::mem::replace(&mut slots[slot], bullet))
}
