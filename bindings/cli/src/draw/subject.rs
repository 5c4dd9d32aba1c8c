//! What is to be drawn, in either dimension, and the marks that go over its shapes.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use jostle::glam::Vec2;
use jostle::{Body, BodyId, CellContact, Collider, Contact, Dim, Event, Terrain, World};

use super::paint::{CONTACT, Colour, INK, PATH, Paint};
use super::svg::{Path, Px, Sheet};

/// Past this, an SVG is too slow to open.
const MOST_SHAPES: usize = 1_000_000;
/// Past this many, labels would hide what they name.
const MOST_LABELS: usize = 150;
const FEW_TRAILS: usize = 16;

#[derive(Default)]
pub struct Subject<D: Dim> {
    pub world: World<D>,
    /// Cells that are drawn faintly behind the world, to show where things are.
    pub backdrop: World<D>,
    pub names: BTreeMap<BodyId, String>,
    /// Colours for bodies that stand for parts of a file, not for things in play.
    pub tints: BTreeMap<BodyId, (Colour, String)>,
    /// Colours of kinds that have their own, by name.
    pub kind_colours: BTreeMap<String, Colour>,
    pub markers: Vec<(D::Vector, String)>,
    pub trails: Vec<(BodyId, Vec<D::Vector>)>,
    pub y_is_down: bool,
}

pub fn check_count(shapes: usize) -> Result<()> {
    ensure!(shapes <= MOST_SHAPES, "a drawing holds at most {MOST_SHAPES} shapes, and this needs more");
    Ok(())
}

/// Takes a point of a collider's shape into the world.
pub fn placed<D: Dim>(body: &Body<D>, collider: &Collider<D>, point: D::Vector) -> D::Vector {
    body.position + D::rotate(body.rotation, (collider.offset + D::rotate(collider.rotation, point)) * body.scale)
}

pub fn enabled_terrains<D: Dim>(world: &World<D>) -> Vec<&Terrain<D>> {
    world.terrains().filter_map(|id| world.terrain(id).ok()).filter(|terrain| terrain.enabled()).collect()
}

impl<D: Dim> Subject<D> {
    /// The enabled bodies with their enabled colliders, fixed ones first.
    pub fn bodies(&self) -> Vec<(BodyId, Body<D>)> {
        let mut bodies: Vec<_> = self.world.bodies().filter_map(|id| Some((id, self.world.body(id).ok()?))).collect();
        bodies.retain(|(_, body)| body.enabled && (0..D::N).all(|axis| body.scale[axis] != 0.0));
        bodies.iter_mut().for_each(|(_, body)| body.colliders.retain(|collider| collider.enabled));
        bodies.sort_by_key(|(_, body)| body.mass.is_some());
        bodies
    }

