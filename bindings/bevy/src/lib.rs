//! The Jostle collision engine as a Bevy plugin. `docs/bevy.md` in the repository is its manual.
//!
//! Import `bevy_jostle::dim2::*` or `bevy_jostle::dim3::*`, add `JostlePlugin`, and give entities a `RigidBody` and a
//! `Collider`. The two modules have the same names, and each has a world of its own.
//!
//! | Feature | Gives |
//! |---|---|
//! | `2d`, `3d` | Each dimension. Both are on by default. |
//! | `debug` | `JostleDebugPlugin`, which draws with gizmos |
//! | `mesh` | `ColliderConstructor`: colliders from `Mesh` assets |
//! | `gltf` | `GltfColliders`: the collision that a glTF scene marks |
//! | `tiled`, `ldtk` | `TilemapColliders`: terrain from a map of `bevy_ecs_tiled` or `bevy_ecs_ldtk` |

#![allow(clippy::duplicate_mod, reason = "`shared` is compiled once for each dimension")]
#![allow(clippy::type_complexity, reason = "a query's type is its description")]

#[cfg(feature = "2d")]
pub mod dim2;
#[cfg(feature = "3d")]
pub mod dim3;
mod faults;
#[cfg(any(feature = "gltf", feature = "tiled", feature = "ldtk"))]
mod files;

pub use jostle;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use jostle_tilemap as tilemap;
