//! Turns a tile layer into a grid.

use std::collections::BTreeMap;

use jostle::glam::{DAffine2, DVec2, IVec2};
use jostle::{Dim2, Part};

use super::drawing::{Drawing, weight};
use super::node::Node;
use super::projection::Orientation;
use super::tileset::TileEntry;
use super::{Map, Nest, cells};
use crate::Tile;
use crate::frame::Frame;
use crate::geometry::{Holder, transform_part};
use crate::read::{Cost, Figure, GridBuilder, Layer, Result, Scope, Thing, TileInfo, quoted};

/// An infinite map has no height, so its cells are taken to have at least this many rows to lie in.
const FEWEST_ROWS: usize = 8;

impl Map<'_, '_> {
    pub(super) fn read_tile_layer(&mut self, node: &Node, nest: &Nest, scope: &Scope) -> Result<()> {
        let cells = cells::read(node, &mut self.session.budget)?;
        let name = node.text("name");
        let mut counts = BTreeMap::<u32, usize>::new();
        for run in cells.chunk_by(|a, b| a.1.id == b.1.id) {
            *counts.entry(run[0].1.id).or_default() += run.len();
        }
        self.session.tally.add_layer(name, area(node, &cells)?);
        let groups = &nest.names[..nest.names.len() - 1];
        let layer = Layer {
            name: name.into(),
            class: node.text("class").into(),
            room: self.room,
            groups: groups.iter().map(|group| self.session.inherit(group)).collect::<Result<_>>()?,
            offset: nest.offset.as_vec2(),
            visible: nest.visible,
            tile_size: self.projection.tile_size.as_vec2(),
            properties: scope.properties.cloned().unwrap_or_default(),
            tiles: counts.keys().map(|&id| Ok((id, self.tile_info(id)?))).collect::<Result<_>>()?,
            grid: self.build_grid(name, &cells, &counts, nest, scope)?,
            cells,
        };
        self.level.layers.push(layer);
        Ok(())
    }

    fn tile_info(&mut self, gid: u32) -> Result<TileInfo> {
        let (tileset, id) = self.tileset_of(gid);
        let mut info = TileInfo { tileset: self.session.inherit(&tileset.name)?, id, ..TileInfo::default() };
        if let Some(tile) = tileset.tiles.get(&id) {
            self.session.budget.spend(Cost::InheritedBytes, weight(&tile.properties))?;
            (info.class, info.properties) = (self.session.inherit(&tile.class)?, tile.properties.clone());
        }
        Ok(info)
    }

    fn build_grid(
        &mut self,
        name: &str,
        cells: &[(IVec2, Tile)],
        counts: &BTreeMap<u32, usize>,
        nest: &Nest,
        scope: &Scope,
    ) -> Result<Option<usize>> {
        let origin = self.session.origin + nest.offset + self.projection.origin;
        let mut grid = GridBuilder::new(name.into(), self.projection.cell_size, origin, self.projection.layout);
        let mut collides = false;
        for run in cells.chunk_by(|a, b| a.1.id == b.1.id) {
            let id = run[0].1.id;
            if !grid.is_defined(id) {
                self.define(&mut grid, id, counts[&id], scope)?;
                collides = collides || grid.has_parts(id);
            }
        }
        if !collides {
            return Ok(None);
        }
        if self.projection.is_skewed() {
            for &(cell, tile) in cells {
                let corner = self.projection.objects.transform_point2(cell.as_dvec2() * self.projection.tile_size);
                grid.put_body(self.session, corner, tile)?;
            }
            return Ok(None);
        }
        cells.iter().try_for_each(|&(cell, tile)| grid.put(self.session, cell, tile))?;
        // The game may yet place tiles that the map has not.
        self.session.budget.spend(Cost::InheritedBytes, self.tilesets.len() * size_of::<u64>())?;
        for (first, tileset) in self.tilesets.clone() {
            self.session.budget.spend(Cost::InheritedBytes, tileset.tiles.len() * size_of::<u32>())?;
            let described = tileset.tiles.iter().filter(|(_, tile)| !tile.shapes.is_empty() || !tile.class.is_empty());
            described.into_iter().try_for_each(|(id, _)| self.define(&mut grid, first + id, 0, scope))?;
        }
        Ok(grid.finish(self.session))
    }

