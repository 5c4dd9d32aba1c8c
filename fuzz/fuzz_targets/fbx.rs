//! FBX, as binary and as text. Most of what it reaches is the C library ufbx.
#![no_main]

use jostle_mesh::{Model, Options};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let options = if input.len().is_multiple_of(2) { Options::default() } else { Options::default().conventions() };
    if let Ok(model) = Model::read_with("m.fbx", input, |_| unreachable!("an FBX file refers to no other"), &options) {
        jostle_fuzz::exercise_model(&model);
    }
});
