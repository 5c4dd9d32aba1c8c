//! Turning mouse motion into a direction.

use jostle::glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Where a player looks, with y up. The default looks toward -z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Look {
    /// Degrees to the right of -z.
    pub yaw: f32,
    /// Degrees above level, within [`Look::MAX_PITCH`].
    pub pitch: f32,
    /// Degrees turned for each pixel of mouse motion; default 0.15.
    pub sensitivity: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self { yaw: 0.0, pitch: 0.0, sensitivity: 0.15 }
    }
}

impl Look {
    /// The steepest look, in degrees. At 90 there would be no forward.
    pub const MAX_PITCH: f32 = 89.0;

    /// Turns by mouse motion in pixels, x to the right and y down. Motion that is not finite is ignored.
    pub fn turn(&mut self, pixels: impl Into<Vec2>) {
        let degrees = pixels.into() * self.sensitivity;
        if degrees.is_finite() {
            self.yaw = (self.yaw + degrees.x) % 360.0;
            self.pitch = (self.pitch - degrees.y).clamp(-Self::MAX_PITCH, Self::MAX_PITCH);
        }
    }

    /// The unit direction of the look.
    pub fn direction(&self) -> Vec3 {
        let (right, ahead) = libm::sincosf(self.yaw.to_radians());
        let (rise, level) = libm::sincosf(self.pitch.to_radians());
        Vec3::new(right * level, rise, -ahead * level)
    }
}
