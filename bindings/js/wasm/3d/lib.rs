//! The WebAssembly module behind `jostle/3d`.

mod blocks;
mod dim;
mod dim_wire;
mod edits;
#[path = "../shared/mod.rs"]
mod shared;
mod voxels;
mod walker;
#[path = "../wire.rs"]
mod wire;
