//! Text, JSON, paths and the disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use jostle_files::{fetch, from_json, join, read_at_most, text, text_in};
use serde::Deserialize;

#[test]
fn text_is_the_same_however_it_was_saved() {
    let clean = "{“Cœur” – 5 €}";
    let marked = format!("\u{feff}{clean}");
    let saved: [Vec<u8>; 7] = [
        clean.into(),
        format!("{marked}\0\x1a").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        b"{\x93C\x9cur\x94 \x96 5 \x80}".into(),
    ];
    for bytes in saved {
        assert_eq!([text(&bytes), text_in(&bytes, "UTF-8"), text_in(&bytes, "latin1")], [clean; 3]);
    }
    assert_eq!([text_in(b"\xef\xee\xeb", "windows-1251"), text_in(b"\x95\xc7", "Shift_JIS")], ["пол", "壁"]);
}

#[test]
fn a_whole_number_is_an_integer_at_any_depth_however_it_is_written() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Nested {
        Fields { list: Vec<Option<(u8, i32)>>, map: BTreeMap<String, usize>, float: f32 },
    }
    let read = |numbers: [&str; 3]| {
        let [a, b, c] = numbers;
        from_json::<Nested>(&format!(r#"{{"Fields": {{"list": [[{a}, {b}]], "map": {{"k": {c}}}, "float": {a}}}}}"#))
    };
    assert_eq!(read(["3.0", "-2e1", "0.00"]).unwrap(), read(["3", "-20", "0"]).unwrap());
    assert!(read(["3.5", "0", "0"]).unwrap_err().cause.contains("3.5"));
    assert!(read(["256.0", "0", "0"]).unwrap_err().cause.contains("256"));
    assert!(from_json::<f32>("-0.0").unwrap().is_sign_negative());
    let error = from_json::<Vec<u8>>("[1,\n2,]").unwrap_err();
    assert_eq!((error.line, error.cause.as_str()), (2, "trailing comma"));
}

#[test]
fn a_reference_is_relative_to_the_file_that_names_it() {
    for (from, reference, expected) in [
        ("a.tmx", "./b.tsx", "b.tsx"),
        ("maps\\a.tmx", "..\\..\\sets/b.tsx", "../sets/b.tsx"),
        ("./a.gltf", "../b.bin", "./../b.bin"),
        ("/maps/a.tmx", "../b.tsx", "/b.tsx"),
        ("maps/a.tmx", "C:\\sets\\b.tsx", "C:/sets/b.tsx"),
        ("maps/a.tmx", "/b.tsx", "/b.tsx"),
        ("zip://game/maps/a.tmx", "../b.tsx", "zip://game/b.tsx"),
    ] {
        assert_eq!(join(from, reference), expected);
    }
}

#[test]
fn the_disk_gives_files_in_any_case_and_lists_folders() {
    let folder = format!("{}/files-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    fs::create_dir_all(format!("{folder}/Sets")).unwrap();
    fs::write(format!("{folder}/Sets/Été.tsx"), "four").unwrap();
    let path = format!("{folder}/sets/éTÉ.TSX");
    assert_eq!(fetch(&path).unwrap(), b"four");
    assert!(read_at_most(Path::new(&path), 3).unwrap_err().to_string().contains("at most 3 bytes"));
    assert_eq!(fetch(&format!("{folder}/")).unwrap(), b"Sets\n");
    assert!(fetch(&folder).unwrap_err().to_string().contains("not a plain file"));
    fs::remove_dir_all(folder).unwrap();
}
