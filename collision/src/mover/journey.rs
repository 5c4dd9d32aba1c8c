//! One body's move among the walls, from start to end.

use super::{Move, Mover, Trapped, Walk};
use crate::base::{Dim, Pose, Vector, VectorOps, clamped, limits, max, min, within_world};
use crate::store::{CharacterSettings, NONE};
use crate::types::CharacterState;

pub(crate) struct Journey<'a, D: Dim> {
    pub from: Pose<D>,
    pub delta: D::Vector,
    /// The rotation at the end.
    pub rotation: D::Rotation,
    /// The walls that moved in this step.
    pub moves: &'a [Move<D>],
    pub dt: f32,
}

pub(crate) struct Arrival<D: Dim> {
    pub pose: Pose<D>,
    pub buried: bool,
}

impl<D: Dim> Journey<'_, D> {
    /// The surroundings must have taken the body, and are left with its limbs as they end.
    pub fn travel(
        &self,
        around: &mut Mover<D>,
        mut character: Option<(&CharacterSettings<D>, &mut CharacterState<D>)>,
    ) -> Arrival<D> {
        let (mut at, mut pushed, mut shortfall) = (self.from.position, D::Vector::ZERO, 0.0);
        let arrive = |at, buried| Arrival {
            pose: Pose { position: clamped(at, limits::COORDINATE), rotation: self.rotation },
            buried,
        };
        if around.limbs.is_empty() {
            character.into_iter().for_each(|(_, state)| *state = CharacterState::default());
            return arrive(at + self.delta, false);
        }
        if !self.moves.is_empty() {
            let (carried, ridden) =
                character.as_ref().map_or((at, NONE), |(gait, state)| self.ride(around, gait, state));
            at = carried;
            around.each_moving_wall(self.moves, carried, &mut |around, wall| {
                if wall.body != ridden {
                    let (end, missing) = around.shove(wall, at);
                    (at, shortfall) = (end, shortfall + missing);
                }
            });
            pushed = at - carried;
        }
        // Gather in one go what the move will most likely need.
        if around.is_short(self.delta) {
            let snap = character.as_ref().map_or(D::Vector::ZERO, |(gait, _)| gait.up * -min(gait.snap, around.size));
            around.cover(&around.region(at, self.delta).swept(snap).grown(2.0 * around.tolerance(at)));
        }

        let turn = (self.rotation != self.from.rotation)
            .then(|| Move::new(NONE, self.from, Pose { rotation: self.rotation, ..self.from }));
        let parts = turn.map_or(1, |turn| turn.parts(around.bounds.reach(), around.min_extent));
        let mut delta = self.delta;
        for part in 1..parts + 1 {
            if let Some(turn) = turn {
                around.turn(turn.pose_at(part as f32 / parts as f32).rotation);
            }
            // A body that a wall is crushing may squeeze out nearby, and never jumps to the wall's far side.
            let squeezed = shortfall > around.tolerance(at);
            let freed = around.free(at, if squeezed { 4.0 * shortfall } else { f32::INFINITY });
            if freed == Err(Trapped::Buried) && !squeezed {
                around.turn(self.rotation);
                character
                    .into_iter()
                    .for_each(|(_, state)| *state = CharacterState { crushed: true, ..CharacterState::default() });
                return arrive(at, true);
            }
            (at, pushed) = (at + freed.unwrap_or_default(), pushed + freed.unwrap_or_default());
            // A push the way that it was going anyway is part of its motion, not on top of it.
            if let Some(way) = pushed.unit().filter(|_| part == 1) {
                delta -= way * min(max(delta.dot(way), 0.0), pushed.length());
            }
            let motion = if parts > 1 { delta / parts as f32 } else { delta };
            at = match &mut character {
                None => around.slide(at, motion),
                Some((gait, state)) => {
                    state.crushed = freed.is_err();
                    Walk { around, gait, state, moves: self.moves, dt: self.dt }.run(at, motion)
                }
            };
        }
        if (character.is_some() || parts > 1) && !around.scene.swept.is_empty() {
            time_by_length(self.from.position, &mut around.notes.trail, at);
        }
        arrive(at, false)
    }

    /// Carries a character along with the wall that it stands on. Gives where it ends, and that wall's body.
    fn ride(&self, around: &mut Mover<D>, gait: &CharacterSettings<D>, state: &CharacterState<D>) -> (D::Vector, u32) {
        let at = self.from.position;
        around.dropping = state.dropping;
        let scene = around.scene;
        let mut ridden =
            state.ground.and_then(|ground| Move::of(self.moves, scene.body_slot(ground.target.body()?).ok()?)).copied();
        // One that has only just been put down does not know its ground yet.
        if state.ground.is_none() && !gait.rises(self.delta) {
            around.each_moving_wall(self.moves, at, &mut |around, wall| {
                let region = around.region(at, D::Vector::ZERO).grown(around.tolerance(at));
                let stands = |around: &mut Mover<D>| {
                    Walk { around, gait, state: &mut CharacterState::default(), moves: &[], dt: 0.0 }.stands(at)
                };
                if ridden.is_none() && around.with_only(wall.body, wall.from, &region, stands) {
                    ridden = Some(*wall);
                }
            });
        }
        let Some(wall) = ridden else { return (at, NONE) };
        let feet = at + around.bounds.center() - gait.up * (0.5 * around.bounds.size().dot(gait.up.abs()));
        let carry = within_world(at, wall.carry(feet));
        let end = around.slide_past(wall.body, at, carry);
        around.notes.blocked.clear();
        around.notes.trail.clear();
        // If something held it back, the platform may have risen into it, and shoves like any wall.
        if (at + carry - end).dot(gait.up) > around.tolerance(at) {
            (end - gait.up * (end - at).dot(gait.up), NONE)
        } else {
            (end, wall.body)
        }
    }
}

/// Gives each bend of a path the fraction of the path's length at which it lies.
pub(crate) fn time_by_length<V: Vector>(from: V, bends: &mut [(f32, V)], to: V) {
    let (mut last, mut length) = (from, 0.0);
    for (along, point) in bends.iter_mut() {
        length += (*point - last).length();
        (*along, last) = (length, *point);
    }
    length += (to - last).length();
    bends.iter_mut().for_each(|(along, _)| *along = if length > 0.0 { *along / length } else { 0.0 });
}
