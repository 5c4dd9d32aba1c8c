//! The tree that XML and JSON files are both read into, with the names and nesting of the XML.

use std::rc::Rc;

use jostle::glam::DVec2;
use serde_json::Value;

use crate::read::{Budget, File, Properties, ReadError, Result, quoted};

#[derive(Default)]
pub(super) struct Node {
    pub tag: String,
    pub file: Rc<str>,
    /// A line, or a JSON path.
    pub place: String,
    pub attributes: Properties,
    pub properties: Properties,
    pub children: Vec<Node>,
    pub text: String,
    /// Cells that were stored one by one.
    pub gids: Vec<u32>,
}

impl Node {
    /// Reads a file whose root should be a "map", a "tileset" or a "template".
    pub fn parse(file: &File, tag: &str, budget: &mut Budget) -> Result<Self> {
        let is_xml = file.text.trim_start().starts_with('<');
        let root = if is_xml { super::xml::parse(file, budget)? } else { super::json::parse(file, budget)? };
        if root.tag != tag {
            return Err(root.error(format!("it must be a Tiled {tag}, got a {}", quoted(&root.tag))));
        }
        Ok(root)
    }

    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        self.locate(ReadError::new(cause))
    }

    pub fn locate(&self, error: ReadError) -> ReadError {
        error.at(&self.file, &self.place)
    }

    pub fn invalid(&self, key: &str, rule: &str) -> ReadError {
        let got = match self.attributes.get(key) {
            Some(Value::String(text)) => quoted(text),
            Some(other) => quoted(&other.to_string()).trim_matches('"').into(),
            None => "none".into(),
        };
        self.error(format!("the {key} of the {} must be {rule}, got {got}", self.tag))
    }

    pub fn all(&self, tag: &str) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Node> {
        self.all(tag).next()
    }

    /// Empty if absent.
    pub fn text(&self, key: &str) -> &str {
        self.attributes.get(key).and_then(Value::as_str).unwrap_or("")
    }

    /// The class of an object or a tile, which only Tiled 1.9 did not save as "type".
    pub fn class(&self) -> &str {
        Some(self.text("class")).filter(|class| !class.is_empty()).unwrap_or(self.text("type"))
    }

    /// The value among `choices` that an attribute names. Absent, it is the first.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let name = Some(self.text(key)).filter(|name| !name.is_empty()).unwrap_or(choices[0].0);
        let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
        let names = || choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
        found.ok_or_else(|| self.invalid(key, &format!("one of {}", names())))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.get(key, "a number within 1e9 of zero", coordinate)
    }

    /// Two numbers, each `default` if absent.
    pub fn pair(&self, x: &str, y: &str, default: DVec2) -> Result<DVec2> {
        Ok(DVec2::new(self.number(x)?.unwrap_or(default.x), self.number(y)?.unwrap_or(default.y)))
    }

    pub fn integer(&self, key: &str) -> Result<Option<i32>> {
        self.get(key, "a whole number", |value| coordinate(value).filter(|n| n.fract() == 0.0).map(|n| n as i32))
    }

    pub fn count(&self, key: &str) -> Result<Option<u32>> {
        let count = |value: &Value| coordinate(value).filter(|&n| n.fract() == 0.0 && n >= 0.0).map(|n| n as u32);
        self.get(key, "a whole number from 0 to 1e9", count)
    }

    pub fn required_count(&self, key: &str) -> Result<u32> {
        self.count(key)?.ok_or_else(|| self.invalid(key, "a whole number"))
    }

    pub fn gid(&self) -> Result<Option<u32>> {
        self.get("gid", "a 32-bit number", |value| gid(number(value)?))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.get(key, "0, 1, true or false", |value| match value.as_str().map(str::trim) {
            Some("true") => Some(true),
            Some("false") => Some(false),
            _ => value.as_bool().or_else(|| Some(number(value)? != 0.0)),
        })
    }

    fn get<T>(&self, key: &str, rule: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>> {
        let value = self.attributes.get(key).filter(|value| !value.is_null() && value.as_str() != Some(""));
        value.map(|value| read(value).ok_or_else(|| self.invalid(key, rule))).transpose()
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

pub(super) fn coordinate(value: &Value) -> Option<f64> {
    number(value).filter(|number| number.abs() <= jostle::limits::COORDINATE.into())
}

/// Tools that have no unsigned numbers write a flipped tile as a negative one.
pub(super) fn gid(number: f64) -> Option<u32> {
    let range = f64::from(i32::MIN)..=f64::from(u32::MAX);
    (number.fract() == 0.0 && range.contains(&number)).then_some(number as i64 as u32)
}
