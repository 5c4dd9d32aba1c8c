//! Looking boxes up in the grid, four at a time.

use std::ops::{ControlFlow, Range};

use wide::f32x4;

use super::{Grid, Level};
use crate::base::{Aabb, Dim, Vector, inlined};

/// Up to four pairs: a box with those of `lanes` from `first` on.
#[derive(Clone, Copy, Default)]
struct Found {
    of: u32,
    first: u32,
    lanes: u32,
}

/// The boxes in sorted order. The slices are of one length, so one bounds check serves them all.
#[derive(Clone, Copy)]
pub(super) struct Sorted<'a, D: Dim> {
    min: [&'a [f32]; 3],
    max: [&'a [f32]; 3],
    dimension: std::marker::PhantomData<D>,
}

impl<D: Dim> Sorted<'_, D> {
    #[inline(always)]
    pub fn get(&self, place: usize) -> Aabb<D> {
        Aabb { min: D::Vector::from_fn(|i| self.min[i][place]), max: D::Vector::from_fn(|i| self.max[i][place]) }
    }

    /// Which of the four boxes from `first` on, and before `end`, overlap the region.
    #[inline(always)]
    pub fn overlapping(&self, region: &Aabb<D>, first: usize, end: usize) -> u32 {
        let four = |values: &[f32]| f32x4::from_array(values[first..first + 4].try_into().unwrap_or_default());
        let mut all = !f32x4::ZERO;
        for i in 0..D::N {
            all &= four(self.min[i]).simd_le(f32x4::splat(region.max[i]))
                & four(self.max[i]).simd_ge(f32x4::splat(region.min[i]));
        }
        static FIRST_LANES: [u8; 5] = [0, 1, 3, 7, 15];
        all.to_bitmask() & u32::from(FIRST_LANES[(end - first).min(4)])
    }
}

