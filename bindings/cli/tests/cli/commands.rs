//! What each command of a script does and prints.

use serde_json::{Value, json};

use crate::{assert_holds, jostle, repository, run};

fn ball(name: &str, position: [f32; 2]) -> Value {
    json!({"name": name, "position": position, "mass": 1, "colliders": [{"shape": {"ball": 1}, "response": "solid"}]})
}

fn floor() -> Value {
    json!({"name": "map", "kinds": {"rock": {"response": "solid"}, "water": {"response": "trigger", "layer": 2}},
           "fill": [{"kind": "rock", "from": [-9, -1], "to": [9, -1]}]})
}

fn play(bodies: Value, script: Value) -> Vec<Value> {
    run(json!({"dim": 2, "terrains": [floor()], "bodies": bodies, "script": script})).ok().lines()
}

#[test]
fn a_version_1_scene_still_plays() {
    let lines = jostle("run", &repository("bindings/cli/tests/scenes/version-1.json"), &[]).ok().lines();
    assert_holds(lines, crate::read_json(&repository("bindings/cli/tests/scenes/version-1.expected.json")));
}

#[test]
fn colliders_are_named_after_their_body_and_an_exit_names_the_removed() {
    let part = json!({"shape": {"ball": 1}});
    let cow =
        json!({"name": "cow", "position": [0, 5], "colliders": [part, {"name": "tail", "shape": {"ball": 1}}, part]});
    let script = json!([{"overlap": {"shape": {"ball": 1}, "at": [0, 5], "triggers": true}}, {"step": {"events": false}},
        {"remove": "cow"}, {"insert": {"name": "cow", "position": [50, 5]}}, {"step": {}}]);
    let lines = play(json!([cow, {"position": [0, 5], "colliders": [part]}]), script);
    assert_eq!(lines[0], json!({"colliders": ["cow", "tail", "cow.2", "#1"], "cells": []}));
    assert_eq!(lines[1].get("events"), None);
    let exits = ["cow", "tail", "cow.2"].map(|other| json!({"phase": "exit", "self": "#1", "other": other}));
    assert_holds(lines[2].clone(), json!({"step": 2, "bodies": {"cow": {"position": [50, 5]}}, "events": exits}));
}

#[test]
fn an_exit_names_a_removed_terrain_and_its_kind() {
    let script = json!([{"step": {"print": "none"}}, {"remove_terrain": "map"}, {"step": {}}]);
    let exit = json!({"phase": "exit", "terrain": "map", "cell": [0, -1], "kind": "rock"});
    assert_holds(play(json!([ball("a", [0.5, 1.0])]), script), json!([{"events": [exit]}]));
}

#[test]
fn a_restored_scene_prints_what_it_printed_before() {
    let later = [
        json!({"remove": "a"}),
        json!({"insert": ball("c", [0.0, 1.5])}),
        json!({"step": {"count": 3}}),
        json!({"hash": {}}),
    ];
    let script = [&[json!({"step": {}}), json!({"save": "slot"})][..], &later, &[json!({"restore": "slot"})], &later];
    let lines = play(json!([ball("a", [0.0, 1.0]), ball("b", [1.0, 1.0])]), script.concat().into());
    assert_eq!(lines.len(), 9);
    assert_eq!(lines[1..5], lines[5..]);
}

#[test]
fn queries_take_their_filters() {
    let down = |more: Value| {
        let mut ray = json!({"from": [0.5, 9], "dir": [0, -3]});
        ray.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        ray
    };
    let script = json!([
        {"fill": {"terrain": "map", "kind": "water", "from": [0, 7]}},
        {"ray": down(json!({}))},
        {"ray": down(json!({"max": 3}))},
        {"ray": down(json!({"triggers": true, "details": true}))},
        {"ray": down(json!({"triggers": true, "mask": 1, "exclude": ["a"]}))},
        {"ray": down(json!({"from": [0.5, 4]}))},
        {"ray": down(json!({"from": [0.5, 4], "skip_inside": true}))},
        {"ray_all": down(json!({}))},
        {"cast": {"shape": {"box": [4, 1]}, "rotation": std::f32::consts::FRAC_PI_2, "from": [5, 9], "dir": [0, -1]}},
        {"point": {"at": [0.5, 7.5], "triggers": true}},
        {"nearest": {"at": [3.5, 4]}},
    ]);
    assert_holds(
        play(json!([ball("a", [0.5, 4.0])]), script),
        json!([
            {"hit": {"distance": 4, "point": [0.5, 5], "normal": [0, 1], "collider": "a", "inside": false}},
            {"hit": null},
            {"hit": {"distance": 1, "terrain": "map", "cell": [0, 7], "kind": "water", "face": [0, 1]}},
            {"hit": {"distance": 9, "cell": [0, -1]}},
            {"hit": {"distance": 0, "inside": true}},
            {"hit": {"distance": 4}},
            {"hits": [{"collider": "a"}, {"terrain": "map"}]},
            {"hit": {"distance": 7}},
            {"colliders": [], "cells": [{"terrain": "map", "cell": [0, 7]}]},
            {"hit": {"distance": 2, "collider": "a"}},
        ]),
    );
}

