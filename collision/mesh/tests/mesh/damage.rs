//! Files cut short or changed at random are read or refused, and never panic.

use crate::{assert_refused, block_models, fbx, gltf, obj, random, read};

#[test]
fn damaged_files_give_a_sound_mesh_or_an_error_that_names_them() {
    let files = [
        ("a.obj", obj::HOUSE.into()),
        ("a.glb", gltf::glb(gltf::square())),
        ("a.fbx", fbx::ELL.into()),
        ("a.json", block_models::POST.to_vec()),
    ];
    let mut random = random(1);
    for (name, bytes) in files {
        let cut = (0..bytes.len()).map(|length| bytes[..length].to_vec());
        let changed = (0..1500).map(|_| {
            let (mut bytes, new) = (bytes.clone(), b"0123456789-e. \n\xff\0");
            let [at, which] = [bytes.len(), new.len()].map(|length| (random() * length as f32) as usize);
            bytes[at] = new[which];
            bytes
        });
        for bytes in cut.chain(changed) {
            match read(&[(name, &bytes)]) {
                Ok(model) => assert!(model.mesh().area().is_finite()),
                Err(error) => assert!(error.file == name && !error.cause.is_empty(), "{error}"),
            }
        }
    }
}

#[test]
fn a_file_that_git_lfs_has_not_fetched_is_refused_as_such() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for name in ["a.obj", "a.glb", "a.fbx"] {
        assert_refused(read(&[(name, pointer)]), "git lfs pull");
    }
}
