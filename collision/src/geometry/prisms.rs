//! A box or a cylinder against a triangle, by separating axes, in the prism's own frame.
//!
//! The signed gap between convex shapes is the largest gap along any direction, and only a few directions can have it.
//! For an overlap, all of those are tried. Apart, the best is right only if the two touch once its gap is closed.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::boxes::Oriented;
use super::{Between, Convex, Core, ones};
use crate::base::{Dim, VectorOps};

/// Shares of a prism's size: by which two gaps tie, and by which a point may miss its surface.
const TIE: f64 = 1e-10;
const MISS: f64 = 1e-7;
/// A direction's component that is only rounding.
const LEVEL: f64 = 1e-6;

/// A box, or a stretch of y with a radius square to it.
pub(super) struct Prism {
    frame: Oriented,
    radius: f64,
}

/// The direction with the largest gap so far.
struct Best {
    gap: f64,
    normal: DVec3,
    /// Whether another direction does as well.
    is_tied: bool,
}

impl Prism {
    #[inline(always)]
    pub fn of<D: Dim>(shape: &Convex<D>, shift: DVec3) -> Option<Self> {
        let Core::Cylinder { center, axis, radius } = shape.core else {
            return Some(Self { frame: Oriented::of(shape, shift)?, radius: 0.0 });
        };
        let height = axis.widen().length();
        let y = axis.widen() / height;
        let ((z, x), half) = (y.any_orthonormal_pair(), DVec3::Y * height);
        Some(Self { frame: Oriented { center: center.widen() + shift, axes: [x, y, z], half }, radius: radius.into() })
    }

    /// `None` for a sliver, a tie, a deep overlap at an edge, or a gap that lies along none of the directions tried.
    /// Beyond `range`, it gives a gap that may be short, and a rough point.
    #[inline(always)]
    pub fn to_triangle(&self, corners: [DVec3; 3], range: f64) -> Option<Between> {
        let local = |index: usize| self.frame.local(corners[index] - self.frame.center);
        let (Best { gap, normal, .. }, on_a) = self.to_local(&[local(0), local(1), local(2)], range)?;
        Some(Between { gap, normal: self.frame.world(normal), on_a: self.frame.center + self.frame.world(on_a) })
    }

    #[inline(always)]
    fn to_local(&self, corners @ &[a, b, c]: &[DVec3; 3], range: f64) -> Option<(Best, DVec3)> {
        let face = (b - a).cross(c - a);
        // A sliver's normal is only rounding.
        (face.length_squared() > LEVEL * LEVEL * (b - a).length_squared() * (c - a).length_squared()).then_some(())?;
        let face = face.normalize();
        let (height, size) = (face.dot(a), self.size());
        let (toward, tie) = (face * height.signum(), TIE * size.element_sum());
        let mut best = Best { gap: height.abs() - self.reach(face), normal: toward, is_tied: height.abs() <= tie };
        if best.gap > range {
            return Some((best, DVec3::ZERO));
        }

        // A bit for each edge that the prism's shadow on the plane comes within twice the depth of.
        let edge = |index: usize| (corners[index], corners[(index + 1) % 3] - corners[index]);
        let (lowest, margin) = (self.farthest(toward), best.gap.abs() - best.gap);
        let (mut near, mut is_over_face) = (0, true);
        for (index, (start, line)) in (0..3).map(edge).enumerate() {
            let outward = line.cross(face);
            let room = outward.dot(start);
            near |= u64::from(room <= self.reach(outward) + margin * outward.abs().element_sum()) << index;
            is_over_face &= outward.dot(lowest) <= room;
        }
        if near == 0 || (is_over_face && best.gap > tie) {
            return (!best.is_tied).then_some((best, lowest));
        }

        let is_box = self.radius == 0.0;
        self.offer(&mut best, corners, DVec3::Y, tie);
        if is_box {
            self.offer(&mut best, corners, DVec3::X, tie);
            self.offer(&mut best, corners, DVec3::Z, tie);
        } else {
            corners.iter().for_each(|&corner| self.offer(&mut best, corners, self.toward_corner(corner), tie));
        }
        for (start, line) in ones(near).map(edge) {
            if best.gap > range {
                break;
            }
            self.offer(&mut best, corners, DVec3::new(-line.z, 0.0, line.x), tie);
            if is_box {
                self.offer(&mut best, corners, DVec3::new(0.0, line.z, -line.y), tie);
                self.offer(&mut best, corners, DVec3::new(line.y, -line.x, 0.0), tie);
            } else {
                self.offer(&mut best, corners, self.rim_to_line(start, line), tie);
            }
        }
        if best.gap > range {
            return Some((best, DVec3::ZERO));
        }
        (!best.is_tied && best.gap > -0.25 * size.min_element()).then_some(())?;
        let (closed, miss) = (best.normal * best.gap, MISS * size.element_sum());
        let on_edge = || ones(near).map(edge).find_map(|(start, line)| self.middle_within(start - closed, line, miss));
        let on_a = if is_over_face && best.normal == toward { lowest } else { on_edge()? };
        Some((best, on_a))
    }

