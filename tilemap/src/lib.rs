//! Tilemaps for the Jostle collision engine, with Tiled and LDtk readers.
//!
//! A [`Tilemap`] gives the cells of a terrain tiles, and the tiles rules. With the `tiled` or `ldtk` feature, `Level`
//! reads an editor's file into a [`Collision`] that is ready for a world. With `dim3`, `Walls` stands a tilemap up
//! in a 3D world.
//!
//! ```
//! use jostle::{Filter, Part, World2};
//! use jostle_tilemap::Tilemap;
//!
//! let mut world = World2::default();
//! let map = Tilemap::new(&mut world, [16.0, 16.0])?;
//! map.set_rule(&mut world, 7, [Part::solid()])?;
//! map.fill(&mut world, [0, 4], [9, 4], 7)?;
//!
//! let hit = world.ray([40.0, 0.0], [0.0, 1.0], Filter::default())?.expect("the floor is below");
//! assert_eq!((hit.distance, map.tile_hit(&hit.target)), (64.0, Some(7.into())));
//! # Ok::<(), jostle::Error>(())
//! ```

mod collision;
mod frame;
mod geometry;
mod kinds;
mod layout;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub mod limits;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod open;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod read;
mod shapes;
mod tile;
#[cfg(feature = "tiled")]
mod tiled;
mod tilemap;
#[cfg(feature = "dim3")]
mod walls;
mod wire;

pub use collision::{Collision, Grid, Placed};
pub use layout::Layout;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use read::{
    Choice, ChoiceKind, Format, LADDER_LAYER, Layer, Level, Object, ObjectShape, Options, Properties, ReadError, Role,
    Room, Select, TileInfo,
};
pub use shapes::{Edge, half, slope};
pub use tile::{Flip, Tile};
pub use tilemap::Tilemap;
#[cfg(feature = "dim3")]
pub use walls::Walls;
