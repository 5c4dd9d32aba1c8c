//! Scene files, with the files that they refer to.
#![no_main]

use jostle::{Dim, Dim2, Dim3};
use jostle_scene::Player;

fn play<D: Dim>(input: &[u8]) {
    let (first, fetch) = jostle_fuzz::files(input);
    let Ok(mut player) = Player::<D>::new("scene.json", first, fetch) else { return };
    // A script may ask for a million steps, and that is no fault.
    player.by_ref().take(30).for_each(drop);
    if let Some(folder) = std::env::var_os("SNAPSHOT_SEEDS") {
        let path = std::path::Path::new(&folder).join(player.world().state_hash().to_string());
        std::fs::write(path, player.world().snapshot()).expect("SNAPSHOT_SEEDS is a folder");
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    play::<Dim2>(input);
    play::<Dim3>(input);
});
