use jostle_mesh::{Model, Options, ReadError};
use serde_json::{Value, json};

use crate::{assert_bounds, assert_refused, corners, read};

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The corners of a unit square that faces +z, in the order of a strip; then the indices of its two triangles.
pub fn buffer() -> Vec<u8> {
    [floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]), vec![0, 1, 2, 2, 1, 3, 0, 0]].concat()
}

pub fn square() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "tile"}],
        "meshes": [{"name": "square", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 9}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 6}],
        "buffers": [{"uri": "a.bin", "byteLength": 56}, {"uri": "animation.bin", "byteLength": 4}],
        "images": [{"uri": "missing.png"}],
    })
}

pub fn glb(mut document: Value) -> Vec<u8> {
    document["buffers"][0] = json!({"byteLength": 56});
    let chunk = |kind: &[u8], body: &[u8]| [&(body.len() as u32).to_le_bytes(), kind, body].concat();
    let chunks = [chunk(b"JSON", document.to_string().as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

fn with_buffer(buffer: &[u8], edit: impl FnOnce(&mut Value)) -> Result<Model, ReadError> {
    let mut document = square();
    edit(&mut document);
    read(&[("a.gltf", document.to_string().as_bytes()), ("a.bin", buffer)])
}

fn edited(edit: impl FnOnce(&mut Value)) -> Result<Model, ReadError> {
    with_buffer(&buffer(), edit)
}

#[track_caller]
fn assert_is_square(model: Result<Model, ReadError>) {
    let mesh = model.unwrap().mesh();
    assert_bounds(&mesh, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_eq!(corners(&mesh).map(|[a, b, c]| (b - a).cross(c - a).z).collect::<Vec<_>>(), [1.0, 1.0]);
}

#[test]
fn bytes_come_from_a_file_a_chunk_or_an_address() {
    assert_is_square(edited(|_| {}));
    assert_is_square(read(&[("no extension", &glb(square()))]));
    let base64 = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAAECAgEDAAA=";
    assert_is_square(with_buffer(&[], |it| it["buffers"][0]["uri"] = base64.into()));
    for (uri, path) in
        [("my%20data/a.bin", "x/y/my data/a.bin"), ("..\\a b.bin", "x/a b.bin"), ("50%25.bin", "x/y/50%25.bin")]
    {
        let mut document = square();
        document["buffers"][0]["uri"] = uri.into();
        assert_is_square(read(&[("x\\y\\A.GLTF", format!("\u{feff}{document}").as_bytes()), (path, &buffer())]));
    }
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_skipped() {
    let primitives = |list: Value| move |it: &mut Value| it["meshes"][0]["primitives"] = list;
    let of_mode = |mode: u8| json!({"attributes": {"POSITION": 0}, "mode": mode});
    assert_is_square(edited(primitives(json!([of_mode(0), of_mode(1), of_mode(5)]))));
    let ring = floats(&[0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]);
    assert_is_square(with_buffer(&ring, primitives(json!([of_mode(6)]))));
}

#[test]
fn strided_quantised_and_sparse_positions_are_decoded() {
    let shorts = [0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9, 32767, 32767, 0].map(i16::to_le_bytes);
    assert_is_square(with_buffer(&[shorts.as_flattened(), &[0; 18], &buffer()[48..]].concat(), |it| {
        it["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_basisu"]);
        it["accessors"][0] =
            json!({"bufferView": 0, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"});
        it["bufferViews"][0] = json!({"buffer": 0, "byteLength": 30, "byteStride": 8});
    }));
    // Only the last vertex is given, by the index 3 that ends the list of indices.
    let sparse = edited(|it| {
        it["accessors"][0]["sparse"] = json!({
            "count": 1,
            "indices": {"bufferView": 1, "byteOffset": 5, "componentType": 5121},
            "values": {"bufferView": 0, "byteOffset": 4},
        });
    });
    assert_eq!(sparse.unwrap().mesh().vertices()[3].to_array(), [0.0, 0.0, 1.0]);
}

#[test]
fn nodes_place_mirror_and_name_their_meshes() {
    let half = 0.5f64.sqrt();
    let model = edited(|it| {
        it["scene"] = 1.into();
        it["scenes"] = json!([{"nodes": [4]}, {"nodes": [0]}]);
        it["nodes"] = json!([
            {"name": "room", "children": [1, 2, 3], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]},
            {"name": "turned", "mesh": 0, "translation": [0, 5, 0], "rotation": [0, 0, half, half], "scale": [2, 1, 1]},
            {"name": "mirrored", "mesh": 0, "scale": [-1, 1, 1]},
            {"name": "skinned", "mesh": 0, "skin": 0, "translation": [0, 0, 7]},
            {"name": "elsewhere", "mesh": 0},
        ]);
    });
    let model = model.unwrap();
    assert_bounds(&model.part("turned").unwrap(), [9.0, 5.0, 0.0], [10.0, 7.0, 0.0]);
    assert_bounds(&model.part("mirrored").unwrap(), [9.0, 0.0, 0.0], [10.0, 1.0, 0.0]);
    assert_bounds(&model.part("skinned").unwrap(), [0.0; 3], [1.0, 1.0, 0.0]);
    assert!(corners(&model.mesh()).all(|[a, b, c]| (b - a).cross(c - a).z > 0.0));
    assert_eq!(model.parts()[0].names().collect::<Vec<_>>(), ["turned", "square", "room"]);
    assert_eq!(model.part("room").unwrap(), model.mesh());
    assert!(model.part("elsewhere").is_err());
}

#[test]
fn a_file_with_no_scene_or_no_nodes_is_read_whole() {
    assert_is_square(edited(|it| it["scenes"] = json!([])));
    assert_is_square(edited(|it| [it["scenes"], it["nodes"]] = [json!([]), json!([])]));
}

#[test]
fn a_node_or_an_instance_with_a_scale_of_zero_is_hidden_with_its_children() {
    let hidden = json!({"mesh": 0, "children": [2], "scale": [0, 0, 0], "translation": [9, 9, 9]});
    assert_is_square(edited(|it| it["nodes"] = json!([{"mesh": 0, "children": [1]}, hidden, {"mesh": 0}])));
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});
    assert_eq!(edited(|it| it["nodes"][0]["extensions"] = instancing).unwrap().parts().len(), 3);
}

#[test]
fn a_mesh_rests_in_its_morph_weights_and_then_its_skin() {
    // The lower corners follow the first joint, and the upper ones both by halves. The second is bound 4 higher.
    let weights = floats(&[1., 0., 0., 0., 1., 0., 0., 0., 0.5, 0.5, 0., 0., 0.5, 0.5, 0., 0.]);
    let bind = |y| floats(&[1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., y, 0., 1.]);
    let bytes = [buffer(), [0, 1, 0, 0].repeat(4), weights, bind(0.0), bind(-4.0)].concat();
    let rest = |node: Value, skin: Value| {
        let model = with_buffer(&bytes, |it| {
            it["bufferViews"][0]["byteLength"] = bytes.len().into();
            let lists = [(56, 5121, 4, "VEC4"), (72, 5126, 4, "VEC4"), (136, 5126, 2, "MAT4")];
            it["accessors"].as_array_mut().unwrap().extend(lists.map(|(offset, component, count, layout)| {
                json!({"bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": layout})
            }));
            it["meshes"][0]["weights"] = json!([0.5]);
            it["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
            it["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3});
            it["nodes"] =
                json!([node, {"scale": [10, 10, 10], "children": [2]}, {"children": [3]}, {"translation": [0, 6, 0]}]);
            it["skins"] = json!([skin]);
        });
        model.unwrap().mesh()
    };
    let skin = json!({"joints": [2, 3], "inverseBindMatrices": 4});
    assert_bounds(&rest(json!({"mesh": 0}), skin.clone()), [0.0; 3], [1.5, 1.5, 0.0]);
    assert_bounds(&rest(json!({"mesh": 0, "weights": [2]}), skin.clone()), [0.0; 3], [3.0, 3.0, 0.0]);
    let skinned = json!({"mesh": 0, "skin": 0, "translation": [0, 0, 7]});
    assert_bounds(&rest(skinned.clone(), skin), [0.0; 3], [15.0, 25.0, 0.0]);
    assert_bounds(&rest(skinned, json!({"joints": [2, 3]})), [0.0; 3], [15.0, 45.0, 0.0]);
}

#[test]
fn any_scene_can_be_chosen_and_an_empty_one_names_the_others() {
    let mut document = square();
    document["scenes"] = json!([{"name": "Empty", "nodes": []}, {"name": "Level", "nodes": [0]}]);
    let text = document.to_string().replace("\"count\":4", "\"count\":4.0");
    let read = |options| Model::read_with("a.gltf", text.as_bytes(), |_| Ok(buffer()), &options);
    assert_refused(
        read(Options::default()),
        r#"scene "Empty" has no faces: choose one that has, with `scene`: ["Level"]"#,
    );
    assert_is_square(read(Options::default().scene("Level")));
    assert_is_square(read(Options::default().scene("1")));
    assert_refused(read(Options::default().scene("2")), r#"the scenes are ["Empty", "Level"]"#);
}

#[test]
fn each_triangle_has_the_material_of_its_primitive() {
    let model = edited(|it| {
        let primitive = |material: Value| json!({"attributes": {"POSITION": 0}, "material": material});
        it["meshes"][0]["primitives"] = [1.into(), Value::Null, 0.into()].map(primitive).into();
        it["materials"] = json!([{}, {"name": "ice"}]);
    });
    assert_eq!(model.unwrap().materials().collect::<Vec<_>>(), [Some("ice"), None, Some("0")]);
}

#[test]
fn gpu_instances_are_each_placed() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let mesh = edited(|it| it["nodes"][0]["extensions"] = instancing).unwrap().mesh();
    assert_eq!((mesh.area(), mesh.vertices().len()), (4.0, 9));
}

#[test]
fn compressed_geometry_is_refused_by_name_unless_a_plain_copy_is_there() {
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression"] {
        assert_refused(edited(|it| it["extensionsRequired"] = json!([name])), &format!("compressed with {name}"));
    }
    let draco =
        |it: &mut Value| it["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    assert_is_square(edited(draco));
    let without_copy = edited(|it| {
        draco(it);
        it["accessors"][0]["bufferView"] = Value::Null;
    });
    assert_refused(without_copy, "compressed with KHR_draco_mesh_compression");
    let meshopt = edited(|it| {
        it["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {}});
        it["buffers"][0]["uri"] = Value::Null;
    });
    assert_refused(meshopt, "compressed with EXT_meshopt_compression");
}

#[test]
fn an_error_names_the_place_and_the_cause() {
    for (pointer, value, expected) in [
        ("/asset/version", json!("1.0"), r#"asset: the glTF version must be 2, got "1.0""#),
        ("/nodes/0", json!({"children": [0]}), "node 0: nodes must form a tree"),
        ("/nodes/0/mesh", json!(3), "node 0: there is no mesh 3"),
        ("/nodes/0/mesh", json!("x"), "a.gltf: line 1, column"),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e30, 1, 1]}), "node 0: a vertex must be finite and within 1e9"),
        ("/accessors/0/count", json!(3), "node 0, mesh 0, primitive 0: an index must be below 3, got 3"),
        ("/accessors/0/count", json!(5), "accessor 0: it has 5 elements, but buffer view 0 holds 4"),
        ("/accessors/0/count", json!(u32::MAX), "must be at most 33554432"),
        ("/bufferViews/0/byteLength", json!(99), "buffer view 0: 99 bytes from byte 0 do not fit in a buffer of 56"),
        ("/buffers/0/uri", json!("gone.bin"), r#"buffer 0: cannot read "gone.bin""#),
    ] {
        assert_refused(edited(|it| *it.pointer_mut(pointer).unwrap() = value), expected);
    }
    let chain: Vec<Value> = (1..2000).map(|child| json!({"children": [child]})).collect();
    assert_refused(edited(|it| it["nodes"] = chain.into()), "the depth of a node must be at most 512");
}
