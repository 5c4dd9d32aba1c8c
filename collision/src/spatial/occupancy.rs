//! A coarse map of where some boxes are, which rules most empty places out with one look. It is a pyramid of bitmaps.

use crate::base::{Aabb, Dim, Vector, VectorOps, per_axis};

/// A cell's bit is set if a box overlaps the block that begins there, and is two cells wide on each axis.
#[derive(Clone, Debug)]
struct Level {
    counts: [usize; 3],
    /// Each row begins a word.
    words: Vec<u64>,
    row_words: usize,
}

impl Level {
    fn new(counts: [usize; 3]) -> Self {
        let row_words = counts[0].div_ceil(64);
        Self { counts, words: vec![0; row_words * counts[1] * counts[2]], row_words }
    }

    #[inline(always)]
    fn row(&self, y: usize, z: usize) -> usize {
        self.row_words * (y + self.counts[1] * z)
    }

    /// Sets the bits from one corner to the other.
    #[inline(always)]
    fn fill(&mut self, low: [usize; 3], high: [usize; 3]) {
        for word in low[0] / 64..high[0] / 64 + 1 {
            let bits =
                u64::MAX << low[0].saturating_sub(64 * word) & u64::MAX >> (64 * word + 63).saturating_sub(high[0]);
            for z in low[2]..high[2] + 1 {
                for y in low[1]..high[1] + 1 {
                    let index = self.row(y, z) + word;
                    self.words[index] |= bits;
                }
            }
        }
    }

    fn is_nearly_full(&self) -> bool {
        let set: usize = self.words.iter().map(|word| word.count_ones() as usize).sum();
        10 * set > 9 * self.counts.iter().product::<usize>()
    }

    /// With cells twice as wide. On each axis, the block at `c` is made of those here at `2c` and `2c + 2`.
    fn coarser(&self) -> Self {
        let mut coarser = Self::new(self.counts.map(|count| count.div_ceil(2)));
        let [_, rows, layers] = coarser.counts;
        for [y, z] in (0..layers).flat_map(|z| (0..rows).map(move |y| [y, z])) {
            let to = coarser.row(y, z);
            for [y, z] in [[0, 0], [2, 0], [0, 2], [2, 2]].map(|[dy, dz]| [2 * y + dy, 2 * z + dz]) {
                if y < self.counts[1] && z < self.counts[2] {
                    let row = &self.words[self.row(y, z)..][..self.row_words];
                    for (index, &word) in row.iter().enumerate() {
                        let next = row.get(index + 1).copied().unwrap_or(0);
                        coarser.words[to + index / 2] |= even_bits(word | word >> 2 | next << 62) << (index % 2 * 32);
                    }
                }
            }
        }
        coarser
    }
}

