//! Finds the overlapping pairs among boxes that all moved: a counting sort into cells, redone every step.
//!
//! Boxes of like size share a level, whose cells are as wide as its widest box, so that overlapping boxes are in
//! neighbouring cells. Cells are numbered row by row, and the numbers wrap round a table that follows the number of
//! boxes, so empty space costs nothing. Three cells in a row are then one run of boxes, tested four at a time.

use std::ops::{ControlFlow, Range};

use wide::f32x4;

use crate::Dim;
use crate::math::{Aabb, Vector, VectorOps, inlined};
use crate::share::together;

/// Up to this many boxes, testing every pair is quicker than sorting.
const FEW: usize = 32;
/// One class of size for each exponent of an f32, and as many again for aloof boxes.
const CLASSES: usize = 512;

#[derive(Clone, Debug, Default)]
struct Level<D: Dim> {
    /// Its boxes never pair with each other, nor with those of another such level.
    aloof: bool,
    /// Of a cell, and of its widest box.
    size: D::Vector,
    per_unit: [f64; 3],
    strides: [u32; 3],
    /// The table's size less one, which is all ones.
    wrap: u32,
    /// Where its table begins in `starts`.
    table: usize,
    boxes: Range<usize>,
}

impl<D: Dim> Level<D> {
    #[inline(always)]
    fn coordinate(&self, axis: usize, value: f32) -> i64 {
        // Adding this rounds to a whole number and leaves it in the low bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        ((f64::from(value) * self.per_unit[axis] + ROUNDER).to_bits() as i64).wrapping_sub(ROUNDER.to_bits() as i64)
    }

    #[inline(always)]
    fn number(&self, cell: [i64; 3]) -> u32 {
        (0..3).fold(0u32, |sum, i| sum.wrapping_add((cell[i] as u32).wrapping_mul(self.strides[i]))) & self.wrap
    }

    #[inline(always)]
    fn cell(&self, point: D::Vector) -> [i64; 3] {
        std::array::from_fn(|i| if i < D::N { self.coordinate(i, point[i]) } else { 0 })
    }

    /// Chooses the table, given the bounds of all the boxes.
    fn lay_out(&mut self, bounds: &Aabb<D>) {
        let count = self.boxes.len();
        self.size = (self.size * 1.001).max(D::Vector::splat(bounds.reach() * 1e-9 + 1e-30));
        self.per_unit = self.size.widen().recip().to_array();
        if count <= FEW {
            (self.wrap, self.strides) = (0, [0; 3]);
            return;
        }
        let span = |i: usize| if i < D::N { f64::from(bounds.size()[i]) * self.per_unit[i] + 3.0 } else { 1.0 };
        let size = ((span(0) * span(1) * span(2)).min(3.0 * count as f64) as u32).max(64).next_power_of_two();
        let (row, layer) = if span(0) * span(1) * span(2) <= f64::from(size) {
            (span(0) as u32, span(0) as u32 * span(1) as u32)
        } else if D::N == 2 {
            ((size.isqrt() * 7 / 8) | 1, 0)
        } else {
            let side = (1u32 << (size.ilog2() / 3)) - 1;
            (side, side * (side + 2 * u32::from(side > 3)))
        };
        (self.wrap, self.strides) = (size - 1, [1, row, layer]);
    }
}

/// Up to four pairs: a box with those of `lanes` from `first` on.
#[derive(Clone, Copy, Default)]
struct Found {
    of: u32,
    first: u32,
    lanes: u32,
}

