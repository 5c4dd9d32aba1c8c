//! Moving every body: fixed ones first, and then dynamic ones among them.

use super::Step;
use super::integrate::Group;
use crate::base::{Dim, Pose, prefetch, sort_by_key, tidy, velocity_for, within_world};
use crate::geometry::{Plane, project};
use crate::mover::{FastMove, FastPath, Move, Mover, Policy, Request};
use crate::scene::Scene;
use crate::store::{BodyFlags, Motion};
use crate::types::{CharacterState, Surface};

/// Where a body ends, to be written once the world is no longer being read.
#[derive(Clone, Copy)]
pub(super) struct Arrival<D: Dim> {
    pub body: u32,
    pub pose: Pose<D>,
    pub slid: D::Vector,
}

#[derive(Default)]
pub(super) struct Travellers<D: Dim> {
    /// Bodies that need more than adding their velocity.
    bodies: Vec<u32>,
    /// Whether each came near anything.
    is_near: Vec<bool>,
    /// The characters that took a fast path, whose state is only their ground.
    grounds: Vec<(u32, Option<Surface<D>>)>,
    pub arrivals: Vec<Arrival<D>>,
    pub states: Vec<(u32, CharacterState<D>)>,
}

impl<D: Dim> Step<D> {
    pub(super) fn advance(&mut self, scene: &mut Scene<D>) {
        self.paths.begin(scene);
        self.advance_group(scene, Group::Fixed);
        // Each wall is found anywhere along its way, so that it shoves what it passed.
        scene.walls.forget_tree();
        scene.walls.build_tree(&|collider| {
            let proxy = &scene.proxies[collider as usize];
            Move::of_collider(&self.moves, proxy.body, collider)
                .map_or_else(|| scene.bounds_of(collider), |wall| wall.cover(proxy.bounds()))
        });
        self.walk_riders(scene);
        self.advance_group(scene, Group::Dynamic);
        self.carry_riders(scene);
    }

    fn advance_group(&mut self, scene: &mut Scene<D>, group: Group) {
        let mut bodies = std::mem::take(&mut self.travellers.bodies);
        self.integrate(scene, group, &mut bodies);
        if !scene.riders.is_empty() {
            bodies.retain(|&body| !scene.riders.contains(body));
        }
        if !bodies.is_empty() {
            self.among_walls(scene, |step, mover| {
                let scene = mover.scene;
                for (index, &body) in bodies.iter().enumerate() {
                    if index % 32 == 0 {
                        prefetch(bodies[index..].iter().take(32).map(|&body| {
                            let (motion, rest) = (&scene.motions[body as usize], &scene.bodies[body as usize]);
                            rest.last ^ scene.proxies.get(motion.first as usize).map_or(0, |proxy| proxy.layer)
                        }));
                    }
                    let is_near = step.take_fast_path(mover, body).unwrap_or_else(|| {
                        let tests = mover.narrow_tests;
                        step.travel(mover, body);
                        mover.narrow_tests != tests
                    });
                    step.travellers.is_near.push(is_near);
                }
            });
            for (body, is_near) in bodies.drain(..).zip(self.travellers.is_near.drain(..)) {
                scene.free_spaces.all[body as usize].lookahead = (!is_near).into();
            }
            self.arrive(scene);
        }
        if !self.new_moves.is_empty() {
            self.moves.append(&mut self.new_moves);
            sort_by_key(&mut self.moves, Move::key);
        }
        self.travellers.bodies = bodies;
    }

    /// If there is one, says whether the body came near anything.
    #[inline(always)]
    fn take_fast_path(&mut self, mover: &mut Mover<D>, body: u32) -> Option<bool> {
        let scene = mover.scene;
        let Motion { position: from, velocity, .. } = scene.motions[body as usize];
        let (fast, rest) = (FastPath::of(scene, body, velocity * self.dt)?, &scene.bodies[body as usize]);
        let FastMove { position, waypoint, blocked, ground, is_near, narrow_tests } = match rest.controller() {
            None => fast.past_one_wall(mover, None, &mut self.findings)?,
            Some(controller) => fast.over_level_floor(&controller.settings, &controller.state, &mut self.findings)?,
        };
        if rest.controller().is_some() {
            self.has_characters = true;
            self.travellers.grounds.push((body, ground));
        }
        self.paths.set_waypoints(body, waypoint.as_slice());
        let blocked = blocked.map(|normal| Plane::<D> { normal, limit: 0.0 });
        let slid = tidy(project(velocity, blocked.as_slice()).unwrap_or_default());
        mover.narrow_tests = mover.narrow_tests.wrapping_add(narrow_tests);
        self.filters = (self.filters.0 | fast.filter().0, self.filters.1 | fast.filter().1);
        self.wall_flags.near_walls.set(body, true);
        self.broad_phase.entries.set_start(body, from);
        self.travellers.arrivals.push(Arrival { body, pose: Pose { position, rotation: rest.rotation }, slid });
        Some(is_near)
    }

