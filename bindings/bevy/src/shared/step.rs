//! Velocities, gravity and the step itself.

use bevy_ecs::prelude::*;
use bevy_time::Time;

use super::api::*;
use super::parts::Loading;
use super::sync::changes::{Watch, each_changed};

pub(super) fn fall(
    time: Res<Time>,
    jostle: Res<JostleWorld>,
    loading: Query<(), With<Loading>>,
    mut bodies: Query<(&Gravity, &mut LinearVelocity, &mut BodyLink)>,
) {
    let has_ground = loading.is_empty();
    for (gravity, mut velocity, mut link) in &mut bodies {
        link.has_started |= has_ground;
        if falls(&jostle, &link) {
            velocity.0 += gravity.0 * time.delta_secs();
        }
    }
}

pub(super) fn step(time: Res<Time>, mut jostle: ResMut<JostleWorld>, velocities: Watch<LinearVelocity>) {
    let JostleWorld { engine, faults, .. } = &mut *jostle;
    each_changed(&velocities, |entity, velocity, link| {
        if let Some(link) = link.filter(|link| !link.is_static) {
            faults.check(entity, engine.set_velocity(link.id(), velocity.0));
        }
    });
    jostle.advance(time.delta_secs());
}

pub(super) fn land(jostle: Res<JostleWorld>, mut bodies: Query<(&mut LinearVelocity, &BodyLink), With<Gravity>>) {
    for (mut velocity, link) in bodies.iter_mut().filter(|(_, link)| falls(&jostle, link)) {
        velocity.0 = jostle.slid_velocity(link.id()).unwrap_or_default();
    }
}

fn falls(jostle: &JostleWorld, link: &BodyLink) -> bool {
    link.has_started && !link.is_static && jostle.enabled(link.id()) == Ok(true)
}
