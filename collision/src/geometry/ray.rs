//! Rays against convex shapes.

use glam::DVec3;

use super::hull::Face;
use super::{Convex, Core, separation};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Result, Vector, VectorOps, check, max, min};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray<D: Dim> {
    pub from: D::Vector,
    /// Of unit length.
    pub direction: D::Vector,
}

/// Where a ray meets a shape. One that starts on the surface meets it only by heading in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RayHit<D: Dim> {
    pub distance: f32,
    /// The surface's normal, or `None` from inside.
    pub normal: Option<D::Vector>,
}

impl<D: Dim> RayHit<D> {
    const INSIDE: Self = Self { distance: 0.0, normal: None };
}

impl<D: Dim> Ray<D> {
    #[inline(always)]
    pub fn checked(from: D::Vector, direction: D::Vector) -> Result<Self> {
        // Vectors that came back inside a `Result` would pass through memory in pieces, and stall on being read.
        let unit = direction.unit();
        check::point("a ray's start", from)?;
        if unit.is_none() {
            check::direction("a ray's direction", direction)?;
        }
        Ok(Self { from, direction: unit.unwrap_or_default() })
    }

    #[inline(always)]
    pub fn at(&self, distance: f32) -> D::Vector {
        self.from + self.direction * distance
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn cast(&self, shape: &Convex<D>, reach: f32) -> Option<RayHit<D>> {
        match &shape.core {
            Core::Aligned(bounds) if shape.radius == 0.0 => self.aligned(bounds),
            Core::Aligned(bounds) if bounds.min == bounds.max => self.ball(bounds.min, shape.radius),
            Core::Aligned(bounds) if bounds.size().sole_axis().is_some() => {
                self.capsule(bounds.min, bounds.max, shape.radius)
            }
            Core::Simplex(points) if shape.radius == 0.0 => self.simplex(points),
            Core::Simplex([a, b, c]) if a != b && b == c => self.capsule(*a, *b, shape.radius),
            Core::Box { frame, half, .. } if shape.radius == 0.0 => self.turned_box(frame, *half),
            Core::Hull { frame, hull } if shape.radius == 0.0 && !hull.faces.is_empty() => {
                self.clip(frame, &hull.faces)
            }
            _ => self.march(shape, reach),
        }
        .filter(|hit| hit.distance <= reach)
    }

    /// The distances at which it enters and leaves a box, and the axis that it enters by.
    #[inline(always)]
    pub fn span(&self, bounds: &Aabb<D>) -> Option<(f32, f32, usize)> {
        let (low, high) = (bounds.min - self.from, bounds.max - self.from);
        let (mut enter, mut leave, mut axis) = (f32::NEG_INFINITY, f32::INFINITY, 0);
        for i in 0..D::N {
            if self.direction[i] != 0.0 {
                let (first, second) = (low[i] / self.direction[i], high[i] / self.direction[i]);
                if min(first, second) > enter {
                    (enter, axis) = (min(first, second), i);
                }
                leave = min(leave, max(first, second));
            } else if low[i] > 0.0 || high[i] < 0.0 {
                return None;
            }
        }
        // The allowance keeps a ray from slipping between two boxes that share only an edge.
        (leave > 0.0 && enter <= leave * (1.0 + 1e-6)).then_some((enter, leave, axis))
    }

    #[inline(always)]
    fn aligned(&self, bounds: &Aabb<D>) -> Option<RayHit<D>> {
        let (enter, _, axis) = self.span(bounds)?;
        if enter >= 0.0 {
            let normal = D::Vector::from_fn(|i| if i == axis { -self.direction[i].signum() } else { 0.0 });
            return Some(RayHit { distance: enter.abs(), normal: Some(normal) });
        }
        Some(RayHit::INSIDE)
    }

    fn ball(&self, center: D::Vector, radius: f32) -> Option<RayHit<D>> {
        let (offset, direction, radius) =
            (self.from.widen() - center.widen(), self.direction.widen(), f64::from(radius));
        if offset.length_squared() < radius * radius {
            return Some(RayHit::INSIDE);
        }
        let speed = direction.length_squared();
        let nearest = -offset.dot(direction) / speed;
        let half_chord = radius * radius - (offset + direction * nearest).length_squared();
        (nearest > 0.0 && half_chord >= 0.0).then(|| {
            let distance = (nearest - (half_chord / speed).sqrt()).max(0.0);
            let normal = (offset + direction * distance).normalize_or(-direction);
            RayHit { distance: distance as f32, normal: Some(D::Vector::narrow(normal)) }
        })
    }

    /// Where it enters the endless tube round the core says which part of the capsule it can meet.
    fn capsule(&self, start: D::Vector, end: D::Vector, radius: f32) -> Option<RayHit<D>> {
        let (line, offset) = (end.widen() - start.widen(), self.from.widen() - start.widen());
        let (length, along) = (line.length(), line / line.length());
        let across = |vector: DVec3| vector - along * vector.dot(along);
        let (from, way, squared) =
            (across(offset), across(self.direction.widen()), f64::from(radius) * f64::from(radius));
        let mut distance = 0.0;
        let is_outside = from.length_squared() >= squared;
        if is_outside {
            let nearest = -from.dot(way) / way.length_squared();
            let half_chord = squared - (from + way * nearest).length_squared();
            (nearest > 0.0 && half_chord >= 0.0).then_some(())?;
            distance = (nearest - (half_chord / way.length_squared()).sqrt()).max(0.0);
        }
        match (offset + self.direction.widen() * distance).dot(along) {
            height if height < 0.0 => self.ball(start, radius),
            height if height > length => self.ball(end, radius),
            _ => Some(RayHit {
                distance: distance as f32,
                normal: is_outside.then(|| D::Vector::narrow((from + way * distance).normalize_or(-way))),
            }),
        }
    }

    /// Neighbours compute the same number for the side that they share, so no ray slips between them.
    fn simplex(&self, points: &[D::Vector; 3]) -> Option<RayHit<D>> {
        let direction = self.direction.widen();
        let [a, b, c] = points.map(|point| point.widen() - self.from.widen());
        let (normal, sides) = if D::N == 2 {
            let (first, second) = (a.cross(direction).z, -b.cross(direction).z);
            ((b - a).cross(DVec3::Z), [first, second, second])
        } else {
            ((b - a).cross(c - a), [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction)))
        };
        let through = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let closing = normal.dot(direction);
        let distance = normal.dot(a) / closing;
        (through && closing != 0.0 && distance >= 0.0).then(|| RayHit {
            distance: distance.abs() as f32,
            normal: Some(D::Vector::narrow(normal.normalize() * -closing.signum())),
        })
    }

