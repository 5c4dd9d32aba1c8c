//! The WebAssembly module behind `jostle/2d`.

mod dim;
#[path = "../shared/mod.rs"]
mod shared;
mod tilemap;
