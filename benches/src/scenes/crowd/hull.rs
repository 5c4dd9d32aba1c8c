//! Random convex shapes, with their faces and edges found by trying every one.

use std::f32::consts::TAU;

use jostle::glam::{Quat, Vec3};

use crate::random::Random;

/// A polygon or polyhedron about 1 wide, with every point a corner.
#[derive(Debug, PartialEq)]
pub struct Hull {
    pub points: Vec<Vec3>,
    normals: Vec<Vec3>,
    edges: Vec<Vec3>,
}

impl Hull {
    /// 5 to 8 corners on a circle in 2D, and 14 on a sphere in 3D.
    pub fn random(dim: usize, random: &mut Random) -> Self {
        if dim == 3 {
            return Self::polyhedron((0..14).map(|_| random.direction(3) * 0.62).collect());
        }
        let count = 5 + random.index(4);
        let corner = |index| Quat::from_rotation_z((index as f32 + 0.6 * random.unit()) / count as f32 * TAU) * Vec3::X;
        Self::polygon((0..count).map(corner).map(|corner| corner * 0.55).collect())
    }

    fn polygon(points: Vec<Vec3>) -> Self {
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        Self { normals: sides.map(|(&a, &b)| (b - a).cross(Vec3::Z)).collect(), edges: Vec::new(), points }
    }

    fn polyhedron(points: Vec<Vec3>) -> Self {
        let (mut normals, mut edges) = (Vec::new(), Vec::new());
        for (i, &a) in points.iter().enumerate() {
            for (j, &b) in points[..i].iter().enumerate() {
                for &c in &points[..j] {
                    let normal = (b - a).cross(c - a);
                    let is_face = |side: f32| points.iter().all(|&point| (point - a).dot(normal) * side < 1e-6);
                    if is_face(1.0) || is_face(-1.0) {
                        normals.push(normal);
                        edges.extend(
                            [a - b, a - c, b - c].into_iter().filter(|edge| !edges.contains(edge)).collect::<Vec<_>>(),
                        );
                    }
                }
            }
        }
        Self { points, normals, edges }
    }

    /// The separating axis test. Where the hulls are apart, it gives some number that is not positive.
    pub(super) fn depth(&self, turn: Quat, other: &Self, other_turn: Quat, offset: Vec3) -> f32 {
        let turned = |vectors: &[Vec3], turn: Quat| vectors.iter().map(|&vector| turn * vector).collect::<Vec<_>>();
        let (own, others) = (turned(&self.points, turn), turned(&other.points, other_turn));
        let extent =
            |points: &[Vec3], along: Vec3| points.iter().map(|point| point.dot(along)).fold(f32::MIN, f32::max);
        let overlap = |along: Vec3| extent(&own, along) + extent(&others, -along) - offset.dot(along);
        let (edges, other_edges) = (turned(&self.edges, turn), turned(&other.edges, other_turn));
        let crossed = edges.iter().flat_map(|edge| other_edges.iter().map(|&other| edge.cross(other)));
        let axes = turned(&self.normals, turn).into_iter().chain(turned(&other.normals, other_turn)).chain(crossed);
        let mut depths = axes.filter_map(Vec3::try_normalize).map(|axis| overlap(axis).min(overlap(-axis)));
        depths.try_fold(f32::MAX, |least, depth| (depth > 0.0).then_some(least.min(depth))).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_4;

    use super::*;

    #[test]
    fn cubes_that_cross_edge_to_edge_overlap_by_their_diagonals() {
        let corner = |index: u32| Vec3::from_array([1, 2, 4].map(|bit| if index & bit == 0 { -0.5 } else { 0.5 }));
        let cube = Hull::polyhedron((0..8).map(corner).collect());
        let depth =
            |x| cube.depth(Quat::from_rotation_z(FRAC_PI_4), &cube, Quat::from_rotation_y(FRAC_PI_4), Vec3::X * x);
        assert!((depth(1.4) - (2f32.sqrt() - 1.4)).abs() < 1e-5);
        assert!(depth(1.42) <= 0.0);
    }
}
