//! Applies the user's options to one thing in a level.

use jostle::{Dim2, Part};
use serde_json::Value;

use super::options::Test;
use super::{Options, Properties, ReadError, Result, Select};

/// What a [`Select`] can see of a group, layer, tile, object or shape, and of whatever it is in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub outer: Option<&'a Scope<'a>>,
    pub layer: Option<&'a str>,
    pub name: &'a str,
    pub class: &'a str,
    pub tags: &'a [String],
    pub tile: Option<u32>,
    pub properties: Option<&'a Properties>,
}

impl<'a> Scope<'a> {
    /// An empty scope inside this one.
    pub fn inner(&'a self) -> Self {
        Self { outer: Some(self), ..Self::default() }
    }

    fn passes(&self, test: &Test) -> bool {
        let mut scopes = std::iter::successors(Some(self), |scope| scope.outer);
        match test {
            Test::Layer(name) => scopes.any(|scope| scope.layer == Some(name)),
            Test::Class(class) => !class.is_empty() && scopes.any(|s| s.class == class || s.tags.contains(class)),
            Test::Name(name) => !name.is_empty() && scopes.any(|scope| scope.name == name),
            Test::Tile(id) => scopes.any(|scope| scope.tile == Some(*id)),
            Test::Property(name, wanted) => scopes
                .find_map(|scope| scope.properties?.get(name))
                .is_some_and(|value| wanted.as_ref().map_or_else(|| is_set(value), |wanted| same(value, wanted))),
        }
    }
}

/// Early Tiled files, and command lines, have every value as text.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::String(text), plain @ (Value::Bool(_) | Value::Number(_)))
        | (plain @ (Value::Bool(_) | Value::Number(_)), Value::String(text)) => {
            text.parse().is_ok_and(|parsed: Value| !parsed.is_string() && same(&parsed, plain))
        }
        _ => a == b,
    }
}

fn is_set(value: &Value) -> bool {
    let unset = [Value::Null, false.into(), 0.into(), "".into(), Value::Array(Vec::new())];
    !unset.iter().any(|unset| same(value, unset))
}

/// What a thing is when the options do not pick it out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fallback {
    Nothing,
    Trigger,
    /// Solid, or nothing once the user has named what is solid.
    SolidTile,
    /// Solid, or a trigger once the user has named what is solid.
    #[cfg_attr(not(feature = "tiled"), expect(dead_code, reason = "no LDtk entity is solid by default"))]
    SolidObject,
}

pub(crate) struct Rules<'a> {
    /// Weakest first, each with whether it has picked anything out.
    rules: Vec<(&'a Select, Vec<Part<Dim2>>, bool)>,
    names_solids: bool,
}

impl<'a> Rules<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        for (select, parts) in &options.rules {
            let checked = parts.iter().try_for_each(|part| part.shape.validate());
            checked.map_err(|error| ReadError::new(format!("in the rule for {select}: {error}")))?;
        }
        let solid = options.solid.iter().map(|select| (select, vec![Part::solid()], false));
        let rules = options.rules.iter().map(|(select, parts)| (select, parts.clone(), false));
        Ok(Self { rules: solid.chain(rules).collect(), names_solids: !options.solid.is_empty() })
    }

    /// The parts that a thing's rule has.
    pub fn parts(&mut self, scope: &Scope, fallback: Fallback) -> Vec<Part<Dim2>> {
        let mut winner = None;
        for (select, parts, used) in &mut self.rules {
            if select.0.iter().all(|test| scope.passes(test)) {
                *used = true;
                winner = Some(&*parts);
            }
        }
        winner.cloned().unwrap_or_else(|| match (fallback, self.names_solids) {
            (Fallback::Nothing, _) | (Fallback::SolidTile, true) => Vec::new(),
            (Fallback::Trigger, _) | (Fallback::SolidObject, true) => vec![Part::trigger()],
            (Fallback::SolidTile | Fallback::SolidObject, false) => vec![Part::solid()],
        })
    }

    pub fn is_default(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a Select> {
        self.rules.iter().filter(|(_, _, used)| !used).map(|(select, ..)| *select)
    }
}
