//! Tiled maps and worlds, and LDtk projects, with the files that they refer to.
#![no_main]

use jostle::{Part, World2};
use jostle_tilemap::{Collision, Level, Options, Select};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (first, fetch) = jostle_fuzz::files(input);
    let options = match input.len() % 4 {
        0 => Options::default(),
        1 => Options::default().conventions(),
        2 => Options::default().conventions().y_up().scale(0.1),
        _ => Options::default().solid(Select::all()).rule(Select::property("hard"), [Part::trigger()]),
    };
    let Ok(level) = Level::read("maps/level", first, fetch, &options) else { return };
    assert_eq!(
        Collision::from_bytes(&level.collision.to_bytes()).map(|again| again.grids.len()),
        Ok(level.collision.grids.len())
    );
    let mut world = World2::default();
    match level.insert(&mut world) {
        Ok(_) => jostle_fuzz::exercise(world),
        Err(_) => assert_eq!(world.state_hash(), World2::default().state_hash()),
    }
});
