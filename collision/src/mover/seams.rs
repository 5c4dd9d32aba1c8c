//! The rule that hides seams.
//!
//! Rounding, or a pointed shape, can find the buried side of the next cell, triangle or box. So an obstacle that is
//! wholly behind the plane of a surface neither blocks nor gives a normal.

use super::{Mover, Obstacle, Part};
use crate::base::tolerance::{ROUNDING, Tolerance};
use crate::base::{Aabb, Dim, Vector, VectorOps};
use crate::geometry::{Convex, separation};

/// Whether two boxes that meet along a normal overlap across it by too much for that side to be a buried one.
#[inline(always)]
pub(super) fn is_well_within_face<D: Dim>(
    own: &Aabb<D>,
    other: &Aabb<D>,
    normal: D::Vector,
    tolerance: Tolerance,
) -> bool {
    let gaps = (other.min - own.max).max(own.min - other.max);
    D::Vector::all(|i| (normal[i] != 0.0) | (gaps[i] < -tolerance.margin()))
}

/// The normal of a sheet's face, from a shape that is wholly in front of it or already has about that normal.
#[inline(always)]
pub(super) fn sheet_face<D: Dim>(
    own: &Convex<D>,
    at: D::Vector,
    sheet: &Convex<D>,
    normal: D::Vector,
    tolerance: Tolerance,
) -> Option<D::Vector> {
    let face = sheet.sheet_normal()?;
    let face = if face.dot(normal) < 0.0 { -face } else { face };
    if (face - normal).within(ROUNDING) {
        return Some(face);
    }
    [face, -face].into_iter().find(|&face| own.gap_along(at, sheet, face) >= -tolerance.touch)
}

impl<D: Dim> Mover<'_, D> {
    /// Whether an obstacle lies wholly behind the plane that touches a part with this normal.
    #[inline(always)]
    pub(super) fn is_behind(&self, part: &Part<D>, at: D::Vector, obstacle: &Obstacle<D>, normal: D::Vector) -> bool {
        part.gap_along(at, obstacle, normal) >= -self.tolerance.touch
    }

    /// A point on the edge of a triangle has many normals. If the part is wholly in front of the face, it takes that.
    #[inline(always)]
    pub(super) fn face_or(
        &self,
        part: &Part<D>,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        normal: D::Vector,
    ) -> D::Vector {
        self.sheet_face(part, at, obstacle, normal).unwrap_or(normal)
    }

    /// That face, if it takes one.
    #[inline(always)]
    pub(super) fn sheet_face(
        &self,
        part: &Part<D>,
        at: D::Vector,
        obstacle: &Obstacle<D>,
        normal: D::Vector,
    ) -> Option<D::Vector> {
        sheet_face(&part.convex, at, &obstacle.convex, normal, self.tolerance)
    }

    /// If a part has met an obstacle on a side that a neighbour buries: that neighbour, and the true normal.
    ///
    /// Seen from a little way back, the nearest thing is never a buried side.
    #[inline]
    pub(super) fn hiding_surface(
        &self,
        part: &Part<D>,
        position: D::Vector,
        lag: f32,
        met: &Obstacle<D>,
        normal: D::Vector,
    ) -> Option<(usize, D::Vector)> {
        let (touch, back) = (self.tolerance.touch, self.tolerance.margin());
        if let (Some(own), Some(other)) = (part.convex.as_box(), met.convex.as_box())
            && is_well_within_face(&own.moved(position + met.motion * lag), other, normal, self.tolerance)
        {
            return None;
        }
        // A round shape has one normal at each point, so a face that it meets is no buried side.
        if self.obstacles.len() == 1 || (part.convex.radius > 0.0 && met.convex.has_face(normal)) {
            return None;
        }
        let mut nearest = (back + 2.0 * touch, None);
        for (index, neighbour) in self.obstacles.iter().enumerate() {
            let at = position + neighbour.motion * lag;
            if !std::ptr::eq(neighbour, met)
                && neighbour.bounds.overlaps(&part.bounds.moved(at).grown(touch))
                && self.lists.clearances.get(index).at(at) <= 3.0 * touch
                && self.blocks(part, neighbour)
                && part.gap_along(at, neighbour, normal) < -(back + touch)
                && !self.is_behind(part, at, neighbour, -normal)
                && let found = separation(&part.convex, at - normal * back, &neighbour.convex)
                && (-2.0 * touch..nearest.0).contains(&found.gap)
                && self.is_behind(part, position + met.motion * lag, met, found.normal)
                && part.gap_along(at, neighbour, found.normal) <= 2.0 * touch
                && self.is_solid_from(part, at, at, neighbour, found.normal)
            {
                nearest = (found.gap, Some((index, found.normal)));
            }
        }
        nearest.1
    }
}
