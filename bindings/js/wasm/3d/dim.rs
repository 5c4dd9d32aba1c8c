//! The types of 3D.

use jostle::glam::Quat;

pub type D = jostle::Dim3;
pub type Vector = jostle::glam::Vec3;
pub type Cell = jostle::glam::IVec3;
pub type Rotation = Quat;
pub const AXES: usize = 3;

pub fn rotation_to_floats(rotation: Rotation) -> [f32; 4] {
    rotation.to_array()
}

pub fn rotation_from_floats(floats: [f32; 4]) -> Rotation {
    Quat::from_array(floats)
}
