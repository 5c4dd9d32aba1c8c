//! `--conventions` and the options that go with it, on the command line and in scenes.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, jostle, real_levels};

const MAP: &str = r#"<map width="2" height="2" tilewidth="16" tileheight="16"><tileset firstgid="3" source="SET.tsx"/>
    <layer name="Ground" width="2" height="2"><data>0,0,3,4</data></layer></map>"#;
const TILESET: &str = r#"<tileset name="set" tilewidth="16" tileheight="16"><tile id="1" type="Rung"/></tileset>"#;

fn level_folder() -> Folder {
    let folder = Folder::new();
    folder.write("set.tsx", TILESET);
    folder.write("map-0-0.tmx", MAP);
    folder.write("map-1-0.tmx", MAP);
    folder.write("all.world", r#"{"patterns": [{"regexp": "map-(\\d)-(\\d)", "multiplierX": 32}]}"#);
    folder.write(
        "p.tiled-project",
        r#"{"propertyTypes": [{"name": "Rung", "members": [{"name": "ladder", "value": true}]}]}"#,
    );
    folder
}

#[test]
fn one_word_makes_a_level_playable_in_metres_with_y_up() {
    let folder = level_folder();
    let terrain =
        json!({"file": "all.world", "conventions": true, "project": "p.tiled-project", "y_up": true, "scale": 0.0625});
    let script = [2.5, 3.5].map(|x| json!({"ray": {"from": [x, 0], "dir": [0, -1]}}));
    let lines = folder.run(json!({"dim": 2, "terrains": [terrain], "script": script})).ok().lines();
    assert_holds(lines, json!([{"hit": {"point": [2.5, -1], "cell": [2, -2]}}, {"hit": null}]));

    let terrain = json!({"file": "map-0-0.tmx", "rules": [{"select": {"tileset": "set", "tile": 1}, "role": "solid"}]});
    let script = json!([{"ray": {"from": [0, 24], "dir": [1, 0]}}]);
    assert_holds(
        folder.run(json!({"dim": 2, "terrains": [terrain], "script": script})).ok().lines(),
        json!([{"hit": {"distance": 16}}]),
    );

    let options = ["--json", "--conventions", "--one-way", "tileset=set&tile=1"];
    let facts = jostle("inspect", &folder.0.join("MAP-0-0.tmx"), &options).ok().lines();
    assert_holds(facts[0]["choices"][0].clone(), json!({"name": "Ground", "counts": {"solid": 1, "one_way": 1}}));
}

#[test]
fn a_models_marked_pieces_turn_with_their_collider() {
    let folder = Folder::new();
    let node =
        |key: &str, x| json!({"translation": [x, 0, 0], "extensions": {"OMI_physics_body": {key: {"shape": 0}}}});
    let shapes = json!({"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [2, 1, 1]}}]}});
    let file =
        json!({"asset": {"version": "2.0"}, "nodes": [node("collider", 3), node("trigger", 6)], "extensions": shapes});
    let facts = jostle("inspect", &folder.write("a.gltf", file.to_string()), &["--json", "--conventions"]).ok().lines();
    assert_holds(facts, json!([{"max": [4, 0.5, 0.5], "choices": [{"role": "convex"}, {"role": "trigger"}]}]));

    let half = 0.5_f64.sqrt();
    let collider = json!({"shape": {"mesh": {"file": "a.gltf", "conventions": true}}, "response": "solid", "rotation": [0, 0, half, half]});
    let script =
        [false, true].map(|triggers| json!({"ray": {"from": [0, 10, 0], "dir": [0, -1, 0], "triggers": triggers}}));
    let lines = folder.run(json!({"dim": 3, "bodies": [{"colliders": [collider]}], "script": script})).ok().lines();
    assert_holds(lines, json!([{"hit": {"distance": 6}}, {"hit": {"distance": 3}}]));
}

#[test]
fn a_file_is_blamed_for_its_own_fault() {
    let folder = level_folder();
    let comma = folder.write("map.json", "{\"version\": \"1.10\",\n\"layers\": [],\n}");
    jostle("inspect", &comma, &[]).refused(&["line 3", "trailing comma"]);
    jostle("inspect", &folder.0.join("p.tiled-project"), &[]).refused(&["Tiled project"]);
    jostle("inspect", &folder.write("package.json", r#"{"name": "x"}"#), &[]).refused(&["not a scene", "nor a Tiled"]);
    jostle("inspect", &folder.write("scene.json", r#"{"dim": 2}"#), &["--conventions"])
        .refused(&["\"conventions\": true"]);
}

#[test]
fn a_registry_reads_however_it_was_saved() {
    let folder = Folder::new();
    let text = "\u{feff}{\"cœur\": {\"id\": 7.0, \"renderType\": 6e0}}";
    let file = folder.write("blocks.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_holds(
        jostle("inspect", &file, &["--json"]).ok().lines()[0]["block_list"][1].clone(),
        json!({"name": "cœur", "id": 7}),
    );
    let terrain = json!({"blocks": "blocks.json", "fill": [{"kind": "cœur", "from": [0, 0, 0]}]});
    let script = json!([{"ray": {"from": [0.5, 1, 0.5], "dir": [0, -1, 0]}}]);
    assert_holds(
        folder.run(json!({"dim": 3, "terrains": [terrain], "script": script})).ok().lines(),
        json!([{"hit": {"distance": 0.5}}]),
    );
}

#[test]
fn real_levels_have_their_ground_solid_and_their_backdrop_not() {
    let Some(levels) = real_levels() else { return };
    let cases = [
        ("tiled/arcade/map_with_ladders.json", "Platforms", "Background"),
        ("tiled/bevy_ecs_tiled/demo_platformer/demo.tmx", "Terrain", "Objects"),
        ("tiled/excalibur/orthogonal/orthogonal.tmx", "Solid", "Ground"),
        ("tiled/sticker-knight/sandbox.tmx", "ground", "castle"),
        ("ldtk/haxe-api/sample.ldtk", "Collisions", "Cavern_background"),
        ("ldtk/samples/Typical_TopDown_example.ldtk", "Collisions", "Default_floor"),
    ];
    for (file, ground, backdrop) in cases {
        let facts = jostle("inspect", &levels.join(file), &["--json", "--conventions"]).ok().lines().remove(0);
        let solids = |name: &str| {
            let layer = facts["choices"].as_array().unwrap().iter().find(|choice| choice["name"] == name).unwrap();
            layer["counts"].get("solid").and_then(Value::as_u64)
        };
        assert!(solids(ground) > Some(10) && solids(backdrop).is_none(), "{file}: {}", facts["choices"]);
    }
}
