//! The order in which a round visits the constraints.
//!
//! A large crowd is cut into blocks of bodies. The constraints within one block touch no other, so threads can take the
//! blocks in any order, and the constraints between blocks follow. The cut depends on the crowd alone.

use super::contacts::{Constraint, Note};
use crate::base::threads::over_parts;
use crate::base::{Dim, max};
use crate::broad_phase::proxies_of;

/// Up to twice this many proxies are one block.
const BLOCK: usize = 16_384;

/// What a round did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub largest_change: f32,
    pub tests: u32,
}

#[derive(Default)]
pub(crate) struct Blocks {
    /// The proxies in each.
    size: usize,
    /// How many constraints begin in each. Empty if there is one block.
    lengths: Vec<usize>,
    /// The constraints whose bodies are not both in that block.
    crossing: Vec<u32>,
}

impl Blocks {
    /// The constraints must be in order.
    pub fn cut<D: Dim>(&mut self, proxies: usize, constraints: &[Constraint<D>], notes: &[Note<D>]) {
        self.lengths.clear();
        self.crossing.clear();
        let count = (proxies / BLOCK).next_power_of_two();
        self.size = proxies.div_ceil(count);
        let mut first = 0;
        for block in (0..count).filter(|_| count > 1) {
            let own = block * self.size..(block + 1) * self.size;
            let end = notes.partition_point(|note| proxies_of(note.pair)[0] < own.end);
            let crosses = |&constraint: &usize| {
                !constraints[constraint].solver_bodies.iter().all(|&solver_body| own.contains(&(solver_body as usize)))
            };
            self.crossing.extend((first..end).filter(crosses).map(|constraint| constraint as u32));
            self.lengths.push(end - first);
            first = end;
        }
    }

    /// Visits each constraint once, with the shifts of its two bodies. Rows added since the cut come last.
    #[inline(always)]
    pub fn round<D: Dim>(
        &self,
        (constraints, notes): (&mut [Constraint<D>], &mut [Note<D>]),
        shifts: &mut [D::Vector],
        visit: impl Fn(&mut Constraint<D>, &mut Note<D>, [&mut D::Vector; 2], &mut Tally) + Sync,
    ) -> Tally {
        let mut rest = (&mut *constraints, &mut *notes);
        let blocks =
            self.lengths.iter().zip(shifts.chunks_mut(self.size)).enumerate().map(|(index, (&length, shifts))| {
                let (constraints, notes) = (rest.0.split_off_mut(..length), rest.1.split_off_mut(..length));
                (constraints.unwrap_or_default(), notes.unwrap_or_default(), shifts, index * self.size)
            });
        let both = |a: Tally, b: Tally| Tally {
            largest_change: max(a.largest_change, b.largest_change),
            tests: a.tests + b.tests,
        };
        let mut tally = over_parts(
            blocks,
            |(constraints, notes, shifts, first)| interleaved(constraints, notes, shifts, first, &visit),
            both,
        );
        for constraint in self.crossing.iter().map(|&constraint| constraint as usize) {
            if let Ok(two) =
                shifts.get_disjoint_mut(constraints[constraint].solver_bodies.map(|solver_body| solver_body as usize))
            {
                visit(&mut constraints[constraint], &mut notes[constraint], two, &mut tally);
            }
        }
        let cut = self.lengths.iter().sum::<usize>();
        both(tally, interleaved(&mut constraints[cut..], &mut notes[cut..], shifts, 0, &visit))
    }
}

/// Visits the constraints whose bodies both have their shifts here, where the first is that of proxy `first`. Neighbouring
/// constraints often share a body, so constraints from eight bands take turns, and none waits for the one before.
#[inline(never)]
fn interleaved<D: Dim>(
    constraints: &mut [Constraint<D>],
    notes: &mut [Note<D>],
    shifts: &mut [D::Vector],
    first: usize,
    visit: &impl Fn(&mut Constraint<D>, &mut Note<D>, [&mut D::Vector; 2], &mut Tally),
) -> Tally {
    let (band, notes, mut tally) =
        (constraints.len().div_ceil(8) | 1, &mut notes[..constraints.len()], Tally::default());
    for mut index in 0..band {
        while index < constraints.len() {
            let constraint = &mut constraints[index];
            let [a, b] = [
                (constraint.solver_bodies[0] as usize).wrapping_sub(first),
                (constraint.solver_bodies[1] as usize).wrapping_sub(first),
            ];
            if a < shifts.len() && b < shifts.len() {
                let (mut of_a, mut of_b) = (shifts[a], shifts[b]);
                visit(constraint, &mut notes[index], [&mut of_a, &mut of_b], &mut tally);
                (shifts[a], shifts[b]) = (of_a, of_b);
            }
            index += band;
        }
    }
    tally
}
