//! Solid bodies driven by their velocities.

mod layout;
mod overlap;

use jostle::glam::Vec3;

pub use self::layout::Layout;
use super::DT;
use crate::measure::{Events, Frame, Job, milliseconds, quantile, timed};
use crate::memory;
use crate::random::Random;

/// An engine that holds a crowd.
pub trait CrowdEngine {
    /// Replaces the respawned bodies, sets every velocity, steps, reads the events and writes back every position.
    fn frame(&mut self, crowd: &mut Crowd) -> Events;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Ball {
        radius: f32,
    },
    /// Along y. The caps' centres are `reach` from the middle.
    Capsule {
        radius: f32,
        reach: f32,
    },
    /// A square or a cube.
    Cube {
        half: f32,
    },
}

/// What stays the same about a dynamic body.
#[derive(Clone, Copy, Debug)]
pub struct Mover {
    pub form: Form,
    /// An axis times an angle. Only cubes are turned, and only in a crowd of nothing else.
    pub turn: Vec3,
    pub mass: f32,
}

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub centre: Vec3,
    pub half: Vec3,
}

pub struct Crowd {
    pub layout: Layout,
    pub dim: usize,
    pub walls: Vec<Block>,
    /// The spaces between the walls. A body that is in none of them has escaped.
    pub pens: Vec<Block>,
    pub movers: Vec<Mover>,
    pub positions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    /// The bodies to remove in this frame, and to insert again at their positions.
    pub respawned: Vec<usize>,
    random: Random,
    frames: usize,
}

impl Crowd {
    /// The game's logic for one frame.
    pub fn steer(&mut self) {
        let (speed, count) = (self.layout.speed(), self.movers.len());
        if self.layout == Layout::Horde {
            for (velocity, &position) in self.velocities.iter_mut().zip(&self.positions) {
                *velocity = (self.pens[0].centre - position).normalize_or_zero() * speed;
            }
        } else {
            // Each body picks a new heading once a second.
            for velocity in self.velocities.iter_mut().skip(self.frames % 60).step_by(60) {
                *velocity = self.random.direction(self.dim) * speed;
            }
        }
        if self.layout == Layout::Churn {
            self.respawned = (self.frames % 20..count).step_by(20).collect();
            for index in self.respawned.clone() {
                self.positions[index] = self.anywhere();
            }
        }
        self.frames += 1;
    }

    /// A random place in the first pen, clear of its walls.
    pub fn anywhere(&mut self) -> Vec3 {
        let Block { centre, half } = self.pens[0];
        centre + (self.random.point(self.dim) * 2.0 - 1.0) * (half - 1.0).max(Vec3::ZERO)
    }

    /// Plays a frame in which nothing is driven.
    pub fn rest(&mut self, engine: &mut impl CrowdEngine) {
        let velocities = std::mem::replace(&mut self.velocities, vec![Vec3::ZERO; self.movers.len()]);
        engine.frame(self);
        self.velocities = velocities;
    }

    /// The distance from the middle of the pen within which 99% of the bodies lie.
    fn radius99(&self) -> f64 {
        let radii: Vec<f64> = self.positions.iter().map(|at| at.distance(self.pens[0].centre).into()).collect();
        quantile(&radii, 0.99)
    }

    fn escaped(&self) -> usize {
        let inside = |at: Vec3, pen: &Block| (at - pen.centre).abs().cmple(pen.half).all();
        self.positions.iter().filter(|&&at| !self.pens.iter().any(|pen| inside(at, pen))).count()
    }
}

pub struct CrowdJob<E> {
    pub crowd: Crowd,
    pub engine: E,
    before: Vec<Vec3>,
    /// The mean speed of the bodies in each frame so far.
    speeds: Vec<f64>,
    build_ms: f64,
    build_bytes: f64,
}

impl<E: CrowdEngine> CrowdJob<E> {
    pub fn new(layout: Layout, dim: usize, n: usize, build: impl FnOnce(&Crowd) -> E) -> Self {
        let mut crowd = layout.crowd(dim, n);
        let (build_bytes, (build_time, engine)) = memory::growth(|| {
            timed(|| {
                let mut engine = build(&crowd);
                // Engines put work off until the first step. For a pile, that step is the one to time.
                if layout != Layout::Pile {
                    crowd.rest(&mut engine);
                }
                engine
            })
        });
        Self { crowd, engine, before: Vec::new(), speeds: Vec::new(), build_ms: milliseconds(build_time), build_bytes }
    }
}

impl<E: CrowdEngine> Job for CrowdJob<E> {
    fn frame(&mut self) -> Frame {
        self.crowd.steer();
        self.before.clone_from(&self.crowd.positions);
        let frame = Frame::of(|| self.engine.frame(&mut self.crowd));
        let moves = self.before.iter().zip(&self.crowd.positions).map(|(from, &to)| f64::from(from.distance(to) / DT));
        self.speeds.push(moves.sum::<f64>() / self.before.len() as f64);
        frame
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let crowd = &mut self.crowd;
        let last_second = &self.speeds[self.speeds.len().saturating_sub(60)..];
        let mut figures = vec![
            ("mean_speed", last_second.iter().sum::<f64>() / last_second.len() as f64),
            ("escaped", crowd.escaped() as f64),
            ("build_ms", self.build_ms),
        ];
        // Where bodies are heaped on each other, listing the overlaps would take the square of their number.
        if !matches!(crowd.layout, Layout::Pile | Layout::Fast) {
            let depths = overlap::depths(crowd);
            figures.extend([
                ("overlaps", depths.len() as f64),
                ("mean_depth", depths.iter().sum::<f64>() / depths.len().max(1) as f64),
                ("max_depth", depths.iter().copied().fold(0.0, f64::max)),
            ]);
        }
        match crowd.layout {
            Layout::Idle => {
                figures
                    .push(("bytes_per_collider", self.build_bytes / (crowd.walls.len() + crowd.movers.len()) as f64));
            }
            Layout::Horde => {
                let packed = crowd.radius99();
                (0..60).for_each(|_| crowd.rest(&mut self.engine));
                figures.extend([("radius99", packed), ("spread", crowd.radius99() - packed)]);
            }
            _ => {}
        }
        figures
    }
}
