//! An unbounded grid of cell values, in chunks.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::chunk::{CHUNK_CELLS, Chunk, Value};
use super::extents::Extents;
use super::span::{Coords, Span};
use crate::base::{Dim, per_axis, sort_by, sort_by_key};

/// What a chunk counts as, besides its cells: its share of a table that is half full.
const ENTRY_BYTES: u64 = 80;

static UNLOADED: Chunk = Chunk::uniform(Value::UNLOADED);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place(Coords);

/// An array would hash its length too, and then its bytes.
impl Hash for Place {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&i| state.write_i32(i));
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cells<D: Dim> {
    /// The standard hasher would cost more than the rest of a lookup.
    chunks: Arc<HashMap<Place, Chunk, FxBuildHasher>>,
    extents: Arc<Extents>,
    /// Exactly that of the stored chunks. Where a ray enters it decides how the ray's distances round.
    pub bounds: Span,
    heap_bytes: u64,
    dimension: PhantomData<D>,
}

impl<D: Dim> Default for Cells<D> {
    fn default() -> Self {
        let (chunks, extents) = Default::default();
        Self { chunks, extents, bounds: Span::EMPTY, heap_bytes: 0, dimension: PhantomData }
    }
}

impl<D: Dim> Cells<D> {
    /// The bits of a cell coordinate that lie within a chunk.
    pub const BITS: usize = 12 / D::N;

    #[inline(always)]
    pub fn place_of(cell: Coords) -> Coords {
        cell.map(|i| i >> Self::BITS)
    }

    #[inline(always)]
    pub fn index_of(cell: Coords) -> usize {
        (0..D::N).map(|i| (cell[i] as usize & ((1 << Self::BITS) - 1)) << (i * Self::BITS)).sum()
    }

    #[inline(always)]
    pub fn places_of(span: Span) -> Span {
        Span { low: Self::place_of(span.low), high: Self::place_of(span.high) }
    }

