use std::io;

use jostle::glam::Vec2;
use jostle::{Filter, World2};
use jostle_tilemap::{Level, Options, ReadError};

pub const H: u32 = 0x8000_0000;
pub const V: u32 = 0x4000_0000;
pub const D: u32 = 0x2000_0000;
pub const HEX: u32 = 0x1000_0000;

/// Reads the first of some files, with the others there to be fetched.
pub fn read_with(files: &[(&str, &str)], options: &Options) -> Result<Level, ReadError> {
    let fetch = |path: &str| {
        let found = files.iter().find(|file| file.0 == path);
        found.map(|file| file.1.as_bytes().to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    };
    Level::read(files[0].0, files[0].1.as_bytes(), fetch, options)
}

#[track_caller]
pub fn read(text: &str) -> Level {
    read_with(&[("level", text)], &Options::default()).unwrap()
}

pub fn own_level(name: &str, options: &Options) -> Level {
    Level::open(format!("{}/levels/{name}", env!("CARGO_MANIFEST_DIR")), options).unwrap()
}

/// An orthogonal map of 16 px tiles.
pub fn map(content: &str) -> String {
    map_with(r#"orientation="orthogonal" tilewidth="16" tileheight="16""#, content)
}

pub fn map_with(attributes: &str, content: &str) -> String {
    format!("<map width=\"4\" height=\"4\" {attributes}>\n{content}\n</map>")
}

/// A tileset whose first tile has these shapes.
pub fn tileset([width, height]: [u32; 2], attributes: &str, children: &str, shapes: &str) -> String {
    format!(
        r#"<tileset firstgid="1" tilewidth="{width}" tileheight="{height}" {attributes}>{children}
        <tile id="0"><objectgroup>{shapes}</objectgroup></tile></tileset>"#
    )
}

/// The rectangle x 0..4, y 0..8.
pub const CORNER: &str = r#"<object x="0" y="0" width="4" height="8"/>"#;

/// A layer with a single cell.
pub fn layer([x, y]: [i32; 2], gid: u32) -> String {
    let chunk = format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">{gid}</chunk>"#);
    format!(r#"<layer name="Tiles"><data encoding="csv">{chunk}</data></layer>"#)
}

#[track_caller]
pub fn world_of(level: &Level) -> World2 {
    let mut world = World2::default();
    level.insert(&mut world).unwrap();
    world
}

/// The box around all that is in a world: min x, min y, max x, max y.
pub fn bounds(world: &World2) -> [f32; 4] {
    let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    world.debug_lines(|line| (min, max) = (min.min(line.from).min(line.to), max.max(line.from).max(line.to)));
    [min.x, min.y, max.x, max.y]
}

#[track_caller]
pub fn assert_bounds(world: &World2, expected: [f32; 4]) {
    let got = bounds(world);
    assert!(got.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.02), "got {got:?}, expected {expected:?}");
}

/// "solid", "trigger" or "nothing".
pub fn what_is_at(world: &World2, point: impl Into<Vec2>) -> &'static str {
    let point = point.into();
    let finds = |filter| !world.point(point, filter).unwrap().is_empty();
    match (finds(Filter::default()), finds(Filter::default().triggers())) {
        (true, _) => "solid",
        (_, true) => "trigger",
        _ => "nothing",
    }
}