#[test]
fn a_character_moves_at_once_and_a_dry_run_moves_nothing() {
    let hero = json!({"name": "hero", "position": [0, 3.5], "mass": 1, "character": {},
                      "colliders": [{"shape": {"box": [1, 2]}, "response": "solid"}]});
    let plank = json!({"name": "plank", "position": [0, 2],
                       "colliders": [{"shape": {"box": [4, 0.2]}, "response": "solid", "one_way": [0, 1]}]});
    let script = json!([
        {"dry_run": {"body": "hero", "deltas": [[3, 0], [0, -9]]}},
        {"move_character": {"body": "hero", "delta": [0, -9]}},
        {"drop_through": "hero"},
        {"set": {"body": "hero", "velocity": [0, -9]}},
        {"step": {"dt": 0.1, "count": 5, "print": "last"}},
        {"set": {"body": "hero", "mass": null, "character": null}},
        {"get": "hero"},
    ]);
    let lines = play(json!([hero, plank]), script);
    assert_eq!(lines[3]["body"].get("grounded"), None);
    assert_holds(
        lines,
        json!([
            {"position": [3, 1], "grounded": true, "ground": {"terrain": "map"}},
            {"position": [0, 3.1], "grounded": true, "ground": {"collider": "plank", "normal": [0, 1]}},
            {"step": 5, "bodies": {"hero": {"position": [0, 1], "grounded": true}}},
            {"body": {"position": [0, 1], "velocity": [0, -9]}},
        ]),
    );
}

#[test]
fn move_to_sweeps_where_set_teleports() {
    let sword = json!({"name": "sword", "position": [-5, 5], "colliders": [{"shape": {"ball": 1}, "swept": true}]});
    let script = json!([{"set": {"body": "sword", "position": [5, 5]}}, {"step": {"dt": 1}},
        {"move_to": {"body": "sword", "position": [-5, 5]}}, {"step": {"dt": 1}}, {"contacts": "mob"}]);
    let enter = json!({"phase": "enter", "fraction": 0.3});
    assert_holds(
        play(json!([sword, ball("mob", [0.0, 5.0])]), script),
        json!([{"events": []}, {"events": [enter, enter]}, {"contacts": [{"self": "mob", "other": "sword"}]}]),
    );
}

#[test]
fn cells_load_unload_and_follow_the_origin() {
    let ray = json!({"ray": {"from": [0.5, 0.5], "dir": [1, 0]}});
    let script = json!([
        {"load": {"terrain": "map", "from": [0, 0], "to": [5, 0], "runs": [[null, 4], ["rock", 1], [1, 1]]}}, ray,
        {"set": {"terrain": "map", "unloaded": "blocks"}}, {"unload": {"terrain": "map", "from": [3, 0]}}, ray,
        {"shift_origin": [1, 0]}, ray,
        {"clear": {}}, ray,
    ]);
    assert_holds(
        play(json!([]), script),
        json!([{"hit": {"distance": 3.5}}, {"hit": {"cell": [3, 0], "unloaded": true}}, {"hit": {"distance": 1.5}}, {"hit": null}]),
    );
}

#[test]
fn scattered_bodies_start_in_free_places() {
    let scatter = json!({"bodies": [ball("b", [0.0; 2])], "count": 20, "from": [-8, -1], "to": [8, 12], "room": 1.01});
    let lines = play(json!([]), json!([{"scatter": scatter}, {"step": {}}]));
    assert_eq!(lines[0]["bodies"].as_object().unwrap().len(), 20);
    assert!(lines[0]["bodies"].get("b-19").is_some());
    assert_eq!(lines[0]["events"], json!([]));
}

#[test]
fn a_walker_is_held_by_a_fence_until_it_is_dug() {
    let blocks = json!({"name": "blocks", "blocks": {"stone": {}, "fence": {"renderType": "fence"}}, "fill": [
        {"kind": "stone", "from": [0, -1, -2], "to": [20, -1, 2]}, {"kind": "fence", "from": [3, 0, -2], "to": [3, 0, 2]}]});
    let second = json!({"step": {"dt": 0.02, "count": 50, "print": "last", "events": false}});
    let script = json!([
        {"insert_walker": {"name": "player", "position": [0.5, 0, 0.5]}},
        {"walk": {"body": "player", "movement": [0, 1], "facing": [1, 0, 0]}}, second,
        {"edit_block": {"terrain": "blocks", "do": "place", "cell": [2, 0, 0], "kind": "stone"}},
        {"save": "s"}, {"restore": "s"},
        {"edit_block": {"terrain": "blocks", "do": "dig", "cell": [3, 0, 0]}}, second,
    ]);
    let ran = run(json!({"dim": 3, "terrains": [blocks], "script": script}));
    let lines = ran.lines();
    assert_holds(lines[0]["bodies"]["player"].clone(), json!({"position": [3.075, 0, 0.5], "grounded": true}));
    assert_eq!((ran.status, lines[1]["error"].is_string()), (1, true), "the player is in the way");
    assert!(lines[2]["bodies"]["player"]["position"][0].as_f64().unwrap() > 6.0);
}
