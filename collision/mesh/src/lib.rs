//! Model files as Jostle colliders, and random points on meshes and shapes.
//!
//! `Model::read` turns a file into named parts, each a `Mesh`. A mesh becomes a triangle-mesh, hull or decomposed
//! collider. A [`Sampler`] draws points and normals from a mesh or a shape, for particle emitters.
//!
//! Each format is a cargo feature: `obj`, `gltf`, `fbx` and `block-model`. None is on by default.

#[cfg(feature = "dim3")]
mod convex;
pub mod limits;
#[cfg(feature = "dim3")]
mod mesh;
#[cfg(any(feature = "obj", feature = "gltf", feature = "fbx", feature = "block-model"))]
mod read;
mod sample;

#[cfg(feature = "dim3")]
pub use {convex::Decomposition, mesh::Mesh};

#[cfg(any(feature = "obj", feature = "gltf", feature = "fbx", feature = "block-model"))]
pub use read::{Choice, Format, Model, ModelPart, Options, ReadError, Role};
pub use sample::{Sample, Sampler, Spread};
