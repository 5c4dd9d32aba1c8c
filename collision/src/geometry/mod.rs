//! Exact tests between two convex shapes. Nothing here knows of worlds, and nothing allocates.

mod aligned;
mod boxes;
mod cast;
mod convex;
mod epa;
mod gjk;
mod planes;
mod ray;

pub(crate) use aligned::{Rounded, aligned};
pub(crate) use cast::{Impact, first_touch, impact};
pub(crate) use convex::{Convex, Core};
pub(crate) use planes::{Plane, project};
pub(crate) use ray::Ray;

use crate::base::{Dim, VectorOps};

/// How two shapes stand to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Separation<D: Dim> {
    /// The distance between them, or minus the shortest move that parts them.
    pub gap: f32,
    /// From the first toward the second.
    pub normal: D::Vector,
    /// Midway between the two surfaces.
    pub point: D::Vector,
}

impl<D: Dim> Separation<D> {
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// The separation of `a`, moved by `shift`, from `b`. On a tie, `a` is the one on the negative side.
#[inline]
pub(crate) fn separation<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Separation<D> {
    match (a.as_rounded(), b.as_rounded()) {
        (Some(a), Some(b)) => a.separation(shift, &b),
        _ => general(a, shift, b),
    }
}

fn general<D: Dim>(a: &Convex<D>, shift: D::Vector, b: &Convex<D>) -> Separation<D> {
    let cores = boxes::closed_form(a, shift.widen(), b).unwrap_or_else(|| gjk::between(a, shift.widen(), b));
    let (of_a, of_b) = (f64::from(a.radius), f64::from(b.radius));
    Separation {
        gap: (cores.gap - of_a - of_b) as f32,
        normal: D::Vector::narrow(cores.normal),
        point: D::Vector::narrow(cores.on_a + cores.normal * ((cores.gap + of_a - of_b) * 0.5)),
    }
}

/// The separation of two cores, in double precision.
#[derive(Clone, Copy, Debug)]
struct Between {
    gap: f64,
    normal: glam::DVec3,
    on_a: glam::DVec3,
}
