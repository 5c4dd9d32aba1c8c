//! Moving every body: fixed ones first, and then dynamic ones among them.

use super::{Journey, Step, velocity_for, within_world};
use crate::math::{Aabb, VectorOps};
use crate::store::{Bits, BodyFlags};
use crate::walls::{Move, Surroundings};
use crate::{CharacterState, Dim, Pose, Vector, World, limits};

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
    pub outcomes: Vec<Outcome<D>>,
    pub states: Vec<(u32, CharacterState<D>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Fixed,
    Dynamic,
}

impl<D: Dim> Step<D> {
    pub(super) fn advance(&mut self, world: &mut World<D>) {
        self.paths.begin(world);
        self.advance_group(world, Group::Fixed);
        // Each wall is found anywhere along its way, so that it shoves what it passed.
        world.walls.forget_tree();
        world.walls.build_tree(&|collider| {
            let proxy = &world.proxies[collider as usize];
            Move::of(&self.moves, proxy.body)
                .map_or_else(|| world.bounds_of(collider), |wall| wall.cover(proxy.bounds()))
        });
        self.advance_group(world, Group::Dynamic);
    }

    fn advance_group(&mut self, world: &mut World<D>, group: Group) {
        self.drift(world, group);
        if self.travellers.bodies.is_empty() {
            return;
        }
        let walls = self.moves.len();
        self.among_walls(world, |step, around| {
            for index in 0..step.travellers.bodies.len() {
                step.travel(around, step.travellers.bodies[index], walls);
            }
        });
        if walls > 0 && walls < self.moves.len() {
            self.moves.sort_unstable_by_key(|each| each.body);
        }
        self.arrive(world);
    }

    /// Moves the plain bodies that have nothing in their way, and lists the rest.
    fn drift(&mut self, world: &mut World<D>, group: Group) {
        let World { motions, proxies, sleepers, terrains, walls, settings, moved, dynamic, awake_fixed, .. } = world;
        let members = if group == Group::Dynamic { &*dynamic } else { &*awake_fixed };
        let wall_tree = walls.tree().filter(|tree| group == Group::Dynamic && !tree.is_empty());
        let (dt, masks, (mut layers, mut seen)) = (self.dt, settings.masks, self.filters);
        let is_near = |region: &Aabb<D>, filter: (u32, u32), yields: bool| {
            let meets = |layer: u32, mask: u32| masks.pair(filter, (layer, mask));
            sleepers.any(region, proxies, meets)
                || wall_tree.is_some_and(|tree| yields && tree.any(region, |_| true))
                || terrains.iter().any(|terrain| masks.pair(filter, terrain.filter()) && terrain.may_reach(region))
        };
        self.travellers.bodies.clear();
        for index in 0..members.word_count() {
            let mut moved_here = 0;
            for body in Bits::slots_of(index, members.word(index)) {
                let motion = &mut motions[body as usize];
                if motion.flags & (BodyFlags::PLAIN | BodyFlags::HAS_TARGET) == BodyFlags::PLAIN {
                    let (proxy, delta) = (&proxies[motion.first as usize], motion.velocity * dt);
                    let region = proxy.core.moved(motion.position).swept(delta);
                    let farthest = region.max.max(-region.min).largest() + proxy.radius;
                    let region = region.grown(proxy.radius + motion.slack(dt) + 2.0 * settings.tolerance_at(farthest));
                    let (to, is_moving_wall) =
                        (motion.position + delta, group == Group::Fixed && proxy.is_wall() && !delta.is_zero());
                    if to.within(limits::COORDINATE)
                        && !is_moving_wall
                        && !is_near(&region, (proxy.layer, proxy.mask), motion.yields())
                    {
                        (layers, seen) = (layers | proxy.layer, seen | proxy.mask);
                        moved_here |= u64::from(to != motion.position) << (body % 64);
                        (motion.position, motion.slid) = (to, motion.velocity);
                        continue;
                    }
                }
                self.travellers.bodies.push(body);
            }
            if moved_here != 0 {
                moved.set_word(index, moved.word(index) | moved_here);
            }
        }
        self.filters = (layers, seen);
    }

    /// `walls` is the number of moves that fixed bodies have made, if this one is dynamic.
    fn travel(&mut self, around: &mut Surroundings<D>, body: u32, walls: usize) {
        let world = around.world;
        let (motion, rest, from) = (&world.motions[body as usize], &world.bodies[body as usize], world.pose_of(body));
        let (target, dt) = (rest.target(), self.dt);
        let delta =
            target.map_or_else(|| within_world(from.position, motion.velocity * dt), |to| to.position - from.position);
        let rotation = target.map_or(from.rotation, |to| to.rotation);
        let character = rest.controller().map(|controller| (controller.gait, controller.state));
        around.take_body(body, from.rotation);
        let mut arrival = Journey { from, delta, rotation, character, moves: &self.moves[..walls], dt }.travel(around);
        if let Some(to) = target.filter(|_| arrival.pose.position == from.position + delta) {
            arrival.pose = to;
        }
        let velocity = if target.is_some() { velocity_for(delta, dt) } else { motion.velocity };
        let slid = if arrival.buried { D::Vector::default() } else { around.unblocked(velocity) };
        self.paths.bend(body, &around.notes.trail);
        around.report(arrival.pose, &mut self.findings);

        let is_wall = !motion.is_dynamic() && motion.girth > 0.0;
        if arrival.pose != from && (is_wall || rotation != from.rotation) {
            self.moves.push(Move::new(body, from, arrival.pose));
        }
        for collider in world.active_colliders(body) {
            let proxy = &world.proxies[collider as usize];
            self.filters = (self.filters.0 | proxy.layer, self.filters.1 | proxy.mask);
        }
        self.near_walls.set(body, true);
        self.buried.set(body, arrival.buried);
        self.diagnostics.buried += u32::from(arrival.buried);
        self.travellers.outcomes.push(Outcome { body, pose: arrival.pose, slid });
        if character.is_some() {
            self.travellers.states.push((body, arrival.state));
            self.has_characters = true;
        }
    }

    /// Writes the outcomes and states that have been listed.
    pub(super) fn arrive(&mut self, world: &mut World<D>) {
        for Outcome { body, pose, slid } in self.travellers.outcomes.drain(..) {
            if pose != world.pose_of(body) {
                world.moved.set(body, true);
            }
            let (motion, rest) = (&mut world.motions[body as usize], &mut world.bodies[body as usize]);
            (motion.position, motion.slid) = (pose.position, slid);
            if motion.flags.contains(BodyFlags::HAS_TARGET) {
                motion.flags.remove(BodyFlags::HAS_TARGET);
                rest.control.iter_mut().for_each(|control| control.target = None);
                if pose.rotation != rest.rotation {
                    rest.rotation = pose.rotation;
                    world.refresh_body(body);
                }
            }
        }
        self.travellers.states.drain(..).for_each(|(body, state)| world.store_state(body, state));
    }
}
