//! The nearest point that some planes allow.

use glam::DVec3;

use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};

/// Allows the points whose dot product with the unit normal is at most `limit`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plane<D: Dim> {
    pub normal: D::Vector,
    pub limit: f32,
}

/// The allowed point nearest to `wish`, if there is one. It lies on at most one plane for each axis.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn project<D: Dim>(wish: D::Vector, planes: &[Plane<D>]) -> Option<D::Vector> {
    match planes {
        [] => Some(wish),
        [only] => Some(wish - only.normal * max(wish.dot(only.normal) - only.limit, 0.0)),
        _ => project_on_several(wish, planes),
    }
}

#[inline(never)]
fn project_on_several<D: Dim>(wish: D::Vector, planes: &[Plane<D>]) -> Option<D::Vector> {
    match planes.iter().all(|plane| plane.normal.sole_axis().is_some()) {
        true => project_on_faces(wish, planes),
        false => project_on_many(wish.widen(), planes).map(D::Vector::narrow),
    }
}

/// Planes along the axes make a box, and the answer is exact.
fn project_on_faces<D: Dim>(wish: D::Vector, planes: &[Plane<D>]) -> Option<D::Vector> {
    let mut allowed = Aabb::<D>::everywhere();
    for plane in planes {
        let axis = plane.normal.abs().largest_axis();
        if plane.normal[axis] > 0.0 {
            allowed.max[axis] = min(allowed.max[axis], plane.limit);
        } else {
            allowed.min[axis] = max(allowed.min[axis], -plane.limit);
        }
    }
    let rounding = 1e-6 * planes.iter().fold(0.0, |most, plane| max(most, plane.limit.abs()));
    (allowed.size().smallest() >= -rounding).then(|| wish.max(allowed.min).min(allowed.max))
}

fn project_on_many<D: Dim>(wish: DVec3, planes: &[Plane<D>]) -> Option<DVec3> {
    // With the wish as the origin, each plane is its normal and its distance.
    let plane = |index: usize| {
        let normal = planes[index].normal.widen();
        (normal, f64::from(planes[index].limit) - normal.dot(wish))
    };
    let slack = 5e-7 * (0..planes.len()).fold(0.0, |most: f64, index| most.max(-plane(index).1));
    let mut best: Option<DVec3> = None;
    let mut offer = |point: DVec3| {
        if best.is_none_or(|best| point.length_squared() < best.length_squared())
            && (0..planes.len()).map(plane).all(|(normal, limit)| normal.dot(point) <= limit + slack)
        {
            best = Some(point);
        }
    };
    let meeting = |(a, p): (DVec3, f64), (b, q): (DVec3, f64), (c, r): (DVec3, f64)| {
        let volume = a.dot(b.cross(c));
        (volume.abs() > 1e-10).then(|| (b.cross(c) * p + c.cross(a) * q + a.cross(b) * r) / volume)
    };
    offer(DVec3::ZERO);
    for i in 0..planes.len() {
        let first = plane(i);
        offer(first.0 * (first.1 / first.0.length_squared()));
        for j in 0..i {
            let second = plane(j);
            meeting(first, second, (first.0.cross(second.0), 0.0)).map(&mut offer);
            for k in (0..j).filter(|_| D::N == 3) {
                meeting(first, second, plane(k)).map(&mut offer);
            }
        }
    }
    best.map(|point| wish + point)
}
