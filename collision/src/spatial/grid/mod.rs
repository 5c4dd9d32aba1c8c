//! Finds the overlapping pairs among boxes that all moved: a counting sort into cells, redone every step.
//!
//! Boxes of like size share a level, whose cells are as wide as its widest box, so that overlapping boxes are in
//! neighbouring cells. Cells are numbered row by row, and the numbers wrap round a table that follows the number of
//! boxes, so empty space costs nothing. Three cells in a row are then one run of boxes, tested four at a time.

mod pairs;
mod search;
#[cfg(all(test, feature = "dim2", feature = "dim3"))]
mod tests;
mod thinning;

use std::ops::Range;

pub(crate) use thinning::{MOST_NEIGHBOURS, Thinning};

use crate::base::threads::together;
use crate::base::{Aabb, Dim, Vector, VectorOps, per_axis};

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
        per_axis::<D, _>(|i| self.coordinate(i, point[i]))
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
    /// The number of pairs that share a cell.
    sharing: u64,
}

impl<D: Dim> Grid<D> {
    /// Sorts the boxes. No pair of two `aloof` ones will be looked for.
    pub fn rebuild(&mut self, boxes: &[Aabb<D>], aloof: impl Fn(usize) -> bool) {
        let class = |index: usize, width: f32| (width.to_bits() >> 23 & 255) as usize + 256 * usize::from(aloof(index));
        let mut bounds = Aabb::empty();
        let (mut narrowest, mut widest, mut aloof_count) = (f32::MAX, D::Vector::ZERO, 0);
        for (index, each) in boxes.iter().enumerate() {
            bounds = bounds.union(*each);
            (narrowest, widest) = (crate::base::min(narrowest, each.size().largest()), widest.max(each.size()));
            aloof_count += usize::from(aloof(index));
        }
        if boxes.len() <= FEW || (widest.largest() <= 2.0 * narrowest && aloof_count == 0) {
            self.levels.clear();
            self.levels.push(Level { size: widest, boxes: 0..boxes.len(), ..Level::default() });
            self.count(boxes, &bounds, |_| 0);
            return self.sort(boxes);
        }
        let (mut classes, mut level_of) = ([(0u32, D::Vector::ZERO); CLASSES], [0u8; CLASSES]);
        for (index, size) in boxes.iter().map(Aabb::size).enumerate() {
            let (count, widest) = &mut classes[class(index, size.largest())];
            (*count, *widest) = (*count + 1, widest.max(size));
        }
        // Fewer levels will do if the boxes are spread over their bounds, which only counting them can show.
        for space in [bounds.size(), D::Vector::ZERO] {
            let is_hopeful = self.choose_levels(&classes, space, &mut level_of);
            self.count(boxes, &bounds, |index| level_of[class(index, boxes[index].size().largest())]);
            if !is_hopeful || self.sharing <= 2 * boxes.len() as u64 {
                break;
            }
        }
        self.sort(boxes);
    }

    /// The same. One copy of the sort serves the callers that are seldom in a hurry.
    #[inline(never)]
    pub fn rebuild_by(&mut self, boxes: &[Aabb<D>], aloof: &dyn Fn(usize) -> bool) {
        self.rebuild(boxes, aloof);
    }

    /// Finds each box's cell, given its level, and counts those in each.
    fn count(&mut self, boxes: &[Aabb<D>], bounds: &Aabb<D>, level_of: impl Fn(usize) -> u8) {
        let mut table = 0;
        for level in &mut self.levels {
            level.lay_out(bounds);
            level.table = table;
            table += level.wrap as usize + 1;
        }
        self.cells.clear();
        if let [level] = &self.levels[..] {
            self.cells.extend(boxes.iter().map(|each| level.number(level.cell(each.min))));
        } else {
            self.cells.extend(boxes.iter().enumerate().map(|(index, each)| {
                let level = &self.levels[usize::from(level_of(index))];
                level.table as u32 + level.number(level.cell(each.min))
            }));
        }
        // Counts go two places up, so that placing the boxes leaves each cell's start in its own place.
        self.starts.clear();
        self.starts.resize(table + 2, 0);
        self.sharing = self.cells.iter().fold(0, |sharing, &cell| {
            let count = &mut self.starts[cell as usize + 2];
            *count += 1;
            sharing + u64::from(*count - 1)
        });
    }

    /// From the widest class down, a class joins the last level unless it would crowd that level's cells. Says whether
    /// any joined only because there are cells enough in a space of that size.
    fn choose_levels(
        &mut self,
        classes: &[(u32, D::Vector); CLASSES],
        space: D::Vector,
        level_of: &mut [u8; CLASSES],
    ) -> bool {
        let (mut placed, mut is_hopeful) = (0, false);
        self.levels.clear();
        for (class, &(count, size)) in classes.iter().enumerate().rev().filter(|(_, class)| class.0 > 0) {
            let (aloof, count) = (class >= 256, count as usize);
            let mut joins = |level: &Level<D>| {
                let crowding = (0..D::N).fold(1.0, |product, _| product * (level.size.largest() / size.largest()));
                let is_alike = count <= 8 || count as f32 * (crowding - 2.5) <= 8.0 * level.boxes.len() as f32;
                let cells = (0..D::N).fold(1.0, |product, i| product * (space[i] / level.size[i]));
                let has_room = (level.boxes.len() + count) as f32 <= 1.5 * cells;
                is_hopeful |= has_room & !is_alike;
                is_alike | has_room
            };
            match self.levels.last_mut() {
                Some(level) if level.aloof == aloof && joins(level) => {
                    (level.boxes.end, level.size) = (level.boxes.end + count, level.size.max(size))
                }
                _ => self.levels.push(Level { aloof, size, boxes: placed..placed + count, ..Level::default() }),
            }
            placed += count;
            level_of[class] = (self.levels.len() - 1) as u8;
        }
        is_hopeful
    }

    fn sort(&mut self, boxes: &[Aabb<D>]) {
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
}
