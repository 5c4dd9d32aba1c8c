//! The edge guard: the edge of a drop is found by bisection, and is then a plane like any wall.

use super::ground::Ground;
use super::{Pass, across_crease};
use crate::base::tolerance::PARALLEL;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::geometry::{Plane, project};
use crate::mover::{CastHit, Mover};
use crate::store::CharacterSettings;

const MAX_EDGES: usize = 3;
const HALVINGS: u32 = 12;
/// A round foot may roll this far over the edge of a drop, as a cosine: 20 degrees, which lowers it by 6% of its
/// radius and lets it cross a crack.
pub(super) const MAX_ROLL: f32 = 0.94;

impl<D: Dim> Mover<'_, D> {
    /// The horizontal pass, as far as there is ground to come down on.
    pub(super) fn guarded_pass(&mut self, pass: &mut Pass<D>, at: D::Vector, level: D::Vector) -> D::Vector {
        let Some(ground) = self.ground_after(pass.settings, at, at) else {
            return self.horizontal_pass(pass, at, level);
        };
        let ([contacts, _, waypoints], before) = (self.mark(), (pass.wall, self.log.pressed));
        let end = self.along_edges(pass, at, level, ground);
        // On uneven ground an edge is no plane, and following it can lead over it or backward.
        let is_backward = (end - at).dot(level) < -self.tolerance.margin() * level.length();
        if is_backward || self.ground_after(pass.settings, at, end).is_none() {
            self.rewind([contacts, self.log.blocked.len(), waypoints]);
            (pass.wall, self.log.pressed) = before;
            return at;
        }
        end
    }

    /// The ground under the end of a move, unless it is too far down.
    fn ground_after(&mut self, settings: &CharacterSettings<D>, from: D::Vector, end: D::Vector) -> Option<Ground<D>> {
        self.probe(settings, end, depth(settings) + max((end - from).dot(settings.up), 0.0))
    }

    fn along_edges(
        &mut self,
        pass: &mut Pass<D>,
        mut at: D::Vector,
        level: D::Vector,
        mut ground: Ground<D>,
    ) -> D::Vector {
        // One that has already rolled too far is only kept from falling.
        let may_roll = self.has_rolled_off(pass.settings, &ground);
        // It keeps a margin from an edge that it follows, and not only from one that it meets.
        let outward = level.unit().unwrap_or_default() * self.tolerance.margin();
        let (mut edges, mut rest) = ([Plane::<D>::default(); MAX_EDGES], level);
        for count in 0..MAX_EDGES {
            if self.landing(*pass, at, rest + outward, may_roll).is_some() {
                return self.horizontal_pass(pass, at, rest);
            }
            let mut safe = 0.0;
            for more in (1..=HALVINGS).map(|halvings| 1.0 / (1 << halvings) as f32) {
                if let Some(found) = self.landing(*pass, at, rest * (safe + more) + outward, may_roll) {
                    (safe, ground) = (safe + more, found);
                }
            }
            at = self.horizontal_pass(pass, at, rest * safe);
            rest = rest * (1.0 - safe);
            let Some(normal) = self.edge_normal(pass.settings, &ground.hit, rest) else { break };
            self.block(normal, 0.0);
            // It draws back a little, so that rounding cannot stop it from following the edge.
            edges[count] = Plane { normal, limit: -self.tolerance.margin() };
            rest = project(rest, &edges[..=count]).unwrap_or_default();
            if rest.max_abs() <= 2.0 * self.tolerance.margin() {
                break;
            }
        }
        at
    }

    /// The ground that a move would end over, if that is safe even a little farther on.
    fn landing(&mut self, mut pass: Pass<D>, at: D::Vector, level: D::Vector, may_roll: bool) -> Option<Ground<D>> {
        let (settings, farther) = (pass.settings, level.unit().unwrap_or_default() * self.tolerance.margin());
        let end = self.trial(|this| this.horizontal_pass(&mut pass, at, level + farther));
        let ground = self.ground_after(settings, at, end)?;
        (may_roll || !self.has_rolled_off(settings, &ground)).then_some(ground)
    }

    fn has_rolled_off(&mut self, settings: &CharacterSettings<D>, Ground { hit, .. }: &Ground<D>) -> bool {
        let is_level = -hit.normal.dot(settings.up) >= MAX_ROLL;
        let leans = |this: &mut Self| this.top_at(settings, hit).is_some_and(|top| -top.dot(hit.normal) < MAX_ROLL);
        (!settings.is_ground(-hit.normal) || (!is_level && leans(self)))
            && !self.has_ground_before(settings, hit)
            && !self.is_over_foot(settings, hit)
            && self.side_of_stairs(settings, hit).is_none()
    }

    /// If a round foot is on the open corner of a step, and no farther out than it may roll on a tread: the way out.
    fn side_of_stairs(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>) -> Option<D::Vector> {
        let lean = hit.normal.across(settings.up);
        let inward = lean.unit().filter(|_| D::N == 3 && self.parts[hit.part].convex.radius > 0.0)?;
        let sine = (1.0 - MAX_ROLL * MAX_ROLL).sqrt() / lean.length();
        let cosine = Some(1.0 - sine * sine).filter(|&squared| squared > 0.0)?.sqrt();
        let side = D::Vector::narrow(inward.widen().cross(settings.up.widen()));
        [side, -side].into_iter().find_map(|side| {
            let front = CastHit { normal: inward * cosine + side * sine, ..*hit };
            self.has_ground_before(settings, &front).then(|| side * cosine - inward * sine)
        })
    }

    /// The way out over an edge. A round foot leans that way, and a sharp one may from a little beyond it. Any other
    /// is lowered there, and cast back.
    fn edge_normal(&mut self, settings: &CharacterSettings<D>, hit: &CastHit<D>, over: D::Vector) -> Option<D::Vector> {
        let (up, on_edge, way) = (settings.up, hit.position, over.unit()?);
        let top = self.top_at(settings, hit).unwrap_or(-hit.normal);
        let outward = |toward| across_crease(top, toward, up).unit().filter(|normal| normal.dot(way) > 0.0);
        if !self.has_ground_before(settings, hit)
            && let Some(side) = self.side_of_stairs(settings, hit).filter(|side| side.dot(way) > 0.0)
        {
            return Some(side);
        }
        let (nudge, is_round) = (self.nudge(), self.parts[hit.part].convex.radius > 0.0);
        let beyond = if is_round { None } else { self.cast(on_edge + (way + up * 3.0) * nudge, up * (-8.0 * nudge)) };
        let lean = beyond.map_or(hit.normal, |beyond| beyond.normal);
        if let Some(normal) = outward(lean).filter(|_| -top.dot(lean) < PARALLEL) {
            return Some(normal);
        }
        let out = min(over.length(), self.min_extent) + 2.0 * self.tolerance.margin();
        let side = self.cast(on_edge + (way - up) * out, way * (-2.0 * out));
        Some(side.and_then(|hit| outward(hit.normal)).unwrap_or(way))
    }
}

/// A drop of at most this is no edge.
fn depth<D: Dim>(settings: &CharacterSettings<D>) -> f32 {
    max(settings.step_height, settings.snap)
}
