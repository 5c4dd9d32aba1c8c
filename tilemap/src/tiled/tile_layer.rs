//! Turns a tile layer into a grid.

use jostle::glam::{DAffine2, DVec2, IVec2};
use jostle::{Dim2, Part};

use super::node::Node;
use super::projection::Orientation;
use super::tileset::TileInfo;
use super::{Map, Nest, cells};
use crate::Tile;
use crate::frame::Frame;
use crate::geometry::{Holder, transform_part};
use crate::read::{Cost, Fallback, Figure, GridBuilder, Layer, Result, Scope};

impl Map<'_> {
    pub(super) fn read_tile_layer(&mut self, node: &Node, nest: &Nest, scope: &Scope) -> Result<()> {
        let cells = cells::read(node, &mut self.session.budget)?;
        let name = node.text("name");
        let groups = &nest.names[..nest.names.len() - 1];
        let layer = Layer {
            name: name.into(),
            class: node.text("class").into(),
            room: None,
            groups: groups.iter().map(|group| self.session.inherit(group)).collect::<Result<_>>()?,
            offset: nest.offset.as_vec2(),
            visible: nest.visible,
            tile_size: self.projection.tile_size.as_vec2(),
            properties: node.properties.clone(),
            grid: self.build_grid(name, &cells, nest, scope)?,
            cells,
        };
        if nest.has_parallax() && layer.grid.is_none() && !layer.cells.is_empty() {
            self.session.warn_of_parallax(name);
        }
        self.level.layers.push(layer);
        Ok(())
    }

    fn build_grid(&mut self, name: &str, cells: &[(IVec2, Tile)], nest: &Nest, scope: &Scope) -> Result<Option<usize>> {
        let origin = self.session.options.origin.as_dvec2() + nest.offset + self.projection.origin;
        let mut grid = GridBuilder::new(name.into(), self.projection.cell_size, origin, self.projection.layout);
        let mut collides = false;
        for ids in cells.chunk_by(|a, b| a.1.id == b.1.id) {
            self.define(&mut grid, ids[0].1.id, nest, scope)?;
            collides = collides || grid.has_parts(ids[0].1.id);
        }
        if !collides {
            return Ok(None);
        }
        if self.projection.is_skewed() {
            for &(cell, tile) in cells {
                let corner = self.projection.objects.transform_point2(cell.as_dvec2() * self.projection.tile_size);
                grid.put_body(&mut self.session, corner, tile)?;
            }
            return Ok(None);
        }
        cells.iter().try_for_each(|&(cell, tile)| grid.put(&mut self.session, cell, tile))?;
        // The game may yet place tiles that the map has not.
        self.session.budget.spend(Cost::InheritedBytes, self.tilesets.len() * size_of::<u64>())?;
        for (first, tileset) in self.tilesets.clone() {
            self.session.budget.spend(Cost::InheritedBytes, tileset.tiles.len() * size_of::<u32>())?;
            let described = tileset.tiles.iter().filter(|(_, tile)| !tile.shapes.is_empty() || !tile.class.is_empty());
            described.into_iter().try_for_each(|(id, _)| self.define(&mut grid, first + id, nest, scope))?;
        }
        Ok(grid.finish(&mut self.session))
    }

    fn define(&mut self, grid: &mut GridBuilder, id: u32, nest: &Nest, layer: &Scope) -> Result<()> {
        if grid.is_defined(id) {
            return Ok(());
        }
        let (tileset, local) = self.tileset_of(id);
        let tile = tileset.tiles.get(&local);
        let in_tileset = tileset.scope(layer);
        let scope = TileInfo::scope(tile, id, &in_tileset);
        let rule = self.session.rules.parts(&scope, Fallback::Nothing);
        let shapes = tile.map_or(&[][..], |tile| &tile.shapes);
        let rule = if shapes.is_empty() || !rule.iter().all(fills_cell) {
            self.parts_of_rule(rule, id)?
        } else {
            let size = if tileset.follows_grid { self.projection.tile_size } else { tileset.size_of(tile) };
            let picture = tileset.picture(tile, DVec2::Y * (self.projection.bounds.y - size.y), size);
            let mut parts = Vec::new();
            for (drawing, figure) in shapes {
                self.session.budget.spend(Cost::Corners, 1)?;
                let rule = self.session.rules.parts(&drawing.scope(&scope), nest.fallback(Fallback::SolidTile));
                parts.extend(self.parts_of_figure(figure, picture.map, rule, id)?);
            }
            (parts, self.frame(picture.centre, size))
        };
        grid.define(&mut self.session, id, scope.class, rule)
    }

    pub(super) fn frame(&self, centre: DVec2, size: DVec2) -> Frame {
        match self.projection.orientation {
            Orientation::Hexagonal => Frame::HexImage { centre },
            _ => Frame::Image { centre, size },
        }
    }

    /// A rule that stands in for a tile's shapes, fitted to the tile's place on the map.
    fn parts_of_rule(&mut self, rule: Vec<Part<Dim2>>, id: u32) -> Result<(Vec<Part<Dim2>>, Frame)> {
        if self.projection.orientation == Orientation::Orthogonal {
            return Ok((rule, Frame::Cell));
        }
        let (bounds, cell_size) = (self.projection.bounds, self.projection.cell_size);
        let (whole, shaped): (Vec<_>, Vec<_>) = rule.into_iter().partition(fills_cell);
        let frame = if shaped.is_empty() { Frame::Still } else { self.frame(bounds / 2.0, bounds) };
        let mut parts = self.parts_of_figure(&self.projection.footprint.clone(), DAffine2::IDENTITY, whole, id)?;
        let stretch = DAffine2::from_scale(bounds / cell_size);
        parts.extend(shaped.iter().map(|part| transform_part(part, stretch, cell_size.as_vec2())));
        Ok((parts, frame))
    }

    /// A figure as a part for each part of its rule. `map` gives pixels from the cell's low corner.
    fn parts_of_figure(
        &mut self,
        figure: &Figure,
        map: DAffine2,
        rule: Vec<Part<Dim2>>,
        id: u32,
    ) -> Result<Vec<Part<Dim2>>> {
        if rule.is_empty() {
            return Ok(rule);
        }
        let cell_size = self.projection.cell_size;
        let map = DAffine2::from_scale(cell_size.recip()) * map;
        let posed = self.session.pose(figure, map, Holder::cell(cell_size.as_vec2()), &format!("tile {id}"))?;
        let parts = |shape, offset| rule.into_iter().map(|part| part.shape(Clone::clone(&shape), offset)).collect();
        Ok(posed.map_or_else(Vec::new, |posed| parts(posed.shape, posed.offset)))
    }
}

fn fills_cell(part: &Part<Dim2>) -> bool {
    let whole = Part::<Dim2>::solid();
    part.shape == whole.shape && part.offset == whole.offset
}
