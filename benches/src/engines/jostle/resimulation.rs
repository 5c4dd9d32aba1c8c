//! Rollback netcode on a large level: each frame restores the snapshot of 8 steps ago, and plays those steps again.

use std::collections::VecDeque;

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Character, Collider, Shape, World3};

use crate::measure::{Events, Frame, Job, milliseconds, quantile, timed};
use crate::scenes::DT;
use crate::scenes::level::walks::{HEIGHT, RADIUS, SNAP, STEP_HEIGHT};
use crate::scenes::walkers::GRAVITY;

const ROLLED_BACK: usize = 8;
/// Squares along each side of the level, of two triangles each.
const SIDE: u32 = 224;

pub struct Resimulation {
    world: World3,
    bodies: Vec<BodyId>,
    steps: usize,
    /// From before each of the last steps, the oldest first.
    snapshots: VecDeque<Vec<u8>>,
    /// Never restored. If the two part ways, a snapshot left something out.
    twin: World3,
    restore_ms: Vec<f64>,
    step_ms: Vec<f64>,
}

fn ground(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 2.0 * (x / 9.0).sin() * (z / 7.0).cos(), z)
}

/// Each character walks in a circle.
fn step(world: &mut World3, bodies: &[BodyId], number: usize) {
    for (index, &body) in bodies.iter().enumerate() {
        let (sin, cos) = (index as f32 + number as f32 * DT).sin_cos();
        let fall = world.slid_velocity(body).unwrap().y.min(0.0) - GRAVITY * DT;
        world.set_velocity(body, [3.0 * cos, fall, 3.0 * sin]).unwrap();
    }
    world.step(DT).unwrap();
}

impl Resimulation {
    pub fn new(n: usize) -> Self {
        let row = SIDE + 1;
        let vertices = (0..row * row).map(|i| ground((i % row) as f32, (i / row) as f32));
        let corners = (0..SIDE * SIDE).map(|square| square / SIDE * row + square % SIDE);
        let triangles = corners.flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]]);
        let mut world = World3::default();
        world.insert(Body::fixed().with(Collider::solid(Shape::mesh(vertices, triangles)))).unwrap();
        world.keep_level();

        let controller = Character::default().step_height(STEP_HEIGHT).snap(SNAP);
        let body = Body::dynamic().character(controller).with(Collider::solid(Shape::capsule(RADIUS, HEIGHT)));
        let place =
            |i: usize| ground(20.0 + 4.0 * (i % 40) as f32, 20.0 + 4.0 * (i / 40 % 40) as f32) + Vec3::Y * HEIGHT;
        let bodies = (0..n).map(|i| world.insert(body.clone().at(place(i))).unwrap()).collect();
        let (twin, restore_ms, step_ms) = (world.clone(), Vec::new(), Vec::new());
        Self { world, bodies, steps: 0, snapshots: VecDeque::new(), twin, restore_ms, step_ms }
    }
}

impl Job for Resimulation {
    fn frame(&mut self) -> Frame {
        let Self { world, bodies, snapshots, .. } = self;
        let first = self.steps - snapshots.len();
        let (restore, ()) = timed(|| snapshots.front().iter().for_each(|oldest| world.restore(oldest).unwrap()));
        let (replay, ()) = timed(|| {
            snapshots.clear();
            for number in first..=self.steps {
                snapshots.extend((number + ROLLED_BACK > self.steps).then(|| world.rollback_snapshot()));
                step(world, bodies, number);
            }
        });
        self.restore_ms.push(milliseconds(restore));
        let start = std::time::Instant::now();
        step(&mut self.twin, bodies, self.steps);
        self.step_ms.push(milliseconds(start.elapsed()));
        self.steps += 1;
        Frame { time: restore + replay, events: Events::default() }
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let [restore, step] = [&self.restore_ms, &self.step_ms].map(|times| quantile(times, 0.5));
        vec![
            ("restore_ms", restore),
            ("step_ms", step),
            ("restore_in_steps", restore / step),
            ("bytes", self.snapshots.back().map_or(0, Vec::len) as f64),
            ("diverged", f64::from(self.world.state_hash() != self.twin.state_hash())),
        ]
    }
}
