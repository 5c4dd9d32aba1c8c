//! The parts of LDtk's JSON that collision needs. What older versions lack is optional.

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an LDtk project")]
pub(super) struct Project {
    pub defs: Definitions,
    pub default_grid_size: Option<u32>,
    pub world_layout: Option<WorldLayout>,
    pub levels: Option<Vec<Level>>,
    pub worlds: Option<Vec<World>>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum WorldLayout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a world")]
pub(super) struct World {
    pub identifier: Option<String>,
    pub world_layout: Option<WorldLayout>,
    pub levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "the project's definitions")]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a layer's definition")]
pub(super) struct LayerDefinition {
    pub identifier: String,
    pub int_grid_values: Vec<IntGridValue>,
    pub int_grid_values_groups: Vec<IntGridGroup>,
    pub parallax_factor_x: f64,
    pub parallax_factor_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an IntGrid value")]
pub(super) struct IntGridValue {
    /// Before 0.8 it was the place in the list, from 1.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
#[serde(expecting = "a group of IntGrid values")]
pub(super) struct IntGridGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an entity's definition")]
pub(super) struct EntityDefinition {
    pub identifier: String,
    pub width: f64,
    pub height: f64,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub tags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a tileset's definition")]
pub(super) struct TilesetDefinition {
    pub uid: i64,
    pub identifier: String,
    pub enum_tags: Vec<EnumTag>,
    pub custom_data: Vec<CustomData>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a tile's custom data")]
pub(super) struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a tileset's tag")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a level")]
pub(super) struct Level {
    pub identifier: String,
    pub iid: Option<String>,
    pub world_x: Option<i32>,
    pub world_y: Option<i32>,
    pub world_depth: Option<i32>,
    pub px_wid: u32,
    pub px_hei: u32,
    pub external_rel_path: Option<String>,
    pub field_instances: Option<Vec<Field>>,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a field")]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a layer")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: LayerKind,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub total_offset_x: Option<i32>,
    #[serde(rename = "__pxTotalOffsetY")]
    pub total_offset_y: Option<i32>,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub px_offset_x: Option<i32>,
    pub px_offset_y: Option<i32>,
    pub visible: Option<bool>,
    pub int_grid_csv: Option<Vec<u32>>,
    /// Before 0.8.
    pub int_grid: Option<Vec<SparseCell>>,
    pub grid_tiles: Option<Vec<PlacedTile>>,
    pub auto_layer_tiles: Option<Vec<PlacedTile>>,
    pub entity_instances: Option<Vec<Entity>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum LayerKind {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a cell")]
pub(super) struct SparseCell {
    pub coord_id: u32,
    /// One less than the value.
    pub v: i32,
}

#[derive(Deserialize)]
#[serde(expecting = "a tile")]
pub(super) struct PlacedTile {
    pub px: Option<[i32; 2]>,
    /// The id, which files before 0.6 do not have here.
    pub t: Option<u32>,
    /// Bit 0 mirrors x, and bit 1 mirrors y.
    pub f: Option<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an entity")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f64; 2]>,
    #[serde(rename = "__tags")]
    pub tags: Option<Vec<String>>,
    pub iid: Option<String>,
    pub px: Option<[f64; 2]>,
    /// With `y`, what the earliest files have for `px`.
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub field_instances: Option<Vec<Field>>,
}
