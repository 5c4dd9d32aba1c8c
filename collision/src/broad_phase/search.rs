//! Finding pairs of boxes afresh, with a grid.

use std::ops::ControlFlow;

use super::filter::PairFilter;
use super::pair::{Pair, SortedPairs, pair_of, up_to};
use crate::base::threads::Shared;
use crate::base::{Aabb, Dim};
use crate::spatial::Grid;

#[derive(Default)]
pub(super) struct Search<D: Dim> {
    pub grid: Grid<D>,
    searching: Shared<Vec<Pair>>,
    sorted: SortedPairs,
    sorting: Shared<SortedPairs>,
}

impl<D: Dim> Search<D> {
    /// Lists in order the pairs of boxes that overlap and pass a filter. It stops if they are too many.
    #[inline(never)]
    pub fn find(
        &mut self,
        boxes: &[Aabb<D>],
        filter: PairFilter<D>,
        most: usize,
        pairs: &mut Vec<Pair>,
    ) -> ControlFlow<()> {
        self.rebuild(boxes, filter);
        pairs.clear();
        if filter.passes_all && self.grid.surely_has_more_pairs(most) {
            return ControlFlow::Break(());
        }
        self.searching.run(boxes.len(), pairs, |places, pairs| {
            let _ = self.grid.pairs(
                places,
                usize::MAX,
                #[inline(always)]
                |a, b| {
                    if filter.passes([a as usize, b as usize]) {
                        pairs.push(pair_of(a, b));
                    }
                    up_to(most, pairs)
                },
            );
        });
        up_to(most, pairs)?;
        self.sort(pairs, boxes.len());
        ControlFlow::Continue(())
    }

    pub fn rebuild(&mut self, boxes: &[Aabb<D>], filter: PairFilter<D>) {
        match filter.mixing() {
            Some(mixing) => self.grid.rebuild(boxes, Some(&mixing)),
            None => self.grid.rebuild(boxes, None),
        }
    }

    /// Sorting makes the solver's order, and so every result, independent of the grid.
    pub fn sort(&mut self, pairs: &mut Vec<Pair>, boxes: usize) {
        if pairs.len() < 32 + boxes / 16 {
            return pairs.sort_unstable();
        }
        self.sorting.run(boxes, &mut self.sorted, |firsts, sorted| sorted.fill(pairs, firsts, boxes));
        std::mem::swap(pairs, &mut self.sorted.pairs);
        // The two lists trade places, so each needs the room that either has needed.
        self.sorted.pairs.clear();
        self.sorted.pairs.reserve_exact(pairs.capacity());
    }
}