    pub fn paint(&self, id: BodyId, body: &Body<D>, collider: &Collider<D>) -> Paint<'_> {
        self.tints
            .get(&id)
            .map_or_else(|| Paint::of_collider(body, collider), |(tint, meaning)| Paint::opaque(*tint, meaning))
    }

    /// The points that must be on the sheet, besides the shapes.
    pub fn marks(&self) -> impl Iterator<Item = D::Vector> {
        self.trails.iter().flat_map(|trail| &trail.1).copied().chain(self.markers.iter().map(|marker| marker.0))
    }

    /// A few trails are bold. Among many, only those of a few named bodies are.
    pub fn draw_trails(&self, sheet: &mut Sheet, project: impl Fn(D::Vector) -> Vec2) {
        let named = self.trails.iter().filter(|(body, _)| self.names.contains_key(body)).count();
        let faint = (150.0 / self.trails.len() as f32).clamp(0.08, 0.5);
        for (body, trail) in &self.trails {
            let pixels: Vec<_> = trail.iter().map(|&point| sheet.pixel(project(point))).collect();
            let style = format!(r#"fill="none" stroke="{PATH}""#);
            if self.trails.len() <= FEW_TRAILS || named <= FEW_TRAILS && self.names.contains_key(body) {
                sheet.path(
                    Path::default().line(simplified(&pixels, 1.0)),
                    format_args!(r#"{style} stroke-width="1.6""#),
                );
                sheet.add(format_args!(
                    r#"<circle cx="{}" cy="{}" r="2.5" {style}/>"#,
                    Px(pixels[0].x),
                    Px(pixels[0].y)
                ));
            } else {
                let style = format_args!(r#"{style} stroke-width=".7" stroke-opacity="{faint}""#);
                sheet.path(Path::default().line(simplified(&pixels, 5.0)), style);
            }
            sheet.explain(PATH, "path travelled");
        }
    }

    /// The last contacts of dynamic bodies. A level's own objects rest on its cells all the time, which is no news.
    fn contacts(&self) -> Vec<Event<D>> {
        let mut contacts = Vec::new();
        for body in self.world.bodies().filter(|&body| self.world.mass(body).is_ok_and(|mass| mass.is_some())) {
            for collider in self.world.colliders(body).into_iter().flatten() {
                contacts.extend(self.world.contacts_for(collider).into_iter().flatten().map(Event::Collider));
                contacts.extend(self.world.cell_contacts_for(collider).into_iter().flatten().map(Event::Cell));
            }
        }
        contacts
    }

    /// The centre and size of each cell that blocks a body because it is not loaded. The rest of them have no end.
    pub fn unloaded_in_the_way(&self) -> Vec<(D::Vector, D::Vector)> {
        let mut seen = HashSet::new();
        let cells = self.contacts().into_iter().filter_map(|event| match event {
            Event::Cell(CellContact { terrain, cell, kind: None, .. }) if seen.insert((terrain, cell)) => {
                let terrain = self.world.terrain(terrain).ok()?;
                Some((terrain.corner(cell) + terrain.cell_size() / 2.0, terrain.cell_size()))
            }
            _ => None,
        });
        cells.collect()
    }

    /// A dot for each contact and, if there are few, a tick along its normal.
    pub fn draw_contacts(&self, sheet: &mut Sheet, project: impl Fn(D::Vector) -> Vec2) {
        let contacts = self.contacts();
        let (length, dot) = match contacts.len() {
            ..=40 => (11.0, 4.5),
            41..=400 => (0.0, 3.2),
            _ => (0.0, 1.6),
        };
        let (mut ticks, mut dots) = (Path::default(), Path::default());
        for event in &contacts {
            let (Event::Collider(Contact { point, normal, .. }) | Event::Cell(CellContact { point, normal, .. })) =
                *event;
            let at = sheet.pixel(project(point));
            dots.line([at, at + Vec2::new(0.01, 0.0)]);
            if length > 0.0 {
                ticks.line([at, at - project(normal) * length]);
            }
        }
        sheet.path(&ticks, format_args!(r#"stroke="{CONTACT}" stroke-width="1.2""#));
        sheet.path(&dots, format_args!(r#"stroke="{CONTACT}" stroke-width="{dot}""#));
        if !contacts.is_empty() {
            sheet.explain(CONTACT, "contact");
        }
    }

    /// `tops` has the pixel above each body that was drawn.
    pub fn draw_labels(&self, sheet: &mut Sheet, tops: &[(BodyId, Vec2)], project: impl Fn(D::Vector) -> Vec2) {
        let mut labels: Vec<_> = tops.iter().rev().filter_map(|(id, top)| Some((*top, self.names.get(id)?))).collect();
        for (position, name) in &self.markers {
            let at = sheet.pixel(project(*position));
            let diamond = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|corner| at + corner * 4.0);
            sheet.path(Path::default().polygon(diamond), format_args!(r#"fill="{INK}""#));
            sheet.explain(INK, "point");
            labels.push((at - Vec2::Y * 4.0, name));
        }
        if labels.len() <= MOST_LABELS {
            labels.into_iter().filter(|(_, name)| !name.is_empty()).for_each(|(top, name)| sheet.label(top, name));
        }
    }
}

/// Where a label goes: over the middle of the topmost points.
pub fn top_of(points: impl Iterator<Item = Vec2> + Clone) -> Option<Vec2> {
    let bounds =
        |points: &mut dyn Iterator<Item = Vec2>| points.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = bounds(&mut points.clone())?;
    let (left, right) = bounds(&mut points.filter(|point| point.y <= low.y + 0.3 * (high.y - low.y)))?;
    Some(Vec2::new(left.x.midpoint(right.x), low.y))
}

/// Drops the points that are too close to the one before to be seen.
fn simplified(pixels: &[Vec2], spacing: f32) -> Vec<Vec2> {
    let mut kept = pixels.to_vec();
    kept.dedup_by(|next, last| next.distance(*last) < spacing);
    kept.extend(pixels.last());
    kept
}
