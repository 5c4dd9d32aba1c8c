//! When a shape that moves in a straight line meets another.
//!
//! The gap is a convex function of time, so Newton's steps from the start never pass the first meeting. A step may take
//! the gap along any direction, so against a triangle the first takes it along the normal, which is cheap to find.

use std::ops::{ControlFlow, Range};

use glam::DVec3;

use super::segments::Triangle;
use super::{Convex, Core, Rounded, Separation, ball_cast, separation_within};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Vector, VectorOps, inlined, max, min};

/// The share of the skin at which a shape counts as having sunk in by all of it.
const SUNK: f32 = 0.9;

/// A motion near the smallest float would take longer than this to sink in.
const NEVER: f32 = 1e30;

/// A meeting that stops a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact<D: Dim> {
    /// The fraction of the motion at which the shapes are flush.
    pub flush: f32,
    /// The fraction at which they would overlap by the skin. It may be above 1.
    pub deep: f32,
    /// From the mover toward the obstacle.
    pub normal: D::Vector,
}

/// Where `mover`, starting at `from`, is stopped by `obstacle`.
///
/// Only a motion that would sink in by `skin` is stopped. That is what lets a shape slide along a surface, and over
/// the joins in it. A shape that starts deeper than that is stopped only from going deeper still.
#[inline(always)]
pub(crate) fn impact<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    obstacle: &Convex<D>,
    skin: f32,
) -> Option<Impact<D>> {
    impact_by(mover, from, motion, obstacle, skin, NEVER)
}

/// The same, but it may give up on one that is `deep` only after a fraction of the motion.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn impact_by<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    obstacle: &Convex<D>,
    skin: f32,
    latest: f32,
) -> Option<Impact<D>> {
    match (mover.as_box(), obstacle.as_box()) {
        (Some(a), Some(b)) => box_impact(a, motion, &b.moved(-from), skin),
        _ if mover.is_aligned() && obstacle.is_aligned() => rounded_impact(mover, from, motion, obstacle, skin),
        _ => unaligned_impact(mover, from, motion, obstacle, skin, min(latest, NEVER)),
    }
}

/// As [`impact`] where one of the two is not along the axes and the obstacle is no simplex, given their separation at
/// any position of the mover.
#[inline(always)]
pub(crate) fn impact_given<D: Dim>(
    separation: impl Fn(D::Vector) -> Separation<D> + Copy,
    from: D::Vector,
    motion: D::Vector,
    skin: f32,
) -> Option<Impact<D>> {
    close_in(separation, |_, _| false, from, motion, 0.0..NEVER, skin)
}

#[inline(always)]
fn unaligned_impact<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    obstacle: &Convex<D>,
    skin: f32,
    latest: f32,
) -> Option<Impact<D>> {
    if let (Core::Aligned(core), Core::Simplex(corners), 3) = (&mover.core, &obstacle.core, D::N)
        && core.min == core.max
        && let center = core.min.widen() + from.widen()
        && let Ok(found) = ball_cast::impact(center, mover.radius + obstacle.radius, motion, corners, skin, latest)
    {
        return found;
    }
    general_impact(mover, from, motion, obstacle, skin, latest)
}

#[inline(never)]
fn rounded_impact<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    obstacle: &Convex<D>,
    skin: f32,
) -> Option<Impact<D>> {
    mover.as_rounded()?.impact_by(from, motion, &obstacle.as_rounded()?, skin, f32::INFINITY)
}

fn general_impact<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    obstacle: &Convex<D>,
    skin: f32,
    latest: f32,
) -> Option<Impact<D>> {
    let (triangle, mut start) = (triangle_of(obstacle), 0.0);
    if let Some(triangle) = &triangle {
        let (gap, closing) = approach_to_plane(mover, from, motion, triangle, obstacle.radius);
        let is_sliding = closing <= motion.max_abs() * ROUNDING && gap - closing > -skin;
        if gap > -SUNK * skin && (closing <= 0.0 || gap >= closing || is_sliding) {
            return None;
        }
        start = if gap > -SUNK * skin && gap + skin <= closing { (gap + skin) / closing } else { 0.0 };
    }
    // A capsule against a level is the commonest cast, so its closed form is chosen just once.
    let (segment, range) = (mover.as_segment(DVec3::ZERO).filter(|_| D::N == 3), motion.length());
    let separation = |shift: D::Vector| {
        if let (Some(segment), Some(triangle)) = (&segment, &triangle)
            && let Some(found) = segment.moved(shift.widen()).to_triangle(triangle, f64::INFINITY)
        {
            return found.rounded(mover.radius, obstacle.radius);
        }
        separation_within(mover, shift, obstacle, range)
    };
    close_in(separation, |_, _| false, from, motion, start..latest, skin)
}

