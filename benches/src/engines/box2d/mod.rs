//! Box2D through its C API, with one worker and no rotation, friction, bounce, sleep or continuous collision.

// Every id that is passed to Box2D came from a live `World`, and its event arrays are read before the next step.
#![allow(unsafe_code)]

mod bullets;
mod crowd;

use boxdd_sys::ffi::*;
use jostle::glam::Vec2;

pub use self::bullets::{Queries, Sensors};
pub use self::crowd::Crowd;
use super::ffi::{array, count};

struct World(b2WorldId);

impl World {
    fn new() -> Self {
        let mut settings = unsafe { b2DefaultWorldDef() };
        (settings.gravity, settings.enableSleep, settings.enableContinuous) = (vector(Vec2::ZERO), false, false);
        Self(unsafe { b2CreateWorld(&settings) })
    }

    fn add_body(&self, body: &b2BodyDef) -> b2BodyId {
        unsafe { b2CreateBody(self.0, body) }
    }

    /// Each body that moved, by its number. Box2D's manual recommends this over asking body by body.
    fn read_positions(&self, mut position: impl FnMut(usize, Vec2)) {
        let events = unsafe { b2World_GetBodyEvents(self.0) };
        for moved in unsafe { array(events.moveEvents, events.moveCount) } {
            position(moved.userData.addr(), Vec2::new(moved.transform.p.x, moved.transform.p.y));
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.0) }
    }
}

fn vector(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x, y: vector.y }
}

fn body(kind: b2BodyType, number: usize, position: Vec2) -> b2BodyDef {
    let mut body = unsafe { b2DefaultBodyDef() };
    (body.type_, body.position, body.userData) = (kind, vector(position), std::ptr::without_provenance_mut(number));
    body.motionLocks.angularZ = true;
    body
}

fn slippery() -> b2ShapeDef {
    let mut shape = unsafe { b2DefaultShapeDef() };
    (shape.material.friction, shape.material.restitution) = (0.0, 0.0);
    shape
}

fn add_circle(body: b2BodyId, shape: &b2ShapeDef, radius: f32) {
    unsafe { b2CreateCircleShape(body, shape, &b2Circle { center: vector(Vec2::ZERO), radius }) };
}
