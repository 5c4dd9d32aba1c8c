//! The collision that a model marks, and choosing its parts.

use jostle::glam::Vec3;
use jostle::{Body, Filter, Response, ShapeView, World3};
use jostle_mesh::{Model, Options, ReadError};
use serde_json::{Value, json};

use crate::{assert_bounds, assert_refused, fetch, gltf};

fn read_by(path: &str, text: &str, options: Options) -> Result<Model, ReadError> {
    Model::read_with(path, text.as_bytes(), |path| fetch(&[("a.bin", &gltf::buffer())], path), &options)
}

/// A file whose scene is the first of these nodes.
fn nodes(nodes: Value, extensions: Value) -> String {
    let mut document = gltf::square();
    (document["nodes"], document["extensions"]) = (nodes, extensions);
    document.to_string()
}

/// One letter for each part of a file with these names.
fn roles(names: &[&str]) -> String {
    let text: String = names.iter().map(|name| format!("o {name}\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf -3 -2 -1\n")).collect();
    let model = read_by("a.obj", &text, Options::default().conventions()).unwrap();
    let roles: String = model.choices().iter().map(|choice| choice.role.to_string().remove(0)).collect();
    assert_eq!(model.parts().len(), roles.replace('n', "").len());
    assert_eq!(read_by("a.obj", &text, Options::default()).unwrap().warnings().is_empty(), !roles.contains(['n', 'c']));
    roles
}

#[test]
fn names_say_what_collides() {
    let cases: [(&[&str], &str); 8] = [
        (&["floor-colonly", "step_COL.001", "ramp$convcol", "rock-convcolonly", "grass", "protocol"], "ssccnn"),
        (&["floor", "walk-navmesh", "guide-noimp"], "snn"),
        (&["UCX_Rock_00", "UCX_Rock_01", "Rock_LOD0", "Rock_LOD1"], "ccnn"),
        (&["UBX_Crate_1", "Crate", "Crate_Lid", "Floor"], "cnss"),
        (&["UCX_Misnamed", "Rock"], "cn"),
        (&["Tree_LOD0", "Tree_LOD2"], "sn"),
        (&["WallCollider", "Wall", "Grass_NoCollision"], "snn"),
        (&["Floor", "Wall"], "ss"),
    ];
    for (names, expected) in cases {
        assert_eq!(roles(names), expected, "{names:?}");
    }
}

#[test]
fn marks_say_what_is_not_meant_to_be_seen() {
    let names = ["a-col", "a-convcol", "a", "a_NoCollision", "a-colonly", "a-navmesh", "UCX_a", "a_collider"];
    let text: String = names.iter().map(|name| format!("o {name}\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf -3 -2 -1\n")).collect();
    let model = read_by("a.obj", &text, Options::default().conventions()).unwrap();
    let drawn: Vec<_> = model.choices().iter().filter(|choice| choice.drawn).map(|choice| &choice.name).collect();
    assert_eq!(drawn, names[..4].iter().collect::<Vec<_>>());
}

#[test]
fn unreals_round_meshes_become_round_shapes() {
    let diamond = |name, x: f32, height: f32| {
        let ring = format!("v {} 0 0\nv {x} 0 1\nv {} 0 0\nv {x} 0 -1\n", x + 1.0, x - 1.0);
        format!("o {name}\n{ring}v {x} {height} 0\nv {x} -{height} 0\nf -6 -5 -2\nf -4 -3 -1\n")
    };
    let text = diamond("USP_a", 5.0, 1.0) + &diamond("UCP_a", 0.0, 3.0);
    let colliders = read_by("a.obj", &text, Options::default().conventions()).unwrap().colliders().unwrap();
    assert!(matches!(colliders[0].shape.view(), ShapeView::Ball { radius: 1.0 }) && colliders[0].offset.x == 5.0);
    assert!(matches!(colliders[1].shape.view(), ShapeView::Capsule { radius: 1.0, height: 6.0 }));
}

