//! Terrains of blocks.

use jostle::TerrainId;
use jostle_voxel::{Error, IdTable, Registry, Result, Voxel, Voxels};
use wasm_bindgen::prelude::*;

use crate::blocks::{GivenBlock, GivenVoxel, NamedVoxel};
use crate::dim::{Cell, Vector};
use crate::shared::Engine;
use crate::shared::terrain::{Chunk, place};
use crate::wire::{Code, Read, Reply, Write, arguments, refuse, refuse_with, reply};

/// Each block's name, id and data value.
type Ids = Vec<(String, u16, u8)>;

/// As `wire::call`, for the voxel crate's errors.
pub fn call<A: Read, R: Write>(function: impl FnOnce(A) -> Result<R>) -> Reply {
    function(arguments()).map_or_else(refuse_voxels, reply)
}

pub fn refuse_voxels(error: Error) -> Reply {
    match error {
        Error::Engine(error) => refuse(error),
        error => refuse_with(Code::Invalid, &error),
    }
}

impl Engine {
    pub(crate) fn voxels(&self, terrain: TerrainId) -> Result<Voxels> {
        Voxels::from_terrain(&self.world, terrain)
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn insert_voxels(&mut self) -> Reply {
        call(|(grid, blocks, ids): (_, Vec<GivenBlock>, Option<Ids>)| {
            let blocks = blocks.into_iter().map(|block| block.0).collect::<jostle::Result<_>>()?;
            let mut registry = Registry::from_blocks(blocks)?;
            if let Some(ids) = ids {
                registry.apply_ids(&IdTable::from_iter(ids))?;
            }
            self.add_terrain(grid, |world, size| Voxels::with_block_size(world, &registry, size).map(Voxels::terrain))
        })
    }

    pub fn check_voxels(&self) -> Reply {
        call(|terrain| self.voxels(terrain).map(drop))
    }

    pub fn blocks(&self) -> Reply {
        call(|terrain| Ok(self.voxels(terrain)?.registry(&self.world)?.blocks().to_vec()))
    }

    pub fn register(&mut self) -> Reply {
        call(|(terrain, block): (_, GivenBlock)| Ok(self.voxels(terrain)?.register(&mut self.world, block.0?)?.id))
    }

    pub fn voxel(&self) -> Reply {
        call(|(terrain, cell): (_, Cell)| {
            let voxels = self.voxels(terrain)?;
            NamedVoxel::new(&self.world, voxels, voxels.get(&self.world, cell)?)
        })
    }

    pub fn voxel_of(&self) -> Reply {
        call(|(terrain, user_data)| {
            NamedVoxel::new(&self.world, self.voxels(terrain)?, Voxel::from_user_data(user_data))
        })
    }

    pub fn fill_voxels(&mut self) -> Reply {
        call(|(terrain, from, to, voxel): (_, Cell, Cell, GivenVoxel)| {
            let voxels = self.voxels(terrain)?;
            let voxel = voxel.resolve(&self.world, voxels)?;
            voxels.fill(&mut self.world, from, to, voxel)
        })
    }

    /// `cells` are places in the palette, or else ids. JavaScript has checked their range and their number.
    pub fn load_voxels(&mut self, cells: &[u32]) -> Reply {
        call(|(terrain, chunk, palette): (_, Chunk, Vec<GivenVoxel>)| {
            let voxels = self.voxels(terrain)?;
            let palette = palette.iter().map(|voxel| voxel.resolve(&self.world, voxels)).collect::<Result<Vec<_>>>()?;
            voxels.load(&mut self.world, chunk.0, chunk.1, |cell| {
                let number = cells[place(cell, chunk)];
                palette.get(number as usize).copied().unwrap_or(Voxel::new(number as u16))
            })
        })
    }

    pub fn aim(&self) -> Reply {
        call(|(terrain, from, direction, reach): (_, Vector, Vector, f32)| {
            let voxels = self.voxels(terrain)?;
            let Some(aim) = voxels.aim(&self.world, from, direction, reach)? else { return Ok(None) };
            let voxel = NamedVoxel::new(&self.world, voxels, aim.voxel)?;
            Ok(Some(((aim.cell, aim.face, aim.front()), voxel, aim.point, aim.distance)))
        })
    }
}
