//! The voxel game's simulation: seeded, stepped at 60 Hz, input in and state out, with no window.
//!
//! [`Game`] holds all the state. Each module gives it the methods of one topic, so modules name one another freely.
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
mod happening;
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

pub use bot::Bot;
pub use build::{Aimed, FreeBlock, Ghost, Picked};
pub use camera::{Camera, Perspective};
pub use error::{Error, Result};
pub use fight::{Shockwave, Slam, SlamState, Swing, Sword, SwordState, Wave};
pub use game::{DT, Game};
pub use happening::{Happening, Tally, Weapon, What};
pub use hotbar::Item;
pub use input::{Command, Input};
pub use land::{CHUNK, Chunk, GROUND, Land, Light, Region};
pub use mobs::{Mob, MobKind};
pub use moon::Moon;
pub use night::Mode;
pub use options::{Options, Start};
pub use planet::{Gravity, Planet};
pub use player::Player;
#[cfg(not(target_family = "wasm"))]
pub use save::Files;
pub use save::{SaveSlot, Saved, Storage};
pub use share::{Client, Farewell, Outgoing, Parting, Server};

/// A position and a rotation.
pub type Pose = jostle::Pose<jostle::Dim3>;