    /// Gives the grid a tile that so many of its cells hold.
    fn define(&mut self, grid: &mut GridBuilder, id: u32, count: usize, layer: &Scope) -> Result<()> {
        if grid.is_defined(id) {
            return Ok(());
        }
        let (tileset, local) = self.tileset_of(id);
        let tile = tileset.tiles.get(&local);
        let in_tileset = tileset.scope(local, layer);
        let scope = TileEntry::scope(tile, id, &in_tileset);
        let shapes = tile.map_or(&[][..], |tile| &tile.shapes);
        let size = if tileset.follows_grid { self.projection.tile_size } else { tileset.size_of(tile) };
        let picture = tileset.picture(tile, DVec2::Y * (self.projection.bounds.y - size.y), size);
        let frame = self.frame(picture.centre, size);

        let whole = self.session.rules.decide(&scope, Thing::Tile);
        let keeps_shapes = whole.parts.iter().all(fills_cell);
        if !shapes.is_empty() && keeps_shapes {
            let mut parts = Vec::new();
            for ((_, figure), rule) in shapes.iter().zip(self.decide_shapes(shapes, &scope, Thing::TileShape, count)?) {
                parts.extend(self.parts_of_figure(figure, picture.map, rule, id)?);
            }
            return grid.define(self.session, id, scope.class, (parts, frame));
        }
        self.session.record(&scope, &whole, count);
        // On other maps a tall picture is a thing that stands on its cell.
        let is_large =
            self.projection.orientation == Orientation::Orthogonal && size.cmpgt(self.projection.tile_size).any();
        let large = Figure::rect(picture.centre - size / 2.0, size)
            .filter(|_| is_large && keeps_shapes && !whole.parts.is_empty());
        let rule = match large {
            Some(figure) if self.session.options.conventions => {
                (self.parts_of_figure(&figure, DAffine2::IDENTITY, whole.parts, id)?, frame)
            }
            _ => {
                if large.is_some() && count > 0 {
                    let tileset = quoted(&tileset.name);
                    self.session.warn(format!(
                        "tiles of {tileset} are larger than their cells, and only the cell collides: \
                         turn on `conventions` to cover the whole picture"
                    ));
                }
                self.parts_of_rule(whole.parts, id)?
            }
        };
        grid.define(self.session, id, scope.class, rule)
    }

    /// The rule of each of a tile's shapes. The tile is reported as the most solid of them.
    pub(super) fn decide_shapes(
        &mut self,
        shapes: &[(Drawing, Figure)],
        tile: &Scope,
        thing: Thing,
        count: usize,
    ) -> Result<Vec<Vec<Part<Dim2>>>> {
        self.session.budget.spend(Cost::Corners, shapes.len())?;
        let scopes: Vec<_> = shapes.iter().map(|(drawing, _)| drawing.scope(tile)).collect();
        let decisions: Vec<_> = scopes.iter().map(|scope| self.session.rules.decide(scope, thing)).collect();
        if let Some((scope, decision)) = scopes.iter().zip(&decisions).min_by_key(|(_, decision)| decision.role) {
            self.session.record(scope, decision, count);
        }
        Ok(decisions.into_iter().map(|decision| decision.parts).collect())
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

/// The number of cells that a layer could hold.
fn area(layer: &Node, cells: &[(IVec2, Tile)]) -> Result<usize> {
    if layer.child("data").is_some_and(|data| data.child("chunk").is_none()) {
        let [width, height] = [layer.count("width")?, layer.count("height")?].map(|n| n.unwrap_or(0) as usize);
        return Ok(width.saturating_mul(height));
    }
    let bounds = cells.iter().map(|&(cell, _)| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    Ok(bounds.map_or(0, |(low, high)| {
        let [width, height] = [0, 1].map(|axis| high[axis].abs_diff(low[axis]) as usize + 1);
        width.saturating_mul(height.max(FEWEST_ROWS))
    }))
}

fn fills_cell(part: &Part<Dim2>) -> bool {
    let whole = Part::<Dim2>::solid();
    part.shape == whole.shape && part.offset == whole.offset
}
