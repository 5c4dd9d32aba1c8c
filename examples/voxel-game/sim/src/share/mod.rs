//! Playing together: an authoritative host, and guests that predict themselves. It has no sockets.
//!
//! A guest sends one move for each of its steps. The host walks that guest by exactly those moves, whenever they come,
//! so a guest that meets nothing but blocks is never corrected. Twenty times a second the host sends back how far it
//! has got, and the rest of the world, toward which the guest's copies glide.

mod client;
mod copies;
mod guest;
mod interest;
mod messages;
mod server;

pub use client::Client;
pub use messages::{Farewell, Parting};
pub use server::{Outgoing, Server};

/// The host's steps between two updates to a guest.
const UPDATE_STEPS: u32 = 3;
/// How many moves a guest may be ahead of what the host has confirmed. Past that it waits.
const WINDOW: u32 = 180;
/// After this many steps of silence, the other side is taken to be gone: 10 seconds.
const PATIENCE: u32 = 600;
