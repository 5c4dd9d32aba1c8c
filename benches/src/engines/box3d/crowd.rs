//! Crowds as dynamic bodies. All the walls are shapes on one static body.

use std::ffi::c_void;

use boxddd_sys::ffi::*;
use jostle::glam::{Quat, Vec3};

use super::{World, ball, capsule, slippery, vector, widen};
use crate::engines::ffi::{array, count};
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::crowd::{self, BLAST_RADIUS, Block, CrowdEngine, Form, HURTBOX_RADIUS, Layout, RAY_LENGTH};
use crate::scenes::rays::Ray;

pub struct Crowd {
    world: World,
    bodies: Vec<b3BodyId>,
    substeps: i32,
}

impl Crowd {
    pub fn new(crowd: &crowd::Crowd, substeps: usize) -> Self {
        let world = World::new();
        let (ground, shape) = (world.add_static_body(), b3ShapeDef { invokeContactCreation: false, ..slippery() });
        for &Block { centre, half } in &crowd.walls {
            let wall = unsafe { b3MakeOffsetBoxHull(half.x, half.y, half.z, vector(centre)) };
            unsafe { b3CreateHullShape(ground, &shape, (&raw const wall).cast()) };
        }
        unsafe { b3World_RebuildStaticTree(world.0) };
        let bodies = (0..crowd.movers.len()).map(|index| insert(&world, crowd, index)).collect();
        Self { world, bodies, substeps: substeps as i32 }
    }
}

fn insert(world: &World, crowd: &crowd::Crowd, index: usize) -> b3BodyId {
    let mover = &crowd.movers[index];
    let (mut body, turn) = (unsafe { b3DefaultBodyDef() }, Quat::from_scaled_axis(mover.turn));
    (body.type_, body.userData) = (b3BodyType_b3_dynamicBody, std::ptr::without_provenance_mut(index));
    (body.position, body.rotation) = (vector(crowd.positions[index]), b3Quat { v: vector(turn.xyz()), s: turn.w });
    (body.motionLocks.angularX, body.motionLocks.angularY, body.motionLocks.angularZ) = (true, true, true);
    let (body, shape) =
        (unsafe { b3CreateBody(world.0, &body) }, b3ShapeDef { enableContactEvents: true, ..slippery() });
    let center = vector(Vec3::ZERO);
    match mover.form {
        Form::Ball { radius } => _ = unsafe { b3CreateSphereShape(body, &shape, &b3Sphere { center, radius }) },
        Form::Capsule { radius, reach } => {
            _ = unsafe { b3CreateCapsuleShape(body, &shape, &capsule(radius, -reach, reach)) }
        }
        Form::Cube { half } => {
            let cube = unsafe { b3MakeCubeHull(half) };
            unsafe { b3CreateHullShape(body, &shape, (&raw const cube).cast()) };
        }
        Form::Hull(ref hull) => {
            let points: Vec<_> = hull.points.iter().copied().map(vector).collect();
            let hull = unsafe { b3CreateHull(points.as_ptr(), points.len() as i32, points.len() as i32) };
            assert!(!hull.is_null(), "Box3D refused a hull");
            // The shape keeps a copy.
            unsafe { (b3CreateHullShape(body, &shape, hull), b3DestroyHull(hull)) };
        }
    }
    if crowd.layout == Layout::Hurtboxes {
        let shape = b3ShapeDef { filter: b3Filter { categoryBits: 2, maskBits: 0, groupIndex: 0 }, ..slippery() };
        unsafe { b3CreateSphereShape(body, &shape, &b3Sphere { center, radius: HURTBOX_RADIUS }) };
    }
    let [cx, cy, cz] = Vec3::AXES.map(vector);
    unsafe { b3Body_SetMassData(body, b3MassData { mass: mover.mass, center, inertia: b3Matrix3 { cx, cy, cz } }) };
    body
}

impl CrowdEngine for Crowd {
    fn frame(&mut self, crowd: &mut crowd::Crowd) -> Events {
        for &index in &crowd.respawned {
            unsafe { b3DestroyBody(self.bodies[index]) };
            self.bodies[index] = insert(&self.world, crowd, index);
        }
        for (&body, &velocity) in self.bodies.iter().zip(&crowd.velocities) {
            unsafe { b3Body_SetLinearVelocity(body, vector(velocity)) };
        }
        unsafe { b3World_Step(self.world.0, DT, self.substeps) };
        let (moves, contacts) =
            unsafe { (b3World_GetBodyEvents(self.world.0), b3World_GetContactEvents(self.world.0)) };
        for moved in unsafe { array(moves.moveEvents, moves.moveCount) } {
            crowd.positions[moved.userData.addr()] = widen(moved.transform.p);
        }
        Events {
            begun: count(unsafe { array(contacts.beginEvents, contacts.beginCount) }),
            ended: count(unsafe { array(contacts.endEvents, contacts.endCount) }),
        }
    }

    fn ray(&mut self, ray: &Ray) -> f32 {
        self.world.ray(ray, RAY_LENGTH)
    }

    fn blast(&mut self, centre: Vec3) -> usize {
        unsafe extern "C" fn tally(_: b3ShapeId, caught: *mut c_void) -> bool {
            unsafe { *caught.cast::<usize>() += 1 };
            true
        }
        let (blast, filter, mut caught) = (ball(BLAST_RADIUS), unsafe { b3DefaultQueryFilter() }, 0usize);
        unsafe {
            b3World_OverlapShape(self.world.0, vector(centre), &blast, filter, Some(tally), (&raw mut caught).cast())
        };
        caught
    }
}
