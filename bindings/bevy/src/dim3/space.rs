//! What `shared` needs to know of 3D: its types, and how they relate to a `Transform`.

use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use jostle::{Shape, ShapeView};

use super::shared::{Frame, is_alike};

pub type Dim = jostle::Dim3;
pub type Vector = Vec3;
pub type Coords = bevy_math::IVec3;
pub type Dir = bevy_math::Dir3;
pub type Rotation = Quat;
pub type Affine = bevy_math::Affine3A;

#[inline]
pub fn from_vec3(vector: Vec3) -> Vector {
    vector
}

#[inline]
pub fn to_vec3(vector: Vector, _z: f32) -> Vec3 {
    vector
}

#[cfg(any(feature = "gltf", feature = "tiled", feature = "ldtk"))]
pub fn to_quat(rotation: Rotation) -> Quat {
    rotation
}

pub fn point(affine: &Affine, point: Vector) -> Vector {
    affine.transform_point3(point)
}

pub fn affine(transform: &Transform) -> Affine {
    transform.compute_affine()
}

pub fn frame(transform: &Transform) -> Frame {
    Frame { position: transform.translation, rotation: transform.rotation, scale: transform.scale }
}

pub fn decompose(affine: &Affine) -> Frame {
    if affine.matrix3.determinant() == 0.0 {
        return Frame { position: affine.translation.into(), rotation: Quat::IDENTITY, scale: Vector::ZERO };
    }
    let (scale, rotation, position) = affine.to_scale_rotation_translation();
    Frame { position, rotation, scale }
}

/// A shape that only this dimension has, stretched, if it can be.
pub fn scaled(shape: ShapeView<Dim>, scale: Vector) -> Option<Shape<Dim>> {
    match shape {
        ShapeView::Cylinder { radius, height } if is_alike(scale.x.abs(), scale.z.abs()) => {
            Some(Shape::cylinder(radius * scale.x.abs(), height * scale.y.abs()))
        }
        ShapeView::Mesh { vertices, triangles } => {
            Some(Shape::mesh(vertices.iter().map(|vertex| vertex * scale), triangles.iter().copied()))
        }
        ShapeView::Heightfield { .. } => shape.to_mesh().and_then(|(vertices, triangles)| {
            scaled(ShapeView::Mesh { vertices: &vertices, triangles: &triangles }, scale)
        }),
        _ => None,
    }
}
