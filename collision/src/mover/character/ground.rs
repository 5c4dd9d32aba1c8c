//! What a character can stand on: a face within its slope limit, the edge of a step, or faces that together stop a fall.

use crate::base::tolerance::PARALLEL;
use crate::base::{Aabb, Dim, Vector, VectorOps, clamped, limits, max, min, tidy};
use crate::geometry::{Convex, Plane, Ray, RayHit, project, separation};
use crate::mover::slide::{MAX_PLANES, Reaction};
use crate::mover::{CastHit, Mover, Obstacle};
use crate::scene::{Fixture, FixtureId};
use crate::store::{CharacterSettings, SHEER};
use crate::types::Surface;

/// Where a character came to stand, and the ground's outward normal there.
#[derive(Clone, Copy)]
pub(super) struct Ground<D: Dim> {
    pub hit: CastHit<D>,
    pub normal: D::Vector,
}

/// How far to the side of a point some bounds lie, on the axis where that is farthest.
#[inline(always)]
pub(in crate::mover) fn lateral_gap<D: Dim>(point: D::Vector, bounds: &Aabb<D>, up: D::Vector) -> f32 {
    (point.max(bounds.min).min(bounds.max) - point).across(up).max_abs()
}

impl<'w, D: Dim> Mover<'w, D> {
    /// Goes down, sliding off what is no ground or is not `accepted`, until there is ground.
    pub(super) fn fall(
        &mut self,
        settings: &CharacterSettings<D>,
        at: D::Vector,
        distance: f32,
        wall: &mut Option<Surface<D>>,
        accepted: &dyn Fn(&Self, &CastHit<D>) -> bool,
    ) -> (D::Vector, Option<Ground<D>>) {
        let (up, mut ground) = (settings.up, None);
        let (mut steep, mut count) = ([Plane::<D>::default(); MAX_PLANES], 0);
        let end = self.slide_with(at, up * -distance, &mut |this, hit, _| {
            let mut normal = this.ground_normal(settings, hit);
            if normal.is_none() && count < MAX_PLANES {
                (steep[count].normal, count) = (hit.normal, count + 1);
                // What the faces take from a fall is the normal of the one surface that they make.
                let support = project(-up, &steep[..count]).and_then(|rest| (rest + up).unit());
                normal = support.filter(|&support| count > 1 && settings.is_ground(support));
            }
            ground = normal.filter(|_| accepted(this, hit)).map(|normal| Ground { hit: *hit, normal });
            if ground.is_some() {
                this.block(-up, 0.0);
                return Reaction::Stop;
            }
            *wall = Some(this.surface(hit));
            Reaction::Slide(hit.normal)
        });
        (end, ground)
    }

    /// The ground straight below, within a distance or within touch.
    pub(super) fn probe(&mut self, settings: &CharacterSettings<D>, at: D::Vector, distance: f32) -> Option<Ground<D>> {
        let hit = self.cast(at, settings.up * -(distance + self.tolerance.touch))?;
        self.ground_normal(settings, &hit).map(|normal| Ground { hit, normal }).or_else(|| {
            let reach = self.tolerance.margin();
            self.trial(|this| this.fall(settings, hit.position, reach, &mut None, &|_, _| true)).1
        })
    }

