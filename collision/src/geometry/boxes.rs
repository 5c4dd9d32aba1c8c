//! Closed forms for rotated boxes: against a ball, and against another box.

use glam::DVec3;

use super::{Between, Convex, Core};
use crate::Dim;
use crate::math::VectorOps;

/// A box with unit axes. In 2D its third axis is z, and it has no size there.
struct Oriented {
    center: DVec3,
    axes: [DVec3; 3],
    half: DVec3,
}

impl Oriented {
    #[inline]
    fn of<D: Dim>(shape: &Convex<D>, shift: DVec3) -> Option<Self> {
        match &shape.core {
            Core::Aligned(bounds) => {
                let (min, max) = (bounds.min.widen(), bounds.max.widen());
                Some(Self { center: (min + max) * 0.5 + shift, axes: DVec3::AXES, half: (max - min) * 0.5 })
            }
            Core::Box { frame, square: true } => {
                let (mut axes, mut half) = (frame.wide_axes(), DVec3::ZERO);
                for i in 0..D::N {
                    half[i] = axes[i].length();
                    axes[i] *= half[i].recip();
                }
                Some(Self { center: frame.center.widen() + shift, axes, half })
            }
            _ => None,
        }
    }

    #[inline]
    fn local(&self, vector: DVec3) -> DVec3 {
        DVec3::from_array(self.axes.map(|axis| axis.dot(vector)))
    }

    #[inline]
    fn world(&self, local: DVec3) -> DVec3 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    #[inline]
    fn reach(&self, direction: DVec3) -> f64 {
        self.local(direction).abs().dot(self.half)
    }

    /// The corner, edge or face that lies farthest in a direction, as a box of its own.
    fn feature(&self, direction: DVec3) -> Self {
        let along = self.local(direction);
        let level = along.abs().cmplt(DVec3::splat(1e-6));
        let center = self.center + self.world(DVec3::select(level, DVec3::ZERO, self.half * along.signum()));
        Self { center, axes: self.axes, half: DVec3::select(level, self.half, DVec3::ZERO) }
    }

    fn nearest(&self, point: DVec3) -> DVec3 {
        self.center + self.world(self.local(point - self.center).clamp(-self.half, self.half))
    }
}

/// The separation of two cores, if a closed form covers them.
#[inline]
pub(super) fn closed_form<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>) -> Option<Between> {
    let (of_a, of_b) = (Oriented::of(a, shift)?, Oriented::of(b, DVec3::ZERO)?);
    if of_b.half == DVec3::ZERO {
        Some(box_and_point::<D>(&of_a, of_b.center, 1.0))
    } else if of_a.half == DVec3::ZERO {
        let found = box_and_point::<D>(&of_b, of_a.center, -1.0);
        Some(Between { gap: found.gap, normal: -found.normal, on_a: of_a.center })
    } else {
        (a.radius + b.radius == 0.0).then(|| two_boxes::<D>(&of_a, &of_b))
    }
}

/// `axis` or its reverse, whichever points along `offset`. On a tie, the one whose first component has `tie`'s sign.
#[inline]
fn oriented(axis: DVec3, offset: f64, tie: f64) -> DVec3 {
    let first = || axis.to_array().into_iter().find(|c| c.abs() > 1e-6).unwrap_or(1.0) * tie;
    axis * if offset == 0.0 { first() } else { offset }.signum()
}

fn box_and_point<D: Dim>(a: &Oriented, point: DVec3, tie: f64) -> Between {
    let local = a.local(point - a.center);
    let outside = a.world(local - local.clamp(-a.half, a.half));
    let distance = outside.length();
    if distance > 1e-15 {
        return Between { gap: distance, normal: outside / distance, on_a: point - outside };
    }
    let gaps = local.abs() - a.half;
    let axis = (1..D::N).fold(0, |best, i| if gaps[i] > gaps[best] { i } else { best });
    let normal = oriented(a.axes[axis], local[axis], tie);
    Between { gap: gaps[axis], normal, on_a: point - normal * gaps[axis] }
}

/// The separating axis test. Boxes that are apart corner to corner get a gap that is a little short.
fn two_boxes<D: Dim>(a: &Oriented, b: &Oriented) -> Between {
    let offset = b.center - a.center;
    let gap_on = |axis: DVec3| offset.dot(axis).abs() - a.reach(axis) - b.reach(axis);
    let mut best = (f64::NEG_INFINITY, DVec3::X);
    for &axis in a.axes[..D::N].iter().chain(&b.axes[..D::N]) {
        let gap = gap_on(axis);
        // Ties go by the world's axes, so that swapping the boxes only turns the normal round.
        if gap > best.0 || (gap == best.0 && axis.abs().to_array() > best.1.abs().to_array()) {
            best = (gap, axis);
        }
    }
    let mut edges = None;
    if D::N == 3 {
        for (of_a, of_b) in a.axes.into_iter().flat_map(|of_a| b.axes.map(|of_b| (of_a, of_b))) {
            let across = of_a.cross(of_b);
            let length = across.length();
            // The margin keeps a face's normal where two edges only repeat it.
            if length > 1e-5 && gap_on(across) > (best.0 + 1e-7) * length {
                best = (gap_on(across) / length, across / length);
                edges = Some((of_a, of_b));
            }
        }
    }
    let (gap, normal) = (best.0, oriented(best.1, offset.dot(best.1), 1.0));
    let (on_a, on_b) = (a.feature(normal), b.feature(-normal));
    let start = match edges {
        Some((of_a, of_b)) => {
            let side = of_b.cross(normal);
            on_a.center + of_a * ((on_b.center - on_a.center).dot(side) / of_a.dot(side))
        }
        None if on_a.half.length_squared() < on_b.half.length_squared() => on_a.center,
        None => on_b.center,
    };
    Between { gap, normal, on_a: (0..3).fold(start, |point, _| on_a.nearest(on_b.nearest(point))) }
}
