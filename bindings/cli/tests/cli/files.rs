//! Level and model files, in scenes and on the command line.

use serde_json::{Value, json};

use crate::drawing::parse;
use crate::{Folder, assert_holds, jostle, repository, run};

/// Two unit cubes, `low` at the origin and `high` at (3, 2, 0).
fn two_cubes() -> String {
    let cube = |name, x, y| {
        let corners = (0..8).map(|i| format!("v {} {} {}\n", x + (i & 1), y + (i >> 1 & 1), i >> 2));
        let faces = [[1, 3, 4, 2], [5, 6, 8, 7], [1, 2, 6, 5], [3, 7, 8, 4], [1, 5, 7, 3], [2, 4, 8, 6]];
        let faces = faces.map(|[a, b, c, d]| format!("f {} {} {} {}\n", a - 9, b - 9, c - 9, d - 9));
        format!("o {name}\n{}{}", corners.collect::<String>(), faces.concat())
    };
    cube("low", 0, 0) + &cube("high", 3, 2)
}

/// A tower of three voxels, with one beside its foot.
fn tower() -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let voxels = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 2, 7, 1, 0, 0, 1];
    let size = [&b"SIZE"[..], &words(&[12, 0, 2, 1, 3])].concat();
    let chunks = [&size[..], b"XYZI", &words(&[20, 0, 4]), &voxels].concat();
    [&b"VOX "[..], &words(&[150]), b"MAIN", &words(&[0, chunks.len() as u32]), &chunks].concat()
}

fn inspect(file: &std::path::Path, options: &[&str]) -> Value {
    parse(&jostle("draw", file, options).ok().stdout);
    jostle("inspect", file, &[&["--json"], options].concat()).ok().lines().remove(0)
}

#[test]
fn a_model_collides_whole_or_by_part_as_a_surface_a_hull_or_pieces() {
    let folder = Folder::new();
    let file = folder.write("my models/cubes.OBJ", two_cubes());
    let path = "my models\\cubes.OBJ";
    let cases = [
        (json!(path), json!(["m", null, "m"])),
        (json!({"file": path, "part": "high"}), json!([null, null, "m"])),
        (json!({"file": path, "as": "hull"}), json!(["m", "m", "m"])),
        (json!({"file": path, "as": "pieces"}), json!(["m", null, "m.1"])),
    ];
    for (mesh, wanted) in cases {
        let script = [0.5, 2.0, 3.5].map(|x| json!({"ray": {"from": [x, 9, 0.4], "dir": [0, -1, 0]}}));
        let bodies = json!([{"name": "m", "colliders": [{"shape": {"mesh": mesh}, "response": "solid"}]}]);
        let lines = folder.run(json!({"dim": 3, "bodies": bodies, "script": script})).ok().lines();
        assert_eq!(lines.iter().map(|line| line["hit"]["collider"].clone()).collect::<Value>(), wanted, "{mesh}");
    }
    assert_holds(
        inspect(&file, &["--as", "pieces"]),
        json!({"triangles": 24, "area": 12, "max": [4, 3, 1], "pieces": 2}),
    );
    assert_holds(inspect(&file, &["--part", "high"]), json!({"triangles": 12, "min": [3, 2, 0]}));
    jostle("draw", &file, &["--part", "middle"]).refused(&["cubes.OBJ", "middle"]);
}

#[test]
fn a_vox_file_is_terrain_in_3d_and_a_slice_of_it_in_2d() {
    let folder = Folder::new();
    let facts = inspect(&folder.write("tower.vox", tower()), &[]);
    assert_holds(facts.clone(), json!({"models": 1, "voxels_stored": 4}));
    let [x, y, z] = [0, 1, 2].map(|axis| facts["min_cell"][axis].as_f64().unwrap());
    let wanted = json!([{"hit": {"distance": 20.0 - 2.0 * (y + 3.0) - 1.0, "terrain": "t", "kind": "7"}}]);

    let terrain = json!({"name": "t", "file": "tower.vox", "cell": [1, 2, 1], "origin": [0, 1, 0]});
    let ray = json!({"ray": {"from": [x + 0.5, 20, z + 0.5], "dir": [0, -1, 0], "details": true}});
    assert_holds(folder.run(json!({"dim": 3, "terrains": [terrain], "script": [ray]})).ok().lines(), wanted.clone());

    let terrain = json!({"name": "t", "file": "tower.vox", "cell": [1, 2], "origin": [0, 1], "slice": {"z": z as i32}});
    let ray = json!({"ray": {"from": [x + 0.5, 20], "dir": [0, -1], "details": true}});
    assert_holds(folder.run(json!({"dim": 2, "terrains": [terrain], "script": [ray]})).ok().lines(), wanted);
    folder.run(json!({"dim": 2, "terrains": [{"file": "tower.vox"}]})).refused(&["terrains[0]", "`slice`"]);
}

