//! Tilemaps, and the levels that `jostle/levels` has read.

use jostle::{Part, Result, TerrainId, World2};
use jostle_tilemap::{Collision, Tile, Tilemap};
use wasm_bindgen::prelude::*;

use crate::dim::{Cell, D, Vector};
use crate::shared::Engine;
use crate::shared::terrain::{Chunk, place};
use crate::wire::{Read, Reply, arguments, call, refuse, reply, reply_with};

type Rule = Vec<Part<D>>;

impl Engine {
    fn edit_tilemap<A: Read>(&mut self, edit: impl FnOnce(Tilemap, &mut World2, A) -> Result<()>) -> Reply {
        call(|(terrain, arguments)| edit(Tilemap::from_terrain(&self.world, terrain)?, &mut self.world, arguments))
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn insert_tilemap(&mut self) -> Reply {
        call(|(grid, rules): (_, Vec<(u32, Rule)>)| {
            self.add_terrain(grid, |world, cell_size| {
                let map = Tilemap::new(world, cell_size)?;
                rules.into_iter().try_for_each(|(id, rule)| map.set_rule(world, id, rule))?;
                Ok(map.terrain())
            })
        })
    }

    pub fn check_tilemap(&self) -> Reply {
        call(|terrain| Tilemap::from_terrain(&self.world, terrain).map(drop))
    }

    pub fn set_rule(&mut self) -> Reply {
        self.edit_tilemap(|map, world, (id, rule): (_, Rule)| map.set_rule(world, id, rule))
    }

    pub fn set_named_rule(&mut self) -> Reply {
        self.edit_tilemap(|map, world, (name, rule): (String, Rule)| map.set_named_rule(world, &name, rule))
    }

    pub fn set_tile_name(&mut self) -> Reply {
        self.edit_tilemap(|map, world, (id, name): (_, String)| map.set_name(world, id, &name))
    }

    pub fn set_tile_surface_velocity(&mut self) -> Reply {
        self.edit_tilemap(|map, world, (id, velocity): (_, Vector)| map.set_surface_velocity(world, id, velocity))
    }

    pub fn tile(&self) -> Reply {
        call(|(terrain, cell): (TerrainId, Cell)| Tilemap::from_terrain(&self.world, terrain)?.get(&self.world, cell))
    }

    pub fn tile_of(&self) -> Reply {
        reply(Tile::from_user_data(arguments()))
    }

    pub fn fill_tiles(&mut self) -> Reply {
        self.edit_tilemap(|map, world, (from, to, tile): (Cell, Cell, Option<Tile>)| match tile {
            Some(tile) => map.fill(world, from, to, tile),
            None => map.clear(world, from, to),
        })
    }

    /// `cells` are Tiled's global ids, each `shift` above the id that is meant, which lets 0 be a tile.
    pub fn load_tiles(&mut self, cells: &[u32]) -> Reply {
        self.edit_tilemap(|map, world, (chunk, shift): (Chunk, u32)| {
            let unshifted = |tile: Tile| Tile::new(tile.id - shift).flipped(tile.flip);
            map.load(world, chunk.0, chunk.1, |cell| Tile::from_gid(cells[place(cell, chunk)]).map(unshifted))
        })
    }

    pub fn set_override(&mut self) -> Reply {
        self.edit_tilemap(|map, world, (cell, rule): (Cell, Rule)| map.set_override(world, cell, rule))
    }

    pub fn reset_override(&mut self) -> Reply {
        self.edit_tilemap(|map, world, cell: Cell| map.reset_override(world, cell))
    }

    pub fn insert_level(&mut self, collision: &[u8]) -> Reply {
        let placed = Collision::from_bytes(collision).and_then(|collision| collision.insert(&mut self.world));
        placed.map_or_else(refuse, |placed| {
            reply_with(|results| {
                results.list(placed.tilemaps.iter().map(|map| map.terrain()));
                results.write(placed.bodies.len() as u32);
                placed.bodies.iter().for_each(|&body| self.write_inventory_of(body, results));
            })
        })
    }
}
