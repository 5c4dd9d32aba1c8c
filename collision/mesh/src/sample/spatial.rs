//! Meshes and 3D shapes as patches.

use std::collections::HashMap;

use jostle::glam::Vec3;
use jostle::{Dim, Error, Result, ShapeView};

use super::Spread;
use super::patch::{Patch, unit, widen};
use crate::Mesh;
use crate::convex::hull_mesh;
use crate::mesh::area_vector;

/// Which of the triangles' edges count.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    All,
    /// Not those inside a flat face: the triangles of a hull are no part of its shape.
    Creases,
}

pub fn of_shape<D: Dim>(shape: ShapeView<'_, D>, spread: Spread) -> Result<Vec<Patch>> {
    let of_hull = |points: Vec<Vec3>| {
        let hull = hull_mesh(&points).ok_or_else(|| Error::invalid("a hull's volume", "positive", 0))?;
        Ok(of_mesh(&hull, spread, Edges::Creases))
    };
    let both = |patch: &dyn Fn(f32) -> Patch| vec![patch(1.0), patch(-1.0)];
    Ok(match (shape, spread) {
        (ShapeView::Ball { radius }, Spread::Surface) => both(&|side| Patch::Dome { y: 0.0, radius, side }),
        (ShapeView::Capsule { radius, height }, Spread::Surface) => {
            let height = height - 2.0 * radius;
            let domes = both(&|side| Patch::Dome { y: side * height / 2.0, radius, side });
            [domes, vec![Patch::Tube { height, radius }]].concat()
        }
        (ShapeView::Cylinder { radius, height }, Spread::Surface) => {
            let caps = both(&|side| Patch::Cap { y: side * height / 2.0, radius, side });
            [caps, vec![Patch::Tube { height, radius }]].concat()
        }
        (ShapeView::Cylinder { radius, height }, Spread::Edges) => {
            both(&|side| Patch::Rim { y: side * height / 2.0, radius, side })
        }
        (ShapeView::Cuboid { size }, _) => {
            let half = widen::<D>(size) / 2.0;
            of_mesh(&Mesh::cuboid(-half, half)?, spread, Edges::Creases)
        }
        (ShapeView::Convex { points }, _) => of_hull(points.iter().map(|&point| widen::<D>(point)).collect())?,
        _ => match shape.to_mesh() {
            Some((vertices, triangles)) => {
                of_mesh(&Mesh::new(vertices.into_iter().map(widen::<D>), triangles)?, spread, Edges::All)
            }
            None => Vec::new(),
        },
    })
}

pub fn of_mesh(mesh: &Mesh, spread: Spread, edges: Edges) -> Vec<Patch> {
    match spread {
        Spread::Vertices => of_vertices(mesh),
        Spread::Edges => of_edges(mesh, edges),
        Spread::Surface => mesh.corners().map(|corners| Patch::Face { corners, normal: normal(corners) }).collect(),
    }
}

/// Zero for a triangle with no area, so that it bends no mean.
fn normal(corners: [Vec3; 3]) -> Vec3 {
    area_vector(corners).normalize_or_zero().as_vec3()
}

/// A weighted mean of the normals of some faces.
#[derive(Clone, Copy, Default)]
struct MeanNormal {
    sum: Vec3,
    first: Vec3,
    bent: bool,
}

impl MeanNormal {
    fn add(&mut self, normal: Vec3, weight: f32) {
        if self.first == Vec3::ZERO {
            self.first = normal;
        }
        self.bent |= normal.distance_squared(self.first) > 1e-7;
        self.sum += normal * weight;
    }

    /// The two sides of a double-sided sheet cancel out, and the first stands for both.
    fn get(self) -> Vec3 {
        unit(if self.sum.length_squared() > 1e-10 { self.sum } else { self.first })
    }
}

fn of_vertices(mesh: &Mesh) -> Vec<Patch> {
    let mut normals = vec![MeanNormal::default(); mesh.vertices().len()];
    for (triangle, corners) in mesh.triangles().iter().zip(mesh.corners()) {
        let face = normal(corners);
        for at in 0..3 {
            // Weighted by angle, the mean does not depend on how a face was cut into triangles.
            let [u, v] = [1, 2].map(|ahead| unit(corners[(at + ahead) % 3] - corners[at]));
            normals[triangle[at] as usize].add(face, libm::acosf(u.dot(v).clamp(-1.0, 1.0)));
        }
    }
    mesh.vertices().iter().zip(normals).map(|(&point, normal)| Patch::Corner { point, normal: normal.get() }).collect()
}

fn of_edges(mesh: &Mesh, which: Edges) -> Vec<Patch> {
    // Edges are listed in order of first use, never in hash order, so that a seed gives the same samples every time.
    let (mut edges, mut index_of) = (Vec::new(), HashMap::new());
    for (&[a, b, c], corners) in mesh.triangles().iter().zip(mesh.corners()) {
        let face = normal(corners);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let ends = [from.min(to), from.max(to)];
            let index = *index_of.entry(ends).or_insert(edges.len());
            if index == edges.len() {
                edges.push((ends, MeanNormal::default()));
            }
            edges[index].1.add(face, 1.0);
        }
    }
    let patch = |(ends, normal): ([u32; 2], MeanNormal)| Patch::Edge {
        ends: ends.map(|end| mesh.vertices()[end as usize]),
        normal: normal.get(),
    };
    edges.into_iter().filter(|(_, normal)| which == Edges::All || normal.bent).map(patch).collect()
}
