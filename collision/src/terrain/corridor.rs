//! How far a box can go in a straight line before it comes near a cell.

use super::search::any_in;
use super::{Cells, Coords, Span, Terrain};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Vector, VectorOps, limits, min, per_axis};

/// The way is looked at so many cells at a time, and at most so many times.
const STRIDE: f32 = 2.0;
const MOST_STRIDES: f32 = 64.0;
/// A box that covers more cells than this gets no corridor.
const MOST_CELLS: f32 = 256.0;
/// Places are in cells, with so many bits after the point.
const FRACTION_BITS: u32 = 24;

impl<D: Dim> Terrain<D> {
    /// The share of a motion that a box can make with no cell's shape in its way. It may be too small.
    #[inline(always)]
    pub(crate) fn clear_share(&self, start: &Aabb<D>, motion: D::Vector) -> f32 {
        let stride = min(STRIDE / (motion * self.per_unit).max_abs(), 1.0);
        let farthest = (start.min.abs().max(start.max.abs()) + motion.abs() + self.origin.abs()) * self.per_unit;
        let first = start.swept(motion * stride).moved(-self.origin);
        let rounding = farthest * (2.0 * ROUNDING) + D::Vector::splat(1e-4);
        let (low, high) = (first.min * self.per_unit - rounding, first.max * self.per_unit + rounding);
        let cells: f32 = (0..D::N).map(|axis| high[axis] - low[axis] + 1.0).product();
        if !(cells <= MOST_CELLS && farthest.within(limits::CELL_COORDINATE as f32)) {
            return 0.0;
        }
        let fixed = |cells: D::Vector| per_axis::<D, _>(|axis| (cells[axis] * (1 << FRACTION_BITS) as f32) as i64);
        let overhang = self.kinds.overhang.reversed();
        let past =
            |cells: D::Vector, by: Coords| per_axis::<D, _>(|i| fixed(cells)[i] + (i64::from(by[i]) << FRACTION_BITS));
        let (ends, in_cells) =
            ([past(low, overhang.low), past(high, overhang.high)], fixed(motion * stride * self.per_unit));
        let strides = min(1.0 / stride + 1.0, MOST_STRIDES) as u32;
        min(self.clear_strides(ends, in_cells, strides) as f32 * stride, 1.0)
    }

    /// How many strides are clear, given the box that covers the first.
    #[inline(never)]
    fn clear_strides(&self, [mut low, mut high]: [[i64; 3]; 2], stride: [i64; 3], most: u32) -> u32 {
        let cell = |place: [i64; 3]| per_axis::<D, _>(|axis| (place[axis] >> FRACTION_BITS) as i32);
        let (blocks, mut clear) = (self.unloaded_blocks(), 0);
        while clear < most {
            let place = Cells::<D>::place_of(cell(low));
            let (chunk, first) = (self.cells.chunk(place), Cells::<D>::span_of(place).low);
            let mut is_within = true;
            // The chunk is looked up again only once the box has reached out of it.
            while is_within && clear < most {
                let span = Span { low: cell(low), high: cell(high) };
                let strays = (0..D::N).fold(0, |bits, i| bits | (span.low[i] ^ first[i]) | (span.high[i] ^ first[i]));
                is_within = strays >> Cells::<D>::BITS == 0;
                let is_near = if is_within { any_in::<D>(chunk, span, blocks) } else { self.any_across_chunks(span) };
                if is_near {
                    return clear;
                }
                (low, high) = (per_axis::<D, _>(|i| low[i] + stride[i]), per_axis::<D, _>(|i| high[i] + stride[i]));
                clear += 1;
            }
        }
        clear
    }
}