/// Every second bit, packed into the low half.
#[inline(always)]
fn even_bits(word: u64) -> u64 {
    // All ones over 2^n + 1 is runs of n ones and n zeros.
    [1, 2, 4, 8, 16]
        .iter()
        .fold(word & (u64::MAX / 3), |bits, run| (bits | bits >> run) & (u64::MAX / ((1 << (2 * run)) + 1)))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Occupancy<D: Dim> {
    origin: D::Vector,
    per_unit: f32,
    /// The finest level's counts less one.
    last: D::Vector,
    /// Their cells double in width, so that a region of any size has one that suits it.
    levels: Vec<Level>,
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
        let (most_cells, finest) = ((boxes.len() as u64 * 512).min(1 << 23), bounds.reach() * 1e-4);
        let fits = |[x, y, z]: [usize; 3]| x.next_multiple_of(64) as u64 * y as u64 * z as u64 <= most_cells;
        let width = |halvings: u32| bounds.size().largest() / (8 << halvings) as f32;
        let halvings = (0..).take_while(|&n| width(n) > finest && fits(cell_counts(&bounds, width(n)))).count() as u32;
        (0..halvings).rev().find_map(|halvings| Self::with_width(boxes, &bounds, width(halvings))).unwrap_or_default()
    }

    /// `None` if the boxes cover the map so many times over that it would tell nothing.
    fn with_width(boxes: &[(Aabb<D>, u32)], bounds: &Aabb<D>, width: f32) -> Option<Self> {
        let mut level = Level::new(cell_counts(bounds, width));
        let (origin, last) = (bounds.grown(2.0 * width).min, D::Vector::from_fn(|i| (level.counts[i] - 1) as f32));
        let mut map = Self { origin, per_unit: 1.0 / width, last, levels: Vec::new() };
        let mut budget = 4 * level.counts.iter().product::<usize>();
        for (bounds, _) in boxes {
            let (low, high) = (map.cell(bounds.min).map(|cell| cell.saturating_sub(1)), map.cell(bounds.max));
            budget = budget.checked_sub((0..3).map(|i| high[i] - low[i] + 1).product())?;
            level.fill(low, high);
        }
        let coarser = |level: &Level| level.counts.iter().any(|&count| count > 8).then(|| level.coarser());
        map.levels.extend(std::iter::successors(Some(level), coarser).take_while(|level| !level.is_nearly_full()));
        Some(map)
    }

    /// In the finest level. It never decreases along an axis, however it rounds, and that is all that the map relies on.
    #[inline(always)]
    fn cell(&self, point: D::Vector) -> [usize; 3] {
        // Adding 2^23 leaves the nearest whole number in the low bits.
        let scaled = ((point - self.origin) * self.per_unit).max(D::Vector::ZERO).min(self.last);
        per_axis::<D, _>(|i| (scaled[i] + 8_388_608.0).to_bits() as usize % (1 << 23))
    }

    /// False only if the region overlaps none of the boxes.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn may_overlap(&self, region: &Aabb<D>) -> bool {
        if self.levels.is_empty() {
            return true;
        }
        let (low, high) = (self.cell(region.min), self.cell(region.max));
        // In this level it spans at most four cells, which the blocks in its corners cover.
        let span = (0..D::N).fold(0, |most, i| high[i].saturating_sub(low[i]).max(most));
        let shift = (span.saturating_sub(1) / 3 * 2 + 1).ilog2();
        let Some(level) = self.levels.get(shift as usize) else { return true };
        let low = per_axis::<D, _>(|i| low[i] >> shift);
        let ends = [low, per_axis::<D, _>(|i| (high[i] >> shift).max(low[i] + 1) - 1)];
        (0..1 << D::N).fold(false, |any, corner| {
            let [x, y, z] = std::array::from_fn(|i| ends[corner >> i & 1][i]);
            any | (level.words[level.row(y, z) + x / 64] >> (x % 64) & 1 != 0)
        })
    }
}

#[cfg(all(test, feature = "dim2", feature = "dim3"))]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::base::{Dim2, Dim3};

    fn check<D: Dim>(seed: u64) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut unit = || (random.next_u32() >> 8) as f32 / (1 << 24) as f32;
        let (count, space) = (17 + (unit() * 600.0) as usize, D::Vector::from_fn(|_| 100.0 + 900.0 * unit()));
        let origin = D::Vector::splat([0.0, -3e3, 2e4][seed as usize % 3]);
        let mut anywhere = |widest: f32| {
            let (center, half) = (D::Vector::from_fn(|i| space[i] * unit()), widest * unit().powi(3));
            Aabb::<D>::around(origin + center, D::Vector::from_fn(|_| half * unit()))
        };
        let boxes: Vec<_> = (0..count).map(|_| (anywhere(6.0), 0)).collect();
        let (map, mut empty, mut ruled_out) = (Occupancy::new(&boxes), 0, 0);
        for &(bounds, _) in &boxes {
            let region = anywhere(100.0);
            let is_empty = boxes.iter().all(|(other, _)| !other.overlaps(&region));
            assert!(is_empty || map.may_overlap(&region), "seed {seed}: {region:?}");
            (empty, ruled_out) = (empty + u32::from(is_empty), ruled_out + u32::from(!map.may_overlap(&region)));
            let (above, below) = (bounds.max + region.size(), bounds.min - region.size());
            for touching in [Aabb { min: bounds.max, max: above }, Aabb { min: below, max: bounds.min }] {
                assert!(map.may_overlap(&touching), "seed {seed}: {touching:?}");
            }
        }
        assert!(4 * ruled_out > empty, "seed {seed}: {ruled_out} of {empty}");
    }

    #[test]
    fn it_rules_out_many_empty_regions_and_none_that_touches_a_box() {
        (0..40).for_each(check::<Dim2>);
        (0..40).for_each(check::<Dim3>);
    }
}