/// The boxes in sorted order. The slices are of one length, so one bounds check serves them all.
#[derive(Clone, Copy)]
struct Sorted<'a, D: Dim> {
    min: [&'a [f32]; 3],
    max: [&'a [f32]; 3],
    dimension: std::marker::PhantomData<D>,
}

impl<D: Dim> Sorted<'_, D> {
    #[inline(always)]
    fn get(&self, place: usize) -> Aabb<D> {
        Aabb { min: D::Vector::from_fn(|i| self.min[i][place]), max: D::Vector::from_fn(|i| self.max[i][place]) }
    }

    /// Which of the four boxes from `first` on, and before `end`, overlap the region.
    #[inline(always)]
    fn overlapping(&self, region: &Aabb<D>, first: usize, end: usize) -> u32 {
        let four = |values: &[f32]| f32x4::from_array(values[first..first + 4].try_into().unwrap_or_default());
        let mut all = !f32x4::ZERO;
        for i in 0..D::N {
            all &= four(self.min[i]).simd_le(f32x4::splat(region.max[i]))
                & four(self.max[i]).simd_ge(f32x4::splat(region.min[i]));
        }
        all.to_bitmask() & [0, 1, 3, 7, 15][(end - first).min(4)]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid<D: Dim> {
    levels: Vec<Level<D>>,
    /// For each cell of each level, where its boxes begin in the sorted order.
    starts: Vec<u32>,
    /// Each box's cell, in the order given.
    cells: Vec<u32>,
    /// In sorted order: the boxes by axis, with a spare lane-full at the end, and their places in the order given.
    min: [Vec<f32>; 3],
    max: [Vec<f32>; 3],
    given: Vec<u32>,
    sorted_cells: Vec<u32>,
}

impl<D: Dim> Grid<D> {
    /// Sorts the boxes. No pair of two `aloof` ones will be looked for.
    pub fn rebuild(&mut self, boxes: &[Aabb<D>], aloof: impl Fn(usize) -> bool) {
        let class = |index: usize, width: f32| (width.to_bits() >> 23 & 255) as usize + 256 * usize::from(aloof(index));
        let mut level_of = [0u8; CLASSES];
        self.levels.clear();
        let mut bounds = Aabb::empty();
        let (mut narrowest, mut widest, mut aloof_count) = (f32::MAX, D::Vector::ZERO, 0);
        for (index, each) in boxes.iter().enumerate() {
            bounds = bounds.union(*each);
            (narrowest, widest) = (crate::math::min(narrowest, each.size().largest()), widest.max(each.size()));
            aloof_count += usize::from(aloof(index));
        }
        if boxes.len() <= FEW || (widest.largest() <= 2.0 * narrowest && aloof_count == 0) {
            self.levels.push(Level { size: widest, boxes: 0..boxes.len(), ..Level::default() });
        } else {
            let mut classes = [(0u32, D::Vector::ZERO); CLASSES];
            for (index, size) in boxes.iter().map(Aabb::size).enumerate() {
                let (count, widest) = &mut classes[class(index, size.largest())];
                (*count, *widest) = (*count + 1, widest.max(size));
            }
            self.choose_levels(&classes, &mut level_of);
        }
        let mut table = 0;
        for level in &mut self.levels {
            level.lay_out(&bounds);
            level.table = table;
            table += level.wrap as usize + 1;
        }
        self.cells.clear();
        if let [level] = &self.levels[..] {
            self.cells.extend(boxes.iter().map(|each| level.number(level.cell(each.min))));
        } else {
            self.cells.extend(boxes.iter().enumerate().map(|(index, each)| {
                let level = &self.levels[usize::from(level_of[class(index, each.size().largest())])];
                level.table as u32 + level.number(level.cell(each.min))
            }));
        }
        self.sort(boxes, table);
    }

    /// From the widest class down, a class joins the last level unless it would crowd that level's cells.
    fn choose_levels(&mut self, classes: &[(u32, D::Vector); CLASSES], level_of: &mut [u8; CLASSES]) {
        let mut placed = 0;
        for (class, &(count, size)) in classes.iter().enumerate().rev().filter(|(_, class)| class.0 > 0) {
            let (aloof, count) = (class >= 256, count as usize);
            let joins = |level: &Level<D>| {
                let crowding = (0..D::N).fold(1.0, |product, _| product * (level.size.largest() / size.largest()));
                level.aloof == aloof
                    && (count <= 8 || count as f32 * (crowding - 2.5) <= 8.0 * level.boxes.len() as f32)
            };
            match self.levels.last_mut() {
                Some(level) if joins(level) => {
                    (level.boxes.end, level.size) = (level.boxes.end + count, level.size.max(size))
                }
                _ => self.levels.push(Level { aloof, size, boxes: placed..placed + count, ..Level::default() }),
            }
            placed += count;
            level_of[class] = (self.levels.len() - 1) as u8;
        }
    }

    fn sort(&mut self, boxes: &[Aabb<D>], cell_count: usize) {
        // Counts go two places up, so that placing the boxes leaves each cell's start in its own place.
        self.starts.clear();
        self.starts.resize(cell_count + 2, 0);
        for &cell in &self.cells {
            self.starts[cell as usize + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.given.resize(boxes.len(), 0);
        self.sorted_cells.resize(boxes.len(), 0);
        for (index, &cell) in self.cells.iter().enumerate() {
            let next = &mut self.starts[cell as usize + 1];
            (self.given[*next as usize], self.sorted_cells[*next as usize]) = (index as u32, cell);
            *next += 1;
        }
        let gather = |first: usize, mins: &mut [Vec<f32>], maxes: &mut [Vec<f32>]| {
            for ((min, max), axis) in mins.iter_mut().zip(maxes).zip(first..D::N) {
                min.resize(boxes.len() + 4, 0.0);
                max.resize(boxes.len() + 4, 0.0);
                for ((min, max), &index) in min.iter_mut().zip(max).zip(&self.given) {
                    (*min, *max) = (boxes[index as usize].min[axis], boxes[index as usize].max[axis]);
                }
            }
        };
        let (min, max) = (self.min.split_at_mut(1), self.max.split_at_mut(1));
        together(boxes.len(), || gather(1, min.1, max.1), || gather(0, min.0, max.0));
    }

    #[inline(always)]
    fn sorted(&self) -> Sorted<'_, D> {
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
                        self.search(other, &self.sorted().get(place), longest_run, |found| {
                            report(self.given[place], found)
                        })?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Roughly the work of looking up every box of one level in another.
    fn cost(&self, from: &Level<D>, among: &Level<D>) -> f32 {
        let rows = (1..D::N).fold(1.0, |rows, i| rows * (from.size[i] / among.size[i] + 2.0));
        from.boxes.len() as f32 * crate::math::min(rows, 1.0 + among.boxes.len() as f32 / 8.0)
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
            let _ = self.search(level, region, longest_run, |found| {
                visit(found);
                ControlFlow::Continue(())
            });
        }
    }

    #[inline(never)]
    fn search(
        &self,
        level: &Level<D>,
        region: &Aabb<D>,
        longest_run: usize,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let sorted = self.sorted();
        let mut take = |first: usize, mut lanes: u32, row: Option<[i64; 2]>, allowance: &mut usize| {
            while lanes != 0 && *allowance > 0 {
                let place = first + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                // Rows share the table, so a box counts only in its own.
                if row.is_none_or(|row| level.cell(sorted.get(place).min)[1..] == row) {
                    visit(self.given[place])?;
                    *allowance -= 1;
                }
            }
            ControlFlow::Continue(())
        };
        // An empty run is tested like any other, which costs less than a branch on it.
        let mut scan = inlined(
            #[inline(always)]
            |run: Range<usize>, row: Option<[i64; 2]>| {
                let (mut first, mut allowance) = (run.start, longest_run);
                loop {
                    let lanes = sorted.overlapping(region, first, run.end);
                    if lanes != 0 {
                        take(first, lanes, row, &mut allowance)?;
                    }
                    first += 4;
                    if first >= run.end || allowance == 0 {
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
            return scan(level.boxes.clone(), None);
        }
        let (low, high) = (level.cell(region.min).map(|i| i - 1), level.cell(region.max));
        let length = (high[0] - low[0] + 1).clamp(0, i64::from(level.wrap)) as u32;
        for z in if D::N == 3 { low[2] } else { 0 }..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                let (run, wrapped) = self.runs(level, level.number([low[0], y, z]), length);
                scan(run, Some([y, z]))?;
                if !wrapped.is_empty() {
                    scan(wrapped, Some([y, z]))?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
