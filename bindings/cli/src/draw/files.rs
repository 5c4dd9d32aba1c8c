//! Levels, models and blocks, each set out in a world to be drawn.

use anyhow::Result;
use jostle::glam::Vec3;
use jostle::{Body, BodyId, Collider, Dim2, Dim3, Response, Shape};
use jostle_mesh::{Decomposition, Model};
use jostle_tilemap::{Format, Level, ObjectShape, Select};
use jostle_voxel::{Block, BlockBox, VoxFile};

use super::paint::{Colour, SOLIDS};
use super::subject::Subject;
use crate::choices::{Choices, Form};
use crate::input::states;

/// A table has thousands of shapes, and a sheet has room for this many with their names.
const GALLERY: usize = 100;

pub fn level(level: &Level, path: &str, bytes: &[u8], choices: &Choices) -> Result<Subject<Dim2>> {
    let mut subject = Subject { y_is_down: !choices.y_up, ..Subject::default() };
    let placed = level.insert(&mut subject.world)?;
    if level.format == Format::Tiled || level.collision.grids.is_empty() {
        // Only a help to the eye, so a map that cannot be solid all over goes without.
        let everything = Level::read(path, bytes, jostle_files::fetch, &choices.placement().solid(Select::all()));
        everything.ok().and_then(|everything| everything.insert(&mut subject.backdrop).ok());
    }
    for object in level.objects.iter().filter(|object| object.room.is_none_or(|room| level.rooms[room].chosen)) {
        let name = if object.name.is_empty() { &object.class } else { &object.name }.clone();
        match object.body {
            Some(body) => drop(subject.names.insert(placed.bodies[body], name)),
            None if object.shape == ObjectShape::Point => subject.markers.push((object.position, name)),
            None => {}
        }
    }
    Ok(subject)
}

pub fn model(model: &Model, form: Option<Form>) -> Result<Subject<Dim3>> {
    let unnamed = |shape| ("", Collider::solid(shape));
    let parts = model.parts().iter();
    let colliders: Vec<(&str, _)> = match form {
        None => parts.filter_map(|part| Some((part.name(), part.collider().ok()?))).collect(),
        Some(Form::Surface) => parts.map(|part| (part.name(), Collider::solid(part.mesh().shape()))).collect(),
        Some(Form::Hull) => vec![unnamed(model.mesh().hull()?)],
        Some(Form::Pieces) => model.mesh().decompose(Decomposition::default())?.into_iter().map(unnamed).collect(),
    };
    let (mut subject, count) = (Subject::default(), colliders.len());
    // A part whose triangles have no area collides with nothing.
    for (name, collider) in colliders.into_iter().filter(|(_, it)| count == 1 || it.shape.validate().is_ok()) {
        let is_trigger = collider.response == Response::Trigger;
        let id = add(&mut subject, if count <= SOLIDS.len() { name } else { "" }, Body::fixed().with(collider))?;
        if is_trigger {
            subject.tints.remove(&id);
        }
    }
    Ok(subject)
}

pub fn vox(file: &VoxFile) -> Result<Subject<Dim3>> {
    let mut subject = Subject::default();
    file.insert(&mut subject.world)?;
    let colour = |index| Colour(u32::from_be_bytes(file.color(index)) >> 8);
    subject.kind_colours = (1..=u8::MAX).map(|index| (index.to_string(), colour(index))).collect();
    Ok(subject)
}

/// One block in each of its shapes, or else the first block to have each shape.
pub fn blocks(blocks: &[Block]) -> Result<Subject<Dim3>> {
    let entries: Vec<(String, Vec<BlockBox>)> = match blocks {
        [block] => states(block).enumerate().map(|(index, boxes)| (format!("state {index}"), boxes)).collect(),
        _ => blocks.iter().filter_map(|block| Some((block.name.clone(), states(block).next()?))).collect(),
    };
    let mut shown: Vec<(String, Vec<BlockBox>)> = Vec::new();
    for (name, boxes) in entries {
        if !boxes.is_empty() && shown.iter().all(|entry| entry.1 != boxes) {
            if shown.len() == GALLERY {
                crate::console::warn([format!("only the first {GALLERY} shapes are drawn: pick a block with --block")]);
                break;
            }
            shown.push((name, boxes));
        }
    }

    let (mut subject, columns) = (Subject::default(), shown.len().isqrt().max(1));
    // Rows run across the default view.
    let (sin, cos) = 30f32.to_radians().sin_cos();
    let (across, nearer) = (Vec3::new(cos, 0.0, -sin) * 3.0, Vec3::new(sin, 0.0, cos) * 4.2);
    for (index, (name, boxes)) in shown.iter().enumerate() {
        let body = Body::fixed().at(across * (index % columns) as f32 + nearer * (index / columns) as f32);
        let collider =
            |part: &BlockBox| Collider::solid(Shape::cuboid(part.max - part.min)).at(part.min.midpoint(part.max));
        let id = add(&mut subject, "", boxes.iter().map(collider).fold(body, Body::with))?;
        subject.names.insert(id, name.clone());
    }
    Ok(subject)
}

/// Inserts a body in the next colour, which the legend says is `meaning`.
fn add(subject: &mut Subject<Dim3>, meaning: &str, body: Body<Dim3>) -> Result<BodyId> {
    let id = subject.world.insert(body)?;
    subject.tints.insert(id, (SOLIDS[subject.tints.len() % SOLIDS.len()], meaning.to_owned()));
    Ok(id)
}
