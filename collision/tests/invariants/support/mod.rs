//! What the families share: random bodies and walls, a stage to play them on, and the geometry that judges them.

#[macro_use]
mod runner;

mod bodies;
mod describe;
mod engine;
mod frame;
mod geometry;
mod ground;
#[allow(dead_code, reason = "the contract's tests use the rest")]
#[path = "../../contract/support/rng.rs"]
mod rng;
mod scene_file;
mod stage;
mod wall;

pub use describe::{Body, Collider, Controller, Form, Id, Part, Terrain};
pub use geometry::{Plane, turn, v};
pub use ground::Ground;
pub use jostle::Phase;
pub use jostle::glam::{DQuat, DVec3, IVec3};
pub use runner::{Verdict, play_family};
pub use stage::{Drive, Stage};
pub use wall::{Material, Slab, Wall};

/// How near a length must be to the right one, in metres.
pub const CLOSE: f64 = 1e-3;
/// The same beside a wall that turns, whose arc is followed in straight pieces.
pub const CLOSE_TURNING: f64 = 1e-2;

pub const X: DVec3 = DVec3::X;
pub const Y: DVec3 = DVec3::Y;
pub const Z: DVec3 = DVec3::Z;
