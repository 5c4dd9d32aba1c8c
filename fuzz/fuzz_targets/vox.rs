//! MagicaVoxel files.
#![no_main]

use jostle::World3;
use jostle_voxel::VoxFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut world = World3::default();
    if VoxFile::read("m.vox", input).and_then(|file| file.insert(&mut world)).is_ok() {
        jostle_fuzz::exercise(world);
    }
});
