//! Filling the grid: choosing its levels, each for a class of size.

use super::{FEW, Grid, Level, Mixing};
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
}

impl<D: Dim> Default for Survey<D> {
    fn default() -> Self {
        Self { bounds: Aabb::empty(), narrowest: f32::MAX, widest: D::Vector::ZERO }
    }
}

impl<D: Dim> Survey<D> {
    #[inline(always)]
    fn of(one: &Aabb<D>) -> Self {
        Self { bounds: *one, narrowest: one.size().largest(), widest: one.size() }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            narrowest: min(self.narrowest, other.narrowest),
            widest: self.widest.max(other.widest),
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
    /// Sorts the boxes. Unless it is told how they mix, any two may pair.
    #[inline(never)]
    pub fn rebuild(&mut self, boxes: &[Aabb<D>], mixing: Option<&dyn Fn(usize) -> Mixing>) {
        let length = part_length(boxes.len(), boxes.len());
        let survey = |boxes: &[Aabb<D>]| boxes.iter().map(Survey::of).fold(Survey::default(), Survey::join);
        let Survey { bounds, narrowest, widest } = over_parts(boxes.chunks(length), survey, Survey::join);
        let mixing = mixing.filter(|mixing| (0..boxes.len()).any(|index| mixing(index) == Mixing::Aloof));
        self.cells.resize(boxes.len(), 0);
        if boxes.len() <= FEW || (widest.largest() <= 2.0 * narrowest && mixing.is_none()) {
            self.levels.clear();
            self.levels.push(Level { size: widest, boxes: 0..boxes.len(), ..Level::default() });
            if boxes.len() <= FEW {
                return self.list(boxes, &bounds);
            }
            self.count(boxes, &bounds);
            return self.sort(boxes);
        }
        let exponents = exponent(widest.largest()) + 1 - exponent(narrowest);
        // Fewer levels will do if the boxes are spread over their bounds, which only counting them can show.
        for space in [bounds.size(), D::Vector::ZERO] {
            self.classes.clear();
            self.classes.resize(Mixing::ALL.len() * exponents, Class::default());
            for (index, (size, cell)) in boxes.iter().map(Aabb::size).zip(&mut self.cells).enumerate() {
                let mixing = mixing.map_or(Mixing::WithAll, |mixing| mixing(index));
                let number = exponent(size.largest()) - exponent(narrowest) + exponents * mixing as usize;
                let class = &mut self.classes[number];
                (class.count, *cell) = (class.count + 1, number as u32);
                // Written every time, it would have to be waited for by the next.
                if (size - class.size).largest() > 0.0 {
                    class.size = class.size.max(size);
                }
            }
            let is_hopeful = self.choose_levels(space);
            self.count(boxes, &bounds);
            if !is_hopeful || self.sharing <= 2 * boxes.len() as u64 {
                break;
            }
        }
        self.sort(boxes);
    }

    /// From the widest class down, a class joins the last level unless it would crowd that level's cells. Says whether
    /// any joined only because there are cells enough in a space of that size.
    fn choose_levels(&mut self, space: D::Vector) -> bool {
        let (mut placed, mut is_hopeful, exponents) = (0, false, self.classes.len() / Mixing::ALL.len());
        self.levels.clear();
        for (number, class) in self.classes.iter_mut().enumerate().rev().filter(|(_, class)| class.count > 0) {
            let (mixing, count, size) = (Mixing::ALL[number / exponents], class.count as usize, class.size);
            let mut joins = |level: &Level<D>| {
                let crowding = (0..D::N).fold(1.0, |product, _| product * (level.size.largest() / size.largest()));
                let is_alike = count <= 8 || count as f32 * (crowding - 2.5) <= 8.0 * level.boxes.len() as f32;
                let has_room = has_room::<D>(space, level.size, level.boxes.len() + count);
                is_hopeful |= has_room & !is_alike;
                is_alike | has_room
            };
            match self.levels.last_mut() {
                Some(level) if level.mixing == mixing && joins(level) => {
                    (level.boxes.end, level.size) = (level.boxes.end + count, level.size.max(size))
                }
                _ => self.levels.push(Level { mixing, size, boxes: placed..placed + count, ..Level::default() }),
            }
            placed += count;
            class.level = (self.levels.len() - 1) as u8;
        }
        is_hopeful
    }
}
