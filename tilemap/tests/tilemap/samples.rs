//! Real files from the editors, against reference facts. They are kept beside the repository, not in it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jostle::glam::{IVec2, Vec2};
use jostle::{Body, Collider, Shape};
use jostle_tilemap::{Collision, Flip, Layer, Level, Options};
use serde_json::{Value, json};

use crate::common::{bounds, what_is_at, world_of};

fn folder() -> Option<PathBuf> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/levels");
    if !folder.is_dir() {
        // Past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: there is no ../shared/levels\n").unwrap();
    }
    folder.is_dir().then_some(folder)
}

fn for_each_sample(format: &str, check: impl Fn(&str, &Level, &Value)) {
    let Some(folder) = folder() else { return };
    let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (path, facts) in expected[format].as_object().unwrap() {
        let level = Level::open(folder.join(path), &Options::default()).unwrap();
        check(path, &level, facts);
        assert!(!level.warnings.iter().any(|warning| warning.starts_with("a shape")), "{path}: {:?}", level.warnings);
        assert_eq!(Collision::from_bytes(&level.collision.to_bytes()).as_ref(), Ok(&level.collision), "{path}");
        assert_eq!(world_of(&level).body_count(), level.collision.bodies.len());
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn vector(value: &Value) -> Vec2 {
    serde_json::from_value(value.clone()).unwrap()
}

fn total(counts: &Value) -> u64 {
    counts.as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum()
}

fn tile_layer_facts(level: &Level, layer: &Layer) -> Value {
    let cells = || layer.cells.iter().map(|cell| cell.0);
    let corners = cells().reduce(IVec2::min).zip(cells().reduce(IVec2::max));
    let grid = layer.grid.map(|grid| &level.collision.grids[grid]);
    let parts =
        || grid.iter().flat_map(|grid| grid.cells.iter().map(|cell| grid.kinds[usize::from(cell.1.0)].parts.len()));
    json!({
        "name": layer.name,
        "groups": layer.groups,
        "visible": layer.visible,
        "non_empty_cells": layer.cells.len(),
        "cell_bbox": corners.map(|(min, max)| [min.x, min.y, max.x, max.y]),
        "flagged_cells": layer.cells.iter().filter(|cell| cell.1.flip != Flip::NONE).count(),
        "cells_with_collision": parts().filter(|&count| count > 0).count(),
        "shapes": parts().sum::<usize>(),
    })
}

#[test]
fn every_tiled_sample_has_its_reference_facts() {
    for_each_sample("tiled", |path, level, facts| {
        assert_eq!(
            (json!(level.orientation), level.tile_size),
            (facts["orientation"].clone(), vector(&facts["tile_size"]))
        );
        assert_eq!(level.layers.len(), list(&facts["tile_layers"]).len(), "{path}");
        for (layer, expected) in level.layers.iter().zip(list(&facts["tile_layers"])) {
            let mut expected = expected.clone();
            expected["shapes"] = total(&expected["placed_collision_objects"]).into();
            for (key, value) in tile_layer_facts(level, layer).as_object().unwrap() {
                assert_eq!(value, &expected[key], "{key} of {} in {path}", layer.name);
            }
            assert_eq!(layer.offset, vector(&expected["offset_px"]), "{path}");
        }
        let mut objects = level.objects.iter();
        for layer in list(&facts["object_layers"]) {
            let mut kinds = layer["kinds"].clone();
            for object in objects.by_ref().take(total(&kinds) as usize) {
                assert_eq!(object.layer, layer["name"], "{path}");
                let shape = json!(object.shape);
                let kind = if kinds[shape.as_str().unwrap()].as_u64() > Some(0) {
                    shape
                } else {
                    json!(format!("concave_{}", shape.as_str().unwrap()))
                };
                let count = &mut kinds[kind.as_str().unwrap()];
                *count = (count.as_u64().expect(path) - 1).into();
            }
            assert_eq!(total(&kinds), 0, "{path}");
        }
        assert_eq!(objects.next(), None, "{path}");
    });
}

#[test]
fn every_ldtk_sample_has_its_reference_facts() {
    for_each_sample("ldtk", |path, level, facts| {
        assert_eq!(level.rooms.len(), list(&facts["levels"]).len(), "{path}");
        let world = world_of(level);
        for (index, (room, expected)) in level.rooms.iter().zip(list(&facts["levels"])).enumerate() {
            assert_eq!(
                json!([room.name, room.world, room.depth]),
                json!([expected["name"], expected["world"], expected["world_depth"]])
            );
            assert_eq!(room.size, vector(&expected["size_px"]));
            if !expected["layout"].as_str().unwrap().starts_with("Linear") {
                assert_eq!(room.position, vector(&expected["world_offset"]), "{path}");
            }
            let layers: Vec<_> = level.layers.iter().filter(|layer| layer.room == Some(index)).collect();
            assert_eq!(layers.len(), list(&expected["int_grid_layers"]).len(), "{path}");
            for (layer, expected) in layers.into_iter().zip(list(&expected["int_grid_layers"])) {
                let mut counts = BTreeMap::<u32, u64>::new();
                layer.cells.iter().for_each(|cell| *counts.entry(cell.1.id).or_default() += 1);
                let got = json!([layer.name, layer.tile_size.x as u32, counts]);
                assert_eq!(got, json!([expected["name"], expected["grid_size"], expected["counts"]]), "{path}");
                assert_eq!(layer.offset, vector(&expected["offset_px"]));
                for (cell, _) in layer.cells.iter().filter(|_| room.chosen) {
                    let centre = room.position + layer.offset + (cell.as_vec2() + 0.5) * layer.tile_size;
                    assert_eq!(what_is_at(&world, centre), "solid", "{path}");
                }
            }
        }
    });
}

#[test]
fn bodies_pressed_into_a_real_level_stay_out_of_its_walls() {
    let Some(folder) = folder() else { return };
    for path in
        ["ldtk/samples/Typical_2D_platformer_example.ldtk", "tiled/bevy_ecs_tiled/maps/isometric/finite_diamond.tmx"]
    {
        let level = Level::open(folder.join(path), &Options::default()).unwrap();
        let (empty, mut world) = (world_of(&level), world_of(&level));
        let [left, top, right, bottom] = bounds(&world);
        let size = level.tile_size.y / 2.0;
        let places = (0..400).map(|i| {
            Vec2::new(left + (right - left) * (i % 20) as f32 / 20.0, top + (bottom - top) * (i / 20) as f32 / 20.0)
        });
        let is_free = |at: &Vec2| {
            empty.overlap(&Shape::ball(size), jostle::Pose::at(*at), Default::default()).unwrap().is_empty()
        };
        for (i, at) in places.filter(is_free).enumerate() {
            let shape =
                [Shape::ball(size / 2.0), Shape::rect(size, size), Shape::capsule(size / 3.0, size)][i % 3].clone();
            world
                .insert(Body::dynamic().at(at).velocity([size / 5.0, size / 3.0]).with(Collider::solid(shape)))
                .unwrap();
        }
        assert!(world.body_count() > 100);
        for step in 0..100 {
            world.step(1.0).unwrap();
            for at in world.moved().map(|body| world.position(body).unwrap()) {
                let core = empty.overlap(&Shape::ball(size * 0.3), jostle::Pose::at(at), Default::default());
                assert_eq!(core.unwrap(), [], "{path}: at {at} on step {step}");
            }
        }
    }
}
