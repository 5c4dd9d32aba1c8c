//! Projected Gauss-Seidel on positions, warm-started from the last step. Walls are planes.
//!
//! 1. Each solid pair becomes a contact (`narrow_phase`, `pair_tests`, `contacts`) that starts with its last push
//!    (`warm_start`). Some need a better plane than the shortest way out (`deep`, `tangles`).
//! 2. Bodies under a heavy load are steadied (`loads`, `stacks`, `drift`), and those with no room are parted slowly
//!    (`squeeze`).
//! 3. Rounds solve the contacts, four at a time (`batch`, `schedule`, `blocks`), and then the `walls`. Between rounds,
//!    new contacts are found for bodies that were pushed past their margin, and for `concave` shapes.
//! 4. Rows and stacks that end at a wall are made flush (`shock`).
//!
//! The solver moves nothing: it finds each body's net push, which the step then applies. A solver body is a body's
//! first proxy in the broad phase.

mod batch;
mod blocks;
mod concave;
mod contacts;
mod deep;
mod drift;
mod islands;
mod loads;
mod narrow_phase;
mod pair_tests;
mod report;
mod schedule;
mod shock;
mod shove;
mod squeeze;
mod stacks;
mod tangles;
mod union_find;
mod walls;
mod warm_start;

use batch::Round;
use blocks::Blocks;
use concave::ConcavePairs;
use deep::Coincident;
use islands::Islands;
use loads::Loads;
use narrow_phase::NarrowPhase;
pub(crate) use pair_tests::shares_by_mass;
use shock::Shock;
use squeeze::Squeezed;
use tangles::Tangles;
pub(crate) use walls::{NewWalls, Walls};

use crate::base::threads::Shared;
use crate::base::{Bits, Dim, Vector, VectorOps, Wide, clamped, limits, slowed};
use crate::broad_phase::{BroadPhase, Proxies};
use crate::contacts::PairRecord;
use crate::mover::WallContact;
use crate::scene::Scene;
use crate::store::Motion;
use crate::types::Diagnostics;

/// The smallest change that a round makes, in tolerances.
const LEAST_CHANGE: f32 = 1.0 / 16.0;
/// The first round overshoots while it shares out the warm start, so a body may then be this many margins away. Most
/// are back within one after the next.
const OVERSHOOT: f32 = 2.0;
/// How often shock propagation may go on after it has pushed a chain into bodies or walls that were not known.
const MOST_SHOCKS: usize = 16;

/// What a solve works on.
pub(crate) struct Problem<'a, D: Dim> {
    pub scene: &'a Scene<D>,
    pub broad_phase: &'a mut BroadPhase<D>,
    pub add_walls: AddWalls<'a, D>,
    /// Bodies, and how far moving walls have driven them in this step.
    pub shoves: &'a [(u32, D::Vector)],
}

/// Adds constraints for the walls within the margins of some solver bodies.
type AddWalls<'a, D> = &'a mut dyn FnMut(&mut Walls<D>, &BroadPhase<D>, &[u32]);

#[derive(Default)]
pub(crate) struct Solver<D: Dim> {
    narrow_phase: NarrowPhase<D>,
    /// How many contacts are in order. The rest were found later.
    in_order: usize,
    /// By solver body: how far it has been pushed.
    shifts: Vec<D::Vector>,
    least_change: f32,
    coincident: Coincident,
    tangles: Tangles<D>,
    islands: Islands,
    loads: Loads<D>,
    squeezed: Squeezed,
    blocks: Blocks<D>,
    concave: ConcavePairs<D>,
    walls: Walls<D>,
    shock: Shock<D>,
    /// The solver bodies near walls that have not been pushed yet, and so need no wall constraints.
    unpushed: Vec<u32>,
    /// Those that have just left that list.
    pushed: Vec<u32>,
    escaped: Vec<u32>,
    /// By body.
    maybe_near_walls: Bits,
    shared_narrow_phase: Shared<NarrowPhase<D>>,
    shared_unpushed: Shared<Vec<u32>>,
    shared_records: Shared<Vec<PairRecord<D>>>,
}

impl<D: Dim> Solver<D> {
    pub fn solve(&mut self, problem: &mut Problem<D>, diagnostics: &mut Diagnostics) {
        self.begin(problem.scene, problem.broad_phase);
        if self.narrow_phase.contacts.is_empty() {
            return;
        }
        self.list_unpushed(problem.broad_phase);
        self.prepare(problem.scene, problem.broad_phase, problem.shoves);
        self.find_walls(problem);
        self.walls.relax(0, self.least_change, &mut self.shifts);
        self.walls.forget_depths();
        while diagnostics.rounds < problem.scene.settings.iterations && self.round(problem, diagnostics) {}
        self.blocks.store(&mut self.narrow_phase.contacts, &mut self.shifts);
        self.squeezed.restore(&mut self.narrow_phase.contacts);
        if !self.loads.is_empty() {
            self.loads.hold(&problem.broad_phase.listed.proxies, &self.walls);
        }
        for _ in 0..MOST_SHOCKS {
            if !self.propagate_shock(problem) {
                break;
            }
        }
        if problem.broad_phase.has_concave() {
            self.concave.join(&mut self.narrow_phase.contacts, &self.shifts);
        }
    }

