//! A grid of heights. Its triangles are made when a search reaches them, so a sample takes little more than its height.
//!
//! A search descends a quadtree that is implicit in the grid. Only blocks of 8 by 8 cells and larger keep their range of
//! heights (a maximum mipmap: Tevs, Ihrke and Seidel, 2008).

use glam::Vec2;
use wide::f32x4;

use crate::base::{Aabb, Dim, Error, Result, Vector, check, limits, max, min};
use crate::geometry::{Boxes, ones};

/// The lowest level that keeps its ranges.
const FIRST_LEVEL: u32 = 3;
/// The most samples along a side. With more, f32 would space them unevenly.
const MOST_ON_A_SIDE: u64 = 1 << 16;

/// The least and the greatest of some heights.
type Range = [f32; 2];
const NO_RANGE: Range = [f32::MAX, f32::MIN];

/// The first and the last of some cells or samples, along x and along z.
type Stretches = [[usize; 2]; 2];

/// For four boxes: a lower bound on the distance to each, and a bit for each that is met at all.
pub(super) type Measure<'a, D> = &'a dyn Fn(&Boxes<D>) -> (f32x4, u32);

/// A square of cells, 2^level on a side. Its place is counted in such squares.
#[derive(Clone, Copy)]
pub(super) struct Block {
    level: u32,
    x: usize,
    z: usize,
}

impl Block {
    #[inline(always)]
    fn child(self, lane: usize) -> Self {
        Self { level: self.level - 1, x: 2 * self.x + lane % 2, z: 2 * self.z + lane / 2 }
    }
}

pub(super) struct Heightfield {
    pub columns: usize,
    /// A hole is always the same NaN.
    pub heights: Box<[f32]>,
    pub size: Vec2,
    /// The number of cells along x and z, and their size.
    cells: [usize; 2],
    spacing: Vec2,
    /// For each level from the first, its blocks row by row. It is empty if the grid is not valid.
    ranges: Vec<Box<[Range]>>,
}

impl PartialEq for Heightfield {
    fn eq(&self, other: &Self) -> bool {
        let bits = |height: &f32| height.to_bits();
        (self.columns, self.size) == (other.columns, other.size)
            && self.heights.iter().map(bits).eq(other.heights.iter().map(bits))
    }
}

/// Holes compare false, and so are left out.
#[inline(always)]
fn join([low, high]: Range, [other_low, other_high]: Range) -> Range {
    [if other_low < low { other_low } else { low }, if other_high > high { other_high } else { high }]
}

#[inline(always)]
fn meet(a: Range, b: Range) -> bool {
    (a[0] <= b[1]) & (b[0] <= a[1])
}

impl Heightfield {
    pub fn new(columns: usize, heights: impl Iterator<Item = f32>, size: Vec2) -> Self {
        let heights = heights.take(limits::HEIGHTFIELD_SAMPLES + 1);
        let heights: Box<[f32]> = heights.map(|height| if height.is_nan() { f32::NAN } else { height }).collect();
        let cells = [columns, heights.len() / columns.max(1)].map(|samples| samples.saturating_sub(1));
        let spacing = size / Vec2::new(cells[0] as f32, cells[1] as f32);
        Self { columns, heights, size, cells, spacing, ranges: Vec::new() }
    }

    pub fn check(&self) -> Result<()> {
        let count = self.heights.len();
        check::count("the number of a heightfield's samples", count as u64, limits::HEIGHTFIELD_SAMPLES as u64)?;
        check::require(self.columns >= 2, "a heightfield's columns", "at least 2", self.columns)?;
        if self.cells[1] == 0 || !count.is_multiple_of(self.columns) {
            let got = format_args!("{count} heights for {} columns", self.columns);
            return Err(Error::invalid("a heightfield's heights", "two or more whole rows", got));
        }
        let longest = self.cells[0].max(self.cells[1]) as u64 + 1;
        check::count("the number of samples along a heightfield's side", longest, MOST_ON_A_SIDE)?;
        check::sizes("a heightfield's size", self.size)?;
        match self.heights.iter().find(|height| height.abs() > limits::COORDINATE) {
            Some(height) => Err(Error::invalid("a heightfield's height", "finite and within 1e9", height)),
            None => Ok(()),
        }
    }

