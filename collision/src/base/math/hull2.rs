//! Hulls and polygon splitting in 2D.

use earcut::Earcut;
use glam::{DVec2, Vec2};
use parry2d::transformation::convex_hull_idx;

use crate::base::{Aabb, Dim2};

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
    let ring = corners(points);
    let count = ring.len();
    let edge = |index: usize| (ring[index], ring[(index + 1) % count]);
    let straddles = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0.0;
    if count < 3 || (0..count).any(|i| (0..i).any(|j| straddles(edge(i), edge(j)) && straddles(edge(j), edge(i)))) {
        return None;
    }
    let mut triangles: Vec<u32> = Vec::new();
    Earcut::new().earcut(ring.iter().map(|point| point.as_dvec2().to_array()), &[], &mut triangles);
    let (mut sides, mut area) = (Vec::new(), 0.0);
    for &[a, b, c] in triangles.as_chunks().0 {
        let twice = turn(ring[a as usize], ring[b as usize], ring[c as usize]);
        if twice != 0.0 {
            sides.extend(if twice > 0.0 { [a, b, c] } else { [a, c, b] });
            area += twice.abs();
        }
    }
    // An outline that crosses itself just at a corner gets this far, and its triangles do not add up.
    let whole = (0..count).map(|index| turn(ring[0], edge(index).0, edge(index).1)).sum::<f64>().abs();
    (area > 0.0 && (area - whole).abs() <= 1e-6 * whole).then(|| merged(&ring, &sides))
}

/// Joins triangles across each side that they share, wherever the result stays convex (Hertel and Mehlhorn).
/// `sides` holds the corner that each side starts from, three to a triangle, anticlockwise.
fn merged(ring: &[Vec2], sides: &[u32]) -> Vec<Vec<Vec2>> {
    let round = |by: usize| (0..sides.len()).map(|side| side / 3 * 3 + (side + by) % 3).collect::<Vec<_>>();
    let (mut next, mut previous, mut gone) = (round(1), round(2), vec![false; sides.len()]);
    let start = |side: usize| ring[sides[side] as usize];
    // By corner: the sides seen so far that start there.
    let mut leaving = vec![Vec::<usize>::new(); ring.len()];
    for side in 0..sides.len() {
        leaving[sides[side] as usize].push(side);
        let is_twin = |&other: &usize| !gone[other] && sides[next[other]] == sides[side];
        let Some(twin) = leaving[sides[next[side]] as usize].iter().copied().rfind(is_twin) else { continue };
        let joins = [(previous[side], next[twin]), (previous[twin], next[side])];
        if joins.iter().all(|&(into, out)| turn(start(into), start(out), start(next[out])) >= 0.0) {
            joins.into_iter().for_each(|(into, out)| (next[into], previous[out]) = (out, into));
            (gone[side], gone[twin]) = (true, true);
        }
    }
    let part = |mut side: usize| {
        let mut corners = Vec::new();
        while !std::mem::replace(&mut gone[side], true) {
            corners.push(start(side));
            side = next[side];
        }
        corners
    };
    (0..sides.len()).map(part).filter(|corners| !corners.is_empty()).collect()
}
