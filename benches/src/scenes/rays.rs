//! A batch of rays in every direction, each asking for its first hit.

use jostle::glam::Vec3;

use super::crowd::{Crowd, CrowdEngine, CrowdJob, Layout};
use super::ground::Ground;
use crate::measure::{Events, Frame, Job, milliseconds, quantile};
use crate::random::Random;

pub const REACH: f32 = 64.0;

#[derive(Clone, Copy)]
pub enum Scenery {
    /// The 3D hills, from 2 above the ground.
    Terrain,
    /// The 3D crowd, from the free space between its bodies. Its walls count as hits.
    Bodies,
}

/// What an engine is to put in its world.
pub enum Targets<'a> {
    Terrain(&'a Ground),
    /// An engine plays this crowd itself, so that its broad phase is as a running game leaves it. Then it moves the
    /// bodies to these positions, so that all the engines see one scene.
    Bodies(&'a [Vec3]),
}

pub struct Ray {
    pub from: Vec3,
    pub direction: Vec3,
}

pub trait RayEngine {
    /// Writes the distance to each ray's first hit within [`REACH`], or infinity.
    fn cast(&self, rays: &[Ray], distances: &mut [f32]);
}

pub struct RayJob<E> {
    engine: E,
    rays: Vec<Ray>,
    distances: Vec<f32>,
    times: Vec<f64>,
}

impl<E> RayJob<E> {
    /// `settled` gives the crowd after its first frames.
    pub fn new(scenery: Scenery, n: usize, settled: fn() -> Crowd, build: impl FnOnce(Targets<'_>) -> E) -> Self {
        let (engine, rays) = match scenery {
            Scenery::Terrain => {
                let ground = Ground::new(3);
                let above_ground = |random: &mut Random| {
                    let [x, z, _] = (random.point(2) * ground.size.x as f32).to_array();
                    Some(Vec3::new(x, ground.height(x as i32, z as i32) as f32 + 2.0, z))
                };
                (build(Targets::Terrain(&ground)), rays(n, above_ground))
            }
            Scenery::Bodies => {
                let crowd = settled();
                let mut bodies: Vec<_> = crowd.positions.iter().zip(&crowd.movers).collect();
                bodies.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x));
                let in_free_space = |random: &mut Random| {
                    let point = random.point(3) * crowd.pens[0].half * 2.0;
                    let near = &bodies[bodies.partition_point(|(at, _)| at.x < point.x - 0.5)..];
                    let mut near = near.iter().take_while(|(at, _)| at.x <= point.x + 0.5);
                    (!near.any(|&(&at, mover)| mover.contains(point - at))).then_some(point)
                };
                (build(Targets::Bodies(&crowd.positions)), rays(n, in_free_space))
            }
        };
        Self { engine, rays, distances: vec![0.0; n], times: Vec::new() }
    }
}

/// The crowd that rays are cast at, a second after it started.
pub fn play_crowd<E: CrowdEngine>(build: impl FnOnce(&Crowd) -> E) -> CrowdJob<E> {
    let mut job = CrowdJob::new(Layout::Arena, 3, 10_000, build);
    (0..60).for_each(|_| _ = job.frame());
    job
}

fn rays(n: usize, origin: impl Fn(&mut Random) -> Option<Vec3>) -> Vec<Ray> {
    let mut random = Random::new();
    let attempt = || Some(Ray { from: origin(&mut random)?, direction: random.direction(3) });
    std::iter::repeat_with(attempt).flatten().take(n).collect()
}

impl<E: RayEngine> Job for RayJob<E> {
    fn frame(&mut self) -> Frame {
        let frame = Frame::of(|| {
            self.engine.cast(&self.rays, &mut self.distances);
            Events::default()
        });
        self.times.push(milliseconds(frame.time));
        frame
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let hits: Vec<f64> =
            self.distances.iter().filter(|distance| distance.is_finite()).map(|&hit| hit.into()).collect();
        let n = self.rays.len() as f64;
        vec![
            ("ns_per_ray", quantile(&self.times, 0.5) * 1e6 / n),
            ("hit_share", hits.len() as f64 / n),
            ("mean_hit_distance", hits.iter().sum::<f64>() / hits.len().max(1) as f64),
        ]
    }

    fn answers(&self) -> Vec<f32> {
        self.distances.clone()
    }
}
