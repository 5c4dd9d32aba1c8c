//! A step: advance, sweep, correct and report, one module to a phase.

mod advance;
mod correct;
mod corridor;
mod crew;
mod edited_cells;
mod integrate;
mod look_ahead;
mod newcomers;
mod pushed;
mod report;
mod riders;
mod standstills;
mod swept;
mod travellers;

use std::mem::{ManuallyDrop, take};

use crate::base::threads::with_threads_ready;
use crate::base::{Bits, Dim, Result, limits};
use crate::broad_phase::{BroadPhase, WallFlags};
use crate::contacts::PairRecord;
use crate::mover::{Buffers, Move, Mover};
use crate::scene::{QueryFilter, Scene};
use crate::solver::Solver;
use crate::types::Diagnostics;

/// What the phases of a step hand on to each other. It is kept for its memory, so a steady step allocates nothing.
#[derive(Default)]
struct Step<D: Dim> {
    dt: f32,
    diagnostics: Diagnostics,
    /// Sorted by body.
    moves: Vec<Move<D>>,
    looks_ahead: bool,
    /// The bits of all awake colliders' layers and masks.
    filters: (u32, u32),
    integrated: Vec<integrate::Integrated>,
    /// The bodies that need more than adding their velocity.
    near_walls: Vec<u32>,
    travellers: travellers::Travellers<D>,
    crew: crew::Crew<D>,
    standstills: standstills::StandstillCache<D>,
    paths: swept::Paths<D>,
    sweeps: swept::Sweeps<D>,
    broad_phase: BroadPhase<D>,
    solver: Solver<D>,
    /// The solver bodies that were pushed near walls, and their bodies.
    pushed: Vec<(u32, u32)>,
    redone: Bits,
    riders: Vec<riders::Rider<D>>,
    /// Riders, and how far each is to follow its ground.
    shifts: Vec<(u32, D::Vector)>,
    /// Contacts between the crowd's colliders, sorted. All others are among the travellers' findings.
    pairs: Vec<PairRecord<D>>,
    sorted_cells: Vec<crate::contacts::CellRecord<D>>,
}

/// A world's memory for stepping. A clone starts with none.
#[derive(Default)]
pub(crate) struct Scratch<D: Dim>(ManuallyDrop<Option<Box<Step<D>>>>);

/// Otherwise each crate that drops a world has its own copy of the code that frees all the lists.
impl<D: Dim> Drop for Scratch<D> {
    #[inline(never)]
    fn drop(&mut self) {
        *self.0 = None;
    }
}

impl<D: Dim> Clone for Scratch<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<D: Dim> Scratch<D> {
    #[inline(never)]
    fn step(&mut self) -> &mut Step<D> {
        self.0.get_or_insert_default()
    }

    pub fn take_buffers(&mut self) -> Box<Buffers<D>> {
        self.step().travellers.take_buffers()
    }

    pub fn return_buffers(&mut self, buffers: Box<Buffers<D>>) {
        self.step().travellers.buffers = Some(buffers);
    }
}

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn step(&mut self, dt: f32, scratch: &mut Scratch<D>) -> Diagnostics {
        let step = scratch.step();
        if !self.collider_targets.is_empty() {
            self.begin_travels();
        }
        step.begin(self, dt);
        with_threads_ready(self.movers.members().len(), || step.run(self));
        step.travellers.buffers().end_step(self);
        step.crew.end_step(self);

        let narrow_tests = step.diagnostics.narrow_tests.saturating_add(take(&mut step.travellers.narrow_tests));
        let diagnostics = Diagnostics { narrow_tests, ..step.diagnostics };
        self.end_step(diagnostics, scratch);
        if cfg!(debug_assertions) {
            self.validate();
        }
        diagnostics
    }

    fn end_step(&mut self, diagnostics: Diagnostics, scratch: &mut Scratch<D>) {
        self.teleported.clear();
        self.travels.clear();
        self.note_moves();
        // An overcrowded step missed contacts, which sleep would go on missing.
        let Some(idle) = (!diagnostics.overcrowded).then(|| self.settle()).flatten() else { return };
        if self.is_most_of_the_awake(&idle) {
            // Later steps need far less memory than this one did. The sleepers' tree can have it.
            *scratch = Scratch::default();
            self.shrink();
        }
        self.put_to_sleep(&idle);
    }

    /// Refuses a step in which a collider would have to look at too many cells.
    pub fn check_footprints(&self) -> Result<()> {
        let most = self.terrains.most_cells_under(self.widest + 2.0 * self.settings.tolerance);
        if most <= limits::CELLS_UNDER_SHAPE as f32 && !self.terrains.any_is_blurred() {
            return Ok(());
        }
        self.walls.members().iter().chain(self.movers.members().iter()).try_for_each(|collider| {
            let proxy = &self.proxies[collider as usize];
            self.check_footprint(
                &self.bounds_of(collider),
                &QueryFilter { filter: (proxy.layer, proxy.mask), ..QueryFilter::nobody() },
            )
        })
    }
}

impl<D: Dim> Step<D> {
    fn begin(&mut self, scene: &mut Scene<D>, dt: f32) {
        // First, since it may wake sleepers.
        self.moves.clear();
        scene.move_terrains(dt, |index, from, to| self.moves.push(Move::of_terrain(index, from, to)));
        scene.contacts.begin_step(&mut scene.proxies);
        scene.body_slots.begin_step();
        scene.collider_slots.begin_step();
        scene.colliders_stepped = scene.colliders_made;
        scene.holding.clear();
        (self.dt, self.diagnostics, self.filters) = (dt, Diagnostics::default(), (0, 0));
        self.settle_newcomers(scene);
        let WallFlags { near_walls, buried } = &mut self.broad_phase.wall_flags;
        for set in [&mut scene.moved, near_walls, buried] {
            set.clear();
            set.reserve(scene.motions.len());
        }
        self.broad_phase.entries.want(!(scene.swept.is_empty() && scene.characters.is_empty()), scene.motions.len());
        self.looks_ahead = scene.check_free_spaces();
    }

    #[cfg_attr(feature = "parallel", inline(never))]
    fn run(&mut self, scene: &mut Scene<D>) {
        self.advance(scene);
        self.sweep(scene);
        self.broad_phase.shapes.cache.forget(&mut scene.reshaped);
        self.correct(scene);
        self.revisit_edited_cells(scene);
        self.report(scene);
    }

    /// Lends out a mover, which holds the step's moves meanwhile.
    #[inline(never)]
    fn among_walls(&mut self, scene: &Scene<D>, run: &mut dyn FnMut(&mut Self, &mut Mover<D>)) {
        let (moves, squeezed) = (take(&mut self.moves), take(&mut self.crew.squeezed));
        let surroundings = (scene, &moves[..], self.dt);
        crew::lend_mover(self, |step| &mut step.travellers, surroundings, &squeezed, run);
        (self.moves, self.crew.squeezed) = (moves, squeezed);
    }
}

/// The bits of two layers and masks together.
#[inline(always)]
fn either(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
    (a.0 | b.0, a.1 | b.1)
}
