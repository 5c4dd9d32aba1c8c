//! One reading of a level: its files, its budget, its warnings and the collision built so far.

use std::io;

use jostle::glam::{DAffine2, DVec2};
use jostle::{Body, Collider, Dim2, Part, Response, Shape, ShapeView};

use super::budget::{Budget, Cost};
use super::rules::Rules;
use super::{File, Level, Options, ReadError, Result, quoted};
use crate::Collision;
use crate::geometry::{Holder, Posed, collider, transform};

const MOST_WARNINGS: usize = 50;

/// A shape as it is drawn: one that is centred on zero, and a map that puts it in place.
#[derive(Clone)]
pub(crate) struct Figure {
    pub shape: Shape<Dim2>,
    pub map: DAffine2,
}

impl Figure {
    /// `None` if it has no area.
    pub fn rect(corner: DVec2, size: DVec2) -> Option<Self> {
        let map = DAffine2::from_translation(corner + size / 2.0);
        (size.x != 0.0 && size.y != 0.0).then(|| Self { shape: Shape::cuboid(size.abs().as_vec2()), map })
    }
}

pub(crate) struct Session<'a> {
    fetch: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    pub options: &'a Options,
    pub rules: Rules<'a>,
    pub budget: Budget,
    pub collision: Collision,
    warnings: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn new(fetch: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>, options: &'a Options) -> Result<Self> {
        if !options.origin.is_finite() {
            return Err(ReadError::new(format!("the origin must be finite, got {}", options.origin)));
        }
        let (rules, budget) = (Rules::new(options)?, Budget::default());
        Ok(Self { fetch, options, rules, budget, collision: Collision::default(), warnings: Vec::new() })
    }

    pub fn fetch(&mut self, path: &str) -> Result<File> {
        self.budget.spend(Cost::Files, 1)?;
        let bytes = (self.fetch)(path).map_err(|error| ReadError {
            missing: Some(path.into()),
            ..ReadError::new(format!("cannot read {path:?}, which it refers to: {error}"))
        })?;
        File::decode(path, &bytes, &mut self.budget)
    }

    /// Pays for a copy of a name that the file has once.
    pub fn inherit(&mut self, name: &str) -> Result<String> {
        self.budget.spend(Cost::InheritedBytes, name.len()).map(|()| name.into())
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Where a map takes a figure. Editors save shapes that the engine refuses, and one of those should not cost the
    /// user the level: a polygon falls back on its outline, and anything else is left out.
    pub fn pose(&mut self, figure: &Figure, map: DAffine2, holder: Holder, owner: &str) -> Result<Option<Posed>> {
        self.budget.shape(&figure.shape)?;
        let posed = transform(&figure.shape, map * figure.map, holder);
        let Err(error) = posed.shape.validate() else { return Ok(Some(posed)) };
        let outline = match posed.shape.view() {
            ShapeView::Polygon { points } => Some(Shape::polyline(points.iter().chain(points.first()).copied())),
            _ => None,
        };
        let outline = outline.filter(|outline| outline.validate().is_ok());
        let fate = if outline.is_some() { "collides as its outline only" } else { "is left out" };
        let reason: String = error.to_string().chars().take(200).collect();
        self.warn(format!("a shape of {owner} {fate}: {reason}"));
        Ok(outline.map(|shape| Posed { shape, ..posed }))
    }

    /// A figure as a collider for each part of its rule.
    pub fn colliders(
        &mut self,
        figure: &Figure,
        map: DAffine2,
        rule: Vec<Part<Dim2>>,
        owner: &str,
    ) -> Result<Vec<Collider<Dim2>>> {
        let posed = if rule.is_empty() { None } else { self.pose(figure, map, Holder::Collider, owner)? };
        let Some(Posed { shape, offset, rotation }) = posed else { return Ok(Vec::new()) };
        Ok(rule.into_iter().map(|part| collider(part.shape(shape.clone(), offset)).rotated(rotation)).collect())
    }

    /// Adds a fixed body, unless it has no colliders, and gives its index.
    pub fn add_body(&mut self, position: DVec2, colliders: Vec<Collider<Dim2>>) -> Option<usize> {
        (!colliders.is_empty()).then(|| {
            self.collision.bodies.push(colliders.into_iter().fold(Body::fixed().at(position.as_vec2()), Body::with));
            self.collision.bodies.len() - 1
        })
    }

    pub fn warn_of_parallax(&mut self, layer: &str) {
        let layer = quoted(layer);
        self.warn(format!("layer {layer} has parallax, and so no fixed place: it collides only if it is named"));
    }

    /// Completes a level with its collision and warnings. `why` explains a lack of solids under default options.
    pub fn finish(self, mut level: Level, why: impl FnOnce(&Level) -> String) -> Level {
        let in_grids = self.collision.grids.iter().any(|grid| {
            let is_solid = |part: &Part<Dim2>| part.response == Response::Solid;
            grid.cells.iter().any(|(_, kind)| grid.kinds[usize::from(kind.0)].parts.iter().any(is_solid))
        });
        let mut colliders = self.collision.bodies.iter().flat_map(|body| &body.colliders);
        if !in_grids && !colliders.any(|collider| collider.response == Response::Solid) {
            let layers = level.layers.iter().map(|layer| layer.name.as_str());
            let layers = super::listed(layers.chain(level.objects.iter().map(|object| object.layer.as_str())));
            let why = if self.rules.is_default() { why(&level) } else { "the options make nothing so".into() };
            let advice = format!("Name the layer, class or property that is solid (layers: {layers})");
            level.warnings.push(format!("nothing is solid: {why}. {advice}"));
        }
        level.warnings.extend(self.rules.unused().map(|select| format!("nothing that was loaded matches {select}")));
        level.warnings.extend(self.warnings);
        Level { collision: self.collision, ..level }
    }
}
