//! 4,096 cells, shared between clones until one of them writes.

use std::sync::Arc;

use wide::u8x16;

use crate::base::KindId;

pub(crate) const CHUNK_CELLS: usize = 4096;

/// What a cell holds: unloaded, empty, or a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value(pub u16);

impl Value {
    pub const UNLOADED: Self = Self(0);
    pub const EMPTY: Self = Self(1);

    /// The kind must be one of the terrain's.
    pub fn of(kind: Option<KindId>) -> Self {
        kind.map_or(Self::EMPTY, |kind| Self(kind.0 + 2))
    }

    /// Whether the cell can be met.
    #[inline(always)]
    pub fn matters(self, unloaded_blocks: bool) -> bool {
        self > Self::EMPTY || (unloaded_blocks && self == Self::UNLOADED)
    }

    #[inline(always)]
    pub fn kind(self) -> Option<KindId> {
        self.0.checked_sub(2).map(KindId)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Store {
    Uniform(Value),
    Narrow(Arc<[u8; CHUNK_CELLS]>),
    Wide(Arc<[u16; CHUNK_CELLS]>),
}

/// It is always in the smallest form that holds its values, so its size does not depend on how it came by them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    store: Store,
    /// How many cells have a kind.
    filled: u16,
    loaded: u16,
    /// How many do not fit in a byte.
    wide: u16,
}

impl Chunk {
    pub const fn uniform(value: Value) -> Self {
        Self {
            store: Store::Uniform(value),
            filled: if value.0 > 1 { CHUNK_CELLS as u16 } else { 0 },
            loaded: if value.0 > 0 { CHUNK_CELLS as u16 } else { 0 },
            wide: if value.0 > 255 { CHUNK_CELLS as u16 } else { 0 },
        }
    }

    pub fn of(values: &[u16; CHUNK_CELLS]) -> Self {
        let count = |least: u16| values.iter().map(|&value| u16::from(value >= least)).sum();
        let wide = count(256);
        let store = if values.iter().all(|&value| value == values[0]) {
            Store::Uniform(Value(values[0]))
        } else if wide == 0 {
            Store::Narrow(Arc::new(values.map(|value| value as u8)))
        } else {
            Store::Wide(Arc::new(*values))
        };
        Self { store, filled: count(2), loaded: count(1), wide }
    }

    pub fn values(&self) -> [u16; CHUNK_CELLS] {
        match &self.store {
            Store::Uniform(value) => [value.0; CHUNK_CELLS],
            Store::Narrow(values) => values.map(u16::from),
            Store::Wide(values) => **values,
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        match &self.store {
            Store::Narrow(values) => Value(values[index % CHUNK_CELLS].into()),
            Store::Uniform(value) => *value,
            Store::Wide(values) => Value(values[index % CHUNK_CELLS]),
        }
    }

    /// Whether any of a box of cells can be met, given its first, its size, and the bits that an axis has in an index.
    #[inline(always)]
    pub fn any_matters(&self, first: usize, size: [usize; 3], bits: usize, unloaded_blocks: bool) -> bool {
        let (Store::Narrow(values), [length @ 1..=16, rows, layers], false) = (&self.store, size, unloaded_blocks)
        else {
            return self.any_one_by_one(first, size, bits, unloaded_blocks);
        };
        // Sixteen of each row at once, from as early as keeps them within that row.
        let (early, mut all) = ((first % (1 << bits) + 16).saturating_sub(1 << bits), u8x16::ZERO);
        for layer in 0..layers {
            for row in 0..rows {
                let start = first - early + (row << bits) + (layer << (2 * bits));
                all |= values[start..].first_chunk().copied().map_or(u8x16::ZERO, u8x16::from_array);
            }
        }
        // The bytes of a cell with no kind are 0 and 1.
        let have_no_kind = (all & u8x16::splat(0xfe)).simd_eq(u8x16::ZERO).to_bitmask();
        (!have_no_kind >> early).trailing_zeros() < length as u32
    }

    #[inline(never)]
    fn any_one_by_one(
        &self,
        first: usize,
        [length, rows, layers]: [usize; 3],
        bits: usize,
        unloaded_blocks: bool,
    ) -> bool {
        let start = |line: usize| first + ((line % rows) << bits) + ((line / rows) << (2 * bits));
        (0..rows * layers)
            .map(start)
            .any(|start| (start..start + length).any(|index| self.get(index).matters(unloaded_blocks)))
    }

    pub fn set(&mut self, index: usize, value: Value) {
        let old = self.get(index);
        match (&mut self.store, u8::try_from(value.0)) {
            _ if old == value => return,
            (Store::Narrow(values), Ok(narrow)) => Arc::make_mut(values)[index] = narrow,
            (Store::Wide(values), _) => Arc::make_mut(values)[index] = value.0,
            (&mut Store::Uniform(Value(all @ ..256)), Ok(narrow)) => {
                let mut values = [all as u8; CHUNK_CELLS];
                values[index] = narrow;
                self.store = Store::Narrow(Arc::new(values));
            }
            _ => {
                let mut values = self.values();
                values[index] = value.0;
                *self = Self::of(&values);
                return;
            }
        }
        self.filled = self.filled + u16::from(value.0 > 1) - u16::from(old.0 > 1);
        self.loaded = self.loaded + u16::from(value.0 > 0) - u16::from(old.0 > 0);
        self.wide = self.wide + u16::from(value.0 > 255) - u16::from(old.0 > 255);
        let may_be_uniform = [self.filled, self.loaded].iter().all(|&count| usize::from(count) % CHUNK_CELLS == 0);
        match &self.store {
            Store::Narrow(values) if may_be_uniform && values[1..] == values[..CHUNK_CELLS - 1] => {
                *self = Self::uniform(value);
            }
            Store::Wide(values) if self.wide == 0 || (may_be_uniform && values[1..] == values[..CHUNK_CELLS - 1]) => {
                *self = Self::of(values);
            }
            _ => {}
        }
    }

    /// Whether any cell can be met: one with a kind, or an unloaded one where those block.
    #[inline(always)]
    pub fn matters(&self, unloaded_blocks: bool) -> bool {
        self.filled > 0 || (unloaded_blocks && usize::from(self.loaded) < CHUNK_CELLS)
    }

    pub fn is_unloaded(&self) -> bool {
        self.loaded == 0
    }

    pub fn uniform_value(&self) -> Option<Value> {
        if let Store::Uniform(value) = self.store { Some(value) } else { None }
    }

    pub fn heap_bytes(&self) -> u64 {
        match self.store {
            Store::Uniform(_) => 0,
            Store::Narrow(_) => CHUNK_CELLS as u64,
            Store::Wide(_) => 2 * CHUNK_CELLS as u64,
        }
    }

    /// The heap bytes of a chunk of mixed values, of which this is the highest.
    pub fn bytes_to_hold(highest: Value) -> u64 {
        CHUNK_CELLS as u64 * if highest.0 > 255 { 2 } else { 1 }
    }
}
