//! Tables of block collision shapes.
#![no_main]

use jostle_voxel::BlockTable;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(registry) = BlockTable::read("table.json", input).and_then(|table| table.registry()) {
        jostle_fuzz::exercise_registry(&registry);
    }
});
