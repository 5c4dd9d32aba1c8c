//! Sharing the moves among walls between threads.

use super::travellers::Travellers;
use crate::base::Dim;
use crate::base::threads::Shared;
use crate::mover::{Move, Mover, Squeezed};
use crate::scene::Scene;

/// The world, the step's moves so far, and its length.
type Surroundings<'w, D> = (&'w Scene<D>, &'w [Move<D>], f32);

/// Runs something with a mover that has the memory of the `owner`'s travellers, and adds its tests to theirs.
#[inline(always)]
pub(super) fn lend_mover<D: Dim, T>(
    owner: &mut T,
    travellers: impl Fn(&mut T) -> &mut Travellers<D>,
    (scene, moves, dt): Surroundings<D>,
    squeezed: &Squeezed<D>,
    run: impl FnOnce(&mut T, &mut Mover<D>),
) {
    let mut buffers = travellers(owner).take_buffers();
    let mut mover = Mover::new(scene, moves, dt, &mut buffers);
    mover.squeezed_before = Some(squeezed);
    run(owner, &mut mover);
    travellers(owner).add_tests(mover.narrow_tests);
    drop(mover);
    travellers(owner).buffers = Some(buffers);
}

/// The threads that share the moves.
#[derive(Default)]
pub(super) struct Crew<D: Dim> {
    helpers: Shared<Travellers<D>>,
    /// The step's soft contacts up to the last run, which every mover reads.
    pub squeezed: Squeezed<D>,
}

impl<D: Dim> Crew<D> {
    /// Hands out items a few at a time, with a mover. Items share no body.
    #[inline]
    pub fn run<T: Sync>(
        &mut self,
        travellers: &mut Travellers<D>,
        surroundings: Surroundings<D>,
        items: &[T],
        work: impl Fn(&mut Travellers<D>, &mut Mover<D>, &[T]) + Sync,
    ) {
        /// A move, in tests of two balls.
        const COST: usize = 16;
        if items.is_empty() {
            return;
        }
        self.squeezed.append(travellers.buffers().squeezed());
        self.helpers.run_costly(items.len(), COST, travellers, |stretch, travellers| {
            lend_mover(
                travellers,
                |own| own,
                surroundings,
                &self.squeezed,
                |travellers, mover| {
                    items[stretch].chunks(32).for_each(|few| work(travellers, mover, few));
                },
            );
        });
    }

    pub fn end_step(&mut self, scene: &Scene<D>) {
        self.squeezed.clear();
        self.helpers.each_mut().for_each(|travellers| travellers.buffers().end_step(scene));
    }
}
