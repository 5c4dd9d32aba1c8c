//! Turns an object layer into objects and their bodies.

use std::rc::Rc;

use jostle::glam::{DAffine2, DVec2};
use jostle::{Collider, Dim2};

use super::drawing::Drawing;
use super::node::Node;
use super::project::inherit;
use super::projection::Orientation;
use super::tileset::{TileEntry, Tileset};
use super::{Map, Nest};
use crate::Tile;
use crate::geometry::turn;
use crate::read::{Cost, Figure, Object, ObjectShape, Result, Scope, Thing, quoted};

impl Map<'_, '_> {
    pub(super) fn read_object_layer(&mut self, layer: &Node, nest: &Nest, scope: &Scope) -> Result<()> {
        self.session.tally.add_layer(layer.text("name"), 0);
        for node in layer.all("object") {
            let object = self.read_object(node, nest, scope).map_err(|error| node.locate(error))?;
            let layer = self.session.inherit(layer.text("name"))?;
            self.level.objects.push(Object { layer, room: self.room, ..object });
        }
        Ok(())
    }

    fn read_object(&mut self, node: &Node, nest: &Nest, layer: &Scope) -> Result<Object> {
        let mut drawing = self.library.drawing(self.session, node)?;
        let id = node.count("id")?.map(|id| id.to_string()).unwrap_or_default();
        let owner = format!("object {id} {}", quoted(&drawing.name));
        let projected = self.projection.objects.transform_point2(drawing.position);
        let position = self.session.origin + nest.offset + projected;
        let linear = drawing.linear(self.projection.objects);

        let tile = self.tile_of(&drawing)?;
        let colliders = if let Some(tile) = &tile {
            self.place_tile(&mut drawing, tile, layer, &owner)?
        } else {
            self.library.classes.fill(&drawing.class, &mut drawing.properties, &mut self.session.budget)?;
            self.shape_colliders(&drawing, DAffine2::from_mat2(linear), layer, &owner)?
        };
        Ok(Object {
            id,
            name: drawing.name,
            class: drawing.class,
            shape: drawing.shape,
            position: position.as_vec2(),
            size: drawing.size.as_vec2(),
            rotation: drawing.degrees.to_radians() as f32,
            points: drawing.points.iter().map(|&point| (position + linear * point).as_vec2()).collect(),
            tile: tile.map(|tile| tile.tile),
            visible: nest.visible && !drawing.hidden,
            properties: drawing.properties,
            body: self.session.add_body(position, colliders),
            ..Object::default()
        })
    }

    fn shape_colliders(
        &mut self,
        drawing: &Drawing,
        map: DAffine2,
        layer: &Scope,
        owner: &str,
    ) -> Result<Vec<Collider<Dim2>>> {
        let Some(figure) = drawing.figure(&mut self.session.budget)? else { return Ok(Vec::new()) };
        let rule = self.session.decide(&Scope { is_object: true, ..drawing.scope(layer) }, Thing::Object, 1);
        self.session.colliders(&figure, map, rule, owner)
    }

    fn tile_of(&mut self, drawing: &Drawing) -> Result<Option<ObjectTile>> {
        let tile = Tile::from_gid(drawing.gid).filter(|_| drawing.shape == ObjectShape::Tile);
        let Some(mut tile) = tile else { return Ok(None) };
        let Some((first, path)) = &drawing.template_tileset else {
            let (tileset, local) = self.tileset_of(tile.id);
            return Ok(Some(ObjectTile { tile, tileset, local }));
        };
        let tileset = self.library.tileset_at(self.session, path)?;
        let local = tile.id.saturating_sub(*first);
        self.session.budget.spend(Cost::InheritedBytes, self.tilesets.len())?;
        if let Some((first, _)) = self.tilesets.iter().find(|(_, in_map)| Rc::ptr_eq(in_map, &tileset)) {
            tile.id = first + local;
        }
        Ok(Some(ObjectTile { tile, tileset, local }))
    }

    /// Makes a tile object's colliders, and then gives it what it inherits from its tile.
    fn place_tile(
        &mut self,
        drawing: &mut Drawing,
        tile: &ObjectTile,
        layer: &Scope,
        owner: &str,
    ) -> Result<Vec<Collider<Dim2>>> {
        drawing.size = DVec2::select(drawing.size.cmpeq(DVec2::ZERO), tile.tileset.size_of(tile.info()), drawing.size);
        let mut defaults = Default::default();
        self.library.classes.fill(&drawing.class, &mut defaults, &mut self.session.budget)?;
        defaults.retain(|name, _| tile.info().is_none_or(|info| !info.properties.contains_key(name)));
        inherit(&mut drawing.properties, &defaults, &mut self.session.budget)?;

        let colliders = self.tile_colliders(drawing, tile, layer, owner)?;
        if let Some(info) = tile.info() {
            inherit(&mut drawing.properties, &info.properties, &mut self.session.budget)?;
            if drawing.class.is_empty() {
                drawing.class = self.session.inherit(&info.class)?;
            }
        }
        Ok(colliders)
    }

    /// A picture is never projected: only its position is.
    fn tile_colliders(
        &mut self,
        drawing: &Drawing,
        tile: &ObjectTile,
        layer: &Scope,
        owner: &str,
    ) -> Result<Vec<Collider<Dim2>>> {
        let across = if self.projection.orientation == Orientation::Isometric { 0.5 } else { 0.0 };
        let anchor = tile.tileset.anchor.unwrap_or(DVec2::new(across, 1.0));
        let picture = tile.tileset.picture(tile.info(), -anchor * drawing.size, drawing.size);
        let place =
            DAffine2::from_mat2(turn(drawing.degrees)) * self.frame(picture.centre, drawing.size).flip(tile.tile.flip);

        let in_tileset = tile.tileset.scope(tile.local, layer);
        let in_tile = TileEntry::scope(tile.info(), tile.tile.id, &in_tileset);
        let scope = Scope { is_object: true, ..drawing.scope(&in_tile) };
        let shapes = tile.info().map_or(&[][..], |info| &info.shapes);
        if shapes.is_empty()
            && let Some(figure) = Figure::rect(picture.centre - drawing.size / 2.0, drawing.size)
        {
            let rule = self.session.decide(&scope, Thing::Object, 1);
            return self.session.colliders(&figure, place, rule, owner);
        }
        let mut colliders = Vec::new();
        for ((_, figure), rule) in shapes.iter().zip(self.decide_shapes(shapes, &scope, Thing::ObjectShape, 1)?) {
            colliders.extend(self.session.colliders(figure, place * picture.map, rule, owner)?);
        }
        Ok(colliders)
    }
}

struct ObjectTile {
    tile: Tile,
    tileset: Rc<Tileset>,
    local: u32,
}

impl ObjectTile {
    fn info(&self) -> Option<&TileEntry> {
        self.tileset.tiles.get(&self.local)
    }
}
