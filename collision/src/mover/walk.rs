//! One move of a character: along up, then level, then down to the ground.

use super::footing::{Descent, Footing};
use super::{Move, Mover, Stop};
use crate::base::{Dim, Vector, VectorOps, max};
use crate::geometry::{Plane, project};
use crate::store::CharacterSettings;
use crate::types::{CharacterState, Surface, Target};

/// The most surfaces that one level move turns at, or steps onto.
const TURNS: usize = 12;

pub(crate) struct Walk<'s, 'w, D: Dim> {
    pub around: &'s mut Mover<'w, D>,
    pub gait: &'s CharacterSettings<D>,
    pub state: &'s mut CharacterState<D>,
    /// The walls that moved in this step, and the step's length. Both are empty for a move between steps.
    pub moves: &'s [Move<D>],
    pub dt: f32,
}

impl<D: Dim> Walk<'_, '_, D> {
    /// Gives where the move ends, and leaves the new state.
    pub fn run(&mut self, from: D::Vector, delta: D::Vector) -> D::Vector {
        let (was_grounded, was_dropping, up) = (self.state.grounded(), self.state.dropping, self.gait.up);
        (self.state.wall, self.state.ceiling, self.around.dropping) = (None, None, was_dropping);
        let (rise, rises) = (delta.dot(up), self.gait.rises(delta));
        let level = self.gait.level_part(delta);
        let (mut at, mut footing) = match rise {
            _ if rises => (self.ascend(from, up * rise), None),
            ..0.0 => self.descend(from, -rise, Descent::Fall),
            _ => (from, None),
        };
        self.around.notes.trail.push((0.0, at));
        let (mut stood, mut climbed) = (!rises && (footing.is_some() || was_grounded), 0.0);
        if let Some(level) = level {
            stood = stood || (!rises && rise == 0.0 && self.probe(at, 0.0).is_some());
            if !self.gait.edge_guard && self.around.is_open(at, level) {
                at += level;
                footing = footing.filter(|footing| self.around.is_squarely_on(at, &footing.stop));
            } else {
                let guarded = self.gait.edge_guard && !rises && self.is_supported(at);
                (at, climbed) =
                    if guarded { self.cross_guarded(at, level, stood) } else { self.cross(at, level, stood) };
                footing = None;
            }
        }
        if footing.is_none() && !rises {
            // Snapping would pull it down through a crate, which is no wall.
            let snap =
                if stood && self.gait.snap > 0.0 && !self.is_dynamic(self.state.ground) { self.gait.snap } else { 0.0 };
            footing = self.probe(at, snap + climbed);
            at = footing.map_or(at, |footing| footing.stop.position);
        }
        self.stand_on(footing.as_ref());
        self.state.dropping = was_dropping && footing.is_none() && self.is_on_one_way(at);
        at
    }

    /// Judges the ground again, after something else has moved the character.
    pub fn reground(&mut self, at: D::Vector) {
        self.around.dropping = self.state.dropping;
        let footing = self.probe(at, 0.0);
        self.stand_on(footing.as_ref());
    }

    /// Whether it stands on something among the present pieces.
    pub fn stands(&mut self, at: D::Vector) -> bool {
        self.probe(at, 0.0).is_some()
    }

    #[inline]
    fn stand_on(&mut self, footing: Option<&Footing<D>>) {
        self.state.ground = footing.map(|footing| self.surface(&footing.stop, footing.normal));
    }

    #[inline]
    pub(super) fn surface(&self, stop: &Stop<D>, normal: D::Vector) -> Surface<D> {
        let id = stop.fixture.id;
        let velocity = self.around.velocity_of(id, stop.position, self.moves, self.dt);
        Surface { target: self.around.scene.target(id), normal: crate::base::tidy(normal), velocity }
    }

    fn is_dynamic(&self, ground: Option<Surface<D>>) -> bool {
        matches!(ground, Some(Surface { target: Target::Collider(side), .. }) if self.around.scene.motion(side.body).is_ok_and(|motion| motion.is_dynamic()))
    }

    fn is_on_one_way(&mut self, at: D::Vector) -> bool {
        self.around.dropping = false;
        self.probe(at, 0.0).is_some_and(|footing| footing.stop.fixture.one_way.is_some())
    }

    fn ascend(&mut self, at: D::Vector, motion: D::Vector) -> D::Vector {
        let Some(stop) = self.around.sweep(at, motion) else { return at + motion };
        self.state.ceiling = Some(self.surface(&stop, -stop.normal));
        self.around.slide(at, motion)
    }

    /// A level motion as two at right angles: x and then z, where y is up.
    fn halves(&self, level: D::Vector) -> [D::Vector; 2] {
        let flattest = D::Vector::axis((-self.gait.up.abs()).largest_axis());
        let way = flattest.across(self.gait.up).unit().unwrap_or(flattest);
        if D::N == 2 { [level, D::Vector::ZERO] } else { [way * level.dot(way), level.across(way)] }
    }

    /// Moves level. Gives where it ends, and the height that ramps gave it.
    fn cross(&mut self, at: D::Vector, level: D::Vector, stood: bool) -> (D::Vector, f32) {
        if D::N == 2 || !self.is_box_among_boxes(at, level) {
            return self.stride(at, level, stood);
        }
        let [first, second] = self.halves(level);
        let middle = self.stride(at, first, stood).0;
        self.around.notes.trail.push((0.0, middle));
        self.stride(middle, second, stood)
    }