    #[inline(always)]
    pub fn span_of(place: Coords) -> Span {
        let low = place.map(|i| i << Self::BITS);
        Span { low, high: per_axis::<D, _>(|i| low[i] + (1 << Self::BITS) - 1) }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn chunk(&self, place: Coords) -> &Chunk {
        self.chunks.get(&Place(place)).unwrap_or(&UNLOADED)
    }

    #[inline]
    pub fn get(&self, cell: Coords) -> Value {
        self.chunk(Self::place_of(cell)).get(Self::index_of(cell))
    }

    /// The stored chunks that a span of places holds, in a fixed order.
    #[inline(never)]
    pub fn stored(&self, places: Span) -> Vec<(Coords, &Chunk)> {
        let mut reversed: Vec<Coords> =
            self.chunks.keys().filter(|place| places.contains(place.0)).map(|&Place([x, y, z])| [z, y, x]).collect();
        sort_by(&mut reversed, Ord::cmp);
        reversed.into_iter().map(|[z, y, x]| ([x, y, z], self.chunk([x, y, z]))).collect()
    }

    pub fn all_stored(&self) -> Vec<(Coords, &Chunk)> {
        self.stored(Self::places_of(self.bounds))
    }

    /// The chunks that differ from those of an earlier copy, unloaded ones included, in a fixed order.
    pub fn changes_since(&self, earlier: &Self) -> Vec<(Coords, &Chunk)> {
        if Arc::ptr_eq(&self.chunks, &earlier.chunks) {
            return Vec::new();
        }
        let gone = earlier.chunks.keys().filter(|place| !self.chunks.contains_key(place));
        let chunks = self.chunks.keys().chain(gone).map(|place| (place.0, self.chunk(place.0)));
        let mut changes: Vec<_> = chunks.filter(|&(place, chunk)| chunk != earlier.chunk(place)).collect();
        sort_by_key(&mut changes, |&(place, _)| place);
        changes
    }

    /// Visits, in a fixed order, the chunks with something to meet in them, and the part of the span in each.
    #[inline(always)]
    pub fn chunks_in(&self, mut span: Span, unloaded_blocks: bool, mut visit: impl FnMut(&Chunk, Span)) {
        let (mut places, mut listed) = (Self::places_of(span), None);
        let is_one = (0..D::N).all(|axis| places.low[axis] == places.high[axis]);
        if !is_one {
            span = if unloaded_blocks { span } else { span.within(self.bounds) };
            if span.is_empty() {
                return;
            }
            places = Self::places_of(span);
            if !unloaded_blocks && places.count() > 4 * self.chunks.len() as u64 + 4096 {
                listed = Some(self.stored(places));
            }
        }
        let (mut next, mut index) = (places.low, 0);
        loop {
            let (place, chunk) = match &listed {
                None if next[2] <= places.high[2] => (next, self.chunk(next)),
                Some(listed) if index < listed.len() => listed[index],
                _ => return,
            };
            if chunk.matters(unloaded_blocks) {
                visit(chunk, if is_one { span } else { span.within(Self::span_of(place)) });
            }
            if is_one {
                return;
            }
            (next[0], index) = (next[0] + 1, index + 1);
            for axis in 0..2 {
                if next[axis] > places.high[axis] {
                    next[axis] = places.low[axis];
                    next[axis + 1] += 1;
                }
            }
        }
    }

    /// How many cells of a span lie in chunks with something to meet.
    pub fn count(&self, span: Span, unloaded_blocks: bool) -> u64 {
        if unloaded_blocks {
            return span.count();
        }
        let mut count = 0;
        self.chunks_in(span, false, |_, part| count += part.count());
        count
    }

    #[inline(never)]
    pub fn put(&mut self, place: Coords, chunk: Chunk) {
        let (chunks, is_kept) = (Arc::make_mut(&mut self.chunks), !chunk.is_unloaded());
        self.heap_bytes += chunk.heap_bytes();
        // `insert` would grow a full table even to replace a chunk.
        let old = match chunks.get_mut(&Place(place)) {
            _ if !is_kept => chunks.remove(&Place(place)),
            Some(stored) => Some(std::mem::replace(stored, chunk)),
            None => chunks.insert(Place(place), chunk),
        };
        self.heap_bytes -= old.as_ref().map_or(0, Chunk::heap_bytes);
        if is_kept != old.is_some() {
            Arc::make_mut(&mut self.extents).count(place, if is_kept { 1 } else { -1 });
            let cells = |places: Span| Self::span_of(places.low).union(Self::span_of(places.high));
            self.bounds = self.extents.places().map_or(Span::EMPTY, cells);
        }
    }

    /// Visits the chunks that a write to a span may change, and the part of the span in each.
    fn chunks_written(&self, span: Span, uniform: Option<Value>, visit: &mut dyn FnMut(Coords, Span)) {
        let (places, mut visit) = (Self::places_of(span), |place| visit(place, span.within(Self::span_of(place))));
        if uniform == Some(Value::UNLOADED) && places.count() > self.chunks.len() as u64 {
            self.stored(places).into_iter().for_each(|(place, _)| visit(place));
        } else {
            places.each(visit);
        }
    }

    /// Sets each cell of a span. `uniform` is the value, if it is the same for all.
    pub fn write(&mut self, span: Span, uniform: Option<Value>, value_at: &dyn Fn(Coords) -> Value) {
        if span.low == span.high {
            return self.write_chunk(Self::place_of(span.low), span, uniform, value_at);
        }
        let mut parts = Vec::new();
        self.chunks_written(span, uniform, &mut |place, part| parts.push((place, part)));
        parts.into_iter().for_each(|(place, part)| self.write_chunk(place, part, uniform, value_at));
    }

    /// The most bytes that a write adds, if no value in it is above `highest`.
    pub fn growth(&self, span: Span, uniform: Option<Value>, highest: Value) -> u64 {
        let mut growth = 0;
        self.chunks_written(span, uniform, &mut |place, part| {
            let chunk = self.chunk(place);
            if uniform.is_none() || uniform != chunk.uniform_value() {
                growth += if chunk.is_unloaded() { ENTRY_BYTES } else { 0 };
                if uniform.is_none() || part.count() < CHUNK_CELLS as u64 {
                    let highest = highest.max(chunk.uniform_value().unwrap_or(highest));
                    growth += Chunk::bytes_to_hold(highest).saturating_sub(chunk.heap_bytes());
                }
            }
        });
        growth
    }

    fn write_chunk(&mut self, place: Coords, span: Span, uniform: Option<Value>, value_at: &dyn Fn(Coords) -> Value) {
        let chunk = match uniform {
            Some(value) if self.chunk(place).uniform_value() == Some(value) => return,
            Some(value) if span.count() == CHUNK_CELLS as u64 => Chunk::uniform(value),
            _ if span.count() <= 256 => {
                let taken = Arc::make_mut(&mut self.chunks).get_mut(&Place(place));
                let mut chunk = taken.map_or(UNLOADED.clone(), |chunk| std::mem::replace(chunk, UNLOADED.clone()));
                self.heap_bytes -= chunk.heap_bytes();
                span.each(|cell| chunk.set(Self::index_of(cell), value_at(cell)));
                chunk
            }
            _ => {
                let mut values = self.chunk(place).values();
                span.each(|cell| values[Self::index_of(cell)] = value_at(cell).0);
                Chunk::of(&values)
            }
        };
        self.put(place, chunk);
    }

    /// What it counts as toward the limit on memory. This follows from the cells' values alone, on every platform.
    pub fn bytes(&self) -> u64 {
        self.chunks.len() as u64 * ENTRY_BYTES + self.heap_bytes
    }

    pub fn memory(&self) -> usize {
        self.chunks.capacity() * (size_of::<(Place, Chunk)>() + 1) + self.heap_bytes as usize
    }
}
