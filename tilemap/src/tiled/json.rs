//! Reads Tiled's JSON into nodes, in the shape that the same file has as XML.

use std::mem::take;
use std::rc::Rc;

use serde_json::Value;

use super::node::{self, Node};
use crate::read::{Budget, File, Properties, ReadError, Result, quoted};

pub(super) fn parse(file: &File, budget: &mut Budget) -> Result<Node> {
    let root: Value = file.json(budget)?;
    // Before Tiled 1.0 a file did not say what it was.
    let tag = match root["type"].as_str() {
        Some(tag @ ("map" | "tileset" | "template")) => tag,
        _ if root.get("layers").is_some() => "map",
        _ if root.get("object").is_some() => "template",
        _ if root.get("tilewidth").is_some() => "tileset",
        _ => "JSON file of another kind",
    };
    convert(tag.to_owned(), root, &file.path.as_str().into(), String::new())
}

fn convert(tag: String, value: Value, file: &Rc<str>, place: String) -> Result<Node> {
    let Value::Object(attributes) = value else {
        let cause = format!("a {tag} must be a JSON object, got {}", quoted(&value.to_string()));
        return Err(ReadError::new(cause).at(file, place));
    };
    let mut node = Node { tag, file: file.clone(), place, attributes, ..Node::default() };
    node.properties = properties(node.take("properties"));
    if node.tag == "layer" {
        node.tag = match node.text("type") {
            "tilelayer" => "layer".into(),
            tag @ ("objectgroup" | "group" | "imagelayer") => tag.into(),
            _ => return Err(node.invalid("type", "one of tilelayer, objectgroup, group, imagelayer")),
        };
    }
    match node.tag.as_str() {
        "map" | "group" => {
            node.adopt_all("tilesets", "tileset")?;
            node.adopt_all("layers", "layer")?;
        }
        "layer" => layer(&mut node)?,
        "chunk" => {
            let data = node.take("data");
            node.set_cells(data)?;
        }
        "objectgroup" => node.adopt_all("objects", "object")?,
        "object" => object(&mut node),
        "tileset" => tileset(&mut node)?,
        "tile" => node.adopt("objectgroup")?,
        "template" => ["tileset", "object"].into_iter().try_for_each(|key| node.adopt(key))?,
        _ => {}
    }
    Ok(node)
}

fn layer(layer: &mut Node) -> Result<()> {
    let mut data = layer.marker("data");
    for key in ["encoding", "compression", "chunks"] {
        data.attributes.insert(key.into(), layer.take(key));
    }
    data.adopt_all("chunks", "chunk")?;
    data.set_cells(layer.take("data"))?;
    layer.children.push(data);
    Ok(())
}

fn object(object: &mut Node) {
    for tag in ["ellipse", "capsule", "point", "text", "polygon", "polyline"] {
        let value = object.take(tag);
        if !matches!(value, Value::Null | Value::Bool(false)) {
            let mut shape = object.marker(tag);
            shape.attributes.insert("points".into(), value);
            object.children.push(shape);
        }
    }
}

fn tileset(tileset: &mut Node) -> Result<()> {
    // Before Tiled 1.2 tiles were a map by id, and their properties were another.
    if !tileset.attributes.get("tiles").is_some_and(Value::is_array) {
        let [mut tiles, tile_properties] = ["tiles", "tileproperties"].map(|key| members(tileset.take(key)));
        for (id, properties) in tile_properties {
            if let Value::Object(tile) = tiles.entry(id).or_insert_with(|| Properties::new().into()) {
                tile.insert("properties".into(), properties);
            }
        }
        let tiles = tiles.into_iter().map(|(id, tile)| {
            let mut tile = members(tile);
            tile.insert("id".into(), id.into());
            Value::Object(tile)
        });
        tileset.attributes.insert("tiles".into(), tiles.collect());
    }
    tileset.adopt_all("tiles", "tile")?;
    ["tileoffset", "grid"].into_iter().try_for_each(|key| tileset.adopt(key))
}

fn members(value: Value) -> Properties {
    if let Value::Object(members) = value { members } else { Properties::new() }
}

/// A list of names, types and values, or a plain map before Tiled 1.2.
fn properties(value: Value) -> Properties {
    let Value::Array(list) = value else { return members(value) };
    list.into_iter().map(|property| (property["name"].as_str().unwrap_or("").into(), untyped(property))).collect()
}

fn untyped(property: Value) -> Value {
    let is_list = property["type"] == "list";
    match members(property).remove("value").unwrap_or_default() {
        Value::Array(items) if is_list => items.into_iter().map(untyped).collect(),
        value => value,
    }
}

impl Node {
    fn take(&mut self, key: &str) -> Value {
        self.attributes.get_mut(key).map(take).unwrap_or_default()
    }

    /// A child that JSON has no object for.
    fn marker(&self, tag: &str) -> Node {
        Node { tag: tag.into(), file: self.file.clone(), place: self.place.clone(), ..Node::default() }
    }

    fn push(&mut self, tag: &str, value: Value, step: &str) -> Result<()> {
        let place = if self.place.is_empty() { step.into() } else { format!("{}.{step}", self.place) };
        self.children.push(convert(tag.into(), value, &self.file, place)?);
        Ok(())
    }

    fn adopt(&mut self, key: &str) -> Result<()> {
        match self.take(key) {
            Value::Null => Ok(()),
            value => self.push(key, value, key),
        }
    }

    fn adopt_all(&mut self, key: &str, tag: &str) -> Result<()> {
        let list = match self.attributes.get_mut(key) {
            None | Some(Value::Null) => return Ok(()),
            Some(Value::Array(list)) => take(list),
            Some(_) => return Err(self.invalid(key, "a list")),
        };
        list.into_iter().enumerate().try_for_each(|(i, value)| self.push(tag, value, &format!("{key}[{i}]")))
    }

    fn set_cells(&mut self, data: Value) -> Result<()> {
        let bad = |value: &Value| format!("a cell must be a 32-bit number, got {}", quoted(&value.to_string()));
        match data {
            Value::Null => {}
            Value::String(text) => self.text = text,
            Value::Array(cells) => {
                let gids =
                    cells.iter().map(|cell| cell.as_f64().and_then(node::gid).ok_or_else(|| self.error(bad(cell))));
                self.gids = gids.collect::<Result<_>>()?;
            }
            other => return Err(self.error(bad(&other))),
        }
        Ok(())
    }
}