    /// Readies a valid grid for searches, and gives its bounds.
    pub fn prepare<D: Dim>(&mut self) -> Result<Aabb<D>> {
        self.check()?;
        if (0..self.triangle_count()).all(|index| self.corners(index).is_none()) {
            return Err(Error::invalid("a heightfield", "at least one triangle", format_args!("only holes")));
        }
        for level in FIRST_LEVEL..=self.root().level {
            let [width, depth] = self.cells.map(|cells| cells.div_ceil(1 << level));
            let range = |index: usize| {
                let block = Block { level, x: index % width, z: index / width };
                match level {
                    FIRST_LEVEL => self.scan(block),
                    _ => (0..4).map(|lane| self.range(block.child(lane))).fold(NO_RANGE, join),
                }
            };
            let ranges = (0..width * depth).map(range).collect();
            self.ranges.push(ranges);
        }
        Ok(self.bounds(self.root()))
    }

    pub fn triangle_count(&self) -> u32 {
        (2 * self.cells[0] * self.cells[1]) as u32
    }

    /// The samples at a triangle's corners, anticlockwise from above, unless one is a hole.
    pub fn corners(&self, index: u32) -> Option<[u32; 3]> {
        let (cell, columns) = (index / 2, self.columns as u32);
        let first = cell + cell / (columns - 1);
        let corners = Self::half(index % 2).map(|[x, z]| first + x as u32 + z as u32 * columns);
        corners.iter().all(|&corner| !self.heights[corner as usize].is_nan()).then_some(corners)
    }

    /// The corners of one half of a cell, from the cell's own.
    #[inline(always)]
    fn half(half: u32) -> [[usize; 2]; 3] {
        if half == 0 { [[0, 0], [0, 1], [1, 0]] } else { [[0, 1], [1, 1], [1, 0]] }
    }

    pub fn vertex<D: Dim>(&self, sample: u32) -> D::Vector {
        let sample = sample as usize;
        self.point::<D>(sample % self.columns, self.heights[sample], sample / self.columns)
    }

    #[inline(always)]
    fn point<D: Dim>(&self, x: usize, height: f32, z: usize) -> D::Vector {
        let along =
            |axis: usize, i: usize| (i as i32 as f32 - 0.5 * self.cells[axis] as i32 as f32) * self.spacing[axis];
        let point = [along(0, x), height, along(1, z)];
        D::Vector::from_fn(|axis| point[axis])
    }

    pub fn root(&self) -> Block {
        Block { level: self.cells[0].max(self.cells[1]).next_power_of_two().ilog2().max(FIRST_LEVEL), x: 0, z: 0 }
    }

    /// Visits the triangles that may overlap a region, in an order that is the same for every region.
    #[inline(always)]
    pub fn each_in<D: Dim>(&self, region: &Aabb<D>, mut visit: impl FnMut(u32, [D::Vector; 3])) {
        // A twentieth of a cell is more than the rounding on the longest side.
        let spans = [0, 1].map(|axis| {
            let in_cells = |at: D::Vector| at[axis * (D::N - 1)] / self.spacing[axis] + 0.5 * self.cells[axis] as f32;
            [in_cells(region.min) - 0.05, in_cells(region.max) + 0.05]
        });
        if (0..2).any(|axis| spans[axis][1] < 0.0 || spans[axis][0] > self.cells[axis] as f32) {
            return;
        }
        let cells = [0, 1].map(|axis| spans[axis].map(|end| (end as u32 as usize).min(self.cells[axis] - 1)));
        let ([[x, last_x], [z, last_z]], heights) = (cells, [region.min[1], region.max[1]]);
        let level = (((x ^ last_x) | (z ^ last_z) | 1).ilog2() + 1).max(FIRST_LEVEL);
        // The sums of x and z tell which sides of a cell's diagonal it reaches.
        let [least, most] = [0, 1].map(|end| spans[0][end] + spans[1][end]);
        self.descend(Block { level, x: x >> level, z: z >> level }, cells, heights, &mut |[
            [x, last_x],
            [z, last_z],
        ]| {
            for z in z..last_z + 1 {
                for x in x..last_x + 1 {
                    let diagonal = (x + z + 1) as u32 as f32;
                    for half in u32::from(least > diagonal)..1 + u32::from(most >= diagonal) {
                        if let Some((index, corners @ [a, b, c])) = self.triangle::<D>(x, z, half)
                            && meet([min(min(a[1], b[1]), c[1]), max(max(a[1], b[1]), c[1])], heights)
                        {
                            visit(index, corners);
                        }
                    }
                }
            }
        });
    }

