//! 2D and 3D collision for games that need no physics engine: things stop at walls, push each other apart and say
//! what they touched.
//!
//! Start with [`World`], as [`World2`] or [`World3`]. Insert a [`Body`] with a [`Collider`], call
//! [`step`](World::step), and read each [`Event`].
//!
//! | Feature | Gives |
//! |---|---|
//! | `dim2`, `dim3` | Each dimension. Both are on by default. |
//! | `deterministic` | The same bits on every platform. It switches glam to scalar maths for the whole program. |
//! | `parallel` | Large steps on the current rayon pool, with the same bits at any number of threads. |

mod body;
mod character;
mod check;
mod collider;
mod contacts;
mod error;
mod event;
mod geometry;
mod id;
pub mod limits;
mod math;
mod prebuilt;
mod query;
mod recording;
mod settings;
mod shape;
mod share;
mod snapshot;
mod spatial;
mod step;
mod store;
mod terrain;
mod walls;
mod world;

pub use glam;

pub use body::Body;
pub use character::{Character, CharacterMove, CharacterState, Surface};
pub use collider::{Collider, Hears, Response};
pub use error::{Error, Result};
pub use event::{CellContact, Contact, Event, Phase, Phases, Side};
pub use id::{BodyId, ColliderId, KindId, TerrainId};
#[cfg(feature = "dim2")]
pub use math::Dim2;
#[cfg(feature = "dim3")]
pub use math::Dim3;
pub use math::{Cell, Dim, Pose, Vector};
#[doc(hidden)]
pub use prebuilt::prebuilt;
pub use query::{Filter, Hit, Target};
pub use recording::{Call, Recording};
pub use settings::{Diagnostics, Masks, Settings};
pub use shape::{Shape, ShapeView};
pub use terrain::{Kind, Part, Terrain, TerrainMut, Unloaded};
pub use world::{DebugLine, LineRole, World};

/// A 2D world.
#[cfg(feature = "dim2")]
pub type World2 = World<Dim2>;

/// A 3D world.
#[cfg(feature = "dim3")]
pub type World3 = World<Dim3>;
