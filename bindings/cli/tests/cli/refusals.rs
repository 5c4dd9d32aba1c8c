//! Bad scenes end with status 2, and bad commands with status 1.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::{Folder, JOSTLE, jostle, run};

#[test]
fn bad_syntax_types_keys_and_worlds_name_the_file_the_place_and_the_cause() {
    let collider = |keys: &str| {
        format!(r#"{{"dim": 2, "bodies": [{{}}, {{"colliders": [{{"shape": {{"ball": 1}}}}, {keys}]}}]}}"#)
    };
    let command = |command: &str| format!(r#"{{"dim": 3, "script": [{{"hash": {{}}}}, {command}]}}"#);
    let terrain = |keys: &str| format!(r#"{{"dim": 2, "terrains": [{{"name": "t", {keys}}}]}}"#);
    let cases: &[(String, &[&str])] = &[
        (String::new(), &["not valid JSON"]),
        ("{\"dim\": 2,\n \"bodies\": [,]}".into(), &["scene.json:2:13", "not valid JSON"]),
        (r#"{"dim": 2} {}"#.into(), &["trailing"]),
        ("[2]".into(), &["expected an object"]),
        ("{}".into(), &["`dim`"]),
        (r#"{"dim": 4}"#.into(), &["dim", "2 or 3, got 4"]),
        (r#"{"version": 2, "dim": 2, "novelty": 1}"#.into(), &["version 1, got 2"]),
        (r#"{"dim": 2, "body": []}"#.into(), &["unknown field `body`", "`bodies`"]),
        (r#"{"dim": 2, "settings": [6, 0.1, "mutual"]}"#.into(), &["settings", "expected an object"]),
        (r#"{"dim": 2, "settings": {"iterations": 33}}"#.into(), &["settings", "33"]),
        (r#"{"dim": 2, "bodies": [{"position": [1, 2, 3]}]}"#.into(), &["bodies[0].position", "2 numbers"]),
        (r#"{"dim": 2, "bodies": [{"mass": 1, "mass": 2}]}"#.into(), &["duplicate field `mass`"]),
        (r#"{"dim": 2, "bodies": [{"name": "a"}, {"name": "a"}]}"#.into(), &["bodies[1]", "already", "\"a\""]),
        (collider("{}"), &["bodies[1].colliders[1]", "`shape`"]),
        (collider(r#"{"shape": {"ball": -1}}"#), &["bodies[1].colliders[1]", "radius", "-1"]),
        (collider(r#"{"shape": {"ball": 1e39}}"#), &["bodies[1].colliders[1]"]),
        (collider(r#"{"shape": {"ball": 1, "box": [1, 1]}}"#), &["colliders[1].shape", "one key"]),
        (collider(r#"{"shape": {}}"#), &["colliders[1].shape"]),
        (collider(r#"{"shape": {"mesh": "a.obj"}}"#), &["colliders[1].shape", "3D"]),
        (collider(r#"{"shape": {"ball": 1}, "response": "hard"}"#), &["response", "`hard`", "`solid`"]),
        (collider(r#"{"shape": {"ball": 1}, "response": 1}"#), &["response"]),
        (command(r#"{"stpe": {}}"#), &["script[1]", "`stpe`", "`step`"]),
        (command(r#""step""#), &["script[1]", "expected an object"]),
        (command(r#"{"step": {"dt": "1"}}"#), &["script[1].step.dt", "a number"]),
        (command(r#"{"ray": {"from": [0, 0, 0]}}"#), &["script[1].ray", "`dir`"]),
        (command(r#"{"set": {"body": "a", "layer": 1}}"#), &["script[1].set", "`layer`"]),
        (command(r#"{"set": {"body": "a", "rotation": 1}}"#), &["script[1].set", "rotation", "4 numbers"]),
        (command(r#"{"set": {"mass": 1}}"#), &["script[1].set", "`body`"]),
        (command(r#"{"fill": {"terrain": "t", "from": [0, 0, 0]}}"#), &["script[1].fill", "`kind`"]),
        (terrain(r#""kinds": {"k": {}}"#), &["terrains[0].kinds.k", "`response`"]),
        (terrain(r#""kinds": {"k": {"response": "solid"}, "k": {"response": "solid"}}"#), &["duplicate key `k`"]),
        (terrain(r#""fill": [{"kind": "k", "from": [0, 0]}]"#), &["terrains[0].fill[0]", "\"k\""]),
        (terrain(r#""fill": [{"kind": null, "from": [0, 0], "to": [9999999, 9999999]}]"#), &["fill[0]", "at most"]),
        (terrain(r#""file": "gone.tmx""#), &["terrains[0].file", "gone.tmx"]),
        (terrain(r#""file": ".""#), &["terrains[0].file", "not a plain file"]),
        (terrain(r#""solid": []"#), &["terrains[0].solid", "Tiled or LDtk"]),
        (
            command(&format!(r#"{{"set": {{"body": {}{}}}}}"#, "[".repeat(100_000), "]".repeat(100_000))),
            &["recursion limit"],
        ),
        (format!(r#"{{"dim": 2, "bodies": [{}{{}}]}}"#, "{},".repeat(1 << 22)), &["objects", "at most"]),
    ];
    for (scene, words) in cases {
        run(scene).refused(&[&["scene.json"], *words].concat());
    }
}

#[test]
fn a_refused_command_prints_an_error_changes_nothing_and_the_script_goes_on() {
    let ball = json!({"shape": {"ball": 1}, "response": "solid"});
    let commands = [
        (json!({"step": {"dt": -1, "count": 3}}), "-1"),
        (json!({"step": {"count": 1_000_001}}), "at most"),
        (json!({"remove": "ghost"}), "no body named \"ghost\""),
        (json!({"set": {"body": "a", "position": [5, 5], "mass": -2}}), "mass"),
        (json!({"set": {"body": "a", "velocity": [5, 5], "scale": [1, 2]}}), "scale"),
        (json!({"set": {"collider": "a", "mask": 2, "layer": 0}}), "layer"),
        (json!({"insert": {"name": "a"}}), "already"),
        (json!({"insert": {"name": "b", "colliders": [{"name": "a", "shape": {"ball": 1}}]}}), "already"),
        (json!({"insert": {"name": "b", "colliders": [ball, {"shape": {"box": [0, 1]}}]}}), "colliders[1]"),
        (json!({"insert_terrain": {"name": "u", "fill": [{"kind": "lava", "from": [0, 0]}]}}), "lava"),
        (json!({"fill": {"terrain": "t", "kind": 3, "from": [0, 0]}}), "no kind 3"),
        (json!({"load": {"terrain": "t", "from": [0, 0], "to": [1, 1], "runs": [[null, 3]]}}), "4 cells, got 3"),
        (
            json!({"scatter": {"bodies": [{"colliders": [ball]}], "count": 99, "from": [0, 0], "to": [5, 5], "room": 1}}),
            "room",
        ),
        (json!({"ray": {"from": [0, 0], "dir": [0, 0]}}), "direction"),
        (json!({"move_character": {"body": "a", "delta": [1, 0]}}), "character"),
        (json!({"insert_walker": {"name": "w", "position": [0, 0]}}), "3D"),
        (json!({"restore": "never"}), "\"never\""),
        (json!({"restore": {"snapshot": "AAAA"}}), "snapshot"),
    ];
    let hash = json!({"hash": {}});
    let script: Vec<_> = [&hash].into_iter().chain(commands.iter().flat_map(|(command, _)| [command, &hash])).collect();
    let bodies = json!([{"name": "a", "mass": 1, "colliders": [ball]}]);
    let ran = run(json!({"dim": 2, "terrains": [{"name": "t"}], "bodies": bodies, "script": script}));
    let lines = ran.lines();
    assert_eq!((ran.status, lines.len()), (1, script.len()), "{}{}", ran.stdout, ran.stderr);
    for (index, (command, word)) in commands.iter().enumerate() {
        let error = lines[2 * index + 1]["error"].as_str().unwrap();
        assert!(error.contains(word) && error.starts_with(&format!("script[{}]", 2 * index + 1)), "{command}: {error}");
        assert_eq!(lines[2 * index + 2], lines[0], "{command}");
    }
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let scene = "{\n\"dim\": 2,\n\"bodies\": [{\"name\": \"é🐄\"}],\n\"script\": [{\"step\": {}}]\n}\n";
    let marked = format!("\u{feff}{}", scene.replace('\n', "\r\n"));
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let (folder, clean) = (Folder::new(), run(scene).ok().stdout);
    assert!(clean.contains("é🐄"));
    for bytes in [marked.into_bytes(), little, big] {
        assert_eq!(jostle("run", &folder.write("My Scene.JSON", bytes), &[]).ok().stdout, clean);
    }
}

#[test]
fn whole_numbers_may_have_a_point() {
    let scene = r#"{"dim": 2.0, "bodies": [{"name": "\"1.0", "position": [1.05, 2.0e1]}], "script": [{"step": {"count": 2.00}}]}"#;
    let lines = run(scene).ok().lines();
    assert_eq!((lines.len(), &lines[1]["bodies"]), (2, &json!({"\"1.0": {"position": [1.05, 20]}})));
}

#[test]
fn a_reader_that_stops_early_is_no_fault() {
    let folder = Folder::new();
    let scene = folder.write("long.json", r#"{"dim": 2, "script": [{"step": {"count": 1000000}}]}"#);
    let mut child =
        Command::new(JOSTLE).arg("run").arg(scene).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(first.starts_with(r#"{"step": 1,"#));
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn files_and_options_that_cannot_be_used_are_refused() {
    let folder = Folder::new();
    let scene = folder.write("scene.json", r#"{"dim": 2}"#);
    for command in ["run", "draw", "inspect"] {
        jostle(command, &folder.0.join("gone.json"), &[]).refused(&["gone.json"]);
    }
    jostle("inspect", &folder.write("a.png", [137, 80, 78, 71]), &[]).refused(&["a.png", "not a scene"]);
    jostle("inspect", &folder.write("a.tmx", "<map"), &[]).refused(&["a.tmx"]);
    jostle("inspect", &scene, &["--solid", "all"]).refused(&["--solid", "Tiled"]);
    jostle("inspect", &scene, &["--solid", "Walls"]).refused(&["layer=NAME"]);
    jostle("draw", &scene, &["-o", scene.to_str().unwrap()]).refused(&["overwrite"]);
    assert_eq!(std::fs::read_to_string(scene).unwrap(), r#"{"dim": 2}"#);
}
