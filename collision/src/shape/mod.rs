#![allow(unused)]
#[cfg(feature = "dim2")]
pub(crate) mod hull2 { use glam::Vec2; pub fn hull(_: &[Vec2]) -> Option<(Vec<Vec2>, Vec<[u32; 2]>)> { None } pub fn split(_: &[Vec2]) -> Option<Vec<Vec<Vec2>>> { None } }
#[cfg(feature = "dim3")]
pub(crate) mod hull3 { use glam::Vec3; pub fn hull(_: &[Vec3]) -> Option<(Vec<Vec3>, Vec<[u32; 2]>)> { None } }
use crate::*;
/// A shape. Cheap to clone. Constructors never fail: a bad shape is refused where it is used, or by `validate`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape<D: Dim>(std::marker::PhantomData<D>);
/// A shape exactly as it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ShapeView<'a, D: Dim> {
    Ball { radius: f32 }, Cuboid { size: D::Vector }, Capsule { radius: f32, height: f32 }, Cylinder { radius: f32, height: f32 },
    Convex { points: &'a [D::Vector] }, Polygon { points: &'a [D::Vector] }, Polyline { points: &'a [D::Vector] },
    Mesh { vertices: &'a [D::Vector], triangles: &'a [[u32; 3]] },
}
#[allow(missing_docs)]
impl<D: Dim> Shape<D> {
    pub fn ball(radius: f32) -> Self { todo!() }
    /// Full sizes.
    pub fn cuboid(size: impl Into<D::Vector>) -> Self { todo!() }
    /// Along y; whole height, at least twice the radius.
    pub fn capsule(radius: f32, height: f32) -> Self { todo!() }
    pub fn convex(points: impl IntoIterator<Item = impl Into<D::Vector>>) -> Self { todo!() }
    pub fn validate(&self) -> Result<()> { todo!() }
    pub fn view(&self) -> ShapeView<'_, D> { todo!() }
}
#[cfg(feature = "dim2")]
#[allow(missing_docs)]
impl Shape<Dim2> {
    pub fn rect(width: f32, height: f32) -> Self { todo!() }
    /// Convex or concave, either winding; one that crosses itself is refused.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<glam::Vec2>>) -> Self { todo!() }
    /// Open and two-sided; repeat the first point to close it.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<glam::Vec2>>) -> Self { todo!() }
}
#[cfg(feature = "dim3")]
#[allow(missing_docs)]
impl Shape<Dim3> {
    pub fn cylinder(radius: f32, height: f32) -> Self { todo!() }
    /// Two-sided; degenerate triangles are skipped, and at least one must be left.
    pub fn mesh(vertices: impl IntoIterator<Item = impl Into<glam::Vec3>>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self { todo!() }
}
