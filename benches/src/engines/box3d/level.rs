//! A level as one mesh, with queries and the character mover.

use std::ffi::c_void;

use boxddd_sys::ffi::*;
use jostle::glam::Vec3;

use super::{World, ball, capsule, clip, slippery, vector, widen};
use crate::engines::ffi::array;
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::level::Level;
use crate::scenes::level::sights::{CAMERA_RADIUS, SightEngine};
use crate::scenes::level::walks::{Character, HEIGHT, RADIUS, SNAP, STEP_HEIGHT, WalkEngine};
use crate::scenes::rays::Ray;

struct Mesh(*mut b3MeshData);

impl Drop for Mesh {
    fn drop(&mut self) {
        unsafe { b3DestroyMesh(self.0) }
    }
}

pub struct Sights {
    world: World,
    /// The world points to it, so it is dropped second.
    _mesh: Mesh,
}

impl Sights {
    pub fn new(level: &Level) -> Self {
        let mut vertices: Vec<_> = level.mesh.vertices().iter().copied().map(vector).collect();
        let mut indices: Vec<_> = level.mesh.triangles().iter().flatten().map(|&index| index as i32).collect();
        let definition = b3MeshDef {
            vertices: vertices.as_mut_ptr(),
            indices: indices.as_mut_ptr(),
            materialIndices: std::ptr::null_mut(),
            weldTolerance: 0.0,
            vertexCount: vertices.len() as i32,
            triangleCount: indices.len() as i32 / 3,
            weldVertices: false,
            useMedianSplit: false,
            identifyEdges: true,
        };
        let (world, mesh) = (World::new(), Mesh(unsafe { b3CreateMesh(&definition, std::ptr::null_mut(), 0) }));
        unsafe { b3CreateMeshShape(world.add_static_body(), &slippery(), mesh.0, vector(Vec3::ONE)) };
        Self { world, _mesh: mesh }
    }
}

impl SightEngine for Sights {
    fn ray(&self, ray: &Ray, reach: f32) -> f32 {
        self.world.ray(ray, reach)
    }

    fn cast(&self, ray: &Ray, reach: f32) -> f32 {
        let (from, line, mut nearest) = (vector(ray.from), vector(ray.direction * reach), 1f32);
        let (camera, filter) = (ball(CAMERA_RADIUS), unsafe { b3DefaultQueryFilter() });
        unsafe { b3World_CastShape(self.world.0, from, &camera, line, filter, Some(clip), (&raw mut nearest).cast()) };
        nearest * reach
    }
}

/// Box3D's mover has no steps, snap or slope limit. So the capsule floats clear of the steps, and a
/// ray finds the ground. Its legs touch nothing, which is less than the job.
pub struct Walks {
    level: Sights,
    planes: Vec<b3CollisionPlane>,
}

impl Walks {
    pub fn new(level: &Level, _: &[Character]) -> Self {
        Self { level: Sights::new(level), planes: Vec::new() }
    }

    /// Collects planes, solves them and casts, until the capsule stops moving.
    fn slide(&mut self, mut position: Vec3, motion: Vec3) -> Vec3 {
        unsafe extern "C" fn collect(
            _: b3ShapeId,
            found: *const b3PlaneResult,
            count: i32,
            planes: *mut c_void,
        ) -> bool {
            let rigid = |found: &b3PlaneResult| b3CollisionPlane {
                plane: found.plane,
                pushLimit: f32::MAX,
                push: 0.0,
                clipVelocity: true,
            };
            unsafe { (*planes.cast::<Vec<b3CollisionPlane>>()).extend(array(found, count).iter().map(rigid)) };
            true
        }
        let (world, filter, target) = (self.level.world.0, unsafe { b3DefaultQueryFilter() }, position + motion);
        let mover = capsule(RADIUS, STEP_HEIGHT + RADIUS - HEIGHT / 2.0, HEIGHT / 2.0 - RADIUS);
        for _ in 0..5 {
            let (from, planes) = (vector(position), &mut self.planes);
            planes.clear();
            unsafe {
                b3World_CollideMover(world, from, &mover, filter, Some(collect), std::ptr::from_mut(planes).cast())
            };
            let wish =
                unsafe { b3SolvePlanes(vector(target - position), planes.as_mut_ptr(), planes.len() as i32) }.delta;
            let moved = widen(wish)
                * unsafe { b3World_CastMover(world, from, &mover, wish, filter, None, std::ptr::null_mut()) };
            position += moved;
            if moved.length() < 0.01 {
                break;
            }
        }
        position
    }
}

impl WalkEngine for Walks {
    fn frame(&mut self, characters: &mut [Character]) -> Events {
        for character in characters {
            character.position = self.slide(character.position, character.velocity * DT);
            let reach = HEIGHT / 2.0 + if character.grounded { SNAP } else { 0.0 };
            let drop = self.level.ray(&Ray { from: character.position, direction: Vec3::NEG_Y }, reach);
            character.grounded = drop < reach;
            if character.grounded {
                character.position.y += HEIGHT / 2.0 - drop;
            }
        }
        Events::default()
    }
}
