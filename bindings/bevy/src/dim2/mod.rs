//! The plugin in 2D. It works in x and y, and leaves z to the game.

#[cfg(feature = "ldtk")]
mod ldtk;
mod shapes;
#[path = "../shared/mod.rs"]
mod shared;
mod space;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod tilemap;

pub use shared::api::*;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use tilemap::{LevelObject, TileLayer, TilemapColliders};

/// The systems that make colliders from assets.
const LOADERS: &[fn(&mut bevy_app::App)] = &[
    #[cfg(feature = "tiled")]
    tiled::plugin,
    #[cfg(feature = "ldtk")]
    ldtk::plugin,
];
