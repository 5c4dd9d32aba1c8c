//! The tiles of Tiles layers and auto-layers, and those that rules draw over IntGrid values.

use std::collections::{BTreeMap, HashMap};

use jostle::glam::IVec2;

use super::Project;
use super::layers::Place;
use super::schema::{self, LayerKind};
use crate::frame::Frame;
use crate::read::{Layer, Result, Scope, Thing, TileInfo};
use crate::{Flip, Tile};

impl Project<'_, '_> {
    /// Gives `described` its cells, its tiles and its grid.
    pub(super) fn read_tiles(
        &mut self,
        layer: &schema::Layer,
        place: Place,
        outer: &Scope,
        described: Layer,
    ) -> Result<Layer> {
        let cells = visible_tiles(layer, place);
        let mut counts = BTreeMap::<u32, usize>::new();
        cells.iter().for_each(|(_, tile)| *counts.entry(tile.id).or_default() += 1);
        let tileset = layer.tileset.and_then(|uid| self.definitions.tilesets.get(&uid));
        let mut tiles = BTreeMap::new();
        for &id in counts.keys() {
            tiles.insert(id, tileset.map_or(Ok(TileInfo::default()), |set| set.tile(id, self.session))?);
        }
        if !place.chosen {
            return Ok(Layer { cells, tiles, ..described });
        }

        let (index, _, corner) = self.grid_for(layer, Some(layer.tileset.unwrap_or(-1)), place);
        let (grid, session) = (&mut self.grids.builders[index], &mut *self.session);
        for (&id, tile) in &tiles {
            let scope = Scope {
                is_auto_tile: layer.kind == LayerKind::IntGrid,
                tags: &tile.tags,
                tileset: Some((&tile.tileset, id)),
                tile: Some(id),
                properties: Some(&tile.properties),
                ..outer.inner()
            };
            let parts = session.decide(&scope, Thing::Tile, counts[&id]);
            if !grid.is_defined(id) {
                grid.define(session, id, &tile.class, (parts, Frame::Cell))?;
            }
        }
        let mut stacks = HashMap::new();
        for &(cell, tile) in &cells {
            if grid.has_parts(tile.id) {
                grid.stack(session, &mut stacks, corner.saturating_add(cell), tile)?;
            }
        }
        let collides = tiles.keys().any(|&id| grid.has_parts(id));
        Ok(Layer { cells, tiles, grid: collides.then_some(index), ..described })
    }
}

/// Bottom first. A rule can put a tile past the level's edge, where the editor does not draw it.
fn visible_tiles(layer: &schema::Layer, place: Place) -> Vec<(IVec2, Tile)> {
    const FLIPS: [Flip; 2] = [Flip::HORIZONTAL, Flip::VERTICAL];
    let size = f64::from(layer.grid_size);
    let tiles = layer.auto_layer_tiles.iter().chain(&layer.grid_tiles).flatten().filter_map(|placed| {
        // A rule can nudge a tile off the grid, so its centre says which cell it is in.
        let cell = (IVec2::from(placed.px?).as_dvec2() / size + 0.5).floor();
        let low = cell * size + place.offset;
        let is_visible = (low + size).min_element() > 0.0 && low.cmplt(place.size).all();
        let flips = (0..2).filter(|bit| placed.f.unwrap_or(0) >> bit & 1 == 1);
        let flip = flips.fold(Flip::NONE, |flip, bit| flip | FLIPS[bit]);
        is_visible.then_some((cell.as_ivec2(), Tile::new(placed.t?).flipped(flip)))
    });
    tiles.collect()
}