    /// Half its size on each axis.
    #[inline(always)]
    fn size(&self) -> DVec3 {
        self.frame.half + DVec3::new(self.radius, 0.0, self.radius)
    }

    /// How far it reaches along a direction, times that direction's length.
    #[inline(always)]
    fn reach(&self, direction: DVec3) -> f64 {
        let round = if self.radius == 0.0 { 0.0 } else { self.radius * direction.xz().length() };
        self.frame.half.dot(direction.abs()) + round
    }

    /// The middle of the corner, edge or face that lies farthest in a unit direction.
    #[inline(always)]
    fn farthest(&self, direction: DVec3) -> DVec3 {
        let direction = DVec3::select(direction.abs().cmplt(DVec3::splat(LEVEL)), DVec3::ZERO, direction);
        let corner = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::ZERO, self.frame.half.copysign(direction));
        if self.radius == 0.0 { corner } else { corner + direction.with_y(0.0).normalize_or_zero() * self.radius }
    }

    /// Tries both ways along an axis of any length.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn offer(&self, best: &mut Best, [a, b, c]: &[DVec3; 3], axis: DVec3, tie: f64) {
        let along = DVec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
        let (ahead, behind, scale) = (along.min_element(), -along.max_element(), axis.length_recip());
        // An axis of no length gives NaN, which is no better than anything.
        let gap = (if ahead > behind { ahead } else { behind } - self.reach(axis)) * scale;
        if gap >= best.gap - tie {
            let normal = axis * scale.copysign(ahead - behind);
            if gap > best.gap + tie {
                *best = Best { gap, normal, is_tied: false };
            } else {
                best.is_tied |= normal.dot(best.normal) < 1.0 - LEVEL;
            }
        }
    }

    /// From a cylinder's rim toward a point that is beyond it, and otherwise from its axis.
    fn toward_corner(&self, corner: DVec3) -> DVec3 {
        let (distance, over) = (corner.xz().length(), corner.y.abs() - self.frame.half.y);
        let is_beyond = distance > self.radius && over > 0.0;
        corner.with_y(if is_beyond { (over * distance / (distance - self.radius)).copysign(corner.y) } else { 0.0 })
    }

    /// The normal of a cylinder's rim where that is nearest to an endless line. Seen along the line, the rim is an
    /// ellipse and the line a point. The nearest point's Lagrange multiplier is found by Newton's method, on a form of
    /// its equation that is almost linear.
    fn rim_to_line(&self, start: DVec3, line: DVec3) -> DVec3 {
        /// Keeps the ellipse from being flat, and the point off its long axis.
        const TINY: f64 = 1e-20;
        let line = line.normalize();
        let wide = DVec3::new(-line.z, 0.0, line.x) / line.xz().length();
        let narrow = wide.cross(line);
        let (x, y, minor) = (start.dot(wide), start.dot(narrow), line.y.abs() + TINY);
        let over = (y.abs() - self.frame.half.y * narrow.y.abs()) / self.radius + TINY;
        let (point, focus) = (DVec2::new(x.abs() / self.radius, over * minor), 1.0 - minor * minor);
        let mut multiplier = if over > 0.0 && point.x - focus > point.y { point.x - focus } else { point.y };
        let mut on_rim = DVec2::Y;
        for _ in 0..16 {
            let inverse = DVec2::new(multiplier + focus, multiplier).recip();
            on_rim = point * inverse;
            let squared = on_rim.length_squared();
            if (squared - 1.0).abs() < TIE || squared.is_nan() {
                break;
            }
            multiplier += (squared.sqrt() - 1.0) * squared / (on_rim * on_rim).dot(inverse);
        }
        wide * (on_rim.x * minor).copysign(x) + narrow * on_rim.y.copysign(y)
    }

    /// The middle of the part of a segment that is within `miss` of it.
    #[inline(always)]
    fn middle_within(&self, start: DVec3, line: DVec3, miss: f64) -> Option<DVec3> {
        let half = self.size() + miss;
        let (low, high) = ((-half - start) / line, (half - start) / line);
        let (mut enter, mut leave) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        if self.radius > 0.0 {
            let (from, way) = (start.xz(), line.xz());
            let speed = way.length_squared() + 1e-100;
            let nearest = -from.dot(way) / speed;
            let spare = half.x * half.x - (from + way * nearest).length_squared();
            let half_chord = (spare >= 0.0).then(|| (spare / speed).sqrt())?;
            (enter, leave) = (enter.max(nearest - half_chord), leave.min(nearest + half_chord));
        }
        (enter <= leave).then(|| start + line * (0.5 * (enter + leave)))
    }
}
