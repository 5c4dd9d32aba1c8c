//! OBJ, glTF, block models and block states, with the files that they refer to.
#![no_main]

use jostle::{Body, Collider, World3};
use jostle_fuzz::files;
use jostle_mesh::{Model, Sampler, Spread};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let first = files(input).0;
    let models =
        ["m.obj", "m.gltf", "assets/a/models/block/m.json"].map(|path| Model::read(path, first, files(input).1));
    let state = Model::read_block_state("assets/a/blockstates/b.json", first, "facing=east", files(input).1);
    for mesh in models.into_iter().chain([state]).flatten().map(|model| model.mesh()) {
        if let Ok(sampler) = Sampler::mesh(&mesh, Spread::Surface) {
            assert!(sampler.sample(|| 0.5).point.is_finite());
        }
        let mut world = World3::default();
        for shape in mesh.hull().into_iter().chain([mesh.shape()]) {
            world.insert(Body::fixed().with(Collider::solid(shape))).ok();
        }
        jostle_fuzz::exercise(world);
    }
});
