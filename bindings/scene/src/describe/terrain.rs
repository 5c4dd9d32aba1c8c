//! Terrains, and changes to them.

use jostle::{Dim, Error, Result, TerrainId, TerrainMut, Unloaded, Vector, World};
use serde::Deserialize;

use super::value::{Bytes, Entries, Ijk, Object, Xyz};
use super::{KindDesc, KindRef};

/// A terrain: any of `name`, `cell`, `origin`, `enabled`, `unloaded`, `kinds` and `fill`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a terrain")]
pub struct TerrainDesc<D: Dim> {
    name: Option<String>,
    cell: Option<Xyz<D>>,
    origin: Option<Xyz<D>>,
    enabled: Option<bool>,
    unloaded: Option<UnloadedWord>,
    kinds: Option<Entries<Object<KindDesc<D>>>>,
    fill: Option<Vec<Object<Fill<D>>>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct Fill<D: Dim> {
    // Required even when null: a forgotten key must not clear cells.
    #[serde(deserialize_with = "Option::deserialize")]
    kind: Option<KindRef>,
    from: Ijk<D>,
    to: Option<Ijk<D>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
enum UnloadedWord {
    Empty,
    Blocks,
}

impl<D: Dim> TerrainDesc<D> {
    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Inserts the terrain, adds its kinds in order and makes its fills in order; or changes nothing.
    pub fn insert(&self, world: &mut World<D>) -> Result<TerrainId> {
        let before = world.clone();
        self.build_in(world).inspect_err(|_| *world = before)
    }

    fn build_in(&self, world: &mut World<D>) -> Result<TerrainId> {
        let id = world.insert_terrain(self.cell.map_or(D::Vector::ONE, |cell| cell.0))?;
        TerrainEdit { origin: self.origin, enabled: self.enabled, unloaded: self.unloaded, data: None }
            .apply(world, id)?;
        let mut terrain = world.terrain_mut(id)?;
        for (name, Object(kind)) in self.kinds.iter().flat_map(|kinds| &kinds.0) {
            if let Some(other) = kind.name().filter(|other| other != name) {
                return Err(Error::invalid("the name of a kind in `kinds`", "the same as its key", other));
            }
            terrain.add_kind(kind.build()?.named(name))?;
        }
        self.fill.iter().flatten().try_for_each(|fill| fill.0.apply(&mut terrain))?;
        Ok(id)
    }
}

impl<D: Dim> Fill<D> {
    fn apply(&self, terrain: &mut TerrainMut<'_, D>) -> Result<()> {
        let kind = self.kind.as_ref().map(|kind| kind.find(terrain)).transpose()?;
        terrain.fill(self.from.0, self.to.unwrap_or(self.from).0, kind)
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
