//! Finding the pairs of awake colliders that may touch, now or after correction.

use std::ops::ControlFlow;

use super::Step;
use super::items::Items;
use super::pair::{Pair, SortedPairs, items_of, pair_of};
use super::strays::Strays;
use crate::geometry::{Separation, aligned, separation};
use crate::math::VectorOps;
use crate::share::Shared;
use crate::spatial::Grid;
use crate::store::ColliderFlags;
use crate::{Dim, Vector, World};

/// In an overcrowded step, the most neighbours that a collider meets in each row of cells.
pub(super) const CROWDED_RUN: usize = 8;

/// More pairs than this make a step overcrowded.
pub(super) fn pair_budget(colliders: usize) -> usize {
    colliders.saturating_mul(64).max(1 << 20)
}

#[derive(Default)]
pub(super) struct Crowd<D: Dim> {
    pub listed: Items<D>,
    listing: Shared<Items<D>>,
    /// The pairs last found, and how many have been in the whole step.
    pub pairs: Vec<Pair>,
    pub pair_count: usize,
    pub is_overcrowded: bool,
    pub grid: Grid<D>,
    shared: Shared<Vec<Pair>>,
    sorted: SortedPairs,
    sorting: Shared<SortedPairs>,
    pub strays: Strays<D>,
}

impl<D: Dim> Step<D> {
    pub(super) fn find_pairs(&mut self, world: &World<D>) {
        let (crowd, masks) = (&mut self.crowd, world.settings.masks);
        crowd.listed.fill(&mut crowd.listing, world, self.filters, &self.plights, self.dt);
        let (aloof, all_pair) = crowd.listed.sociability(masks);
        crowd.strays.clear();
        crowd.grid.rebuild(&crowd.listed.boxes, |index| {
            aloof.is_some_and(|aloof| crowd.listed.items[index].tag.filter == aloof)
        });
        for (longest_run, budget) in [(usize::MAX, pair_budget(crowd.listed.items.len())), (CROWDED_RUN, usize::MAX)] {
            crowd.pairs.clear();
            crowd.shared.run(crowd.listed.items.len(), &mut crowd.pairs, |places, pairs| {
                let _ = crowd.grid.pairs(places, longest_run, |a, b| {
                    if all_pair
                        || crowd.listed.items[a as usize].tag.pairs_with(&crowd.listed.items[b as usize].tag, masks)
                    {
                        pairs.push(pair_of(a, b));
                    }
                    if pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
            });
            if crowd.pairs.len() <= budget {
                break;
            }
            self.diagnostics.overcrowded = true;
        }
        crowd.is_overcrowded = self.diagnostics.overcrowded;
        crowd.sort_pairs();
    }
}

impl<D: Dim> Crowd<D> {
    /// Sorting makes the solver's order, and so every result, independent of the grid.
    fn sort_pairs(&mut self) {
        self.pair_count = self.pairs.len();
        if self.pairs.len() < 32 + self.listed.items.len() / 16 {
            return self.pairs.sort_unstable();
        }
        let (pairs, items) = (&self.pairs, self.listed.items.len());
        self.sorting.run(items, &mut self.sorted, |firsts, sorted| sorted.fill(pairs, firsts, items));
        std::mem::swap(&mut self.pairs, &mut self.sorted.pairs);
        // The two lists trade places, so each needs the room that either has needed.
        self.sorted.pairs.clear();
        self.sorted.pairs.reserve_exact(self.pairs.capacity());
    }

    /// How a pair stands, with the first item moved by `shift`.
    #[inline(always)]
    pub fn separation(&self, world: &World<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = items_of(pair).map(|index| &self.listed.items[index]);
        let a_is_older = || world.birth(a.collider) < world.birth(b.collider);
        if !(a.tag.flags | b.tag.flags).contains(ColliderFlags::GENERAL) {
            return aligned(
                &a.core.moved(shift),
                a.radius,
                &b.core,
                b.radius,
                || if a_is_older() { 1.0 } else { -1.0 },
            );
        }
        self.general_separation(world, pair, shift)
    }

    #[inline(never)]
    fn general_separation(&self, world: &World<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = items_of(pair).map(|index| &self.listed.items[index]);
        let a_is_older = || world.birth(a.collider) < world.birth(b.collider);
        let [of_a, of_b] = items_of(pair).map(|index| self.listed.shapes.get(index).and_then(Option::as_ref));
        // Age only settles ties, which need the two to be level on some axis.
        if let (Some(of_a), Some(of_b)) = (of_a, of_b)
            && D::Vector::all(|i| a.core.center()[i] + shift[i] != b.core.center()[i])
        {
            return separation(of_a, shift, of_b);
        }
        let range = self.listed.slacks[a.lead as usize]
            + self.listed.slacks[b.lead as usize]
            + 2.0 * world.settings.tolerance_in(&a.core.union(b.core));
        let (of_a, of_b) = (world.figure(a.collider), world.figure(b.collider));
        let found = if a_is_older() {
            of_a.separation(shift, &of_b, range)
        } else {
            of_b.separation(-shift, &of_a, range)
                .map(|found| Separation { point: found.point + shift, ..found.flipped() })
        };
        // No two parts are in range, so there is no plane to give.
        found.unwrap_or(Separation { gap: range, normal: D::Vector::ZERO, point: D::Vector::ZERO })
    }
}
