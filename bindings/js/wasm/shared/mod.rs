//! What the 2D and 3D modules have in common. Each crate compiles it against its own `dim`, since wasm-bindgen cannot
//! export generics.

mod bodies;
mod bulk;
pub mod characters;
mod debug_lines;
pub mod descriptions;
mod events;
mod queries;
mod reports;
mod sampler;
mod shared_shapes;
pub mod terrain;
mod world;

pub use world::Engine;

/// Smaller than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
