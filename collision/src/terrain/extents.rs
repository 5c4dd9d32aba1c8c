//! The exact bounds of a set of chunks that come and go.

use super::{Coords, Span};

/// For each axis, the coordinates that chunks have, in order, each with the number that have it.
#[derive(Clone, Debug, Default)]
pub(super) struct Extents([Vec<(i32, u32)>; 3]);

impl Extents {
    /// Counts a chunk in, with 1, or out, with -1.
    pub fn count(&mut self, place: Coords, change: i32) {
        for (rows, coordinate) in self.0.iter_mut().zip(place) {
            let index = rows.partition_point(|row| row.0 < coordinate);
            if rows.get(index).is_none_or(|row| row.0 != coordinate) {
                rows.insert(index, (coordinate, 0));
            }
            rows[index].1 = rows[index].1.wrapping_add_signed(change);
            if rows[index].1 == 0 {
                rows.remove(index);
            }
        }
    }

    pub fn places(&self) -> Option<Span> {
        let [x, y, z] = &self.0;
        Some(Span { low: [x.first()?.0, y.first()?.0, z.first()?.0], high: [x.last()?.0, y.last()?.0, z.last()?.0] })
    }
}
