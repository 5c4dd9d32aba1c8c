//! Box characters that walk over hills while cells are dug out and put back. They ignore each other.

use std::collections::HashSet;
use std::time::Duration;

use jostle::glam::{IVec3, Vec3};

use super::DT;
use super::ground::Ground;
use crate::measure::{Events, Frame, Job, milliseconds};
use crate::memory;
use crate::random::Random;

pub const GRAVITY: f32 = 32.0;
pub const STEP_HEIGHT: f32 = 1.05;
const SPEED: f32 = 4.3;
const EDITS_PER_FRAME: usize = 16;
/// Everyone turns round after this many frames, which is too few to reach the edge from [`MARGIN`].
const LEG: usize = 240;
const MARGIN: f32 = 20.0;
/// Standing still for this many frames with the way clear is a stall.
const PATIENCE: u32 = 10;

pub trait WalkerEngine {
    fn add_walkers(&mut self, walkers: &Walkers);

    /// Makes the edits, moves every walker under gravity, reads the events and writes back every position.
    fn frame(&mut self, walkers: &mut Walkers) -> Events;
}

pub struct Edit {
    pub cell: IVec3,
    pub solid: bool,
}

pub struct Walkers {
    pub half: Vec3,
    pub positions: Vec<Vec3>,
    /// Level velocities.
    pub walks: Vec<Vec3>,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    still_for: u32,
    stalled: bool,
    sunk: bool,
}

pub struct WalkerJob<E> {
    engine: E,
    walkers: Walkers,
    ground: Ground,
    dug: HashSet<[i32; 2]>,
    random: Random,
    records: Vec<Record>,
    frames: usize,
    distance: f64,
    build: (f64, Duration),
}

impl<E: WalkerEngine> WalkerJob<E> {
    /// `build` makes a world with the ground in it, and says how long that took.
    pub fn new(dim: usize, n: usize, build: impl FnOnce(&Ground) -> (Duration, E)) -> Self {
        let ground = Ground::new(dim);
        let (bytes, (time, engine)) = memory::growth(|| build(&ground));
        let half = if dim == 2 { Vec3::new(0.4, 0.9, 0.0) } else { Vec3::new(0.3, 0.9, 0.3) };
        let mut job = Self {
            engine,
            walkers: Walkers { half, positions: Vec::new(), walks: Vec::new(), edits: Vec::new() },
            ground,
            dug: HashSet::new(),
            random: Random::new(),
            records: vec![Record::default(); n],
            frames: 0,
            distance: 0.0,
            build: (bytes, time),
        };
        for index in 0..n {
            let across = |share: f32| MARGIN + share * (job.ground.size.x as f32 - 2.0 * MARGIN);
            let (mut position, heading) = if dim == 2 {
                (Vec3::X * across((index as f32 + 0.5) / n as f32), Vec3::X * [1.0, -1.0][index % 2])
            } else {
                let (place, heading) = (job.random.point(2), job.random.direction(2));
                (Vec3::new(across(place.x), 0.0, across(place.y)), Vec3::new(heading.x, 0.0, heading.y))
            };
            position.y = 0.05 - job.clearance(position, 0.05);
            job.walkers.positions.push(position);
            job.walkers.walks.push(heading * SPEED);
        }
        job.engine.add_walkers(&job.walkers);
        job
    }

    /// The height of a walker's feet over the tallest column under its box, widened by `margin`.
    fn clearance(&self, at: Vec3, margin: f32) -> f32 {
        let reach = self.walkers.half + margin;
        let (low, high) = ((at - reach).floor().as_ivec3(), (at + reach).floor().as_ivec3());
        let rows = if self.ground.dim == 2 { 0..=0 } else { low.z..=high.z };
        let heights = rows.flat_map(|z| (low.x..=high.x).map(move |x| self.ground.height(x, z)));
        at.y - self.walkers.half.y - heights.max().unwrap_or(0) as f32
    }

    fn is_sunk(&self, at: Vec3) -> bool {
        self.clearance(at, -0.1) <= -0.1
    }

    fn is_grounded(&self, at: Vec3) -> bool {
        self.clearance(at, 0.02) < 0.1 && !self.is_sunk(at)
    }

    /// Toggles the top cells of random columns, and draws again when that would bury someone.
    fn choose_edits(&mut self) {
        self.walkers.edits.clear();
        while self.walkers.edits.len() < EDITS_PER_FRAME {
            let [x, z] = [self.ground.size.x, self.ground.size.z].map(|size| (self.random.unit() * size as f32) as i32);
            let solid = self.dug.contains(&[x, z]);
            let cell = IVec3::new(x, self.ground.height(x, z) - i32::from(!solid), z);
            let buries = |&at: &Vec3| (at - cell.as_vec3() - 0.5).abs().cmplt(self.walkers.half + 0.52).all();
            if solid && self.walkers.positions.iter().any(buries) {
                continue;
            }
            _ = if solid { self.dug.remove(&[x, z]) } else { self.dug.insert([x, z]) };
            self.ground.raise(x, z, if solid { 1 } else { -1 });
            self.walkers.edits.push(Edit { cell, solid });
        }
    }

    fn judge(&mut self, index: usize, from: Vec3) {
        let (to, wish) = (self.walkers.positions[index], self.walkers.walks[index] * DT);
        let moved = (to - from).with_y(0.0).length();
        // One that is falling into a hole rubs on its far side, and cannot step up until it has landed.
        let has_landed = self.clearance(from, -0.02) < 0.05;
        let way_is_clear = has_landed && self.clearance(from + wish, 0.02) > -STEP_HEIGHT;
        let sunk = self.is_sunk(to);
        let record = &mut self.records[index];
        record.still_for = if way_is_clear && moved < wish.length() / 10.0 { record.still_for + 1 } else { 0 };
        record.stalled |= record.still_for >= PATIENCE;
        record.sunk |= sunk;
        self.distance += f64::from(moved);
    }
}

impl<E: WalkerEngine> Job for WalkerJob<E> {
    fn frame(&mut self) -> Frame {
        if self.frames > 0 && self.frames.is_multiple_of(LEG) {
            self.walkers.walks.iter_mut().for_each(|walk| *walk = -*walk);
        }
        self.frames += 1;
        self.choose_edits();
        let before = self.walkers.positions.clone();
        let frame = Frame::of(|| self.engine.frame(&mut self.walkers));
        before.into_iter().enumerate().for_each(|(index, from)| self.judge(index, from));
        frame
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let n = self.records.len() as f64;
        let share = |test: fn(&&Record) -> bool| self.records.iter().filter(test).count() as f64 / n;
        vec![
            ("grounded", self.walkers.positions.iter().filter(|&&at| self.is_grounded(at)).count() as f64 / n),
            ("sunk", share(|record| record.sunk)),
            ("stalled", share(|record| record.stalled)),
            ("mean_speed", self.distance / (n * self.frames as f64 * f64::from(DT))),
            ("build_ms", milliseconds(self.build.1)),
            ("terrain_mb", self.build.0 / 1e6),
        ]
    }
}
