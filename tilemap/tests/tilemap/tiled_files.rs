//! The many ways in which one map can be saved.

use std::io::Write;

use base64::prelude::*;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use jostle_tilemap::{Flip, Format, Level, Options, Tile};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::common::*;

pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => out = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => out = bytes.to_vec(),
    }
    BASE64_STANDARD.encode(out)
}

#[test]
fn every_encoding_gives_the_same_cells_whole_or_in_chunks() {
    let gids = [0, 7, H, 0, 2 | H | D, 0];
    let bytes: Vec<_> = gids.iter().flat_map(|gid: &u32| gid.to_le_bytes()).collect();
    let mut forms = vec![
        ("csv", "", gids.map(|gid| gid.to_string()).join(",\r\n") + ",", json!(gids.map(|gid| gid as i32))),
        ("", "", gids.map(|gid| format!("<tile gid=\"{gid}\"/>").replace(" gid=\"0\"", "")).join("\n"), json!(gids)),
    ];
    forms.extend(
        ["", "gzip", "zlib", "zstd"].map(|name| ("base64", name, packed(name, &bytes), json!(packed(name, &bytes)))),
    );
    for (encoding, compression, text, data) in forms {
        let xml = |content| {
            let data = format!(r#"<data encoding="{encoding}" compression="{compression}">{content}</data>"#);
            map(&format!(r#"<layer width="3" height="2">{data}</layer>"#))
        };
        let json = |key: &str, value| {
            let layer = json!({"type": "tilelayer", "width": 3, "height": 2, "encoding": encoding, "compression": compression, key: value});
            json!({"tilewidth": 16, "tileheight": 16, "layers": [layer]}).to_string()
        };
        let files = [
            (xml(format!("\n {text}\n")), 0),
            (xml(format!(r#"<chunk x="-32" y="0" width="3" height="2">{text}</chunk>"#)), -32),
            (json("data", data.clone()), 0),
            (json("chunks", json!([{"x": -32, "y": 0, "width": 3, "height": 2, "data": data}])), -32),
        ];
        for (file, x) in files {
            let flipped = Tile::new(2).flipped(Flip::HORIZONTAL | Flip::DIAGONAL);
            assert_eq!(
                read(&file).layers[0].cells,
                [([x + 1, 0].into(), 7.into()), ([x + 1, 1].into(), flipped)],
                "{file}"
            );
        }
    }
}

const MAPS: [&str; 2] = [
    r#"<map tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="first" tilewidth="16" tileheight="16"/>
        <tileset firstgid="50" source="..\sets\my tiles.TSX"/>
        <objectgroup name="Things">
          <object id="1" template="./../parts/chest.tx" x="10" y="20"/>
          <object id="2" template="../parts/chest.tx" name="big" x="50" y="20" width="32" height="32">
            <properties><property name="gold" type="int" value="9"/></properties>
          </object>
        </objectgroup></map>"#,
    r#"{"tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "name": "first", "tilewidth": 16, "tileheight": 16}, {"firstgid": 50, "source": "..\\sets\/my tiles.TSX"}],
        "layers": [{"type": "objectgroup", "name": "Things", "objects": [
          {"id": 1, "template": "../parts/chest.tx", "x": 10, "y": 20},
          {"id": 2, "template": "../parts/chest.tx", "name": "big", "x": 50, "y": 20, "width": 32, "height": 32,
           "properties": [{"name": "gold", "type": "int", "value": 9}]}]}]}"#,
];
const TILESETS: [&str; 3] = [
    r#"<tileset tilewidth="16" tileheight="16"><tile id="2" class="loot">
        <properties><property name="heavy" type="bool" value="true"/><property name="gold" type="int" value="0"/></properties>
        <objectgroup><object template="lid.tx" x="2" y="4"/></objectgroup></tile></tileset>"#,
    r#"{"type": "tileset", "tilewidth": 16, "tileheight": 16, "tiles": [{"id": 2, "type": "loot",
        "properties": [{"name": "heavy", "type": "bool", "value": true}, {"name": "gold", "type": "int", "value": 0}],
        "objectgroup": {"objects": [{"template": "lid.tx", "x": 2, "y": 4}]}}]}"#,
    r#"{"tilewidth": 16, "tileheight": 16, "tileproperties": {"2": {"heavy": true, "gold": 0}},
        "tiles": {"2": {"type": "loot", "objectgroup": {"objects": [{"template": "lid.tx", "x": 2, "y": 4}]}}}}"#,
];
const CHESTS: [&str; 2] = [
    r#"<template><tileset firstgid="1" source="../sets/my tiles.TSX"/><object name="chest" gid="3" width="16" height="16">
        <properties><property name="gold" type="int" value="1"/></properties></object></template>"#,
    r#"{"type": "template", "tileset": {"firstgid": 1, "source": "../sets/my tiles.TSX"},
        "object": {"name": "chest", "gid": 3, "width": 16, "height": 16, "properties": [{"name": "gold", "type": "int", "value": 1}]}}"#,
];
const LIDS: [&str; 2] = [
    r#"<template><object><polygon points="0,0 8,0 8,6"/></object></template>"#,
    r#"{"object": {"polygon": [{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 8, "y": 6}]}}"#,
];

