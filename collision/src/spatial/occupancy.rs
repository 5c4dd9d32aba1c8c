//! A coarse map of where some boxes are, which rules most empty places out with one look.

use crate::base::{Aabb, Dim, Vector, VectorOps, per_axis};

/// A cell is set if a region no wider than a cell, with its low corner there, may overlap one of the boxes.
#[derive(Clone, Debug)]
struct Level<D: Dim> {
    origin: D::Vector,
    widest: f32,
    per_unit: f32,
    counts: [usize; 3],
    /// The counts less one.
    last: D::Vector,
    cells: Vec<u64>,
}

/// Levels whose cells double in width, so that a region of any size has one that suits it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occupancy<D: Dim> {
    levels: Vec<Level<D>>,
}

impl<D: Dim> Level<D> {
    /// It never decreases along an axis, however it rounds, and that is all that the map relies on.
    #[inline(always)]
    fn cell(&self, point: D::Vector) -> [usize; 3] {
        // Adding 2^23 leaves the nearest whole number in the low bits.
        let scaled = ((point - self.origin) * self.per_unit).max(D::Vector::ZERO).min(self.last);
        per_axis::<D, _>(|i| (scaled[i] + 8_388_608.0).to_bits() as usize % (1 << 23))
    }

    #[inline(always)]
    fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.counts[0] * (y + self.counts[1] * z)
    }

    #[inline(always)]
    fn set_row(&mut self, mut first: usize, mut length: usize) {
        while length > 0 {
            let in_word = length.min(64 - first % 64);
            self.cells[first / 64] |= u64::MAX >> (64 - in_word) << (first % 64);
            (first, length) = (first + in_word, length - in_word);
        }
    }

    fn is_nearly_full(&self) -> bool {
        let set: usize = self.cells.iter().map(|word| word.count_ones() as usize).sum();
        10 * set > 9 * self.counts.iter().product::<usize>()
    }

    /// `None` if the boxes cover the map so many times over that it would tell nothing.
    fn new(boxes: &[(Aabb<D>, u32)], bounds: &Aabb<D>, width: f32) -> Option<Self> {
        let counts = cell_counts(bounds, width);
        let total = counts[0] * counts[1] * counts[2];
        let origin = bounds.min - D::Vector::splat(2.0 * width);
        let (cells, last) = (vec![0; total.div_ceil(64)], D::Vector::from_fn(|i| (counts[i] - 1) as f32));
        let mut level = Self { origin, widest: width * 0.99, per_unit: 1.0 / width, counts, last, cells };
        let mut budget = 4 * total;
        for (bounds, _) in boxes {
            let (low, high) = (level.cell(bounds.min - D::Vector::splat(width)), level.cell(bounds.max));
            budget = budget.checked_sub((0..3).map(|i| high[i] - low[i] + 1).product())?;
            for z in low[2]..high[2] + 1 {
                for y in low[1]..high[1] + 1 {
                    level.set_row(level.index([low[0], y, z]), high[0] - low[0] + 1);
                }
            }
        }
        Some(level)
    }
}

fn cell_counts<D: Dim>(bounds: &Aabb<D>, width: f32) -> [usize; 3] {
    std::array::from_fn(|i| if i < D::N { (bounds.size()[i] / width) as usize + 5 } else { 1 })
}

impl<D: Dim> Occupancy<D> {
    pub fn new(boxes: &[(Aabb<D>, u32)]) -> Self {
        // A tree of so few answers as quickly.
        if boxes.len() <= 16 {
            return Self::default();
        }
        let bounds = boxes.iter().fold(Aabb::empty(), |all, (bounds, _)| all.union(*bounds));
        let most_cells = (boxes.len() as u64 * 512).min(1 << 23);
        let finest = bounds.reach() * 1e-4;
        let widths = std::iter::successors(Some(bounds.size().largest() / 8.0), |width| Some(width / 2.0));
        let levels = widths
            .take_while(|&width| width > finest)
            .take_while(|&width| cell_counts(&bounds, width).map(|n| n as u64).iter().product::<u64>() <= most_cells)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .map(|width| Level::new(boxes, &bounds, width))
            .skip_while(Option::is_none)
            .map_while(|level| level.filter(|level| !level.is_nearly_full()))
            .collect();
        Self { levels }
    }

    /// False only if the region overlaps none of the boxes.
    #[inline(always)]
    pub fn may_overlap(&self, region: &Aabb<D>) -> bool {
        // The widths double, so the level follows from the exponents: the first whose cells are half as wide.
        let Some(finest) = self.levels.first() else { return true };
        let (width, bits) = (region.size().largest(), (2.0 * finest.widest).to_bits());
        let Some(level) = self.levels.get(width.to_bits().saturating_sub(bits).div_ceil(1 << 23) as usize) else {
            return true;
        };
        // It is covered by regions of that width in its corners.
        let far = region.min.max(region.max - D::Vector::splat(level.widest));
        let ends = [level.cell(region.min), level.cell(far)];
        (0..1 << D::N).fold(false, |any, corner| {
            let index = level.index(std::array::from_fn(|i| ends[corner >> i & 1][i]));
            any | (level.cells[index / 64] >> (index % 64) & 1 != 0)
        })
    }
}
