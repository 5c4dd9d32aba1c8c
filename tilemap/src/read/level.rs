//! What a level file holds.

use std::collections::BTreeMap;

use jostle::glam::{IVec2, Vec2};
use jostle::{BodyId, TerrainId, World2};
use serde::Serialize;

use super::choice::Choice;
use super::scope::Properties;
use crate::{Collision, Placed, Tile};

/// The editor that wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A Tiled map, as XML or JSON, or a world of them.
    Tiled,
    /// An LDtk project, or one of its level files.
    Ldtk,
}

/// A Tiled map or an LDtk project that has been read. Lengths are its pixels, with y down, unless the
/// [`Options`](crate::Options) say otherwise.
///
/// It serializes as what the file holds, without [`collision`](Self::collision) and the cells of its layers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// The editor.
    pub format: Format,
    /// Tiled's orientation, such as "isometric". "orthogonal" for LDtk.
    pub orientation: String,
    /// Tiled's tile size, or LDtk's default grid size.
    pub tile_size: Vec2,
    /// The map's properties.
    pub properties: Properties,
    /// Every level of an LDtk project, in every world, or every chosen map of a Tiled world.
    pub rooms: Vec<Room>,
    /// Every Tiled tile layer or LDtk IntGrid layer, in file order, whether or not it collides.
    pub layers: Vec<Layer>,
    /// Every LDtk Tiles layer and auto-layer, and the tiles over an IntGrid layer if they collide.
    pub tile_layers: Vec<Layer>,
    /// Every Tiled object or LDtk entity, in file order.
    pub objects: Vec<Object>,
    /// What each layer, IntGrid value and class is, and why. The layers likeliest to be solid come first.
    pub choices: Vec<Choice>,
    /// What the user should know: why nothing is solid, a name that matched nothing, a shape that was left out.
    pub warnings: Vec<String>,
    /// What collides.
    #[serde(skip)]
    pub collision: Collision,
}

/// One level of an LDtk project, or one map of a Tiled world.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Room {
    /// Its identifier, or the map's file name.
    pub name: String,
    /// Its world, in a project that has several.
    pub world: Option<String>,
    /// Its top left corner.
    pub position: Vec2,
    /// In pixels.
    pub size: Vec2,
    /// Its world depth.
    pub depth: i32,
    /// Whether the [`Options`](crate::Options) chose it. The others have no collision.
    pub chosen: bool,
    /// Its fields.
    pub properties: Properties,
}

/// A Tiled tile layer, or a layer of one LDtk level.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Layer {
    /// Its name, which need not be unique.
    pub name: String,
    /// Its class.
    pub class: String,
    /// Its level or map, as an index of [`Level::rooms`].
    pub room: Option<usize>,
    /// The Tiled groups around it, outermost first.
    pub groups: Vec<String>,
    /// Its offset, with those of its groups.
    pub offset: Vec2,
    /// Whether it and its groups are shown. Hidden layers collide too.
    pub visible: bool,
    /// The size of a tile or of an IntGrid cell.
    pub tile_size: Vec2,
    /// Its own properties.
    pub properties: Properties,
    /// The column, row and tile of each cell that is not empty.
    #[serde(skip)]
    pub cells: Vec<(IVec2, Tile)>,
    /// What the file says of each tile or value in its cells, by id.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// Its collision, as an index of [`Collision::grids`].
    pub grid: Option<usize>,
}

/// What a level says of a tile or an IntGrid value.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TileInfo {
    /// The name of its tileset. Empty for a value.
    pub tileset: String,
    /// Its id within that tileset, or the value's number.
    pub id: u32,
    /// Its class, its first enum tag, or the value's identifier.
    pub class: String,
    /// Its enum tags, or the value's group.
    pub tags: Vec<String>,
    /// Its properties. LDtk's custom data gives its keys if it is a JSON object, and is otherwise the text of `data`.
    pub properties: Properties,
}

/// What an object is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ObjectShape {
    /// A rectangle, as every LDtk entity is.
    #[default]
    Rect,
    /// An ellipse.
    Ellipse,
    /// A capsule.
    Capsule,
    /// A polygon, convex or not.
    Polygon,
    /// An open line.
    Polyline,
    /// A point.
    Point,
    /// A text.
    Text,
    /// A tile.
    Tile,
}

/// A Tiled object or an LDtk entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// What other objects refer to it by: Tiled's id, or LDtk's iid.
    pub id: String,
    /// Its name, which may be empty and need not be unique. An entity has its identifier.
    pub name: String,
    /// Its class, or that of its tile. An entity has its identifier.
    pub class: String,
    /// An entity's tags.
    pub tags: Vec<String>,
    /// Its layer's name.
    pub layer: String,
    /// Its level or map, as an index of [`Level::rooms`].
    pub room: Option<usize>,
    /// What it is drawn as.
    pub shape: ObjectShape,
    /// Its anchor or pivot in the world, which is also its body's position.
    pub position: Vec2,
    /// Its width and height, as the editor shows them.
    pub size: Vec2,
    /// Radians, from +x toward +y. Its body is unturned, with colliders that are turned already.
    pub rotation: f32,
    /// The corners of a polygon or polyline, in the world.
    pub points: Vec<Vec2>,
    /// The tile of a tile object. Its id counts in the template's own tileset if the map lacks that tileset.
    pub tile: Option<Tile>,
    /// Whether it and its layer are shown. Hidden objects collide too.
    pub visible: bool,
    /// Its properties, over those of its template, over those of its tile.
    pub properties: Properties,
    /// Its body, as an index of [`Collision::bodies`] and [`Placed::bodies`]. Points and texts have none.
    pub body: Option<usize>,
}

impl Level {
    pub(crate) fn new(format: Format, orientation: &str, tile_size: Vec2) -> Self {
        let (properties, rooms, layers, tile_layers, objects, choices, warnings, collision) = Default::default();
        let orientation = orientation.into();
        Self {
            format,
            orientation,
            tile_size,
            properties,
            rooms,
            layers,
            tile_layers,
            objects,
            choices,
            warnings,
            collision,
        }
    }

    /// Adds its collision to a world: all of it, or else nothing.
    pub fn insert(&self, world: &mut World2) -> jostle::Result<Placed> {
        self.collision.insert(world)
    }

    /// The first object with this name.
    pub fn object(&self, name: &str) -> Option<&Object> {
        self.objects.iter().find(|object| object.name == name)
    }

    /// The class and properties of a tile that a contact or a hit met, in a terrain that [`insert`](Self::insert) made.
    pub fn tile_of(&self, placed: &Placed, terrain: TerrainId, tile: Tile) -> Option<&TileInfo> {
        let index = placed.tilemaps.iter().position(|tilemap| tilemap.terrain() == terrain)?;
        let layers = self.layers.iter().chain(&self.tile_layers);
        layers.filter(|layer| layer.grid == Some(index)).find_map(|layer| layer.tiles.get(&tile.id))
    }

    /// The object that a body was made from, as [`insert`](Self::insert) placed it.
    pub fn object_of(&self, placed: &Placed, body: BodyId) -> Option<&Object> {
        let index = placed.bodies.iter().position(|&placed| placed == body)?;
        self.objects.iter().find(|object| object.body == Some(index))
    }
}
