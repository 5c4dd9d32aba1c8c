//! A kerb is a step with a slanted or rounded side. That side is too steep to be ground, and too wide to cross in one
//! move, so a character stands on it as a round foot stands on an edge.
//!
//! Rays look for its foot and its top at doubling distances, so they find any tread that is as wide as the side.

use crate::base::tolerance::PARALLEL;
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Ray, RayHit};
use crate::mover::{CastHit, Mover};
use crate::store::{CharacterSettings, SHEER};

/// In step heights.
const DISTANCES: [f32; 6] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0];

/// What a move has learnt of the steep faces round it.
#[derive(Clone, Copy)]
pub(in crate::mover) enum Kerbs<V> {
    Unknown,
    /// This face has no top within a step.
    NotOn {
        point: V,
        normal: V,
    },
    /// One has. The character may stand on it, so no other search may answer for it.
    Met,
}

impl<D: Dim> Mover<'_, D> {
    /// If a steep hit on an obstacle is on a kerb, the normal of its top.
    #[inline(never)]
    pub(super) fn kerb_top(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        met: &Convex<D>,
    ) -> Option<D::Vector> {
        let (up, step, inward) = (settings.up, self.kerb_height(settings), hit.inward(settings.up)?);
        // Most steep faces go on upward or end at a wall, and a move meets the same one several times.
        let is_known = matches!(self.kerbs, Kerbs::NotOn { point, normal }
            if (point - hit.point).within(step) && self.is_on_face(hit, point, normal));
        let above = || Ray { from: hit.point + up * step, direction: inward }.cast(met, 2.0 * step)?.normal;
        if step == 0.0 || is_known || above().is_some_and(|face| -face.dot(hit.normal) >= PARALLEL) {
            return None;
        } else if self.face_beyond(settings, hit, inward, step + self.tolerance.touch).is_none() {
            if !matches!(self.kerbs, Kerbs::Met) {
                self.kerbs = Kerbs::NotOn { point: hit.point, normal: -hit.normal };
            }
            return None;
        }
        self.kerbs = Kerbs::Met;
        let overtop = -met.gap_along(D::Vector::ZERO, &Convex::point(hit.point), up);
        [Self::height_over_ground, Self::height_over_wedge].into_iter().find_map(|height_over_foot| {
            let rise = step + self.tolerance.touch - max(height_over_foot(self, settings, hit, inward)?, 0.0);
            let beyond = (rise > 0.0).then(|| self.face_beyond(settings, hit, inward, rise))??;
            // The flank of a leaning post has a crest too, but no level one.
            let has_crest = || overtop <= rise || meet_level(settings, -hit.normal, beyond);
            if settings.is_ground(beyond) { Some(beyond) } else { has_crest().then_some(up) }
        })
    }

    /// The normal of the first face past a hit that is ground or faces away, unless the way rises too far before that.
    fn face_beyond(
        &mut self,
        settings: &CharacterSettings<D>,
        hit: &CastHit<D>,
        inward: D::Vector,
        rise: f32,
    ) -> Option<D::Vector> {
        let (up, step, nudge) = (settings.up, self.kerb_height(settings), self.nudge());
        let (from, reach) = (hit.point + up * rise, 2.0 * step);
        self.cover_beside(hit, Aabb::point(from).swept(inward * reach).swept(up * -(rise + nudge)));
        let room = self.look(hit, Ray { from, direction: inward }, reach).map_or(reach, |met| met.distance - nudge);
        let far = Ray { from: from + inward * Some(room).filter(|&room| room > 0.0)?, direction: -up };
        if let Some(RayHit { distance, normal: Some(normal) }) = self.look(hit, far, rise + nudge)
            && self.is_on_face(hit, far.from - up * distance, normal)
        {
            return None;
        }
        for distance in DISTANCES.map(|share| min(share * step, room)) {
            let below = self.look(hit, Ray { from: from + inward * distance, direction: -up }, rise + nudge);
            let Some(RayHit { normal, .. }) = below else {
                // It has ended or fallen away, so its back is seen from there.
                let back = self.look(hit, Ray { from: hit.point + inward * distance, direction: -inward }, distance);
                return back.map_or(Some(hit.normal), |back| back.normal);
            };
            if normal.is_none_or(|normal| settings.is_ground(normal) || normal.dot(inward) > SHEER) {
                return normal;
            } else if distance >= room {
                break;
            }
        }
        None
    }

    /// Whether the face that was hit comes down to ground within a step.
    pub(super) fn is_over_foot(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> bool {
        let height = hit.inward(settings.up).and_then(|inward| self.height_over_ground(settings, hit, inward));
        height.is_some_and(|height| height <= self.kerb_height(settings) + self.tolerance.touch)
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
                let under_hit = depth - gradient * distance;
                let at_face = under_hit / (1.0 - gradient * run_of(-hit.normal, up, inward));
                return Some(min(max(at_face, min(depth, under_hit)), max(depth, under_hit)));
            } else if below.distance > step + nudge {
                break;
            }
        }
        None
    }

    /// How far a hit is above where the character would be wedged between its face and another, as in a ditch.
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
        let other = across.normal.filter(|&other| meet_level(settings, -hit.normal, other))?;
        let narrowing = run_of(-hit.normal, up, inward) + run_of(other, up, -inward);
        (narrowing > 0.0).then(|| (across.distance - width) / narrowing - nudge)
    }

    /// Whether a point of a surface with an outward normal is in the plane that was hit.
    fn is_on_face(&self, hit: &CastHit<D>, point: D::Vector, normal: D::Vector) -> bool {
        -normal.dot(hit.normal) >= PARALLEL && (point - hit.point).dot(normal).abs() <= self.nudge()
    }

    fn kerb_height(&self, settings: &CharacterSettings<D>) -> f32 {
        min(settings.step_height, self.size)
    }
}

/// Whether the line where two faces meet is level enough to be ground. The two sides of a sheet have none, and count.
fn meet_level<D: Dim>(settings: &CharacterSettings<D>, front: D::Vector, back: D::Vector) -> bool {
    let (up, across) = (settings.up, Some(back.across(front)).filter(|across| !across.within(SHEER)));
    let top = |across: D::Vector| (front * front.dot(up) + across * across.dot(up)).unit();
    across.and_then(|across| top(across.unit()?)).is_none_or(|top| settings.is_ground(top))
}

/// How far inward a face goes as it rises by one.
#[inline(always)]
fn run_of<V: Vector>(normal: V, up: V, inward: V) -> f32 {
    -normal.dot(up) / normal.dot(inward)
}
