//! What a ray passes when its filter asks: the open sides of one-way things, and whatever it only touches.

use crate::base::tolerance::{FRONT, ROUNDING};
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Core, Ray, RayHit, separation};
use crate::scene::{Fixture, Scene};
use crate::shape::{PartHit, PlacedShape};
use crate::types::Filter;

impl<D: Dim> Scene<D> {
    /// A ray's first hit on a fixture that it does not pass. `entry` is the hit on a whole cell, if that is known.
    #[inline(never)]
    pub(super) fn first_unpassed(
        &self,
        ray: &Ray<D>,
        reach: f32,
        filter: &Filter<D>,
        fixture: &Fixture<D>,
        placed: &PlacedShape<D>,
        entry: Option<RayHit<D>>,
    ) -> Option<PartHit<D>> {
        let facing = fixture.one_way.filter(|_| filter.one_way);
        let (mut best, length) = (None, max(reach, f32::MIN_POSITIVE) * (1.0 + ROUNDING));
        placed.parts_along(&Aabb::point(ray.from), ray.direction * length, |index, part| {
            if let Some(hit) = entry.or_else(|| ray.cast(&part, reach))
                && facing.is_none_or(|facing| hit.normal.is_some_and(|normal| normal.dot(facing) > FRONT))
                && !(filter.skip_touching && self.only_touches(ray, filter, &part, hit))
            {
                best = Some(PartHit::new(hit, index).or_earlier(best));
            }
            best.map_or(1.0, |best| best.distance / length * (1.0 + ROUNDING))
        });
        best
    }

    fn only_touches(&self, ray: &Ray<D>, filter: &Filter<D>, part: &Convex<D>, hit: RayHit<D>) -> bool {
        let (point, end) = (ray.at(hit.distance), min(filter.max_distance, f32::MAX));
        let tolerance = self.settings.tolerance_at(max(point.max_abs(), ray.from.max_abs()));
        let closing = hit.normal.map_or(1.0, |normal| normal.dot(ray.direction).abs());
        if hit.normal.is_some() && (end - hit.distance) * closing <= tolerance {
            return true;
        } else if part.sheet_normal().is_some() {
            // A surface has no inside. It is crossed, unless the ray starts on it.
            return hit.distance * closing <= tolerance;
        }
        let across = part.bounds().size().length();
        let [first, last] = [max(hit.distance - across, 0.0), min(hit.distance + across, end)].map(|to| ray.at(to));
        let found = separation(&Convex::sharp(Core::Simplex([first, last, last])), D::Vector::ZERO, part);
        // Along the join of two solids it touches each, and yet is inside. So there must be room on some side of it.
        let axes = (0..2 * D::N).map(|way| D::Vector::axis(way / 2) * [1.0, -1.0][way % 2]);
        let sides = axes.filter_map(|axis| axis.across(ray.direction).unit());
        let mut ways = sides.chain([-found.normal]).chain(hit.normal.is_none().then_some(ray.direction));
        found.gap > -tolerance && ways.any(|way| self.is_clear(point + way * (4.0 * tolerance), filter))
    }

    fn is_clear(&self, point: D::Vector, filter: &Filter<D>) -> bool {
        let (probe, mut is_clear) = (PlacedShape::Convex(Convex::point(D::Vector::ZERO)), true);
        self.each_touch(&probe, point, *filter, &mut |_, _, _| is_clear = false);
        is_clear
    }
}
