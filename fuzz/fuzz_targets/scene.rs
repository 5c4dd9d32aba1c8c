//! Scene files, with the files that they refer to.
#![no_main]

use jostle::{Dim, Dim2, Dim3};
use jostle_scene::Player;

fn play<D: Dim>(input: &[u8]) {
    let (first, fetch) = jostle_fuzz::files(input);
    // A script may ask for a million steps, and that is no fault.
    Player::<D>::new("scene.json", first, fetch).into_iter().flatten().take(30).for_each(drop);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    play::<Dim2>(input);
    play::<Dim3>(input);
});
