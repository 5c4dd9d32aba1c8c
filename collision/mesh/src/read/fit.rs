//! The ball or capsule that a mesh was modelled as.

use jostle::glam::{Quat, Vec3};
use jostle::{Collider, Dim3, Shape};

use super::part::Form;
use crate::Mesh;

pub fn ball(mesh: &Mesh) -> Form {
    let centre = centre(mesh);
    exact(Collider::solid(Shape::ball(farthest(mesh, centre).distance(centre))).at(centre))
}

/// Along the line through its two poles.
pub fn capsule(mesh: &Mesh) -> Form {
    let top = farthest(mesh, centre(mesh));
    let bottom = farthest(mesh, top);
    let axis = (top - bottom).normalize_or(Vec3::Y);
    let radius = mesh.vertices().iter().map(|&point| (point - bottom).cross(axis).length()).fold(0.0, f32::max);
    let shape = Shape::capsule(radius, top.distance(bottom).max(2.0 * radius));
    exact(Collider::solid(shape).at(top.midpoint(bottom)).rotated(Quat::from_rotation_arc(Vec3::Y, axis)))
}

/// A mesh too thin to give a valid shape is left to its hull.
pub fn exact(collider: Collider<Dim3>) -> Form {
    if collider.shape.validate().is_ok() { Form::Exact(collider.into()) } else { Form::Hull }
}

fn centre(mesh: &Mesh) -> Vec3 {
    let (min, max) = mesh.bounds();
    min.midpoint(max)
}

fn farthest(mesh: &Mesh, from: Vec3) -> Vec3 {
    mesh.vertices()
        .iter()
        .copied()
        .max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        .unwrap_or(from)
}
