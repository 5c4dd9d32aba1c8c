//! The keys for room, filters, triangles, heightfields and single shapes.

use serde_json::{Value, json};

use crate::{assert_holds, run};

/// Level ground of two cells by one, of which the last triangle is a hole, under a one-way shelf.
fn yard(script: Value) -> Value {
    let ground = json!({"heightfield": {"columns": 3, "heights": [0, 0, 0, 0, 0, null], "size": [8, 4]}});
    json!({"dim": 3, "script": script, "bodies": [
        {"name": "ground", "colliders": [{"shape": ground, "response": "solid"}]},
        {"name": "shelf", "position": [-2, 3, 0],
         "colliders": [{"shape": {"box": [4, 1, 4]}, "response": "solid", "one_way": [0, 1, 0]}]},
        {"name": "hero", "position": [-1, 0.5, 1], "mass": 1, "character": {},
         "colliders": [{"shape": {"ball": 0.5}, "response": "solid"}]},
    ]})
}

#[test]
fn details_name_the_triangle_of_a_hit_a_contact_and_a_ground() {
    let down = |x: f32, z: f32| json!({"ray": {"from": [x, 1, z], "dir": [0, -1, 0], "details": true}});
    let script = json!([{"save": "slot"}, {"restore": "slot"}, down(-3.0, -1.0), down(1.0, -1.0), down(3.0, 1.0),
                        {"step": {"details": true}}]);
    let lines = run(yard(script)).ok().lines();
    assert_holds(&lines[..3], json!([{"hit": {"triangle": 0}}, {"hit": {"triangle": 2}}, {"hit": null}]));
    assert_holds(lines[3].clone(), json!({"bodies": {"hero": {"ground": {"triangle": 1}}}}));
    assert_holds(lines[3]["events"].clone(), json!([{"triangle": 1}, {"triangle": 1}]));
}

#[test]
fn fits_and_the_filters_tell_touching_from_overlapping() {
    let overlap = |y: f32| json!({"overlap": {"shape": {"ball": 0.5}, "at": [-3, y, -1], "skip_touching": true, "details": true}});
    let script = json!([
        {"fits": {"body": "hero", "position": [-3, 0.5, 0]}}, {"fits": {"body": "hero", "position": [-3, 0.4, 0]}},
        overlap(0.5), overlap(0.4),
        {"ray": {"from": [-3, 1, 0], "to": [-3, 9, 0]}}, {"ray": {"from": [-3, 1, 0], "to": [-3, 9, 0], "one_way": true}},
        {"ray": {"from": [-3, 1, 0], "to": [-3, 1, 0]}}, {"ray_all": {"from": [-3, 9, 0], "to": [-3, 1, 0]}},
    ]);
    let expected = json!([
        {"fits": true}, {"fits": false},
        {"colliders": [], "hits": []}, {"colliders": ["ground"], "hits": [{"depth": 0.1, "normal": [0, 1, 0], "triangle": 0}]},
        {"hit": {"distance": 1.5}}, {"hit": null},
        {"hit": null}, {"hits": [{"collider": "shelf"}]},
    ]);
    assert_holds(run(yard(script)).ok().lines(), expected);
    run(yard(json!([{"ray": {"from": [0, 0, 0]}}]))).refused(&["script[0]", "`dir`"]);
    run(yard(json!([{"ray": {"from": [0, 0, 0], "dir": [1, 0, 0], "to": [1, 0, 0]}}]))).refused(&["not both"]);
}

#[test]
fn against_asks_one_shape_and_not_the_world() {
    let (against, ball) = (json!({"shape": {"box": [2, 2]}, "at": [5, 0]}), json!({"ball": 0.5}));
    let script = json!([
        {"ray": {"from": [0, 0], "dir": [1, 0], "against": against}},
        {"cast": {"shape": ball, "from": [0, 0], "dir": [1, 0], "against": against}},
        {"overlap": {"shape": ball, "at": [3.75, 0], "against": against}},
        {"ray": {"from": [0, 0], "to": [3, 0], "against": against}},
    ]);
    let expected =
        json!([{"hit": {"distance": 4}}, {"hit": {"distance": 3.5}}, {"hit": {"depth": 0.25}}, {"hit": null}]);
    assert_holds(run(json!({"dim": 2, "script": script})).ok().lines(), expected);
}
