//! A ball, a capsule or a corner that stays over one face of one box, which is how most bodies meet a wall.

use super::{FastMove, FastPath, Held, Wall};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, inlined, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Impact, Plane, Separation, project};
use crate::mover::cast::flush_with_face;
use crate::mover::{Findings, Log, WallContact};

/// The face that a body starts over.
struct Face<'a, D: Dim> {
    wall: &'a Wall<'a, D>,
    normal: D::Vector,
    /// The fraction of the move at which it stops the body, and where.
    stop: Option<(f32, D::Vector)>,
}

impl<D: Dim> FastPath<'_, D> {
    /// The slide among walls with its loops taken out. It changes nothing if it gives up.
    #[inline(always)]
    pub(super) fn along_face(
        &self,
        wall: &Wall<D>,
        held: &Held<D>,
        log: &mut Log<D>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        if self.is_general(wall) {
            return self.corner_along_face(wall, held, log, findings);
        }
        let (&Self { from, delta, tolerance, .. }, shape) = (self, self.shape());
        ((wall.shape.radius == 0.0) & (shape.radius > tolerance.margin())).then_some(())?;
        let over_face = inlined(
            #[inline(always)]
            |at| shape.separation_from_face(at, &wall.shape.core),
        );
        let start = over_face(from).filter(|start| start.gap > -tolerance.rest())?;
        let impact = shape.first_step(start, from, delta, &wall.shape, tolerance.slop).break_value()?;
        let stop = impact.map(
            #[inline(always)]
            |Impact { flush, normal, .. }| {
                (flush, flush_with_face(from + delta * flush, normal, &self.bounds, &wall.bounds, tolerance))
            },
        );
        self.end_over_face(Face { wall, normal: start.normal, stop }, over_face, held, log, findings)
    }

    #[inline(never)]
    fn corner_along_face(
        &self,
        wall: &Wall<D>,
        held: &Held<D>,
        log: &mut Log<D>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        let (&Self { from, delta, .. }, normal) = (self, wall.corner_at_start()?.normal);
        let impact = self.general_impact(from, delta, wall);
        impact.is_none_or(|impact| impact.normal == normal).then_some(())?;
        let stop = impact.map(|Impact { flush, .. }| (flush, from + delta * flush));
        let over_face = inlined(
            #[inline(always)]
            |at| wall.by_corner(at),
        );
        self.end_over_face(Face { wall, normal, stop }, over_face, held, log, findings)
    }

    /// `over_face` gives the separation at a position, unless the body has left the face there.
    #[inline(always)]
    fn end_over_face(
        &self,
        Face { wall, normal, stop }: Face<D>,
        over_face: impl Fn(D::Vector) -> Option<Separation<D>>,
        held: &Held<D>,
        log: &mut Log<D>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        let &Self { from, delta, tolerance, .. } = self;
        let plane = Plane { normal, limit: 0.0 };
        // Its waypoint if it is stopped, and the depth of that or of the solver's push against the face.
        let (mut end, mut turn, mut met) = (from + delta, None, None);
        if let Some((flush, at)) = stop {
            over_face(at)?;
            let left = 1.0 - flush;
            let motion = project::<D>(delta * left, &[plane])?;
            end = at + if motion.within(ROUNDING * delta.max_abs()) { D::Vector::ZERO } else { motion };
            turn = Some((1.0 - left, at));
            met = Some(max(delta.dot(normal) - (at - from).dot(normal), 0.0));
        }

        let found = over_face(end)?;
        let is_tested = wall.bounds.overlaps(&self.bounds.moved(end).grown(tolerance.touch));
        let mut contact = WallContact::touching(self.collider, wall.fixture, found);
        match held[..] {
            [] => {}
            [held] if held.fixture.id == wall.fixture.id && held.normal == normal => {
                if met.is_none_or(|depth| held.depth > depth) {
                    (contact.normal, met) = (held.normal, Some(held.depth));
                }
            }
            _ => return None,
        }
        if is_tested && found.gap <= tolerance.touch {
            (found.gap > -tolerance.slop && found.normal == normal).then_some(())?;
            contact.depth = met.unwrap_or(contact.depth);
            findings.add_inline(self.scene, &contact, RecordFlags::RESOLVED.when(met.is_some()));
        } else if met.is_some() {
            return None;
        }
        if let Some(turn) = turn {
            log.waypoints.push(turn);
            log.blocked.push(plane);
            log.last_met = Some(wall.fixture.id);
        }
        let narrow_tests = u32::from(is_tested) + 2 * u32::from(turn.is_some());
        Some(FastMove { position: end, is_near: true, narrow_tests })
    }
}
