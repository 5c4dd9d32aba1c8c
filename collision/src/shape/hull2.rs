//! Hulls and polygon splitting in 2D, by parry, on input that has been made safe for it.

use glam::{DVec2, Vec2};
use parry2d::shape::TriMesh;
use parry2d::transformation::{convex_hull_idx, hertel_mehlhorn_idx};

use crate::Dim2;
use crate::math::Aabb;

/// parry's thresholds are absolute, so it is given the points stretched to fill a square of a size that suits them.
fn normalized(points: &[Vec2]) -> Vec<Vec2> {
    let bounds = Aabb::<Dim2>::of(points.iter().copied());
    points.iter().map(|&point| (point - bounds.center()) / bounds.size() * 64.0).collect()
}

pub(crate) fn hull(points: &[Vec2]) -> Option<(Vec<Vec2>, Vec<[u32; 2]>)> {
    let corners: Vec<_> = convex_hull_idx(&normalized(points)).into_iter().map(|index| points[index]).collect();
    let count = corners.len() as u32;
    (count >= 3).then(|| (corners, (0..count).map(|index| [index, (index + 1) % count]).collect()))
}

fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    DVec2::perp_dot(b.as_dvec2() - a.as_dvec2(), c.as_dvec2() - a.as_dvec2())
}

/// Drops repeated points and those in line with their neighbours, which editors leave behind.
fn corners(points: &[Vec2]) -> Vec<Vec2> {
    let mut ring: Vec<Vec2> = Vec::new();
    for &point in points {
        while matches!(ring[..], [.., a, b] if turn(a, b, point) == 0.0) {
            ring.pop();
        }
        if ring.last() != Some(&point) {
            ring.push(point);
        }
    }
    loop {
        match ring[..] {
            [first, .., a, b] if turn(a, b, first) == 0.0 => ring.pop(),
            [first, second, .., last] if turn(last, first, second) == 0.0 => Some(ring.remove(0)),
            _ => return ring,
        };
    }
}

pub(crate) fn split(points: &[Vec2]) -> Option<Vec<Vec<Vec2>>> {
    let mut ring = corners(points);
    let count = ring.len();
    let edge = |index: usize| (ring[index], ring[(index + 1) % count]);
    let straddles = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0.0;
    if count < 3 || (0..count).any(|i| (0..i).any(|j| straddles(edge(i), edge(j)) && straddles(edge(j), edge(i)))) {
        return None;
    }
    if (0..count).map(|index| turn(ring[0], edge(index).0, edge(index).1)).sum::<f64>() < 0.0 {
        ring.reverse();
    }
    let mesh = TriMesh::from_polygon(normalized(&ring))?;
    let parts = hertel_mehlhorn_idx(mesh.vertices(), mesh.indices());
    Some(parts.into_iter().map(|part| part.into_iter().map(|index| ring[index as usize]).collect()).collect())
}
