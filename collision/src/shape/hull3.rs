//! Hulls in 3D, by parry.

use std::collections::BTreeMap;

use glam::Vec3;
use parry3d::transformation::try_convex_hull;

pub(crate) fn hull(points: &[Vec3]) -> Option<(Vec<Vec3>, Vec<[u32; 2]>)> {
    let (corners, triangles) = try_convex_hull(points).ok()?;
    // An edge between two triangles of one face is no edge of the shape.
    let mut edges = BTreeMap::new();
    for triangle @ [a, b, c] in triangles {
        let [p, q, r] = triangle.map(|corner| corners[corner as usize].as_dvec3());
        let normal = (q - p).cross(r - p).normalize_or_zero();
        for edge in [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]) {
            if edges.insert(edge, normal).is_some_and(|other| other.dot(normal) > 1.0 - 1e-9) {
                edges.remove(&edge);
            }
        }
    }
    (corners.len() >= 4).then(|| (corners, edges.into_keys().collect()))
}
