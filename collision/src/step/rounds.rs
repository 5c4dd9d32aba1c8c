//! The order in which a round visits the rows.
//!
//! A large crowd is cut into blocks of bodies. The rows within one block touch no other, so threads can take the
//! blocks in any order, and the rows between blocks follow. The cut depends on the crowd alone.

use super::pair::items_of;
use super::rows::{Note, Row};
use crate::Dim;
use crate::math::max;
use crate::share::over_parts;

/// Up to twice this many items are one block.
const BLOCK: usize = 16_384;

/// What a round did.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub largest_change: f32,
    pub tests: u32,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// The items in each.
    size: usize,
    /// How many rows begin in each. Empty if there is one block.
    lengths: Vec<usize>,
    /// The rows whose bodies are not both in that block.
    crossing: Vec<u32>,
}

impl Blocks {
    /// The rows must be in order.
    pub fn cut<D: Dim>(&mut self, items: usize, rows: &[Row<D>], notes: &[Note<D>]) {
        self.lengths.clear();
        self.crossing.clear();
        let count = (items / BLOCK).next_power_of_two();
        self.size = items.div_ceil(count);
        let mut first = 0;
        for block in (0..count).filter(|_| count > 1) {
            let own = block * self.size..(block + 1) * self.size;
            let end = notes.partition_point(|note| items_of(note.pair)[0] < own.end);
            let crosses = |&row: &usize| !rows[row].leads.iter().all(|&lead| own.contains(&(lead as usize)));
            self.crossing.extend((first..end).filter(crosses).map(|row| row as u32));
            self.lengths.push(end - first);
            first = end;
        }
    }

    /// Visits each row once, with the shifts of its two bodies. Rows added since the cut come last.
    #[inline(always)]
    pub fn round<D: Dim>(
        &self,
        (rows, notes): (&mut [Row<D>], &mut [Note<D>]),
        shifts: &mut [D::Vector],
        visit: impl Fn(&mut Row<D>, &mut Note<D>, [&mut D::Vector; 2], &mut Tally) + Sync,
    ) -> Tally {
        let mut rest = (&mut *rows, &mut *notes);
        let blocks =
            self.lengths.iter().zip(shifts.chunks_mut(self.size)).enumerate().map(|(index, (&length, shifts))| {
                let (rows, notes) = (rest.0.split_off_mut(..length), rest.1.split_off_mut(..length));
                (rows.unwrap_or_default(), notes.unwrap_or_default(), shifts, index * self.size)
            });
        let both = |a: Tally, b: Tally| Tally {
            largest_change: max(a.largest_change, b.largest_change),
            tests: a.tests + b.tests,
        };
        let mut tally =
            over_parts(blocks, |(rows, notes, shifts, first)| interleaved(rows, notes, shifts, first, &visit), both);
        for row in self.crossing.iter().map(|&row| row as usize) {
            if let Ok(two) = shifts.get_disjoint_mut(rows[row].leads.map(|lead| lead as usize)) {
                visit(&mut rows[row], &mut notes[row], two, &mut tally);
            }
        }
        let cut = self.lengths.iter().sum::<usize>();
        both(tally, interleaved(&mut rows[cut..], &mut notes[cut..], shifts, 0, &visit))
    }
}

/// Visits the rows whose bodies both have their shifts here, where the first is that of item `first`. Neighbouring
/// rows often share a body, so rows from eight bands take turns, and none waits for the one before.
#[inline(never)]
fn interleaved<D: Dim>(
    rows: &mut [Row<D>],
    notes: &mut [Note<D>],
    shifts: &mut [D::Vector],
    first: usize,
    visit: &impl Fn(&mut Row<D>, &mut Note<D>, [&mut D::Vector; 2], &mut Tally),
) -> Tally {
    let (band, notes, mut tally) = (rows.len().div_ceil(8) | 1, &mut notes[..rows.len()], Tally::default());
    for mut index in 0..band {
        while index < rows.len() {
            let row = &mut rows[index];
            let [a, b] = [(row.leads[0] as usize).wrapping_sub(first), (row.leads[1] as usize).wrapping_sub(first)];
            if a < shifts.len() && b < shifts.len() {
                let (mut of_a, mut of_b) = (shifts[a], shifts[b]);
                visit(row, &mut notes[index], [&mut of_a, &mut of_b], &mut tally);
                (shifts[a], shifts[b]) = (of_a, of_b);
            }
            index += band;
        }
    }
    tally
}
