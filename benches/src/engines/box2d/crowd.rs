//! Crowds as dynamic bodies. All the walls are shapes on one static body.

use boxdd_sys::ffi::*;

use super::{World, add_circle, array, body, count, slippery, vector};
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::crowd::{self, CrowdEngine, Form};

pub struct Crowd {
    world: World,
    bodies: Vec<b2BodyId>,
    substeps: i32,
}

impl Crowd {
    pub fn new(crowd: &crowd::Crowd, substeps: usize) -> Self {
        let world = World::new();
        let ground = world.add_body(&unsafe { b2DefaultBodyDef() });
        let shape = b2ShapeDef { invokeContactCreation: false, updateBodyMass: false, ..slippery() };
        for wall in &crowd.walls {
            let (centre, upright) = (vector(wall.centre.truncate()), b2Rot { c: 1.0, s: 0.0 });
            unsafe {
                b2CreatePolygonShape(ground, &shape, &b2MakeOffsetBox(wall.half.x, wall.half.y, centre, upright))
            };
        }
        unsafe { b2World_RebuildStaticTree(world.0) };
        let bodies = (0..crowd.movers.len()).map(|index| insert(&world, crowd, index)).collect();
        Self { world, bodies, substeps: substeps as i32 }
    }
}

/// Masses come from the default density, which keeps them in the scene's proportions.
fn insert(world: &World, crowd: &crowd::Crowd, index: usize) -> b2BodyId {
    let mover = crowd.movers[index];
    let (s, c) = mover.turn.z.sin_cos();
    let upright = body(b2BodyType_b2_dynamicBody, index, crowd.positions[index].truncate());
    let body = world.add_body(&b2BodyDef { rotation: b2Rot { c, s }, ..upright });
    let shape = b2ShapeDef { enableContactEvents: true, ..slippery() };
    match mover.form {
        Form::Ball { radius } => add_circle(body, &shape, radius),
        Form::Cube { half } => _ = unsafe { b2CreatePolygonShape(body, &shape, &b2MakeSquare(half)) },
        Form::Capsule { .. } => unreachable!("only 3D crowds have capsules"),
    }
    body
}

impl CrowdEngine for Crowd {
    fn frame(&mut self, crowd: &mut crowd::Crowd) -> Events {
        for &index in &crowd.respawned {
            unsafe { b2DestroyBody(self.bodies[index]) };
            self.bodies[index] = insert(&self.world, crowd, index);
        }
        for (&body, velocity) in self.bodies.iter().zip(&crowd.velocities) {
            unsafe { b2Body_SetLinearVelocity(body, vector(velocity.truncate())) };
        }
        unsafe { b2World_Step(self.world.0, DT, self.substeps) };
        self.world.read_positions(|index, position| crowd.positions[index] = position.extend(0.0));
        let events = unsafe { b2World_GetContactEvents(self.world.0) };
        Events {
            begun: count(unsafe { array(events.beginEvents, events.beginCount) }),
            ended: count(unsafe { array(events.endEvents, events.endCount) }),
        }
    }
}
