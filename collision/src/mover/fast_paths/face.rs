//! A ball or a capsule that stays over one face of one box, which is how most bodies meet a wall.

use super::{FastMove, FastPath, Held, Wall};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Impact, Plane, project};
use crate::mover::cast::flush_with_face;
use crate::mover::{Findings, Log, WallContact};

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
        let (&Self { from, delta, tolerance, .. }, shape) = (self, self.shape());
        ((wall.shape.radius == 0.0) & !wall.is_general & (shape.radius > tolerance.margin())).then_some(())?;
        let start = shape.separation_from_face(from, &wall.shape.core).filter(|start| start.gap > -tolerance.rest())?;
        let impact = shape.first_step(start, from, delta, &wall.shape, tolerance.slop).break_value()?;
        let plane = Plane { normal: start.normal, limit: 0.0 };
        // Its waypoint if it is stopped, and the depth of that or of the solver's push against the face.
        let (mut end, mut turn, mut met) = (from + delta, None, None);
        if let Some(Impact { flush, normal, .. }) = impact {
            let at = flush_with_face(from + delta * flush, normal, &self.bounds, &wall.bounds, tolerance);
            shape.separation_from_face(at, &wall.shape.core)?;
            let left = 1.0 - flush;
            let motion = project::<D>(delta * left, &[plane])?;
            end = at + if motion.within(ROUNDING * delta.max_abs()) { D::Vector::ZERO } else { motion };
            turn = Some((1.0 - left, at));
            met = Some(max(delta.dot(normal) - (at - from).dot(normal), 0.0));
        }

        let found = shape.separation_from_face(end, &wall.shape.core)?;
        let is_tested = wall.bounds.overlaps(&self.bounds.moved(end).grown(tolerance.touch));
        let mut contact = WallContact::touching(self.collider, wall.fixture, found);
        match held[..] {
            [] => {}
            [held] if held.fixture.id == wall.fixture.id && held.normal == start.normal => {
                if met.is_none_or(|depth| held.depth > depth) {
                    (contact.normal, met) = (held.normal, Some(held.depth));
                }
            }
            _ => return None,
        }
        if is_tested && found.gap <= tolerance.touch {
            (found.gap >= -tolerance.touch && found.normal == start.normal).then_some(())?;
            contact.depth = met.unwrap_or(contact.depth);
            findings.add_inline(self.scene, &contact, RecordFlags::RESOLVED.when(met.is_some()));
        } else if met.is_some() {
            return None;
        }
        if let Some(turn) = turn {
            log.waypoints.push(turn);
            log.blocked.push(plane);
        }
        let narrow_tests = u32::from(is_tested) + 2 * u32::from(turn.is_some());
        Some(FastMove { position: end, is_near: true, narrow_tests })
    }
}
