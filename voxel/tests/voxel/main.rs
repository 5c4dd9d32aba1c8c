//! The voxel crate, as a game uses it.
#![cfg(feature = "json")]

mod aiming;
mod chunks;
mod editing;
mod prediction;
mod registry;
mod shapes;
#[cfg(feature = "slice")]
mod slices;
mod snapshots;
mod stage;
mod walking;
