//! The plugin with its defaults, which include interpolation.

use bevy::prelude::*;
use bevy_jostle::dim2::*;

use crate::{Nth, at, headless, scene};

pub fn app(idle: usize) -> App {
    let mut app = headless(JostlePlugin::default());
    app.add_systems(FixedUpdate, |mut velocities: Query<&mut LinearVelocity, With<Nth>>| {
        velocities.iter_mut().for_each(|mut velocity| _ = scene::wander(&mut velocity.0));
    });
    let (world, circle) = (app.world_mut(), Collider::circle(scene::RADIUS));
    for (nth, (position, velocity)) in scene::circles().enumerate() {
        world.spawn((Nth(nth), RigidBody::Dynamic, LinearVelocity(velocity), circle.clone(), at(position)));
    }
    for (center, size) in scene::walls() {
        world.spawn((RigidBody::Static, Collider::rectangle(size.x, size.y), at(center)));
    }
    world.spawn_batch(scene::idle(idle).map(|position| (RigidBody::Static, circle.clone(), at(position))));
    app
}
