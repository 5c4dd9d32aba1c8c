//! One reading of a level: its files, its budget, its warnings and the collision built so far.

use std::io;

use jostle::glam::{DAffine2, DVec2};
use jostle::{Body, Collider, Dim2, Part, Shape, ShapeView};

use super::budget::{Budget, Cost};
use super::error::{ReadError, Result, quoted};
use super::files::File;
use super::level::Level;
use super::options::Options;
use super::rules::Rules;
use super::scope::Scope;
use super::tally::{Decision, Plan, Tally, Thing};
use super::{advice, choice, plan, units};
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
    pub tally: Tally,
    /// Where the zero of the map that is being read goes, in pixels.
    pub origin: DVec2,
    pub budget: Budget,
    pub collision: Collision,
    warnings: Vec<String>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        fetch: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
        options: &'a Options,
        plan: &'a Plan,
    ) -> Result<Self> {
        if !options.origin.is_finite() {
            return Err(ReadError::new(format!("the origin must be finite, got {}", options.origin)));
        }
        if let Some(scale) = options.scale.filter(|scale| !(1e-6..=1e6).contains(scale)) {
            return Err(ReadError::new(format!("the scale must be from 1e-6 to 1e6, got {scale}")));
        }
        // The origin is in world units, so a level that changes its units is moved afterwards.
        let origin = if options.converts() { DVec2::ZERO } else { options.origin.as_dvec2() };
        let (tally, budget, collision, warnings) = Default::default();
        Ok(Self { fetch, options, rules: Rules::new(options, plan)?, tally, origin, budget, collision, warnings })
    }

    /// The parts of a thing that so many cells or objects are.
    pub fn decide(&mut self, scope: &Scope, thing: Thing, count: usize) -> Vec<Part<Dim2>> {
        let decision = self.rules.decide(scope, thing);
        self.record(scope, &decision, count);
        decision.parts
    }

    pub fn record(&mut self, scope: &Scope, decision: &Decision, count: usize) {
        if count == 0 {
            return;
        }
        self.tally.add(scope, decision, count);
        let layer = scope.in_layer();
        let would_collide = decision.is_held_back || !self.options.conventions && decision.thing != Thing::Tile;
        if layer.has_parallax && decision.parts.is_empty() && would_collide {
            let layer = quoted(layer.layer.unwrap_or_default());
            self.warn(format!("layer {layer} has parallax, and so no fixed place: it collides only if it is named"));
        }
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

    /// What the conventions make of the level as a whole, now that all of it has been seen.
    pub(crate) fn plan(&self, level: &Level) -> Plan {
        if self.options.conventions { plan::infer(level, &self.tally) } else { Plan::new() }
    }

    /// Completes a level with its report and its warnings, in the units that were asked for.
    pub(crate) fn finish(mut self, mut level: Level) -> Level {
        let options = self.options;
        self.tally.layers.sort_by_cached_key(plan::unlikelihood);
        let mut warnings = Vec::from_iter(advice::nothing_solid(&level, &self.tally, options));
        warnings.extend(self.rules.unused().map(|select| advice::unmatched(select, &level, &self.tally, options)));
        warnings.extend(self.warnings);
        if !options.conventions && !options.selects() {
            warnings.extend(advice::doubts(&self.tally));
        }
        if options.converts() {
            units::convert(&mut level, options);
        }
        Level { choices: choice::choices(&self.tally), warnings, ..level }
    }
}
