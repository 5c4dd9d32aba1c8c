//! What `shared` needs to know of 2D: its types, and how they relate to a `Transform`.

use bevy_math::Vec3;
use bevy_transform::prelude::*;
use jostle::{Shape, ShapeView};

use super::shared::Frame;

pub type Dim = jostle::Dim2;
pub type Vector = bevy_math::Vec2;
pub type Coords = bevy_math::IVec2;
pub type Dir = bevy_math::Dir2;
pub type Rotation = f32;
pub type Affine = bevy_math::Affine2;

#[inline]
pub fn from_vec3(vector: Vec3) -> Vector {
    vector.truncate()
}

#[inline]
pub fn to_vec3(vector: Vector, z: f32) -> Vec3 {
    vector.extend(z)
}

#[cfg(any(feature = "gltf", feature = "tiled", feature = "ldtk"))]
pub fn to_quat(rotation: Rotation) -> bevy_math::Quat {
    bevy_math::Quat::from_rotation_z(rotation)
}

pub fn point(affine: &Affine, point: Vector) -> Vector {
    affine.transform_point2(point)
}

/// The transform as it is seen along z, where half a turn about y is a mirror.
pub fn affine(transform: &Transform) -> Affine {
    let whole = transform.compute_affine();
    Affine::from_cols(whole.x_axis.truncate(), whole.y_axis.truncate(), whole.translation.truncate())
}

pub fn frame(transform: &Transform) -> Frame {
    match transform.rotation.to_array() {
        [0.0, 0.0, z, w] => Frame {
            position: transform.translation.truncate(),
            rotation: if z == 0.0 { 0.0 } else { 2.0 * bevy_math::ops::atan2(z, w) },
            scale: transform.scale.truncate(),
        },
        _ => decompose(&affine(transform)),
    }
}

pub fn decompose(affine: &Affine) -> Frame {
    if affine.matrix2.determinant() == 0.0 {
        return Frame { position: affine.translation, rotation: 0.0, scale: Vector::ZERO };
    }
    // A mirror goes on x, so that a sprite which faces left is not turned.
    let sign = affine.matrix2.determinant().signum();
    let scale = Vector::new(affine.x_axis.length() * sign, affine.y_axis.length());
    Frame { position: affine.translation, rotation: (affine.x_axis * sign).to_angle(), scale }
}

/// A shape that only this dimension has, stretched.
pub fn scaled(shape: ShapeView<Dim>, scale: Vector) -> Option<Shape<Dim>> {
    match shape {
        ShapeView::Polygon { points } => Some(Shape::polygon(points.iter().map(|point| point * scale))),
        ShapeView::Polyline { points } => Some(Shape::polyline(points.iter().map(|point| point * scale))),
        _ => None,
    }
}
