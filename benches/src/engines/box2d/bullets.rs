//! Two ways to have bullets in Box2D.

use std::ffi::c_void;

use boxdd_sys::ffi::*;
use jostle::glam::Vec2;

use super::{World, add_circle, array, body, count, slippery, vector};
use crate::engines::flight::Flight;
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::bullets::{BULLET_RADIUS, BulletEngine, Shot, TARGET_RADIUS, reload};

fn world_of(targets: &[Vec2]) -> World {
    let world = World::new();
    for (number, &position) in targets.iter().enumerate() {
        let target = body(b2BodyType_b2_staticBody, number, position);
        let shape = b2ShapeDef { isSensor: true, enableSensorEvents: true, userData: target.userData, ..slippery() };
        add_circle(world.add_body(&target), &shape, TARGET_RADIUS);
    }
    unsafe { b2World_RebuildStaticTree(world.0) };
    world
}

/// Bullets are kinematic bodies. The targets are the sensors, since Box2D runs a query for each sensor.
pub struct Sensors {
    world: World,
    bodies: Vec<b2BodyId>,
    positions: Vec<Vec2>,
}

impl Sensors {
    pub fn new(targets: &[Vec2]) -> Self {
        Self { world: world_of(targets), bodies: Vec::new(), positions: Vec::new() }
    }
}

impl BulletEngine for Sensors {
    fn frame(&mut self, shots: &[Shot]) -> Events {
        let shape = b2ShapeDef { enableSensorEvents: true, ..slippery() };
        for shot in shots {
            if let Some(&spent) = self.bodies.get(shot.slot) {
                unsafe { b2DestroyBody(spent) };
            }
            let still = body(b2BodyType_b2_kinematicBody, shot.slot, shot.position);
            let bullet = self.world.add_body(&b2BodyDef { linearVelocity: vector(shot.velocity), ..still });
            add_circle(bullet, &shape, BULLET_RADIUS);
            reload(&mut self.bodies, shot.slot, bullet);
        }
        unsafe { b2World_Step(self.world.0, DT, 1) };
        self.positions.resize(self.bodies.len(), Vec2::ZERO);
        self.world.read_positions(|slot, position| self.positions[slot] = position);
        let events = unsafe { b2World_GetSensorEvents(self.world.0) };
        Events {
            begun: count(unsafe { array(events.beginEvents, events.beginCount) }),
            ended: count(unsafe { array(events.endEvents, events.endCount) }),
        }
    }
}

/// Only the targets are in the world.
pub struct Queries {
    world: World,
    flight: Flight,
}

impl Queries {
    pub fn new(targets: &[Vec2]) -> Self {
        Self { world: world_of(targets), flight: Flight::default() }
    }
}

impl BulletEngine for Queries {
    fn frame(&mut self, shots: &[Shot]) -> Events {
        unsafe extern "C" fn collect(target: b2ShapeId, targets: *mut c_void) -> bool {
            unsafe { (*targets.cast::<Vec<u16>>()).push(b2Shape_GetUserData(target).addr() as u16) };
            true
        }
        let (bullet, filter) = unsafe { (b2MakeProxy(&vector(Vec2::ZERO), 1, BULLET_RADIUS), b2DefaultQueryFilter()) };
        self.flight.frame(shots, |position, targets| {
            let targets = std::ptr::from_mut(targets).cast();
            unsafe { b2World_OverlapShape(self.world.0, vector(position), &bullet, filter, Some(collect), targets) };
        })
    }
}
