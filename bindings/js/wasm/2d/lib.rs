//! The WebAssembly module behind `jostle/2d`.

mod dim;
mod dim_wire;
#[path = "../shared/mod.rs"]
mod shared;
mod tilemap;
#[path = "../wire.rs"]
mod wire;
