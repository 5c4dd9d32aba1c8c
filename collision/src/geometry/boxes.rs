//! Closed forms for rotated boxes: against a ball or a capsule, and against another box.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::segments::{Segment, fraction};
use super::{Between, Convex, Core, TOUCHING};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, VectorOps};

/// A box with unit axes. In 2D its third axis is z, and it has no size there.
pub(super) struct Oriented {
    pub center: DVec3,
    pub axes: [DVec3; 3],
    pub half: DVec3,
}

impl Oriented {
    #[cfg_attr(target_family = "wasm", inline)]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of<D: Dim>(shape: &Convex<D>, shift: DVec3) -> Option<Self> {
        match &shape.core {
            Core::Aligned(bounds) => {
                let (min, max) = (bounds.min.widen(), bounds.max.widen());
                Some(Self { center: (min + max) * 0.5 + shift, axes: DVec3::AXES, half: (max - min) * 0.5 })
            }
            Core::Box { frame, half, square: true } => {
                Some(Self { center: frame.center.widen() + shift, axes: frame.wide_axes(), half: half.widen() })
            }
            _ => None,
        }
    }

    #[inline]
    pub fn local(&self, vector: DVec3) -> DVec3 {
        DVec3::new(self.axes[0].dot(vector), self.axes[1].dot(vector), self.axes[2].dot(vector))
    }

    #[inline]
    pub fn world(&self, local: DVec3) -> DVec3 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    /// The corner, edge or face that lies farthest in a direction, as a box of its own.
    pub fn feature(&self, direction: DVec3) -> Self {
        let along = self.local(direction);
        let level = along.abs().cmplt(DVec3::splat(1e-6));
        let center = self.center + self.world(DVec3::select(level, DVec3::ZERO, self.half * along.signum()));
        Self { center, axes: self.axes, half: DVec3::select(level, self.half, DVec3::ZERO) }
    }

    fn nearest(&self, point: DVec3) -> DVec3 {
        self.center + self.world(self.local(point - self.center).clamp(-self.half, self.half))
    }

    /// `tie` is the sign of the normal toward a point at its centre.
    #[inline]
    pub fn to_point<D: Dim>(&self, point: DVec3, tie: f64) -> Between {
        let local = self.local(point - self.center);
        let outside = self.world(local - local.clamp(-self.half, self.half));
        let distance = outside.length();
        if distance > 1e-15 {
            return Between { gap: distance, normal: outside / distance, on_a: point - outside };
        }
        let gaps = local.abs() - self.half;
        let axis = (1..D::N).fold(0, |best, i| if gaps[i] > gaps[best] { i } else { best });
        let normal = oriented(self.axes[axis], local[axis], tie);
        Between { gap: gaps[axis], normal, on_a: point - normal * gaps[axis] }
    }

    /// `None` if a segment that has a length touches it.
    pub fn to_segment<D: Dim>(&self, segment: &Segment, tie: f64) -> Option<Between> {
        if segment.line == DVec3::ZERO {
            return Some(self.to_point::<D>(segment.start, tie));
        }
        let along = self.nearest_along::<D>(segment);
        let mut found = self.to_point::<D>(segment.start + segment.line * along, tie);
        // Between its ends the normal is square to it, which rounding spoils when a long one almost touches.
        if along > 0.0 && along < 1.0 && found.gap > 0.0 && found.normal.dot(segment.line) != 0.0 {
            let across = found.normal.reject_from(segment.line);
            (found.gap, found.normal) = (found.gap * across.length(), across.try_normalize()?);
        }
        (found.gap > TOUCHING * (self.half + segment.line.abs()).element_sum()).then_some(found)
    }

    /// In 2D, its separation from a segment, if its lowest corner or side is over the segment's side.
    #[inline(always)]
    pub fn to_side_of(&self, segment: &Segment) -> Option<Between> {
        let [x, y, _] = self.axes.map(DVec3::truncate);
        let local = |vector: DVec3| DVec2::new(x.dot(vector.truncate()), y.dot(vector.truncate()));
        let (start, line, half) = (local(segment.start - self.center), local(segment.line), self.half.truncate());
        let (tangent, length) = line.normalize_and_length();
        let height = tangent.perp_dot(start);
        let (normal, rounding) = (tangent.perp() * height.signum(), f64::from(ROUNDING) * half.max_element());
        let gap = height.abs() - half.dot(normal.abs());
        let beside = ((start + line * 0.5).abs() - line.abs() * 0.5 - half).max_element();
        ((length > 0.0) & (height.abs() > rounding) & (gap > beside - TOUCHING * (length + height.abs())))
            .then_some(())?;
        let is_level = normal.abs().cmplt(DVec2::splat(ROUNDING.into()));
        let middle = DVec2::select(is_level, DVec2::ZERO, half.copysign(normal)).dot(tangent) - start.dot(tangent);
        let reach = DVec2::select(is_level, half, DVec2::ZERO).element_sum();
        let (low, high) = (larger(middle - reach, 0.0), -larger(-middle - reach, -length));
        let normal = (x * normal.x + y * normal.y).extend(0.0);
        let on_a = segment.start + segment.line * (0.5 * (low + high) / length) - normal * gap;
        (low <= high).then_some(Between { gap, normal, on_a })
    }

    /// The fraction of the way along a segment that is nearest, or the middle of the stretch that is. The squared
    /// distance has a slope that rises, and is linear between the points at which the segment passes a face's plane.
    #[inline(always)]
    fn nearest_along<D: Dim>(&self, segment: &Segment) -> f64 {
        let (start, line) = (self.local(segment.start - self.center), self.local(segment.line));
        // Along one of its axes, as an upright capsule is beside an upright box.
        if line.cmpne(DVec3::ZERO).bitmask().is_power_of_two() {
            let (way, reach) = (line.length_squared().recip(), line.abs().dot(self.half));
            return 0.5 * (fraction((-reach - line.dot(start)) * way) + fraction((reach - line.dot(start)) * way));
        }
        let slope_at = |along: f64| {
            let point = start + line * along;
            (along, line.dot(point - point.max(-self.half).min(self.half)))
        };
        let flat = TOUCHING * line.length_squared();
        let (mut falling, mut rising) = (slope_at(0.0), slope_at(1.0));
        if falling.1 > flat || rising.1 < -flat {
            return f64::from(u8::from(rising.1 < -flat));
        }
        let mut level = (if falling.1 >= -flat { 0.0 } else { 1.0 }, if rising.1 <= flat { 1.0 } else { 0.0 });
        let mut is_level = falling.1 >= -flat || rising.1 <= flat;
        for (axis, side) in (0..D::N).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let along = (self.half[axis] * side - start[axis]) / line[axis];
            if along > falling.0 && along < rising.0 {
                match slope_at(along) {
                    found if found.1 < -flat => falling = found,
                    found if found.1 > flat => rising = found,
                    _ => (level, is_level) = ((along.min(level.0), along.max(level.1)), true),
                }
            }
        }
        if is_level {
            0.5 * (level.0 + level.1)
        } else {
            falling.0 + (rising.0 - falling.0) * fraction(falling.1 / (falling.1 - rising.1))
        }
    }
}

