//! The shapes of 3D.

use bevy_math::Vec3;
use bevy_shape::{Capsule3d, Cuboid, Cylinder, Sphere};
use jostle::Shape;

use super::Collider;

impl Collider {
    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Shape::ball(radius).into()
    }

    /// A box, by its full size on each axis.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Shape::cuboid([x, y, z]).into()
    }

    /// A cylinder along y, by its whole height.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Shape::cylinder(radius, height).into()
    }

    /// Two-sided triangles. They cannot be solid on a dynamic body.
    pub fn trimesh(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        Shape::mesh(vertices, triangles).into()
    }
}

impl From<Sphere> for Collider {
    fn from(sphere: Sphere) -> Self {
        Self::sphere(sphere.radius)
    }
}

impl From<Cuboid> for Collider {
    fn from(cuboid: Cuboid) -> Self {
        Shape::cuboid(cuboid.size()).into()
    }
}

impl From<Capsule3d> for Collider {
    fn from(capsule: Capsule3d) -> Self {
        Self::capsule(capsule.radius, 2.0 * capsule.half_length)
    }
}

impl From<Cylinder> for Collider {
    fn from(cylinder: Cylinder) -> Self {
        Self::cylinder(cylinder.radius, 2.0 * cylinder.half_height)
    }
}