    /// Visits the part of some cells in each of the lowest blocks that reaches a range of heights.
    fn descend(&self, block: Block, cells: Stretches, heights: Range, visit: &mut dyn FnMut(Stretches)) {
        let within =
            |[first, last]: [usize; 2], i: usize| [first.max(i << block.level), last.min(((i + 1) << block.level) - 1)];
        let own @ [[x, last_x], [z, last_z]] = [within(cells[0], block.x), within(cells[1], block.z)];
        if x <= last_x && z <= last_z && meet(self.range(block), heights) {
            match block.level {
                FIRST_LEVEL => visit(own),
                _ => (0..4).for_each(|lane| self.descend(block.child(lane), own, heights, visit)),
            }
        }
    }

    /// The index and the corners of one half of a cell, unless it has a hole.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn triangle<D: Dim>(&self, x: usize, z: usize, half: u32) -> Option<(u32, [D::Vector; 3])> {
        let corner = |[i, k]: [usize; 2]| self.point::<D>(x + i, self.heights[(z + k) * self.columns + x + i], z + k);
        let [a, b, c] = Self::half(half);
        let corners = [corner(a), corner(b), corner(c)];
        corners.iter().all(|corner| !corner[1].is_nan()).then_some((2 * (z * self.cells[0] + x) as u32 + half, corners))
    }

    /// Those at the corners of a block.
    #[inline(always)]
    fn samples(&self, Block { level, x, z }: Block) -> Stretches {
        [(x, self.cells[0]), (z, self.cells[1])].map(|(i, cells)| [i << level, ((i + 1) << level).min(cells)])
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn scan(&self, block: Block) -> Range {
        let [[x, last_x], [z, last_z]] = self.samples(block);
        (z..last_z + 1).fold(NO_RANGE, |range, row| {
            let row = &self.heights[row * self.columns..][x..last_x + 1];
            row.iter().fold(range, |range, &height| join(range, [height; 2]))
        })
    }

    /// Holds all of a block's heights.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn range(&self, block @ Block { level, x, z }: Block) -> Range {
        if x << level >= self.cells[0] || z << level >= self.cells[1] {
            return NO_RANGE;
        } else if level == 0 {
            return self.scan(block);
        }
        let kept = level.max(FIRST_LEVEL);
        let (x, z, width) = (x >> (kept - level), z >> (kept - level), ((self.cells[0] - 1) >> kept) + 1);
        self.ranges[(kept - FIRST_LEVEL) as usize][z * width + x]
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn bounds<D: Dim>(&self, block: Block) -> Aabb<D> {
        let ([low, high], [[x, last_x], [z, last_z]]) = (self.range(block), self.samples(block));
        if low > high {
            return Aabb::empty();
        }
        Aabb { min: self.point::<D>(x, low, z), max: self.point::<D>(last_x, high, last_z) }
    }

    /// Visits a block's triangles within `reach`, roughly nearest first. `visit` gives the new reach, and so does this.
    pub fn search<D: Dim>(
        &self,
        block: Block,
        measure: Measure<D>,
        mut reach: f32,
        visit: &mut dyn FnMut(u32, [D::Vector; 3]) -> f32,
    ) -> f32 {
        let Block { level, x, z } = block;
        if level == 0 {
            for (index, corners) in (0..2).filter_map(|half| self.triangle::<D>(x, z, half)) {
                reach = visit(index, corners);
            }
            return reach;
        }
        let (distances, mut left) = measure(&Boxes::new(std::array::from_fn(|lane| self.bounds(block.child(lane)))));
        let distance = |lane: usize| distances.as_array()[lane % 4];
        while let Some(lane) = ones(left.into()).reduce(|a, b| if distance(b) < distance(a) { b } else { a })
            && distance(lane) <= reach
        {
            left &= !(1 << lane);
            reach = self.search(block.child(lane), measure, reach, visit);
        }
        reach
    }
}