    /// The solver bodies that were pushed near walls. Each must get there by way of the mover.
    pub fn sliding(&self) -> &Bits {
        &self.walls.sliding
    }

    /// The solver bodies in a chain that has no room between the walls at its two ends.
    pub fn jammed(&self) -> &Bits {
        &self.shock.jammed
    }

    /// A solver body's net push.
    pub fn push(&self, solver_body: u32) -> D::Vector {
        self.shifts[solver_body as usize]
    }

    /// Replaces a solver body's push with the move that the walls allowed.
    pub fn set_push(&mut self, solver_body: u32, push: D::Vector) {
        self.shifts[solver_body as usize] = push;
    }

    /// Adds to a solver body's push, which it then makes by way of the mover.
    pub fn add_push(&mut self, solver_body: u32, push: D::Vector) {
        self.shifts[solver_body as usize] += push;
        self.walls.sliding.set(solver_body, true);
    }

    /// The walls that held a solver body back.
    pub fn wall_contacts(&self, solver_body: u32) -> impl Iterator<Item = &WallContact<D>> {
        self.walls.contacts(solver_body)
    }

    fn begin(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>) {
        let listed = &broad_phase.listed;
        self.shifts.clear();
        self.shifts.resize(listed.proxies.len(), D::Vector::ZERO);
        self.least_change = LEAST_CHANGE * scene.settings.tolerance;
        self.loads.clear();
        self.concave.clear();
        self.tangles.clear();
        self.walls.clear(listed.proxies.len());
        self.shock.clear();
        self.narrow_phase.begin(&mut self.shared_narrow_phase, scene, broad_phase);
        self.in_order = self.narrow_phase.contacts.len();
    }

    fn list_unpushed(&mut self, BroadPhase { listed, wall_flags, .. }: &BroadPhase<D>) {
        let mut near_walls = &wall_flags.near_walls;
        // The flags tell only of walls within the usual margins.
        if !listed.widened.is_empty() {
            let widened = listed.widened.iter().map(|solver_body| listed.proxies[solver_body as usize].tag.body);
            self.maybe_near_walls.clear();
            near_walls.words().for_each(|index| self.maybe_near_walls.set_word(index, near_walls.word(index)));
            widened.for_each(|body| self.maybe_near_walls.set(body, true));
            near_walls = &self.maybe_near_walls;
        }
        let proxies = if near_walls.is_empty() { &[] } else { &listed.proxies[..] };
        self.shared_unpushed.run(proxies.len(), &mut self.unpushed, |stretch, unpushed| {
            // Whether a body is near walls is a coin toss, so it is listed and then perhaps taken back.
            unpushed.resize(stretch.len(), 0);
            let (list, mut count) = (&mut unpushed[..], 0);
            for (proxy, index) in proxies[stretch.clone()].iter().zip(stretch.start as u32..) {
                list[count] = index;
                count += usize::from(near_walls.contains(proxy.tag.body) & (proxy.solver_body == index));
            }
            unpushed.truncate(count);
        });
    }

    /// Readies the contacts for the rounds, and applies the pushes that they start with.
    fn prepare(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, shoves: &[(u32, D::Vector)]) {
        let NarrowPhase { contacts, any_deep, recalled, .. } = &mut self.narrow_phase;
        if *any_deep {
            deep::keep_sides(scene, broad_phase, contacts);
            self.coincident.spread(scene, broad_phase, contacts);
        }
        if recalled.any_idle {
            self.islands.release_idle(scene, contacts, broad_phase, recalled.any_squeezed);
        }
        if (*any_deep || recalled.any_squeezed) && (broad_phase.listed.has_followers() || broad_phase.has_concave()) {
            self.tangles.find(scene, broad_phase, contacts);
            self.tangles.undo(scene, broad_phase, contacts, 0);
        }
        if broad_phase.has_concave() {
            self.concave.warm_start(scene, broad_phase, &mut self.narrow_phase);
        }
        let NarrowPhase { contacts, recalled, .. } = &mut self.narrow_phase;
        if !recalled.loaded.is_empty() {
            self.loads.weigh(scene, broad_phase, contacts, &recalled.loaded, shoves, &mut self.shifts);
            if recalled.any_squeezed {
                self.squeezed.soften(&mut contacts[..self.in_order], &scene.contacts.pairs.live, &self.loads);
            }
        }
        self.blocks.begin(&broad_phase.listed.colliders, &self.loads, contacts, self.in_order, &mut self.shifts);
    }

