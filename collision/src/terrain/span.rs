//! Boxes of cells.

use crate::base::{Cell, Dim};

/// Cell or chunk coordinates. In 2D, z is 0.
pub(crate) type Coords = [i32; 3];

#[inline(always)]
pub(crate) fn coords<D: Dim>(cell: D::Cell) -> Coords {
    [cell[0], cell[1], if D::N > 2 { cell[2] } else { 0 }]
}

#[inline(always)]
pub(crate) fn cell<D: Dim>(coords: Coords) -> D::Cell {
    D::Cell::from_fn(|axis| coords[axis])
}

/// Both corners are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub low: Coords,
    pub high: Coords,
}

#[inline(always)]
fn zip(a: Coords, b: Coords, combine: impl Fn(i32, i32) -> i32) -> Coords {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2])]
}

impl Span {
    pub const EMPTY: Self = Self { low: [i32::MAX / 2; 3], high: [i32::MIN / 2; 3] };
    pub const ZERO: Self = Self { low: [0; 3], high: [0; 3] };

    pub fn between(a: Coords, b: Coords) -> Self {
        Self { low: zip(a, b, i32::min), high: zip(a, b, i32::max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: zip(self.low, other.low, i32::min), high: zip(self.high, other.high, i32::max) }
    }

    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Self { low: zip(self.low, other.low, i32::max), high: zip(self.high, other.high, i32::min) }
    }

    /// All sums of a cell of each.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { low: zip(self.low, other.low, |a, b| a + b), high: zip(self.high, other.high, |a, b| a + b) }
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { low: self.high.map(|i| -i), high: self.low.map(|i| -i) }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        (0..3).any(|i| self.low[i] > self.high[i])
    }

    pub fn contains(&self, cell: Coords) -> bool {
        (0..3).all(|i| (self.low[i]..=self.high[i]).contains(&cell[i]))
    }

    #[inline]
    pub fn count(&self) -> u64 {
        let length = |i: usize| (i64::from(self.high[i]) - i64::from(self.low[i]) + 1).max(0) as u64;
        let (area, depth) = (length(0) * length(1), length(2));
        // In WebAssembly a checked product is a call.
        if cfg!(target_family = "wasm") && (area | depth) >> 32 == 0 {
            area * depth
        } else {
            area.saturating_mul(depth)
        }
    }

    /// False only if it has at most this many cells. It is quicker than counting.
    #[inline(always)]
    pub fn may_exceed(&self, cells: u64) -> bool {
        let lengths = (0..3).fold(0, |all, i| all | self.high[i].wrapping_sub(self.low[i]) as u32);
        lengths >> (cells.ilog2() / 3) != 0
    }

    /// Visits the first cell and the length of every row along x.
    #[inline(always)]
    pub fn each_row(&self, mut visit: impl FnMut(Coords, usize)) {
        let length = (self.high[0] + 1 - self.low[0]).max(0) as usize;
        for z in self.low[2]..self.high[2] + 1 {
            for y in self.low[1]..self.high[1] + 1 {
                visit([self.low[0], y, z], length);
            }
        }
    }

    /// Visits every cell, x fastest.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(Coords)) {
        for z in self.low[2]..self.high[2] + 1 {
            for y in self.low[1]..self.high[1] + 1 {
                for x in self.low[0]..self.high[0] + 1 {
                    visit([x, y, z]);
                }
            }
        }
    }
}