/// The core, if it is a triangle with an area, or in 2D a segment with a length.
#[inline(always)]
fn triangle_of<D: Dim>(shape: &Convex<D>) -> Option<Triangle> {
    let Core::Simplex([a, b, c]) = &shape.core else { return None };
    // Adding -0 changes nothing, so it costs nothing.
    Some(Triangle::new([a, b, c], DVec3::splat(-0.0))).filter(|triangle| triangle.area > 0.0)
}

/// A mover's gap from the plane of a triangle with a radius, and how much of that a motion closes.
#[inline(always)]
fn approach_to_plane<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    triangle: &Triangle,
    radius: f32,
) -> (f32, f32) {
    let &Triangle { corners: [corner, ..], normal, area } = triangle;
    let ((low, high), plane, scale) = (mover.span(normal), (corner - from.widen()).dot(normal), area.sqrt().recip());
    let (gap, side) = if plane - high > low - plane { (plane - high, scale) } else { (low - plane, -scale) };
    ((gap * scale - f64::from(mover.radius + radius)) as f32, (motion.widen().dot(normal) * side) as f32)
}

impl<D: Dim> Rounded<D> {
    /// As [`impact_by`].
    #[inline(always)]
    pub fn impact_by(
        &self,
        from: D::Vector,
        motion: D::Vector,
        obstacle: &Self,
        skin: f32,
        latest: f32,
    ) -> Option<Impact<D>> {
        if self.radius + obstacle.radius == 0.0 {
            return box_impact(&self.core, motion, &obstacle.core.moved(-from), skin);
        }
        match self.first_step(self.separation(from, obstacle), from, motion, obstacle, skin) {
            ControlFlow::Break(impact) => impact,
            ControlFlow::Continue(time) if time > latest => None,
            ControlFlow::Continue(time) => self.impact_from(time, from, motion, obstacle, skin),
        }
    }

    /// One step from how the two stand settles most casts: those that leave, fall short or meet a face.
    #[inline(always)]
    pub fn first_step(
        &self,
        start: Separation<D>,
        from: D::Vector,
        motion: D::Vector,
        obstacle: &Self,
        skin: f32,
    ) -> ControlFlow<Option<Impact<D>>, f32> {
        let holds = inlined(
            #[inline(always)]
            |normal, time: f32| self.is_over_face(from + motion * time, obstacle, normal),
        );
        newton_step(start, holds, motion, 0.0, skin)
    }

    #[inline(never)]
    fn impact_from(
        &self,
        time: f32,
        from: D::Vector,
        motion: D::Vector,
        obstacle: &Self,
        skin: f32,
    ) -> Option<Impact<D>> {
        close_in(
            #[inline(always)]
            |shift| self.separation(shift, obstacle),
            |normal, shift| self.is_over_face(shift, obstacle, normal),
            from,
            motion,
            time..NEVER,
            skin,
        )
    }

    #[inline(always)]
    fn is_over_face(&self, shift: D::Vector, obstacle: &Self, normal: D::Vector) -> bool {
        let core = obstacle.core.moved(-shift);
        let gaps = (core.min - self.core.max).max(self.core.min - core.max);
        D::Vector::all(|i| (normal[i].abs() == 1.0) | ((normal[i] == 0.0) & (gaps[i] <= 0.0)))
    }
}

#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn box_impact<D: Dim>(a: &Aabb<D>, motion: D::Vector, b: &Aabb<D>, skin: f32) -> Option<Impact<D>> {
    let (ahead, behind) = (b.min - a.max, a.min - b.max);
    let gaps = ahead.max(behind);
    if !D::Vector::all(|i| (motion[i] != 0.0) | (gaps[i] < -skin)) {
        return None;
    }
    if gaps.largest() < -skin {
        let normal = super::aligned(a, 0.0, b, 0.0, || 1.0).normal;
        return (normal.dot(motion) > 0.0).then_some(Impact { flush: 0.0, deep: 0.0, normal });
    }
    let (mut deep, mut leave, mut flush, mut normal) = (f32::NEG_INFINITY, f32::INFINITY, 0.0, D::Vector::ZERO);
    for i in (0..D::N).filter(|&i| motion[i] != 0.0) {
        let (near, far) = if motion[i] > 0.0 { (ahead[i], behind[i]) } else { (behind[i], ahead[i]) };
        let speed = motion[i].abs();
        if (near + skin) / speed > deep {
            (deep, flush, normal) = ((near + skin) / speed, near / speed, D::Vector::axis(i) * motion[i].signum());
        }
        leave = min(leave, (-far - skin) / speed);
    }
    (deep >= 0.0 && deep < leave && flush < 1.0).then_some(Impact { flush: max(flush, 0.0), deep, normal })
}

