//! Shapes.

use jostle::{Collider, Dim, Shape, Vector};
use serde::Deserialize;

use super::model::MeshDesc;
use super::value::{Object, Xyz};
use crate::dim::cast;
use crate::error::{Refusal, Result};
use crate::files::Files;

/// A shape: `{"ball": 13}`, `{"box": [2, 1]}`, and so on.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", transparent)]
pub struct ShapeDesc<D: Dim>(pub(crate) Object<Form<D>>);

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub(crate) enum Form<D: Dim> {
    Ball(f32),
    Box(Xyz<D>),
    Capsule(Object<Round>),
    Cylinder(Object<Round>),
    Convex(Vec<Xyz<D>>),
    Polygon(Vec<Xyz<D>>),
    Polyline(Vec<Xyz<D>>),
    Mesh(MeshDesc<D>),
    Heightfield(Object<Heights>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "dim3"), expect(dead_code, reason = "2D reads it only to refuse it"))]
pub(crate) struct Heights {
    columns: usize,
    heights: Vec<Option<f32>>,
    size: [f32; 2],
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Round {
    radius: f32,
    height: f32,
}

impl<D: Dim> ShapeDesc<D> {
    pub fn build(&self, files: &mut Files) -> Result<Shape<D>> {
        match <[_; 1]>::try_from(self.pieces(files)?) {
            Ok([piece]) if piece.offset == D::Vector::ZERO && piece.rotation == D::IDENTITY => Ok(piece.shape),
            _ => Err(Refusal::new("a mesh in pieces is many shapes, which only a new body's collider can be")),
        }
    }

    /// One shape, or many for a model in pieces: each in its place, and solid unless its file makes it a trigger.
    pub fn pieces(&self, files: &mut Files) -> Result<Vec<Collider<D>>> {
        #[cfg(feature = "dim2")]
        let flat = |point: &Xyz<D>| [point.0[0], point.0[1]];
        let shape = match &self.0.0 {
            Form::Ball(radius) => Some(Shape::ball(*radius)),
            Form::Box(size) => Some(Shape::cuboid(size.0)),
            Form::Capsule(Object(round)) => Some(Shape::capsule(round.radius, round.height)),
            Form::Convex(points) => Some(Shape::convex(points.iter().map(|point| point.0))),
            #[cfg(feature = "dim2")]
            Form::Polygon(points) if D::N == 2 => cast(Shape::polygon(points.iter().map(flat))),
            #[cfg(feature = "dim2")]
            Form::Polyline(points) if D::N == 2 => cast(Shape::polyline(points.iter().map(flat))),
            #[cfg(feature = "dim3")]
            Form::Cylinder(Object(round)) if D::N == 3 => cast(Shape::cylinder(round.radius, round.height)),
            #[cfg(feature = "dim3")]
            Form::Mesh(mesh) if D::N == 3 => return Ok(cast(mesh.pieces(files)?).unwrap_or_default()),
            #[cfg(feature = "dim3")]
            Form::Heightfield(Object(grid)) if D::N == 3 => {
                cast(Shape::heightfield(grid.columns, grid.heights.iter().copied(), grid.size))
            }
            _ => None,
        };
        shape.map(|shape| vec![Collider::solid(shape)]).ok_or_else(|| {
            Refusal::new(match D::N {
                2 => "a heightfield, a cylinder or a mesh is 3D: a 2D shape is a ball, box, capsule, convex, polygon or polyline",
                _ => "a polygon or a polyline is 2D: a 3D shape is a ball, box, capsule, cylinder, convex, mesh or heightfield",
            })
        })
    }
}
