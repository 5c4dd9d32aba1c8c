//! An object as its file has it, over its template: in an object layer, or as a shape of a tile.

use std::rc::Rc;

use jostle::Shape;
use jostle::glam::{DAffine2, DMat2, DVec2, Vec2};
use serde_json::Value;

use super::node::{Node, coordinate};
use crate::geometry::turn;
use crate::read::{Budget, Cost, Figure, ObjectShape, Properties, Result};

#[derive(Clone, Default)]
pub(super) struct Drawing {
    pub name: String,
    pub class: String,
    pub position: DVec2,
    pub size: DVec2,
    /// Clockwise on the screen, about the position.
    pub degrees: f64,
    pub hidden: bool,
    pub shape: ObjectShape,
    /// From the position.
    pub points: Vec<DVec2>,
    pub gid: u32,
    /// The first id and the path of the tileset, if the gid is a template's.
    pub template_tileset: Option<(u32, Rc<str>)>,
    pub properties: Properties,
}

impl Drawing {
    pub fn read(node: &Node, template: Option<&Self>, budget: &mut Budget) -> Result<Self> {
        let inherited = template.map_or(0, |Self { name, class, points, properties, .. }| {
            name.len() + class.len() + size_of_val(points.as_slice()) + weight(properties)
        });
        budget.spend(Cost::InheritedBytes, inherited).map_err(|error| node.locate(error))?;
        let mut drawing = template.cloned().unwrap_or_default();
        for (field, own) in [(&mut drawing.name, node.text("name")), (&mut drawing.class, node.class())] {
            if !own.is_empty() {
                own.clone_into(field);
            }
        }
        drawing.position = node.pair("x", "y", DVec2::ZERO)?;
        let size = node.pair("width", "height", drawing.size)?;
        if size != DVec2::ZERO {
            drawing.size = size;
        }
        drawing.degrees = node.number("rotation")?.unwrap_or(drawing.degrees);
        drawing.hidden = node.flag("visible")?.map_or(drawing.hidden, |visible| !visible);
        drawing.properties.extend(node.properties.clone());
        for child in &node.children {
            (drawing.shape, drawing.points) = match child.tag.as_str() {
                "ellipse" => (ObjectShape::Ellipse, Vec::new()),
                "capsule" => (ObjectShape::Capsule, Vec::new()),
                "point" => (ObjectShape::Point, Vec::new()),
                "text" => (ObjectShape::Text, Vec::new()),
                "polygon" => (ObjectShape::Polygon, points(child, budget)?),
                "polyline" => (ObjectShape::Polyline, points(child, budget)?),
                _ => continue,
            };
        }
        if let Some(gid) = node.gid()?.filter(|&gid| gid != 0) {
            (drawing.shape, drawing.gid, drawing.template_tileset) = (ObjectShape::Tile, gid, None);
        }
        Ok(drawing)
    }

    /// From offsets in the file to offsets on the screen. The editor projects first, and then turns.
    pub fn linear(&self, projection: DAffine2) -> DMat2 {
        turn(self.degrees) * projection.matrix2
    }

    /// Its shape from its position, before any projection or turn. `None` if it has neither area nor length.
    pub fn figure(&self, budget: &mut Budget) -> Result<Option<Figure>> {
        let size = self.size.abs();
        let (thin, long) = (size.min_element() as f32, size.max_element() as f32);
        let centred = |shape, linear| {
            (thin > 0.0).then_some(Figure { shape, map: DAffine2::from_mat2_translation(linear, self.size / 2.0) })
        };
        Ok(match self.shape {
            // The editor draws these as lines, and only one with no size at all as a marker.
            ObjectShape::Rect | ObjectShape::Ellipse | ObjectShape::Capsule if thin == 0.0 && long > 0.0 => {
                Some(Figure { shape: Shape::polyline([Vec2::ZERO, self.size.as_vec2()]), map: DAffine2::IDENTITY })
            }
            ObjectShape::Rect => Figure::rect(DVec2::ZERO, self.size),
            ObjectShape::Tile => Figure::rect(-DVec2::Y * self.size, self.size),
            ObjectShape::Capsule if thin != long => {
                centred(Shape::capsule(thin / 2.0, long), turn(if size.x > size.y { 90.0 } else { 0.0 }))
            }
            ObjectShape::Ellipse | ObjectShape::Capsule => centred(Shape::ball(0.5), DMat2::from_diagonal(size)),
            ObjectShape::Polygon | ObjectShape::Polyline => self.outline(budget)?,
            ObjectShape::Point | ObjectShape::Text => None,
        })
    }

    fn outline(&self, budget: &mut Budget) -> Result<Option<Figure>> {
        let mut points = self.points.clone();
        points.dedup();
        let is_closed = self.shape == ObjectShape::Polygon;
        if is_closed && points.first() == points.last() {
            points.pop();
        }
        let corners = points.iter().map(|point| point.as_vec2());
        let is_upright_box = |[a, b, c, d]: [DVec2; 4]| {
            let others = [a.with_x(c.x), a.with_y(c.y)];
            others == [b, d] || others == [d, b]
        };
        let shape = match *points.as_slice() {
            [] | [_] => return Ok(None),
            // As a box it takes the engine's exact paths.
            [a, b, c, d] if is_closed && is_upright_box([a, b, c, d]) => return Ok(Figure::rect(a, c - a)),
            [_, _, _, ..] if is_closed => {
                budget.polygon(points.len())?;
                Shape::polygon(corners)
            }
            _ => {
                budget.polyline(points.len())?;
                Shape::polyline(corners)
            }
        };
        Ok(Some(Figure { shape, map: DAffine2::IDENTITY }))
    }
}

fn points(node: &Node, budget: &mut Budget) -> Result<Vec<DVec2>> {
    let mut point = |x: &Value, y: &Value| {
        budget.spend(Cost::Corners, 1).map_err(|error| node.locate(error))?;
        let point = coordinate(x).zip(coordinate(y)).map(DVec2::from);
        point.ok_or_else(|| node.invalid("points", "pairs of numbers within 1e9 of zero"))
    };
    match node.attributes.get("points") {
        Some(Value::Array(list)) => list.iter().map(|item| point(&item["x"], &item["y"])).collect(),
        Some(Value::String(text)) => {
            let pairs = text.split_whitespace().map(|pair| pair.split_once(',').unwrap_or((pair, "")));
            pairs.map(|(x, y)| point(&x.into(), &y.into())).collect()
        }
        _ => Err(node.invalid("points", "a list")),
    }
}

/// Roughly the bytes that a copy takes.
pub(super) fn weight(properties: &Properties) -> usize {
    fn of_value(value: &Value) -> usize {
        size_of::<Value>()
            + match value {
                Value::String(text) => text.len(),
                Value::Array(items) => items.iter().map(of_value).sum(),
                Value::Object(members) => weight(members),
                _ => 0,
            }
    }
    properties.iter().map(|(name, value)| size_of::<String>() + name.len() + of_value(value)).sum()
}
