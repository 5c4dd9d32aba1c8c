//! Saving a Rapier world.

use rapier2d::prelude::PhysicsWorld;

use super::flat::Crowd;
use crate::scenes::rollback::RollbackEngine;

impl RollbackEngine for Crowd {
    type World = PhysicsWorld;

    fn world(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }

    /// The world is not `Clone`. These are the fields that serde saves.
    fn copy(from: &PhysicsWorld, to: &mut PhysicsWorld) {
        to.gravity = from.gravity;
        to.integration_parameters = from.integration_parameters;
        to.islands.clone_from(&from.islands);
        to.broad_phase.clone_from(&from.broad_phase);
        to.narrow_phase.clone_from(&from.narrow_phase);
        to.bodies.clone_from(&from.bodies);
        to.colliders.clone_from(&from.colliders);
        to.impulse_joints.clone_from(&from.impulse_joints);
        to.multibody_joints.clone_from(&from.multibody_joints);
        to.soft_bodies.clone_from(&from.soft_bodies);
    }

    fn write(world: &PhysicsWorld, bytes: &mut Vec<u8>) {
        bytes.clear();
        bincode::serialize_into(bytes, world).unwrap();
    }

    fn read(bytes: &[u8], world: &mut PhysicsWorld) {
        *world = bincode::deserialize(bytes).unwrap();
    }
}
