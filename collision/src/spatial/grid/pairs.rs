//! Finding all the pairs in the grid.

use std::ops::{ControlFlow, Range};

use super::{Grid, Level, Mixing};
use crate::base::{Dim, inlined};
use crate::geometry::ones;

const BATCH: usize = 128;

/// Up to four pairs: a box with those of `lanes` from `first` on, but for any from `end` on.
#[derive(Clone, Copy, Default)]
struct Found {
    of: u32,
    first: u32,
    end: u32,
    lanes: u32,
}

/// Roughly the work of looking up every box of one level in another.
fn cost<D: Dim>(from: &Level<D>, among: &Level<D>) -> f32 {
    from.boxes.len() as f32 * among.search_cost(from.size)
}

impl<D: Dim> Grid<D> {
    /// Reports, by their places in the order given, the overlapping pairs that begin with a box of `places` in the
    /// sorted order. Over all places, that is each pair once. Each run of boxes is cut short at `longest_run`.
    pub fn pairs(
        &self,
        places: Range<usize>,
        longest_run: usize,
        mut report: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (index, level) in self.levels.iter().enumerate() {
            let places = places.start.max(level.boxes.start)..places.end.min(level.boxes.end);
            if level.mixing != Mixing::Aloof {
                self.pairs_within(level, places.clone(), longest_run, &mut report)?;
            }
            for (other_index, other) in self.levels.iter().enumerate() {
                let (ours, theirs) = ((cost(level, other), index), (cost(other, level), other_index));
                if ours < theirs && level.mixing.allows(other.mixing) {
                    for place in places.clone() {
                        self.search(other, &self.sorted().get(place), longest_run, &mut |found| {
                            report(self.given[place], found)
                        })?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The same for all places. One copy of the search serves the callers that are seldom in a hurry.
    #[inline(never)]
    pub fn all_pairs(
        &self,
        longest_run: usize,
        report: &mut dyn FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.pairs(0..self.given.len(), longest_run, report)
    }

    fn pairs_within(
        &self,
        level: &Level<D>,
        places: Range<usize>,
        longest_run: usize,
        report: &mut impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [_, row, layer] = level.strides;
        let rows_ahead = [row, layer.wrapping_sub(row), layer, layer + row];
        let rows_ahead = &rows_ahead[..if D::N == 2 { 1 } else { 4 }];
        let farthest = rows_ahead[rows_ahead.len() - 1] + 2;
        let (sorted, mut batch, mut filled) = (self.sorted(), [Found::default(); BATCH], 0);
        let starts = &self.starts[level.table..];
        for (of, &cell) in (places.start as u32..).zip(self.sorted_cells.get(places).unwrap_or_default()) {
            let (region, cell) = (sorted.get(of as usize), cell - level.table as u32);
            // Whether boxes overlap is a coin toss, so every result is written and only the count depends on it.
            let mut test = inlined(
                #[inline(always)]
                |start: u32, end: u32| {
                    let mut first = start;
                    loop {
                        let lanes = sorted.overlapping(&region, first as usize);
                        batch[filled % BATCH] = Found { of, first, end, lanes };
                        filled += usize::from(lanes != 0);
                        if filled == BATCH {
                            self.report_batch(&batch, report)?;
                            filled = 0;
                        }
                        first += 4;
                        if first >= end || (first - start) as usize >= longest_run {
                            return ControlFlow::Continue(());
                        }
                    }
                },
            );
            if cell + farthest < level.wrap {
                test(of + 1, starts[cell as usize + 2])?;
                for &row in rows_ahead {
                    test(starts[(cell + row - 1) as usize], starts[(cell + row - 1) as usize + 3])?;
                }
                continue;
            }
            if level.wrap == 0 {
                test(of + 1, level.boxes.end as u32)?;
                continue;
            }
            let (own, wrapped) = self.runs(level, cell, 2);
            let ahead = rows_ahead.iter().map(|row| self.runs(level, (cell + row - 1) & level.wrap, 3));
            for run in [(of as usize + 1..own.end, wrapped)].into_iter().chain(ahead).flat_map(<[_; 2]>::from) {
                test(run.start as u32, run.end as u32)?;
            }
        }
        self.report_batch(&batch[..filled], report)
    }

    #[inline(never)]
    fn report_batch(&self, batch: &[Found], report: &mut impl FnMut(u32, u32) -> ControlFlow<()>) -> ControlFlow<()> {
        for &Found { of, first, end, lanes } in batch {
            for other in ones(lanes.into()).map(|lane| first as usize + lane).take_while(|&other| other < end as usize)
            {
                report(self.given[of as usize], self.given[other])?;
            }
        }
        ControlFlow::Continue(())
    }
}
