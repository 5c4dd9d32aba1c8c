//! Reads Tiled maps, as XML and JSON in any mix.

mod cells;
mod drawing;
mod json;
mod node;
mod object_layer;
mod projection;
mod tile_layer;
mod tileset;
mod xml;

use std::collections::BTreeMap;
use std::rc::Rc;

use jostle::glam::DVec2;

use crate::read::{Fallback, File, Format, Level, Result, Scope, Session};
use node::Node;
use projection::Projection;
use tileset::{Library, Tileset};

pub(crate) fn read(file: &File, mut session: Session) -> Result<Level> {
    let root = Node::parse(file, "map", &mut session.budget)?;
    let projection = Projection::read(&root)?;
    let mut library = Library::default();
    let mut tilesets = BTreeMap::new();
    for node in root.all("tileset") {
        tilesets.insert(node.required_count("firstgid")?, library.tileset(&mut session, node)?);
    }
    let orientation = Some(root.text("orientation")).filter(|name| !name.is_empty()).unwrap_or("orthogonal");
    let mut level = Level::new(Format::Tiled, orientation, projection.tile_size.as_vec2());
    level.properties = root.properties.clone();

    let mut map = Map { session, projection, library, tilesets, level };
    let top = Nest { names: Vec::new(), offset: DVec2::ZERO, visible: true, parallax: DVec2::ONE };
    map.read_layers(&root, &top, &Scope::default())?;
    let has_shapes = map.tilesets.values().any(|tileset| tileset.tiles.values().any(|tile| !tile.shapes.is_empty()));
    Ok(map.session.finish(map.level, |_| match has_shapes {
        true => "no tile that has collision shapes is on a layer with a fixed place".into(),
        false => "no tile has shapes from Tiled's collision editor".into(),
    }))
}

struct Map<'a> {
    session: Session<'a>,
    projection: Projection,
    library: Library,
    /// By first id.
    tilesets: BTreeMap<u32, Rc<Tileset>>,
    level: Level,
}

/// What a layer has once that of its groups is added.
struct Nest<'a> {
    /// Of the groups, and then of the layer.
    names: Vec<&'a str>,
    offset: DVec2,
    visible: bool,
    parallax: DVec2,
}

impl Nest<'_> {
    fn has_parallax(&self) -> bool {
        self.parallax != DVec2::ONE
    }

    fn fallback(&self, with_fixed_place: Fallback) -> Fallback {
        if self.has_parallax() { Fallback::Nothing } else { with_fixed_place }
    }
}

impl Map<'_> {
    fn read_layers(&mut self, group: &Node, outer: &Nest, outer_scope: &Scope) -> Result<()> {
        for node in &group.children {
            let read = match node.tag.as_str() {
                "layer" => Self::read_tile_layer,
                "objectgroup" => Self::read_object_layer,
                "group" => Self::read_layers,
                _ => continue,
            };
            let name = node.text("name");
            let nest = Nest {
                names: [&outer.names[..], &[name]].concat(),
                offset: outer.offset + node.pair("offsetx", "offsety", DVec2::ZERO)?,
                visible: outer.visible && node.flag("visible")?.unwrap_or(true),
                parallax: outer.parallax * node.pair("parallaxx", "parallaxy", DVec2::ONE)?,
            };
            let (class, properties) = (node.text("class"), Some(&node.properties));
            let scope = Scope { layer: Some(name), class, properties, ..outer_scope.inner() };
            read(self, node, &nest, &scope).map_err(|error| node.locate(error))?;
        }
        Ok(())
    }

    /// The tileset of a global id, and the tile's id within it.
    fn tileset_of(&self, id: u32) -> (Rc<Tileset>, u32) {
        let found = self.tilesets.range(..=id).next_back();
        found.map_or_else(|| (Rc::default(), id), |(first, tileset)| (tileset.clone(), id - first))
    }
}
