//! From regions of the world to cells, and from cells to shapes in the world.

use super::chunk::Chunk;
use super::{Cells, Coords, Profile, Span, Terrain, Value, cell};
use crate::base::{Aabb, Dim, Placement, Pose, Vector, VectorOps, inlined, limits, max, min, per_axis};
use crate::geometry::{Convex, Core};
use crate::shape::PlacedShape;
use crate::types::{Target, Unloaded};

/// Searches stop here, a little past the last cell that can be loaded.
const FARTHEST: f32 = 2.0 * limits::CELL_COORDINATE as f32;

/// Whether any cell of a span within a chunk can be met.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn any_in<D: Dim>(chunk: &Chunk, span: Span, unloaded_blocks: bool) -> bool {
    let size = |axis: usize| if axis < D::N { (span.high[axis] + 1 - span.low[axis]).max(0) as usize } else { 1 };
    let (first, size) = (Cells::<D>::index_of(span.low), [size(0), size(1), size(2)]);
    chunk.matters(unloaded_blocks) && chunk.any_matters(first, size, Cells::<D>::BITS, unloaded_blocks)
}

impl<D: Dim> Terrain<D> {
    #[inline(always)]
    pub(crate) fn unloaded_blocks(&self) -> bool {
        self.unloaded == Unloaded::Blocks
    }

    /// Bits that hold those of all its cells' layers and masks.
    #[inline(always)]
    pub(crate) fn filter(&self) -> (u32, u32) {
        match (self.enabled, self.unloaded_blocks()) {
            (false, _) => (0, 0),
            (true, true) => (u32::MAX, u32::MAX),
            (true, false) => (self.kinds.layers, self.kinds.masks),
        }
    }

    /// A point of a cell, given in cell units. Neighbours get the same number for a border that they share.
    #[inline(always)]
    pub(crate) fn point_in(&self, cell: Coords, within: D::Vector) -> D::Vector {
        (D::Vector::from_fn(|axis| cell[axis] as f32) + within) * self.cell_size + self.origin
    }

    #[inline(always)]
    pub(super) fn border(&self, axis: usize, cell: i32) -> f32 {
        cell as f32 * self.cell_size[axis] + self.origin[axis]
    }

    /// The cell on one axis, give or take the rounding at a border.
    #[inline(always)]
    pub(super) fn estimate(&self, axis: usize, value: f32) -> i32 {
        // Adding this rounds to a whole number and leaves it in the low bits, where `floor` would be a call.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let cells = min(max((value - self.origin[axis]) * self.per_unit[axis], -FARTHEST), FARTHEST);
        (f64::from(cells) - 0.5 + ROUNDER).to_bits() as i32
    }

    /// The cell on one axis, in agreement with its borders.
    #[inline]
    pub(super) fn locate(&self, axis: usize, value: f32) -> i32 {
        let cell = self.estimate(axis, value);
        cell + i32::from(self.border(axis, cell + 1) <= value) - i32::from(self.border(axis, cell) > value)
    }

