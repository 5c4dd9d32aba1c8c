//! How a world keeps its bodies and colliders.
//!
//! Each has a slot in two arrays: one with the little that every step reads, and one with the rest. A collider has a
//! third, with what names it.

mod body;
mod character;
mod collider;
mod free_space;
mod index;
mod sleepers;
mod slots;
mod sparse;

pub(crate) use body::{BodyFlags, BodyRest, Controller, Motion};
pub(crate) use character::{CharacterSettings, SHEER};
pub(crate) use collider::{Cached, ColliderFlags, ColliderRest, Identity, Proxy};
pub(crate) use free_space::{CORRIDOR_WIDTH, Course, FreeSpace, FreeSpaceCache, HAS_CORRIDORS};
pub(crate) use index::Index;
pub(crate) use sleepers::{Batch, Sleepers};
pub(crate) use slots::Slots;
pub(crate) use sparse::Sparse;

/// The end of a chain of slots.
pub(crate) const NONE: u32 = u32::MAX;
