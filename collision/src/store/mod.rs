//! How a world keeps its bodies and colliders.
//!
//! Each has a slot in two arrays: one with the little that every step reads, and one with the rest.

mod bits;
mod body;
mod clearings;
mod collider;
mod index;
mod lazy;
mod sleepers;
mod slots;

pub(crate) use bits::Bits;
pub(crate) use body::{BodyFlags, BodyRest, Controller, Motion};
pub(crate) use clearings::{Clearing, Clearings};
pub(crate) use collider::{ColliderFlags, ColliderRest, Proxy};
pub(crate) use index::Index;
pub(crate) use lazy::{Counter, Lazy};
pub(crate) use sleepers::Sleepers;
pub(crate) use slots::Slots;

/// The end of a chain of slots.
pub(crate) const NONE: u32 = u32::MAX;
