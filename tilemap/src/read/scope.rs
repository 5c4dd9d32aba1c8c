//! What is known of one thing in a level while its collision is decided.

use serde_json::Value;

use super::select::{Select, Test};

/// Tiled's custom properties or LDtk's fields, by name.
pub type Properties = serde_json::Map<String, Value>;

/// A group, layer, tileset, tile, object or shape, and whatever it is in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub outer: Option<&'a Scope<'a>>,
    /// Set for a layer or a group.
    pub layer: Option<&'a str>,
    /// Of a layer or a group: its own, or that of a group around it.
    pub has_parallax: bool,
    /// Placed by itself, unlike a tile or a tile's shape, which every layer shares.
    pub is_object: bool,
    /// A tile that LDtk's rules drew over IntGrid values, which only a class picks out.
    pub is_auto_tile: bool,
    pub name: &'a str,
    pub class: &'a str,
    pub tags: &'a [String],
    /// A tile's tileset, and its id there.
    pub tileset: Option<(&'a str, u32)>,
    pub tile: Option<u32>,
    pub properties: Option<&'a Properties>,
}

impl<'a> Scope<'a> {
    /// An empty scope inside this one.
    pub fn inner(&'a self) -> Self {
        Self { outer: Some(self), ..Self::default() }
    }

    /// This scope, and then those around it.
    pub fn chain(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(self), |scope| scope.outer)
    }

    /// The layer that it is in.
    pub fn in_layer(&self) -> &Scope<'a> {
        self.chain().find(|scope| scope.layer.is_some()).unwrap_or(self)
    }

    pub fn matches(&self, select: &Select) -> bool {
        let in_tileset = select.0.iter().any(|test| matches!(test, Test::Tileset(_)));
        let passes = |test: &Test| match test {
            Test::Layer(name) => self.chain().any(|scope| scope.layer == Some(name)),
            Test::Class(class) => !class.is_empty() && self.chain().any(|s| s.class == class || s.tags.contains(class)),
            Test::Name(name) => !name.is_empty() && self.chain().any(|scope| scope.name == name),
            Test::Tileset(name) => self.chain().any(|scope| scope.tileset.is_some_and(|(set, _)| set == name)),
            Test::Tile(id) if in_tileset => self.chain().any(|scope| scope.tileset.is_some_and(|(_, at)| at == *id)),
            Test::Tile(id) => self.chain().any(|scope| scope.tile == Some(*id)),
            Test::Property(name, wanted) => self
                .chain()
                .find_map(|scope| scope.properties?.get(name))
                .is_some_and(|value| wanted.as_ref().map_or_else(|| is_set(value), |wanted| same(value, wanted))),
        };
        let means_tiles = |test: &Test| matches!(test, Test::Class(_) | Test::Tileset(_) | Test::Property(..));
        select.0.iter().all(passes) && (!self.is_auto_tile || select.0.iter().any(means_tiles))
    }

    /// Whether a selection names its layer, or a group around it that has parallax too.
    pub fn is_parallax_named_by(&self, select: &Select) -> bool {
        let is_named = |name: &String| self.chain().any(|scope| scope.has_parallax && scope.layer == Some(name));
        select.0.iter().any(|test| matches!(test, Test::Layer(name) if is_named(name)))
    }
}

/// Early Tiled files, and command lines, have every value as text.
pub(super) fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::String(text), plain @ (Value::Bool(_) | Value::Number(_)))
        | (plain @ (Value::Bool(_) | Value::Number(_)), Value::String(text)) => {
            text.parse().is_ok_and(|parsed: Value| !parsed.is_string() && same(&parsed, plain))
        }
        _ => a == b,
    }
}

pub(super) fn is_set(value: &Value) -> bool {
    let unset = [Value::Null, false.into(), 0.into(), "".into(), Value::Array(Vec::new())];
    !unset.iter().any(|unset| same(value, unset))
}
