//! Looking boxes up in the grid, four at a time.

use std::ops::{ControlFlow, Range};

use wide::f32x4;

use super::{Grid, Level};
use crate::base::{Aabb, Dim, Vector, inlined, min};
use crate::geometry::ones;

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

    /// Which of the four boxes from `first` on overlap the region.
    #[inline(always)]
    pub fn overlapping(&self, region: &Aabb<D>, first: usize) -> u32 {
        let four = |values: &[f32]| f32x4::from_array(values[first..first + 4].try_into().unwrap_or_default());
        let mut all = !f32x4::ZERO;
        for i in 0..D::N {
            all &= four(self.min[i]).simd_le(f32x4::splat(region.max[i]))
                & four(self.max[i]).simd_ge(f32x4::splat(region.min[i]));
        }
        all.to_bitmask()
    }

    /// The same for those before `end`.
    #[inline(always)]
    pub fn overlapping_before(&self, region: &Aabb<D>, first: usize, end: usize) -> u32 {
        self.overlapping(region, first) & !(u32::MAX << (end - first).min(4))
    }
}

impl<D: Dim> Level<D> {
    /// About how many rows of cells a region of this size meets.
    #[inline(always)]
    fn rows(&self, size: D::Vector) -> f32 {
        (1..D::N).fold(1.0, |rows, i| rows * (size[i] / self.size[i] + 2.0))
    }

    /// Roughly the work of looking such a region up, in rows.
    pub(super) fn search_cost(&self, size: D::Vector) -> f32 {
        min(self.rows(size), 1.0 + self.boxes.len() as f32 / 8.0)
    }
}

impl<D: Dim> Grid<D> {
    /// Roughly the work of looking up a region of this size, in rows of cells.
    pub fn search_cost(&self, size: D::Vector) -> f32 {
        self.levels.iter().map(|level| level.search_cost(size)).sum()
    }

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
    pub(super) fn runs(&self, level: &Level<D>, first: u32, length: u32) -> (Range<usize>, Range<usize>) {
        let start = |cell: u32| self.starts[level.table + cell as usize] as usize;
        let (end, size) = (first + length, level.wrap + 1);
        if end <= size {
            (start(first)..start(end), 0..0)
        } else {
            (start(first)..start(size), start(0)..start(end - size))
        }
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
        let mut take = |first: usize, lanes: u32, row: Option<[i64; 2]>, allowance: &mut usize| {
            for place in ones(lanes.into()).map(|lane| first + lane).take(*allowance) {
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
                    let lanes = sorted.overlapping_before(region, first, run.end);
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
        if level.wrap == 0
            || level.rows(region.size()) * 8.0 > level.boxes.len() as f32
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