    fn is_box_among_boxes(&mut self, at: D::Vector, level: D::Vector) -> bool {
        if self.gait.axis.is_none() || self.around.limbs.iter().any(|limb| limb.convex.as_box().is_none()) {
            return false;
        }
        let mut boxes = true;
        self.around.legs(at, level, &mut |around, leg| {
            let region = around.region(leg.from, leg.motion);
            boxes &= around.pieces.iter().all(|piece| {
                piece.convex.as_box().is_some() || !(piece.fixture.solid && piece.bounds.overlaps(&region))
            });
            // What lies beyond the first things in the way may never be reached.
            if around.pieces.is_empty() {
                std::ops::ControlFlow::Continue(())
            } else {
                std::ops::ControlFlow::Break(())
            }
        });
        boxes
    }

    /// Moves level in one direction: up ramps at full level speed, onto steps, and along walls.
    fn stride(&mut self, mut at: D::Vector, wish: D::Vector, stood: bool) -> (D::Vector, f32) {
        let up = self.gait.up;
        let (mut walls, mut wall_count) = ([Plane::<D>::default(); TURNS], 0);
        let (mut left, mut ramp, mut climbed) = (1.0, None, 0.0);
        for _ in 0..TURNS {
            let level = project(wish * left, &walls[..wall_count]).unwrap_or_default();
            if level.max_abs() <= 1e-6 * wish.max_abs() {
                break;
            }
            let motion = ramp.map_or(level, |normal| lifted(level, normal, up));
            let stop = self.around.sweep(at, motion);
            climbed += max((motion - level).dot(up), 0.0) * stop.map_or(1.0, |stop| stop.fraction);
            let Some(stop) = stop else { return (at + motion, climbed) };
            (at, left) = (stop.position, left * (1.0 - stop.fraction));
            self.around.notes.trail.push((0.0, at));
            let (normal, rest) = (-stop.normal, level * (1.0 - stop.fraction));
            if self.gait.is_ground(normal) && ramp != Some(normal) {
                self.around.meet(&stop, 0.0);
                ramp = Some(normal);
            } else if let Some((landed, used)) = stood.then(|| self.step_up(&stop, rest)).flatten() {
                (at, left, ramp) = (landed, left * (1.0 - used), None);
            } else {
                // Only a face's level part turns the character, so a steep one gives no height. Under a ceiling,
                // it is the ramp that has become a wall. In the air, there is room to slide down under an overhang.
                let overhang = (!stood && ramp.is_none() && normal.dot(up) < -1e-3).then_some(normal);
                let level_part =
                    |normal: D::Vector| Some(normal.across(up)).filter(|part| part.dot(rest) < 0.0)?.unit();
                let wall = overhang.or_else(|| level_part(normal)).or_else(|| level_part(ramp?));
                let Some(wall) = wall.or_else(|| (-rest).unit()) else { break };
                self.around.meet(&stop, 0.0);
                self.around.block(-wall);
                self.state.wall = Some(self.surface(&stop, normal));
                walls[wall_count].normal = -wall;
                wall_count += 1;
            }
        }
        (at, climbed)
    }

    fn is_supported(&mut self, at: D::Vector) -> bool {
        self.probe(at, max(self.gait.step_height, self.gait.snap)).is_some()
    }

    /// Moves level as far as there is ground to come down on, sliding along an edge as along a wall.
    fn cross_guarded(&mut self, mut at: D::Vector, level: D::Vector, stood: bool) -> (D::Vector, f32) {
        if self.is_safe(at, level, stood) {
            return self.cross(at, level, stood);
        }
        let mut climbed = 0.0;
        for half in self.halves(level) {
            let mut safe = 1.0;
            if !self.is_safe(at, half, stood) {
                safe = (1..=12).map(|halvings| 1.0 / (1 << halvings) as f32).fold(0.0, |safe, more| {
                    if self.is_safe(at, half * (safe + more), stood) { safe + more } else { safe }
                });
                half.unit().into_iter().for_each(|way| self.around.block(way));
            }
            let (end, height) = self.cross(at, half * safe, stood);
            (at, climbed) = (end, climbed + height);
        }
        (at, climbed)
    }

    /// Tries a move and takes it back. It must end a little short of the edge, so that rounding cannot tip it over.
    fn is_safe(&mut self, at: D::Vector, level: D::Vector, stood: bool) -> bool {
        let Some(way) = level.unit() else { return true };
        let (state, mets) = (*self.state, std::mem::take(&mut self.around.notes.mets));
        let (blocked, trail) = (self.around.notes.blocked.len(), self.around.notes.trail.len());
        self.around.notes.mets = std::mem::take(&mut self.around.notes.trial_mets);
        let (end, climbed) = self.cross(at, level + way * (4.0 * self.around.tolerance(at)), stood);
        let notes = &mut self.around.notes;
        notes.mets.clear();
        notes.trial_mets = std::mem::replace(&mut notes.mets, mets);
        notes.blocked.truncate(blocked);
        notes.trail.truncate(trail);
        *self.state = state;
        self.probe(end, max(self.gait.step_height, self.gait.snap) + climbed).is_some()
    }
}

/// A level motion raised to lie in a ramp. It keeps its level speed, unless that would more than double its length.
fn lifted<V: Vector>(level: V, normal: V, up: V) -> V {
    let motion = level + up * max(-level.dot(normal) / up.dot(normal), 0.0);
    motion * crate::base::min(2.0 * level.max_abs() / motion.max_abs(), 1.0)
}
