//! `jostle inspect` gives the reference facts of other people's files.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{holds, jostle, read_json, real_levels};

/// Holds the facts of each file in a section of `expected.json` to what `wanted` makes of its entry.
fn check(section: &str, wanted: impl Fn(&Value, &Value) -> Value) {
    let Some(levels) = real_levels() else { return };
    let expected = read_json(&levels.join("expected.json"));
    assert!(expected[section].as_object().unwrap().len() > 5);
    for (path, entry) in expected[section].as_object().unwrap() {
        let got = jostle("inspect", &levels.join(path), &["--json"]).ok().lines().remove(0);
        for (key, wanted) in wanted(entry, &got).as_object().unwrap() {
            assert!(holds(&got[key], wanted), "{path}: {key}\ngot    {}\nwanted {wanted}", got[key]);
        }
    }
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn sum<'a>(counts: impl Iterator<Item = &'a Value>) -> u64 {
    counts.map(|count| count.as_u64().unwrap()).sum()
}

#[test]
fn tiled_maps() {
    check("tiled", |entry, got| {
        let layers = each(&entry["tile_layers"]).map(|layer| {
            json!({"name": layer["name"], "cells": layer["non_empty_cells"], "bounds": layer["cell_bbox"], "groups": layer["groups"],
                   "offset": layer["offset_px"], "visible": layer["visible"], "flipped": layer["flagged_cells"]})
        });
        let mut shapes = BTreeMap::<_, u64>::new();
        for (shape, count) in each(&entry["object_layers"]).flat_map(|layer| layer["kinds"].as_object().unwrap()) {
            *shapes.entry(shape.trim_start_matches("concave_")).or_default() += count.as_u64().unwrap();
        }
        for (shape, count) in shapes {
            assert_eq!(
                each(&got["object_list"]).filter(|object| object["shape"] == shape).count() as u64,
                count,
                "{shape}: {entry}"
            );
        }
        json!({"orientation": entry["orientation"], "tile_size": entry["tile_size"], "layers": layers.collect::<Value>(),
               "objects": sum(each(&entry["object_layers"]).map(|layer| &layer["objects"]))})
    });
}

#[test]
fn ldtk_projects() {
    check("ldtk", |entry, _| {
        let levels = each(&entry["levels"]).map(|level| json!({"name": level["name"], "size": level["size_px"]}));
        let layers = each(&entry["levels"]).flat_map(|level| {
            each(&level["int_grid_layers"]).map(|layer| {
                json!({"level": level["name"], "name": layer["name"], "values": layer["counts"], "grid_size": layer["grid_size"],
                       "cells": sum(layer["counts"].as_object().unwrap().values())})
            })
        });
        json!({"levels": levels.collect::<Value>(), "layers": layers.collect::<Value>()})
    });
}

#[test]
fn vox_files() {
    check("vox", |entry, _| {
        let models = each(&entry["model_sizes"]).zip(each(&entry["model_voxels"]));
        let instances = vec![json!({}); entry["shape_instances"].as_u64().unwrap_or(1) as usize];
        json!({"version": entry["version"], "models": entry["models"], "voxels_stored": entry["voxels_stored"], "instances": instances,
               "model_list": models.map(|(size, voxels)| json!({"size": size, "voxels": voxels})).collect::<Value>()})
    });
}

#[test]
fn meshes() {
    check("mesh", |entry, got| {
        // A fan overstates the area of a concave face, so the reference gives the true one too.
        let area = entry.get("polygon_area").unwrap_or(&entry["surface_area"]).as_f64().unwrap();
        // An f32 at 8,000 is exact to a thousandth, and the file with those faces is out there.
        let tolerance = if entry.get("polygon_area").is_some() { 2e-3 } else { 1e-4 };
        assert!((got["area"].as_f64().unwrap() / area - 1.0).abs() < tolerance, "{} for {entry}", got["area"]);
        json!({"triangles": entry["triangles"], "min": entry["bbox"]["min"], "max": entry["bbox"]["max"]})
    });
}

#[test]
fn block_models_and_tables() {
    check("blocks", |entry, got| match entry["kind"].as_str().unwrap() {
        "table" => {
            let blocks = || each(&got["block_list"]);
            assert_eq!(blocks().filter(|block| block["states"] != 1).count(), entry["blocks_with_state_list"]);
            assert_eq!(
                blocks().filter_map(|block| block["most_boxes"].as_u64()).max(),
                entry["max_boxes_in_a_shape"].as_u64()
            );
            ["blocks", "shapes", "boxes", "box_layout"].map(|key| (key, entry[key].clone())).into_iter().collect()
        }
        "blockstate" => {
            let states: std::collections::BTreeSet<_> = each(&got["parts"])
                .flat_map(|part| each(&part["other_names"]).chain([&part["name"]]))
                .filter_map(|name| name.as_str().filter(|name| name.contains('=')))
                .collect();
            assert_eq!(states.len(), entry["entries"]);
            json!({"format": "block model"})
        }
        _ => {
            let mut wanted = json!({"parts": vec![json!({}); entry["elements"].as_u64().unwrap() as usize]});
            // The reference's box is in sixteenths, and ignores rotation.
            for key in ["min", "max"].into_iter().filter(|_| entry["rotated_elements"] == 0) {
                wanted[key] = each(&entry["bbox"][key]).map(|sixteenths| sixteenths.as_f64().unwrap() / 16.0).collect();
            }
            wanted
        }
    });
}

#[cfg(feature = "fbx")]
#[test]
fn fbx_files_match_the_obj_exports_beside_them() {
    let Some(levels) = real_levels() else { return };
    for (fbx, obj, metres) in [
        ("blender_282_suzanne_7400_binary", "blender_282_suzanne", 1.0),
        ("maya_pivots_7500_ascii", "maya_pivots", 0.01),
    ] {
        let facts =
            |name: String| jostle("inspect", &levels.join("mesh/ufbx").join(name), &["--json"]).ok().lines().remove(0);
        let (got, wanted) = (facts(format!("{fbx}.fbx")), facts(format!("{obj}.obj")));
        assert_eq!(got["triangles"], wanted["triangles"]);
        let ratio = got["area"].as_f64().unwrap() / wanted["area"].as_f64().unwrap() / (metres * metres);
        assert!((ratio - 1.0).abs() < 1e-3, "{fbx}: {ratio}");
    }
}