    fn turned_box(&self, frame: &Placement<D>, half: D::Vector) -> Option<RayHit<D>> {
        let face = |face: usize| (DVec3::AXES[face / 2] * [1.0, -1.0][face % 2], half.widen()[face / 2]);
        self.clip(frame, &std::array::from_fn::<_, 6, _>(face)[..2 * D::N])
    }

    /// Cuts it down to what is behind every face of a shape.
    #[inline(never)]
    fn clip(&self, frame: &Placement<D>, faces: &[Face]) -> Option<RayHit<D>> {
        let [x, y, z] = frame.inverse();
        let local = |vector: DVec3| DVec3::new(x.dot(vector), y.dot(vector), z.dot(vector));
        let (from, direction) = (local(self.from.widen() - frame.center.widen()), local(self.direction.widen()));
        let (mut enter, mut leave, mut face, mut is_inside) = (f64::MIN, f64::MAX, DVec3::ZERO, true);
        for &(normal, reach) in faces {
            let (height, rise) = (normal.dot(from) - reach, normal.dot(direction));
            // A start that only rounding puts behind a face is on it.
            let is_behind = height < -f64::from(ROUNDING) * reach.abs();
            let distance = if is_behind | (height > 0.0) { -height / rise } else { 0.0 };
            is_inside &= is_behind;
            if (rise < 0.0) & (distance > enter) {
                (enter, face) = (distance, normal);
            }
            if (rise > 0.0) & (distance < leave) {
                leave = distance;
            }
            if (rise == 0.0) & (height > 0.0) {
                return None;
            }
        }
        if is_inside {
            return Some(RayHit::INSIDE);
        }
        // The allowance keeps a ray from slipping between two shapes that share only a corner.
        (enter >= 0.0 && leave > 0.0 && enter <= leave * f64::from(1.0 + ROUNDING)).then(|| RayHit {
            distance: enter.abs() as f32,
            normal: Some(D::Vector::narrow((x * face.x + y * face.y + z * face.z).normalize())),
        })
    }

    /// Steps up to the plane that parts the ray's tip from the shape, until no gap is left.
    fn march(&self, shape: &Convex<D>, reach: f32) -> Option<RayHit<D>> {
        let bounds = shape.bounds();
        let near = 1e-6 * bounds.size().smallest();
        let (enter, leave, _) = self.span(&bounds.grown(bounds.size().smallest() * 0.01))?;
        // Measured from a point near the shape, so that a long way to it costs no precision.
        let start = max(enter, 0.0);
        let base = self.at(start);
        let (mut travelled, mut facing) = (0.0, None);
        for _ in 0..48 {
            let found = separation(&Convex::point(self.direction * travelled), base, shape);
            let closing = found.normal.dot(self.direction);
            if start + travelled == 0.0 && found.gap < -near {
                return Some(RayHit::INSIDE);
            }
            // On a sharp edge the normal is any of many, and the plane that led here is the better one.
            if found.gap > near || shape.radius > 0.0 || facing.is_none() {
                if closing <= 0.0 {
                    return None;
                }
                facing = Some(-found.normal);
            }
            let next = travelled + found.gap / closing;
            if found.gap <= near || next <= travelled {
                return Some(RayHit { distance: start + travelled, normal: facing });
            }
            travelled = next;
            if start + travelled > min(leave, reach) {
                return None;
            }
        }
        None
    }
}
