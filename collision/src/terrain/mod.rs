//! Terrain: an unbounded grid of cells, each of a kind that gives its shapes.

mod cells;
mod chunk;
mod corridor;
mod extents;
mod kinds;
mod list;
mod ray;
mod search;
mod span;
mod stepper;

use std::sync::Arc;

pub(crate) use cells::Cells;
pub(crate) use chunk::{CHUNK_CELLS, Chunk, Value};
pub(crate) use kinds::{Entry, Kinds, Profile};
pub(crate) use list::Terrains;
pub(crate) use span::{Coords, Span, cell, coords};

use crate::base::{Cell, Dim, KindId, Result, TerrainId, Vector};
use crate::types::{Kind, Unloaded};

/// A grid of cells in a world. Read it with [`World::terrain`](crate::World::terrain), and change it with
/// [`World::terrain_mut`](crate::World::terrain_mut).
#[derive(Clone, Debug)]
pub struct Terrain<D: Dim> {
    pub(crate) id: TerrainId,
    pub(crate) cell_size: D::Vector,
    /// Cells to a world unit.
    per_unit: D::Vector,
    pub(crate) origin: D::Vector,
    pub(crate) enabled: bool,
    pub(crate) unloaded: Unloaded,
    pub(crate) data: Arc<[u8]>,
    pub(crate) kinds: Arc<Kinds<D>>,
    pub(crate) cells: Cells<D>,
}

impl<D: Dim> Terrain<D> {
    pub(crate) fn new(id: TerrainId, cell_size: D::Vector) -> Self {
        Self {
            id,
            cell_size,
            per_unit: D::Vector::ONE / cell_size,
            origin: D::Vector::ZERO,
            enabled: true,
            unloaded: Unloaded::Empty,
            data: Arc::default(),
            kinds: Arc::default(),
            cells: Cells::default(),
        }
    }

    /// The size of a cell, in world units.
    pub fn cell_size(&self) -> D::Vector {
        self.cell_size
    }

    /// The low corner of cell zero.
    pub fn origin(&self) -> D::Vector {
        self.origin
    }

    /// Whether bodies and queries meet it.
    pub fn enabled(&self) -> bool {
        self.enabled
    }

    /// What its unloaded cells are.
    pub fn unloaded(&self) -> Unloaded {
        self.unloaded
    }

    /// Bytes that an adapter keeps with the terrain, so that snapshots hold them.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// A cell's kind, or `None` if it is empty or unloaded.
    #[inline]
    pub fn get(&self, cell: impl Into<D::Cell>) -> Option<KindId> {
        self.cells.get(coords::<D>(cell.into())).kind()
    }

    /// Whether a cell has been set, filled or loaded, and not unloaded since.
    pub fn is_loaded(&self, cell: impl Into<D::Cell>) -> bool {
        self.cells.get(coords::<D>(cell.into())) != Value::UNLOADED
    }

    /// The cell that holds a point. A point on a border is in the higher cell.
    pub fn cell_at(&self, point: impl Into<D::Vector>) -> D::Cell {
        let point = point.into();
        D::Cell::from_fn(|axis| self.locate(axis, point[axis]))
    }

    /// The low corner of a cell, in the world.
    pub fn corner(&self, cell: impl Into<D::Cell>) -> D::Vector {
        self.point_in(coords::<D>(cell.into()), D::Vector::ZERO)
    }

    /// A kind's description.
    pub fn kind(&self, id: KindId) -> Result<&Kind<D>> {
        self.kinds.get(id).map(|entry| &entry.kind)
    }

    /// Every kind, in the order added.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = (KindId, &Kind<D>)> {
        self.kinds.entries.iter().enumerate().map(|(index, entry)| (KindId(index as u16), &entry.kind))
    }

    /// The first kind with a name.
    pub fn find_kind(&self, name: &str) -> Option<KindId> {
        self.kinds.find(name)
    }

    /// Says what is wrong with a kind for this terrain, if anything.
    pub fn validate_kind(&self, kind: &Kind<D>) -> Result<()> {
        Entry::new(kind.clone(), self.cell_size).map(drop)
    }

    /// Every cell that has a kind, chunk by chunk in a fixed order.
    pub fn cells(&self) -> impl Iterator<Item = (D::Cell, KindId)> {
        self.cells.all_stored().into_iter().filter(|(_, chunk)| chunk.matters(false)).flat_map(|(place, chunk)| {
            let bits = Cells::<D>::BITS;
            (0..CHUNK_CELLS).filter_map(move |index| {
                let at = D::Cell::from_fn(|i| place[i] << bits | (index >> (i * bits) & ((1 << bits) - 1)) as i32);
                chunk.get(index).kind().map(|kind| (at, kind))
            })
        })
    }

    /// The heap bytes that the cells take.
    pub fn memory(&self) -> usize {
        self.cells.memory()
    }
}
