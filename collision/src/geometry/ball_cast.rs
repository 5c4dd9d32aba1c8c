//! When a ball that moves in a straight line meets a triangle, in closed form.

use glam::DVec3;

use super::segments::{Triangle, fraction};
use super::{Between, Impact};
use crate::base::{Dim, VectorOps, max};

/// The ball starts deep or only glances, or the triangle has no area.
pub(super) struct Declined;

/// As [`impact_by`](super::impact_by).
#[inline(never)]
pub(super) fn impact<D: Dim>(
    center: DVec3,
    radius: f32,
    motion: D::Vector,
    [a, b, c]: &[D::Vector; 3],
    skin: f32,
    latest: f32,
) -> Result<Option<Impact<D>>, Declined> {
    // A ball that is smaller by the skin touches just as this one has sunk in.
    let (radius, skin, motion) = (f64::from(radius - skin), f64::from(skin), motion.widen());
    let Triangle { corners: corners @ [a, b, c], normal: face, area } = Triangle::new([a, b, c], -center);
    if radius <= 0.0 || area <= 0.0 {
        return Err(Declined);
    }
    let normal = face * area.sqrt().recip().copysign(face.dot(a));
    let (gap, closing) = (normal.dot(a) - radius, normal.dot(motion));
    if gap > 0.0 && (gap - skin >= closing || gap > f64::from(latest) * closing) {
        return Ok(None);
    }
    let time = if gap > 0.0 { gap / closing } else { 0.0 };
    let across = (motion * time - a).cross(face);
    let (from_ab, from_ca) = (across.dot(b - a), across.dot(a - c));
    let is_over_face = (from_ab >= 0.0) & (from_ca >= 0.0) & (from_ab + from_ca <= area);
    let found = if is_over_face { Some((time, normal)) } else { meet_edges(corners, radius, motion) };
    let Some((deep, normal)) = found else { return Ok(None) };
    // From a glancing meeting, the way back to flush is too far from straight.
    let closing = normal.dot(motion);
    if deep <= 0.0 || closing * closing * radius <= 16.0 * skin * motion.length_squared() {
        return Err(Declined);
    }
    let flush = (deep - skin / closing) as f32;
    let normal = Between { gap: 0.0, normal, on_a: DVec3::ZERO }.rounded::<D>(0.0, 0.0).normal;
    Ok((flush < 1.0 && deep <= f64::from(latest)).then_some(Impact {
        flush: max(flush, 0.0),
        deep: deep as f32,
        normal,
    }))
}

/// When a ball at zero first touches an edge, and the normal. The time is negative if that lies behind it.
///
/// Seen along the motion, the ball is a still circle. Each point of an edge has a place in that view, and a time at
/// which it comes level with the ball's centre.
#[inline(always)]
fn meet_edges(corners: [DVec3; 3], radius: f64, motion: DVec3) -> Option<(f64, DVec3)> {
    let (squared, inverse) = (radius * radius, motion.length_squared().recip());
    let seen = corners.map(|corner| {
        let time = corner.dot(motion) * inverse;
        (corner - motion * time, time)
    });
    let mut first = (f64::INFINITY, DVec3::ZERO);
    for edge in 0..3 {
        let ((start, time), (end, end_time)) = (seen[edge], seen[(edge + 1) % 3]);
        let (line, duration) = (end - start, end_time - time);
        let (length, along) = (line.length_squared(), start.dot(line));
        // The square of half the chord that the edge's line cuts from the circle, times the square of its length.
        let chord = (squared - start.length_squared()) * length + along * along;
        if chord >= 0.0 {
            let lead = duration * (chord / (length * inverse + duration * duration)).sqrt();
            let share = fraction(-(along + lead) / length);
            let place = start + line * share;
            // NaN if the chord is past an end.
            let early = ((squared - place.length_squared()) * inverse).sqrt();
            if time + duration * share - early < first.0 {
                first = (time + duration * share - early, place + motion * early);
            }
        }
    }
    (first.0 < f64::INFINITY).then(|| (first.0, first.1 / radius))
}
