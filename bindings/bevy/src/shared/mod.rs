//! All that is the same in 2D and 3D. It is compiled once for each, against that dimension's `space`, so that no
//! component is generic: each is written, reflected and saved in a scene under a plain name.

mod body;
mod character;
mod collider;
#[cfg(feature = "debug")]
mod debug;
mod events;
mod frame;
mod motion;
pub(super) mod parts;
mod plugin;
mod query;
mod step;
mod sync;
mod world;

pub(super) use frame::*;

use super::{LOADERS, space};

pub(super) mod api {
    pub use super::body::*;
    pub use super::character::{CharacterController, CharacterState, Surface};
    pub use super::collider::*;
    #[cfg(feature = "debug")]
    pub use super::debug::{JostleDebugPlugin, JostleGizmos};
    pub use super::events::{Collision, CollisionEnter, CollisionExit, CollisionStay, Collisions};
    pub use super::motion::BodyLink;
    pub use super::parts::CollidersReady;
    pub use super::plugin::{JostlePlugin, JostleSystems};
    pub use super::query::*;
    pub use super::sync::colliders::ColliderLink;
    pub use super::sync::terrains::TerrainCollider;
    pub use super::world::{JostleWorld, TerrainCell};
}
