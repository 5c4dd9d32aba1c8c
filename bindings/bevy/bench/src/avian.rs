//! Avian doing the same job: no gravity, friction or turning, and interpolated.

use avian2d::prelude::*;
use bevy::prelude::*;

use crate::{Nth, at, headless, scene};

/// Avian's step changes `LinearVelocity`, so the game keeps its own.
#[derive(Component)]
struct Wanted(Vec2);

pub fn app(idle: usize, substeps: u32) -> App {
    let mut app = headless(PhysicsPlugins::default());
    app.insert_resource(Gravity::ZERO)
        .insert_resource(DefaultFriction(Friction::ZERO))
        .insert_resource(SubstepCount(substeps))
        .add_systems(FixedUpdate, |mut velocities: Query<(&mut LinearVelocity, &mut Wanted)>| {
            velocities.iter_mut().for_each(|(mut velocity, mut wanted)| velocity.0 = scene::wander(&mut wanted.0));
        });
    let (world, circle) = (app.world_mut(), Collider::circle(scene::RADIUS));
    let body = (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, TranslationInterpolation, SleepingDisabled);
    for (nth, (position, velocity)) in scene::circles().enumerate() {
        world.spawn((Nth(nth), body, Wanted(velocity), circle.clone(), at(position)));
    }
    for (center, size) in scene::walls() {
        world.spawn((RigidBody::Static, Collider::rectangle(size.x, size.y), at(center)));
    }
    for position in scene::idle(idle) {
        world.spawn((RigidBody::Static, circle.clone(), at(position)));
    }
    app
}