/// A separation at a moment of a motion. The motion is kept apart from `from`, which would round it.
#[inline(always)]
fn separation_at<D: Dim>(
    separation: impl Fn(D::Vector) -> Separation<D>,
    from: D::Vector,
    travelled: D::Vector,
) -> Separation<D> {
    let shift = from + travelled;
    let lost = travelled - (shift - from);
    let found = separation(shift);
    Separation { gap: found.gap - lost.dot(found.normal), ..found }
}

/// Finds an impact, given the separation at any position of the mover, and the times between which to look. Where a
/// normal is known to hold as far as a position, the step to there is the last.
#[inline(always)]
fn close_in<D: Dim>(
    separation: impl Fn(D::Vector) -> Separation<D> + Copy,
    holds: impl Fn(D::Vector, D::Vector) -> bool,
    from: D::Vector,
    motion: D::Vector,
    Range { start: mut time, end: latest }: Range<f32>,
    skin: f32,
) -> Option<Impact<D>> {
    for attempt in 0..32 {
        if time > latest {
            return None;
        }
        let is_last = |normal, time| holds(normal, from + motion * time) || attempt == 31;
        match newton_step(separation_at(separation, from, motion * time), is_last, motion, time, skin) {
            ControlFlow::Break(impact) => return impact,
            ControlFlow::Continue(next) => time = next,
        }
    }
    None
}

/// Gives the answer or the next time to try, from the separation at a time.
#[inline(always)]
fn newton_step<D: Dim>(
    Separation { gap, normal, .. }: Separation<D>,
    is_last: impl Fn(D::Vector, f32) -> bool,
    motion: D::Vector,
    time: f32,
    skin: f32,
) -> ControlFlow<Option<Impact<D>>, f32> {
    let closing = normal.dot(motion);
    if closing <= 0.0 || (closing <= motion.max_abs() * ROUNDING && gap - closing > -skin) {
        return ControlFlow::Break(None);
    }
    let (flush, deep) = (time + gap / closing, time + (gap + skin) / closing);
    if flush >= 1.0 || deep > NEVER {
        ControlFlow::Break(None)
    } else if gap <= -SUNK * skin || deep <= time || is_last(normal, deep) {
        ControlFlow::Break(Some(Impact { flush: max(flush, 0.0), deep: max(deep, 0.0), normal }))
    } else {
        ControlFlow::Continue(deep)
    }
}

/// The first fraction of a motion at which two shapes are within `tolerance`, and how they stand then.
pub(crate) fn first_touch<D: Dim>(
    mover: &Convex<D>,
    from: D::Vector,
    motion: D::Vector,
    other: &Convex<D>,
    tolerance: f32,
) -> Option<(f32, Separation<D>)> {
    let approach = triangle_of(other).map(|triangle| approach_to_plane(mover, from, motion, &triangle, other.radius));
    if approach.is_some_and(|(gap, closing)| gap - max(closing, 0.0) > tolerance) {
        return None;
    }
    let (mut time, range) = (0.0, motion.length() + tolerance);
    for _ in 0..48 {
        let found = separation_at(|shift| separation_within(mover, shift, other, range), from, motion * time);
        if found.gap <= tolerance {
            // Boxes that are corner to corner meet by a face all the same.
            let axis = found.normal.abs().largest_axis();
            let face = D::Vector::axis(axis) * found.normal[axis].signum();
            let are_boxes = mover.as_box().is_some() && other.as_box().is_some();
            return Some((time, if are_boxes { Separation { normal: face, ..found } } else { found }));
        }
        let closing = found.normal.dot(motion);
        if closing <= 0.0 || time + (found.gap - tolerance) / closing > 1.0 {
            return None;
        }
        let next = min(time + (found.gap - tolerance * 0.5) / closing, 1.0);
        if next <= time {
            return Some((time, found));
        }
        time = next;
    }
    None
}
