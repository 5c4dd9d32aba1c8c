//! Cutting a polygon into triangles.

use earcut::Earcut;
use jostle::glam::{DVec3, Vec3};

use super::error::{Fault, check_limit};
use crate::limits;
use crate::mesh::{Welder, area_vector};

/// Adds the n - 2 triangles of a face with n corners. Points and lines add none.
pub fn push(welder: &mut Welder, corners: &[Vec3]) -> Result<(), Fault> {
    let fan = || corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]);
    let normal: DVec3 = fan().map(area_vector).sum();
    // A fan covers the face once unless one of its triangles is turned over.
    if !fan().any(|triangle| area_vector(triangle).dot(normal) < 0.0) {
        return Ok(fan().try_for_each(|triangle| welder.push(triangle))?);
    }
    check_limit("the number of corners of a concave face", corners.len(), limits::FACE_CORNERS)?;
    let (u, v) = normal.normalize().any_orthonormal_pair();
    let flat = corners.iter().map(|corner| corner.as_dvec3() - corners[0].as_dvec3()).map(|p| [p.dot(u), p.dot(v)]);
    let mut indices = Vec::<usize>::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    // Earcut skips corners on a straight edge. Collapsed triangles keep the count at what other tools report.
    indices.resize(indices.len().max(3 * (corners.len() - 2)), 0);
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| corners[index]);
        welder.push(if area_vector([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] })?;
    }
    Ok(())
}
