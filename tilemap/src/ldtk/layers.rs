//! Turns a level's layers into grids, objects and bodies.

use std::collections::HashMap;

use jostle::glam::{DAffine2, DVec2, IVec2, Vec2};

use super::schema::{self, Entity, LayerKind};
use super::{Project, properties};
use crate::frame::Frame;
use crate::read::{Cost, Fallback, Figure, GridBuilder, Layer, Object, ReadError, Result, Scope, quoted};
use crate::{Flip, Layout, Tile};

/// Where a layer is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub room: usize,
    pub corner: DVec2,
    pub chosen: bool,
}

/// A layer has one grid for all the levels in which its cells line up, so that their borders have no seams.
#[derive(Default)]
pub(super) struct Grids {
    pub builders: Vec<GridBuilder>,
    /// By layer name, tileset, cell size and offset within a cell.
    indices: HashMap<(String, Option<i64>, u32, IVec2), usize>,
}

impl Project<'_, '_> {
    pub(super) fn read_layer(&mut self, mut layer: schema::Layer, room: Place) -> Result<()> {
        if layer.grid_size == 0 {
            return Err(ReadError::new("the grid size must be positive, got 0"));
        }
        let offset = [layer.total_offset_x.or(layer.px_offset_x), layer.total_offset_y.or(layer.px_offset_y)];
        let offset = IVec2::from(offset.map(Option::unwrap_or_default));
        let place = Place { corner: room.corner + offset.as_dvec2(), ..room };
        let has_parallax = self.definitions.layers.get(layer.identifier.as_str()).is_some_and(|info| info.has_parallax);
        let fallback = |with_fixed_place| if has_parallax { Fallback::Nothing } else { with_fixed_place };
        match layer.kind {
            LayerKind::IntGrid => {
                let cells = self.int_grid(&layer)?;
                let collides = place.chosen && !cells.is_empty();
                if collides && has_parallax && self.session.rules.is_default() {
                    self.session.warn_of_parallax(&layer.identifier);
                }
                let grid = collides.then(|| self.put_values(&layer, place, &cells, fallback(Fallback::SolidTile)));
                self.level.layers.push(Layer {
                    name: layer.identifier,
                    room: Some(place.room),
                    offset: offset.as_vec2(),
                    visible: layer.visible.unwrap_or(true),
                    tile_size: Vec2::splat(layer.grid_size as f32),
                    cells,
                    grid: grid.transpose()?,
                    ..Layer::default()
                });
            }
            LayerKind::Entities => {
                for entity in layer.entity_instances.take().into_iter().flatten() {
                    let object = self.read_entity(entity, &layer, place, fallback(Fallback::Trigger))?;
                    self.level.objects.push(object);
                }
            }
            _ if !place.chosen || self.session.rules.is_default() => {}
            LayerKind::Tiles | LayerKind::AutoLayer => self.put_tiles(&layer, place)?,
        }
        Ok(())
    }

    fn int_grid(&mut self, layer: &schema::Layer) -> Result<Vec<(IVec2, Tile)>> {
        let (columns, rows) = (layer.columns, layer.rows);
        let count = self.session.budget.cells(columns, rows)?;
        let cell = |i: u32, value| (IVec2::new((i % columns) as i32, (i / columns) as i32), Tile::new(value));
        match layer.int_grid_csv.as_deref().unwrap_or_default() {
            [] => {
                let sparse = layer.int_grid.iter().flatten().filter(|sparse| sparse.v >= 0);
                let cells = sparse.map(|sparse| match sparse.coord_id {
                    id if (id as usize) < count => Ok(cell(id, sparse.v as u32 + 1)),
                    id => Err(ReadError::new(format!("a coordId must be below {columns} times {rows}, got {id}"))),
                });
                cells.collect()
            }
            values if values.len() == count => {
                Ok((0..).zip(values).filter(|&(_, &value)| value != 0).map(|(i, &value)| cell(i, value)).collect())
            }
            values => {
                Err(ReadError::new(format!("{columns} by {rows} cells need {count} values, got {}", values.len())))
            }
        }
    }

    /// The index of a layer's grid, whether it is new, and the cell at the layer's corner.
    fn grid_for(&mut self, layer: &schema::Layer, tileset: Option<i64>, place: Place) -> (usize, bool, IVec2) {
        let size = DVec2::splat(layer.grid_size.into());
        let within = place.corner.rem_euclid(size);
        let Grids { builders, indices } = &mut self.grids;
        let index = *indices
            .entry((layer.identifier.clone(), tileset, layer.grid_size, within.as_ivec2()))
            .or_insert(builders.len());
        let is_new = index == builders.len();
        if is_new {
            let origin = self.session.options.origin.as_dvec2() + within;
            builders.push(GridBuilder::new(layer.identifier.clone(), size, origin, Layout::Orthogonal));
        }
        (index, is_new, place.corner.div_euclid(size).as_ivec2())
    }

