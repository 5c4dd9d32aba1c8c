//! A level's collision as bytes, edited and stood up as walls.
#![no_main]

use jostle::{World2, World3};
use jostle_tilemap::{Collision, Flip, Tile, Walls};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut flat, mut world) = (World2::default(), World3::default());
    let Ok(placed) = Collision::from_bytes(input).and_then(|collision| collision.insert(&mut flat)) else { return };
    for map in placed.tilemaps {
        map.fill(&mut flat, [0, 0], [1, 1], Tile::new(2).flipped(Flip::DIAGONAL)).ok();
        Walls::new(&mut world, &flat, map, 8.0).ok();
    }
    jostle_fuzz::exercise(flat);
    jostle_fuzz::exercise(world);
});
