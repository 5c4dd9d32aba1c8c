//! A project's definitions, ready to be looked up.

use std::collections::{BTreeMap, HashMap};

use super::schema::{self, EntityDefinition};

pub(super) struct Definitions<'a> {
    pub layers: HashMap<&'a str, LayerInfo<'a>>,
    pub entities: HashMap<&'a str, &'a EntityDefinition>,
    /// By tileset and tile.
    pub tile_tags: HashMap<(i64, u32), Vec<&'a str>>,
}

pub(super) struct LayerInfo<'a> {
    /// The identifier and the group of each IntGrid value.
    pub values: BTreeMap<u32, (&'a str, &'a str)>,
    pub has_parallax: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(definitions: &'a schema::Definitions) -> Self {
        let mut tile_tags = HashMap::<_, Vec<_>>::new();
        for tileset in &definitions.tilesets {
            for tag in &tileset.enum_tags {
                for &tile in &tag.tile_ids {
                    tile_tags.entry((tileset.uid, tile)).or_default().push(tag.enum_value_id.as_str());
                }
            }
        }
        Self {
            layers: definitions.layers.iter().map(|layer| (layer.identifier.as_str(), LayerInfo::new(layer))).collect(),
            entities: definitions.entities.iter().map(|entity| (entity.identifier.as_str(), entity)).collect(),
            tile_tags,
        }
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
