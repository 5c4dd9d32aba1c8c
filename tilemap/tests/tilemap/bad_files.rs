//! Damaged files, and files past the limits.

use jostle::World2;
use jostle_tilemap::{Level, Options, limits};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::*;
use crate::tiled_files::packed;

#[track_caller]
fn assert_refused(files: &[(&str, &str)], expected: &str) {
    let error = read_with(files, &Options::default()).map(drop).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn cells(size: &str, attributes: &str, text: &str) -> String {
    map(&format!("<layer {size}>\n<data {attributes}>{text}</data></layer>"))
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    let two = r#"width="2" height="1""#;
    let json =
        |layer| format!(r#"{{"tilewidth": 8, "tileheight": 8, "layers": [{{"type": "group", "layers": [{layer}]}}]}}"#);
    let cases = [
        (String::new(), "a: the file is empty"),
        (json(r#"{"type": "TileLayer"}"#), "a: layers[0].layers[0]: the type of the layer must be one of"),
        (OWN[2].replace("\"IntGrid\"", "\"intgrid\""), "unknown variant `intgrid`"),
        ("hello".into(), "a: it is neither a Tiled map nor an LDtk project"),
        ("<tileset/>".into(), "a: line 1: it must be a Tiled map, got a \"tileset\""),
        ("<map>\n<layer>\n".into(), "a: line 3: bad XML: it ends before the \"layer\" from line 2 is complete"),
        ("{\"levels\": [\n3]}".into(), "a: line 2 column 1: invalid type: integer `3`, expected a level"),
        (
            map_with(r#"tilewidth="0" tileheight="8""#, ""),
            "a: line 1: the tilewidth of the map must be a positive whole number, got \"0\"",
        ),
        (
            map("").replace("orthogonal", "round"),
            "must be one of orthogonal, isometric, staggered, hexagonal, oblique, got \"round\"",
        ),
        (map("<objectgroup>\n<object x=\"NaN\"/></objectgroup>"), "a: line 3: the x of the object must be a number"),
        (map(r#"<tileset firstgid="1" source="gone.tsx"/>"#), "a: line 2: cannot read \"gone.tsx\""),
        (map(r#"<tileset firstgid="1" source="b"/>"#), "b: line 2: the id of the tile must be a whole number"),
        (map(r#"<tileset firstgid="1" source="a"/>"#), "a: line 1: it must be a Tiled tileset, got a \"map\""),
        (cells(two, "encoding=\"csv\"", "1"), "a: line 3: 2 by 1 cells need 2 tiles, got 1"),
        (cells(two, "encoding=\"csv\"", "1,x"), "a: line 3: cell 1 must be a 32-bit number, got \"x\""),
        (cells(two, "encoding=\"base64\"", "@@"), "a: line 3: bad base64"),
        (cells(two, "encoding=\"base64\" compression=\"zlib\"", "AAAA"), "a: line 3: the cells cannot be decompressed"),
        (cells(two, "encoding=\"base64\" compression=\"lz4\"", "AAAA"), "got \"lz4\""),
        (
            json(r#"{"type": "objectgroup", "objects": [{}, {"width": []}]}"#),
            "a: layers[0].layers[0].objects[1]: the width",
        ),
    ];
    for (file, expected) in cases {
        assert_refused(&[("a", &file), ("b", "<tileset>\n<tile id=\"-1\"/></tileset>")], expected);
    }
}

#[test]
fn a_small_layer_cannot_unpack_into_a_large_one() {
    for compression in ["gzip", "zlib", "zstd"] {
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        let bomb = packed(compression, &[0; 1 << 18]);
        assert_refused(&[("a", &cells(r#"width="2" height="2""#, &attributes, &bomb))], "need 4 tiles, got more");
        let vast = cells(r#"width="1000000000" height="1000000000""#, &attributes, &bomb);
        assert_refused(&[("a", &vast)], "cells in all layers must be at most 16777216");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let files = [
        map(&"<group>".repeat(100_000)),
        format!(r#"{{"layers": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000)),
        format!(r#"{{"levels": [], "unread": {}{}}}"#, "[".repeat(100), "]".repeat(100)),
    ];
    for file in files {
        assert_refused(&[("a", &file)], "nesting must be at most 64 deep");
    }
}

#[test]
fn a_small_file_cannot_multiply_itself() {
    let instances = map(&format!("<objectgroup>{}</objectgroup>", r#"<object template="t"/>"#.repeat(2000)));
    let wordy = format!(r#"<template><object name="{}"/></template>"#, "x".repeat(100_000));
    assert_refused(&[("a", &instances), ("t", &wordy)], "inherited names and properties must be at most");

    let ring = (0..5000).map(|i| format!("{i},{}", i % 2)).collect::<Vec<_>>().join(" ");
    let shapes = format!(r#"<object><polyline points="{ring}"/></object>"#);
    let many = map(&tileset([16, 16], "", "", &r#"<object template="t"/>"#.repeat(2000)));
    assert_refused(&[("a", &many), ("t", &format!("<template>{shapes}</template>"))], "corners in all shapes must be");
}

#[test]
fn too_many_bytes_or_values_are_refused_unparsed() {
    let vast = vec![0; limits::FILE_BYTES + 1];
    let error = Level::read("a", &vast, |_| unreachable!(), &Options::default()).unwrap_err();
    assert!(error.cause.contains("bytes in the level's files must be at most"), "{error}");
    let crowded = format!(r#"{{"layers": [{}0]}}"#, "{},".repeat(limits::ELEMENTS));
    assert_refused(&[("a", &crowded)], "JSON objects must be at most");
    assert!(
        Level::open(env!("CARGO_MANIFEST_DIR"), &Options::default()).unwrap_err().cause.contains("not a plain file")
    );
}

const OWN: [&str; 3] = [
    include_str!("../../levels/cave.tmx"),
    include_str!("../../levels/cave.tsx"),
    include_str!("../../levels/keep.ldtk"),
];
const HOSTILE: [&str; 10] = ["0", "-1", "1e9", "-1e9", "1e-30", "4294967295", "2147483648", "1e999", "", "\""];

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn hostile_numbers_give_a_level_or_a_placed_error(file in 0..3_usize, edits in prop::collection::vec(any::<(usize, usize)>(), 1..4)) {
        let mut texts = OWN.map(String::from);
        for (place, value) in edits {
            let numbers: Vec<_> = texts[file].match_indices(['1', '6']).map(|(at, _)| at).collect();
            let at = numbers[place % numbers.len()];
            texts[file].replace_range(at..=at, HOSTILE[value % HOSTILE.len()]);
        }
        match read_with(&[("a", &texts[file / 2 * 2]), ("cave.tsx", &texts[1])], &Options::default()) {
            Ok(level) => {
                let mut world = World2::default();
                let is_refused = level.insert(&mut world).is_err();
                prop_assert!(!is_refused || world.state_hash() == World2::default().state_hash());
            }
            Err(error) => prop_assert!(!error.file.is_empty() && !error.place.is_empty(), "{}", error),
        }
    }
}
