//! Pushing overlapping solids apart, and then moving each body near a wall by its net push.

use super::Step;
use super::advance::Arrival;
use crate::base::{Dim, Pose, slowed, within_world};
use crate::contacts::{Key, Record, RecordFlags};
use crate::mover::{FastPath, Mover, Policy, Request};
use crate::scene::Scene;
use crate::store::{BodyFlags, Motion};

impl<D: Dim> Step<D> {
    pub(super) fn correct(&mut self, scene: &Scene<D>) {
        self.broad_phase.is_overcrowded = self.diagnostics.overcrowded;
        self.broad_phase.entries.are_wanted = self.has_characters || !scene.swept.is_empty();
        self.broad_phase.find_pairs(scene, self.filters, &self.wall_flags, self.dt);
        self.diagnostics.overcrowded = self.broad_phase.is_overcrowded;
        self.among_walls(scene, |step, mover| {
            step.solver.solve(mover, &mut step.broad_phase, &mut step.diagnostics);
            step.push_riders(mover);
            step.move_pushed(mover);
        });
    }

    /// Walls win: whatever the rounds came to, a body near walls gets there by way of the mover.
    fn move_pushed(&mut self, mover: &mut Mover<D>) {
        let (scene, mut pushed) = (mover.scene, std::mem::take(&mut self.pushed));
        pushed.extend(self.solver.near_walls().iter());
        self.redone.clear();
        for &solver_body in &pushed {
            self.redone.set(self.broad_phase.listed.proxies[solver_body as usize].tag.body, true);
        }
        self.forget_triggers(scene);
        for solver_body in pushed.drain(..) {
            let (body, mut push) =
                (self.broad_phase.listed.proxies[solver_body as usize].tag.body, self.solver.push(solver_body));
            let Motion { position: from, slid, .. } = scene.motions[body as usize];
            let pose = self.push_by_fast_path(mover, solver_body, body).unwrap_or_else(|| {
                let pose = self.move_by(mover, body, push);
                mover.log.contacts.extend(self.solver.wall_contacts(solver_body));
                mover.report(pose, &mut self.findings);
                pose
            });
            if pose.position != from + push {
                push = pose.position - from;
                self.solver.set_push(solver_body, push);
            }
            self.travellers.arrivals.push(Arrival { body, pose, slid: slowed(slid, push, self.dt) });
        }
        self.pushed = pushed;
    }

    #[inline(always)]
    fn push_by_fast_path(&mut self, mover: &mut Mover<D>, solver_body: u32, body: u32) -> Option<Pose<D>> {
        let (scene, mut held) = (mover.scene, self.solver.wall_contacts(solver_body));
        let (fast, first) = (FastPath::of(scene, body, self.solver.push(solver_body))?, held.next());
        if held.next().is_some() || scene.motions[body as usize].flags.contains(BodyFlags::CHARACTER) {
            return None;
        }
        let moved = fast.past_one_wall(mover, first, &mut self.findings)?;
        mover.narrow_tests = mover.narrow_tests.wrapping_add(moved.narrow_tests);
        Some(Pose { position: moved.position, ..scene.pose_of(body) })
    }

    /// For the bodies in `redone`. Solids that were met stay met, but triggers count only where a body ends.
    pub(super) fn forget_triggers(&mut self, scene: &Scene<D>) {
        if self.redone.is_empty() {
            return;
        }
        let stands = |colliders: [u32; 2], flags: &mut RecordFlags, fraction: f32| {
            let is_redone =
                colliders.iter().any(|&collider| self.redone.contains(scene.proxies[collider as usize].body));
            flags.remove(RecordFlags::UNRESOLVED.when(is_redone));
            !is_redone || flags.contains(RecordFlags::SOLID) || fraction.is_finite()
        };
        self.findings.pairs.retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
        self.findings.cells.retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
    }

    /// Moves a body that has made its own move by a push, and lists a character's new state.
    #[inline]
    pub(super) fn move_by(&mut self, mover: &mut Mover<D>, body: u32, push: D::Vector) -> Pose<D> {
        let (scene, from) = (mover.scene, mover.scene.pose_of(body));
        let controller = scene.bodies[body as usize].controller();
        let mut state = controller.map(|controller| controller.state);
        let policy = controller
            .zip(state.as_mut())
            .map_or(Policy::Slide, |(controller, state)| Policy::Jostle(&controller.settings, state));
        let request = Request { from, delta: within_world(from.position, push), rotation: from.rotation, start: 1.0 };
        mover.take_body(body, from);
        let pose = mover.move_shape(request, policy).pose;
        if let Some((controller, mut state)) = controller.zip(state) {
            // One that is on its way up has left the ground, even if it still touches it.
            let rises = controller.settings.rises(scene.motions[body as usize].slid);
            state.ground = state.ground.filter(|_| controller.state.grounded() || !rises);
            self.travellers.states.push((body, state));
        }
        pose
    }

    #[inline]
    pub(super) fn report_arrival(&mut self, mover: &mut Mover<D>, body: u32, pose: Pose<D>, slid: D::Vector) {
        mover.report(pose, &mut self.findings);
        self.travellers.arrivals.push(Arrival { body, pose, slid });
    }
}
