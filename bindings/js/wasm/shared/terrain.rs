//! Terrains.

use jostle::{Error, Kind, KindId, Result, TerrainId, TerrainMut, Unloaded, World};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::dim::{AXES, Cell, D, Vector};
use crate::wire::{Reply, call};

/// The origin, whether it is enabled, and what unloaded cells are.
type Changes = (Option<Vector>, Option<bool>, Option<Unloaded>);
/// What every sort of terrain is made with: the size of a cell, and changes.
pub type Grid = (Option<Vector>, Changes);
/// A box of cells in a flat array: its corners, and each axis's stride.
pub type Chunk = (Cell, Cell, Cell);
type Fill = (Cell, Cell, Option<KindId>);

fn change(terrain: &mut TerrainMut<'_, D>, (origin, enabled, unloaded): Changes) -> Result<()> {
    // The origin first: it alone can be refused.
    if let Some(origin) = origin {
        terrain.set_origin(origin)?;
    }
    if let Some(enabled) = enabled {
        terrain.set_enabled(enabled);
    }
    if let Some(unloaded) = unloaded {
        terrain.set_unloaded(unloaded);
    }
    Ok(())
}

/// Where a cell of a chunk is in its array.
pub fn place(cell: Cell, (low, _, strides): Chunk) -> usize {
    (0..AXES).map(|axis| (cell[axis] - low[axis]) as usize * strides[axis] as usize).sum()
}

impl Engine {
    /// Adds the terrain that `make` builds from a cell size, or leaves the world as it was.
    pub(crate) fn add_terrain<E: From<Error>>(
        &mut self,
        (cell_size, changes): Grid,
        make: impl FnOnce(&mut World<D>, Vector) -> Result<TerrainId, E>,
    ) -> Result<TerrainId, E> {
        let before = self.world.clone();
        let made = make(&mut self.world, cell_size.unwrap_or(Vector::ONE)).and_then(|id| {
            change(&mut self.world.terrain_mut(id)?, changes)?;
            Ok(id)
        });
        made.inspect_err(|_| self.world = before)
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn insert_terrain(&mut self) -> Reply {
        call(|(grid, kinds, fills): (_, Vec<Kind<D>>, Vec<Fill>)| {
            self.add_terrain(grid, |world, cell_size| {
                let id = world.insert_terrain(cell_size)?;
                let mut terrain = world.terrain_mut(id)?;
                kinds.into_iter().try_for_each(|kind| terrain.add_kind(kind).map(drop))?;
                fills.into_iter().try_for_each(|(from, to, kind)| terrain.fill(from, to, kind))?;
                Ok(id)
            })
        })
    }

    pub fn remove_terrain(&mut self) -> Reply {
        call(|terrain| self.world.remove_terrain(terrain))
    }

    pub fn terrain(&self) -> Reply {
        call(|id| {
            let terrain = self.world.terrain(id)?;
            Ok((terrain.cell_size(), terrain.origin(), terrain.enabled(), terrain.unloaded()))
        })
    }

    pub fn edit_terrain(&mut self) -> Reply {
        call(|(terrain, changes)| change(&mut self.world.terrain_mut(terrain)?, changes))
    }

    pub fn move_terrain_to(&mut self) -> Reply {
        call(|(terrain, origin): (_, Vector)| self.world.terrain_mut(terrain)?.move_to(origin))
    }

    pub fn kind_names(&self) -> Reply {
        call(|(terrain, known): (_, u32)| {
            let kinds = self.world.terrain(terrain)?.kinds().skip(known as usize);
            Ok(kinds.map(|(_, kind)| kind.name.as_str()).collect::<Vec<_>>())
        })
    }

    pub fn add_kind(&mut self) -> Reply {
        call(|(terrain, kind)| self.world.terrain_mut(terrain)?.add_kind(kind))
    }

    pub fn set_kind(&mut self) -> Reply {
        call(|(terrain, id, kind)| self.world.terrain_mut(terrain)?.set_kind(id, kind))
    }

    pub fn cell(&self) -> Reply {
        call(|(id, cell): (_, Cell)| self.world.terrain(id).map(|terrain| (terrain.is_loaded(cell), terrain.get(cell))))
    }

    pub fn parts_at(&self) -> Reply {
        call(|(id, cell): (_, Cell)| {
            let terrain = self.world.terrain(id)?;
            let kind = terrain.get(cell).map(|kind| terrain.kind(kind)).transpose()?;
            Ok(kind.iter().flat_map(|kind| &kind.parts).collect::<Vec<_>>())
        })
    }

    pub fn cell_at(&self) -> Reply {
        call(|(terrain, point): (_, Vector)| Ok(self.world.terrain(terrain)?.cell_at(point)))
    }

    pub fn corner(&self) -> Reply {
        call(|(terrain, cell): (_, Cell)| Ok(self.world.terrain(terrain)?.corner(cell)))
    }

    pub fn cells(&self) -> Reply {
        call(|terrain| Ok(self.world.terrain(terrain)?.cells().collect::<Vec<_>>()))
    }

    pub fn fill(&mut self) -> Reply {
        call(|(terrain, (from, to, kind)): (_, Fill)| self.world.terrain_mut(terrain)?.fill(from, to, kind))
    }

    /// `cells` are places in the palette. JavaScript has checked them, and their number.
    pub fn load(&mut self, cells: &[u32]) -> Reply {
        call(|(terrain, chunk, palette): (TerrainId, Chunk, Vec<Option<KindId>>)| {
            self.world.terrain_mut(terrain)?.load(chunk.0, chunk.1, |cell| palette[cells[place(cell, chunk)] as usize])
        })
    }

    pub fn unload(&mut self) -> Reply {
        call(|(terrain, from, to): (_, Cell, Cell)| self.world.terrain_mut(terrain)?.unload(from, to))
    }
}
