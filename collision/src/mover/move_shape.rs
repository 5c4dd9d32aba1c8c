//! One move of a body among the walls, from start to end.

use super::moving_walls::Substeps;
use super::{Move, Mover};
use crate::base::{Dim, Pose, Vector, VectorOps, clamped, limits, max, min, within_world};
use crate::scene::Scope;
use crate::store::{CharacterSettings, NONE};
use crate::types::CharacterState;

#[derive(Clone, Copy)]
pub(crate) struct Request<D: Dim> {
    pub from: Pose<D>,
    pub delta: D::Vector,
    /// The rotation at the end.
    pub rotation: D::Rotation,
    /// The fraction of the step at which it begins. At 1, the walls have moved and the body has been among them.
    /// Only from 0 does a rider meet dynamic bodies.
    pub start: f32,
}

/// How a body answers what it meets.
pub(crate) enum Policy<'a, D: Dim> {
    Slide,
    /// A character's own move.
    Walk(&'a CharacterSettings<D>, &'a mut CharacterState<D>),
    /// A character's move as other bodies push it.
    Jostle(&'a CharacterSettings<D>, &'a mut CharacterState<D>),
}

pub(crate) struct Outcome<D: Dim> {
    pub pose: Pose<D>,
    /// How far its ground carried it.
    pub carried: D::Vector,
    /// How far moving walls drove it before them.
    pub shoved: D::Vector,
    /// Whether it is inside walls with no room nearby, and has stayed where it was.
    pub buried: bool,
}

