//! The types of 2D. The level readers use it too.

pub type D = jostle::Dim2;
pub type Vector = jostle::glam::Vec2;
pub type Cell = jostle::glam::IVec2;
pub type Rotation = f32;
pub const AXES: usize = 2;

#[allow(dead_code, reason = "the level readers have no bodies to turn")]
pub fn rotation_to_floats(rotation: Rotation) -> [f32; 1] {
    [rotation]
}

#[allow(dead_code, reason = "the level readers have no bodies to turn")]
pub fn rotation_from_floats([rotation]: [f32; 1]) -> Rotation {
    rotation
}
