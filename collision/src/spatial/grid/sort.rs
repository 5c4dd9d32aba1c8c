//! Filling the grid: choosing its levels, and a counting sort of the boxes into their cells.
//!
//! Threads share the sort by the table: each reads every box's cell, and counts and places those in its own part.

use super::{FEW, Grid, Level};
use crate::base::threads::{over_parts, part_length, together};
use crate::base::{Aabb, Dim, Vector, VectorOps, min};

/// The boxes whose widths have one exponent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Class<D: Dim> {
    count: u32,
    /// Of the widest on each axis.
    size: D::Vector,
    level: u8,
}

#[inline(always)]
fn exponent(width: f32) -> usize {
    (width.to_bits() >> 23 & 255) as usize
}

impl<D: Dim> Grid<D> {
    /// Sorts the boxes. No pair of two `aloof` ones will be looked for.
    pub fn rebuild(&mut self, boxes: &[Aabb<D>], aloof: impl Fn(usize) -> bool + Sync) {
        let mut bounds = Aabb::empty();
        let (mut narrowest, mut widest, mut aloof_count) = (f32::MAX, D::Vector::ZERO, 0);
        for (index, each) in boxes.iter().enumerate() {
            bounds = bounds.union(*each);
            (narrowest, widest) = (min(narrowest, each.size().largest()), widest.max(each.size()));
            aloof_count += usize::from(aloof(index));
        }
        self.cells.resize(boxes.len(), 0);
        if boxes.len() <= FEW || (widest.largest() <= 2.0 * narrowest && aloof_count == 0) {
            self.levels.clear();
            self.levels.push(Level { size: widest, boxes: 0..boxes.len(), ..Level::default() });
            self.count(boxes, &bounds);
            return self.sort(boxes);
        }
        let exponents = exponent(widest.largest()) + 1 - exponent(narrowest);
        // Fewer levels will do if the boxes are spread over their bounds, which only counting them can show.
        for space in [bounds.size(), D::Vector::ZERO] {
            self.classes.clear();
            self.classes.resize(2 * exponents, Class::default());
            for (index, (size, cell)) in boxes.iter().map(Aabb::size).zip(&mut self.cells).enumerate() {
                let number = exponent(size.largest()) - exponent(narrowest) + exponents * usize::from(aloof(index));
                let class = &mut self.classes[number];
                (class.count, class.size, *cell) = (class.count + 1, class.size.max(size), number as u32);
            }
            let is_hopeful = self.choose_levels(space);
            self.count(boxes, &bounds);
            if !is_hopeful || self.sharing <= 2 * boxes.len() as u64 {
                break;
            }
        }
        self.sort(boxes);
    }

    /// The same. One copy of the sort serves the callers that are seldom in a hurry.
    #[inline(never)]
    pub fn rebuild_by(&mut self, boxes: &[Aabb<D>], aloof: &(dyn Fn(usize) -> bool + Sync)) {
        self.rebuild(boxes, aloof);
    }

    /// From the widest class down, a class joins the last level unless it would crowd that level's cells. Says whether
    /// any joined only because there are cells enough in a space of that size.
    fn choose_levels(&mut self, space: D::Vector) -> bool {
        let (mut placed, mut is_hopeful, first_aloof) = (0, false, self.classes.len() / 2);
        self.levels.clear();
        for (number, class) in self.classes.iter_mut().enumerate().rev().filter(|(_, class)| class.count > 0) {
            let (aloof, count, size) = (number >= first_aloof, class.count as usize, class.size);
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
            class.level = (self.levels.len() - 1) as u8;
        }
        is_hopeful
    }

    /// Finds each box's cell, and counts those in each. With several levels, `cells` must hold the boxes' classes.
    #[inline(never)]
    fn count(&mut self, boxes: &[Aabb<D>], bounds: &Aabb<D>) {
        let Self { levels, classes, cells, starts, .. } = self;
        let mut table = 0;
        for level in &mut *levels {
            level.lay_out(bounds);
            level.table = table;
            table += level.wrap as usize + 1;
        }
        let length = part_length(boxes.len(), boxes.len());
        let locate = |(boxes, cells): (&[Aabb<D>], &mut [u32])| match &levels[..] {
            [level] => boxes.iter().zip(cells).for_each(|(each, cell)| *cell = level.number(level.cell(each.min))),
            _ => boxes.iter().zip(cells).for_each(|(each, cell)| {
                let level = &levels[usize::from(classes[*cell as usize].level)];
                *cell = level.table as u32 + level.number(level.cell(each.min));
            }),
        };
        over_parts(boxes.chunks(length).zip(cells.chunks_mut(length)), locate, |(), ()| ());

        starts.resize(table + 1, 0);
        let length = part_length(starts.len(), boxes.len());
        let count = |(part, counts): (usize, &mut [u32])| {
            counts.fill(0);
            let mut sharing = 0;
            for &cell in &*cells {
                if let Some(count) = counts.get_mut((cell as usize).wrapping_sub(part * length)) {
                    (sharing, *count) = (sharing + u64::from(*count), *count + 1);
                }
            }
            sharing
        };
        self.sharing = over_parts(starts.chunks_mut(length).enumerate(), count, |a, b| a + b);
    }

    fn sort(&mut self, boxes: &[Aabb<D>]) {
        let mut sum = 0;
        for end in &mut self.starts {
            sum += *end;
            *end = sum;
        }
        self.given.resize(boxes.len(), 0);
        self.sorted_cells.resize(boxes.len(), 0);
        let (length, mut given, mut sorted_cells) =
            (part_length(self.starts.len(), boxes.len()), &mut self.given[..], &mut self.sorted_cells[..]);
        let parts = self.starts.chunks_mut(length).enumerate().map(|(part, ends)| {
            let first = boxes.len() - given.len();
            let own = ..ends[ends.len() - 1] as usize - first;
            let lists = [given.split_off_mut(own), sorted_cells.split_off_mut(own)].map(Option::unwrap_or_default);
            (part * length, ends, first, lists)
        });
        // Each cell is filled from its end, which leaves its start in the table.
        let place = |(first_cell, ends, first, [given, sorted_cells]): (usize, &mut [u32], usize, [&mut [u32]; 2])| {
            for (index, &cell) in self.cells.iter().enumerate().rev() {
                if let Some(end) = ends.get_mut((cell as usize).wrapping_sub(first_cell)) {
                    *end -= 1;
                    (given[*end as usize - first], sorted_cells[*end as usize - first]) = (index as u32, cell);
                }
            }
        };
        over_parts(parts, place, |(), ()| ());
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