#[test]
fn xml_and_json_mix_freely_and_instances_override_their_templates() {
    for i in 0..24 {
        let files = [
            ("game/maps/a.tmx", MAPS[i % 2]),
            ("game/parts/chest.tx", CHESTS[i / 2 % 2]),
            ("game/sets/lid.tx", LIDS[i / 4 % 2]),
            ("game/sets/my tiles.TSX", TILESETS[i / 8]),
        ];
        let level = read_with(&files, &Options::default()).unwrap();
        let facts: Vec<_> =
            level.objects.iter().map(|o| json!([o.name, o.class, o.tile.unwrap().id, o.properties])).collect();
        let expected = [
            json!(["chest", "loot", 52, {"gold": 1, "heavy": true}]),
            json!(["big", "loot", 52, {"gold": 9, "heavy": true}]),
        ];
        assert_eq!(facts, expected);
        assert_bounds(&world_of(&level), [12.0, -4.0, 70.0, 14.0]);
    }
}

#[test]
fn a_tile_whose_shape_is_a_template_of_that_tile_is_read_once() {
    let files = [
        ("maps/a", MAPS[0]),
        ("parts/chest.tx", CHESTS[0]),
        ("sets/my tiles.TSX", TILESETS[0]),
        ("sets/lid.tx", CHESTS[0]),
    ];
    assert_eq!(read_with(&files, &Options::default()).unwrap().collision.bodies.len(), 2);
}

#[test]
fn properties_have_the_same_values_in_xml_and_json() {
    let xml = map(r#"<properties>
        <property name="text">a &amp; b
c</property><property name="n" type="float" value="1.5"/><property name="link" type="object" value="3"/>
        <property name="nested" type="class"><properties><property name="on" type="bool" value="false"/></properties></property>
        <property name="list" type="list"><item type="int" value="1"/><item value="x"/></property></properties>"#);
    let json = r#"{"tilewidth": 16, "tileheight": 16, "layers": [], "properties": [
        {"name": "text", "value": "a & b\nc"}, {"name": "n", "value": 1.5}, {"name": "link", "value": 3},
        {"name": "nested", "type": "class", "value": {"on": false}},
        {"name": "list", "type": "list", "value": [{"type": "int", "value": 1}, {"type": "string", "value": "x"}]}]}"#;
    let expected = json!({"text": "a & b\nc", "n": 1.5, "link": 3, "nested": {"on": false}, "list": [1, "x"]});
    for file in [&xml, &xml.replace('\n', "\r\n"), json] {
        assert_eq!(json!(read(file).properties), expected);
    }
}

