//! Particles. They are for show, and touch nothing.

mod emitter;
mod sources;

use jostle::glam::{Affine3A, Quat, Vec2, Vec3};
use jostle_mesh::Spread;

pub use emitter::Emitter;

use emitter::spread_at;

use super::art;
use super::frame::{BoxInstance, Color, Frame, shaded};
use super::quads::Paint;

/// Past this many, no more are made.
const MOST: usize = 6_000;

/// What a kind of particle looks like and how it moves.
#[derive(Clone, Copy)]
struct Style {
    color: Color,
    /// A spark of light if none, and otherwise a crumb in this light.
    lit_by: Option<[u8; 2]>,
    size: f32,
    seconds: f32,
    /// Away from the surface that it comes from, in metres a second.
    speed: f32,
    /// Added to its velocity at birth.
    drift: Vec3,
    acceleration: Vec3,
    /// The control values of the cubic Bezier curve that its size follows over its life.
    size_curve: [f32; 4],
}

impl Style {
    /// A crumb that is thrown out and falls.
    fn crumb(color: Color, light: [u8; 2], up: Vec3) -> Self {
        let size_curve = [1.0, 1.1, 0.9, 0.0];
        Self {
            color,
            lit_by: Some(light),
            size: 0.11,
            seconds: 0.6,
            speed: 1.6,
            drift: up * 2.5,
            acceleration: up * -16.0,
            size_curve,
        }
    }

    /// A spark that flares and hangs in the air.
    fn spark(color: Color) -> Self {
        let (still, size_curve) = (Vec3::ZERO, [0.2, 2.2, 0.4, 0.0]);
        Self {
            color,
            lit_by: None,
            size: 0.12,
            seconds: 0.6,
            speed: 0.3,
            drift: still,
            acceleration: still,
            size_curve,
        }
    }
}

struct Particle {
    style: Style,
    position: Vec3,
    velocity: Vec3,
    /// From 0 at birth to 1 at death.
    age: f32,
}

pub struct Particles {
    living: Vec<Particle>,
    random: fastrand::Rng,
}

impl Particles {
    pub fn new() -> Self {
        Self { living: Vec::new(), random: fastrand::Rng::with_seed(1) }
    }

    /// Starts `count` particles on a placed model. A fraction of one is that chance of one.
    fn emit(&mut self, emitter: &Emitter, spread: Spread, placement: Affine3A, count: f32, style: Style) {
        let random = &mut self.random;
        for _ in 0..((count + random.f32()) as usize).min(MOST - self.living.len()) {
            let sample = emitter.sample(spread, random);
            let scatter = Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
            let outward = placement.transform_vector3(sample.normal).normalize_or_zero() + scatter;
            let (color, seconds) =
                (shaded(style.color, 0.8 + 0.3 * random.f32()), style.seconds * (0.6 + 0.6 * random.f32()));
            self.living.push(Particle {
                style: Style { color, seconds, ..style },
                position: placement.transform_point3(sample.point),
                velocity: outward * style.speed + style.drift,
                age: 0.0,
            });
        }
    }

    fn advance(&mut self, seconds: f32) {
        self.living.retain_mut(|particle| {
            particle.velocity += particle.style.acceleration * seconds;
            particle.position += particle.velocity * seconds;
            particle.age += seconds / particle.style.seconds;
            particle.age < 1.0
        });
    }

    /// `facing` is the camera's rotation.
    pub fn draw(&self, facing: Quat, frame: &mut Frame) {
        let corners =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|at| facing * Vec2::from(at).extend(0.0));
        for &Particle { style, position, velocity, age } in &self.living {
            let size = style.size * bezier(style.size_curve, age);
            if let Some(light) = style.lit_by {
                let tumble = Quat::from_scaled_axis(velocity * 0.4);
                let rows = BoxInstance::rows_of(Affine3A::from_scale_rotation_translation(
                    Vec3::splat(size),
                    tumble,
                    position,
                ));
                frame.clear.boxes.push(BoxInstance { rows, color: style.color, light, glow: 0, dissolved: 0 });
            } else {
                let paint = Paint::light(style.color).textured(art::HALO);
                frame.effects.extend(paint.quad(corners.map(|corner| position + corner * size)));
            }
        }
    }
}

fn bezier([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let rest = 1.0 - t;
    rest * rest * (rest * a + 3.0 * t * b) + t * t * (3.0 * rest * c + t * d)
}
