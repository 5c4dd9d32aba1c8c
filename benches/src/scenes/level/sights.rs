//! Lines of sight, and casts of a camera's ball, from eye height in a level.

use jostle::glam::Vec3;

use super::Level;
use crate::measure::{Events, Frame, Job, mean};
use crate::random::Random;
use crate::scenes::rays::Ray;

pub const CAMERA_RADIUS: f32 = 0.3;
const CAMERA_BOOM: f32 = 6.0;
const EYE_HEIGHT: f32 = 1.6;

/// Each gives the distance to the first hit, or else `reach`.
pub trait SightEngine {
    fn ray(&self, ray: &Ray, reach: f32) -> f32;

    /// Casts a ball of [`CAMERA_RADIUS`].
    fn cast(&self, ray: &Ray, reach: f32) -> f32;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// From one pair of eyes to another.
    Line,
    /// In any direction.
    Camera,
}

pub struct SightJob<E> {
    engine: E,
    sight: Sight,
    /// Each with its reach.
    aims: Vec<(Ray, f32)>,
    distances: Vec<f32>,
}

impl<E> SightJob<E> {
    pub fn new(file: &str, sight: Sight, n: usize, build: impl FnOnce(&Level) -> E) -> Self {
        let (level, mut random) = (Level::read(file), Random::new());
        let aim = || {
            let [from, other] = [(); 2].map(|()| level.standing_place(&mut random) + Vec3::Y * EYE_HEIGHT);
            let to = if sight == Sight::Line { other } else { from + random.direction(3) * CAMERA_BOOM };
            // Box3D's rays pass through the backs of triangles, which can be seen from the level's open ends.
            let meets_a_front =
                level.crossings(from, to).min_by(|a, b| a.0.total_cmp(&b.0)).is_none_or(|first| first.1);
            meets_a_front.then(|| (Ray { from, direction: (to - from).normalize() }, from.distance(to)))
        };
        let aims = std::iter::repeat_with(aim).flatten().take(n).collect();
        Self { engine: build(&level), sight, aims, distances: vec![0.0; n] }
    }
}

impl<E: SightEngine> Job for SightJob<E> {
    fn frame(&mut self) -> Frame {
        Frame::of(|| {
            for ((ray, reach), distance) in self.aims.iter().zip(&mut self.distances) {
                *distance = match self.sight {
                    Sight::Line => self.engine.ray(ray, *reach),
                    Sight::Camera => self.engine.cast(ray, *reach),
                };
            }
            Events::default()
        })
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        vec![("mean_distance", mean(&self.distances.iter().map(|&distance| distance.into()).collect::<Vec<_>>()))]
    }

    fn answers(&self) -> Vec<f32> {
        self.distances.clone()
    }
}