#[test]
fn a_file_reads_the_same_however_its_text_is_saved() {
    let xml = map(r#"<objectgroup name="Café"><object width="1" height="2"/></objectgroup>"#);
    let ldtk = include_str!("../../levels/keep.ldtk").replace("Gate", "Café");
    let from = |bytes: &[u8]| Level::read("A.TMX", bytes, |_| unreachable!(), &Options::default()).unwrap();
    for (clean, format) in [(&xml, Format::Tiled), (&ldtk, Format::Ldtk)] {
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let saved: [Vec<u8>; 4] = [
            marked.bytes().collect(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            format!("\n\n{clean}\n\n").into(),
        ];
        for bytes in saved {
            assert_eq!(from(&bytes), from(clean.as_bytes()));
            assert_eq!(Format::detect(&bytes), Some(format));
        }
    }
    let latin_1: Vec<_> =
        format!(r#"<?xml version="1.0" encoding="ISO-8859-1"?>{xml}"#).chars().map(|c| c as u8).collect();
    assert_eq!(from(&latin_1), from(xml.as_bytes()));
    for (label, bytes, name) in [("windows-1252", &b"C\x9cur \x80"[..], "Cœur €"), ("KOI8-R", b"\xd0\xcf\xcc", "пол")]
    {
        let (head, tail) = xml.split_once("Café").unwrap();
        let head = format!(r#"<?xml version="1.0" encoding="{label}"?>{head}"#);
        assert_eq!(from(&[head.as_bytes(), bytes, tail.as_bytes()].concat()).objects[0].layer, name);
    }
    assert_eq!(from(ldtk.replace(": 16,", ": 1.6e1,").as_bytes()), from(ldtk.as_bytes()));
    assert_eq!(Format::detect(br#"{"dim": 2, "terrains": []}"#), None);
}

#[test]
fn a_path_in_another_case_is_found_on_disk() {
    assert_eq!(own_level("../LEVELS/Cave.TMX", &Options::default()), own_level("cave.tmx", &Options::default()));
}

#[test]
fn a_shape_that_the_engine_refuses_costs_a_warning_and_not_the_level() {
    let level = read(&map(r#"<objectgroup>
        <object id="1" name="bow tie"><polygon points="0,0 10,10 10,0 0,12"/></object>
        <object id="2"/><object id="3" width="9" height="9"><text>hello</text></object>
        <object id="4"><polygon points="3,3"/></object></objectgroup>"#));
    assert_eq!(level.objects.iter().map(|object| object.body).collect::<Vec<_>>(), [Some(0), None, None, None]);
    assert!(level.warnings.iter().any(|warning| warning.contains("\"bow tie\" collides as its outline")), "{level:?}");
    assert_bounds(&world_of(&level), [0.0, 0.0, 10.0, 12.0]);
}

#[test]
fn a_shape_with_a_width_or_a_height_alone_is_a_line() {
    for (size, expected) in [(r#"width="9""#, [2.0, 4.0, 11.0, 4.0]), (r#"height="9""#, [2.0, 4.0, 2.0, 13.0])] {
        let object = format!(r#"<object x="2" y="4" {size}/>"#);
        assert_bounds(&world_of(&read(&map(&format!("<objectgroup>{object}</objectgroup>")))), expected);
        assert_bounds(&world_of(&read(&map(&(tileset([16, 16], "", "", &object) + &layer([0, 0], 1))))), expected);
    }
}

#[test]
fn the_properties_of_an_old_group_of_shapes_are_the_tiles_unless_it_has_its_own() {
    let properties = |list: &str| format!("<properties>{list}</properties>");
    let group = properties(r#"<property name="a" value="group"/><property name="b" value="group"/>"#) + CORNER;
    let own = format!(r#"<tile id="0">{}"#, properties(r#"<property name="b" value="tile"/>"#));
    let level = read(&map(&(tileset([16, 16], "", "", &group).replace(r#"<tile id="0">"#, &own) + &layer([0, 0], 1))));
    assert_eq!(json!(level.layers[0].tiles[&1].properties), json!({"a": "group", "b": "tile"}));
}
