//! The keys for shots, zones and frames.

use serde_json::{Value, json};

use crate::{assert_holds, run};

fn ball(name: &str, x: f32, collider: Value) -> Value {
    let mut keys = json!({"shape": {"ball": 0.25}});
    keys.as_object_mut().unwrap().extend(collider.as_object().unwrap().clone());
    json!({"name": name, "position": [x, 0.5], "colliders": [keys]})
}

fn row(kind: &str, from: i32, to: i32) -> Value {
    json!({"name": "map", "kinds": {kind: {"response": "trigger"}},
           "fill": [{"kind": kind, "from": [from, 0], "to": [to, 0]}]})
}

/// The Enters and Exits that a collider heard, each as its phase and the other's name or kind.
fn heard(lines: &[Value], collider: &str) -> Vec<String> {
    let events = lines.iter().filter_map(|line| line["events"].as_array()).flatten();
    let own = events.filter(|event| event["self"] == collider && event["phase"] != "stay");
    own.map(|event| format!("{} {}", event["phase"], event.get("other").unwrap_or(&event["kind"])).replace('"', ""))
        .collect()
}

#[test]
fn order_puts_colliders_and_cells_in_one_sequence() {
    for (order, expected) in [("creation", ["far", "near", "mist"]), ("time", ["near", "mist", "far"])] {
        let bodies =
            [ball("far", 8.0, json!({})), ball("near", 2.0, json!({})), ball("shot", 0.0, json!({"swept": true}))];
        let script = json!([{"set": {"body": "shot", "velocity": [10, 0]}}, {"step": {"dt": 1}}]);
        let scene = json!({"dim": 2, "settings": {"order": order}, "terrains": [row("mist", 4, 4)], "bodies": bodies,
                           "script": script});
        assert_eq!(heard(&run(scene).ok().lines(), "shot"), expected.map(|name| format!("enter {name}")));
    }
    run(json!({"dim": 2, "settings": {"order": "fraction"}})).refused(&["settings.order", "creation", "time"]);
}

#[test]
fn merge_hears_a_row_of_cells_once() {
    let script = json!([{"set": {"body": "climber", "velocity": [0.5, 0]}}, {"step": {"dt": 1, "count": 30}}]);
    let bodies = [ball("climber", 0.0, json!({"merge": true}))];
    let lines =
        run(json!({"dim": 2, "terrains": [row("ladder", 2, 11)], "bodies": bodies, "script": script})).ok().lines();
    assert_eq!(heard(&lines, "climber"), ["enter ladder", "exit ladder"]);
}

#[test]
fn interpolate_needs_its_setting_and_a_fraction() {
    let at = |fraction: f32| json!({"interpolate": {"body": "door", "fraction": fraction}});
    let script = json!([at(0.5), {"settings": {"interpolation": true}},
        {"move_to": {"body": "door", "position": [4, 0.5], "rotation": 1}}, {"step": {"print": "none"}}, at(0.25), at(2.0)]);
    let lines = run(json!({"dim": 2, "bodies": [ball("door", 0.0, json!({}))], "script": script})).lines();
    assert!(lines[0]["error"].as_str().unwrap().contains("interpolation"));
    assert_holds(lines[1].clone(), json!({"position": [1, 0.5], "rotation": 0.25}));
    assert!(lines[2]["error"].as_str().unwrap().contains("from 0 to 1"));
}

#[test]
fn a_rollback_slot_is_restored_only_while_its_level_is_kept() {
    let script = json!([{"keep_level": {}}, {"hash": {}}, {"save_rollback": "light"}, {"save": "whole"},
        {"remove_terrain": "map"}, {"restore": "whole"}, {"remove_terrain": "map"}, {"restore": "light"}, {"hash": {}},
        {"clear": {}}, {"restore": "light"}]);
    let lines = run(json!({"dim": 2, "terrains": [row("mist", 0, 9)], "script": script})).lines();
    assert_eq!(lines[0], lines[1]);
    assert!(lines[2]["error"].as_str().unwrap().contains("lacks"), "{}", lines[2]);
}

#[test]
fn ignore_names_bodies_that_come_before_or_after() {
    let bodies = [
        ball("before", 0.0, json!({})),
        ball("shot", 0.0, json!({"ignore": ["before", "after", "shot"]})),
        ball("after", 0.0, json!({})),
        ball("other", 0.0, json!({})),
    ];
    let script = json!([{"step": {}}, {"set": {"body": "shot", "mass": 2}},
        {"set": {"collider": "shot", "ignore": ["other", "before"]}}, {"step": {}}]);
    let lines = run(json!({"dim": 2, "bodies": bodies, "script": script})).ok().lines();
    assert_eq!(heard(&lines, "shot"), ["enter other", "enter after", "exit other"]);
    run(json!({"dim": 2, "bodies": [ball("shot", 0.0, json!({"ignore": ["nobody"]}))]}))
        .refused(&["bodies[0].colliders[0].ignore", "nobody"]);
}

#[test]
fn move_to_sweeps_a_collider_over_its_body() {
    let bodies = [ball("sword", 0.0, json!({"swept": true})), ball("goblin", 2.0, json!({}))];
    let script = json!([{"move_to": {"collider": "sword", "offset": [4, 0]}}, {"step": {"count": 2}}]);
    let lines = run(json!({"dim": 2, "bodies": bodies, "script": script})).ok().lines();
    assert_eq!(heard(&lines, "sword"), ["enter goblin", "exit goblin"]);
    run(json!({"dim": 2, "script": [{"move_to": {"collider": "sword", "position": [4, 0]}}]})).refused(&["offset"]);
}

#[test]
fn a_shot_that_stops_says_what_blocked_it() {
    let bodies = [
        ball("shooter", 0.0, json!({"response": "solid"})),
        ball("wall", 5.0, json!({"response": "solid"})),
        ball("shot", 0.0, json!({"stops": true, "ignore": ["shooter"]})),
    ];
    let script = json!([{"set": {"body": "shot", "velocity": [99, 0]}}, {"step": {"dt": 1, "details": true}}]);
    let lines = run(json!({"dim": 2, "bodies": bodies, "script": script})).ok().lines();
    assert_eq!(heard(&lines, "shot"), ["enter wall"]);
    assert_holds(lines[0]["bodies"]["shot"].clone(), json!({"position": [4.5, 0.5], "blocked": [-1, 0]}));
    assert!(lines[0]["bodies"]["wall"].get("blocked").is_none());
}

#[test]
fn a_raft_of_conveyors_carries_a_character_unless_it_floats() {
    for (floating, position) in [(false, [2.5, 1.25]), (true, [0.0, 1.25])] {
        let raft = json!({"name": "raft", "kinds": {"belt": {"response": "solid", "surface_velocity": [2, 0]}},
                          "fill": [{"kind": "belt", "from": [-5, 0], "to": [5, 0]}]});
        let character = json!({"floating": floating, "bodies_as_ground": true, "corner_correction": 0.1});
        let rider = json!({"name": "rider", "position": [0, 1.25], "mass": 1, "character": character,
                           "colliders": [{"shape": {"ball": 0.25}, "response": "solid"}]});
        let script = json!([{"step": {}}, {"move_to": {"terrain": "raft", "origin": [0.5, 0]}}, {"step": {"dt": 1}}]);
        let lines = run(json!({"dim": 2, "terrains": [raft], "bodies": [rider], "script": script})).ok().lines();
        assert_holds(lines[1]["bodies"]["rider"].clone(), json!({"position": position, "grounded": !floating}));
    }
}