    /// A round foot on the edge of a step meets it at a steep angle, as any foot does a kerb. What counts is the top.
    #[inline]
    pub(super) fn ground_normal(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> Option<D::Vector> {
        if settings.is_ground(-hit.normal) {
            return Some(-hit.normal);
        }
        if -hit.normal.dot(settings.up) <= SHEER {
            return None;
        }
        // The floor that lies behind a steep sheet is not its top, and a sharp foot meets a top only at its edge.
        let met = self.obstacles[hit.obstacle].convex;
        if met.sheet_normal().is_none_or(|face| face.dot(hit.normal).abs() < PARALLEL)
            && let Some((top, height)) = self.top_and_height(settings, hit).filter(|top| settings.is_ground(top.0))
            && (height <= self.tolerance.margin() || self.parts[hit.part].convex.radius > 0.0)
            && (self.is_on_step(settings, hit) || self.has_ground_before(settings, hit))
        {
            return Some(top);
        }
        self.kerb_top(settings, hit, &met)
    }

    /// Whether a round foot has met an edge that is low enough to step onto.
    pub(super) fn is_on_step(&self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> bool {
        -hit.normal.dot(settings.up) > SHEER
            && self.height_over_feet(settings, hit.position, hit.point) <= settings.step_height + self.tolerance.touch
    }

    /// A pointed foot meets a ramp with its own flank if it is on a join. This is the ramp's normal then.
    pub(super) fn ramp_at(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        met: &Obstacle<D>,
    ) -> Option<D::Vector> {
        let top = self.top_at(settings, hit).filter(|&top| settings.is_ground(top))?;
        self.is_behind(&self.parts[hit.part], hit.position, met, -top).then_some(top)
    }

    /// The normal of the surface just beyond the point of a hit.
    pub(super) fn top_at(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> Option<D::Vector> {
        self.top_and_height(settings, hit).map(|(normal, _)| normal)
    }

    /// The same, and how far that surface's plane passes over the point.
    fn top_and_height(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> Option<(D::Vector, f32)> {
        let Some(inward) = hit.inward(settings.up) else { return Some((-hit.normal, 0.0)) };
        let (up, nudge) = (settings.up, self.nudge());
        let offset = (inward + up * 3.0) * nudge;
        let RayHit { distance, normal } =
            self.look(hit, Ray { from: hit.point + offset, direction: -up }, 6.0 * nudge)?;
        Some((normal?, (offset - up * distance).dot(normal?)))
    }

    /// Whether the edge that was hit is that of a step: there is ground in front of it, within a step or a snap.
    pub(super) fn has_ground_before(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> bool {
        let (outward, nudge) = (-hit.inward(settings.up).unwrap_or_default(), self.nudge());
        let depth = max(settings.step_height, settings.snap) + 3.0 * nudge;
        let ray = Ray { from: hit.point + (outward + settings.up) * nudge, direction: -settings.up };
        self.look(hit, ray, depth).and_then(|below| below.normal).is_some_and(|normal| settings.is_ground(normal))
    }

    /// Far enough from an edge to be clear of it.
    pub(super) fn nudge(&self) -> f32 {
        max(2.0 * self.tolerance.margin(), 0.01 * self.min_extent)
    }

    /// Where a ray first meets something that stops the part that was hit, and that it is not passing through.
    #[inline(never)]
    pub(super) fn look(&mut self, hit: &CastHit<D>, ray: Ray<D>, reach: f32) -> Option<RayHit<D>> {
        let reach = min(reach, 4.0 * self.size);
        let path = self.cover_beside(hit, Aabb::point(ray.from).swept(ray.direction * reach));
        let part = &self.parts[hit.part];
        let in_reach = self.obstacles.iter().filter(|each| {
            each.bounds.overlaps(&path)
                && self.blocks(part, each)
                && !self.is_passing(part, hit.position, each, self.band())
        });
        in_reach
            .filter_map(|each| ray.cast(&each.convex, reach))
            .reduce(|a, b| if b.distance < a.distance { b } else { a })
    }

    /// Gathers for a region near a hit, and still for the character there. Gives the region, with room to touch.
    pub(super) fn cover_beside(&mut self, hit: &CastHit<D>, region: Aabb<D>) -> Aabb<D> {
        let region = region.grown(self.tolerance.touch);
        if !self.covered.contains(&region) {
            self.cover(&self.region(hit.position, D::Vector::ZERO).union(region));
        }
        region
    }

    pub(super) fn height_over_feet(&self, settings: &CharacterSettings<D>, at: D::Vector, point: D::Vector) -> f32 {
        let below = self.parts.iter().map(|part| part.convex.gap_along(at, &Convex::point(point), -settings.up));
        -below.fold(f32::INFINITY, min)
    }

    pub(super) fn ground_surface(&mut self, settings: &CharacterSettings<D>, ground: &Ground<D>) -> Surface<D> {
        let Fixture { id, conveys, .. } = self.fixture_under_middle(settings, ground);
        let mut velocity = self.velocity_of(id, ground.hit.position);
        if conveys {
            velocity = tidy(clamped(velocity + self.scene.surface_velocity(id, ground.normal), limits::SPEED));
        }
        Surface { target: self.scene.target(id), normal: tidy(ground.normal), velocity }
    }

    /// Of the fixtures that make up the ground, the one that is nearest to being under the character's middle.
    pub(super) fn fixture_under_middle(&self, settings: &CharacterSettings<D>, ground: &Ground<D>) -> Fixture<D> {
        let CastHit { position: at, normal, fixture, .. } = ground.hit;
        // A collider's parts are listed together, so this says that it is the only thing near, as a level's mesh is.
        let ends = [self.obstacles.first(), self.obstacles.last()];
        if matches!(fixture.id, FixtureId::Collider(_)) && ends.iter().flatten().all(|end| end.fixture.id == fixture.id)
        {
            return fixture;
        }
        let (part, touch) = (&self.parts[ground.hit.part], self.tolerance.touch);
        let (reach, mut best) = (part.bounds.moved(at).grown(touch), (f32::INFINITY, fixture));
        for each in self.obstacles.iter().filter(|each| each.bounds.overlaps(&reach)) {
            let gap = lateral_gap(reach.center(), &each.bounds, settings.up);
            let holds = || {
                self.blocks(part, each)
                    && part.gap_along(at, each, normal).abs() <= touch
                    && separation(&part.convex, at, &each.convex).gap <= touch
                    && self.is_solid_from(part, at, at, each, normal)
            };
            if gap < best.0 && (each.fixture.id == fixture.id || holds()) {
                best = (gap, each.fixture);
            }
        }
        best.1
    }
}
