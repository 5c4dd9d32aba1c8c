//! Shapes.

use jostle::{Dim, Error, Result, Shape};
use serde::Deserialize;

use super::value::{Object, TextOr, Xyz};

/// A shape: `{"ball": 13}`, `{"box": [2, 1]}`, and so on.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", transparent)]
pub struct ShapeDesc<D: Dim>(pub(crate) Object<Form<D>>);

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
#[cfg_attr(not(all(feature = "dim2", feature = "dim3")), allow(dead_code, reason = "some exist in one dimension"))]
pub(crate) enum Form<D: Dim> {
    Ball(f32),
    Box(Xyz<D>),
    Capsule(Object<Round>),
    Cylinder(Object<Round>),
    Convex(Vec<Xyz<D>>),
    Polygon(Vec<Xyz<D>>),
    Polyline(Vec<Xyz<D>>),
    Mesh(TextOr<Mesh<D>>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Round {
    radius: f32,
    height: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
#[cfg_attr(not(feature = "dim3"), allow(dead_code, reason = "meshes are 3D"))]
pub(crate) struct Mesh<D: Dim> {
    vertices: Vec<Xyz<D>>,
    triangles: Vec<[u32; 3]>,
}

impl<D: Dim> ShapeDesc<D> {
    /// The shape. One of the other dimension is refused, and so is one in a file, which only a scene can fetch.
    pub fn build(&self) -> Result<Shape<D>> {
        #[cfg(any(feature = "dim2", feature = "dim3"))]
        use crate::dim::cast;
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
            Form::Mesh(TextOr::Object(mesh)) if D::N == 3 => {
                let vertices = mesh.vertices.iter().map(|point| [point.0[0], point.0[1], point.0[2]]);
                cast(Shape::mesh(vertices, mesh.triangles.iter().copied()))
            }
            Form::Mesh(TextOr::Text(path)) if D::N == 3 => {
                return Err(Error::invalid("a mesh here", "given as vertices and triangles, not as a file", path));
            }
            _ => None,
        };
        shape.ok_or_else(|| self.other_dimension())
    }

    fn other_dimension(&self) -> Error {
        let got = match self.0.0 {
            Form::Polygon(_) => "polygon",
            Form::Polyline(_) => "polyline",
            Form::Cylinder(_) => "cylinder",
            _ => "mesh",
        };
        match D::N {
            2 => Error::invalid("a 2D shape", "a ball, box, capsule, convex, polygon or polyline", got),
            _ => Error::invalid("a 3D shape", "a ball, box, capsule, cylinder, convex or mesh", got),
        }
    }
}
