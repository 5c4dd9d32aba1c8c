//! Runs the Rust examples in the manual as doctests. The examples to copy are in `examples/`:
//!
//! ```sh
//! cargo run -p jostle-basics --example platformer
//! ```
#![cfg(doctest)]

#[doc = include_str!("../../../docs/characters.md")]
mod characters {}

#[doc = include_str!("../../../docs/concepts.md")]
mod concepts {}

#[doc = include_str!("../../../docs/from-rapier.md")]
mod from_rapier {}

#[doc = include_str!("../../../docs/limits.md")]
mod limits {}

#[doc = include_str!("../../../docs/models.md")]
mod models {}

#[doc = include_str!("../../../docs/queries.md")]
mod queries {}

#[doc = include_str!("../../../docs/recipes.md")]
mod recipes {}

#[doc = include_str!("../../../docs/rollback.md")]
mod rollback {}

#[doc = include_str!("../../../docs/terrain.md")]
mod terrain {}

#[doc = include_str!("../../../docs/voxels.md")]
mod voxels {}

#[doc = include_str!("../../../docs/tilemaps.md")]
mod tilemaps {}

#[doc = include_str!("../../../README.md")]
mod readme {}
