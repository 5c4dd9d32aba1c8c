//! The plugin in 3D.

#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "mesh")]
mod mesh;
mod shapes;
#[path = "../shared/mod.rs"]
mod shared;
mod space;

#[cfg(feature = "gltf")]
pub use gltf::GltfColliders;
#[cfg(feature = "mesh")]
pub use mesh::ColliderConstructor;
pub use shared::api::*;

/// The systems that make colliders from assets.
const LOADERS: &[fn(&mut bevy_app::App)] = &[
    #[cfg(feature = "mesh")]
    mesh::plugin,
    #[cfg(feature = "gltf")]
    gltf::plugin,
];
