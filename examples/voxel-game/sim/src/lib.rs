//! The voxel game's simulation: seeded, stepped at 60 Hz, input in and state out, with no window.
//!
//! Imports go down only. `land` and `state` define the parts of the state, and `game` holds them in a [`Game`]. Each
//! module above those gives it the rules of one topic, and `step` runs them in order.
//!
//! ```
//! use voxel_sim::{Game, Input, Options};
//!
//! let mut game = Game::new(Options { view_radius: 1, ..Options::default() })?;
//! let start = game.player().state.position;
//! for _ in 0..30 {
//!     game.step(&Input { movement: [0.0, 1.0].into(), ..Input::default() })?;
//! }
//! assert!(game.player().state.position.z < start.z - 1.0);
//! # Ok::<(), voxel_sim::Error>(())
//! ```

mod blocks;
mod bot;
mod build;
mod camera;
mod clock;
mod commands;
mod error;
mod fight;
mod game;
mod hotbar;
mod input;
mod land;
mod layer;
mod mobs;
mod moon;
mod night;
mod options;
mod planet;
mod player;
mod save;
mod share;
mod start;
mod state;
mod step;

pub use bot::Bot;
pub use error::{Error, Result};
pub use game::Game;
pub use input::{Command, Input, Perspective};
pub use land::{CHUNK, Chunk, GROUND, Land, Light, Region};
pub use options::{Options, Start};
#[cfg(not(target_family = "wasm"))]
pub use save::Files;
pub use save::{SaveSlot, Saved, Storage};
pub use share::{Client, Farewell, Outgoing, Parting, Server};
pub use state::{
    Aimed, Camera, DT, FreeBlock, Ghost, Gravity, Happening, Item, Mob, MobKind, Mode, Moon, Picked, Planet, Player,
    Shockwave, Slam, SlamState, Swing, Sword, SwordState, Tally, Wave, Weapon, What,
};

/// A position and a rotation.
pub type Pose = jostle::Pose<jostle::Dim3>;
