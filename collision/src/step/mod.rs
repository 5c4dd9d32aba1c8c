//! A step, one module to a phase.

mod advance;
mod brace;
mod broad;
mod correct;
mod drift;
mod items;
mod journey;
mod pair;
mod passage;
mod report;
mod rounds;
mod rows;
mod strays;
mod swept;

pub(crate) use journey::Journey;

use crate::contacts::PairRecord;
use crate::math::{Aabb, VectorOps};
use crate::walls::{Buffers, Findings, Move, Seeker, Surroundings};
use crate::{Call, Diagnostics, Dim, Result, Vector, World, check, limits};

/// What the phases of a step hand on to each other. It is kept for its memory, so a steady step allocates nothing.
#[derive(Default)]
struct Step<D: Dim> {
    dt: f32,
    diagnostics: Diagnostics,
    buffers: Buffers<D>,
    /// Sorted by body.
    moves: Vec<Move<D>>,
    plights: items::Plights,
    has_characters: bool,
    looks_ahead: bool,
    /// The bits of all awake colliders' layers and masks.
    filters: (u32, u32),
    drifted: Vec<drift::Drifted>,
    travellers: advance::Travellers<D>,
    paths: passage::Paths<D>,
    sweeps: swept::Sweeps<D>,
    crowd: broad::Crowd<D>,
    solver: correct::Solver<D>,
    /// Contacts between the crowd's colliders, sorted, and all other contacts.
    pairs: Vec<PairRecord<D>>,
    shared_pairs: crate::share::Shared<Vec<PairRecord<D>>>,
    findings: Findings<D>,
    sorted_cells: Vec<crate::contacts::CellRecord<D>>,
}

/// A world's memory for stepping. A clone starts with none.
#[derive(Default)]
pub(crate) struct Scratch<D: Dim>(Option<Box<Step<D>>>);

impl<D: Dim> Clone for Scratch<D> {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl<D: Dim> Scratch<D> {
    pub fn take_buffers(&mut self) -> Buffers<D> {
        std::mem::take(&mut self.0.get_or_insert_default().buffers)
    }

    pub fn return_buffers(&mut self, buffers: Buffers<D>) {
        self.0.get_or_insert_default().buffers = buffers;
    }
}

impl<D: Dim> World<D> {
    /// Moves every body by `dt` seconds, pushes solids apart, and replaces the last step's events with its own.
    #[inline(never)]
    pub fn step(&mut self, dt: f32) -> Result<Diagnostics> {
        let dt = check::distance("dt", dt)?.abs();
        self.check_footprints()?;
        self.record(|| Call::Step { dt });
        let mut step = self.scratch.0.take().unwrap_or_default();

        step.begin(self, dt);
        step.advance(self);
        step.sweep(self);
        step.find_pairs(self);
        step.correct(self);
        step.report(self);

        let diagnostics = step.diagnostics;
        self.scratch.0 = Some(step);
        self.end_step(diagnostics);
        Ok(diagnostics)
    }

    fn check_footprints(&self) -> Result<()> {
        let widest = Aabb::point(D::Vector::ZERO).swept(D::Vector::splat(self.widest + 2.0 * self.settings.tolerance));
        // The margin allows for a box that straddles one more cell on each axis.
        if self
            .terrains
            .iter()
            .all(|terrain| terrain.span(&widest.moved(terrain.origin)).count() <= limits::CELLS_UNDER_SHAPE / 8)
        {
            return Ok(());
        }
        self.walls.members().iter().chain(self.movers.members().iter()).try_for_each(|collider| {
            let proxy = &self.proxies[collider as usize];
            self.check_footprint(
                &self.bounds_of(collider),
                &Seeker { filter: (proxy.layer, proxy.mask), ..Seeker::nobody() },
            )
        })
    }

    fn end_step(&mut self, diagnostics: Diagnostics) {
        self.teleported.clear();
        self.walls.forget_tree();
        self.movers.forget_tree();
        // An overcrowded step missed contacts, which sleep would go on missing.
        let asleep = if diagnostics.overcrowded { 0 } else { self.settle() };
        // A level has loaded, and later steps need far less memory than this one did.
        if asleep > 1024 + 4 * (self.walls.members().len() + self.movers.members().len()) {
            self.scratch = Scratch::default();
            self.walls.shrink();
            self.clearings.all.shrink_to(self.motions.len() + 1024);
            self.motions.shrink_to(self.motions.len() + 1024);
            self.bodies.shrink_to(self.bodies.len() + 1024);
            self.proxies.shrink_to(self.proxies.len() + 1024);
            self.colliders.shrink_to(self.colliders.len() + 1024);
        }
    }
}

impl<D: Dim> Step<D> {
    fn begin(&mut self, world: &mut World<D>, dt: f32) {
        world.contacts.begin_step(&mut world.proxies);
        world.body_slots.begin_step();
        world.collider_slots.begin_step();
        world.stepped_births = world.births;
        world.moved.clear();
        for set in [&mut world.moved, &mut self.plights.near_walls, &mut self.plights.buried] {
            set.clear();
            set.reserve(world.motions.len());
        }
        self.moves.clear();
        self.buffers.keep();
        self.looks_ahead =
            world.clearings.begin_step(world.motions.len(), world.dynamic.iter().chain(world.awake_fixed.iter()));
        (self.dt, self.diagnostics, self.filters) = (dt, Diagnostics::default(), (0, 0));
    }

    /// Lends out a way to move bodies among the walls.
    fn among_walls<'w>(&mut self, world: &'w World<D>, run: impl FnOnce(&mut Self, &mut Surroundings<'w, D>)) {
        let mut around = Surroundings::new(world, std::mem::take(&mut self.buffers));
        run(self, &mut around);
        self.diagnostics.narrow_tests = self.diagnostics.narrow_tests.saturating_add(around.narrow_tests);
        self.buffers = around.into_buffers();
    }
}

/// A motion cut short where it would leave the range of coordinates.
#[inline]
pub(crate) fn within_world<V: Vector>(from: V, motion: V) -> V {
    if (from + motion).within(limits::COORDINATE) {
        return motion;
    }
    let room =
        |i: usize| if motion[i] == 0.0 { 1.0 } else { (limits::COORDINATE.copysign(motion[i]) - from[i]) / motion[i] };
    motion * V::from_fn(room).smallest().clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn clamped<V: Vector>(vector: V, limit: f32) -> V {
    vector.min(V::splat(limit)).max(V::splat(-limit))
}

/// The velocity that makes a motion in a step.
pub(crate) fn velocity_for<V: Vector>(motion: V, dt: f32) -> V {
    if dt > 0.0 { clamped(motion / dt, limits::SPEED) } else { V::ZERO }
}
