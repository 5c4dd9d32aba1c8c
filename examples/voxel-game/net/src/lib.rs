//! Carries the voxel game between a host and its guests, over WebSocket. What they say is [`voxel_sim`]'s business.
//!
//! Nothing here blocks a step, and all waiting is counted in steps.

mod guest;
#[cfg(not(target_arch = "wasm32"))]
mod host;

pub use guest::{Guest, Joining};
#[cfg(not(target_arch = "wasm32"))]
pub use host::Host;

/// Why hosting or joining failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The game refused a value.
    #[error(transparent)]
    Game(#[from] voxel_sim::Error),
    /// The address cannot be listened on.
    #[error("cannot host at {address}: {cause}")]
    Listen {
        /// As it was given.
        address: String,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The guest was not let in, for this reason.
    #[error("cannot join: {0}")]
    Join(String),
}

/// The result of hosting or joining.
pub type Result<T, E = Error> = std::result::Result<T, E>;
