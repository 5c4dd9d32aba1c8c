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

// The layers, lowest first. Each imports only from those before it, by module path; `tests/layers.rs` holds that.
mod base;

mod geometry;

mod spatial;

mod shape;

mod types;

mod store;

mod terrain;

mod contacts;

mod scene;

mod mover;

mod broad_phase;

mod solver;

mod query;

mod step;

mod snapshot;

mod world;

mod prebuilt;

pub use glam;

#[cfg(feature = "dim2")]
pub use base::Dim2;
#[cfg(feature = "dim3")]
pub use base::Dim3;
pub use base::{BodyId, Cell, ColliderId, Dim, Error, KindId, Pose, Result, TerrainId, Vector, limits};
#[doc(hidden)]
pub use prebuilt::prebuilt;
pub use shape::{Shape, ShapeView};
pub use terrain::Terrain;
pub use types::*;
pub use world::{DebugLine, LineRole, TerrainMut, World};

/// A 2D world.
#[cfg(feature = "dim2")]
pub type World2 = World<Dim2>;

/// A 3D world.
#[cfg(feature = "dim3")]
pub type World3 = World<Dim3>;
