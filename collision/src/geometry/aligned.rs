//! One closed form for balls, upright capsules and unrotated boxes, which are all rounded boxes along the axes.

use super::Separation;
use crate::base::{Aabb, Dim, Vector, VectorOps, max};

/// All the points within `radius` of a box along the axes. Its methods are those of any convex shape, made inline.
#[derive(Clone, Copy)]
pub(crate) struct Rounded<D: Dim> {
    pub core: Aabb<D>,
    pub radius: f32,
}

impl<D: Dim> Rounded<D> {
    #[inline(always)]
    pub fn separation(&self, shift: D::Vector, other: &Self) -> Separation<D> {
        let found = aligned(&self.core, self.radius, &other.core.moved(-shift), other.radius, || 1.0);
        Separation { point: found.point + shift, ..found }
    }

    #[inline(always)]
    pub fn gap_along(&self, shift: D::Vector, other: &Self, direction: D::Vector) -> f32 {
        let (ahead, behind) = (other.core.min - shift - self.core.max, self.core.min - (other.core.max - shift));
        let along = |i: usize| ahead[i] * max(direction[i], 0.0) + behind[i] * max(-direction[i], 0.0);
        (0..D::N).map(along).sum::<f32>() - self.radius - other.radius
    }
}

/// The separation of two rounded boxes. `tie` gives the normal's sign where both ways out are equally short.
#[inline(always)]
pub(crate) fn aligned<D: Dim>(
    a: &Aabb<D>,
    radius_a: f32,
    b: &Aabb<D>,
    radius_b: f32,
    tie: impl FnOnce() -> f32,
) -> Separation<D> {
    let (ahead, behind) = (b.min - a.max, a.min - b.max);
    let apart = ahead.max(D::Vector::ZERO) - behind.max(D::Vector::ZERO);
    let squared = apart.dot(apart);
    let (gap, normal) = if squared > 1e-30 {
        let distance = squared.sqrt();
        (distance, apart / distance)
    } else {
        let gaps = ahead.max(behind);
        let axis = gaps.largest_axis();
        let lead = ahead[axis] - behind[axis];
        (gaps[axis], D::Vector::axis(axis) * if lead == 0.0 { tie() } else { lead.signum() })
    };
    let middle = (a.min.max(b.min) + a.max.min(b.max)) * 0.5;
    Separation { gap: gap - (radius_a + radius_b), normal, point: middle + normal * ((radius_a - radius_b) * 0.5) }
}
