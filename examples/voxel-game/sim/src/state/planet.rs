//! The cube world and its gravity.

use jostle::glam::Vec3;
use serde::{Deserialize, Serialize};

/// Which way things fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gravity {
    /// Along -y.
    Down,
    /// Toward the centre of the planet.
    ToCentre,
}

/// The cube world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planet {
    /// Its centre.
    pub centre: Vec3,
    /// Which way things fall.
    pub gravity: Gravity,
}