    /// Says whether another round has anything to do.
    fn round(&mut self, problem: &mut Problem<D>, diagnostics: &mut Diagnostics) -> bool {
        let (scene, known) = (problem.scene, self.narrow_phase.contacts.len());
        let round = Round { scene, broad_phase: problem.broad_phase, least_change: self.least_change };
        let tally = self.blocks.relax(&round, &self.loads, &mut self.narrow_phase.contacts, &mut self.shifts);
        self.find_walls(problem);
        let has_changed = self.walls.relax(0, self.least_change, &mut self.shifts) | tally.has_changed;
        let is_early = diagnostics.rounds == 0 && scene.settings.iterations > 2;
        let has_escapes = self.follow_escapes(problem, if is_early { OVERSHOOT } else { 1.0 });
        let tests = match problem.broad_phase.has_concave() {
            true => self.concave.add_planes(scene, problem.broad_phase, &mut self.narrow_phase.contacts, &self.shifts),
            false => 0,
        };
        diagnostics.rounds += 1;
        diagnostics.narrow_tests = diagnostics.narrow_tests.saturating_add(tally.tests + tests);
        has_changed || has_escapes || self.narrow_phase.contacts.len() > known
    }

    /// Says whether it pushed a body into the reach of something new.
    fn propagate_shock(&mut self, problem: &mut Problem<D>) -> bool {
        let (contacts, walls) = (self.narrow_phase.contacts.len(), self.walls.len());
        if self.shock.propagate(problem, &self.walls, &mut self.narrow_phase.contacts, &mut self.shifts) {
            self.find_walls(problem);
            self.walls.relax(walls, self.least_change, &mut self.shifts);
            self.follow_escapes(problem, 1.0);
        }
        let (all, has_new) =
            (&self.narrow_phase.contacts, self.narrow_phase.contacts.len() > contacts || self.walls.len() > walls);
        if has_new {
            let bodies = all[contacts..].iter().flat_map(|contact| contact.bodies);
            self.shock.resume_at(bodies.chain(self.walls.bodies_from(walls)), all);
        }
        has_new
    }

    /// Adds wall constraints for the bodies that have been pushed for the first time.
    fn find_walls(&mut self, problem: &mut Problem<D>) {
        let Solver { unpushed, pushed, walls, shifts, .. } = self;
        // After the first round, there are seldom any.
        if unpushed.iter().all(|&solver_body| shifts[solver_body as usize].is_zero()) {
            return;
        }
        let mut go = 0;
        pushed.resize(unpushed.capacity(), 0);
        let (all, pushed, shifts) = (&mut unpushed[..], &mut pushed[..], &shifts[..]);
        for index in 0..all.len() {
            let (solver_body, is_pushed) = (all[index], !shifts[all[index] as usize].is_zero());
            (all[index - go], pushed[go]) = (solver_body, solver_body);
            go += usize::from(is_pushed);
        }
        unpushed.truncate(unpushed.len() - go);
        (problem.add_walls)(walls, problem.broad_phase, &pushed[..go]);
    }

    /// Looks round again for the bodies that have been pushed past so many times their margin. Says whether any had
    /// been pushed past it at all.
    fn follow_escapes(&mut self, problem: &mut Problem<D>, times: f32) -> bool {
        let Problem { scene, broad_phase, add_walls, .. } = problem;
        broad_phase.find_escaped(&self.shifts, &mut self.escaped);
        let has_escapes = !self.escaped.is_empty();
        if times > 1.0 {
            let margins = &broad_phase.listed.margins;
            self.escaped.retain(|&body| self.shifts[body as usize].length() > times * margins[body as usize]);
        }
        if self.escaped.is_empty() {
            return has_escapes;
        }
        broad_phase.enlarge(scene, &self.shifts, &self.escaped);
        let known = self.walls.len();
        add_walls(&mut self.walls, broad_phase, &self.escaped);
        self.walls.relax(known, self.least_change, &mut self.shifts);
        let known = self.narrow_phase.contacts.len();
        self.narrow_phase.extend(scene, broad_phase);
        self.tangles.undo(scene, broad_phase, &mut self.narrow_phase.contacts, known);
        true
    }

    /// Moves by its net push every body that has not slid there.
    pub fn apply(&self, listed: &Proxies<D>, motions: &mut [Motion<D>], moved: &mut Bits, dt: f32) {
        let proxies = &listed.proxies[..];
        listed.store_long_pushes(&self.shifts, &self.loads.bodies, motions, dt);
        if self.narrow_phase.contacts.is_empty() {
            return;
        }
        self.loads.store(proxies, motions);
        for (word, shifts) in self.shifts.chunks(64).enumerate() {
            let pushed = Wide::<D>::longer_than(shifts, &[0.0; 64]);
            for solver_body in Bits::slots_of(word, pushed & !self.walls.sliding.word(word)) {
                let (body, shift) = (proxies[solver_body as usize].tag.body, self.shifts[solver_body as usize]);
                let motion = &mut motions[body as usize];
                let position = clamped(motion.position + shift, limits::COORDINATE);
                if !moved.contains(body) && position != motion.position {
                    moved.set(body, true);
                }
                (motion.position, motion.slid) = (position, slowed(motion.slid, shift, dt));
            }
        }
    }
}
