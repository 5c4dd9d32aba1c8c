//! Block registries.
#![no_main]

use jostle_voxel::Registry;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(registry) = Registry::read("blocks.json", input) {
        jostle_fuzz::exercise_registry(&registry);
    }
});
