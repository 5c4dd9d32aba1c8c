//! Fast shots among 1,000 targets and scattered tiles. Each stops at the first thing in its way, and is fired again.

use jostle::glam::{IVec2, Vec2};

use super::DT;
use super::bullets::{BULLET_RADIUS, Shot, TARGET_RADIUS};
use crate::measure::{Events, Frame, Job};
use crate::random::Random;

/// In tiles, each a unit wide. A ring of them closes the field.
const FIELD: i32 = 500;
const WALLS: usize = 1000;
/// Two tiles a step.
const SPEED: f32 = 120.0;

pub struct Range {
    pub targets: Vec<Vec2>,
    pub tiles: Vec<IVec2>,
}

pub trait ProjectileEngine {
    /// Fires shots, moves them all and writes every position. It lists the slots of those that hit something.
    fn frame(&mut self, shots: &[Shot], positions: &mut [Vec2], stopped: &mut Vec<usize>);
}

pub struct ProjectileJob<E> {
    engine: E,
    /// By tile, whether a shot could start inside something there.
    taken: Vec<bool>,
    random: Random,
    positions: Vec<Vec2>,
    stopped: Vec<usize>,
    moves: usize,
    distance: f64,
    escaped: usize,
}

impl Range {
    fn new(random: &mut Random) -> Self {
        let mut place = || random.point(2).truncate() * (FIELD - 12) as f32 + 2.0;
        let targets = (0..1000).map(|_| place()).collect();
        let last = FIELD - 1;
        let mut tiles: Vec<_> =
            (0..FIELD).flat_map(|i| [[i, 0], [i, last], [0, i], [last, i]].map(IVec2::from)).collect();
        for wall in 0..WALLS {
            let (start, along) = (place().as_ivec2(), IVec2::AXES[wall % 2]);
            tiles.extend((0..8).map(|i| start + along * i));
        }
        Self { targets, tiles }
    }
}

fn index(tile: IVec2) -> usize {
    let tile = tile.clamp(IVec2::ZERO, IVec2::splat(FIELD - 1));
    (tile.y * FIELD + tile.x) as usize
}

impl<E> ProjectileJob<E> {
    pub fn new(n: usize, build: impl FnOnce(&Range) -> E) -> Self {
        let (mut random, mut taken) = (Random::new(), vec![false; (FIELD * FIELD) as usize]);
        let range = Range::new(&mut random);
        let reach = (TARGET_RADIUS + BULLET_RADIUS).ceil() as i32;
        for tile in range.targets.iter().map(|target| target.as_ivec2()).chain(range.tiles.iter().copied()) {
            for offset in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y))) {
                taken[index(tile + offset)] = true;
            }
        }
        let (engine, positions, stopped) = (build(&range), vec![Vec2::ZERO; n], (0..n).collect());
        Self { engine, taken, random, positions, stopped, moves: 0, distance: 0.0, escaped: 0 }
    }

    fn aim(&mut self, slot: usize) -> Shot {
        loop {
            let position = self.random.point(2).truncate() * FIELD as f32;
            if !self.taken[index(position.as_ivec2())] {
                self.positions[slot] = position;
                return Shot { slot, position, velocity: self.random.direction(2).truncate() * SPEED };
            }
        }
    }
}

impl<E: ProjectileEngine> Job for ProjectileJob<E> {
    fn frame(&mut self) -> Frame {
        let mut slots = self.stopped.split_off(0);
        slots.sort_unstable();
        let shots: Vec<Shot> = slots.into_iter().map(|slot| self.aim(slot)).collect();
        let before = self.positions.clone();
        let frame = Frame::of(|| {
            self.engine.frame(&shots, &mut self.positions, &mut self.stopped);
            Events { begun: self.stopped.len(), ended: 0 }
        });
        let is_outside = |position: &&Vec2| position.min_element() < 1.0 || position.max_element() > (FIELD - 1) as f32;
        self.escaped += self.positions.iter().filter(is_outside).count();
        self.distance +=
            before.iter().zip(&self.positions).map(|(from, to)| f64::from(from.distance(*to))).sum::<f64>();
        self.moves += before.len();
        frame
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        vec![("mean_speed", self.distance / self.moves as f64 / f64::from(DT)), ("escaped", self.escaped as f64)]
    }
}
