//! The engine's values as the descriptions that build them again, bit for bit.

use jostle::{
    Body, BodyId, Character, Collider, ColliderId, Dim, EventOrder, Hears, Kind, Masks, Part, Settings, Shape,
    ShapeView, Unloaded, Vector,
};

use crate::error::{Refusal, Result};
use crate::json::{self, Fields, Raw, field, list, raw, rotation, user_data, vector};
use crate::names::Named;

pub fn too_new(what: &str) -> Refusal {
    Refusal::new(format_args!("this {what} is newer than jostle-scene {}: update it", env!("CARGO_PKG_VERSION")))
}

pub fn settings(settings: &Settings) -> Result<Fields> {
    let masks = match settings.masks {
        Masks::Mutual => "mutual",
        Masks::Directional => "directional",
        _ => return Err(too_new("rule for masks")),
    };
    let order = match settings.order {
        EventOrder::Creation => "creation",
        EventOrder::Time => "time",
        _ => return Err(too_new("order of events")),
    };
    Ok(field("iterations", settings.iterations)
        .with("tolerance", settings.tolerance)
        .with("masks", masks)
        .with("order", order)
        .with("interpolation", settings.interpolation))
}

pub fn unloaded(unloaded: Unloaded) -> Result<&'static str> {
    match unloaded {
        Unloaded::Empty => Ok("empty"),
        Unloaded::Blocks => Ok("blocks"),
        _ => Err(too_new("rule for unloaded cells")),
    }
}

pub fn body<D: Dim>(body: &Body<D>, id: BodyId, colliders: &[ColliderId]) -> Result<Fields> {
    let colliders = body.colliders.iter().zip(colliders).map(|(given, &id)| collider(given, id));
    Ok(field("name", id.default_name())
        .with("position", vector(body.position))
        .unless("rotation", rotation::<D>(body.rotation), rotation::<D>(D::IDENTITY))
        .unless("scale", vector(body.scale), vector(D::Vector::ONE))
        .unless("velocity", vector(body.velocity), vector(D::Vector::ZERO))
        .maybe("mass", body.mass)
        .unless("enabled", body.enabled, true)
        .maybe("character", body.character.map(character))
        .unless("user_data", user_data(body.user_data), user_data(0))
        .with("colliders", list(colliders.collect::<Result<Vec<_>>>()?)))
}

pub fn character<D: Dim>(character: Character<D>) -> Fields {
    field("up", vector(character.up))
        .with("step_height", character.step_height)
        .with("max_slope", character.max_slope)
        .with("snap", character.snap)
        .with("edge_guard", character.edge_guard)
        .unless("floating", character.floating, false)
        .unless("bodies_as_ground", character.bodies_as_ground, false)
        .unless("corner_correction", character.corner_correction, 0.0)
}

/// Leaves out what a new collider has anyway.
pub fn collider<D: Dim>(collider: &Collider<D>, id: ColliderId) -> Result<Fields> {
    let start = field("name", id.default_name()).with("shape", shape(&collider.shape)?);
    let keys = collider_keys(collider)?.into_iter().zip(collider_keys(&Collider::trigger(collider.shape.clone()))?);
    Ok(keys.fold(start, |fields, ((key, value), (_, default))| fields.unless(key, value, default)))
}

/// Gives every key, since what the collider had before is not known.
pub fn collider_edit<D: Dim>(collider: &Collider<D>, id: ColliderId) -> Result<Fields> {
    let start = field("collider", id.default_name()).with("shape", shape(&collider.shape)?);
    Ok(collider_keys(collider)?.into_iter().fold(start, |fields, (key, value)| fields.with(key, value)))
}

fn collider_keys<D: Dim>(collider: &Collider<D>) -> Result<Vec<(&'static str, Raw)>> {
    let hears = match collider.hears {
        Hears::All => "all",
        Hears::Colliders => "colliders",
        Hears::Cells => "cells",
        Hears::Nothing => "nothing",
        _ => return Err(too_new("choice of events")),
    };
    Ok(vec![
        ("offset", vector(collider.offset)),
        ("rotation", rotation::<D>(collider.rotation)),
        ("response", raw(collider.response)),
        ("layer", raw(collider.layer)),
        ("mask", raw(collider.mask)),
        ("enabled", raw(collider.enabled)),
        ("swept", raw(collider.swept)),
        ("one_way", raw(collider.one_way.map(vector))),
        ("hears", raw(hears)),
        ("ignore", list(collider.ignore.iter().map(|body| raw(body.default_name())))),
        ("stops", raw(collider.stops)),
        ("surface_velocity", vector(collider.surface_velocity)),
        ("merge", raw(collider.merge)),
        ("user_data", user_data(collider.user_data)),
    ])
}

fn shape<D: Dim>(shape: &Shape<D>) -> Result<Fields> {
    let all = |points: &[D::Vector]| list(points.iter().copied().map(vector));
    let round = |radius: f32, height: f32| field("radius", radius).with("height", height);
    Ok(match shape.view() {
        ShapeView::Ball { radius } => field("ball", radius),
        ShapeView::Cuboid { size } => field("box", vector(size)),
        ShapeView::Capsule { radius, height } => field("capsule", round(radius, height)),
        ShapeView::Cylinder { radius, height } => field("cylinder", round(radius, height)),
        ShapeView::Convex { points } => field("convex", all(points)),
        ShapeView::Polygon { points } => field("polygon", all(points)),
        ShapeView::Polyline { points } => field("polyline", all(points)),
        ShapeView::Mesh { vertices, triangles } => {
            field("mesh", field("vertices", all(vertices)).with("triangles", list(triangles.iter().map(list))))
        }
        ShapeView::Heightfield { columns, heights, size } => {
            // A hole is NaN, which is written as null.
            field("heightfield", field("columns", columns).with("heights", list(heights)).with("size", vector(size)))
        }
        _ => return Err(too_new("shape")),
    })
}

pub fn kind<D: Dim>(kind: &Kind<D>) -> Result<Fields> {
    Ok(field("name", &kind.name)
        .with("parts", list(kind.parts.iter().map(part).collect::<Result<Vec<_>>>()?))
        .unless("user_data", user_data(kind.user_data), user_data(0))
        .unless("surface_velocity", vector(kind.surface_velocity), vector(D::Vector::ZERO))
        .unless("data", json::bytes(&kind.data), String::new()))
}

fn part<D: Dim>(part: &Part<D>) -> Result<Fields> {
    let whole = Part::<D>::solid();
    let shaped = part.shape != whole.shape || part.offset != whole.offset;
    Ok(field("response", part.response)
        .maybe("shape", shaped.then(|| shape(&part.shape)).transpose()?)
        .maybe("offset", shaped.then(|| vector(part.offset)))
        .unless("query_only", part.query_only, whole.query_only)
        .unless("layer", part.layer, whole.layer)
        .unless("mask", part.mask, whole.mask)
        .maybe("one_way", part.one_way.map(vector)))
}
