//! Bytes that users keep.

use jostle::{Part, World2};
use jostle_tilemap::{Collision, Flip, Options, Select, Tile, Tilemap};

use crate::common::*;

const CAVE_V1: &[u8] = include_bytes!("cave-v1.bin");

#[test]
fn version_1_of_a_levels_bytes_still_loads_as_a_tilemap() {
    let mut world = World2::default();
    let map = Collision::from_bytes(CAVE_V1).unwrap().insert(&mut world).unwrap().tilemaps[0];
    assert_eq!(map.get(&world, [11, 5]), Ok(Some(Tile::new(2).flipped(Flip::HORIZONTAL))));
    assert_eq!(map.name(&world, 2), Ok(Some("ramp")));
    map.set(&mut world, [1, 1], Tile::new(3).flipped(Flip::VERTICAL)).unwrap();
    let points = [[178.0, 94.0], [190.0, 82.0], [230.0, 70.0], [20.0, 30.0], [20.0, 18.0]];
    assert_eq!(points.map(|point| what_is_at(&world, point)), ["solid", "nothing", "trigger", "solid", "nothing"]);
}

#[test]
fn bytes_keep_a_rules_filters_and_refuse_damage() {
    let rule = [Part::trigger().layer(2).mask(5).one_way([0.0, -1.0]), Part::query_only()];
    let collision = own_level("cave.tmx", &Options::default().rule(Select::all(), rule)).collision;
    let bytes = collision.to_bytes();
    assert_eq!(Collision::from_bytes(&bytes), Ok(collision));
    assert!((0..bytes.len()).all(|end| Collision::from_bytes(&bytes[..end]).is_err()));
    assert!(Collision::from_bytes(b"jostle-level\x02").unwrap_err().to_string().ends_with("must be 1, got 2"));
}

#[test]
fn a_tilemap_of_a_later_version_is_refused() {
    let mut world = World2::default();
    let terrain = world.insert_terrain([1.0, 1.0]).unwrap();
    for (header, is_read) in [(b"jostle-tilemap\x01", true), (b"jostle-tilemap\x02", false)] {
        world.terrain_mut(terrain).unwrap().set_data(*header);
        assert_eq!(Tilemap::from_terrain(&world, terrain).is_ok(), is_read);
    }
}
