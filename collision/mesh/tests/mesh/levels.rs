//! Real files, against facts that were worked out without this crate.

use jostle::glam::Vec3;
use serde_json::Value;

use crate::{level, level_path};

fn expected(section: &str) -> Vec<(String, Value)> {
    let Some(path) = level_path("expected.json") else { return Vec::new() };
    let all: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    all[section].as_object().unwrap().clone().into_iter().collect()
}

fn bounds(facts: &Value) -> [Vec3; 2] {
    ["min", "max"].map(|end| [0, 1, 2].map(|axis| facts["bbox"][end][axis].as_f64().unwrap() as f32).into())
}

#[test]
fn meshes_match_their_facts() {
    for (name, facts) in expected("mesh") {
        let model = level(&name).unwrap();
        let (mesh, [min, max]) = (model.mesh(), bounds(&facts));
        assert_eq!(mesh.triangles().len(), facts["triangles"], "{name}");
        // `surface_area` is that of fans, which cover parts of a concave face twice.
        let area = facts.get("polygon_area").unwrap_or(&facts["surface_area"]).as_f64().unwrap() as f32;
        assert!((mesh.area() / area - 1.0).abs() < 1e-4, "{name}: {} is not {area}", mesh.area());
        let slack = min.abs().max(max.abs()).max_element() * 1e-6;
        assert!(mesh.bounds().0.abs_diff_eq(min, slack) && mesh.bounds().1.abs_diff_eq(max, slack), "{name}");
        assert!(facts.get("mesh_instances").is_none_or(|count| model.parts().len() == *count), "{name}");
        mesh.shape().validate().unwrap();
        mesh.hull().unwrap();
    }
}

#[test]
fn fbx_files_match_their_obj_exports() {
    for (fbx, obj, metres, name) in [
        ("maya_pivots_7500_ascii.fbx", "maya_pivots.obj", 0.01, "pCube1"),
        ("blender_282_suzanne_7400_binary.fbx", "blender_282_suzanne.obj", 1.0, "Suzanne"),
    ] {
        let [Some(fbx), Some(obj)] = [fbx, obj].map(|file| level(&format!("mesh/ufbx/{file}"))) else { return };
        let (fbx, obj) = (fbx.part(name).unwrap(), obj.part(name).unwrap());
        assert_eq!(fbx.triangles().len(), obj.triangles().len());
        assert!((fbx.area() / (obj.area() * metres * metres) - 1.0).abs() < 1e-4);
        for vertex in fbx.vertices() {
            assert!(obj.vertices().iter().any(|other| other.abs_diff_eq(vertex / metres, 1e-4)), "{name}: {vertex}");
        }
    }
}

#[test]
fn block_models_match_their_facts() {
    for (name, facts) in expected("blocks").into_iter().filter(|(_, facts)| facts["kind"] != "table") {
        let model = level(&name).unwrap();
        if facts["kind"] == "blockstate" {
            let mut states: Vec<_> = model.parts().iter().map(|part| part.names().last()).collect();
            states.dedup();
            assert_eq!(states.len(), facts["entries"], "{name}");
            continue;
        }
        let count = |key: &str| facts[key].as_u64().unwrap() as usize;
        assert_eq!(model.parts().len(), count("elements"), "{name}");
        assert_eq!(model.mesh().triangles().len(), 12 * count("elements") - 10 * count("flat_elements"), "{name}");
        // The reference bounds ignore rotation.
        if count("rotated_elements") == 0 {
            let [min, max] = bounds(&facts);
            assert_eq!(model.mesh().bounds(), (min / 16.0, max / 16.0), "{name}");
        }
    }
}
