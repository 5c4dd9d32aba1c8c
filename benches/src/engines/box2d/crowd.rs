//! Crowds as dynamic bodies. All the walls are shapes on one static body.

use std::ffi::c_void;

use boxdd_sys::ffi::*;
use jostle::glam::{Vec2, Vec3};

use super::{World, add_circle, array, body, count, slippery, vector};
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::crowd::{self, BLAST_RADIUS, CrowdEngine, Form, HURTBOX_RADIUS, Layout, RAY_LENGTH};
use crate::scenes::rays::Ray;

pub struct Crowd {
    world: World,
    bodies: Vec<b2BodyId>,
    substeps: i32,
}

impl Crowd {
    pub fn new(crowd: &crowd::Crowd, substeps: usize) -> Self {
        let (world, b2WorldDef { contactHertz, contactDampingRatio, contactSpeed, .. }) =
            (World::new(), unsafe { b2DefaultWorldDef() });
        // Its default stiffness is the most that 4 substeps allow.
        unsafe {
            b2World_SetContactTuning(world.0, contactHertz * substeps as f32 / 4.0, contactDampingRatio, contactSpeed)
        };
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

fn insert(world: &World, crowd: &crowd::Crowd, index: usize) -> b2BodyId {
    let mover = &crowd.movers[index];
    let (s, c) = mover.turn.z.sin_cos();
    let upright = body(b2BodyType_b2_dynamicBody, index, crowd.positions[index].truncate());
    let body = world.add_body(&b2BodyDef { rotation: b2Rot { c, s }, ..upright });
    let shape = b2ShapeDef { enableContactEvents: true, updateBodyMass: false, ..slippery() };
    match mover.form {
        Form::Ball { radius } => add_circle(body, &shape, radius),
        Form::Cube { half } => _ = unsafe { b2CreatePolygonShape(body, &shape, &b2MakeSquare(half)) },
        Form::Capsule { .. } => unreachable!("only 3D crowds have capsules"),
        Form::Hull(ref hull) => {
            let points: Vec<_> = hull.points.iter().map(|point| vector(point.truncate())).collect();
            unsafe {
                b2CreatePolygonShape(
                    body,
                    &shape,
                    &b2MakePolygon(&b2ComputeHull(points.as_ptr(), points.len() as i32), 0.0),
                )
            };
        }
    }
    if crowd.layout == Layout::Hurtboxes {
        let filter = b2Filter { categoryBits: 2, maskBits: 0, groupIndex: 0 };
        add_circle(body, &b2ShapeDef { filter, enableContactEvents: false, ..shape }, HURTBOX_RADIUS);
    }
    unsafe {
        b2Body_SetMassData(body, b2MassData { mass: mover.mass, center: vector(Vec2::ZERO), rotationalInertia: 0.0 })
    };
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

    /// `b2World_CastRayClosest` would pass through a body that the ray starts in.
    fn ray(&mut self, ray: &Ray) -> f32 {
        unsafe extern "C" fn clip(_: b2ShapeId, _: b2Pos, _: b2Vec2, fraction: f32, nearest: *mut c_void) -> f32 {
            unsafe { *nearest.cast() = fraction };
            fraction
        }
        let (from, line, mut nearest) =
            (vector(ray.from.truncate()), vector(ray.direction.truncate() * RAY_LENGTH), 1f32);
        unsafe {
            b2World_CastRay(self.world.0, from, line, b2DefaultQueryFilter(), Some(clip), (&raw mut nearest).cast())
        };
        nearest * RAY_LENGTH
    }

    fn blast(&mut self, centre: Vec3) -> usize {
        unsafe extern "C" fn tally(_: b2ShapeId, caught: *mut c_void) -> bool {
            unsafe { *caught.cast::<usize>() += 1 };
            true
        }
        let (ball, filter) = unsafe { (b2MakeProxy(&vector(Vec2::ZERO), 1, BLAST_RADIUS), b2DefaultQueryFilter()) };
        let (centre, mut caught) = (vector(centre.truncate()), 0usize);
        unsafe { b2World_OverlapShape(self.world.0, centre, &ball, filter, Some(tally), (&raw mut caught).cast()) };
        caught
    }
}
