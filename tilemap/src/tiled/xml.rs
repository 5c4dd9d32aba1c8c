//! Reads Tiled's XML into nodes.

use std::rc::Rc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use serde_json::Value;

use super::node::Node;
use crate::limits;
use crate::read::{Budget, Cost, File, Properties, ReadError, Result, quoted};

pub(super) fn parse(file: &File, budget: &mut Budget) -> Result<Node> {
    let mut reader = Reader::from_str(&file.text);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree { file: file.path.as_str().into(), open: Vec::new(), budget };
    let (mut line, mut counted) = (1, 0);
    loop {
        let start = (reader.buffer_position() as usize).clamp(counted, file.text.len());
        line += file.text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        let root = reader.read_event().map_err(malformed).and_then(|event| tree.take(event, line));
        if let Some(root) = root.map_err(|error| error.at(&file.path, format!("line {line}")))? {
            return Ok(root);
        }
    }
}

fn malformed(error: impl std::fmt::Display) -> ReadError {
    ReadError::new(format!("bad XML: {:.200}", error.to_string()))
}

struct Tree<'a> {
    file: Rc<str>,
    open: Vec<Node>,
    budget: &'a mut Budget,
}

impl Tree<'_> {
    /// Gives the root once it has closed.
    fn take(&mut self, event: Event, line: usize) -> Result<Option<Node>> {
        match event {
            Event::Start(start) => self.start(&start, line)?,
            Event::End(_) => return self.end(),
            Event::Text(text) => self.text(&text.xml10_content()),
            Event::CData(text) => self.text(&text.xml10_content()),
            Event::GeneralRef(name) => self.text(&escape::unescape(&format!("&{};", &*name)).map_err(malformed)?),
            Event::Eof => {
                let open = self.open.last().map(|node| format!("the {} from {} is", quoted(&node.tag), node.place));
                return Err(malformed(format!("it ends before {} complete", open.as_deref().unwrap_or("a map is"))));
            }
            _ => {}
        }
        Ok(None)
    }

    fn text(&mut self, text: &str) {
        if let Some(node) = self.open.last_mut() {
            node.text.push_str(text);
        }
    }

    fn is_cell(&self, tag: &str) -> bool {
        tag == "tile" && self.open.last().is_some_and(|parent| matches!(parent.tag.as_str(), "data" | "chunk"))
    }

    fn start(&mut self, start: &BytesStart, line: usize) -> Result<()> {
        Budget::nesting(self.open.len() + 1)?;
        let tag = start.local_name().into_inner().to_owned();
        let is_cell = self.is_cell(&tag);
        self.budget.spend(Cost::Elements, usize::from(!is_cell))?;
        let mut attributes = Properties::new();
        // The parser's own check for repeated names takes quadratic time.
        for attribute in start.attributes().with_checks(false) {
            self.budget.spend(Cost::Values, if is_cell { 1 } else { 4 })?;
            let attribute = attribute.map_err(malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            if attributes.insert(attribute.key.0.into(), value.into()).is_some() {
                return Err(malformed(format!("the attribute {} is given twice", quoted(attribute.key.0))));
            }
        }
        let (file, place) = (self.file.clone(), format!("line {line}"));
        self.open.push(Node { tag, file, place, attributes, ..Node::default() });
        Ok(())
    }

    fn end(&mut self) -> Result<Option<Node>> {
        let node = self.open.pop().ok_or_else(|| malformed("an element closes that never opened"))?;
        let is_cell = self.is_cell(&node.tag);
        let Some(parent) = self.open.last_mut() else { return Ok(Some(node)) };
        if is_cell {
            if parent.gids.len() == limits::CELLS {
                self.budget.spend(Cost::Cells, limits::CELLS + 1)?;
            }
            parent.gids.push(node.gid()?.unwrap_or(0));
        } else if node.tag == "properties" {
            let named = node.children.into_iter().map(|property| (property.text("name").into(), value(property)));
            parent.properties.extend(named);
        } else {
            parent.children.push(node);
        }
        Ok(None)
    }
}

/// A property's value, as the JSON format would have it. One that its type cannot hold stays text.
fn value(property: Node) -> Value {
    let text = if property.attributes.contains_key("value") { property.text("value") } else { &property.text };
    let typed = match property.text("type") {
        "class" => return property.properties.into(),
        "list" => return property.children.into_iter().map(value).collect(),
        "bool" => matches!(text, "true" | "false" | "1" | "0").then(|| matches!(text, "true" | "1").into()),
        "int" | "float" | "object" => text.trim().parse().ok().map(Value::Number),
        _ => None,
    };
    typed.unwrap_or_else(|| text.into())
}