#[test]
fn a_block_table_gives_a_terrain_its_blocks() {
    let folder = Folder::new();
    let table = json!({"blocks": {"stone": 1, "snow": [0, 2]}, "shapes": {"0": [], "1": [[0, 0, 0, 1, 1, 1]], "2": [[0, 0, 0, 1, 0.25, 1]]}});
    let states = json!([{"boxes": []}, {"boxes": [[0, 0, 0, 1, 0.25, 1]]}]);
    assert_holds(
        inspect(&folder.write("table.json", table.to_string()), &["--block", "snow"]),
        json!({"states": states}),
    );
    let terrain = json!({"blocks": "table.json", "fill": [{"kind": "snow", "from": [0, 0, 0], "state": {"index": 1}}]});
    let script = json!([{"ray": {"from": [0.5, 1, 0.5], "dir": [0, -1, 0]}}]);
    let lines = folder.run(json!({"dim": 3, "terrains": [terrain], "script": script})).ok().lines();
    assert_holds(lines, json!([{"hit": {"distance": 0.75}}]));
}

#[test]
fn options_say_what_is_solid_in_a_level() {
    let cave = repository("examples/scenes/cave.tmx");
    let kinds = |options: &[&str]| {
        let facts = inspect(&cave, options);
        let kinds = facts["kinds"].as_array().unwrap().iter();
        kinds.map(|kind| format!("{} {}", kind["response"], kind["name"]).replace('"', "")).collect::<Vec<_>>()
    };
    assert_eq!(kinds(&[]), ["solid plank", "solid rock", "solid spikes", "solid water"]);
    assert_eq!(kinds(&["--solid", "layer=Ground&class=rock", "--trigger", "tile=4"]), ["solid rock", "trigger water"]);
    assert_eq!(kinds(&["--ignore", "class=rock", "--ignore", "name=water"]), ["solid plank", "solid spikes"]);
    assert!(jostle("inspect", &cave, &["--solid", "layer=Walls"]).ok().stderr.contains("\"Walls\""));
}

#[test]
fn a_level_names_its_objects_and_stands_as_walls_in_3d() {
    let cave = repository("examples/scenes/cave.tmx");
    let terrain = json!({"name": "cave", "file": cave, "origin": [1000, 0]});
    let script = json!([{"point": {"at": [1328, 78], "triggers": true}}]);
    assert_holds(
        run(json!({"dim": 2, "terrains": [terrain], "script": script})).ok().lines(),
        json!([{"colliders": ["cave/coin#2"]}]),
    );

    let terrain = json!({"name": "cave", "file": cave, "height": 40});
    let script = [20, 41].map(|y| json!({"ray": {"from": [100, y, 88], "dir": [-1, 0, 0]}}));
    let lines = run(json!({"dim": 3, "terrains": [terrain], "script": script})).ok().lines();
    assert_holds(lines, json!([{"hit": {"distance": 84, "cell": [0, 0, 5]}}, {"hit": null}]));
}

#[test]
fn the_layers_of_one_file_share_its_name() {
    let layer = |name, data| json!({"type": "tilelayer", "name": name, "width": 2, "height": 1, "data": data});
    let map = json!({"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "tilecount": 1}],
        "layers": [layer("Floor", [1, 0]), layer("Doors", [0, 1])]});
    let folder = Folder::new();
    folder.write("map.tmj", map.to_string());
    let row = json!({"ray_all": {"from": [-5, 4], "dir": [1, 0]}});
    let script = json!([row, {"set": {"terrain": "map/Doors", "enabled": false}}, row]);
    let terrain = json!({"name": "map", "file": "map.tmj", "solid": [{}]});
    let [floor, doors] = ["Floor", "Doors"].map(|layer| json!({"terrain": "map", "layer": layer}));
    let lines = folder.run(json!({"dim": 2, "terrains": [terrain], "script": script})).ok().lines();
    assert_holds(lines, json!([{"hits": [floor, doors]}, {"hits": [floor]}]));
}

#[test]
fn a_fault_in_a_registry_is_not_taken_for_one_in_a_scene() {
    let folder = Folder::new();
    let registry = folder.write("blocks.json", r#"{"$version": 1, "stone": {"opacty": 3}}"#);
    jostle("inspect", &registry, &[]).refused(&["blocks.json", "stone", "opacty"]);
    jostle("inspect", &folder.write("scene.json", r#"{"settings": {}}"#), &[]).refused(&["dim"]);
}
