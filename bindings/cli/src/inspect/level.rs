//! The facts of a Tiled or LDtk file.

use std::collections::BTreeMap;

use jostle::Response;
use jostle_tilemap::{Choice, Flip, Format, Layer, Level, Object};

use super::Facts;

pub fn facts(level: &Level) -> Facts {
    let rooms = level.rooms.iter().map(|room| {
        Facts::default()
            .with("name", &room.name)
            .with("world", &room.world)
            .with("position", room.position)
            .with("size", room.size)
            .with("depth", room.depth)
            .with("chosen", room.chosen)
    });
    Facts::default()
        .with("format", level.format)
        .with("orientation", &level.orientation)
        .with("tile_size", level.tile_size)
        .with("properties", &level.properties)
        .with("objects", level.objects.len())
        .with("terrains", level.collision.grids.len())
        .with("bodies", level.collision.bodies.len())
        .with("warnings", &level.warnings)
        .table("choices", level.choices.iter().map(choice))
        .table("levels", rooms)
        .table("layers", level.layers.iter().map(|each| values(layer(level, each), level, each)))
        .table("tile_layers", level.tile_layers.iter().map(|each| layer(level, each)))
        .table("kinds", kinds(level))
        .table("object_list", level.objects.iter().map(|each| object(level, each)))
}

fn choice(choice: &Choice) -> Facts {
    Facts::default()
        .with("kind", choice.kind)
        .with("name", &choice.name)
        .with("role", choice.role)
        .with("reason", &choice.reason)
        .with("counts", &choice.counts)
        .with("select", &choice.select)
}

fn values(facts: Facts, level: &Level, layer: &Layer) -> Facts {
    if level.format != Format::Ldtk {
        return facts;
    }
    let mut values = BTreeMap::<_, usize>::new();
    layer.cells.iter().for_each(|(_, tile)| *values.entry(tile.id).or_default() += 1);
    facts.with("values", values)
}

fn layer(level: &Level, layer: &Layer) -> Facts {
    let bounds = layer.cells.iter().map(|&(cell, _)| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let facts = match layer.room {
        Some(room) => Facts::default().with("level", &level.rooms[room].name),
        None => Facts::default(),
    };
    let facts = facts
        .with("name", &layer.name)
        .with("cells", layer.cells.len())
        .with("bounds", bounds.map(|(low, high)| [low.x, low.y, high.x, high.y]))
        .with("offset", layer.offset)
        .with("visible", layer.visible)
        .with("has_terrain", layer.grid.is_some());
    if level.format == Format::Ldtk {
        return facts.with("grid_size", layer.tile_size.x);
    }
    facts
        .with("flipped", layer.cells.iter().filter(|(_, tile)| tile.flip != Flip::NONE).count())
        .with("class", &layer.class)
        .with("groups", &layer.groups)
        .with("properties", &layer.properties)
}

/// What collides, by the name that events and `--solid name=` know it by.
fn kinds(level: &Level) -> impl Iterator<Item = Facts> {
    let mut counts = BTreeMap::<_, usize>::new();
    for (index, grid) in level.collision.grids.iter().enumerate() {
        for kind in grid.cells.iter().map(|(_, kind)| &grid.kinds[usize::from(kind.0)]) {
            if let Some(response) = kind.parts.iter().map(|part| part.response).max() {
                *counts.entry((index, &kind.name, response)).or_default() += 1;
            }
        }
    }
    counts.into_iter().map(|((grid, name, response), cells)| {
        let facts = Facts::default().with("layer", &level.collision.grids[grid].name).with("name", name);
        facts.with("response", word(response)).with("cells", cells)
    })
}

fn object(level: &Level, object: &Object) -> Facts {
    let colliders = object.body.iter().flat_map(|&body| &level.collision.bodies[body].colliders);
    Facts::default()
        .with("level", object.room.map(|room| &level.rooms[room].name))
        .with("layer", &object.layer)
        .with("name", &object.name)
        .with("class", &object.class)
        .with("shape", object.shape)
        .with("position", object.position)
        .with("size", object.size)
        .with("response", colliders.map(|collider| collider.response).max().map(word))
        .with("properties", &object.properties)
}

fn word(response: Response) -> &'static str {
    if response == Response::Solid { "solid" } else { "trigger" }
}
