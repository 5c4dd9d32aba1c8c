//! A kerb is a step with a slanted or rounded side. That side is too steep to be ground, and too wide to cross in one
//! move, so a character stands on it as a round foot stands on an edge.
//!
//! Rays look for its foot and its top at doubling distances, so they find any tread that is as wide as the side.

use crate::base::tolerance::PARALLEL;
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::Ray;
use crate::mover::{CastHit, Mover};
use crate::store::{CharacterSettings, SHEER};

/// In step heights.
const DISTANCES: [f32; 6] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0];

impl<D: Dim> Mover<'_, D> {
    /// Whether a steep face goes on for a whole step height above a hit.
    pub(super) fn is_too_tall(&self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> bool {
        let (step, inward) = (self.kerb_height(settings), hit.normal.across(settings.up).unit().unwrap_or_default());
        let ray = Ray { from: hit.point + settings.up * step, direction: inward };
        let met = || ray.cast(&self.obstacles[hit.obstacle].convex, 2.0 * step)?.normal;
        step == 0.0 || met().is_some_and(|normal| -normal.dot(hit.normal) >= PARALLEL)
    }

    /// If a steep hit is on a kerb, the normal of its top.
    #[inline(never)]
    pub(super) fn kerb_top(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> Option<D::Vector> {
        let inward = hit.normal.across(settings.up).unit()?;
        [Self::height_over_ground, Self::height_over_wedge].into_iter().find_map(|height_over_foot| {
            let height = height_over_foot(self, settings, hit, inward)?;
            let rise = self.kerb_height(settings) + self.tolerance.touch - max(height, 0.0);
            (rise > 0.0).then(|| self.top_within(settings, hit, inward, rise))?
        })
    }

    /// The normal where a face levels out or has its crest, if that is at most `rise` above a hit.
    fn top_within(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        inward: D::Vector,
        rise: f32,
    ) -> Option<D::Vector> {
        let (up, step, nudge) = (settings.up, self.kerb_height(settings), self.nudge());
        let (from, reach) = (hit.point + up * rise, 2.0 * step);
        let beyond = Aabb::point(from).swept(inward * reach).swept(up * -(rise + nudge));
        self.cover_beside(hit, beyond);
        let room = self.look(hit, Ray { from, direction: inward }, reach).map_or(reach, |met| met.distance - nudge);
        for distance in DISTANCES.map(|share| min(share * step, max(room, 0.0))) {
            let below = self.look(hit, Ray { from: from + inward * distance, direction: -up }, rise + nudge);
            // Past a crest, the surface faces away or has fallen out of reach.
            let normal = below.map_or(Some(inward), |below| below.normal)?;
            if settings.is_ground(normal) {
                return Some(normal);
            } else if normal.dot(inward) > SHEER && distance > 0.0 {
                return Some(up);
            } else if distance >= room {
                break;
            }
        }
        None
    }

    /// How far a hit is above where its face meets ground, if that is within a step.
    fn height_over_ground(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        inward: D::Vector,
    ) -> Option<f32> {
        let (up, step, nudge) = (settings.up, self.kerb_height(settings), self.nudge());
        for distance in DISTANCES.map(|share| share * step) {
            let from = hit.point + up * nudge - inward * distance;
            let below = self.look(hit, Ray { from, direction: -up }, step + distance + nudge)?;
            if let Some(normal) = below.normal.filter(|&normal| settings.is_ground(normal)) {
                // The ground may slope, so it is followed back to the plane of the face.
                let (depth, gradient) = (below.distance - nudge, -normal.dot(inward) / normal.dot(up));
                return Some((depth - gradient * distance) / (1.0 - gradient * run_of(-hit.normal, up, inward)));
            } else if below.distance > step + nudge {
                break;
            }
        }
        None
    }

    /// How far a hit is above where the character would be wedged between its face and one across from it, as in a ditch.
    fn height_over_wedge(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        inward: D::Vector,
    ) -> Option<f32> {
        let (up, nudge) = (settings.up, self.nudge());
        let width = 2.0 * (hit.point - hit.position - self.bounds.center()).dot(inward);
        let ray = Ray { from: hit.point + up * nudge, direction: -inward };
        let across = self.look(hit, ray, max(width, 0.0) + 2.0 * self.kerb_height(settings))?;
        let narrowing = run_of(-hit.normal, up, inward) + run_of(across.normal?, up, -inward);
        (narrowing > 0.0).then(|| (across.distance - width) / narrowing - nudge)
    }

    fn kerb_height(&self, settings: &CharacterSettings<D>) -> f32 {
        min(settings.step_height, self.size)
    }
}

/// How far inward a face goes as it rises by one.
#[inline(always)]
fn run_of<V: Vector>(normal: V, up: V, inward: V) -> f32 {
    -normal.dot(up) / normal.dot(inward)
}
