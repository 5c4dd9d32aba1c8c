//! What players do, and where they may be.

mod roster;
mod walking;

use jostle::glam::{Vec2, Vec3};

pub(crate) use roster::nearest;

use crate::error::require;
use crate::state::{ME, Player};
use crate::{Game, Result};

/// Past this distance from the origin, f32 is too coarse to walk on.
const WORLD_EDGE: f32 = 100_000.0;

impl Game {
    /// The player at this screen.
    pub fn player(&self) -> &Player {
        &self.players[ME]
    }

    /// Turns the look by mouse motion in pixels, x to the right and y down.
    pub fn turn(&mut self, pixels: impl Into<Vec2>) {
        self.players[ME].look.turn(pixels);
    }

    /// Turns the look to a point.
    pub fn look_at(&mut self, point: impl Into<Vec3>) {
        self.turn(self.player().pixels_toward(point.into()));
    }
}

pub(crate) fn require_in_world(point: Vec3) -> Result<()> {
    require(point.abs().cmple(Vec3::splat(WORLD_EDGE)).all(), "a position", "within 100,000 of zero", point)
}
