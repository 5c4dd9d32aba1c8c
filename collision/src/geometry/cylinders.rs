//! A closed form for a cylinder along one of the world's axes, and a cylinder, box, capsule or ball in line with it.
//!
//! Both are then prisms, so their gap follows from the gap between their ends and that between their cross-sections.

use glam::DVec3;

use super::boxes::Oriented;
use super::{Between, Convex, Core, TOUCHING};
use crate::base::{Dim, VectorOps};

/// The separation of two cores, if either is such a cylinder.
#[inline(always)]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>) -> Option<Between> {
    match (&a.core, &b.core) {
        (_, Core::Cylinder { .. }) => to_cylinder(a, shift, b, DVec3::ZERO),
        (Core::Cylinder { .. }, _) => to_cylinder(b, DVec3::ZERO, a, shift).map(Between::flipped),
        _ => None,
    }
}

/// A core as a box, and a radius round that which is square to the cylinder's axis.
#[inline(always)]
fn prism<D: Dim>(shape: &Convex<D>, shift: DVec3) -> Option<(Oriented, f64)> {
    match shape.core {
        Core::Cylinder { center, axis, radius } => {
            let spine = Oriented { center: center.widen() + shift, axes: DVec3::AXES, half: axis.widen().abs() };
            axis.sole_axis().map(|_| (spine, radius.into()))
        }
        _ => Some((Oriented::of(shape, shift)?, 0.0)),
    }
}

/// It leaves ties to the general test, and a cylinder whose own axis is sunk into the other's side.
#[inline(never)]
fn to_cylinder<D: Dim>(a: &Convex<D>, shift_a: DVec3, b: &Convex<D>, shift_b: DVec3) -> Option<Between> {
    let ((own, own_radius), (spine, radius)) = (prism(a, shift_a)?, prism(b, shift_b)?);
    let (reach, local) = (own.local(spine.half).abs(), own.local(spine.center - own.center));
    let axis = reach.max_position();
    let (along, across) = (DVec3::AXES[axis], DVec3::ONE - DVec3::AXES[axis]);
    let is_in_line = reach * across == DVec3::ZERO && (own_radius == 0.0 || own.half * across == DVec3::ZERO);
    is_in_line.then_some(())?;

    let nearest = local.max(-own.half).min(own.half);
    let (outside, upward) = ((local - nearest) * across, along * local[axis].signum());
    let (distance, height, end) = (outside.length(), own.half[axis], local[axis].abs());
    let outward = if distance > TOUCHING * radius { outside / distance } else { DVec3::ZERO };
    let (by_side, by_end) = (distance - own_radius - radius, end - height - reach[axis]);
    // Its point is so far out from `nearest`, and so far up from the middle.
    let found = |gap: f64, normal: DVec3, out: f64, up: f64| {
        let on_a = own.center + own.world(nearest * across + outward * out + upward * up);
        Between { gap, normal: own.world(normal), on_a }
    };
    if by_side > 0.0 && by_end > 0.0 {
        let gap = (by_side * by_side + by_end * by_end).sqrt();
        Some(found(gap, (outward * by_side + upward * by_end) / gap, own_radius, height))
    } else if by_side > by_end && outward != DVec3::ZERO {
        Some(found(by_side, outward, own_radius, middle_of_overlap(height, end, reach[axis])))
    } else if by_end > by_side && end > 0.0 {
        Some(found(by_end, upward, middle_of_overlap(own_radius, distance, radius), height))
    } else {
        None
    }
}

/// For two stretches of a line, each given by half its length. The first is centred on zero.
#[inline(always)]
fn middle_of_overlap(half: f64, other_center: f64, other_half: f64) -> f64 {
    0.5 * ((other_center - other_half).max(-half) + (other_center + other_half).min(half))
}
