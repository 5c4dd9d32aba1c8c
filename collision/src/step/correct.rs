//! Pushing overlapping solids apart, and then moving each body near a wall by its net push.

use super::Step;
use super::advance::Outcome;
use crate::base::{Dim, Pose, clamped, limits, slowed, within_world};
use crate::contacts::{Key, Record, RecordFlags};
use crate::mover::{Mover, Walk};
use crate::scene::Scene;

impl<D: Dim> Step<D> {
    pub(super) fn correct(&mut self, scene: &Scene<D>) {
        self.broad_phase.is_overcrowded = self.diagnostics.overcrowded;
        self.broad_phase.find_pairs(scene, self.filters, &self.wall_flags, self.dt);
        self.diagnostics.overcrowded = self.broad_phase.is_overcrowded;
        self.among_walls(scene, |step, mover| {
            step.solver.solve(mover, &mut step.broad_phase, &mut step.diagnostics);
            step.slide_to_rest(mover);
        });
    }

    /// Walls win: whatever the rounds came to, a body near walls gets there by sliding.
    pub(super) fn slide_to_rest(&mut self, mover: &mut Mover<D>) {
        let (scene, near_walls, redone) = (mover.scene, self.solver.near_walls(), &mut self.redone);
        if near_walls.is_empty() {
            return;
        }
        redone.clear();
        near_walls
            .iter()
            .for_each(|solver_body| redone.set(self.broad_phase.listed.proxies[solver_body as usize].tag.body, true));
        // Solids that were met stay met, but triggers count only where a body ends.
        let stands = |colliders: [u32; 2], flags: &mut RecordFlags, fraction: f32| {
            let is_redone = colliders.iter().any(|&collider| redone.contains(scene.proxies[collider as usize].body));
            flags.remove(RecordFlags::UNRESOLVED.when(is_redone));
            !is_redone || flags.contains(RecordFlags::SOLID) || fraction.is_finite()
        };
        self.findings.pairs.retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
        self.findings.cells.retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
        self.pushed.extend(near_walls.iter());
        for solver_body in self.pushed.drain(..) {
            let (body, mut shift) =
                (self.broad_phase.listed.proxies[solver_body as usize].tag.body, self.solver.push(solver_body));
            let (from, slid) = (scene.pose_of(body), scene.motions[body as usize].slid);
            let controller = scene.bodies[body as usize].controller();
            mover.take_body(body, from.rotation);
            mover.dropping = controller.is_some_and(|controller| controller.state.dropping);
            let position = clamped(mover.slide(from.position, within_world(from.position, shift)), limits::COORDINATE);
            if position != from.position + shift {
                shift = position - from.position;
                self.solver.set_push(solver_body, shift);
            }
            self.solver.wall_contacts(solver_body).for_each(|met| mover.notes.mets.push(met));
            if let Some(controller) = controller.filter(|controller| !controller.gait.rises(slid)) {
                let mut state = controller.state;
                Walk { around: mover, gait: &controller.gait, state: &mut state, moves: &self.moves, dt: self.dt }
                    .reground(position);
                self.travellers.states.push((body, state));
            }
            let pose = Pose { position, ..from };
            mover.report(pose, &mut self.findings);
            self.travellers.outcomes.push(Outcome { body, pose, slid: slowed(slid, shift, self.dt) });
        }
    }
}
