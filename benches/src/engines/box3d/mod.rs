//! Box3D through its C API, with one worker and no rotation, friction, bounce, sleep or continuous collision.

// Every id that is passed to Box3D came from a live `World`, and its event arrays are read before the next step.
#![allow(unsafe_code)]

mod crowd;
mod level;

use std::ffi::c_void;

use boxddd_sys::ffi::*;
use jostle::glam::Vec3;

pub use self::crowd::Crowd;
pub use self::level::{Sights, Walks};
use crate::scenes::rays::Ray;

struct World(b3WorldId);

impl World {
    fn new() -> Self {
        let mut settings = unsafe { b3DefaultWorldDef() };
        (settings.gravity, settings.enableSleep, settings.enableContinuous) = (vector(Vec3::ZERO), false, false);
        Self(unsafe { b3CreateWorld(&settings) })
    }

    fn add_static_body(&self) -> b3BodyId {
        unsafe { b3CreateBody(self.0, &b3DefaultBodyDef()) }
    }

    /// `b3World_CastRayClosest` would pass through a body that the ray starts in.
    fn ray(&self, ray: &Ray, reach: f32) -> f32 {
        let (from, line, mut nearest) = (vector(ray.from), vector(ray.direction * reach), 1f32);
        unsafe { b3World_CastRay(self.0, from, line, b3DefaultQueryFilter(), Some(clip), (&raw mut nearest).cast()) };
        nearest * reach
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { b3DestroyWorld(self.0) }
    }
}

/// Writes a hit's fraction to `nearest`, and asks only for nearer hits.
unsafe extern "C" fn clip(
    _: b3ShapeId,
    _: b3Pos,
    _: b3Vec3,
    fraction: f32,
    _: u64,
    _: i32,
    _: i32,
    nearest: *mut c_void,
) -> f32 {
    unsafe { *nearest.cast() = fraction };
    fraction
}

const fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn widen(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn ball(radius: f32) -> b3ShapeProxy {
    static CENTRE: b3Vec3 = vector(Vec3::ZERO);
    b3ShapeProxy { points: &raw const CENTRE, count: 1, radius }
}

fn capsule(radius: f32, low: f32, high: f32) -> b3Capsule {
    b3Capsule { center1: vector(Vec3::Y * low), center2: vector(Vec3::Y * high), radius }
}

fn slippery() -> b3ShapeDef {
    let mut shape = unsafe { b3DefaultShapeDef() };
    (shape.baseMaterial.friction, shape.baseMaterial.restitution, shape.updateBodyMass) = (0.0, 0.0, false);
    shape
}
