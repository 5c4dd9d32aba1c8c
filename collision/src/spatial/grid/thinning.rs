//! A linear number of pairs from boxes that have a quadratic number.
//!
//! A box is crowded if it overlaps very many others. Every other box keeps all its pairs, so a heap in one place changes
//! nothing elsewhere. The crowded ones go into a grid of their own, where each meets only the next few.

use std::ops::{ControlFlow, Range};

use super::{Grid, Level, Mixing};
use crate::base::{Aabb, Bits, Dim, Vector, VectorOps};

/// The most neighbours that a box can have without being crowded.
pub(crate) const MOST_NEIGHBOURS: usize = 64;
/// How many boxes a crowded one is tested against in each row of cells.
const CROWDED_RUN: usize = 8;
/// How many places either side of its own are searched first. Most crowded boxes are shown up by those alone.
const WINDOW: usize = 8 * MOST_NEIGHBOURS;

#[derive(Default)]
pub(crate) struct Thinning<D: Dim> {
    /// By place in the order given.
    pub crowded: Bits,
    members: Vec<u32>,
    boxes: Vec<Aabb<D>>,
    grid: Grid<D>,
}

impl<D: Dim> Thinning<D> {
    /// Reports pairs of the boxes that a grid was built from, given the same `mixing`.
    #[cold]
    pub fn pairs(
        &mut self,
        grid: &Grid<D>,
        boxes: &[Aabb<D>],
        mixing: impl Fn(usize) -> Mixing,
        mut report: impl FnMut(u32, u32),
    ) {
        let places = || grid.levels.iter().flat_map(|level| level.boxes.clone().map(move |place| (level, place)));
        self.crowded.clear();
        for place in grid.heaps().filter(|heap| heap.len() > MOST_NEIGHBOURS + 1).flatten() {
            self.crowded.set(grid.given[place], true);
        }
        for (level, place) in places() {
            let own = grid.given[place];
            self.crowded.set(own, self.crowded.contains(own) || grid.is_crowded(level, place));
        }
        for (level, own) in places().map(|(level, place)| (level, grid.given[place])) {
            if !self.crowded.contains(own) {
                let _ = grid.neighbours(level, &boxes[own as usize], &mut |other| {
                    if own < other || self.crowded.contains(other) {
                        report(own, other);
                    }
                    ControlFlow::Continue(())
                });
            }
        }

        self.members.clear();
        self.members.extend(self.crowded.iter());
        self.boxes.clear();
        self.boxes.extend(self.members.iter().map(|&member| boxes[member as usize]));
        self.grid.rebuild(&self.boxes, Some(&|index| mixing(self.members[index] as usize)));
        let _ = self.grid.all_pairs(CROWDED_RUN, &mut |a, b| {
            report(self.members[a as usize], self.members[b as usize]);
            ControlFlow::Continue(())
        });
    }
}

impl<D: Dim> Grid<D> {
    /// Whether its heaps alone have more overlapping pairs than this, which spares listing them to find out.
    pub fn surely_has_more_pairs(&self, count: usize) -> bool {
        let pairs = |heap: Range<usize>| heap.len() as u64 * (heap.len() as u64 - 1) / 2;
        self.sharing > count as u64 && self.heaps().map(pairs).sum::<u64>() > count as u64
    }

    /// Cuts the sorted boxes, but for the aloof, into runs that have a point in common.
    fn heaps(&self) -> impl Iterator<Item = Range<usize>> {
        let (sorted, mut levels) = (self.sorted(), self.levels.iter().filter(|level| level.mixing != Mixing::Aloof));
        let mut left = 0..0;
        std::iter::from_fn(move || {
            while left.is_empty() {
                left = levels.next()?.boxes.clone();
            }
            let (start, mut common) = (left.start, sorted.get(left.start));
            let joins = |next: &Aabb<D>| {
                common = Aabb { min: common.min.max(next.min), max: common.max.min(next.max) };
                common.size().smallest() >= 0.0
            };
            left.start += left.clone().map(|place| sorted.get(place)).take_while(joins).count().max(1);
            Some(start..left.start)
        })
    }

    fn is_crowded(&self, level: &Level<D>, place: usize) -> bool {
        let sorted = self.sorted();
        let region = sorted.get(place);
        // The box finds itself too.
        let mut allowance = MOST_NEIGHBOURS + 1;
        if level.mixing != Mixing::Aloof {
            let window = place.saturating_sub(WINDOW).max(level.boxes.start)..level.boxes.end.min(place + WINDOW);
            let mut totals = window.clone().step_by(4).scan(0, |total, first| {
                *total += sorted.overlapping_before(&region, first, window.end).count_ones() as usize;
                Some(*total)
            });
            if totals.any(|total| total > allowance) {
                return true;
            }
        }
        let flow = self.neighbours(level, &region, &mut |_| {
            allowance.checked_sub(1).map_or(ControlFlow::Break(()), |left| {
                allowance = left;
                ControlFlow::Continue(())
            })
        });
        flow.is_break()
    }

    /// Visits all that a box of a level may pair with, itself included.
    fn neighbours(
        &self,
        own: &Level<D>,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut levels = self.levels.iter().filter(|level| level.mixing.allows(own.mixing));
        levels.try_for_each(|level| self.search(level, region, usize::MAX, &mut *visit))
    }
}
