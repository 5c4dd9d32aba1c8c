//! A project's definitions, ready to be looked up.

use std::collections::{BTreeMap, HashMap};

use super::schema::{self, EntityDefinition};
use crate::read::{Cost, Properties, Result, Session, TileInfo};

pub(super) struct Definitions<'a> {
    pub layers: HashMap<&'a str, LayerInfo<'a>>,
    pub entities: HashMap<&'a str, &'a EntityDefinition>,
    pub tilesets: HashMap<i64, Tileset<'a>>,
}

pub(super) struct Tileset<'a> {
    name: &'a str,
    tags: HashMap<u32, Vec<&'a str>>,
    data: HashMap<u32, &'a str>,
}

pub(super) struct LayerInfo<'a> {
    /// The identifier and the group of each IntGrid value.
    pub values: BTreeMap<u32, (&'a str, &'a str)>,
    pub has_parallax: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(definitions: &'a schema::Definitions) -> Self {
        Self {
            layers: definitions.layers.iter().map(|layer| (layer.identifier.as_str(), LayerInfo::new(layer))).collect(),
            entities: definitions.entities.iter().map(|entity| (entity.identifier.as_str(), entity)).collect(),
            tilesets: definitions.tilesets.iter().map(|tileset| (tileset.uid, Tileset::new(tileset))).collect(),
        }
    }
}

impl<'a> Tileset<'a> {
    fn new(tileset: &'a schema::TilesetDefinition) -> Self {
        let mut tags = HashMap::<_, Vec<_>>::new();
        for tag in &tileset.enum_tags {
            tag.tile_ids.iter().for_each(|&tile| tags.entry(tile).or_default().push(tag.enum_value_id.as_str()));
        }
        let data = tileset.custom_data.iter().map(|custom| (custom.tile_id, custom.data.as_str())).collect();
        Self { name: &tileset.identifier, tags, data }
    }

    pub fn tile(&self, id: u32, session: &mut Session) -> Result<TileInfo> {
        let tags = self.tags.get(&id).map_or(&[][..], Vec::as_slice);
        session.budget.spend(Cost::InheritedBytes, size_of_val(tags))?;
        let tags = tags.iter().map(|tag| session.inherit(tag)).collect::<Result<Vec<_>>>()?;
        let properties = match self.data.get(&id).map(|data| session.inherit(data)).transpose()? {
            Some(data) => {
                jostle_files::from_json(&data).unwrap_or_else(|_| Properties::from_iter([("data".into(), data.into())]))
            }
            None => Properties::new(),
        };
        let class = tags.first().cloned().unwrap_or_default();
        Ok(TileInfo { tileset: session.inherit(self.name)?, id, class, tags, properties })
    }
}

impl<'a> LayerInfo<'a> {
    fn new(layer: &'a schema::LayerDefinition) -> Self {
        let groups: HashMap<_, _> =
            layer.int_grid_values_groups.iter().map(|group| (group.uid, group.identifier.as_deref())).collect();
        let values = (1..).zip(&layer.int_grid_values).map(|(place, value)| {
            let group = value.group_uid.and_then(|uid| *groups.get(&uid)?);
            (value.value.unwrap_or(place), (value.identifier.as_deref().unwrap_or(""), group.unwrap_or("")))
        });
        Self {
            values: values.collect(),
            has_parallax: layer.parallax_factor_x != 0.0 || layer.parallax_factor_y != 0.0,
        }
    }
}
