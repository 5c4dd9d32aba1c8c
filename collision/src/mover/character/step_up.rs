//! Stepping up: a cast up, a cast on, and a fall.
//!
//! A step's height is measured from where the character touches its ground, not from its lowest point. On stairs that
//! are narrower than a round foot, that is the edge of the step before.

use super::{MAX_LEAN, Pass};
use crate::base::tolerance::PARALLEL;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::geometry::separation;
use crate::mover::{CastHit, Mover};
use crate::store::{CharacterSettings, SHEER};

/// The most times that it rises a little higher, over the next thing in its way.
const MAX_RISES: usize = 8;
/// A wall is at the side of a step if its normal has more than this along the step's edge.
const BESIDE: f32 = 0.5;

/// The way up and on, before the fall.
#[derive(Clone, Copy)]
struct Stride<D: Dim> {
    raised: D::Vector,
    ahead: D::Vector,
    /// The fraction of the motion that it took.
    used: f32,
    is_under_ceiling: bool,
    /// A wall that it went along.
    beside: Option<CastHit<D>>,
}

impl<D: Dim> Mover<'_, D> {
    /// Goes over what stopped a horizontal motion. Gives where it lands, and the fraction of the motion used.
    pub(super) fn step_up(
        &mut self,
        pass: &mut Pass<D>,
        blocked: &CastHit<D>,
        motion: D::Vector,
    ) -> Option<(D::Vector, f32)> {
        let settings = pass.settings;
        let (at, up, touch, step) = (blocked.position, settings.up, self.tolerance.touch, settings.step_height);
        let (way, height) = (motion.unit().filter(|_| step > 0.0)?, self.clearance(up, at, blocked));
        if height > step + touch && self.is_wall(blocked, up * step) {
            return None;
        }
        // A box stands on its lowest point, so onto another it needs to know nothing of its ground.
        let is_plain = height <= step + touch
            && settings.axis.is_some()
            && [&self.parts[blocked.part].convex, &self.obstacles[blocked.obstacle].convex]
                .iter()
                .all(|convex| convex.as_box().is_some());
        if self.is_short(motion) {
            let below = if is_plain { self.tolerance.margin() } else { min(step, self.size) };
            self.cover(
                &self
                    .region(at, motion)
                    .grown(self.tolerance.margin())
                    .swept(up * min(step, self.size))
                    .swept(up * -below),
            );
        }
        let ground = if is_plain { None } else { self.probe(settings, at, step) };
        let sunk = ground
            .filter(|ground| -ground.hit.normal.dot(up) > SHEER)
            .map_or(0.0, |ground| min(self.height_over_feet(settings, at, ground.hit.point), self.min_extent));
        // However slowly it walks, it must get far enough onto the step to stand there.
        let length = max(motion.length(), self.tolerance.margin());
        let inward = blocked.inward(up).unwrap_or(way);
        let Stride { raised, ahead, used, is_under_ceiling, beside } =
            self.up_and_on(settings, at, way * length, inward, height, step + sunk)?;

        let slope = ground.and_then(|ground| Some((ground.hit.point, self.top_at(settings, &ground.hit)?)));
        let is_a_step = |this: &Self, hit: &CastHit<D>| {
            let over_slope = |(base, normal): (D::Vector, D::Vector)| {
                settings.is_ground(normal) && (hit.point - base).dot(normal) <= (step + touch) * normal.dot(up)
            };
            // A round foot can mount an edge by degrees, but not if a ceiling keeps it from the top.
            let fits = !is_under_ceiling
                || settings.is_ground(-hit.normal)
                || this.height_over_feet(settings, raised, hit.point) <= touch;
            fits && (this.height_over_feet(settings, at, hit.point) - sunk <= step + touch
                || slope.is_some_and(over_slope))
        };
        let drop = (raised - at).dot(up) + touch;
        let landed = match self.cast(ahead, up * -drop) {
            None => ahead - up * (raised - at).dot(up),
            Some(hit) if self.ground_normal(settings, &hit).is_some() && is_a_step(self, &hit) => hit.position,
            // It would only slide back down the face that stopped it.
            Some(hit)
                if hit.normal.dot(blocked.normal) >= PARALLEL && (hit.position - at).dot(hit.normal).abs() <= touch =>
            {
                return None;
            }
            // It has reached too far, and slides back to the last step that it can take.
            Some(hit) => {
                let (end, step) =
                    self.trial(|this| this.fall(settings, hit.position, 4.0 * drop, &mut None, &is_a_step));
                step.filter(|_| (end - at).dot(up) > touch && (end - at).dot(way) > 0.0)?.hit.position
            }
        };
        ((landed - at).dot(inward) > 2.0 * touch && (landed - raised).across(up).length() <= length + touch)
            .then_some(())?;
        if let Some((wall, normal)) = beside.and_then(|wall| Some((wall, wall.inward(up)?))) {
            pass.wall = Some(self.surface(&wall));
            self.press(&wall, motion, normal);
            self.block(normal, 0.0);
            self.log_hit(&wall);
        }
        self.log.waypoints.extend([raised, raised + (landed - raised).across(up), landed].map(|point| (0.0, point)));
        // It went aside from a leaning wall by enough for the whole rise, and may have landed lower.
        let back = Some((at - raised).across(up)).filter(|back| !back.within(touch));
        let landed = back.map_or(landed, |back| self.cast(landed, back).map_or(landed + back, |hit| hit.position));
        Some((landed, if used * length >= length - touch { 1.0 } else { used }))
    }

    /// Whether the obstacle that was hit is just as much in the way from higher up.
    fn is_wall(&self, hit: &CastHit<D>, rise: D::Vector) -> bool {
        let found = separation(&self.parts[hit.part].convex, hit.position + rise, &self.obstacles[hit.obstacle].convex);
        found.gap <= self.tolerance.touch && found.normal.dot(hit.normal) >= PARALLEL
    }

    /// How far the character must rise from `at` to be above what its latest cast hit.
    fn clearance(&self, up: D::Vector, at: D::Vector, hit: &CastHit<D>) -> f32 {
        -self.parts[hit.part].gap_along(at, &self.obstacles[hit.obstacle], -up)
    }

    /// Rises no higher than it must, so that it fits under a low lintel, and goes forward.
    fn up_and_on(
        &mut self,
        settings: &CharacterSettings<D>,
        at: D::Vector,
        mut forward: D::Vector,
        inward: D::Vector,
        mut height: f32,
        highest: f32,
    ) -> Option<Stride<D>> {
        let (up, touch, mut best, mut beside) = (settings.up, self.tolerance.touch, None, None);
        for _ in 0..MAX_RISES {
            let (raised, is_under_ceiling) = self.rise(at, up, max(min(height, highest), 0.0), inward);
            let stride = Stride { raised, ahead: raised + forward, used: 1.0, is_under_ceiling, beside };
            let Some(hit) = self.cast(raised, forward) else { return Some(stride) };
            if hit.fraction * forward.dot(inward) > 2.0 * touch {
                best = Some(Stride { ahead: hit.position, used: hit.fraction, ..stride });
            }
            let more = self.clearance(up, raised, &hit);
            if height + more > highest + touch
                && !settings.is_ground(-hit.normal)
                && let Some(normal) = way_past(&hit, up, inward).and(hit.inward(up))
            {
                forward -= normal * ((1.0 - hit.fraction) * forward.dot(normal));
                beside = Some(hit);
                continue;
            }
            if is_under_ceiling
                || height >= highest
                || more <= touch
                || (best.is_some() && height + more > highest + touch)
            {
                break;
            }
            height += more;
        }
        best
    }

    /// Goes up by a height, and aside from a wall that leans over. Gives the end, and whether a ceiling cut it short.
    fn rise(&mut self, mut at: D::Vector, up: D::Vector, height: f32, inward: D::Vector) -> (D::Vector, bool) {
        let mut motion = up * height;
        for _ in 0..MAX_RISES {
            let Some(hit) = self.cast(at, motion) else { return (at + motion, false) };
            (at, motion) = (hit.position, motion * (1.0 - hit.fraction));
            let Some(aside) = way_past(&hit, up, inward) else { break };
            motion -= aside * (motion.dot(hit.normal) / aside.dot(hit.normal));
        }
        (at, true)
    }
}

/// If a hit is on a wall at the side of a step, the direction toward it along the step's edge.
fn way_past<D: Dim>(hit: &CastHit<D>, up: D::Vector, inward: D::Vector) -> Option<D::Vector> {
    let aside = hit.normal.across(up).across(inward);
    aside.unit().filter(|_| aside.length() > BESIDE && hit.normal.dot(up) < MAX_LEAN)
}
