//! Hulls in 3D, by parry.

use glam::{DVec3, Vec3};
use parry3d::transformation::try_convex_hull;

use super::dim::{Outline, Triangles};
use crate::base::sort_by_key;

pub(crate) fn hull(points: &[Vec3]) -> Option<(Outline<Vec3>, Triangles)> {
    let (corners, triangles) = match fatten(points) {
        None => try_convex_hull(points).ok()?,
        Some(fat) => {
            let bits = |point: &Vec3| point.to_array().map(f32::to_bits);
            let mut places: Vec<_> = fat.iter().map(bits).zip(0usize..).collect();
            sort_by_key(&mut places, |&place| place);
            let original = |corner: &Vec3| {
                let place = places.get(places.partition_point(|place| place.0 < bits(corner)))?;
                (place.0 == bits(corner)).then(|| points[place.1])
            };
            let (corners, triangles) = try_convex_hull(&fat).ok()?;
            (corners.iter().map(original).collect::<Option<_>>()?, triangles)
        }
    };
    let edges = edges_of(&corners, &triangles);
    (corners.len() >= 4).then_some(((corners, edges), triangles))
}

/// An edge between two triangles of one face is no edge of the shape.
fn edges_of(corners: &[Vec3], triangles: &Triangles) -> Vec<[u32; 2]> {
    let mut sides = Vec::with_capacity(3 * triangles.len());
    for triangle @ [a, b, c] in triangles.iter().copied() {
        let [p, q, r] = triangle.map(|corner| corners[corner as usize].as_dvec3());
        let normal = (q - p).cross(r - p).normalize_or_zero();
        sides.extend([[a, b], [b, c], [c, a]].map(|[from, to]| ([from.min(to), from.max(to)], normal)));
    }
    sort_by_key(&mut sides, |side| side.0);
    let is_flat = |sides: &[(_, DVec3)]| matches!(sides, [(_, a), (_, b)] if a.dot(*b) > 1.0 - 1e-9);
    sides.chunk_by(|a, b| a.0 == b.0).filter(|sides| !is_flat(sides)).map(|sides| sides[0].0).collect()
}

/// Thin points, stretched to spread equally in every direction, which keeps the same ones as corners. parry takes
/// anything thinner than about a thousandth of its length for flat. `None` if they need no stretching or allow none.
fn fatten(points: &[Vec3]) -> Option<Vec<Vec3>> {
    let count = points.len() as f64;
    let mean = points.iter().map(|point| point.as_dvec3()).sum::<DVec3>() / count;
    let mut fat: Vec<DVec3> = points.iter().map(|point| point.as_dvec3() - mean).collect();
    let reach = fat.iter().map(|point| point.length()).fold(0.0, f64::max);
    // Gram-Schmidt on the three lists of coordinates.
    let mut spreads = DVec3::ZERO;
    for axis in 0..3 {
        let covariance = |fat: &[DVec3], other| fat.iter().map(|point| point[axis] * point[other]).sum::<f64>() / count;
        for earlier in 0..axis {
            let shared = covariance(&fat, earlier);
            fat.iter_mut().for_each(|point| point[axis] -= shared * point[earlier]);
        }
        spreads[axis] = covariance(&fat, axis).sqrt();
        fat.iter_mut().for_each(|point| point[axis] /= spreads[axis]);
    }
    let is_thin = spreads.min_element() < 5e-3 * reach && spreads.cmpgt(DVec3::ZERO).all();
    is_thin.then(|| fat.iter().map(|point| point.as_vec3()).collect())
}
