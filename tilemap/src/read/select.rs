//! Picking things out of a level.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

/// Picks out tiles, IntGrid values, objects, entities, or single shapes of a tile.
///
/// With serde it is an object with any of `layer`, `class`, `name`, `tileset`, `tile`, `property` and `value`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Keys")]
pub struct Select(pub(crate) Vec<Test>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Layer(String),
    Class(String),
    Name(String),
    Tileset(String),
    Tile(u32),
    Property(String, Option<Value>),
}

impl Select {
    /// Everything.
    pub fn all() -> Self {
        Self(Vec::new())
    }

    /// All in the layers, or in the groups of layers, with this name.
    pub fn layer(name: impl Into<String>) -> Self {
        Self(vec![Test::Layer(name.into())])
    }

    /// What has this class, or is in something that has. In LDtk: an identifier, a tag or a group of IntGrid values.
    pub fn class(class: impl Into<String>) -> Self {
        Self(vec![Test::Class(class.into())])
    }

    /// The objects, tile shapes, entities or IntGrid values with this name. A Tiled tile's name is its class.
    pub fn name(name: impl Into<String>) -> Self {
        Self(vec![Test::Name(name.into())])
    }

    /// The tiles of the tileset with this name.
    pub fn tileset(name: impl Into<String>) -> Self {
        Self(vec![Test::Tileset(name.into())])
    }

    /// The tile with this global id, or the IntGrid value with this number. Together with [`tileset`](Self::tileset)
    /// it is the id within that tileset, from 0, which is the same in every map.
    pub fn tile(id: u32) -> Self {
        Self(vec![Test::Tile(id)])
    }

    /// What has this property, and not as false, zero or empty. The nearest counts: a tile's before its layer's.
    pub fn property(name: impl Into<String>) -> Self {
        Self(vec![Test::Property(name.into(), None)])
    }

    /// What has this property with this value.
    pub fn property_is(name: impl Into<String>, value: impl Into<Value>) -> Self {
        Self(vec![Test::Property(name.into(), Some(value.into()))])
    }

    /// What both pick out.
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl fmt::Display for Select {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tests = self.0.iter().map(|test| match test {
            Test::Layer(name) => format!("layer {name:?}"),
            Test::Class(class) => format!("class {class:?}"),
            Test::Name(name) => format!("name {name:?}"),
            Test::Tileset(name) => format!("tileset {name:?}"),
            Test::Tile(id) => format!("tile {id}"),
            Test::Property(name, None) => format!("property {name:?}"),
            Test::Property(name, Some(value)) => format!("property {name:?} = {value}"),
        });
        f.write_str(&tests.reduce(|a, b| format!("{a} and {b}")).unwrap_or_else(|| "everything".into()))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a selection")]
struct Keys {
    layer: Option<String>,
    class: Option<String>,
    name: Option<String>,
    tileset: Option<String>,
    tile: Option<u32>,
    property: Option<String>,
    value: Option<Value>,
}

impl TryFrom<Keys> for Select {
    type Error = &'static str;

    fn try_from(keys: Keys) -> Result<Self, Self::Error> {
        if keys.value.is_some() && keys.property.is_none() {
            return Err("`value` goes with `property`");
        }
        let tests = [
            keys.layer.map(Test::Layer),
            keys.class.map(Test::Class),
            keys.name.map(Test::Name),
            keys.tileset.map(Test::Tileset),
            keys.tile.map(Test::Tile),
            keys.property.map(|name| Test::Property(name, keys.value)),
        ];
        Ok(Self(tests.into_iter().flatten().collect()))
    }
}

impl Serialize for Select {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for test in &self.0 {
            match test {
                Test::Layer(name) => map.serialize_entry("layer", name)?,
                Test::Class(class) => map.serialize_entry("class", class)?,
                Test::Name(name) => map.serialize_entry("name", name)?,
                Test::Tileset(name) => map.serialize_entry("tileset", name)?,
                Test::Tile(id) => map.serialize_entry("tile", id)?,
                Test::Property(name, value) => {
                    map.serialize_entry("property", name)?;
                    value.iter().try_for_each(|value| map.serialize_entry("value", value))?;
                }
            }
        }
        map.end()
    }
}
