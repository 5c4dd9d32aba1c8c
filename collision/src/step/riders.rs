//! Characters with `bodies_as_ground`.
//!
//! A rider walks before the other dynamic bodies move, and takes them for walls. Once they have moved, it follows its
//! ground, and presses on into those that stopped it, so that the solver shares that push by mass.

use super::Step;
use super::travellers::Arrival;
use crate::base::{Dim, Pose, Vector, VectorOps, max};
use crate::mover::Move;
use crate::scene::Scene;

/// The most riders, one on another, that a ground's motion is handed up through.
const MAX_TOWER: usize = 8;

pub(super) struct Rider<D: Dim> {
    body: u32,
    /// The dynamic body that it stands on, and that body's pose as the step began.
    ground: Option<(u32, Pose<D>)>,
    /// The motion that dynamic bodies kept it from making.
    pressed: D::Vector,
}

impl<D: Dim> Step<D> {
    pub(super) fn walk_riders(&mut self, scene: &mut Scene<D>) {
        self.riders.clear();
        if scene.riders.is_empty() {
            return;
        }
        self.among_walls(scene, &mut |step, mover| {
            let scene = mover.scene;
            for body in scene.riders.iter() {
                step.travellers.travel(mover, body);
                let ground = step.travellers.states.last().and_then(|(_, state)| scene.body_under(state.ground));
                let ground = ground.map(|(ground, _)| (ground, scene.pose_of(ground)));
                let earlier = scene.bodies[body as usize].control.as_ref().map(|control| control.pressed);
                step.riders.push(Rider { body, ground, pressed: mover.log.pressed + earlier.unwrap_or_default() });
            }
        });
        self.arrive(scene);
        for &Rider { body, .. } in &self.riders {
            scene.bodies[body as usize].control.iter_mut().for_each(|control| control.pressed = D::Vector::ZERO);
            // It went round the bodies in its way, so it enters them only from here.
            self.broad_phase.entries.set_start(body, scene.motions[body as usize].position);
        }
    }

    pub(super) fn carry_riders(&mut self, scene: &mut Scene<D>) {
        if self.riders.is_empty() {
            return;
        }
        self.paths.sort_wishes();
        self.redone.clear();
        let mut shifts = std::mem::take(&mut self.shifts);
        for rider in &self.riders {
            let delta = self.tower_under(rider).fold(rider.pressed, |sum, (ground, from)| {
                let feet = scene.motions[rider.body as usize].position;
                sum + Move::new(ground, from, scene.pose_of(ground)).carry(0.0, 1.0, feet)
            });
            if !delta.is_zero() {
                self.redone.set(rider.body, true);
                shifts.push((rider.body, delta));
            }
        }
        self.forget_triggers(scene);
        self.among_walls(scene, &mut |step, mover| {
            for (body, delta) in shifts.drain(..) {
                let pose = step.travellers.move_by(mover, body, delta);
                mover.report(pose, &mut step.travellers.findings);
                let slid = mover.scene.motions[body as usize].slid;
                step.travellers.arrivals.push(Arrival { body, position: pose.position, slid });
            }
        });
        self.shifts = shifts;
        self.arrive(scene);
    }

    /// A rider's ground, and that one's if it is a rider too, and so on.
    fn tower_under(&self, rider: &Rider<D>) -> impl Iterator<Item = (u32, Pose<D>)> {
        let next = |&(ground, _): &(u32, Pose<D>)| {
            self.riders[self.riders.binary_search_by_key(&ground, |rider| rider.body).ok()?].ground
        };
        std::iter::successors(rider.ground, next).take(MAX_TOWER)
    }

    /// Gives each rider the push that correction gave its ground, but for what the solver has lifted it by.
    pub(super) fn push_riders(&mut self, scene: &Scene<D>) {
        let proxies = &self.broad_phase.listed.proxies;
        let solver_body = |body: u32| {
            let place = |collider| proxies.binary_search_by_key(&collider, |proxy| proxy.collider).ok();
            scene.chain(body).find_map(place).map(|place| proxies[place].solver_body)
        };
        let mut shifts = std::mem::take(&mut self.shifts);
        for rider in &self.riders {
            let ground = scene.bodies[rider.body as usize].controller().and_then(|controller| controller.state.ground);
            let (Some((_, normal)), Some(own)) = (scene.body_under(ground), solver_body(rider.body)) else { continue };
            let grounds = self.tower_under(rider).filter_map(|(ground, _)| solver_body(ground));
            let push = grounds.fold(D::Vector::ZERO, |sum, ground| sum + self.solver.push(ground));
            let push = push - normal * max(push.dot(normal), 0.0);
            if !push.is_zero() {
                shifts.push((own, push));
            }
        }
        shifts.drain(..).for_each(|(solver_body, push)| self.solver.add_push(solver_body, push));
        self.shifts = shifts;
    }
}
