//! The rays and blasts that a game aims at its crowd after each step, from random places.

use jostle::glam::Vec3;

use super::{Crowd, CrowdEngine};
use crate::scenes::rays::Ray;

pub const RAY_LENGTH: f32 = 30.0;
pub const BLAST_RADIUS: f32 = 2.5;

#[derive(Default)]
pub struct Shots {
    rays: Vec<Ray>,
    blasts: Vec<Vec3>,
    frames: usize,
    total_distance: f64,
    total_caught: usize,
}

impl Shots {
    pub fn aim(&mut self, crowd: &mut Crowd) {
        let (rays, blasts) = crowd.layout.shots();
        self.rays = (0..rays).map(|_| Ray { from: crowd.on_floor(), direction: crowd.heading() }).collect();
        self.blasts = (0..blasts).map(|_| crowd.on_floor()).collect();
    }

    pub fn fire(&mut self, engine: &mut impl CrowdEngine) {
        self.total_distance += self.rays.iter().map(|ray| f64::from(engine.ray(ray))).sum::<f64>();
        self.total_caught += self.blasts.iter().map(|&centre| engine.blast(centre)).sum::<usize>();
        self.frames += 1;
    }

    pub fn figures(&self) -> Vec<(&'static str, f64)> {
        if self.rays.is_empty() {
            return Vec::new();
        }
        vec![
            ("mean_ray_length", self.total_distance / (self.frames * self.rays.len()) as f64),
            ("caught_per_blast", self.total_caught as f64 / (self.frames * self.blasts.len()) as f64),
        ]
    }
}
