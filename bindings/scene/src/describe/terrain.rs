//! Terrains, and changes to them.

use jostle::{Dim, TerrainId, Unloaded, World};
use serde::Deserialize;

use super::kind::{KindDesc, KindRef};
use super::value::{Bytes, Entries, Ijk, Object, TextOr, Xyz, nullable};
use crate::error::Result;

/// A terrain: a plain grid, a grid of `blocks`, or what a `file` holds. Then come its `kinds` and its `fill`.
#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a terrain")]
pub struct TerrainDesc<D: Dim> {
    pub name: Option<String>,
    pub cell: Option<Xyz<D>>,
    pub origin: Option<Xyz<D>>,
    enabled: Option<bool>,
    unloaded: Option<UnloadedWord>,
    pub kinds: Option<Entries<Object<KindDesc<D>>>>,
    #[serde(default)]
    pub fill: Vec<Object<Fill<D>>>,
    pub blocks: Option<TextOr<Registry>>,
    pub file: Option<String>,

    pub conventions: Option<bool>,
    pub project: Option<String>,
    pub y_up: Option<bool>,
    pub scale: Option<f32>,
    pub solid: Option<Vec<Object<Select>>>,
    pub rules: Option<Vec<Object<Rule>>>,
    pub world: Option<String>,
    pub levels: Option<Vec<String>>,
    pub depth: Option<i32>,
    pub height: Option<f32>,

    pub slice: Option<Object<Plane>>,
}

#[cfg(feature = "voxels")]
type Registry = jostle_voxel::Registry;
#[cfg(not(feature = "voxels"))]
type Registry = serde::de::IgnoredAny;

#[cfg(feature = "levels")]
use jostle_tilemap::{Role, Select};
#[cfg(not(feature = "levels"))]
use serde::de::{IgnoredAny as FlatKind, IgnoredAny as Role, IgnoredAny as Select};
#[cfg(feature = "levels")]
type FlatKind = KindDesc<jostle::Dim2>;

/// Gives what it selects a `kind` or a `role`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub select: Object<Select>,
    #[serde(default, deserialize_with = "nullable")]
    pub kind: Option<Option<Object<FlatKind>>>,
    pub role: Option<Role>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plane {
    X(i32),
    Y(i32),
    Z(i32),
}

/// Puts a kind in a box of cells.
#[derive(Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub struct Fill<D: Dim> {
    // Required even when null: a forgotten key must not clear cells.
    #[serde(deserialize_with = "Option::deserialize")]
    pub kind: Option<KindRef>,
    pub from: Ijk<D>,
    pub to: Option<Ijk<D>>,
    pub state: Option<Object<BlockState>>,
}

/// How a block lies in its cell.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BlockState {
    pub index: u16,
    pub facing: Option<FacingWord>,
    pub upper: bool,
    pub open: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
pub enum FacingWord {
    North,
    East,
    South,
    West,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
enum UnloadedWord {
    Empty,
    Blocks,
}

impl<D: Dim> TerrainDesc<D> {
    /// Its `enabled` and `unloaded`, which every terrain takes alike.
    pub fn switches(&self) -> TerrainEdit<D> {
        TerrainEdit { origin: None, enabled: self.enabled, unloaded: self.unloaded, data: None }
    }

    /// The first key given that only a Tiled or LDtk file takes.
    pub fn level_key(&self) -> Option<&'static str> {
        let keys = [
            ("project", self.project.is_some()),
            ("y_up", self.y_up.is_some()),
            ("scale", self.scale.is_some()),
            ("solid", self.solid.is_some()),
            ("rules", self.rules.is_some()),
            ("world", self.world.is_some()),
            ("levels", self.levels.is_some()),
            ("depth", self.depth.is_some()),
            ("height", self.height.is_some()),
            ("conventions", self.conventions.is_some()),
        ];
        keys.into_iter().find_map(|(key, given)| given.then_some(key))
    }
}

/// Changes to a terrain: any of `origin`, `enabled`, `unloaded` and `data`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "changes to a terrain")]
pub struct TerrainEdit<D: Dim> {
    origin: Option<Xyz<D>>,
    enabled: Option<bool>,
    unloaded: Option<UnloadedWord>,
    data: Option<Bytes>,
}

impl<D: Dim> TerrainEdit<D> {
    /// Makes all of the changes, or none.
    pub fn apply(&self, world: &mut World<D>, id: TerrainId) -> Result<()> {
        let mut terrain = world.terrain_mut(id)?;
        // The origin first: it alone can be refused.
        self.origin.map(|origin| terrain.set_origin(origin.0)).transpose()?;
        if let Some(enabled) = self.enabled {
            terrain.set_enabled(enabled);
        }
        match self.unloaded {
            Some(UnloadedWord::Empty) => terrain.set_unloaded(Unloaded::Empty),
            Some(UnloadedWord::Blocks) => terrain.set_unloaded(Unloaded::Blocks),
            None => {}
        }
        if let Some(Bytes(data)) = &self.data {
            terrain.set_data(data.clone());
        }
        Ok(())
    }
}