#[test]
fn parts_are_picked_by_patterns_and_properties() {
    let text = nodes(
        json!([
            {"children": [1, 2, 3, 4], "extras": {"zone": "yard"}},
            {"name": "wall 1", "mesh": 0, "extras": {"data": "collision", "hard": 1.0}},
            {"name": "wall 2", "mesh": 0, "extras": {"hard": false, "zone": "hall"}},
            {"name": "wall*", "mesh": 0, "extras": {"collider": "trigger"}, "translation": [9, 0, 0]},
            {"name": "aerial", "mesh": 0, "extras": "a note"},
        ]),
        Value::Null,
    );
    let new = Options::default;
    let cases: [(_, &[&str]); 7] = [
        (new().part("wall ?"), &["wall 1", "wall 2"]),
        (new().part("wall*"), &["wall*"]),
        (new().part("a*l").part("wall 2"), &["wall 2", "aerial"]),
        (new().property("hard"), &["wall 1"]),
        (new().property_is("hard", true), &["wall 1"]),
        (new().property_is("zone", "yard").part("w*"), &["wall 1", "wall*"]),
        (new().conventions(), &["wall 1", "wall*"]),
    ];
    for (options, expected) in cases {
        let model = read_by("a.gltf", &text, options.clone()).unwrap();
        assert_eq!(model.parts().iter().map(|part| part.name()).collect::<Vec<_>>(), expected, "{options:?}");
    }
    let marked = read_by("a.gltf", &text, new().conventions()).unwrap();
    assert_eq!(marked.colliders().unwrap()[1].response, Response::Trigger);
    assert_bounds(&marked.mesh(), [0.0; 3], [1.0, 1.0, 0.0]);
    assert_refused(read_by("a.gltf", &text, new().part("roof*")), "no part is named \"roof*\"");
    assert_refused(read_by("a.gltf", &text, new().property_is("zone", "roof")), r#"its values are ["yard", "hall"]"#);
}

/// How far the colliders reach from a point along +x and +y.
fn reach(model: &Model, from: Vec3) -> [f32; 2] {
    let mut world = World3::default();
    world.insert(model.colliders().unwrap().into_iter().fold(Body::fixed(), Body::with)).unwrap();
    [Vec3::X, Vec3::Y]
        .map(|axis| 50.0 - world.ray(from + axis * 50.0, -axis, Filter::default()).unwrap().unwrap().distance)
}

#[test]
fn the_physics_extensions_state_the_colliders() {
    let shapes = [
        (json!({"type": "box", "box": {"size": [2, 4, 2]}}), [1.0, 2.0]),
        (json!({"type": "sphere", "sphere": {"radius": 3}}), [3.0, 3.0]),
        (json!({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 4}}), [1.0, 3.0]),
        (json!({"type": "capsule", "capsule": {"radius": 1, "height": 4}}), [1.0, 2.0]),
        (json!({"type": "cylinder", "cylinder": {"radiusTop": 1, "radiusBottom": 3, "height": 4}}), [2.0, 2.0]),
    ];
    let bodies = [
        ("OMI_physics_shape", json!({"OMI_physics_body": {"collider": {"shape": 0}}})),
        ("KHR_implicit_shapes", json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}})),
    ];
    let half = 0.5_f64.sqrt();
    for ((shape, [across, along]), (list, body)) in
        shapes.iter().flat_map(|shape| bodies.iter().map(move |body| (shape, body)))
    {
        for [x, y] in [[2.0, 2.0], [-1.0, 3.0]] {
            let node = json!({"translation": [0, 7, 0], "rotation": [0, 0, half, half], "scale": [x, y, 2], "extensions": body});
            let text = nodes(json!([{"mesh": 0, "children": [1]}, node]), json!({*list: {"shapes": [shape]}}));
            let got = reach(&read_by("a.gltf", &text, Options::default().conventions()).unwrap(), Vec3::Y * 7.0);
            assert!(
                (got[0] - along * y).abs() < 1e-2 && (got[1] - across * f32::abs(x)).abs() < 1e-2,
                "{shape} {got:?}"
            );
            assert!(read_by("a.gltf", &text, Options::default()).unwrap().warnings()[0].contains("physics"));
        }
    }
}

#[test]
fn a_stated_collider_may_be_a_mesh_or_a_node() {
    for geometry in [json!({"mesh": 0}), json!({"node": 1, "convexHull": true})] {
        let body = json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": geometry}}});
        let text = nodes(json!([{"translation": [3, 0, 0], "extensions": body}, {"mesh": 0}]), Value::Null);
        let model = read_by("a.gltf", &text, Options::default().conventions()).unwrap();
        assert_bounds(&model.mesh(), [3.0, 0.0, 0.0], [4.0, 1.0, 0.0]);
        let is_hull = matches!(model.colliders().unwrap()[0].shape.view(), ShapeView::Convex { .. });
        assert_eq!(is_hull, geometry["convexHull"] == true);
        assert_refused(read_by("a.gltf", &text, Options::default()), "turn on `conventions`");
    }
}
