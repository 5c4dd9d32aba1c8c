//! Descriptions of things, as scene files write them.
//!
//! Each is read with serde, which checks its keys and types. Values are checked where it is built or used.

mod body;
mod collider;
pub(crate) mod kind;
mod model;
mod settings;
mod shape;
pub(crate) mod terrain;
pub(crate) mod value;

pub use body::{BodyDesc, BodyEdit, CharacterDesc};
pub use collider::{ColliderDesc, ColliderEdit};
pub use kind::{KindDesc, KindRef};
pub use settings::SettingsDesc;
pub use shape::ShapeDesc;
pub use terrain::{BlockState, Fill, TerrainDesc, TerrainEdit};