    fn put_values(
        &mut self,
        layer: &schema::Layer,
        place: Place,
        cells: &[(IVec2, Tile)],
        fallback: Fallback,
    ) -> Result<usize> {
        let (index, is_new, corner) = self.grid_for(layer, None, place);
        let (grid, session) = (&mut self.grids.builders[index], &mut self.session);
        let values = self.definitions.layers.get(layer.identifier.as_str()).map(|info| &info.values);
        let declared = values.filter(|_| is_new).into_iter().flat_map(|values| values.keys().copied());
        for id in declared.chain(cells.iter().map(|(_, tile)| tile.id)) {
            if !grid.is_defined(id) {
                let (name, group) = values.and_then(|values| values.get(&id).copied()).unwrap_or_default();
                let outer = Scope { layer: Some(&layer.identifier), class: group, ..Scope::default() };
                let parts =
                    session.rules.parts(&Scope { name, class: name, tile: Some(id), ..outer.inner() }, fallback);
                grid.define(session, id, name, (parts, Frame::Cell))?;
            }
        }
        cells.iter().try_for_each(|&(cell, tile)| grid.put(session, corner.saturating_add(cell), tile))?;
        Ok(index)
    }

    /// Tiles are decoration unless they are named. They may stack, so one with no shape must not cover one with.
    fn put_tiles(&mut self, layer: &schema::Layer, place: Place) -> Result<()> {
        let (index, _, corner) = self.grid_for(layer, layer.tileset, place);
        let (grid, session) = (&mut self.grids.builders[index], &mut self.session);
        for placed in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles).flatten() {
            let (Some(px), Some(id)) = (placed.px, placed.t) else { continue };
            if !grid.is_defined(id) {
                let tags = layer.tileset.and_then(|tileset| self.definitions.tile_tags.get(&(tileset, id)));
                let tags = tags.into_iter().flatten().map(|tag| session.inherit(tag)).collect::<Result<Vec<_>>>()?;
                let scope = Scope { layer: Some(&layer.identifier), tags: &tags, tile: Some(id), ..Scope::default() };
                let parts = session.rules.parts(&scope, Fallback::Nothing);
                grid.define(session, id, tags.first().map_or("", String::as_str), (parts, Frame::Cell))?;
            }
            if grid.has_parts(id) {
                let flips = [Flip::NONE, Flip::HORIZONTAL, Flip::VERTICAL, Flip::HORIZONTAL | Flip::VERTICAL];
                let tile = Tile::new(id).flipped(flips[usize::from(placed.f.unwrap_or(0) & 3)]);
                // A rule can nudge a tile off the grid, so its centre says which cell it is in.
                let cell = (IVec2::from(px).as_dvec2() / f64::from(layer.grid_size) + 0.5).floor().as_ivec2();
                grid.put(session, corner.saturating_add(cell), tile)?;
            }
        }
        Ok(())
    }

    fn read_entity(
        &mut self,
        entity: Entity,
        layer: &schema::Layer,
        place: Place,
        fallback: Fallback,
    ) -> Result<Object> {
        let owner = format!("entity {}", quoted(&entity.identifier));
        let definition = self.definitions.entities.get(entity.identifier.as_str());
        let (size, pivot) = definition.map_or(([f64::from(layer.grid_size); 2], [0.0; 2]), |definition| {
            ([definition.width, definition.height], [definition.pivot_x, definition.pivot_y])
        });
        let size = DVec2::new(entity.width.unwrap_or(size[0]), entity.height.unwrap_or(size[1]));
        let pivot = DVec2::from(entity.pivot.unwrap_or(pivot));
        let px = entity.px.or(entity.x.zip(entity.y).map(Into::into));
        let px = DVec2::from(px.ok_or_else(|| ReadError::new(format!("{owner} must have a position in px")))?);
        if let Some(far) = [px, size, pivot].iter().find(|v| v.abs().max_element() > jostle::limits::COORDINATE.into())
        {
            return Err(ReadError::new(format!("the place and size of {owner} must be within 1e9 of zero, got {far}")));
        }
        let position = self.session.options.origin.as_dvec2() + place.corner + px;
        let tags = match (entity.tags, definition) {
            (None, Some(definition)) => {
                self.session.budget.spend(Cost::InheritedBytes, size_of_val(definition.tags.as_slice()))?;
                definition.tags.iter().map(|tag| self.session.inherit(tag)).collect::<Result<_>>()?
            }
            (tags, _) => tags.unwrap_or_default(),
        };
        let properties = properties(entity.field_instances);

        let mut body = None;
        if let Some(figure) = Figure::rect(-pivot * size, size).filter(|_| place.chosen) {
            let (name, layer) = (entity.identifier.as_str(), Some(layer.identifier.as_str()));
            let scope =
                Scope { layer, name, class: name, tags: &tags, properties: Some(&properties), ..Scope::default() };
            let rule = self.session.rules.parts(&scope, fallback);
            let colliders = self.session.colliders(&figure, DAffine2::IDENTITY, rule, &owner)?;
            body = self.session.add_body(position, colliders);
        }
        Ok(Object {
            id: entity.iid.unwrap_or_default(),
            name: entity.identifier.clone(),
            class: entity.identifier,
            tags,
            layer: self.session.inherit(&layer.identifier)?,
            room: Some(place.room),
            position: position.as_vec2(),
            size: size.as_vec2(),
            visible: layer.visible.unwrap_or(true),
            properties,
            body,
            ..Object::default()
        })
    }
}
