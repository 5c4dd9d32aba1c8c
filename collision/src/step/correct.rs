//! Pushing overlapping solids apart, in rounds, and then moving each body by its net push.

use super::advance::Outcome;
use super::brace::Braces;
use super::items::Item;
use super::rows::Rows;
use super::{Step, clamped, within_world};
use crate::character::Walk;
use crate::contacts::{Key, Record, RecordFlags};
use crate::math::{VectorOps, max, min, prefetch};
use crate::store::{Bits, Motion};
use crate::walls::Surroundings;
use crate::{Dim, Pose, Vector, World, limits};

#[derive(Default)]
pub(super) struct Solver<D: Dim> {
    pub rows: Rows<D>,
    /// By lead: how far the body has been pushed.
    pub shifts: Vec<D::Vector>,
    braces: Braces<D>,
    /// The leads near walls that have not been pushed yet, and so need no braces.
    unbraced: Vec<u32>,
    /// The leads whose push must end with a slide among the walls.
    braced: Bits,
    /// Their bodies.
    redone: Bits,
    escaped: Vec<u32>,
}

/// A velocity less what a push took from it in a step.
#[inline]
pub(super) fn slowed<V: Vector>(velocity: V, push: V, dt: f32) -> V {
    let against = -velocity.dot(push) / max(push.dot(push), 1e-30);
    velocity + push * min(max(against, 0.0), 1.0 / max(dt, 1e-30))
}

impl<D: Dim> Step<D> {
    pub(super) fn correct(&mut self, world: &World<D>) {
        let (solver, crowd) = (&mut self.solver, &self.crowd);
        solver.shifts.clear();
        solver.shifts.resize(crowd.listed.items.len(), D::Vector::ZERO);
        solver.braced.clear();
        solver.rows.begin(world, crowd);
        if solver.rows.lists.rows.is_empty() {
            return;
        }
        solver.braces.clear(crowd.listed.items.len());
        solver.unbraced.clear();
        solver
            .unbraced
            .extend(crowd.listed.near_walls.iter().filter(|&&item| crowd.listed.items[item as usize].lead == item));
        solver.rows.carry(crowd, &mut solver.shifts);
        self.among_walls(world, |step, around| {
            step.hold_at_walls(around);
            step.solver.braces.relax(&mut step.solver.shifts);
            step.solver.braces.forget_depths();
            let still = world.settings.tolerance / 16.0;
            while step.diagnostics.rounds < world.settings.iterations && step.round(around) > still {}
            step.solver.braces.back_off(&mut step.solver.rows, &mut step.solver.shifts);
            step.follow_escapes(around);
            step.slide_to_rest(around);
        });
    }

    /// Gives the largest change, or infinity if there are new pairs to look at.
    fn round(&mut self, around: &mut Surroundings<D>) -> f32 {
        self.diagnostics.rounds += 1;
        let solver = &mut self.solver;
        let tally = solver.rows.relax(around.world, &self.crowd, &mut solver.shifts);
        self.diagnostics.narrow_tests = self.diagnostics.narrow_tests.saturating_add(tally.tests);
        let largest = max(tally.largest_change, self.hold_at_walls(around));
        if self.follow_escapes(around) { f32::INFINITY } else { largest }
    }

    fn hold_at_walls(&mut self, around: &mut Surroundings<D>) -> f32 {
        let Solver { unbraced, braces, braced, shifts, .. } = &mut self.solver;
        let pushed = unbraced.iter().filter(|&&lead| !shifts[lead as usize].is_zero());
        prefetch(pushed.map(|&lead| {
            let (world, item) = (around.world, &self.crowd.listed.items[lead as usize]);
            let body = item.tag.body as usize;
            world.motions[body].first ^ world.bodies[body].last ^ world.proxies[item.collider as usize].layer
        }));
        unbraced.retain(|&lead| {
            let is_pushed = !shifts[lead as usize].is_zero();
            if is_pushed {
                braces.add(around, &self.crowd, lead);
                braced.set(lead, true);
            }
            !is_pushed
        });
        braces.relax(shifts)
    }

    /// Looks round again for the bodies that have been pushed past their slack. Says whether any had been.
    fn follow_escapes(&mut self, around: &mut Surroundings<D>) -> bool {
        let Solver { rows, braces, braced, shifts, escaped, .. } = &mut self.solver;
        self.crowd.regather(around.world, shifts, escaped);
        for &lead in escaped.iter() {
            braces.add(around, &self.crowd, lead);
            braced.set(lead, true);
        }
        if !escaped.is_empty() {
            braces.relax(shifts);
            rows.extend(around.world, &mut self.crowd);
        }
        !escaped.is_empty()
    }

    /// Walls win: whatever the rounds came to, a body near walls gets there by sliding.
    fn slide_to_rest(&mut self, around: &mut Surroundings<D>) {
        let (world, Solver { braces, braced, redone, shifts, .. }) = (around.world, &mut self.solver);
        if braced.is_empty() {
            return;
        }
        redone.clear();
        braced.iter().for_each(|lead| redone.set(self.crowd.listed.items[lead as usize].tag.body, true));
        // Solids that were met stay met, but triggers count only where a body ends.
        let stands = |colliders: [u32; 2], flags: &mut RecordFlags, fraction: f32| {
            let is_redone = colliders.iter().any(|&collider| redone.contains(world.proxies[collider as usize].body));
            flags.remove(RecordFlags::UNRESOLVED.when(is_redone));
            !is_redone || flags.contains(RecordFlags::SOLID) || fraction.is_finite()
        };
        self.findings.pairs.retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
        self.findings.cells.retain_mut(|Record { key, flags, fraction, .. }| stands(key.colliders(), flags, *fraction));
        for lead in braced.iter() {
            let (body, shift) = (self.crowd.listed.items[lead as usize].tag.body, &mut shifts[lead as usize]);
            let (from, slid) = (world.pose_of(body), world.motions[body as usize].slid);
            let controller = world.bodies[body as usize].controller();
            around.take_body(body, from.rotation);
            around.dropping = controller.is_some_and(|controller| controller.state.dropping);
            let position =
                clamped(around.slide(from.position, within_world(from.position, *shift)), limits::COORDINATE);
            if position != from.position + *shift {
                *shift = position - from.position;
            }
            braces.mets(lead).for_each(|met| around.notes.mets.push(met));
            if let Some(controller) = controller.filter(|controller| !controller.gait.rises(slid)) {
                let mut state = controller.state;
                Walk { around, gait: &controller.gait, state: &mut state, moves: &self.moves, dt: self.dt }
                    .reground(position);
                self.travellers.states.push((body, state));
            }
            let pose = Pose { position, ..from };
            around.report(pose, &mut self.findings);
            self.travellers.outcomes.push(Outcome { body, pose, slid: slowed(slid, *shift, self.dt) });
        }
    }
}

impl<D: Dim> Solver<D> {
    /// Moves by its net push every body that has not slid there.
    pub fn apply(&self, items: &[Item<D>], motions: &mut [Motion<D>], moved: &mut Bits, dt: f32) {
        if self.rows.lists.rows.is_empty() {
            return;
        }
        for (lead, (item, &shift)) in items.iter().zip(&self.shifts).enumerate() {
            if item.lead == lead as u32 && !self.braced.contains(lead as u32) {
                let motion = &mut motions[item.tag.body as usize];
                let position = clamped(motion.position + shift, limits::COORDINATE);
                if !moved.contains(item.tag.body) && position != motion.position {
                    moved.set(item.tag.body, true);
                }
                (motion.position, motion.slid) = (position, slowed(motion.slid, shift, dt));
            }
        }
    }
}