    /// The cells that a region covers.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn span(&self, region: &Aabb<D>) -> Span {
        let side = inlined(
            #[inline(always)]
            |point: D::Vector, outward: f32| {
                let rounding = |i: usize| (point[i].abs() + self.origin[i].abs()) * (6e-7 * outward);
                per_axis::<D, _>(
                    #[inline(always)]
                    |i| self.estimate(i, point[i] + rounding(i)),
                )
            },
        );
        let span = Span { low: side(region.min, -1.0), high: side(region.max, 1.0) };
        // Far out, the tolerance alone covers more cells than could be looked at.
        let is_beyond = (0..D::N).any(|i| (span.low[i] >= FARTHEST as i32) | (span.high[i] <= -FARTHEST as i32));
        if is_beyond { Span::EMPTY } else { span }
    }

    /// The region that the shapes of some cells may cover.
    pub(crate) fn region(&self, span: Span) -> Aabb<D> {
        let span = span.plus(self.kinds.overhang);
        Aabb { min: self.point_in(span.low, D::Vector::ZERO), max: self.point_in(span.high, D::Vector::ONE) }
    }

    /// A box that holds all that can be met of it, with room for rounding.
    pub(crate) fn extent(&self) -> Aabb<D> {
        match (self.enabled, self.unloaded_blocks()) {
            (true, true) => Aabb::everywhere(),
            (true, false) if !self.cells.bounds.is_empty() => {
                let region = self.region(self.cells.bounds);
                region.grown(1e-5 * (region.reach() + self.origin.max_abs()))
            }
            _ => Aabb::point(self.origin),
        }
    }

    /// Whether its origin is so far out that f32 cannot tell neighbouring cells apart there.
    pub(crate) fn is_blurred(&self) -> bool {
        self.origin.max_abs() * self.per_unit.largest() > (limits::CELL_COORDINATE / 2) as f32
    }

    /// False only if no cell's shape overlaps the region.
    #[inline]
    pub(crate) fn may_reach(&self, region: &Aabb<D>) -> bool {
        let span = self.span(region);
        span.count() > 64 || self.any_near(span)
    }

    /// Whether the shape of any cell may reach into a span.
    #[cfg_attr(target_family = "wasm", inline)]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn any_near(&self, span: Span) -> bool {
        let (span, blocks) = (span.plus(self.kinds.overhang.reversed()), self.unloaded_blocks());
        let places = Cells::<D>::places_of(span);
        if (0..D::N).all(|axis| places.low[axis] == places.high[axis]) {
            return any_in::<D>(self.cells.chunk(places.low), span, blocks);
        }
        self.any_across_chunks(span)
    }

    #[inline(never)]
    pub(super) fn any_across_chunks(&self, span: Span) -> bool {
        let (blocks, mut found) = (self.unloaded_blocks(), false);
        self.cells.chunks_in(span, blocks, |chunk, span| found |= any_in::<D>(chunk, span, blocks));
        found
    }

    /// The number of cells that a search of the region must look at, if that is more than `least`.
    #[inline]
    pub(crate) fn excess(&self, region: &Aabb<D>, least: u64) -> Option<u64> {
        let span = self.span(region);
        (span.count() > least).then(|| self.cells.count(span, self.unloaded_blocks())).filter(|&count| count > least)
    }

    /// Visits, in a fixed order, the cells whose shapes may reach into a span.
    #[inline(always)]
    pub(crate) fn cells_near(&self, span: Span, visit: impl FnMut(Coords, Value)) {
        self.cells_of(span.plus(self.kinds.overhang.reversed()), visit);
    }

    /// Visits, in a fixed order, the cells of a span that can be met.
    #[inline(always)]
    pub(crate) fn cells_of(&self, span: Span, mut visit: impl FnMut(Coords, Value)) {
        let blocks = self.unloaded_blocks();
        self.cells.chunks_in(
            span,
            blocks,
            #[inline(always)]
            |chunk, span| {
                span.each_row(
                    #[inline(always)]
                    |first @ [x, y, z], length| {
                        let index = Cells::<D>::index_of(first);
                        for along in 0..length {
                            let value = chunk.get(index + along);
                            if value.matters(blocks) {
                                visit([x + along as i32, y, z], value);
                            }
                        }
                    },
                );
            },
        );
    }

    /// Visits the parts of a cell, which is not empty, with their numbers.
    #[inline(always)]
    pub(crate) fn profiles(&self, value: Value, mut visit: impl FnMut(usize, &Profile<D>)) {
        let unloaded = || Profile {
            bounds: Aabb { min: D::Vector::ZERO, max: D::Vector::ONE },
            is_box: true,
            solid: true,
            query_only: false,
            conveys: false,
            layer: u32::MAX,
            mask: u32::MAX,
            one_way: None,
        };
        let profiles = match value.kind() {
            Some(kind) => &self.kinds.entries[usize::from(kind.0)].profiles[..],
            None => &[unloaded()][..],
        };
        for (index, profile) in profiles.iter().enumerate() {
            visit(index, profile);
        }
    }

    /// A box of full cells that pass a test, grown from one of them by at most `reach` cells each way.
    pub(crate) fn block_around(&self, cell: Coords, reach: u32, test: &dyn Fn(&Profile<D>) -> bool) -> Option<Aabb<D>> {
        let is_block = |span: Span| {
            let (mut all, mut passed) = (true, None);
            span.each(|cell| {
                if let Some(value) = all.then(|| self.cells.get(cell)).filter(|&value| passed != Some(value)) {
                    let unloaded = value == Value::UNLOADED && self.unloaded_blocks();
                    all = value.kind().map_or(unloaded, |kind| self.kinds.entries[usize::from(kind.0)].is_full);
                    self.profiles(value, |_, profile| all &= test(profile));
                    passed = Some(value);
                }
            });
            all
        };
        let mut block = Some(Span { low: cell, high: cell }).filter(|&span| is_block(span))?;
        for (axis, side) in (0..reach).flat_map(|_| 0..D::N).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let (mut layer, row) = (block, if side < 0 { block.low[axis] } else { block.high[axis] } + side);
            (layer.low[axis], layer.high[axis]) = (row, row);
            if is_block(layer) {
                block = block.union(layer);
            }
        }
        Some(Aabb { min: self.point_in(block.low, D::Vector::ZERO), max: self.point_in(block.high, D::Vector::ONE) })
    }

    #[inline(always)]
    pub(crate) fn bounds_of(&self, cell: Coords, profile: &Profile<D>) -> Aabb<D> {
        Aabb { min: self.point_in(cell, profile.bounds.min), max: self.point_in(cell, profile.bounds.max) }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn placed(&self, cell: Coords, value: Value, index: usize, profile: &Profile<D>) -> PlacedShape<'_, D> {
        match value.kind().filter(|_| !profile.is_box) {
            None => PlacedShape::Convex(Convex::sharp(Core::Aligned(self.bounds_of(cell, profile)))),
            Some(kind) => {
                let part = &self.kinds.entries[usize::from(kind.0)].kind.parts[index];
                part.shape.place(self.placement(cell, part.offset))
            }
        }
    }

    pub(crate) fn placement(&self, cell: Coords, offset: D::Vector) -> Placement<D> {
        Placement::from(Pose::<D>::at(D::Vector::ZERO)).scaled(self.cell_size).moved(self.point_in(cell, offset))
    }

    #[inline]
    pub(crate) fn user_data(&self, value: Value) -> u64 {
        value.kind().map_or(0, |kind| self.kinds.entries[usize::from(kind.0)].kind.user_data)
    }

    #[inline]
    pub(crate) fn target(&self, at: Coords, value: Value) -> Target<D> {
        let (terrain, cell) = (self.id, cell::<D>(at));
        match value.kind() {
            Some(kind) => Target::Cell { terrain, cell, kind, user_data: self.user_data(value) },
            None => Target::Unloaded { terrain, cell },
        }
    }
}
