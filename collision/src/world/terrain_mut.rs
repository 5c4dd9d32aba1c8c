//! Changing a terrain.

use std::ops::Deref;
use std::sync::Arc;

use super::World;
use crate::base::{Dim, KindId, Result, check, limits};
use crate::terrain::{Cells, Entry, Span, Terrain, Value, cell, coords};
use crate::types::{Call, Kind, Unloaded};

/// A terrain that can be changed. Queries see each change at once, and bodies at the next step.
pub struct TerrainMut<'a, D: Dim> {
    pub(super) world: &'a mut World<D>,
    pub(super) index: usize,
}

impl<D: Dim> Deref for TerrainMut<'_, D> {
    type Target = Terrain<D>;

    fn deref(&self) -> &Terrain<D> {
        &self.world.scene.terrains[self.index]
    }
}

impl<D: Dim> TerrainMut<'_, D> {
    /// Adds a kind of cell.
    #[inline(never)]
    pub fn add_kind(&mut self, kind: Kind<D>) -> Result<KindId> {
        let (terrain, count) = (self.id, self.kinds.entries.len());
        check::count("the number of kinds", count as u64 + 1, limits::KINDS as u64)?;
        let (entry, id) = (Entry::new(kind, self.cell_size)?, KindId(count as u16));
        self.world.record(|| Call::AddKind { terrain, kind: entry.kind.clone(), id });
        self.edit(|terrain| Arc::make_mut(&mut terrain.kinds).put(id, entry));
        Ok(id)
    }

    /// Changes what every cell of a kind is, without visiting any of them.
    #[inline(never)]
    pub fn set_kind(&mut self, id: KindId, kind: Kind<D>) -> Result<()> {
        if self.kinds.get(id)?.kind != kind {
            let (terrain, entry) = (self.id, Entry::new(kind, self.cell_size)?);
            self.world.record(|| Call::SetKind { terrain, id, kind: entry.kind.clone() });
            self.change(|terrain| Arc::make_mut(&mut terrain.kinds).put(id, entry));
        }
        Ok(())
    }

    /// Sets one cell; `None` empties it. Either way it then counts as loaded.
    pub fn set(&mut self, cell: impl Into<D::Cell>, kind: impl Into<Option<KindId>>) -> Result<()> {
        let cell = cell.into();
        self.fill(cell, cell, kind)
    }

    /// Sets a box of cells, given two opposite corner cells.
    pub fn fill(
        &mut self,
        from: impl Into<D::Cell>,
        to: impl Into<D::Cell>,
        kind: impl Into<Option<KindId>>,
    ) -> Result<()> {
        let (terrain, from, to, kind) = (self.id, from.into(), to.into(), kind.into());
        let (span, value) = (Self::span_to_write(from, to)?, self.value(kind)?);
        self.check_memory(span, Some(value), value)?;
        self.world.record(|| Call::Fill { terrain, from, to, kind });
        self.write(span, Some(value), &|_| value);
        Ok(())
    }

    /// Copies a box of cells from the game's own storage, asking once for each, x fastest.
    pub fn load(
        &mut self,
        from: impl Into<D::Cell>,
        to: impl Into<D::Cell>,
        mut kind_at: impl FnMut(D::Cell) -> Option<KindId>,
    ) -> Result<()> {
        let (terrain, from, to) = (self.id, from.into(), to.into());
        let span = Self::span_to_write(from, to)?;
        let (mut values, mut highest) = (Vec::with_capacity(span.count() as usize), None);
        span.each(|at| {
            let kind = kind_at(cell::<D>(at));
            highest = highest.max(kind);
            values.push(Value(kind.map_or(1, |kind| kind.0.wrapping_add(2))));
        });
        self.check_memory(span, None, self.value(highest)?)?;
        self.world.record(|| Call::Load {
            terrain,
            from,
            to,
            cells: values.iter().map(|value| value.kind()).collect(),
        });
        let length = |i: usize| (span.high[i] - span.low[i] + 1) as usize;
        self.write(span, None, &|at| {
            values[(0..3).rfold(0, |index, i| index * length(i) + (at[i] - span.low[i]) as usize)]
        });
        Ok(())
    }

    /// Forgets a box of cells.
    pub fn unload(&mut self, from: impl Into<D::Cell>, to: impl Into<D::Cell>) -> Result<()> {
        let (terrain, from, to) = (self.id, from.into(), to.into());
        let span = Self::span_between(from, to)?;
        self.check_memory(span, Some(Value::UNLOADED), Value::UNLOADED)?;
        self.world.record(|| Call::Unload { terrain, from, to });
        self.write(span, Some(Value::UNLOADED), &|_| Value::UNLOADED);
        Ok(())
    }

    /// Moves the whole terrain. Like a teleport, it sweeps nothing and carries no rider.
    pub fn set_origin(&mut self, origin: impl Into<D::Vector>) -> Result<()> {
        let (terrain, origin) = (self.id, check::point("origin", origin.into())?);
        if origin != self.origin {
            self.world.record(|| Call::SetOrigin { terrain, origin });
            self.change(|terrain| terrain.origin = origin);
        }
        Ok(())
    }

    /// Sends its origin to a point during the next step. This is real motion: it carries riders and shoves, as a fixed
    /// body does.
    pub fn move_to(&mut self, origin: impl Into<D::Vector>) -> Result<()> {
        let (terrain, origin) = (self.id, check::point("origin", origin.into())?);
        self.world.record(|| Call::MoveTerrainTo { terrain, origin });
        self.world.scene.terrain_motion(terrain).target = Some(origin);
        Ok(())
    }

    /// Switches its collision on or off.
    pub fn set_enabled(&mut self, enabled: bool) {
        let terrain = self.id;
        if enabled != self.enabled {
            self.world.record(|| Call::SetTerrainEnabled { terrain, enabled });
            self.change(|terrain| terrain.enabled = enabled);
        }
    }

    /// Chooses what its unloaded cells are.
    pub fn set_unloaded(&mut self, unloaded: Unloaded) {
        let terrain = self.id;
        if unloaded != self.unloaded {
            self.world.record(|| Call::SetUnloaded { terrain, unloaded });
            self.change(|terrain| terrain.unloaded = unloaded);
        }
    }

    /// Replaces the adapter's bytes.
    pub fn set_data(&mut self, data: impl Into<Vec<u8>>) {
        let (terrain, data) = (self.id, data.into());
        self.world.record(|| Call::SetData { terrain, data: data.clone() });
        self.edit(|terrain| terrain.data = data.into());
    }

    /// For a change that no body can feel.
    fn edit(&mut self, edit: impl FnOnce(&mut Terrain<D>)) {
        self.world.scene.terrains.edit(self.index, edit);
    }

    fn change(&mut self, change: impl FnOnce(&mut Terrain<D>)) {
        self.world.scene.change_terrain(self.index, change);
    }

    fn check_memory(&self, span: Span, uniform: Option<Value>, highest: Value) -> Result<()> {
        match self.cells.growth(span, uniform, highest) {
            0 => Ok(()),
            growth => {
                let bytes = self.world.scene.terrains.bytes() + growth;
                check::count("the bytes of a world's terrain cells", bytes, limits::TERRAIN_BYTES)
            }
        }
    }

    fn value(&self, kind: Option<KindId>) -> Result<Value> {
        kind.map(|kind| self.kinds.get(kind)).transpose().map(|_| Value::of(kind))
    }

    fn span_between(from: D::Cell, to: D::Cell) -> Result<Span> {
        for corner in [from, to] {
            let in_range = coords::<D>(corner).iter().all(|i| i.unsigned_abs() <= limits::CELL_COORDINATE as u32);
            check::require(in_range, "a cell", "within 16777216 on each axis", corner)?;
        }
        let span = Span::between(coords::<D>(from), coords::<D>(to));
        check::count("the number of cells changed at once", span.count(), limits::CELLS_AT_ONCE).map(|()| span)
    }

    fn span_to_write(from: D::Cell, to: D::Cell) -> Result<Span> {
        let span = Self::span_between(from, to)?;
        let chunks = Cells::<D>::places_of(span).count();
        check::count("the number of chunks changed at once", chunks, limits::CHUNKS_AT_ONCE).map(|()| span)
    }

    #[inline(never)]
    pub(crate) fn write(
        &mut self,
        span: Span,
        uniform: Option<Value>,
        value_at: &dyn Fn(crate::terrain::Coords) -> Value,
    ) {
        if span.low == span.high && self.cells.get(span.low) == value_at(span.low) {
            return;
        }
        self.edit(|terrain| terrain.cells.write(span, uniform, value_at));
        self.world.scene.note_cell_edit(self.index, span);
    }
}
