//! Crowds: a dynamic body with one solid collider each.

use std::hint::black_box;

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Collider, Event, Filter, Hit, Pose, Shape, Vector, World};

use super::{Space, read_events};
use crate::measure::Events;
use crate::scenes::DT;
use crate::scenes::crowd::{self, BLAST_RADIUS, CrowdEngine, Form, HURTBOX_RADIUS, Layout, RAY_LENGTH};
use crate::scenes::rays::Ray;
use crate::scenes::rollback::RollbackEngine;
use crate::scenes::teleports::TeleportEngine;

pub struct Crowd<D: Space> {
    pub(super) world: World<D>,
    bodies: Vec<BodyId>,
    hits: Vec<Hit<D>>,
}

impl<D: Space> Crowd<D> {
    pub fn new(crowd: &crowd::Crowd) -> Self {
        let mut world = World::default();
        for wall in &crowd.walls {
            let collider = Collider::solid(Shape::cuboid(D::vector(wall.half * 2.0)));
            world.insert(Body::fixed().at(D::vector(wall.centre)).with(collider)).unwrap();
        }
        let bodies = (0..crowd.movers.len()).map(|index| world.insert(body(crowd, index)).unwrap()).collect();
        Self { world, bodies, hits: Vec::new() }
    }
}

fn body<D: Space>(crowd: &crowd::Crowd, index: usize) -> Body<D> {
    let mover = &crowd.movers[index];
    let shape = match mover.form {
        Form::Ball { radius } => Shape::ball(radius),
        Form::Capsule { radius, reach } => Shape::capsule(radius, 2.0 * (reach + radius)),
        Form::Cube { half } => Shape::cuboid(D::Vector::splat(2.0 * half)),
        Form::Hull(ref hull) => Shape::convex(hull.points.iter().map(|&point| D::vector(point))),
    };
    let body = Body::dynamic().mass(mover.mass).at(D::vector(crowd.positions[index]));
    let body = body.rotated(D::rotation(mover.turn)).with(Collider::solid(shape));
    match crowd.layout {
        Layout::Hurtboxes => body.with(Collider::trigger(Shape::ball(HURTBOX_RADIUS)).layer(2).mask(0)),
        _ => body,
    }
}

impl<D: Space> CrowdEngine for Crowd<D> {
    fn frame(&mut self, crowd: &mut crowd::Crowd) -> Events {
        for &index in &crowd.respawned {
            self.world.remove(self.bodies[index]).unwrap();
            self.bodies[index] = self.world.insert(body(crowd, index)).unwrap();
        }
        for (&body, &velocity) in self.bodies.iter().zip(&crowd.velocities) {
            self.world.set_velocity(body, D::vector(velocity)).unwrap();
        }
        self.world.step(DT).unwrap();
        for (&body, position) in self.bodies.iter().zip(&mut crowd.positions) {
            *position = D::widen(self.world.position(body).unwrap());
        }
        read_events(&self.world, |event| matches!(event, Event::Collider(pair) if pair.this.body < pair.other.body))
    }

    fn ray(&mut self, ray: &Ray) -> f32 {
        let filter = Filter::default().max_distance(RAY_LENGTH);
        let hit = self.world.ray(D::vector(ray.from), D::vector(ray.direction), filter).unwrap();
        black_box(&hit).map_or(RAY_LENGTH, |hit| hit.distance)
    }

    fn blast(&mut self, centre: Vec3) -> usize {
        let (ball, at) = (Shape::ball(BLAST_RADIUS), Pose::at(D::vector(centre)));
        self.world.overlap_into(&ball, at, Filter::default(), &mut self.hits).unwrap();
        self.hits.len()
    }
}

impl<D: Space> RollbackEngine for Crowd<D> {
    type World = World<D>;

    fn world(&mut self) -> &mut World<D> {
        &mut self.world
    }

    fn copy(from: &World<D>, to: &mut World<D>) {
        to.clone_from(from);
    }

    fn write(world: &World<D>, bytes: &mut Vec<u8>) {
        *bytes = world.snapshot();
    }

    fn read(bytes: &[u8], world: &mut World<D>) {
        world.restore(bytes).unwrap();
    }
}

impl<D: Space> TeleportEngine for Crowd<D> {
    fn teleport(&mut self, positions: &[Vec3]) {
        for (&body, &position) in self.bodies.iter().zip(positions) {
            self.world.set_position(body, D::vector(position)).unwrap();
        }
    }

    fn bodies_at(&mut self, point: Vec3) -> usize {
        self.world.point_into(D::vector(point), Filter::default(), &mut self.hits).unwrap();
        self.hits.len()
    }
}
