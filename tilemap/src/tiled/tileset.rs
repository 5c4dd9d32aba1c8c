//! Tilesets and templates, each fetched and read once.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use jostle::glam::{DAffine2, DVec2};

use super::drawing::Drawing;
use super::node::Node;
use super::project::{Classes, inherit};
use super::projection::isometric;
use crate::read::{Figure, Properties, Result, Scope, Session, join};

#[derive(Default)]
pub(super) struct Tileset {
    pub name: String,
    class: String,
    properties: Properties,
    /// The pictures' size, unless a tile has its own.
    tile_size: DVec2,
    offset: DVec2,
    /// Whether layers draw the pictures at the size of the map's tiles.
    pub follows_grid: bool,
    keeps_aspect: bool,
    /// Where a tile object's position is in its picture, from 0 to 1.
    pub anchor: Option<DVec2>,
    /// Those of which the file says something.
    pub tiles: BTreeMap<u32, TileEntry>,
}

#[derive(Default)]
pub(super) struct TileEntry {
    pub class: String,
    pub properties: Properties,
    size: DVec2,
    /// From the top left of the picture.
    pub shapes: Vec<(Drawing, Figure)>,
}

/// A tile's picture as it is drawn in a box, before any flip.
pub(super) struct Picture {
    /// From the picture's own pixels.
    pub map: DAffine2,
    pub centre: DVec2,
}

impl Tileset {
    pub fn size_of(&self, tile: Option<&TileEntry>) -> DVec2 {
        tile.map_or(self.tile_size, |tile| tile.size)
    }

    pub fn picture(&self, tile: Option<&TileEntry>, corner: DVec2, size: DVec2) -> Picture {
        let own = self.size_of(tile);
        let scale = if own.min_element() > 0.0 { size / own } else { DVec2::ONE };
        let scale = if self.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale };
        let centre = corner + size / 2.0 + self.offset * scale;
        Picture { map: DAffine2::from_translation(centre - own * scale / 2.0) * DAffine2::from_scale(scale), centre }
    }

    /// That of the tileset, around its tile with the id `local`.
    pub fn scope<'a>(&'a self, local: u32, outer: &'a Scope) -> Scope<'a> {
        Scope {
            class: &self.class,
            tileset: Some((&self.name, local)),
            properties: Some(&self.properties),
            ..outer.inner()
        }
    }
}

impl TileEntry {
    pub fn scope<'a>(tile: Option<&'a Self>, id: u32, outer: &'a Scope) -> Scope<'a> {
        let class = tile.map_or("", |tile| &tile.class);
        Scope { name: class, class, tile: Some(id), properties: tile.map(|tile| &tile.properties), ..outer.inner() }
    }
}

impl Drawing {
    pub fn scope<'a>(&'a self, outer: &'a Scope) -> Scope<'a> {
        Scope { name: &self.name, class: &self.class, properties: Some(&self.properties), ..outer.inner() }
    }
}

pub(super) struct Library {
    pub classes: Classes,
    tilesets: HashMap<String, Rc<Tileset>>,
    templates: HashMap<String, Drawing>,
}

