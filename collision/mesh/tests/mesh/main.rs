//! Tests of the public API.

mod block_models;
mod colliders;
mod conventions;
mod damage;
mod fbx;
mod gltf;
mod levels;
mod obj;
mod sampling;

use std::io;
use std::path::Path;

use jostle::glam::Vec3;
use jostle_mesh::{Mesh, Model, ReadError};

/// Reads the first of some files, which may refer to the others.
fn read(files: &[(&str, &[u8])]) -> Result<Model, ReadError> {
    Model::read(files[0].0, files[0].1, |path| fetch(files, path))
}

fn fetch(files: &[(&str, &[u8])], path: &str) -> io::Result<Vec<u8>> {
    files.iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
}

/// The path of a real file beside the repository, or `None` if those are absent.
fn level_path(name: &str) -> Option<String> {
    let levels = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/levels");
    if !levels.exists() {
        // Past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: there is no ../shared/levels\n").unwrap();
        return None;
    }
    Some(levels.join(name).to_str().unwrap().into())
}

fn level(name: &str) -> Option<Model> {
    let path = level_path(name)?;
    Some(Model::read(&path, &std::fs::read(&path).unwrap(), |path| std::fs::read(path)).unwrap())
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles().iter().map(|triangle| triangle.map(|index| mesh.vertices()[index as usize]))
}

/// Positive if a closed mesh faces outward.
fn volume(mesh: &Mesh) -> f32 {
    corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
fn assert_bounds(mesh: &Mesh, min: [f32; 3], max: [f32; 3]) {
    let (low, high) = mesh.bounds();
    assert!(low.abs_diff_eq(min.into(), 1e-4) && high.abs_diff_eq(max.into(), 1e-4), "{low} to {high}");
}

#[track_caller]
fn assert_refused(result: Result<Model, ReadError>, expected: &str) {
    let message = result.map(|_| ()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

/// Seeded numbers from 0 to 1.
fn random(seed: u64) -> impl FnMut() -> f32 {
    let mut rng = fastrand::Rng::with_seed(seed);
    move || rng.f32()
}
