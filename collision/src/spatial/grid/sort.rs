//! A counting sort of the boxes into their cells.
//!
//! Threads share the sort by the table: each reads every box's cell, and counts and places those in its own part.

use super::Grid;
use crate::base::threads::{over_parts, part_length};
use crate::base::{Aabb, Dim};

impl<D: Dim> Grid<D> {
    /// Finds each box's cell, and counts those in each. With several levels, `cells` must hold the boxes' classes.
    #[inline(never)]
    pub(super) fn count(&mut self, boxes: &[Aabb<D>], bounds: &Aabb<D>) {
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

    /// Puts all the boxes in the one cell of the one level.
    pub(super) fn list(&mut self, boxes: &[Aabb<D>], bounds: &Aabb<D>) {
        let count = boxes.len() as u32;
        self.levels[0].lay_out(bounds);
        [&mut self.starts, &mut self.given, &mut self.sorted_cells].into_iter().for_each(Vec::clear);
        self.starts.extend([0, count]);
        self.given.extend(0..count);
        self.sorted_cells.resize(boxes.len(), 0);
        self.sharing = u64::from(count * count.saturating_sub(1) / 2);
        self.gather(boxes);
    }

    pub(super) fn sort(&mut self, boxes: &[Aabb<D>]) {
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
        self.gather(boxes);
    }

    /// Copies the boxes in sorted order.
    #[inline(never)]
    fn gather(&mut self, boxes: &[Aabb<D>]) {
        let ([x, y, z], [high_x, high_y, high_z]) = (&mut self.min, &mut self.max);
        let mut lists = [x, high_x, y, high_y, z, high_z];
        lists[..2 * D::N].iter_mut().for_each(|list| list.resize(boxes.len() + 4, 0.0));
        let mut lists = lists.map(|list| &mut list[..]);
        let parts = self
            .given
            .chunks(part_length(boxes.len(), boxes.len()))
            .map(|given| (given, lists.each_mut().map(|list| list.split_off_mut(..given.len()).unwrap_or_default())));
        let gather = |(given, lists): (&[u32], [&mut [f32]; 6])| {
            // One check here stands for those in the loop.
            assert!(lists[..2 * D::N].iter().all(|list| list.len() == given.len()));
            for (place, &index) in given.iter().enumerate() {
                let Aabb { min, max } = boxes[index as usize];
                for axis in 0..D::N {
                    (lists[2 * axis][place], lists[2 * axis + 1][place]) = (min[axis], max[axis]);
                }
            }
        };
        over_parts(parts, gather, |(), ()| ());
    }
}
