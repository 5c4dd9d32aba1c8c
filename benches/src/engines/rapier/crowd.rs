//! Crowds as dynamic bodies. Walls are colliders with no body, and equal shapes are shared.

use jostle::glam::Vec3;

use super::angle;
use super::rapier::prelude::*;
use super::world::{Inbox, cuboid, dynamic_body, slippery, vector, widen, widen_margin, world};
use crate::measure::Events;
use crate::scenes::crowd::{self, BLAST_RADIUS, CrowdEngine, Form, HURTBOX_RADIUS, Layout, RAY_LENGTH};
use crate::scenes::rays;

pub struct Crowd {
    pub world: PhysicsWorld,
    pub bodies: Vec<RigidBodyHandle>,
    shapes: Vec<SharedShape>,
    inbox: Inbox,
}

impl Crowd {
    pub fn new(crowd: &crowd::Crowd, substeps: usize) -> Self {
        let mut world = world(substeps);
        if crowd.layout == Layout::Idle {
            widen_margin(&mut world);
        }
        for alike in crowd.walls.chunk_by(|a, b| a.half == b.half) {
            let collider = slippery(cuboid(alike[0].half));
            alike
                .iter()
                .for_each(|wall| _ = world.insert_collider(collider.clone().translation(vector(wall.centre)), None));
        }
        let mut shapes: Vec<SharedShape> = Vec::new();
        for mover in &crowd.movers {
            let shared = shapes.iter().zip(&crowd.movers).take(3).find(|(_, earlier)| earlier.form == mover.form);
            shapes.push(shared.map_or_else(|| shape(&mover.form), |(shape, _)| shape.clone()));
        }
        let mut this = Self { world, bodies: Vec::new(), shapes, inbox: Inbox::default() };
        this.bodies = (0..crowd.movers.len()).map(|index| this.insert(crowd, index)).collect();
        this
    }

    fn insert(&mut self, crowd: &crowd::Crowd, index: usize) -> RigidBodyHandle {
        let mover = &crowd.movers[index];
        let collider =
            slippery(self.shapes[index].clone()).mass(mover.mass).active_events(ActiveEvents::COLLISION_EVENTS);
        let body = self.world.insert(dynamic_body(crowd.positions[index]).rotation(angle(mover.turn)), collider).0;
        if crowd.layout == Layout::Hurtboxes {
            let hurtbox = slippery(SharedShape::ball(HURTBOX_RADIUS)).density(0.0).sensor(true);
            self.world.insert_collider(hurtbox.collision_groups(InteractionGroups::none()), Some(body));
        }
        body
    }
}

fn shape(form: &Form) -> SharedShape {
    match *form {
        Form::Ball { radius } => SharedShape::ball(radius),
        Form::Capsule { radius, reach } => SharedShape::capsule_y(reach, radius),
        Form::Cube { half } => cuboid(Vec3::splat(half)),
        Form::Hull(ref hull) => {
            SharedShape::convex_hull(&hull.points.iter().copied().map(vector).collect::<Vec<_>>()).unwrap()
        }
    }
}

impl CrowdEngine for Crowd {
    fn frame(&mut self, crowd: &mut crowd::Crowd) -> Events {
        for &index in &crowd.respawned {
            self.world.remove_body(self.bodies[index]);
            self.bodies[index] = self.insert(crowd, index);
        }
        for (&body, &velocity) in self.bodies.iter().zip(&crowd.velocities) {
            self.world.bodies[body].set_linvel(vector(velocity), false);
        }
        self.world.step_with_events(&(), &self.inbox);
        for (&body, position) in self.bodies.iter().zip(&mut crowd.positions) {
            *position = widen(self.world.bodies[body].translation());
        }
        self.inbox.read()
    }

    fn ray(&mut self, ray: &rays::Ray) -> f32 {
        let hit =
            self.world.query_pipeline().cast_ray(&Ray::new(vector(ray.from), vector(ray.direction)), RAY_LENGTH, true);
        hit.map_or(RAY_LENGTH, |(_, distance)| distance)
    }

    fn blast(&mut self, centre: Vec3) -> usize {
        self.world
            .query_pipeline()
            .intersect_shape(Pose::from_translation(vector(centre)), &Ball::new(BLAST_RADIUS))
            .count()
    }
}