/// The separation of two shapes, if both are sharp boxes.
#[inline]
pub(super) fn between<D: Dim>(a: &Convex<D>, shift: DVec3, b: &Convex<D>) -> Option<Between> {
    let (of_a, of_b) = (Oriented::of(a, shift)?, Oriented::of(b, DVec3::ZERO)?);
    (a.radius + b.radius == 0.0).then_some(())?;
    let found = if D::N == 3 { stacked(&of_a, &of_b) } else { None };
    found.or_else(|| Some(two_boxes::<D>(&of_a, &of_b)))
}

/// Two boxes that are turned only about y, if one is on top of the other. The rest of the test is then in the plane.
#[inline(always)]
fn stacked(a: &Oriented, b: &Oriented) -> Option<Between> {
    let offset = b.center - a.center;
    ((a.axes[1] == DVec3::Y) & (b.axes[1] == DVec3::Y) & (offset.y != 0.0)).then_some(())?;
    let local = |of: &Oriented, level: DVec2| DVec2::new(of.axes[0].xz().dot(level), of.axes[2].xz().dot(level));
    let gaps = |of: &Oriented, other: &Oriented| {
        let reach = |axis: usize| local(of, other.axes[axis].xz()).abs() * other.half[axis];
        local(of, offset.xz()).abs() - of.half.xz() - reach(0) - reach(2)
    };
    let (gap, beside) = (offset.y.abs() - a.half.y - b.half.y, gaps(a, b).max(gaps(b, a)).max_element());
    (beside < gap.min(0.0)).then_some(())?;
    let nearest = |of: &Oriented, point: DVec2| {
        let within = local(of, point - of.center.xz()).max(-of.half.xz()).min(of.half.xz());
        of.center.xz() + of.axes[0].xz() * within.x + of.axes[2].xz() * within.y
    };
    let smaller = if a.half.xz().length_squared() < b.half.xz().length_squared() { a } else { b };
    let point = (0..2).fold(smaller.center.xz(), |point, _| nearest(a, nearest(b, point)));
    let normal = DVec3::Y * offset.y.signum();
    Some(Between { gap, normal, on_a: DVec3::new(point.x, a.center.y + a.half.y * normal.y, point.y) })
}

