//! The registry file: a map from names to fields, all of them optional.

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use crate::{Block, BlockBox, Registry, RenderType};

const VERSION_KEY: &str = "$version";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a block's fields")]
struct Fields {
    id: Option<u16>,
    bd: Option<u8>,
    render_type: Option<RenderType>,
    opacity: Option<u8>,
    luminance: Option<u8>,
    stackable: Option<u16>,
    texture_img: Option<String>,
    texture: Option<Vec<[u16; 2]>>,
    friction: Option<f32>,
    show_name: Option<String>,
    is_leaves: Option<bool>,
    is_glass: Option<bool>,
    is_fluid: Option<bool>,
    max_level: Option<u8>,
    layer: Option<u32>,
    mask: Option<u32>,
    shapes: Option<Vec<Vec<BlockBox>>>,
}

impl Fields {
    fn into_block(self, name: String) -> Block {
        let default = Block::of_type(name, self.render_type.unwrap_or_default());
        Block {
            id: self.id,
            bd: self.bd.unwrap_or(default.bd),
            opacity: self.opacity.unwrap_or(default.opacity),
            luminance: self.luminance.unwrap_or(default.luminance),
            stackable: self.stackable.unwrap_or(default.stackable),
            texture_img: self.texture_img,
            texture: self.texture.unwrap_or(default.texture),
            friction: self.friction.unwrap_or(default.friction),
            show_name: self.show_name.unwrap_or(default.show_name),
            is_leaves: self.is_leaves.unwrap_or(default.is_leaves),
            is_glass: self.is_glass.unwrap_or(default.is_glass),
            is_fluid: self.is_fluid.unwrap_or(default.is_fluid),
            max_level: self.max_level.unwrap_or(default.max_level),
            layer: self.layer.unwrap_or(default.layer),
            mask: self.mask.unwrap_or(default.mask),
            shapes: self.shapes.unwrap_or(default.shapes),
            ..default
        }
    }

    fn of(block: Block) -> Self {
        Self {
            id: block.id,
            bd: Some(block.bd),
            render_type: Some(block.render_type),
            opacity: Some(block.opacity),
            luminance: Some(block.luminance),
            stackable: Some(block.stackable),
            texture_img: block.texture_img,
            texture: Some(block.texture),
            friction: Some(block.friction),
            show_name: Some(block.show_name),
            is_leaves: Some(block.is_leaves),
            is_glass: Some(block.is_glass),
            is_fluid: Some(block.is_fluid),
            max_level: Some(block.max_level),
            layer: Some(block.layer),
            mask: Some(block.mask),
            shapes: Some(block.shapes),
        }
    }
}

impl Serialize for Registry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.blocks().len() + 1))?;
        map.serialize_entry(VERSION_KEY, &VERSION)?;
        for block in self.blocks() {
            map.serialize_entry(&block.name, &Fields::of(block.clone()))?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Registry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(BlocksByName)
    }
}

struct BlocksByName;

impl<'de> Visitor<'de> for BlocksByName {
    type Value = Registry;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a map from block names to their fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Registry, A::Error> {
        let mut blocks = Vec::new();
        while let Some(name) = map.next_key::<String>()? {
            if name != VERSION_KEY {
                let fields: Fields =
                    map.next_value().map_err(|cause| de::Error::custom(format_args!("block {name:?}: {cause}")))?;
                blocks.push(fields.into_block(name));
                continue;
            }
            let version: u32 = map.next_value()?;
            if version != VERSION {
                return Err(de::Error::custom(format_args!("{VERSION_KEY} must be {VERSION}, got {version}")));
            }
        }
        Registry::from_blocks(blocks).map_err(de::Error::custom)
    }
}

#[cfg(feature = "json")]
impl Registry {
    /// Reads a registry file. Blocks without ids get them in the order of the file.
    pub fn from_json(json: &str) -> crate::Result<Self> {
        jostle_files::from_json(json.trim_start_matches('\u{feff}')).map_err(|e| crate::Error::Format(e.to_string()))
    }

    /// Reads a registry file from its bytes, in UTF-8 or as Windows saves it. `path` names it in errors.
    pub fn read(path: &str, bytes: &[u8]) -> crate::Result<Self> {
        jostle_files::from_json(&jostle_files::text(bytes)).map_err(|e| crate::Error::Format(format!("{path}: {e}")))
    }

    /// Writes a registry file, with every field.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key of a registry is a string")
    }
}
