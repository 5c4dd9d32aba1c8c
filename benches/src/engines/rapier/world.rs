//! The set-up that every scene shares.

use std::sync::Mutex;

use jostle::glam::Vec3;

use super::DIM;
use super::rapier::prelude::*;
use crate::measure::Events;

pub fn vector(vector: Vec3) -> Vector {
    Vector::from_slice(&vector.to_array())
}

pub fn widen(vector: Vector) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| if axis < DIM { vector[axis] } else { 0.0 }))
}

pub fn world(substeps: usize) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.num_solver_iterations = substeps;
    world.integration_parameters.max_ccd_substeps = 0;
    world
}

/// Widens the broad phase's margin to 0.24 and no other distance. That is faster where few bodies meet, and slower in
/// a crowd. The margin follows the length unit and has no setting of its own.
pub fn widen_margin(world: &mut PhysicsWorld) {
    let settings = &mut world.integration_parameters;
    settings.length_unit = 6.0;
    for distance in [
        &mut settings.normalized_prediction_distance,
        &mut settings.normalized_allowed_linear_error,
        &mut settings.normalized_max_corrective_velocity,
        &mut settings.normalized_contact_recycle_distance,
    ] {
        *distance /= 6.0;
    }
}

pub fn dynamic_body(position: Vec3) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(vector(position)).lock_rotations().can_sleep(false)
}

pub fn slippery(shape: SharedShape) -> ColliderBuilder {
    ColliderBuilder::new(shape).friction(0.0).restitution(0.0)
}

pub fn cuboid(half: Vec3) -> SharedShape {
    SharedShape::new(Cuboid::new(vector(half)))
}

pub fn groups(own: Group, sees: Group) -> InteractionGroups {
    InteractionGroups::new(own, sees, InteractionTestMode::And)
}

/// Holds a step's events until the game reads them.
#[derive(Default)]
pub struct Inbox(Mutex<Vec<CollisionEvent>>);

impl Inbox {
    pub fn read(&mut self) -> Events {
        let events = self.0.get_mut().unwrap();
        let begun = events.iter().filter(|event| event.started()).count();
        Events { begun, ended: events.drain(..).len() - begun }
    }
}

impl EventHandler for Inbox {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().unwrap().push(event);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