/// `axis` or its reverse, whichever points along `offset`. On a tie, the one whose first component has `tie`'s sign.
#[inline]
fn oriented(axis: DVec3, offset: f64, tie: f64) -> DVec3 {
    let first = || axis.to_array().into_iter().find(|c| c.abs() > 1e-6).unwrap_or(1.0) * tie;
    axis * if offset == 0.0 { first() } else { offset }.signum()
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The separating axis test. Boxes that are apart get a gap that may be short, and well apart, a rough point.
fn two_boxes<D: Dim>(a: &Oriented, b: &Oriented) -> Between {
    let offset = b.center - a.center;
    // In the first box's frame: the offset, and each of the second's axes.
    let (local, turned) = (a.local(offset), b.axes.map(|axis| a.local(axis)));
    let spread = turned.map(DVec3::abs);
    let of_a = local.abs() - a.half - (spread[0] * b.half.x + spread[1] * b.half.y + spread[2] * b.half.z);
    let of_b = b.local(offset).abs() - b.half - DVec3::from_array(spread.map(|axis| axis.dot(a.half)));
    let most = (0..D::N).fold(f64::NEG_INFINITY, |most, i| larger(most, larger(of_a[i], of_b[i])));
    // Ties go by the world's axes, so that swapping the boxes only turns the normal round.
    let mut face: Option<DVec3> = None;
    for i in 0..D::N {
        for (gap, axis) in [(of_a[i], &a.axes[i]), (of_b[i], &b.axes[i])] {
            if gap == most && face.is_none_or(|first| axis.abs().to_array() > first.abs().to_array()) {
                face = Some(*axis);
            }
        }
    }
    let mut best = (most, face.unwrap_or(DVec3::X));
    let thinnest = (0..D::N).fold(f64::INFINITY, |least, i| -larger(-least, larger(-a.half[i], -b.half[i])));
    let mut edges = None;
    // Where the two share an axis, as upright boxes do, their edges only repeat the faces' normals.
    let share_an_axis = || spread.iter().any(|axis| axis.cmpeq(DVec3::ZERO).bitmask().count_ones() == 2);
    if D::N == 3 && most <= 0.25 * thinnest && !share_an_axis() {
        for j in 0..3 {
            let (axis, [next, last]) = (turned[j], [(j + 1) % 3, (j + 2) % 3]);
            // For the cross product of this axis with each of the first box's: the gap times its length, and the length.
            let own = DVec3::new(a.half.y, a.half.z, a.half.x) * DVec3::new(spread[j].z, spread[j].x, spread[j].y)
                + DVec3::new(a.half.z, a.half.x, a.half.y) * DVec3::new(spread[j].y, spread[j].z, spread[j].x);
            let gaps = axis.cross(local).abs() - own - spread[last] * b.half[next] - spread[next] * b.half[last];
            let squares = axis * axis;
            let lengths = [squares.y + squares.z, squares.z + squares.x, squares.x + squares.y].map(f64::sqrt);
            for (i, length) in lengths.into_iter().enumerate() {
                // The margin keeps a face's normal where two edges only repeat it.
                if (length > 1e-3) & (gaps[i] > best.0 * length + 1e-6 * thinnest) {
                    (best.0, edges) = (gaps[i] / length, Some((a.axes[i], b.axes[j])));
                }
            }
        }
    }
    let axis = edges.map_or(best.1, |(of_a, of_b)| of_a.cross(of_b).normalize());
    let (gap, normal) = (best.0, oriented(axis, offset.dot(axis), 1.0));
    if gap > 0.25 * thinnest && thinnest > 0.0 {
        return Between { gap, normal, on_a: a.nearest(b.nearest(a.center)) };
    }
    let (on_a, on_b) = (a.feature(normal), b.feature(-normal));
    let start = match edges {
        Some((of_a, of_b)) => {
            let side = of_b.cross(normal);
            on_a.center + of_a * ((on_b.center - on_a.center).dot(side) / of_a.dot(side))
        }
        None if on_a.half.length_squared() < on_b.half.length_squared() => on_a.center,
        None => on_b.center,
    };
    let rounds = if edges.is_some() || start == on_a.center && on_a.half == DVec3::ZERO { 1 } else { 2 };
    Between { gap, normal, on_a: (0..rounds).fold(start, |point, _| on_a.nearest(on_b.nearest(point))) }
}
