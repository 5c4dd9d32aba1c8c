//! Solid bodies driven by their velocities.

mod hull;
mod layout;
mod overlap;
mod shake;
mod shots;

use std::sync::Arc;

use jostle::glam::Vec3;

use self::hull::Hull;
pub use self::layout::Layout;
pub use self::shake::SETTLING_FRAMES;
use self::shake::Shake;
use self::shots::Shots;
pub use self::shots::{BLAST_RADIUS, RAY_LENGTH};
use super::DT;
use super::rays::Ray;
use crate::measure::{Events, Frame, Job, mean, milliseconds, quantile, timed};
use crate::memory;
use crate::random::Random;

pub const HURTBOX_RADIUS: f32 = 0.6;

/// An engine that holds a crowd.
pub trait CrowdEngine {
    /// Replaces the respawned bodies, sets every velocity, steps, reads the events and writes back every position.
    fn frame(&mut self, crowd: &mut Crowd) -> Events;

    /// The distance to the first hit, which is 0 from inside a body, or else [`RAY_LENGTH`].
    fn ray(&mut self, ray: &Ray) -> f32;

    /// How many bodies and walls a ball of [`BLAST_RADIUS`] overlaps.
    fn blast(&mut self, centre: Vec3) -> usize;
}

#[derive(Clone, Debug, PartialEq)]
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
    Hull(Arc<Hull>),
}

/// What stays the same about a dynamic body.
#[derive(Clone, Debug)]
pub struct Mover {
    pub form: Form,
    /// An axis times an angle. Only cubes and hulls are turned, and only in a crowd of nothing else.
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
        if self.layout.chases() {
            let goal = self.goal();
            for (velocity, &position) in self.velocities.iter_mut().zip(&self.positions) {
                *velocity = (goal - position).normalize_or_zero() * speed;
            }
        } else {
            // Each body picks a new heading once a second.
            for index in (self.frames % 60..count).step_by(60) {
                self.velocities[index] = self.heading() * speed;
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

    /// The point that is chased. A survivor circles at half the speed of its pursuers.
    fn goal(&self) -> Vec3 {
        let Block { centre, half } = self.pens[0];
        let radius = half.x / 4.0;
        let (y, x) = (self.frames as f32 * DT * self.layout.speed() / 2.0 / radius).sin_cos();
        if self.layout == Layout::Survivors { centre + Vec3::new(x, y, 0.0) * radius } else { centre }
    }

    /// A random way to go. A shooter's bodies stay level.
    fn heading(&mut self) -> Vec3 {
        if matches!(self.layout, Layout::Shooter { .. }) && self.dim == 3 {
            self.random.heading()
        } else {
            self.random.direction(self.dim)
        }
    }

    /// A random place, at the height of a shooter's bodies.
    fn on_floor(&mut self) -> Vec3 {
        let place = self.anywhere();
        if self.dim == 3 { place.with_y(self.pens[0].centre.y) } else { place }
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

    /// The distance from the middle of the crowd within which 99% of the bodies lie.
    fn radius99(&self) -> f64 {
        let middle = self.positions.iter().sum::<Vec3>() / self.positions.len() as f32;
        let radii: Vec<f64> = self.positions.iter().map(|at| at.distance(middle).into()).collect();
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
    shots: Shots,
    shake: Shake,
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
        Self {
            crowd,
            engine,
            before: Vec::new(),
            speeds: Vec::new(),
            shots: Shots::default(),
            shake: Shake::default(),
            build_ms: milliseconds(build_time),
            build_bytes,
        }
    }
}

impl<E: CrowdEngine> Job for CrowdJob<E> {
    fn frame(&mut self) -> Frame {
        self.crowd.steer();
        self.before.clone_from(&self.crowd.positions);
        self.shots.aim(&mut self.crowd);
        let frame = Frame::of(|| {
            let events = self.engine.frame(&mut self.crowd);
            self.shots.fire(&mut self.engine);
            events
        });
        if self.crowd.layout.chases() {
            self.shake.record(&self.before, &self.crowd.positions);
        }
        let moves = self.before.iter().zip(&self.crowd.positions).map(|(from, &to)| f64::from(from.distance(to) / DT));
        self.speeds.push(moves.sum::<f64>() / self.before.len() as f64);
        frame
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let crowd = &mut self.crowd;
        let last_second = &self.speeds[self.speeds.len().saturating_sub(60)..];
        let mut figures =
            vec![("mean_speed", mean(last_second)), ("escaped", crowd.escaped() as f64), ("build_ms", self.build_ms)];
        figures.extend(self.shots.figures().into_iter().chain(self.shake.figures()));
        // Where bodies are heaped on each other, listing the overlaps would take the square of their number.
        if !matches!(crowd.layout, Layout::Pile | Layout::Fast) {
            let depths = overlap::depths(crowd);
            figures.extend([
                ("overlaps", depths.len() as f64),
                ("mean_depth", mean(&depths)),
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
            Layout::Survivors | Layout::Pointer => figures.push(("radius99", crowd.radius99())),
            _ => {}
        }
        figures
    }
}
