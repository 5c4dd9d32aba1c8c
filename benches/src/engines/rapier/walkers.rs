//! Walkers on one `Voxels` collider, moved by the character controller or as dynamic bodies.

use std::time::Duration;

use jostle::glam::{IVec3, Vec3};

use super::rapier::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use super::rapier::prelude::*;
use super::world::{Inbox, cuboid, dynamic_body, groups, slippery, vector, widen, widen_margin, world};
use crate::measure::{Events, timed};
use crate::scenes::DT;
use crate::scenes::ground::Ground;
use crate::scenes::walkers::{GRAVITY, STEP_HEIGHT, WalkerEngine, Walkers};

pub struct Terrain {
    pub world: PhysicsWorld,
    collider: ColliderHandle,
}

fn key(cell: IVec3) -> IVector {
    IVector::from_slice(&cell.to_array())
}

impl Terrain {
    /// Listing the cells is left out of the time.
    pub fn new(ground: &Ground, substeps: usize) -> (Duration, Self) {
        let columns = (0..ground.size.z).flat_map(|z| (0..ground.size.x).map(move |x| (x, z)));
        let cells: Vec<_> =
            columns.flat_map(|(x, z)| (0..ground.height(x, z)).map(move |y| key(IVec3::new(x, y, z)))).collect();
        let mut world = world(substeps);
        let (time, collider) = timed(|| {
            let collider = world.insert_collider(slippery(SharedShape::voxels(Vector::ONE, &cells)), None);
            world.step();
            collider
        });
        world.gravity = Vector::Y * -GRAVITY;
        widen_margin(&mut world);
        (time, Self { world, collider })
    }

    fn edit(&mut self, walkers: &Walkers) {
        let voxels = self.world.colliders[self.collider].shape_mut().as_voxels_mut().unwrap();
        walkers.edits.iter().for_each(|edit| _ = voxels.set_voxel(key(edit.cell), edit.solid));
    }
}

/// The walkers are not in the world at all, and get hits in place of events.
pub struct Controlled {
    terrain: Terrain,
    controller: KinematicCharacterController,
    falls: Vec<f32>,
}

impl Controlled {
    pub fn new(ground: &Ground) -> (Duration, Self) {
        let (time, terrain) = Terrain::new(ground, 1);
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.01),
            snap_to_ground: None,
            // The default makes it hit the same face more often.
            normal_nudge_factor: 0.01,
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(STEP_HEIGHT),
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: true,
            }),
            ..Default::default()
        };
        (time, Self { terrain, controller, falls: Vec::new() })
    }
}

impl WalkerEngine for Controlled {
    fn add_walkers(&mut self, walkers: &Walkers) {
        self.falls = vec![0.0; walkers.positions.len()];
    }

    fn frame(&mut self, walkers: &mut Walkers) -> Events {
        self.terrain.edit(walkers);
        self.terrain.world.detect_collisions(&(), &());
        let (queries, shape) = (self.terrain.world.query_pipeline(), Cuboid::new(vector(walkers.half)));
        let mut events = Events::default();
        for ((position, &walk), fall) in walkers.positions.iter_mut().zip(&walkers.walks).zip(&mut self.falls) {
            *fall += GRAVITY * DT;
            let (pose, wish) = (Pose::from_translation(vector(*position)), vector((walk - Vec3::Y * *fall) * DT));
            let movement = self.controller.move_shape(DT, &queries, &shape, &pose, wish, |_| events.begun += 1);
            *position += widen(movement.translation);
            if movement.grounded {
                *fall = 0.0;
            }
        }
        events
    }
}

/// These cannot climb steps, so they do less than the job.
pub struct Dynamic {
    terrain: Terrain,
    bodies: Vec<RigidBodyHandle>,
    inbox: Inbox,
}

impl Dynamic {
    pub fn new(ground: &Ground, substeps: usize) -> (Duration, Self) {
        let (time, terrain) = Terrain::new(ground, substeps);
        (time, Self { terrain, bodies: Vec::new(), inbox: Inbox::default() })
    }
}

impl WalkerEngine for Dynamic {
    fn add_walkers(&mut self, walkers: &Walkers) {
        let collider = slippery(cuboid(walkers.half))
            .collision_groups(groups(Group::GROUP_2, Group::GROUP_1))
            .active_events(ActiveEvents::COLLISION_EVENTS);
        for &position in &walkers.positions {
            self.bodies.push(self.terrain.world.insert(dynamic_body(position), collider.build()).0);
        }
    }

    fn frame(&mut self, walkers: &mut Walkers) -> Events {
        self.terrain.edit(walkers);
        let world = &mut self.terrain.world;
        for (&handle, &walk) in self.bodies.iter().zip(&walkers.walks) {
            let body = &mut world.bodies[handle];
            body.set_linvel(vector(walk.with_y(body.linvel().y)), false);
        }
        world.step_with_events(&(), &self.inbox);
        for (&body, position) in self.bodies.iter().zip(&mut walkers.positions) {
            *position = widen(world.bodies[body].translation());
        }
        self.inbox.read()
    }
}
