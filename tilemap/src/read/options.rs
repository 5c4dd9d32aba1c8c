//! What the user says about a level: which parts to load, and what is solid.

use std::fmt;

use jostle::glam::Vec2;
use jostle::{Dim2, Part};
use serde_json::Value;

/// Picks out tiles, IntGrid values, objects, entities, or single shapes of a tile.
#[derive(Clone, Debug, PartialEq)]
pub struct Select(pub(crate) Vec<Test>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Layer(String),
    Class(String),
    Name(String),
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

    /// The tile with this global id, or the IntGrid value with this number.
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
            Test::Tile(id) => format!("tile {id}"),
            Test::Property(name, None) => format!("property {name:?}"),
            Test::Property(name, Some(value)) => format!("property {name:?} = {value}"),
        });
        f.write_str(&tests.reduce(|a, b| format!("{a} and {b}")).unwrap_or_else(|| "everything".into()))
    }
}

/// How to read a level. By default Tiled's tile shapes and all of LDtk's IntGrid values are solid, and other objects
/// and entities are triggers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub(crate) solid: Vec<Select>,
    pub(crate) rules: Vec<(Select, Vec<Part<Dim2>>)>,
    pub(crate) origin: Vec2,
    pub(crate) world: Option<String>,
    pub(crate) levels: Vec<String>,
    pub(crate) depth: Option<i32>,
}

impl Options {
    /// Names something that is solid, in place of the default: tiles that are not named then meet nothing, and
    /// objects are triggers. A tile keeps its shapes, or fills its cell if it has none.
    pub fn solid(mut self, select: Select) -> Self {
        self.solid.push(select);
        self
    }

    /// Gives something a rule, and leaves the rest as it was. The last rule that applies wins, over `solid` too.
    ///
    /// Parts that fill the cell, such as `Part::trigger().layer(2)`, lend their response and filters to the thing's
    /// own shapes. Others, such as a [`slope`](crate::slope), replace a tile's shapes. No parts is no collision.
    pub fn rule(mut self, select: Select, parts: impl IntoIterator<Item = Part<Dim2>>) -> Self {
        self.rules.push((select, parts.into_iter().collect()));
        self
    }

    /// Moves the level, so that its zero is here.
    pub fn origin(self, origin: impl Into<Vec2>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Chooses an LDtk world by its identifier. The default is the first, or that of the chosen levels.
    pub fn world(self, name: impl Into<String>) -> Self {
        Self { world: Some(name.into()), ..self }
    }

    /// Chooses an LDtk level by its identifier or iid; call it again for more. The default is all at one depth.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.levels.push(name.into());
        self
    }

    /// Chooses the LDtk levels at one world depth. The default is the depth nearest to 0.
    pub fn depth(self, depth: i32) -> Self {
        Self { depth: Some(depth), ..self }
    }
}
