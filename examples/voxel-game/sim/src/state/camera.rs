//! The camera, and what it follows.

use jostle::glam::{Quat, Vec3};

use crate::Perspective;

/// What to draw a frame from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Its position.
    pub eye: Vec3,
    /// It looks along -z, with +y up.
    pub rotation: Quat,
    /// From the bottom of the view to the top.
    pub fov_degrees: f32,
    /// First or third person.
    pub perspective: Perspective,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rig {
    pub perspective: Perspective,
    /// The eyes after the step before last, and after the last.
    pub eyes: [Vec3; 2],
    /// Trails the player's frame.
    pub frame: Quat,
}
