//! Three ways to have bullets in Rapier.

use jostle::glam::Vec2;
use rapier2d::prelude::*;

use super::flat::world::{Inbox, groups, world};
use crate::engines::flight::Flight;
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::bullets::{BULLET_RADIUS, BulletEngine, Shot, TARGET_RADIUS, reload};

fn world_of(targets: &[Vec2]) -> PhysicsWorld {
    let mut world = world(1);
    let target = ColliderBuilder::ball(TARGET_RADIUS)
        .collision_groups(groups(Group::GROUP_1, Group::GROUP_2))
        .active_collision_types(ActiveCollisionTypes::all())
        .active_events(ActiveEvents::COLLISION_EVENTS);
    for (number, &position) in (0..).zip(targets) {
        world.insert_collider(target.clone().translation(position).user_data(number), None);
    }
    world.detect_collisions(&(), &());
    world
}

fn sensor() -> ColliderBuilder {
    ColliderBuilder::ball(BULLET_RADIUS).sensor(true).collision_groups(groups(Group::GROUP_2, Group::GROUP_1))
}

/// Sensors with no bodies, which the game moves. Only collision detection runs.
pub struct Sensors {
    world: PhysicsWorld,
    inbox: Inbox,
    /// With each, its position and its move in a step.
    bullets: Vec<(ColliderHandle, Vec2, Vec2)>,
}

impl Sensors {
    pub fn new(targets: &[Vec2]) -> Self {
        Self { world: world_of(targets), inbox: Inbox::default(), bullets: Vec::new() }
    }
}

impl BulletEngine for Sensors {
    fn frame(&mut self, shots: &[Shot]) -> Events {
        let sensor = sensor();
        for shot in shots {
            if let Some(&(spent, ..)) = self.bullets.get(shot.slot) {
                self.world.remove_collider(spent);
            }
            let bullet = (self.world.insert_collider(sensor.build(), None), shot.position, shot.velocity * DT);
            reload(&mut self.bullets, shot.slot, bullet);
        }
        for (collider, position, step) in &mut self.bullets {
            *position += *step;
            self.world.colliders[*collider].set_translation(*position);
        }
        self.world.detect_collisions(&(), &self.inbox);
        self.inbox.read()
    }
}

/// Sensors on kinematic bodies, which the physics pipeline moves.
pub struct SensorBodies {
    world: PhysicsWorld,
    inbox: Inbox,
    bullets: Vec<(RigidBodyHandle, Vec2)>,
}

impl SensorBodies {
    pub fn new(targets: &[Vec2]) -> Self {
        Self { world: world_of(targets), inbox: Inbox::default(), bullets: Vec::new() }
    }
}

impl BulletEngine for SensorBodies {
    fn frame(&mut self, shots: &[Shot]) -> Events {
        let sensor = sensor();
        for shot in shots {
            if let Some(&(spent, _)) = self.bullets.get(shot.slot) {
                self.world.remove_body(spent);
            }
            let body = RigidBodyBuilder::kinematic_velocity_based().translation(shot.position).linvel(shot.velocity);
            let (body, _) = self.world.insert(body.can_sleep(false), sensor.build());
            reload(&mut self.bullets, shot.slot, (body, shot.position));
        }
        self.world.step_with_events(&(), &self.inbox);
        self.bullets.iter_mut().for_each(|(body, position)| *position = self.world.bodies[*body].translation());
        self.inbox.read()
    }
}

/// Only the targets are in the world.
pub struct Queries {
    world: PhysicsWorld,
    flight: Flight,
}

impl Queries {
    pub fn new(targets: &[Vec2]) -> Self {
        Self { world: world_of(targets), flight: Flight::default() }
    }
}

impl BulletEngine for Queries {
    fn frame(&mut self, shots: &[Shot]) -> Events {
        let (queries, bullet) = (self.world.query_pipeline(), Ball::new(BULLET_RADIUS));
        self.flight.frame(shots, |position, targets| {
            let touched = queries.intersect_shape(Pose::from_translation(position), &bullet);
            targets.extend(touched.map(|(_, target)| target.user_data as u16));
        })
    }
}
