//! Reads Tiled maps and worlds, as XML and JSON in any mix.

mod cells;
mod drawing;
mod json;
mod node;
mod object_layer;
mod project;
mod projection;
mod seams;
mod tile_layer;
mod tileset;
mod world;
mod xml;

use std::collections::BTreeMap;
use std::rc::Rc;

use jostle::glam::{DVec2, Vec2};

use crate::read::{File, Format, Level, Properties, Result, Room, Scope, Session};
use node::Node;
use project::Classes;
use projection::Projection;
use tileset::{Library, Tileset};

pub(crate) fn read_map(file: &File, session: &mut Session) -> Result<Level> {
    let mut library = Library::new(Classes::read(session)?);
    let mut level = Level::new(Format::Tiled, "", Vec2::ZERO);
    level.properties = add_map(file, session, &mut library, &mut level, None)?.properties;
    Ok(Level { collision: std::mem::take(&mut session.collision), ..level })
}

pub(crate) fn read_world(file: &File, session: &mut Session) -> Result<Level> {
    let mut library = Library::new(Classes::read(session)?);
    let (mut level, origin) = (Level::new(Format::Tiled, "", Vec2::ZERO), session.origin);
    for member in world::members(file, session)?.into_iter().filter(|member| member.chosen) {
        session.origin = origin + member.corner;
        let (map, index) = (session.fetch(&member.path)?, level.rooms.len());
        let room = add_map(&map, session, &mut library, &mut level, Some(index))?;
        level.rooms.push(Room { name: jostle_files::file_name(&member.path).into(), chosen: true, ..room });
    }
    level.collision = std::mem::take(&mut session.collision);
    seams::join_grids(&mut level);
    Ok(level)
}

/// Adds a map's layers and objects to a level, which takes its orientation and tile size from the first.
fn add_map(
    file: &File,
    session: &mut Session,
    library: &mut Library,
    level: &mut Level,
    room: Option<usize>,
) -> Result<Room> {
    let root = Node::parse(file, "map", &mut session.budget)?;
    let projection = Projection::read(&root)?;
    let mut tilesets = BTreeMap::new();
    for node in root.all("tileset") {
        tilesets.insert(node.required_count("firstgid")?, library.tileset(session, node)?);
    }
    if level.orientation.is_empty() {
        level.orientation =
            Some(root.text("orientation")).filter(|name| !name.is_empty()).unwrap_or("orthogonal").into();
        level.tile_size = projection.tile_size.as_vec2();
    }
    let size = (root.pair("width", "height", DVec2::ZERO).unwrap_or_default() * projection.tile_size).as_vec2();
    let position = session.origin.as_vec2();

    let mut map = Map { session, projection, library, tilesets, level, room };
    let top = Nest { names: Vec::new(), offset: DVec2::ZERO, visible: true, parallax: DVec2::ONE };
    map.read_layers(&root, &top, &Scope::default())?;
    Ok(Room { position, size, properties: map.properties_of(&root)?, ..Room::default() })
}

struct Map<'a, 'b> {
    session: &'b mut Session<'a>,
    projection: Projection,
    library: &'b mut Library,
    /// By first id.
    tilesets: BTreeMap<u32, Rc<Tileset>>,
    level: &'b mut Level,
    room: Option<usize>,
}

/// What a layer has once that of its groups is added.
struct Nest<'a> {
    /// Of the groups, and then of the layer.
    names: Vec<&'a str>,
    offset: DVec2,
    visible: bool,
    parallax: DVec2,
}

impl Map<'_, '_> {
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
            let (class, properties) = (node.text("class"), Some(&self.properties_of(node)?));
            let has_parallax = nest.parallax != DVec2::ONE;
            let scope = Scope { layer: Some(name), has_parallax, class, properties, ..outer_scope.inner() };
            read(self, node, &nest, &scope).map_err(|error| node.locate(error))?;
        }
        Ok(())
    }

    /// Those of a map, group or layer, over the defaults of its class.
    fn properties_of(&mut self, node: &Node) -> Result<Properties> {
        let mut properties = node.properties.clone();
        self.library.classes.fill(node.text("class"), &mut properties, &mut self.session.budget)?;
        Ok(properties)
    }

    /// The tileset of a global id, and the tile's id within it.
    fn tileset_of(&self, id: u32) -> (Rc<Tileset>, u32) {
        let found = self.tilesets.range(..=id).next_back();
        found.map_or_else(|| (Rc::default(), id), |(first, tileset)| (tileset.clone(), id - first))
    }
}