impl<D: Dim> Mover<'_, D> {
    /// The mover must have taken the body. It is left with the body's parts as they end, and the log of the move.
    pub fn move_shape(&mut self, request: Request<D>, policy: Policy<D>) -> Outcome<D> {
        let Request { from, delta, rotation, start } = request;
        let is_jostle = matches!(policy, Policy::Jostle(..));
        let mut character = match policy {
            Policy::Slide => None,
            Policy::Walk(settings, state) | Policy::Jostle(settings, state) => Some((settings, state)),
        };
        if let Some((settings, _)) =
            character.as_ref().filter(|(settings, _)| settings.bodies_as_ground && start == 0.0)
        {
            (self.wanted.scope, self.rider_up) = (Scope::Solids, settings.up);
        }
        self.log.pressed = D::Vector::ZERO;
        let zero = D::Vector::ZERO;
        let mut outcome = Outcome { pose: Pose { rotation, ..from }, carried: zero, shoved: zero, buried: false };
        if let Some((settings, state)) = &character {
            self.one_way.take_character(settings, state, request);
        }
        let snap = character.as_ref().map(|(settings, _)| settings.up * -min(settings.snap, self.size));
        let own_sweep = if self.scene.travels.is_empty() { 0.0 } else { self.rewind_travels(from.rotation, start) };
        let is_on_slope = character
            .as_ref()
            .is_some_and(|(settings, state)| state.ground.is_some_and(|ground| ground.normal != settings.up));
        let begun = if self.is_solid() { self.begin(request, snap.unwrap_or_default(), is_on_slope) } else { None };
        let Some(mut at) = begun else {
            outcome.buried = self.is_solid();
            if outcome.buried {
                self.turn(rotation, 1.0);
            } else {
                outcome.pose.position = clamped(from.position + delta, limits::COORDINATE);
            }
            if let Some((_, state)) = character {
                *state = CharacterState { crushed: outcome.buried, ..CharacterState::default() };
            }
            return outcome;
        };

        let turn = Move::new(NONE, from, outcome.pose);
        let turn = Some(&turn).filter(|_| rotation != from.rotation || own_sweep > 0.0);
        let substeps = match turn.is_some() || !(self.moves.is_empty() || start >= 1.0) {
            true => self.substeps(at, delta, turn.map_or(0.0, |turn| turn.angle), own_sweep),
            false => Substeps { count: 1, overlap: 0.0 },
        };
        if let Some((settings, state)) = character.as_mut().filter(|(settings, _)| !settings.floats()) {
            let (mark, (ground, belt)) = (self.mark(), self.ridden(settings, state, at, delta));
            if turn.is_some() || self.substep.moves || !self.lists.soft.is_empty() || !belt.is_zero() {
                let feet = self.bounds.center() - settings.up * (0.5 * self.bounds.size().dot(settings.up.abs()));
                at = self.advance(at, start, substeps, turn, &mut |times, at| {
                    let carry = ground.map_or(D::Vector::ZERO, |wall| wall.carry(times[0], times[1], at + feet));
                    let carry = carry + belt * (times[1] - times[0]);
                    outcome.carried += carry;
                    within_world(at, carry)
                });
                self.log.blocked.clear();
                outcome.shoved = at - from.position - outcome.carried.across(settings.up);
            }
            (self.substep.start, self.substep.end) = (1.0, 1.0);
            state.crushed = self.is_sunk(at, self.tolerance.touch);
            // A push the way that it was going anyway is part of its motion, not on top of it.
            let (pushed, mut delta) = (at - from.position - outcome.carried, delta);
            if let Some(way) = pushed.unit().filter(|_| pushed.max_abs() > self.tolerance.touch) {
                let shared = min(max(delta.dot(way), 0.0), pushed.length());
                if shared >= pushed.length() && !state.crushed {
                    self.log.contacts.truncate(mark[0]);
                }
                delta -= way * shared;
            }
            if at != from.position {
                self.log.waypoints.push((0.0, at));
            }
            let tilt = substeps.overlap * substeps.count as f32;
            at = if is_jostle {
                self.jostle(settings, state, at, delta)
            } else {
                self.walk(settings, state, at, delta, tilt)
            };
        } else {
            let share = delta / substeps.count as f32;
            at = self.advance(at, start, substeps, turn, &mut |_, _| share);
            if self.substep.moves {
                outcome.shoved = self.away_from_moving_wall(at - from.position);
            }
            if let Some((_, state)) = &mut character {
                let wall = if is_jostle { state.wall } else { self.last_wall(at) };
                **state =
                    CharacterState { wall, crushed: self.is_sunk(at, self.tolerance.touch), ..Default::default() };
            }
        }
        outcome.pose.position = clamped(at, limits::COORDINATE);
        if !self.scene.swept.is_empty() {
            let walks = character.is_some_and(|(settings, _)| !settings.floats());
            self.time_log(request, outcome.pose.position, walks);
        }
        outcome
    }

    /// Takes the parts that travel on the body back to where they are as the move begins. Gives how far they will go.
    #[inline(never)]
    fn rewind_travels(&mut self, rotation: D::Rotation, start: f32) -> f32 {
        let travels = self.scene.travels_of(self.wanted.body).iter();
        let of_parts = travels.filter(|travel| self.parts.iter().any(|part| part.collider == travel.collider));
        let sweep = of_parts.fold(0.0, |sweep, travel| max(sweep, travel.sweep)) * (1.0 - start);
        if sweep > 0.0 {
            self.turn(rotation, start);
        }
        sweep
    }

    /// Gathers what the move will most likely need, and finds the soft planes. Gives where the move starts from,
    /// unless the body is buried.
    #[inline(always)]
    fn begin(&mut self, request: Request<D>, snap: D::Vector, is_on_slope: bool) -> Option<D::Vector> {
        let Request { from, delta, start, .. } = request;
        let at = from.position;
        self.begin_substep(start, start, at);
        let ahead = if self.is_short(delta) { delta } else { D::Vector::ZERO };
        // A slope takes it up or down by as much as it goes on, and to a round foot every edge is one.
        let may_climb =
            (is_on_slope && ahead.within(self.min_extent)) || (!snap.is_zero() && self.parts[0].convex.radius > 0.0);
        let region =
            if may_climb { self.region(at, D::Vector::ZERO).grown(ahead.length()) } else { self.region(at, ahead) };
        self.cover(&region.swept(snap).grown(2.0 * self.tolerance.touch));
        self.find_resting(at);
        let may_overlap = start < 1.0 || self.squeezed().next().is_some();
        let Some(reach) = may_overlap.then(|| self.classify(at, 0.0)).flatten() else { return Some(at) };
        self.rewind([0; 3]);
        self.lists.soft.clear();
        let free = at + self.search_for_room(at, reach)?;
        if free == at {
            self.gather_neighbours(at);
        }
        self.classify(free, 0.0);
        Some(free)
    }

    /// Slides while the walls move and the shape turns. `wish` gives the motion for the times of a substep.
    fn advance(
        &mut self,
        mut at: D::Vector,
        start: f32,
        Substeps { count, overlap }: Substeps,
        turn: Option<&Move<D>>,
        wish: &mut dyn FnMut([f32; 2], D::Vector) -> D::Vector,
    ) -> D::Vector {
        let mut next = 0;
        while next < count {
            // One that has looked at too much takes the rest in one.
            let index = next;
            self.work += self.obstacles.len();
            next = if self.work > limits::OBSTACLES_ON_PATH { count } else { index + 1 };
            let times = [index, next].map(|done| 1.0 - (1.0 - start) * (1.0 - done as f32 / count as f32));
            if let Some(turn) = turn {
                self.turn(turn.pose_at(next as f32 / count as f32).rotation, times[1]);
            }
            self.begin_substep(times[0], times[1], at);
            if turn.is_some() || overlap > 0.0 || !self.lists.soft.is_empty() {
                self.classify(at, overlap);
            }
            at = self.push_and_slide(at, wish(times, at));
            // A plane outlives its obstacle's reach, so what seemed a squeeze may be none.
            for is_last in [false, true] {
                if !self.is_sunk(at, self.tolerance.rest()) {
                    self.lists.soft.clear();
                    break;
                }
                self.classify(at, overlap);
                if !is_last {
                    at = self.push_and_slide(at, D::Vector::ZERO);
                }
            }
            if next < count {
                self.log.waypoints.push((times[1], at));
            }
        }
        at
    }

    #[inline(always)]
    fn push_and_slide(&mut self, at: D::Vector, wish: D::Vector) -> D::Vector {
        self.substep.pushes = true;
        let end = self.slide(at, wish);
        if !wish.is_zero() {
            self.log_soft_planes(end, wish);
        }
        self.substep.pushes = false;
        self.end_substep();
        end
    }

    /// Gives each contact the time of its waypoint. A character's passes have no times, so it keeps an even pace.
    fn time_log(&mut self, request: Request<D>, end: D::Vector, is_character: bool) {
        let (waypoints, start) = (&mut self.log.waypoints, request.start);
        if is_character {
            time_by_length(request.from.position, waypoints, end);
            waypoints.iter_mut().for_each(|(time, _)| *time = start + (1.0 - start) * *time);
        }
        for contact in &mut self.log.contacts {
            let waypoint = waypoints[..(contact.fraction as usize).min(waypoints.len())].last();
            contact.fraction = waypoint.map_or(start, |&(time, _)| time);
        }
    }
}

/// Gives each waypoint the fraction of the path's length at which it lies.
pub(super) fn time_by_length<V: Vector>(from: V, waypoints: &mut [(f32, V)], to: V) {
    let (mut last, mut length) = (from, 0.0);
    for (along, point) in waypoints.iter_mut() {
        length += (*point - last).length();
        (*along, last) = (length, *point);
    }
    length += (to - last).length();
    waypoints.iter_mut().for_each(|(along, _)| *along = if length > 0.0 { *along / length } else { 0.0 });
}
