//! What the 2D and 3D modules have in common. Each crate compiles it against its own `dim`, since wasm-bindgen cannot
//! export generics.

mod bodies;
mod bulk;
pub mod characters;
pub mod descriptions;
mod events;
mod queries;
mod reports;
mod sampler;
pub mod terrain;
pub mod wire;
mod world;

pub use world::Engine;
