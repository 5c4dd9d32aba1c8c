//! Moving a body among walls by a push, once it has made its own move.

use super::travellers::{Arrival, Travellers};
use crate::base::{Dim, Pose, VectorOps, slowed, within_world};
use crate::mover::{FastPath, Held, Mover, Policy, Request};
use crate::solver::Solver;
use crate::store::{Controller, Motion};
use crate::types::CharacterState;

impl<D: Dim> Travellers<D> {
    /// Moves a body by the net push that the solver has found for it.
    #[inline(always)]
    pub fn take_push(&mut self, mover: &mut Mover<D>, solver: &Solver<D>, solver_body: u32, body: u32) {
        let (Motion { position: from, slid, .. }, mut push) =
            (mover.scene.motions[body as usize], solver.push(solver_body));
        let mut wanted = push;
        // Ground that has turned a push upward has not lifted a character off it.
        if let Some(Controller { settings, state, .. }) = mover.scene.walker(body)
            && state.grounded()
            && solver.wall_contacts(solver_body).any(|held| settings.is_ground(-held.normal))
        {
            wanted = push.across(settings.up);
        }
        let position = self.push_by_fast_path(mover, solver, solver_body, body, wanted).unwrap_or_else(|| {
            let pose = self.move_by(mover, body, wanted);
            mover.log.contacts.extend(solver.wall_contacts(solver_body));
            mover.report(pose, &mut self.findings);
            pose.position
        });
        if position != from + push {
            push = position - from;
            self.cut_short.push((solver_body, push));
        }
        self.arrivals.push(Arrival { body, position, slid: slowed(slid, push, mover.dt) });
    }

    #[inline(always)]
    fn push_by_fast_path(
        &mut self,
        mover: &mut Mover<D>,
        solver: &Solver<D>,
        solver_body: u32,
        body: u32,
        push: D::Vector,
    ) -> Option<D::Vector> {
        let fast = FastPath::of(mover.scene, body, push)?;
        let (mut held, first_cell) = (Held::new(), self.findings.cells.len());
        solver.wall_contacts(solver_body).try_for_each(|contact| held.try_push(contact)).ok()?;
        let moved = match mover.scene.walker(body) {
            None => fast.among_walls(mover, &held, &mut self.findings)?,
            Some(controller) => {
                let (moved, ground) = fast.jostle(mover, controller, &held, &mut self.findings)?;
                self.states.push((body, CharacterState { ground: Some(ground), crushed: false, ..controller.state }));
                moved
            }
        };
        self.add_tests(moved.narrow_tests);
        if fast.has_triggers {
            self.report_triggers(mover, body, moved.position, first_cell);
        }
        Some(moved.position)
    }

    /// Moves a body that has made its own move by a push, and lists a character's new state.
    #[inline]
    pub fn move_by(&mut self, mover: &mut Mover<D>, body: u32, push: D::Vector) -> Pose<D> {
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
            self.states.push((body, state));
        }
        pose
    }
}
