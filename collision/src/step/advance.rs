//! Moving every body: fixed ones first, and then dynamic ones among them.

use super::integrate::Group;
use super::look_ahead::LOOKAHEAD;
use super::travellers::{Arrival, Departure};
use super::{Step, either};
use crate::base::{Dim, Pose, sort_by_key};
use crate::mover::Move;
use crate::scene::Scene;
use crate::store::BodyFlags;
use crate::types::CharacterState;

impl<D: Dim> Step<D> {
    pub(super) fn advance(&mut self, scene: &mut Scene<D>) {
        self.paths.begin(scene);
        self.advance_group(scene, Group::Fixed);
        // Each wall is found anywhere along its way, so that it shoves what it passed.
        scene.walls.forget_tree();
        scene.walls.build_tree(scene.movers.members().len(), &|collider| {
            let proxy = &scene.proxies[collider as usize];
            Move::of_collider(&self.moves, proxy.body, collider)
                .map_or_else(|| scene.bounds_of(collider), |wall| wall.cover(proxy.bounds()))
        });
        self.walk_riders(scene);
        self.standstills.check(scene, self.dt);
        self.advance_group(scene, Group::Dynamic);
        self.standstills.keep(scene, &mut self.travellers.standstills);
        self.clear_states(scene);
        self.carry_riders(scene);
    }

    /// A floating character that has only added its velocity has met nothing.
    fn clear_states(&self, Scene { characters, bodies, .. }: &mut Scene<D>) {
        for body in characters.iter().filter(|&body| !self.broad_phase.wall_flags.near_walls.contains(body)) {
            bodies[body as usize].controller_mut().into_iter().for_each(|own| own.state = CharacterState::default());
        }
    }

    fn advance_group(&mut self, scene: &mut Scene<D>, group: Group) {
        let mut bodies = std::mem::take(&mut self.near_walls);
        self.integrate(scene, group, &mut bodies);
        if !scene.riders.is_empty() {
            bodies.retain(|&body| !scene.riders.contains(body));
        }
        if !bodies.is_empty() {
            self.crew.run(&mut self.travellers, (scene, &self.moves, self.dt), &bodies, |travellers, mover, bodies| {
                mover.prefetch(bodies.iter().copied());
                for &body in bodies {
                    travellers.advance(mover, &self.standstills, body);
                }
            });
            self.arrive(scene);
        }
        if !self.travellers.moves.is_empty() {
            self.moves.append(&mut self.travellers.moves);
            sort_by_key(&mut self.moves, Move::key);
        }
        bodies.clear();
        self.near_walls = bodies;
    }

    /// Notes how the bodies that have just made their own moves set out.
    fn depart(&mut self, scene: &mut Scene<D>) {
        let travellers = &mut self.travellers;
        // A terrain anywhere in the way leaves no room at all, where sleepers only cut it short.
        let lookahead = if scene.terrains.is_empty() { LOOKAHEAD / 2 } else { 1 };
        let mut points = &travellers.waypoints[..];
        for Departure { body, from, waypoints, is_near, is_buried } in travellers.departures.drain(..) {
            scene.free_spaces.all[body as usize].lookahead = if is_near { 0 } else { lookahead };
            self.broad_phase.wall_flags.near_walls.set(body, true);
            self.broad_phase.entries.set_start(body, from);
            if is_buried {
                self.broad_phase.wall_flags.buried.set(body, true);
                self.diagnostics.buried += 1;
            }
            if waypoints > 0 {
                self.paths.set_waypoints(body, points.split_off(..waypoints as usize).unwrap_or_default());
            }
        }
        travellers.waypoints.clear();
        self.paths.add_wishes(&mut travellers.wishes);
        self.filters = either(self.filters, std::mem::take(&mut travellers.filters));
    }

    /// Writes all that the travellers have listed.
    pub(super) fn arrive(&mut self, scene: &mut Scene<D>) {
        if !self.travellers.departures.is_empty() {
            self.depart(scene);
        }
        for Arrival { body, position, slid } in self.travellers.arrivals.drain(..) {
            let motion = &mut scene.motions[body as usize];
            if position != motion.position {
                scene.moved.set(body, true);
            }
            (motion.position, motion.slid) = (position, slid);
        }
        for (body, Pose { rotation, .. }) in self.travellers.reached.drain(..) {
            let rest = &mut scene.bodies[body as usize];
            scene.motions[body as usize].flags.remove(BodyFlags::HAS_TARGET);
            rest.control.iter_mut().for_each(|control| control.target = None);
            if rotation != rest.rotation {
                scene.moved.set(body, true);
                scene.set_rotation(body, rotation);
            }
        }
        self.travellers.states.iter().for_each(|(body, state)| scene.store_state(*body, state));
        self.travellers.states.clear();
        for (body, ground) in self.travellers.grounds.drain(..) {
            scene.store_state(body, &CharacterState { ground, ..CharacterState::default() });
        }
    }
}
