//! OBJ, glTF, block models and block states, with the files that they refer to.
#![no_main]

use jostle_fuzz::files;
use jostle_mesh::{Model, Options};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let first = files(input).0;
    let options = if input.len().is_multiple_of(2) { Options::default() } else { Options::default().conventions() };
    let paths = ["m.obj", "m.gltf", "assets/a/models/block/m.json"];
    let models = paths.map(|path| Model::read_with(path, first, files(input).1, &options));
    let state = Model::read_block_state("assets/a/blockstates/b.json", first, "facing=east", files(input).1);
    models.iter().chain([&state]).flatten().for_each(jostle_fuzz::exercise_model);
});
