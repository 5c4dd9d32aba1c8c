//! Filling the grid: choosing its levels, each for a class of size.

use super::{FEW, Grid, Level};
use crate::base::threads::{over_parts, part_length};
use crate::base::{Aabb, Dim, Vector, VectorOps, min};

/// The boxes whose widths have one exponent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Class<D: Dim> {
    count: u32,
    /// Of the widest on each axis.
    size: D::Vector,
    pub level: u8,
}

/// What choosing the levels needs to know of some boxes.
struct Survey<D: Dim> {
    bounds: Aabb<D>,
    narrowest: f32,
    /// On each axis.
    widest: D::Vector,
    any_aloof: bool,
}

impl<D: Dim> Default for Survey<D> {
    fn default() -> Self {
        Self { bounds: Aabb::empty(), narrowest: f32::MAX, widest: D::Vector::ZERO, any_aloof: false }
    }
}

impl<D: Dim> Survey<D> {
    #[inline(always)]
    fn of(one: &Aabb<D>, is_aloof: bool) -> Self {
        Self { bounds: *one, narrowest: one.size().largest(), widest: one.size(), any_aloof: is_aloof }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            narrowest: min(self.narrowest, other.narrowest),
            widest: self.widest.max(other.widest),
            any_aloof: self.any_aloof | other.any_aloof,
        }
    }
}

/// Whether a space has cells enough for so many boxes.
#[inline(always)]
fn has_room<D: Dim>(space: D::Vector, cell: D::Vector, boxes: usize) -> bool {
    boxes as f32 <= 1.5 * (0..D::N).fold(1.0, |product, i| product * (space[i] / cell[i]))
}

#[inline(always)]
fn exponent(width: f32) -> usize {
    (width.to_bits() >> 23 & 255) as usize
}

impl<D: Dim> Grid<D> {
    /// Sorts the boxes. No pair of two `aloof` ones will be looked for.
    pub fn rebuild(&mut self, boxes: &[Aabb<D>], aloof: impl Fn(usize) -> bool + Sync) {
        let length = part_length(boxes.len(), boxes.len());
        let survey = |(part, boxes): (usize, &[Aabb<D>])| {
            let each = boxes.iter().zip(part * length..).map(|(each, index)| Survey::of(each, aloof(index)));
            each.fold(Survey::default(), Survey::join)
        };
        let Survey { bounds, narrowest, widest, any_aloof } =
            over_parts(boxes.chunks(length).enumerate(), survey, Survey::join);
        self.cells.resize(boxes.len(), 0);
        let are_alike = boxes.len() <= FEW || (widest.largest() <= 2.0 * narrowest && !any_aloof);
        // Fewer levels will do if the boxes are spread over their bounds, which only counting them can show.
        let (mut space, is_spread) = (bounds.size(), |grid: &Self| grid.sharing <= 2 * boxes.len() as u64);
        if are_alike || (!any_aloof && has_room::<D>(space, widest, boxes.len())) {
            self.levels.clear();
            self.levels.push(Level { size: widest, boxes: 0..boxes.len(), ..Level::default() });
            if boxes.len() <= FEW {
                return self.list(boxes, &bounds);
            }
            self.count(boxes, &bounds);
            if are_alike || is_spread(self) {
                return self.sort(boxes);
            }
            space = D::Vector::ZERO;
        }
        let exponents = exponent(widest.largest()) + 1 - exponent(narrowest);
        for space in [space, D::Vector::ZERO] {
            self.classes.clear();
            self.classes.resize(2 * exponents, Class::default());
            for (index, (size, cell)) in boxes.iter().map(Aabb::size).zip(&mut self.cells).enumerate() {
                let number = exponent(size.largest()) - exponent(narrowest) + exponents * usize::from(aloof(index));
                let class = &mut self.classes[number];
                (class.count, *cell) = (class.count + 1, number as u32);
                // Written every time, it would have to be waited for by the next.
                if (size - class.size).largest() > 0.0 {
                    class.size = class.size.max(size);
                }
            }
            let is_hopeful = self.choose_levels(space);
            self.count(boxes, &bounds);
            if !is_hopeful || is_spread(self) {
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
                let has_room = has_room::<D>(space, level.size, level.boxes.len() + count);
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
}
