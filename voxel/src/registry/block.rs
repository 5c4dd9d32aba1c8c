//! The definition of a block.

use jostle::glam::IVec3;
use jostle::limits;
use serde::{Deserialize, Serialize};

use crate::error::{require, require_non_negative};
use crate::{BlockBox, Error, RenderType, Result, Voxel};

/// The layer of the shapes that exist only to be aimed at, such as a flower's. No body meets them. Leave this bit out
/// of a query's mask to find only what is solid.
pub const OUTLINE_LAYER: u32 = 1 << 31;

pub(crate) const AIR: &str = "air";

/// The definition of a block. [`Block::new`] fills in the defaults, and every field can then be changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// What the registry knows it by.
    pub name: String,
    /// Its id. Registering gives it the lowest free one if it has none.
    pub id: Option<u16>,
    /// Its data value; default 0. Blocks can share an id if this differs.
    pub bd: u8,
    /// Its model and collision shape; default normal.
    pub render_type: RenderType,
    /// How much it dims light, 0 to 15; default 15, which is opaque, and 0 for air.
    pub opacity: u8,
    /// The light that it gives, 0 to 15; default 0.
    pub luminance: u8,
    /// How many make a stack; default 64.
    pub stackable: u16,
    /// The atlas image, if it is not the game's usual one.
    pub texture_img: Option<String>,
    /// Atlas tiles as `[row, column]`: 1, 2, 3, 4 or 6 of them, as [`Block::tile`] describes. The default is
    /// [`Block::MISSING_TILE`], and none for air.
    pub texture: Vec<[u16; 2]>,
    /// Scales how fast a walker on it gains and loses speed; default 1.
    pub friction: f32,
    /// The name that players see; by default `oak_leaves` gives "Oak Leaves".
    pub show_name: String,
    /// By default, whether the name ends in "leaves".
    pub is_leaves: bool,
    /// By default, whether the name ends in "glass".
    pub is_glass: bool,
    /// Whether it is a trigger that walkers swim in and blocks replace. By default, whether the type is fluid.
    pub is_fluid: bool,
    /// The level of a fluid's source, 1 to 8; default 8. It runs one cell less than this.
    pub max_level: u8,
    /// What it is, as bits; default 1. Never 0, and without [`OUTLINE_LAYER`].
    pub layer: u32,
    /// The layers that it sees. Default all.
    pub mask: u32,
    /// Collision boxes for each state, in place of the type's. Empty by default.
    pub shapes: Vec<Vec<BlockBox>>,
}

impl Block {
    /// The atlas tile of a block that names none.
    pub const MISSING_TILE: [u16; 2] = [0, 0];

    /// A solid cube with every default.
    pub fn new(name: impl Into<String>) -> Self {
        Self::of_type(name, RenderType::Normal)
    }

    /// A block of some type, with every default.
    pub fn of_type(name: impl Into<String>, render_type: RenderType) -> Self {
        Self::with_defaults(name.into(), render_type)
    }

    fn with_defaults(name: String, render_type: RenderType) -> Self {
        let is_air = name == AIR;
        Self {
            id: None,
            bd: 0,
            render_type,
            opacity: if is_air { 0 } else { 15 },
            luminance: 0,
            stackable: 64,
            texture_img: None,
            texture: if is_air { Vec::new() } else { vec![Self::MISSING_TILE] },
            friction: 1.0,
            show_name: title_case(&name),
            is_leaves: name.ends_with("leaves"),
            is_glass: name.ends_with("glass"),
            is_fluid: render_type == RenderType::Fluid,
            max_level: 8,
            layer: 1,
            mask: u32::MAX,
            shapes: Vec::new(),
            name,
        }
    }

    /// Sets the id.
    pub fn id(self, id: u16) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Sets the friction.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the layer.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets the mask.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Gives it collision boxes of its own, one list for each state.
    pub fn shapes(self, shapes: Vec<Vec<BlockBox>>) -> Self {
        Self { shapes, ..self }
    }

    /// The block in its first state. It is air until the block has an id.
    pub fn voxel(&self) -> Voxel {
        self.id.map_or(Voxel::AIR, |id| Voxel::new(id).with_bd(self.bd))
    }

    /// The atlas tile of the face that looks along the axis step `face`, or `None` if there is no texture.
    ///
    /// | Tiles | Faces |
    /// |---|---|
    /// | 1 | all |
    /// | 2 | y, sides |
    /// | 3 | y+, y-, sides |
    /// | 4 | y+, y-, x, z; for a cactus y+, y-, x+ and z+, x- and z- |
    /// | 6 | x+, x-, y+, y-, z+, z- |
    pub fn tile(&self, face: impl Into<IVec3>) -> Option<[u16; 2]> {
        let face = face.into().to_array();
        let axis = face.iter().position(|&step| step != 0)?;
        let by_face: [u8; 6] = match self.texture.len() {
            2 => [1, 1, 0, 0, 1, 1],
            3 => [2, 2, 0, 1, 2, 2],
            4 if self.render_type == RenderType::Cactus => [2, 3, 0, 1, 2, 3],
            4 => [2, 2, 0, 1, 3, 3],
            6 => [0, 1, 2, 3, 4, 5],
            _ => [0; 6],
        };
        self.texture.get(usize::from(by_face[axis * 2 + usize::from(face[axis] < 0)])).copied()
    }

    pub(crate) fn is_air(&self) -> bool {
        self.name == AIR
    }

    pub(crate) fn states(&self) -> usize {
        if self.shapes.is_empty() { self.render_type.states() } else { self.shapes.len() }
    }

    pub(crate) fn refuse(&self, cause: jostle::Error) -> Error {
        Error::Block { name: self.name.clone(), cause }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.check_fields().map_err(|cause| self.refuse(cause))
    }

    fn check_fields(&self) -> jostle::Result<()> {
        let named = !self.name.is_empty() && !self.name.starts_with('$');
        require(named, "name", "neither empty nor start with $", &self.name)?;
        if self.is_air() {
            require(self.voxel().is_air(), "id and bd", "0 for air", &(self.id, self.bd))?;
            require(self.shapes.iter().all(Vec::is_empty), "shapes", "empty for air", &self.shapes.len())?;
        }
        require(self.opacity <= 15, "opacity", "0 to 15", &self.opacity)?;
        require(self.luminance <= 15, "luminance", "0 to 15", &self.luminance)?;
        require(self.stackable > 0, "stackable", "at least 1", &self.stackable)?;
        require((1..=8).contains(&self.max_level), "maxLevel", "1 to 8", &self.max_level)?;
        require_non_negative("friction", self.friction)?;
        let tiles = self.texture.len();
        require(matches!(tiles, 0..=4 | 6), "the number of texture tiles", "0, 1, 2, 3, 4 or 6", &tiles)?;
        require(self.layer != 0 && self.layer & OUTLINE_LAYER == 0, "layer", "1 to 2^31 - 1", &self.layer)?;
        require(self.states() <= limits::KINDS, "the number of shapes", "at most 65,000", &self.states())?;
        self.shapes.iter().flatten().try_for_each(BlockBox::validate)
    }
}

fn title_case(name: &str) -> String {
    let mut title = String::with_capacity(name.len());
    for word in name.split('_').filter(|word| !word.is_empty()) {
        if !title.is_empty() {
            title.push(' ');
        }
        let mut letters = word.chars();
        title.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        title.push_str(letters.as_str());
    }
    title
}
