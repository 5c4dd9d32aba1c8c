//! Turns a level's layers into grids, objects and bodies.

use std::collections::{BTreeMap, HashMap};

use jostle::glam::{DAffine2, DVec2, IVec2, Vec2};

use super::schema::{self, Entity, LayerKind};
use super::{Project, properties};
use crate::frame::Frame;
use crate::read::{Cost, Figure, GridBuilder, Layer, Object, ReadError, Result, Scope, Thing, TileInfo, quoted};
use crate::{Layout, Tile};

/// Where a layer is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub room: usize,
    pub corner: DVec2,
    /// From the corner of its level.
    pub offset: DVec2,
    /// Of its level.
    pub size: DVec2,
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
        let offset = IVec2::from(offset.map(Option::unwrap_or_default)).as_dvec2();
        let place = Place { corner: room.corner + offset, offset, ..room };
        let entities = layer.entity_instances.take();
        let name = layer.identifier.as_str();
        let has_parallax = self.definitions.layers.get(name).is_some_and(|info| info.has_parallax);
        let scope = Scope { layer: Some(name), has_parallax, ..Scope::default() };
        if place.chosen {
            self.session.tally.add_layer(name, (layer.columns as usize).saturating_mul(layer.rows as usize));
        }
        let described = Layer {
            name: name.into(),
            room: Some(place.room),
            offset: offset.as_vec2(),
            visible: layer.visible.unwrap_or(true),
            tile_size: Vec2::splat(layer.grid_size as f32),
            ..Layer::default()
        };
        match layer.kind {
            LayerKind::IntGrid => {
                let values = self.read_values(&layer, place, &scope, described.clone())?;
                self.level.layers.push(values);
                let tiles = self.read_tiles(&layer, place, &scope, described)?;
                self.level.tile_layers.extend(tiles.grid.is_some().then_some(tiles));
            }
            LayerKind::Entities => {
                for entity in entities.into_iter().flatten() {
                    let object = self.read_entity(entity, &layer, place, &scope)?;
                    self.level.objects.push(object);
                }
            }
            LayerKind::Tiles | LayerKind::AutoLayer => {
                let tiles = self.read_tiles(&layer, place, &scope, described)?;
                self.level.tile_layers.push(tiles);
            }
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
    pub(super) fn grid_for(
        &mut self,
        layer: &schema::Layer,
        tileset: Option<i64>,
        place: Place,
    ) -> (usize, bool, IVec2) {
        let size = DVec2::splat(layer.grid_size.into());
        let within = place.corner.rem_euclid(size);
        let Grids { builders, indices } = &mut self.grids;
        let index = *indices
            .entry((layer.identifier.clone(), tileset, layer.grid_size, within.as_ivec2()))
            .or_insert(builders.len());
        let is_new = index == builders.len();
        if is_new {
            let origin = self.session.origin + within;
            builders.push(GridBuilder::new(layer.identifier.clone(), size, origin, Layout::Orthogonal));
        }
        (index, is_new, place.corner.div_euclid(size).as_ivec2())
    }

    /// Gives `described` its cells, its values and its grid.
    fn read_values(&mut self, layer: &schema::Layer, place: Place, outer: &Scope, described: Layer) -> Result<Layer> {
        let cells = self.int_grid(layer)?;
        let mut counts = BTreeMap::<u32, usize>::new();
        cells.iter().for_each(|(_, tile)| *counts.entry(tile.id).or_default() += 1);
        let values = self.definitions.layers.get(layer.identifier.as_str()).map(|info| &info.values);
        let names = |id| values.and_then(|values| values.get(&id).copied()).unwrap_or_default();
        let mut tiles = BTreeMap::new();
        for &id in counts.keys() {
            let (class, group) = (self.session.inherit(names(id).0)?, self.session.inherit(names(id).1)?);
            let tags = Vec::from_iter((!group.is_empty()).then_some(group));
            tiles.insert(id, TileInfo { id, class, tags, ..TileInfo::default() });
        }
        if !place.chosen || cells.is_empty() {
            return Ok(Layer { cells, tiles, ..described });
        }

        let (index, is_new, corner) = self.grid_for(layer, None, place);
        let (grid, session) = (&mut self.grids.builders[index], &mut *self.session);
        // The game may yet place values that the level has not.
        let declared = values.filter(|_| is_new).into_iter().flat_map(|values| values.keys().map(|&id| (id, 0)));
        for (id, count) in declared.chain(counts) {
            let (name, group) = names(id);
            let in_group = Scope { class: group, ..outer.inner() };
            let scope = Scope { name, class: name, tile: Some(id), ..in_group.inner() };
            let parts = session.decide(&scope, Thing::IntGridValue, count);
            if !grid.is_defined(id) {
                grid.define(session, id, name, (parts, Frame::Cell))?;
            }
        }
        cells.iter().try_for_each(|&(cell, tile)| grid.put(session, corner.saturating_add(cell), tile))?;
        Ok(Layer { cells, tiles, grid: Some(index), ..described })
    }

    fn read_entity(&mut self, entity: Entity, layer: &schema::Layer, place: Place, outer: &Scope) -> Result<Object> {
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
        let position = self.session.origin + place.corner + px;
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
            let (name, properties) = (entity.identifier.as_str(), Some(&properties));
            let scope = Scope { is_object: true, name, class: name, tags: &tags, properties, ..outer.inner() };
            let rule = self.session.decide(&scope, Thing::Object, 1);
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
