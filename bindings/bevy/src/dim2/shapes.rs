//! The shapes of 2D.

use bevy_math::Vec2;
use bevy_shape::{Capsule2d, Circle, Rectangle, Triangle2d};
use jostle::Shape;

use super::Collider;

impl Collider {
    /// A circle.
    pub fn circle(radius: f32) -> Self {
        Shape::ball(radius).into()
    }

    /// A rectangle, by its full width and height.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Shape::rect(width, height).into()
    }

    /// A filled polygon, convex or concave. It must not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polygon(points).into()
    }

    /// A chain of segments. It cannot be solid on a dynamic body.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polyline(points).into()
    }
}

impl From<Circle> for Collider {
    fn from(circle: Circle) -> Self {
        Self::circle(circle.radius)
    }
}

impl From<Rectangle> for Collider {
    fn from(rectangle: Rectangle) -> Self {
        Shape::cuboid(rectangle.size()).into()
    }
}

impl From<Capsule2d> for Collider {
    fn from(capsule: Capsule2d) -> Self {
        Self::capsule(capsule.radius, 2.0 * capsule.half_length)
    }
}

impl From<Triangle2d> for Collider {
    fn from(triangle: Triangle2d) -> Self {
        Self::convex_hull(triangle.vertices)
    }
}
