//! Finds the overlapping pairs among boxes that all moved: a counting sort into cells, redone every step.
//!
//! Boxes of like size share a level, whose cells are as wide as its widest box, so that overlapping boxes are in
//! neighbouring cells. Cells are numbered row by row, and the numbers wrap round a table that follows the number of
//! boxes, so empty space costs nothing. Three cells in a row are then one run of boxes, tested four at a time.

mod levels;
mod pairs;
mod search;
mod sort;
#[cfg(all(test, feature = "dim2", feature = "dim3"))]
mod tests;
mod thinning;

use std::ops::Range;

pub(crate) use thinning::{MOST_NEIGHBOURS, Thinning};

use crate::base::{Aabb, Dim, Vector, VectorOps, per_axis};

/// Up to this many boxes, testing every pair is quicker than sorting.
const FEW: usize = 32;

/// Which others a box may pair with. No other pair is looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mixing {
    #[default]
    WithAll,
    NotWithAloof,
    /// Only with those that mix with all.
    Aloof,
}

impl Mixing {
    const ALL: [Self; 3] = [Self::WithAll, Self::NotWithAloof, Self::Aloof];

    #[inline(always)]
    pub fn aloof_if(is_aloof: bool) -> Self {
        if is_aloof { Self::Aloof } else { Self::WithAll }
    }

    #[inline(always)]
    fn allows(self, other: Self) -> bool {
        self as u8 + (other as u8) < 3
    }
}

#[derive(Clone, Debug, Default)]
struct Level<D: Dim> {
    mixing: Mixing,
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
    /// One for each exponent of the boxes' widths, narrowest first, for each way of mixing in turn.
    classes: Vec<levels::Class<D>>,
    /// Each box's cell, in the order given. Until the levels are laid out, it holds their classes.
    cells: Vec<u32>,
    /// In sorted order: the boxes by axis, with a spare lane-full at the end, and their places in the order given.
    min: [Vec<f32>; 3],
    max: [Vec<f32>; 3],
    given: Vec<u32>,
    sorted_cells: Vec<u32>,
    /// The number of pairs that share a cell.
    sharing: u64,
}
