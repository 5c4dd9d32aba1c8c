//! Triangles that share their corners.

use std::collections::HashMap;

use jostle::glam::{DMat4, DVec3, Mat4, Vec3};
use jostle::{Dim3, Error, Result, Shape};

use crate::limits;

/// At least one triangle, with finite corners.
///
/// Corners at the same position are one vertex, so texture seams do not split the surface, and every vertex belongs
/// to a triangle. Triangles keep their order and winding; those with no area are kept too.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh from positions, and three indices into them for each triangle. A front face is counter-clockwise.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self> {
        let vertices: Vec<Vec3> = vertices.into_iter().map(Into::into).collect();
        let vertex = |index: u32| {
            let found = vertices.get(index as usize).copied();
            found.ok_or_else(|| Error::invalid("a triangle's index", "below the number of vertices", index))
        };
        let mut welder = Welder::default();
        for [a, b, c] in triangles {
            welder.push([vertex(a)?, vertex(b)?, vertex(c)?])?;
        }
        welder.finish().ok_or_else(|| Error::invalid("the number of triangles", "at least 1", 0))
    }

    /// A box between two opposite corners. A flat one is a single rectangle.
    pub fn cuboid(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Self> {
        let (from, to): (Vec3, Vec3) = (from.into(), to.into());
        // Unlike `min` and `max`, this keeps a NaN for the welder to refuse.
        let (min, max) = (Vec3::select(from.cmplt(to), from, to), Vec3::select(from.cmplt(to), to, from));
        let mut welder = Welder::default();
        for axis in 0..3 {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            if min[u] == max[u] || min[v] == max[v] {
                continue;
            }
            for (base, opposite, [u, v]) in [(max, min, [u, v]), (min, max, [v, u])] {
                let [mut along_u, mut along_v, mut across] = [base, base, opposite];
                (along_u[u], along_v[v], across[axis]) = (opposite[u], opposite[v], base[axis]);
                welder.push([base, along_u, across])?;
                welder.push([base, across, along_v])?;
                if min[axis] == max[axis] {
                    break;
                }
            }
        }
        welder.finish().ok_or_else(|| Error::invalid("a box's size", "positive on two axes", (max - min).to_array()))
    }

    /// The distinct corners, in order of first use.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Three indices into [`vertices`](Self::vertices) for each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The area of all the triangles.
    pub fn area(&self) -> f32 {
        self.corners().map(|corners| area_vector(corners).length()).sum::<f64>() as f32
    }

    /// The low and high corners of the box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        bounds(&self.vertices)
    }

    /// A copy moved by an affine matrix: to change units, or to turn z up into y up. Mirrored faces still face out.
    pub fn transformed(&self, matrix: Mat4) -> Result<Self> {
        self.placed(&matrix.as_dmat4())
    }

    /// The exact surface as a shape. It is solid on fixed bodies only: levels and platforms.
    pub fn shape(&self) -> Shape<Dim3> {
        Shape::mesh(self.vertices.iter().copied(), self.triangles.iter().copied())
    }

    pub(crate) fn placed(&self, matrix: &DMat4) -> Result<Self> {
        let mirrored = matrix.determinant() < 0.0;
        let mut welder = Welder::default();
        for [a, b, c] in self.corners() {
            let corners = if mirrored { [a, c, b] } else { [a, b, c] };
            welder.push(corners.map(|corner| (*matrix * corner.as_dvec3().extend(1.0)).truncate().as_vec3()))?;
        }
        Ok(welder.mesh())
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}

/// Whether a matrix takes everything to one point, which is how a file hides a node.
#[cfg(any(feature = "gltf", feature = "fbx"))]
pub(crate) fn hides(matrix: &DMat4) -> bool {
    jostle::glam::DMat3::from_mat4(*matrix) == jostle::glam::DMat3::ZERO
}

/// A triangle's normal times its area.
pub(crate) fn area_vector(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a) / 2.0
}

pub(crate) fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)))
}

/// Builds a mesh a triangle at a time.
#[derive(Default)]
pub(crate) struct Welder {
    index_at: HashMap<[u32; 3], u32>,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Welder {
    pub fn push(&mut self, corners: [Vec3; 3]) -> Result<()> {
        let in_range = |corner: &Vec3| corner.abs().cmple(Vec3::splat(jostle::limits::COORDINATE)).all();
        if let Some(corner) = corners.iter().find(|corner| !in_range(corner)) {
            return Err(Error::invalid("a vertex", "finite and within 1e9 of the origin", corner.to_array()));
        }
        check_triangle_count(self.triangles.len() + 1)?;
        let triangle = corners.map(|corner| {
            // Adding zero turns -0 into +0, so that the two weld.
            let corner = corner + Vec3::ZERO;
            *self.index_at.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                self.vertices.push(corner);
                self.vertices.len() as u32 - 1
            })
        });
        self.triangles.push(triangle);
        Ok(())
    }

    #[cfg(any(feature = "obj", feature = "gltf", feature = "fbx"))]
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// `None` if no triangle was pushed.
    pub fn finish(self) -> Option<Mesh> {
        (!self.triangles.is_empty()).then(|| self.mesh())
    }

    fn mesh(self) -> Mesh {
        Mesh { vertices: self.vertices, triangles: self.triangles }
    }
}

pub(crate) fn check_triangle_count(count: usize) -> Result<()> {
    const { assert!(limits::TRIANGLES == 4_194_304) };
    if count > limits::TRIANGLES {
        return Err(Error::invalid("the number of triangles", "at most 4194304", count));
    }
    Ok(())
}
