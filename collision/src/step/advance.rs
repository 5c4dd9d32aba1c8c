//! Moving every body: fixed ones first, and then dynamic ones among them.

use super::Step;
use super::integrate::Group;
use crate::base::{Dim, Pose, prefetch, tidy, velocity_for, within_world};
use crate::geometry::{Plane, project};
use crate::mover::{Journey, Move, Mover, Shortcut, Taken, time_by_length};
use crate::scene::Scene;
use crate::store::{BodyFlags, Motion};
use crate::types::{CharacterState, Surface};

/// Where a body ends, to be written once the world is no longer being read.
#[derive(Clone, Copy)]
pub(super) struct Outcome<D: Dim> {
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
    /// The characters that took a shortcut, whose state is only their ground.
    grounds: Vec<(u32, Option<Surface<D>>)>,
    pub outcomes: Vec<Outcome<D>>,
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
            Move::of(&self.moves, proxy.body)
                .map_or_else(|| scene.bounds_of(collider), |wall| wall.cover(proxy.bounds()))
        });
        self.advance_group(scene, Group::Dynamic);
    }

    fn advance_group(&mut self, scene: &mut Scene<D>, group: Group) {
        let mut bodies = std::mem::take(&mut self.travellers.bodies);
        self.integrate(scene, group, &mut bodies);
        if !bodies.is_empty() {
            let walls = self.moves.len();
            self.among_walls(scene, |step, mover| {
                let scene = mover.scene;
                for (index, &body) in bodies.iter().enumerate() {
                    if index % 32 == 0 {
                        prefetch(bodies[index..].iter().take(32).map(|&body| {
                            let (motion, rest) = (&scene.motions[body as usize], &scene.bodies[body as usize]);
                            rest.last ^ scene.proxies.get(motion.first as usize).map_or(0, |proxy| proxy.layer)
                        }));
                    }
                    let is_near = step.take_shortcut(mover, body).unwrap_or_else(|| {
                        let tests = mover.narrow_tests;
                        step.travel(mover, body, walls);
                        mover.narrow_tests != tests
                    });
                    step.travellers.is_near.push(is_near);
                }
            });
            if walls > 0 && walls < self.moves.len() {
                self.moves.sort_unstable_by_key(|each| each.body);
            }
            for (body, is_near) in bodies.drain(..).zip(self.travellers.is_near.drain(..)) {
                scene.free_spaces.all[body as usize].lookahead = (!is_near).into();
            }
            self.arrive(scene);
        }
        self.travellers.bodies = bodies;
    }

    /// If there is one, says whether the body came near anything.
    #[inline(always)]
    fn take_shortcut(&mut self, mover: &mut Mover<D>, body: u32) -> Option<bool> {
        let scene = mover.scene;
        let (shortcut, rest) = (Shortcut::of(scene, body, self.dt)?, &scene.bodies[body as usize]);
        let Motion { position: from, velocity, .. } = scene.motions[body as usize];
        let Taken { position, mut bend, blocked, ground, is_near, narrow_tests } = match rest.controller() {
            None => shortcut.glide(mover, &mut self.findings)?,
            Some(controller) => shortcut.stroll(&controller.gait, &controller.state, &mut self.findings)?,
        };
        if rest.controller().is_some() {
            self.has_characters = true;
            self.travellers.grounds.push((body, ground));
            if !scene.swept.is_empty() {
                time_by_length(from, bend.as_mut_slice(), position);
            }
        }
        self.paths.bend(body, bend.as_slice());
        let blocked = blocked.map(|normal| Plane::<D> { normal, limit: 0.0 });
        let slid = tidy(project(velocity, blocked.as_slice()).unwrap_or_default());
        mover.narrow_tests = mover.narrow_tests.wrapping_add(narrow_tests);
        self.filters = (self.filters.0 | shortcut.filter().0, self.filters.1 | shortcut.filter().1);
        self.wall_flags.near_walls.set(body, true);
        self.travellers.outcomes.push(Outcome { body, pose: Pose { position, rotation: rest.rotation }, slid });
        Some(is_near)
    }

    /// `walls` is the number of moves that fixed bodies have made, if this one is dynamic.
    #[inline(never)]
    fn travel(&mut self, mover: &mut Mover<D>, body: u32, walls: usize) {
        let scene = mover.scene;
        let (motion, rest, from) = (&scene.motions[body as usize], &scene.bodies[body as usize], scene.pose_of(body));
        let (target, dt) = (rest.target(), self.dt);
        let delta =
            target.map_or_else(|| within_world(from.position, motion.velocity * dt), |to| to.position - from.position);
        let rotation = target.map_or(from.rotation, |to| to.rotation);
        mover.take_body(body, from.rotation);
        let (journey, states) =
            (Journey { from, delta, rotation, moves: &self.moves[..walls], dt }, &mut self.travellers.states);
        let character = rest.controller().and_then(|controller| {
            states.push((body, controller.state));
            Some((&controller.gait, &mut states.last_mut()?.1))
        });
        self.has_characters |= character.is_some();
        let mut arrival = journey.travel(mover, character);
        if let Some(to) = target.filter(|_| arrival.pose.position == from.position + delta) {
            arrival.pose = to;
        }
        let velocity = if target.is_some() { velocity_for(delta, dt) } else { motion.velocity };
        let slid = if arrival.buried { D::Vector::default() } else { mover.unblocked(velocity) };
        self.paths.bend(body, &mover.notes.trail);
        mover.report(arrival.pose, &mut self.findings);

        let is_wall = !motion.is_dynamic() && motion.min_extent > 0.0;
        if arrival.pose != from && (is_wall || rotation != from.rotation) {
            self.moves.push(Move::new(body, from, arrival.pose));
        }
        for collider in scene.active_colliders(body) {
            let proxy = &scene.proxies[collider as usize];
            self.filters = (self.filters.0 | proxy.layer, self.filters.1 | proxy.mask);
        }
        self.wall_flags.near_walls.set(body, true);
        self.wall_flags.buried.set(body, arrival.buried);
        self.diagnostics.buried += u32::from(arrival.buried);
        self.travellers.outcomes.push(Outcome { body, pose: arrival.pose, slid });
    }

    /// Writes the outcomes and states that have been listed.
    pub(super) fn arrive(&mut self, scene: &mut Scene<D>) {
        for Outcome { body, pose, slid } in self.travellers.outcomes.drain(..) {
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
