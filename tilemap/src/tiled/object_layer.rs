//! Turns an object layer into objects and their bodies.

use std::rc::Rc;

use jostle::glam::{DAffine2, DVec2};
use jostle::{Collider, Dim2};

use super::drawing::{Drawing, weight};
use super::node::Node;
use super::projection::Orientation;
use super::tileset::{TileInfo, Tileset};
use super::{Map, Nest};
use crate::Tile;
use crate::geometry::turn;
use crate::read::{Cost, Fallback, Figure, Object, ObjectShape, Result, Scope, quoted};

impl Map<'_> {
    pub(super) fn read_object_layer(&mut self, layer: &Node, nest: &Nest, scope: &Scope) -> Result<()> {
        let bodies = self.session.collision.bodies.len();
        for node in layer.all("object") {
            let object = self.read_object(node, nest, scope).map_err(|error| node.locate(error))?;
            let layer = self.session.inherit(layer.text("name"))?;
            self.level.objects.push(Object { layer, ..object });
        }
        if nest.has_parallax() && layer.child("object").is_some() && bodies == self.session.collision.bodies.len() {
            self.session.warn_of_parallax(layer.text("name"));
        }
        Ok(())
    }

    fn read_object(&mut self, node: &Node, nest: &Nest, layer: &Scope) -> Result<Object> {
        let mut drawing = self.library.drawing(&mut self.session, node)?;
        let id = node.count("id")?.map(|id| id.to_string()).unwrap_or_default();
        let owner = format!("object {id} {}", quoted(&drawing.name));
        let projected = self.projection.objects.transform_point2(drawing.position);
        let position = self.session.options.origin.as_dvec2() + nest.offset + projected;
        let linear = drawing.linear(self.projection.objects);

        let tile = self.tile_of(&drawing)?;
        let colliders = if let Some(tile) = &tile {
            self.inherit_from_tile(&mut drawing, tile)?;
            self.tile_colliders(&drawing, tile, nest, layer, &owner)?
        } else if let Some(figure) = drawing.figure(&mut self.session.budget)? {
            let rule = self.session.rules.parts(&drawing.scope(layer), nest.fallback(Fallback::Trigger));
            self.session.colliders(&figure, DAffine2::from_mat2(linear), rule, &owner)?
        } else {
            Vec::new()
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

    fn tile_of(&mut self, drawing: &Drawing) -> Result<Option<ObjectTile>> {
        let tile = Tile::from_gid(drawing.gid).filter(|_| drawing.shape == ObjectShape::Tile);
        let Some(mut tile) = tile else { return Ok(None) };
        let Some((first, path)) = &drawing.template_tileset else {
            let (tileset, local) = self.tileset_of(tile.id);
            return Ok(Some(ObjectTile { tile, tileset, local }));
        };
        let tileset = self.library.tileset_at(&mut self.session, path)?;
        let local = tile.id.saturating_sub(*first);
        self.session.budget.spend(Cost::InheritedBytes, self.tilesets.len())?;
        if let Some((first, _)) = self.tilesets.iter().find(|(_, in_map)| Rc::ptr_eq(in_map, &tileset)) {
            tile.id = first + local;
        }
        Ok(Some(ObjectTile { tile, tileset, local }))
    }

    fn inherit_from_tile(&mut self, drawing: &mut Drawing, tile: &ObjectTile) -> Result<()> {
        drawing.size = DVec2::select(drawing.size.cmpeq(DVec2::ZERO), tile.tileset.size_of(tile.info()), drawing.size);
        let Some(info) = tile.info() else { return Ok(()) };
        self.session.budget.spend(Cost::InheritedBytes, weight(&info.properties))?;
        if drawing.class.is_empty() {
            drawing.class = self.session.inherit(&info.class)?;
        }
        for (name, value) in &info.properties {
            drawing.properties.entry(name).or_insert_with(|| value.clone());
        }
        Ok(())
    }

    /// A picture is never projected: only its position is.
    fn tile_colliders(
        &mut self,
        drawing: &Drawing,
        tile: &ObjectTile,
        nest: &Nest,
        layer: &Scope,
        owner: &str,
    ) -> Result<Vec<Collider<Dim2>>> {
        let across = if self.projection.orientation == Orientation::Isometric { 0.5 } else { 0.0 };
        let anchor = tile.tileset.anchor.unwrap_or(DVec2::new(across, 1.0));
        let picture = tile.tileset.picture(tile.info(), -anchor * drawing.size, drawing.size);
        let place =
            DAffine2::from_mat2(turn(drawing.degrees)) * self.frame(picture.centre, drawing.size).flip(tile.tile.flip);

        let in_tileset = tile.tileset.scope(layer);
        let in_tile = TileInfo::scope(tile.info(), tile.tile.id, &in_tileset);
        let scope = drawing.scope(&in_tile);
        let shapes = tile.info().map_or(&[][..], |info| &info.shapes);
        if shapes.is_empty()
            && let Some(figure) = Figure::rect(picture.centre - drawing.size / 2.0, drawing.size)
        {
            let rule = self.session.rules.parts(&scope, nest.fallback(Fallback::Trigger));
            return self.session.colliders(&figure, place, rule, owner);
        }
        let mut colliders = Vec::new();
        for (shape, figure) in shapes {
            self.session.budget.spend(Cost::Corners, 1)?;
            let rule = self.session.rules.parts(&shape.scope(&scope), nest.fallback(Fallback::SolidObject));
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
    fn info(&self) -> Option<&TileInfo> {
        self.tileset.tiles.get(&self.local)
    }
}