impl Library {
    pub fn new(classes: Classes) -> Self {
        Self { classes, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    /// The tileset that a map holds or refers to.
    pub fn tileset(&mut self, session: &mut Session, node: &Node) -> Result<Rc<Tileset>> {
        match node.text("source") {
            "" => self.read_tileset(session, node).map(Rc::new),
            source => self.tileset_at(session, &join(&node.file, source)).map_err(|error| node.locate(error)),
        }
    }

    pub fn tileset_at(&mut self, session: &mut Session, path: &str) -> Result<Rc<Tileset>> {
        if let Some(known) = self.tilesets.get(path) {
            return Ok(known.clone());
        }
        // The editor has the tilesets under ":/" built in, and they have no shapes.
        if path.starts_with(":/") {
            return Ok(Rc::default());
        }
        let node = Node::parse(&session.fetch(path)?, "tileset", &mut session.budget)?;
        let tileset = Rc::new(self.read_tileset(session, &node)?);
        self.tilesets.insert(path.into(), tileset.clone());
        Ok(tileset)
    }

    pub fn drawing(&mut self, session: &mut Session, object: &Node) -> Result<Drawing> {
        let path = Some(object.text("template")).filter(|path| !path.is_empty()).map(|path| join(&object.file, path));
        if let Some(path) = path.as_ref().filter(|&path| !self.templates.contains_key(path)) {
            let template = read_template(session, path).map_err(|error| object.locate(error))?;
            self.templates.insert(path.clone(), template);
        }
        Drawing::read(object, path.map(|path| &self.templates[&path]), &mut session.budget)
    }

    fn read_tileset(&mut self, session: &mut Session, node: &Node) -> Result<Tileset> {
        let tile_size = node.pair("tilewidth", "tileheight", DVec2::ZERO)?;
        let diamond = node.child("grid").filter(|grid| grid.text("orientation") == "isometric");
        let diamond = diamond.map(|grid| grid.pair("width", "height", tile_size)).transpose()?;
        let diamond = diamond.filter(|size| size.min_element() > 0.0);
        let mut tiles = BTreeMap::new();
        for tile in node.all("tile") {
            tiles.insert(tile.required_count("id")?, self.read_tile(session, tile, tile_size, diamond)?);
        }
        let mut properties = node.properties.clone();
        self.classes.fill(node.text("class"), &mut properties, &mut session.budget)?;
        Ok(Tileset {
            name: node.text("name").into(),
            class: node.text("class").into(),
            properties,
            tile_size,
            offset: node.child("tileoffset").map_or(Ok(DVec2::ZERO), |offset| offset.pair("x", "y", DVec2::ZERO))?,
            follows_grid: node.choice("tilerendersize", &[("tile", false), ("grid", true)])?,
            keeps_aspect: node.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?,
            anchor: node.choice("objectalignment", &ANCHORS)?,
            tiles,
        })
    }

    fn read_tile(
        &mut self,
        session: &mut Session,
        node: &Node,
        size: DVec2,
        diamond: Option<DVec2>,
    ) -> Result<TileEntry> {
        let image = match node.child("image") {
            Some(image) => image.pair("width", "height", size)?,
            None => node.pair("imagewidth", "imageheight", size)?,
        };
        let size = node.pair("width", "height", image)?;
        // A tileset with an isometric grid has its shapes drawn on one diamond at the bottom left of the picture.
        let projection = diamond.map_or(DAffine2::IDENTITY, |diamond| {
            isometric(diamond, DVec2::new((diamond.x / 2.0).floor(), size.y - diamond.y))
        });
        let mut shapes = Vec::new();
        for object in node.all("objectgroup").flat_map(|group| group.all("object")) {
            let mut drawing = self.drawing(session, object)?;
            self.classes.fill(&drawing.class, &mut drawing.properties, &mut session.budget)?;
            let position = projection.transform_point2(drawing.position);
            let place = DAffine2::from_mat2_translation(drawing.linear(projection), position);
            if let Some(figure) = drawing.figure(&mut session.budget).map_err(|error| object.locate(error))? {
                shapes.push((drawing, Figure { map: place * figure.map, ..figure }));
            }
        }
        let mut properties = node.properties.clone();
        // Before Tiled 1.1 the group of shapes had properties, which the editor moves to the tile.
        for group in node.all("objectgroup") {
            inherit(&mut properties, &group.properties, &mut session.budget)?;
        }
        self.classes.fill(node.class(), &mut properties, &mut session.budget)?;
        Ok(TileEntry { class: node.class().into(), properties, size, shapes })
    }
}

const ANCHORS: [(&str, Option<DVec2>); 10] = [
    ("unspecified", None),
    ("topleft", Some(DVec2::new(0.0, 0.0))),
    ("top", Some(DVec2::new(0.5, 0.0))),
    ("topright", Some(DVec2::new(1.0, 0.0))),
    ("left", Some(DVec2::new(0.0, 0.5))),
    ("center", Some(DVec2::new(0.5, 0.5))),
    ("right", Some(DVec2::new(1.0, 0.5))),
    ("bottomleft", Some(DVec2::new(0.0, 1.0))),
    ("bottom", Some(DVec2::new(0.5, 1.0))),
    ("bottomright", Some(DVec2::new(1.0, 1.0))),
];

/// Its tileset is only noted here. That tileset's shapes may be this very template, and reading it would never end.
fn read_template(session: &mut Session, path: &str) -> Result<Drawing> {
    let root = Node::parse(&session.fetch(path)?, "template", &mut session.budget)?;
    let object = root.child("object").ok_or_else(|| root.error("a template must have an object"))?;
    let mut drawing = Drawing::read(object, None, &mut session.budget)?;
    if drawing.gid != 0 {
        let tileset = root.child("tileset").filter(|tileset| !tileset.text("source").is_empty());
        let tileset = tileset.ok_or_else(|| object.error("the template of a tile must name its tileset's file"))?;
        let first_id = tileset.count("firstgid")?.unwrap_or(1);
        drawing.template_tileset = Some((first_id, join(path, tileset.text("source")).into()));
    }
    Ok(drawing)
}
