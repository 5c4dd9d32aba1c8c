//! Scene files for Jostle: a world and a script to play on it, in JSON.
//!
//! A [`Player`] plays one, and [`record`] writes one from the calls that were made on a world.
//!
//! ```
//! use jostle::{Body, Collider, Dim2, Shape, World2};
//! use jostle_scene::Player;
//!
//! let mut world = World2::default();
//! world.start_recording();
//! world.insert(Body::dynamic().velocity([2.0, 0.0]).with(Collider::solid(Shape::ball(1.0))))?;
//! world.step(0.5)?;
//! let scene = jostle_scene::record(&world.stop_recording().expect("it was recording"))?;
//!
//! let mut player = Player::<Dim2>::new("report.json", scene.as_bytes(), |path| std::fs::read(path))?;
//! let first = player.next().expect("a step prints a line").json;
//! assert_eq!(first, r##"{"step": 1, "unresolved": 0, "bodies": {"#0": {"position": [1, 0]}}, "events": []}"##);
//! assert_eq!(player.world().state_hash(), world.state_hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Every build reads the same keys, so that one without a reader can say which feature it lacks.
#![cfg_attr(
    not(all(feature = "levels", feature = "models", feature = "voxels")),
    allow(dead_code, unused_imports, unused_variables)
)]

mod command;
mod describe;
mod dim;
mod error;
mod file;
mod files;
mod json;
pub mod limits;
mod model_file;
mod names;
mod play;
mod record;

pub use error::Error;
pub use file::dimension;
pub use play::{Line, Player};
pub use record::record;
