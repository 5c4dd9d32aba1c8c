//! Projected Gauss-Seidel on positions, warm-started from the last step. Walls are planes.
//!
//! The solver moves nothing: it finds each body's net push, which the step then applies.

mod contacts;
mod report;
mod rounds;
mod walls;

use contacts::Constraints;
pub(crate) use contacts::share;
use walls::WallConstraints;

use crate::base::threads::Shared;
use crate::base::{Bits, Dim, Vector, VectorOps, clamped, limits, max, prefetch, slowed};
use crate::broad_phase::{AwakeProxy, BroadPhase};
use crate::contacts::PairRecord;
use crate::mover::{Mover, WallContact};
use crate::store::Motion;
use crate::types::Diagnostics;

#[derive(Default)]
pub(crate) struct Solver<D: Dim> {
    constraints: Constraints<D>,
    /// By solver body: how far the body has been pushed.
    shifts: Vec<D::Vector>,
    walls: WallConstraints<D>,
    /// The solver bodies near walls that have not been pushed yet, and so need no wall constraints.
    unpushed: Vec<u32>,
    /// The solver bodies whose push must end with a slide among the walls.
    near_walls: Bits,
    escaped: Vec<u32>,
    shared_records: Shared<Vec<PairRecord<D>>>,
}

impl<D: Dim> Solver<D> {
    pub fn solve(&mut self, mover: &mut Mover<D>, broad_phase: &mut BroadPhase<D>, diagnostics: &mut Diagnostics) {
        let (scene, proxies) = (mover.scene, &broad_phase.listed.proxies);
        self.shifts.clear();
        self.shifts.resize(proxies.len(), D::Vector::ZERO);
        self.near_walls.clear();
        self.constraints.begin(scene, broad_phase);
        if self.constraints.lists.constraints.is_empty() {
            return;
        }
        self.walls.clear(proxies.len());
        self.unpushed.clear();
        self.unpushed.extend(
            broad_phase.listed.near_walls.iter().filter(|&&proxy| proxies[proxy as usize].solver_body == proxy),
        );
        self.constraints.warm_start(broad_phase, &mut self.shifts);
        self.hold_at_walls(mover, broad_phase);
        self.walls.relax(&mut self.shifts);
        self.walls.forget_depths();
        let still = scene.settings.tolerance / 16.0;
        while diagnostics.rounds < scene.settings.iterations && self.round(mover, broad_phase, diagnostics) > still {}
        self.walls.propagate_shock(&mut self.constraints, &mut self.shifts);
        self.follow_escapes(mover, broad_phase);
    }

    /// The solver bodies that were pushed near walls. Each must get there by way of the mover.
    pub fn near_walls(&self) -> &Bits {
        &self.near_walls
    }

    /// A solver body's net push.
    pub fn push(&self, solver_body: u32) -> D::Vector {
        self.shifts[solver_body as usize]
    }

    /// Replaces a solver body's push with the move that the walls allowed.
    pub fn set_push(&mut self, solver_body: u32, push: D::Vector) {
        self.shifts[solver_body as usize] = push;
    }

    /// The walls that held a solver body back.
    pub fn wall_contacts(&self, solver_body: u32) -> impl Iterator<Item = WallContact<D>> {
        self.walls.mets(solver_body)
    }

    /// Gives the largest change, or infinity if there are new pairs to look at.
    fn round(&mut self, mover: &mut Mover<D>, broad_phase: &mut BroadPhase<D>, diagnostics: &mut Diagnostics) -> f32 {
        diagnostics.rounds += 1;
        let tally = self.constraints.relax(mover.scene, broad_phase, &mut self.shifts);
        diagnostics.narrow_tests = diagnostics.narrow_tests.saturating_add(tally.tests);
        let largest = max(tally.largest_change, self.hold_at_walls(mover, broad_phase));
        if self.follow_escapes(mover, broad_phase) { f32::INFINITY } else { largest }
    }

    fn hold_at_walls(&mut self, mover: &mut Mover<D>, broad_phase: &BroadPhase<D>) -> f32 {
        let Solver { unpushed, walls, near_walls, shifts, .. } = self;
        let pushed = unpushed.iter().filter(|&&solver_body| !shifts[solver_body as usize].is_zero());
        prefetch(pushed.map(|&solver_body| {
            let (scene, proxy) = (mover.scene, &broad_phase.listed.proxies[solver_body as usize]);
            let body = proxy.tag.body as usize;
            scene.motions[body].first ^ scene.bodies[body].last ^ scene.proxies[proxy.collider as usize].layer
        }));
        unpushed.retain(|&solver_body| {
            let is_pushed = !shifts[solver_body as usize].is_zero();
            if is_pushed {
                walls.add(mover, broad_phase, solver_body);
                near_walls.set(solver_body, true);
            }
            !is_pushed
        });
        walls.relax(shifts)
    }

    /// Looks round again for the bodies that have been pushed past their margin. Says whether any had been.
    fn follow_escapes(&mut self, mover: &mut Mover<D>, broad_phase: &mut BroadPhase<D>) -> bool {
        let Solver { constraints, walls, near_walls, shifts, escaped, .. } = self;
        broad_phase.regather(mover.scene, shifts, escaped);
        for &solver_body in escaped.iter() {
            walls.add(mover, broad_phase, solver_body);
            near_walls.set(solver_body, true);
        }
        if !escaped.is_empty() {
            walls.relax(shifts);
            constraints.extend(mover.scene, broad_phase);
        }
        !escaped.is_empty()
    }

    /// Moves by its net push every body that has not slid there.
    pub fn apply(&self, proxies: &[AwakeProxy<D>], motions: &mut [Motion<D>], moved: &mut Bits, dt: f32) {
        if self.constraints.lists.constraints.is_empty() {
            return;
        }
        for (solver_body, (proxy, &shift)) in proxies.iter().zip(&self.shifts).enumerate() {
            if proxy.solver_body == solver_body as u32 && !self.near_walls.contains(solver_body as u32) {
                let motion = &mut motions[proxy.tag.body as usize];
                let position = clamped(motion.position + shift, limits::COORDINATE);
                if !moved.contains(proxy.tag.body) && position != motion.position {
                    moved.set(proxy.tag.body, true);
                }
                (motion.position, motion.slid) = (position, slowed(motion.slid, shift, dt));
            }
        }
    }
}
