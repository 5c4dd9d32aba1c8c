//! A ray's way from cell to cell within one chunk.
//!
//! Which axis comes next is unpredictable, so distances are whole numbers that select without branching. The low two
//! bits of each hold its axis, which settles ties.

use std::hint::select_unpredictable;

use super::{Cells, Chunk, Coords, Value};
use crate::base::{Dim, VectorOps, max, min, per_axis};

/// Far enough for any chunk, and small enough that 64 of them do not overflow.
const NEVER: f32 = (1u64 << 52) as f32;

pub(super) struct Stepper {
    /// For each axis: when the ray leaves its present cell, and how long it takes to cross one.
    exits: [i64; 3],
    crossings: [i64; 3],
    /// When it leaves the chunk.
    end: i64,
    /// When it entered the present cell, if it stepped there.
    entry: Option<i64>,
    index: isize,
    strides: [isize; 4],
    /// Whether the present cell has been looked at.
    seen: bool,
    /// The distance that counts as zero, and the numbers to a world unit.
    zero: f32,
    scale: f32,
}

impl Stepper {
    /// `last` is the chunk's farthest cell, and `step` the ray's way along each axis.
    #[inline(always)]
    pub fn new<D: Dim>(cell: Coords, last: Coords, step: Coords, exits: D::Vector, crossings: D::Vector) -> Self {
        let (zero, scale) = (exits.smallest(), (1u64 << 30) as f32 / crossings.smallest());
        let whole = |distance: f32| (min(distance * scale, NEVER) as i64) << 2;
        let exits: [i64; 3] =
            std::array::from_fn(|i| if i < D::N { whole(exits[i] - zero) | i as i64 } else { i64::MAX });
        let crossings: [i64; 3] = per_axis::<D, _>(|i| whole(crossings[i]));
        let end =
            (0..D::N).map(|i| exits[i] + crossings[i] * i64::from((last[i] - cell[i]).abs())).fold(i64::MAX, i64::min);
        let strides = std::array::from_fn(|i| if i < D::N { (step[i] as isize) << (i * Cells::<D>::BITS) } else { 0 });
        Self {
            exits,
            crossings,
            end,
            entry: None,
            index: Cells::<D>::index_of(cell) as isize,
            strides,
            seen: false,
            zero,
            scale,
        }
    }

    /// Goes on to the next cell that holds something, unless the chunk or the reach ends first.
    #[inline(always)]
    pub fn seek(&mut self, chunk: &Chunk, reach: f32, unloaded_blocks: bool) -> Option<Value> {
        let holds = |value: Value| value > Value::EMPTY || (unloaded_blocks && value == Value::UNLOADED);
        if !std::mem::replace(&mut self.seen, true) && holds(chunk.get(self.index as usize)) {
            return Some(chunk.get(self.index as usize));
        }
        // A little past the reach, since these distances round differently from the exact ones.
        let reach = (max(min((reach * (1.0 + 1e-6) - self.zero) * self.scale, NEVER), -1e3) as i64 + 64) << 2;
        let limit = self.end.min(reach);
        loop {
            let next = self.next();
            if next >= limit {
                return None;
            }
            for (exit, crossing) in self.exits.iter_mut().zip(self.crossings) {
                *exit += select_unpredictable(*exit == next, crossing, 0);
            }
            (self.entry, self.index) = (Some(next), self.index + self.strides[next as usize & 3]);
            let value = chunk.get(self.index as usize);
            if holds(value) {
                return Some(value);
            }
        }
    }

    #[inline(always)]
    fn next(&self) -> i64 {
        let least = |a: i64, b: i64| select_unpredictable(a < b, a, b);
        least(least(self.exits[0], self.exits[1]), self.exits[2])
    }

    /// The present cell's coordinate in the chunk.
    #[inline(always)]
    pub fn within<D: Dim>(&self, axis: usize) -> i32 {
        (self.index >> (axis * Cells::<D>::BITS)) as i32 & ((1 << Cells::<D>::BITS) - 1)
    }

    /// The axis along which it stepped into the present cell.
    #[inline(always)]
    pub fn axis(&self) -> Option<usize> {
        self.entry.map(|entry| entry as usize & 3)
    }

    /// The axis along which it leaves the chunk, if the present cell is its last there.
    #[inline(always)]
    pub fn exit(&self) -> Option<usize> {
        (self.next() == self.end).then_some(self.end as usize & 3)
    }
}
