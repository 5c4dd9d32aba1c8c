//! The WebAssembly module behind `jostle/3d`.

mod blocks;
mod dim;
mod edits;
#[path = "../shared/mod.rs"]
mod shared;
mod voxels;
mod walker;
