use jostle_mesh::{Format, Mesh, Model, Options};

use crate::{assert_bounds, assert_refused, fetch, read, volume};

pub const POST: &[u8] =
    br#"{"elements": [{"name": "post", "from": [10, 16, 4], "to": [6, 0, 0], "faces": {"up": {}}}]}"#;
const POST_PATH: &str = "assets/base/models/block/post.json";

fn turned(rotation: &str) -> Mesh {
    let text = format!(r#"{{"elements": [{{"from": [0, 0, 8], "to": [16, 4, 8], "rotation": {rotation}}}]}}"#);
    read(&[("a.json", text.as_bytes())]).unwrap().mesh()
}

#[test]
fn an_element_is_a_closed_box_in_block_units() {
    let post = read(&[(POST_PATH, POST)]).unwrap().part("post").unwrap();
    assert_bounds(&post, [0.375, 0.0, 0.0], [0.625, 1.0, 0.25]);
    assert!((volume(&post) - 0.0625).abs() < 1e-6);
}

#[test]
fn elements_turn_about_their_origin() {
    let diagonal = 0.5f32.sqrt();
    let about_corner = turned(r#"{"origin": [0, 0, 8], "axis": "y", "angle": 45}"#);
    assert_bounds(&about_corner, [0.0, 0.0, 0.5 - diagonal], [diagonal, 0.25, 0.5]);
    let rescaled = turned(r#"{"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true}"#);
    assert_bounds(&rescaled, [0.0; 3], [1.0, 0.25, 1.0]);
    assert_bounds(&turned(r#"{"origin": [0, 0, 8], "x": 90, "y": 90}"#), [0.0, 0.0, -0.5], [0.25, 0.0, 0.5]);
}

#[test]
fn the_nearest_list_of_elements_wins() {
    let child = |text: &'static str| {
        let middle: (&str, &[u8]) = ("assets/mod/models/block/deep/middle.json", br#"{"parent": "base:block/post"}"#);
        read(&[("assets/mod/models/block/post.json", text.as_bytes()), middle, (POST_PATH, POST)])
    };
    assert_eq!(child(r#"{"parent": "mod:block/deep/middle"}"#).unwrap().parts()[0].name(), "post");
    let own = child(r#"{"parent": "gone", "elements": [{"from": [0, 0, 0], "to": [16, 8, 16]}]}"#);
    assert_bounds(&own.unwrap().mesh(), [0.0; 3], [1.0, 0.5, 1.0]);
    assert_bounds(&child(r#"{"parent": "minecraft:block/cube_all"}"#).unwrap().mesh(), [0.0; 3], [1.0; 3]);
    assert_refused(child(r#"{"parent": "base:block/post", "elements": []}"#), "it has no faces");
    assert_refused(child(r#"{"parent": "block/post"}"#), r#"cannot read "assets/minecraft/models/block/post.json""#);
    assert_refused(child(r#"{"parent": "mod:block/post"}"#), "do they form a loop?");
    let flat_folder = read(&[("child.json", br#"{"parent": "base:block/post"}"#), ("post.json", POST)]);
    assert_eq!(flat_folder.unwrap().parts()[0].name(), "post");
}

#[test]
fn an_error_in_a_parent_names_the_parent() {
    let child: (&str, &[u8]) = ("assets/mod/models/block/a.json", br#"{"parent": "base:block/post"}"#);
    assert_refused(read(&[child, (POST_PATH, b"{\n\"elements\": 3}")]), "block/post.json: line 2, column");
}

#[test]
fn a_model_of_the_same_name_in_another_namespace_is_not_the_parent() {
    for folder in ["assets/mod/models/block/", "models/block/"] {
        let [child, cube, post] = ["a", "cube", "post"].map(|name| format!("{folder}{name}.json"));
        let child_of = |parent: &str| {
            read(&[(&child, format!(r#"{{"parent": "{parent}"}}"#).as_bytes()), (&cube, POST), (&post, POST)])
        };
        assert_bounds(&child_of("minecraft:block/cube").unwrap().mesh(), [0.0; 3], [1.0; 3]);
        assert_refused(child_of("block/post"), "minecraft/models/block/post.json");
    }
}

#[test]
fn a_parent_may_be_in_a_further_root() {
    let files: [(&str, &[u8]); 2] = [
        ("src/assets/mod/models/block/middle.json", br#"{"parent": "base:block/post"}"#),
        ("made/assets/base/models/block/post.json", POST),
    ];
    let read = |options| {
        Model::read_with(
            "made/assets/mod/models/block/a.json",
            br#"{"parent": "mod:block/middle"}"#,
            |path| fetch(&files, path),
            &options,
        )
    };
    assert_refused(read(Options::default()), "add that as a `root`");
    for root in ["src", "src/assets/"] {
        assert_eq!(read(Options::default().root(root)).unwrap().parts()[0].name(), "post");
    }
}

#[test]
fn an_old_blockstates_file_names_its_models_from_the_block_folder() {
    assert_eq!(state(r#"{"variants": {"normal": {"model": "base:post"}}}"#, "").unwrap().parts()[0].name(), "post");
    assert_refused(
        read(&[("assets/mod/models/block/a.json", br#"{"parent": "base:post"}"#), (POST_PATH, POST)]),
        "models/post.json",
    );
}

fn state(text: &str, state: &str) -> Result<Model, jostle_mesh::ReadError> {
    Model::read_block_state("assets/mod/blockstates/a.json", text.as_bytes(), state, |path| {
        fetch(&[(POST_PATH, POST)], path)
    })
}

#[test]
fn a_variant_turns_its_model_about_the_blocks_centre() {
    let variants = r#"{"variants": {
        "facing=east": [{"model": "base:block/post", "y": 90}, {"model": "gone"}],
        "facing=down": {"model": "base:block/post", "x": 90, "y": 90}}}"#;
    assert_bounds(&state(variants, "lit=true, facing=east").unwrap().mesh(), [0.75, 0.0, 0.375], [1.0, 1.0, 0.625]);
    assert_bounds(&state(variants, "facing=down").unwrap().mesh(), [0.0, 0.0, 0.375], [1.0, 0.25, 0.625]);
    assert_refused(state(variants, "facing=up"), r#"the variants are ["facing=down", "facing=east"]"#);
}

#[test]
fn a_multipart_state_has_every_part_whose_condition_holds() {
    let multipart = r#"{"multipart": [
        {"apply": {"model": "base:block/post"}},
        {"when": {"east": "low|tall", "up": true}, "apply": {"model": "base:block/post", "y": 90}},
        {"when": {"OR": [{"east": "tall"}, {"west": "!none"}]}, "apply": {"model": "base:block/post", "y": 180}}]}"#;
    for (given, parts) in [("", 1), ("east=low", 1), ("east=low,up=true", 2), ("east=tall,up=true", 3), ("west=low", 2)]
    {
        assert_eq!(state(multipart, given).unwrap().parts().len(), parts, "{given}");
    }
}

#[test]
fn json_is_told_apart_by_its_top_keys() {
    assert_eq!(Format::detect("a.JSON", POST), Some(Format::BlockModel));
    assert_eq!(Format::detect("a.json", br#"{"asset": {}}"#), Some(Format::Gltf));
    assert_eq!(Format::detect("map.json", br#"{"layers": [{"parent": 1}]}"#), None);
}
