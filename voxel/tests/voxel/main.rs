//! The voxel crate, as a game uses it.
#![cfg(feature = "json")]

mod aiming;
#[cfg(feature = "block-table")]
mod block_tables;
mod chunks;
mod editing;
#[cfg(any(feature = "vox", feature = "block-table"))]
mod levels;
mod prediction;
mod registry;
mod saved_walkers;
mod shapes;
#[cfg(feature = "slice")]
mod slices;
mod snapshots;
mod stage;
#[cfg(feature = "vox")]
mod vox_files;
mod walking;