impl<D: Dim> Grid<D> {
    #[inline(always)]
    pub(super) fn sorted(&self) -> Sorted<'_, D> {
        let length = self.given.len() + 4;
        let length = |axis: usize| if axis < D::N { length } else { 0 };
        let min = std::array::from_fn(|axis| &self.min[axis][..length(axis)]);
        Sorted {
            min,
            max: std::array::from_fn(|axis| &self.max[axis][..length(axis)]),
            dimension: std::marker::PhantomData,
        }
    }

    /// The boxes of `length` cells in a row. There is a second run where the row wraps round the table.
    #[inline(always)]
    fn runs(&self, level: &Level<D>, first: u32, length: u32) -> (Range<usize>, Range<usize>) {
        let start = |cell: u32| self.starts[level.table + cell as usize] as usize;
        let (end, size) = (first + length, level.wrap + 1);
        if end <= size {
            (start(first)..start(end), 0..0)
        } else {
            (start(first)..start(size), start(0)..start(end - size))
        }
    }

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
            if !level.aloof {
                self.pairs_within(level, places.clone(), longest_run, &mut report)?;
            }
            for (other_index, other) in self.levels.iter().enumerate() {
                let (ours, theirs) = ((self.cost(level, other), index), (self.cost(other, level), other_index));
                if ours < theirs && !(level.aloof && other.aloof) {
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

    /// Roughly the work of looking up every box of one level in another.
    fn cost(&self, from: &Level<D>, among: &Level<D>) -> f32 {
        let rows = (1..D::N).fold(1.0, |rows, i| rows * (from.size[i] / among.size[i] + 2.0));
        from.boxes.len() as f32 * crate::base::min(rows, 1.0 + among.boxes.len() as f32 / 8.0)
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
        let (sorted, mut batch, mut filled) = (self.sorted(), [Found::default(); 128], 0);
        for place in places {
            let region = sorted.get(place);
            // Whether boxes overlap is a coin toss, so every result is written and only the count depends on it.
            let mut test = inlined(
                #[inline(always)]
                |run: Range<usize>| {
                    let mut first = run.start;
                    loop {
                        let lanes = sorted.overlapping(&region, first, run.end);
                        batch[filled % 128] = Found { of: place as u32, first: first as u32, lanes };
                        filled += usize::from(lanes != 0);
                        if filled == batch.len() {
                            self.report_batch(&batch, report)?;
                            filled = 0;
                        }
                        first += 4;
                        if first >= run.end || first - run.start >= longest_run {
                            return ControlFlow::Continue(());
                        }
                    }
                },
            );
            if level.wrap == 0 {
                test(place + 1..level.boxes.end)?;
                continue;
            }
            let cell = self.sorted_cells[place] - level.table as u32;
            if cell + farthest < level.wrap {
                let starts = &self.starts[level.table + cell as usize..];
                test(place + 1..starts[2] as usize)?;
                for &row in rows_ahead {
                    test(starts[row as usize - 1] as usize..starts[row as usize + 2] as usize)?;
                }
                continue;
            }
            let (own, wrapped) = self.runs(level, cell, 2);
            let ahead = rows_ahead.iter().map(|row| self.runs(level, (cell + row - 1) & level.wrap, 3));
            for run in [(place + 1..own.end, wrapped)].into_iter().chain(ahead).flat_map(<[_; 2]>::from) {
                test(run)?;
            }
        }
        self.report_batch(&batch[..filled], report)
    }

    #[inline(never)]
    fn report_batch(&self, batch: &[Found], report: &mut impl FnMut(u32, u32) -> ControlFlow<()>) -> ControlFlow<()> {
        for &Found { of, first, mut lanes } in batch {
            while lanes != 0 {
                report(self.given[of as usize], self.given[(first + lanes.trailing_zeros()) as usize])?;
                lanes &= lanes - 1;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the boxes that overlap a region, by their places in the order given.
    pub fn each(&self, region: &Aabb<D>, longest_run: usize, mut visit: impl FnMut(u32)) {
        for level in &self.levels {
            let _ = self.search(level, region, longest_run, &mut |found| {
                visit(found);
                ControlFlow::Continue(())
            });
        }
    }

    #[inline(never)]
    pub(super) fn search(
        &self,
        level: &Level<D>,
        region: &Aabb<D>,
        longest_run: usize,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let sorted = self.sorted();
        let mut take = |first: usize, mut lanes: u32, row: Option<[i64; 2]>, allowance: &mut usize| {
            while lanes != 0 && *allowance > 0 {
                let place = first + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                // Where rows share cells of the table, a box counts only in its own.
                if row.is_none_or(|row| level.cell(sorted.get(place).min)[1..] == row) {
                    visit(self.given[place])?;
                }
                *allowance -= 1;
            }
            ControlFlow::Continue(())
        };
        // An empty run is tested like any other, which costs less than a branch on it.
        let mut scan = inlined(
            #[inline(always)]
            |run: Range<usize>, row: Option<[i64; 2]>, most: usize| {
                let (mut first, mut allowance) = (run.start, longest_run);
                loop {
                    let lanes = sorted.overlapping(region, first, run.end);
                    if lanes != 0 {
                        take(first, lanes, row, &mut allowance)?;
                    }
                    first += 4;
                    if first >= run.end || first - run.start >= most || allowance == 0 {
                        return ControlFlow::Continue(());
                    }
                }
            },
        );
        let rows = (1..D::N).fold(1.0, |rows, i| rows * (region.size()[i] / level.size[i] + 2.0));
        if level.wrap == 0
            || rows * 8.0 > level.boxes.len() as f32
            || region.size()[0] > level.size[0] * level.wrap as f32 / 2.0
        {
            return scan(level.boxes.clone(), None, usize::MAX);
        }
        let (low, high) = (level.cell(region.min).map(|i| i - 1), level.cell(region.max));
        let length = (high[0] - low[0] + 1).clamp(0, i64::from(level.wrap)) as u32;
        let [_, row, layer] = level.strides.map(i64::from);
        let (rows, layers) = ((high[1] - low[1] + 1) * row, (high[2] - low[2] + 1) * layer);
        let fits = if D::N == 2 { rows <= level.wrap.into() } else { rows <= layer && layers <= level.wrap.into() };
        let may_share = !fits || i64::from(length) > row;
        // Boxes that are missed cost time too, so a row that is cut short is not read to its end.
        let most = longest_run.saturating_mul(8);
        for z in if D::N == 3 { low[2] } else { 0 }..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let (run, wrapped) = self.runs(level, level.number([low[0], y, z]), length);
                scan(run, may_share.then_some([y, z]), most)?;
                if !wrapped.is_empty() {
                    scan(wrapped, may_share.then_some([y, z]), most)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
