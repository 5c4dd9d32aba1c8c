//! A fast path for casting a ball or a capsule: straight through the trees, nearest first, and then among a few cells.
//!
//! The mover gathers all that is near a path, so that it can tell a seam from a surface. But a round shape finds a seam
//! only at a glancing angle, and any other first impact stands as it is.

use super::Found;
use crate::base::tolerance::Tolerance;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Impact, Slabs, impact_by, separation, separation_within};
use crate::mover::flush_with_face;
use crate::scene::{FixtureId, QueryFilter, Scene};
use crate::shape::PlacedShape;
use crate::spatial::Tree;
use crate::types::Filter;

/// The longest motion near the origin that rounds more finely than the tolerance.
const LONGEST: f32 = 64.0;

/// With more cells round its path, the mover is quicker, since it takes them a stretch at a time.
const MOST_CELLS: u64 = 256;

/// The cast needs the mover.
pub(super) struct Undecided;

impl<D: Dim> Scene<D> {
    pub(super) fn cast_round<'w>(
        &'w self,
        shape: &Convex<D>,
        at: D::Vector,
        direction: D::Vector,
        reach: f32,
        filter: &Filter<D>,
    ) -> Result<Option<Found<D>>, Undecided> {
        let (bounds, length) = (shape.bounds(), min(reach, max(LONGEST, at.max_abs())));
        let max_abs = at.max_abs() + bounds.max.max(-bounds.min).largest();
        let tolerance = Tolerance::new(self.settings.tolerance, max_abs, shape.radius);
        let (start, motion) = (bounds.moved(at).grown(tolerance.touch), direction * length);
        if shape.radius == 0.0 || filter.one_way {
            return Err(Undecided);
        }
        let (slabs, mut first) = (Slabs::new(&start, motion), None::<(Impact<D>, FixtureId, u32, Convex<D>)>);
        let mut meet = |id: FixtureId, placed: &PlacedShape<'w, D>, mut fraction: f32| {
            placed.parts_along(&start, motion, |index, part| {
                let rank = |impact: Impact<D>, id, index| (impact.deep, self.rank(id), index);
                // A little past the best, so that a tie does not depend on which was found first.
                let latest = first.map_or(f32::MAX, |first| 1.001 * first.0.deep + 1e-6);
                if part.bounds().overlaps(&start) && separation_within(shape, at, &part, 0.0).gap < -tolerance.slop {
                    fraction = -1.0;
                } else if let Some(found) = impact_by(shape, at, motion, &part, tolerance.slop, latest)
                    && first.is_none_or(|first| rank(found, id, index) < rank(first.0, first.1, first.2))
                {
                    (first, fraction) = (Some((found, id, index, part)), min(found.deep, fraction));
                }
                fraction
            });
            fraction
        };
        let along = |tree: &Tree<D>, fraction, visit: &mut dyn FnMut(u32) -> f32| {
            tree.nearest_first(|boxes| slabs.entries(boxes), fraction, visit);
        };
        let mut fraction = self.search_colliders(filter, 1.0, along, |collider, fraction| {
            match filter.accepts(self, &self.fixture(collider)) {
                true => meet(FixtureId::Collider(collider), &self.placed(collider), fraction),
                false => fraction,
            }
        });
        if !self.terrains.is_empty() && fraction >= 0.0 {
            let (region, wanted) = (start.swept(motion * fraction), QueryFilter::query(*filter));
            if self.excess_cells(&region, &wanted, MOST_CELLS).is_some() {
                return Err(Undecided);
            }
            self.parts_in(&region, &wanted, &mut |cell, placed| fraction = meet(cell.id, &placed, fraction));
        }
        // A negative fraction says that it starts inside something.
        let Some((Impact { flush, normal, .. }, id, part, obstacle)) = first.filter(|_| fraction >= 0.0) else {
            return if fraction >= 0.0 && length == reach { Ok(None) } else { Err(Undecided) };
        };
        // A buried edge's normal is within sqrt(2 touch / radius) of the surface's that hides it.
        let is_glancing = normal.dot(direction) * normal.dot(direction) * shape.radius <= 16.0 * tolerance.touch;
        if is_glancing && !obstacle.has_face(normal) {
            return Err(Undecided);
        }
        let mut position = at + motion * flush;
        if let Some(face) = obstacle.as_box().filter(|_| shape.is_aligned()) {
            position = flush_with_face(position, normal, &bounds, face, tolerance);
        }
        let (distance, point) =
            ((position - at).dot(direction).clamp(0.0, reach), separation(shape, position, &obstacle).point);
        Ok(Some(Found { id, part, distance, point, normal: -normal, inside: false }))
    }
}