    #[inline(never)]
    pub(super) fn travel(&mut self, mover: &mut Mover<D>, body: u32) {
        let scene = mover.scene;
        let (motion, rest, from) = (&scene.motions[body as usize], &scene.bodies[body as usize], scene.pose_of(body));
        let (target, dt) = (rest.target(), self.dt);
        let delta =
            target.map_or_else(|| within_world(from.position, motion.velocity * dt), |to| to.position - from.position);
        let rotation = target.map_or(from.rotation, |to| to.rotation);
        let policy = match rest.controller() {
            None => Policy::Slide,
            Some(controller) => {
                let states = &mut self.travellers.states;
                let last = states.len();
                states.push((body, controller.state));
                self.has_characters = true;
                Policy::Walk(&controller.settings, &mut states[last].1)
            }
        };
        mover.take_body(body, from);
        let outcome = mover.move_shape(Request { from, delta, rotation, start: 0.0 }, policy);
        let pose = target.filter(|_| outcome.pose.position == from.position + delta).unwrap_or(outcome.pose);
        let velocity = if target.is_some() { velocity_for(delta, dt) } else { motion.velocity };
        let slid = if outcome.buried { D::Vector::default() } else { mover.unblocked(velocity) };
        self.paths.set_waypoints(body, &mover.log.waypoints);
        if motion.is_dynamic() && (target.is_some() || outcome.carried != D::Vector::default()) {
            self.paths.set_wish(body, delta, outcome.carried);
        }
        mover.report(pose, &mut self.findings);

        let is_wall = !motion.is_dynamic() && motion.min_extent > 0.0;
        if pose != from && (is_wall || rotation != from.rotation) {
            self.new_moves.push(Move::new(body, from, pose));
        }
        for &travel in scene.travels_of(body) {
            self.new_moves.push(Move { travel: Some(travel), ..Move::new(body, from, pose) });
        }
        for collider in scene.active_colliders(body) {
            let proxy = &scene.proxies[collider as usize];
            self.filters = (self.filters.0 | proxy.layer, self.filters.1 | proxy.mask);
        }
        self.wall_flags.near_walls.set(body, true);
        self.wall_flags.buried.set(body, outcome.buried);
        self.broad_phase.entries.set_start(body, from.position);
        self.diagnostics.buried += u32::from(outcome.buried);
        self.travellers.arrivals.push(Arrival { body, pose, slid });
    }

    /// Writes the arrivals and states that have been listed.
    pub(super) fn arrive(&mut self, scene: &mut Scene<D>) {
        for Arrival { body, pose, slid } in self.travellers.arrivals.drain(..) {
            if pose != scene.pose_of(body) {
                scene.moved.set(body, true);
            }
            let (motion, rest) = (&mut scene.motions[body as usize], &mut scene.bodies[body as usize]);
            (motion.position, motion.slid) = (pose.position, slid);
            if motion.flags.contains(BodyFlags::HAS_TARGET) {
                motion.flags.remove(BodyFlags::HAS_TARGET);
                rest.control.iter_mut().for_each(|control| control.target = None);
                if pose.rotation != rest.rotation {
                    rest.rotation = pose.rotation;
                    scene.refresh_body(body);
                }
            }
        }
        self.travellers.states.iter().for_each(|(body, state)| scene.store_state(*body, state));
        self.travellers.states.clear();
        for (body, ground) in self.travellers.grounds.drain(..) {
            scene.store_state(body, &CharacterState { ground, ..CharacterState::default() });
        }
    }
}
