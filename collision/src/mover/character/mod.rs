//! A character's move, as three passes of the one slide: along up, horizontal, and straight down to the ground.

mod banks;
mod corner_correction;
mod edge_guard;
mod ground;
mod kerbs;
mod step_up;

use std::ops::ControlFlow;

use ground::Ground;
pub(super) use ground::lateral_gap;
pub(super) use kerbs::Kerbs;

use super::slide::Reaction;
use super::{CastHit, Move, Mover};
use crate::base::tolerance::PARALLEL;
use crate::base::{Dim, Vector, VectorOps, max, min, tidy, within_world};
use crate::geometry::{Convex, Core, impact};
use crate::scene::{FixtureId, Scope};
use crate::store::{CharacterSettings, SHEER};
use crate::types::{CharacterState, Surface};

/// A drop lasts while the character is within this many of its own sizes above the platform.
const DROP_REACH: f32 = 4.0;
/// To one that rises, a face is a wall if it leans over by under 30 degrees, of which this is the sine.
const MAX_LEAN: f32 = 0.5;

/// What the horizontal pass may do, and the last wall that it met.
#[derive(Clone, Copy)]
struct Pass<'a, D: Dim> {
    settings: &'a CharacterSettings<D>,
    /// Whether the character began it on the ground.
    stood: bool,
    /// It takes no further step from above this height, so a short move climbs one step and not a whole flight.
    highest: f32,
    wall: Option<Surface<D>>,
}

/// A level vector that is square to the line where the planes with two normals meet, however that line slopes.
#[inline(always)]
fn across_crease<V: Vector>(first: V, second: V, up: V) -> V {
    first * second.dot(up) - second * first.dot(up)
}

impl<'w, D: Dim> Mover<'w, D> {
    /// Gives where the move ends, and leaves the new state. `tilt` is how far a turning ground may have fallen away.
    pub(super) fn walk(
        &mut self,
        settings: &CharacterSettings<D>,
        state: &mut CharacterState<D>,
        from: D::Vector,
        delta: D::Vector,
        tilt: f32,
    ) -> D::Vector {
        let (up, rises) = (settings.up, settings.rises(delta));
        let (rise, drop_reach) = (delta.dot(up), DROP_REACH * self.size);
        (state.wall, state.ceiling) = (None, None);
        if state.dropping && !rises {
            self.one_way.drop = self.platform_under(from, -up, if state.grounded() { 0.0 } else { drop_reach });
        }
        let (mut at, mut ground) = match rise {
            _ if rises => (self.ascend(settings, from, up * rise, state), None),
            ..0.0 => self.fall(settings, from, -rise, &mut state.wall, &|_, _| true),
            _ => (from, None),
        };
        self.log.waypoints.push((0.0, at));
        // The fall that the ground stopped still takes it down a slope that it then walks onto.
        let unused_fall = if ground.is_some() { (at - from).dot(up) - rise } else { 0.0 };
        let was_on_slope = ground.is_some_and(|ground| ground.normal != up);
        let was_grounded = state.grounded() && self.one_way.drop.is_none();
        let (mut pass, mut climbed) =
            (Pass { settings, stood: !rises && (ground.is_some() || was_grounded), highest: 0.0, wall: None }, 0.0);
        if let Some(level) = settings.level_part(delta) {
            pass.stood = pass.stood || (!rises && rise == 0.0 && self.probe(settings, at, 0.0).is_some());
            pass.highest = at.dot(up) + level.length() + self.tolerance.margin();
            let end = match settings.edge_guard && !rises {
                true => self.guarded_pass(&mut pass, at, level),
                false => self.horizontal_pass(&mut pass, at, level),
            };
            (at, climbed, ground) = (end, max((end - at).dot(up), 0.0), None);
        }
        if let Some(wall) = pass.wall {
            // A ramp that it slid along under a ceiling must not turn its speed into a jump.
            self.log.blocked.retain(|plane| plane.normal == -up || !settings.is_ground(-plane.normal));
            // A steep face has taken the horizontal motion, and must not turn that into a brake on the fall.
            if wall.normal.dot(up) > SHEER {
                self.log
                    .blocked
                    .retain(|plane| -plane.normal.dot(wall.normal) < PARALLEL || plane.normal.dot(up) >= -SHEER);
            }
            state.wall = Some(wall);
        }
        if ground.is_none() && !rises {
            // Snapping would pull it down through a crate, which is no wall.
            let snaps = pass.stood
                && (matches!(self.wanted.scope, Scope::Solids) || self.scene.body_under(state.ground).is_none());
            let roll = if settings.edge_guard { (1.0 - edge_guard::MAX_ROLL) * self.min_extent } else { 0.0 };
            let reach = climbed + if snaps { max(settings.snap, roll) + tilt } else { 0.0 };
            let touch = self.tolerance.touch;
            let is_followed = |ground: &Ground<D>| {
                was_on_slope || ground.normal != up || (at - ground.hit.position).dot(up) <= reach + touch
            };
            ground = self.probe(settings, at, max(reach, unused_fall)).filter(is_followed);
            if ground.is_none() && ((snaps && settings.snap > 0.0) || unused_fall > 0.0) {
                let (moved, wish) = ((at - from).across(up), delta.across(up));
                ground = self.snap_to_bank(settings, at, max(reach, unused_fall), [moved, wish], &is_followed);
            }
            at = ground.map_or(at, |ground| ground.hit.position);
        }
        state.ground = ground.map(|ground| self.ground_surface(settings, &ground));
        let drop = self.one_way.drop.take().filter(|_| ground.is_none());
        let below = drop.and_then(|_| self.platform_under(at, -up, drop_reach));
        self.one_way.drop = drop;
        state.dropping = below.is_some_and(|(flush, _)| self.is_dropping_at(flush));
        at
    }

    /// Moves by a push from other bodies, which takes it along its ground and never off it unless it is lifted.
    pub(super) fn jostle(
        &mut self,
        settings: &CharacterSettings<D>,
        state: &mut CharacterState<D>,
        from: D::Vector,
        push: D::Vector,
    ) -> D::Vector {
        let before = *state;
        if settings.bodies_as_ground && self.scene.body_under(before.ground).is_some() {
            return self.slide(from, push);
        }
        let push = settings.along_ground(push, state, self.tolerance.touch);
        let mut unguarded = *settings;
        (unguarded.edge_guard, unguarded.corner_correction) = (false, 0.0);
        let end = self.walk(&unguarded, state, from, push, 0.0);
        // What lifts it from the side is nothing to stand on, so it keeps the ground that its next snap will reach.
        if before.grounded() && settings.rises(push) && !settings.is_ground(push / push.length()) {
            let ground = self.probe(settings, end, min(settings.snap, 0.25 * self.min_extent));
            state.ground = ground.map(|ground| self.ground_surface(settings, &ground));
        }
        (state.wall, state.ceiling, state.dropping) =
            (before.wall, before.ceiling, before.dropping && !state.grounded());
        end
    }

    /// The moving wall that a character stands on as the step begins, and how far a conveyor takes it in a whole step.
    #[inline]
    pub(super) fn ridden(
        &mut self,
        settings: &CharacterSettings<D>,
        state: &CharacterState<D>,
        at: D::Vector,
        delta: D::Vector,
    ) -> (Option<&'w Move<D>>, D::Vector) {
        let moves =
            self.substep.moves || (!self.substep.is_over() && self.obstacles.iter().any(|each| each.fixture.conveys));
        // One that has only just been put down does not know its ground yet.
        let may_ride = moves && (state.grounded() || !(settings.rises(delta) || state.dropping));
        let ground = may_ride.then(|| self.probe(settings, at, 0.0).or_else(|| self.held_by_snap(settings, state, at)));
        let Some(ground) = ground.flatten() else { return Default::default() };
        let id = self.fixture_under_middle(settings, &ground).id;
        (self.move_of(id), within_world(at, self.scene.surface_velocity(id, ground.normal) * self.dt))
    }

    fn surface(&self, hit: &CastHit<D>) -> Surface<D> {
        self.surface_of(hit.fixture.id, hit.normal, hit.position)
    }

    fn surface_of(&self, id: FixtureId, toward: D::Vector, at: D::Vector) -> Surface<D> {
        Surface { target: self.scene.target(id), normal: tidy(-toward), velocity: self.velocity_of(id, at) }
    }

    /// The last thing that a floating character ran into.
    pub(super) fn last_wall(&self, at: D::Vector) -> Option<Surface<D>> {
        self.log.contacts.last().map(|contact| self.surface_of(contact.fixture.id, contact.normal, at))
    }

    /// The same after a fast path.
    #[inline(never)]
    pub fn wall_met(&self, at: D::Vector) -> Option<Surface<D>> {
        Some(self.surface_of(self.log.last_met?, self.log.blocked.last()?.normal, at))
    }

    /// If a hit is on a dynamic body, notes that the rest of a motion presses on it along a direction.
    #[inline]
    pub(super) fn press(&mut self, hit: &CastHit<D>, rest: D::Vector, toward: D::Vector) {
        if self.is_body(&hit.fixture) {
            self.log.pressed += toward * max((rest - self.log.pressed).dot(toward), 0.0);
        }
    }

    fn ascend(
        &mut self,
        settings: &CharacterSettings<D>,
        at: D::Vector,
        motion: D::Vector,
        state: &mut CharacterState<D>,
    ) -> D::Vector {
        let mut may_shift = settings.corner_correction > 0.0;
        self.slide_with(at, motion, &mut |this, hit, rest| {
            if let Some(to) = std::mem::take(&mut may_shift).then(|| this.around_corner(settings, hit, rest)).flatten()
            {
                this.log.waypoints.push((0.0, to));
                return Reaction::Skip { to, used: 0.0 };
            }
            let is_wall = hit.normal.dot(settings.up) < MAX_LEAN;
            if is_wall { &mut state.wall } else { &mut state.ceiling }.get_or_insert_with(|| this.surface(hit));
            this.press(hit, rest, hit.normal);
            Reaction::Slide(hit.normal)
        })
    }

    /// An upright box among boxes goes along x and then z, where y is up, as in block games.
    fn horizontal_pass(&mut self, pass: &mut Pass<D>, at: D::Vector, level: D::Vector) -> D::Vector {
        let Some(axis) = pass.settings.axis.filter(|_| D::N == 3 && self.is_box_among_boxes(at, level)) else {
            return self.horizontal_slide(pass, at, level);
        };
        let (first, before) = (D::Vector::axis(usize::from(axis == 0)), self.log.waypoints.len());
        let middle = self.horizontal_slide(pass, at, first * level.dot(first));
        self.log.waypoints.push((0.0, middle));
        let (turns, end) = (self.log.waypoints.len(), self.horizontal_slide(pass, middle, level.across(first)));
        // With nothing in its way it has gone straight.
        if (turns, self.log.waypoints.len()) == (before + 1, before + 1) {
            self.log.waypoints.pop();
        }
        end
    }

    fn is_box_among_boxes(&mut self, at: D::Vector, level: D::Vector) -> bool {
        let are_boxes = |this: &Self, from, motion| {
            let region = this.region(from, motion);
            let mut in_the_way =
                this.obstacles.iter().filter(|each| each.convex.as_box().is_none() && each.fixture.solid);
            !in_the_way.any(|each| each.bounds.overlaps(&region))
        };
        let mut boxes = self.parts.iter().all(|part| part.convex.as_box().is_some());
        if boxes && self.is_short(level) {
            self.cover(&self.region(at, level));
            return are_boxes(self, at, level);
        } else if boxes {
            self.segments(at, level, &mut |this, segment| {
                boxes = are_boxes(this, segment.from, segment.motion);
                // What lies beyond the first things in the way may never be reached.
                if this.obstacles.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        boxes
    }

    /// A sharp foot that clips a turned corner by a hair is soon past it, and need not keep to its plane after that.
    /// Gives where it is clear, and the fraction of the motion used.
    fn past_corner(
        &mut self,
        hit: &CastHit<D>,
        met: &Convex<D>,
        rest: D::Vector,
        up: D::Vector,
    ) -> Option<(D::Vector, f32)> {
        let own = &self.parts[hit.part].convex;
        (D::N == 3 && own.radius == 0.0 && !met.is_aligned()).then_some(())?;
        let aside = rest.across(hit.inward(up)?).across(up);
        let used = Some(self.nudge() / aside.length()).filter(|&used| used < 0.5)?;
        let to = hit.position + aside * used;
        let is_past = impact(own, to, rest, met, self.tolerance.slop).is_none();
        (is_past && self.cast(hit.position, aside * used).is_none()).then_some((to, used))
    }

    /// Goes up ramps at full horizontal speed, onto steps, and along walls.
    fn horizontal_slide(&mut self, pass: &mut Pass<D>, at: D::Vector, wish: D::Vector) -> D::Vector {
        let (settings, up, mut ramp, mut is_under) = (pass.settings, pass.settings.up, None, false);
        self.slide_with(at, wish, &mut |this, hit, rest| {
            let normal = -hit.normal;
            if settings.is_ground(normal) && is_under {
                return Reaction::Slide(hit.normal);
            } else if settings.is_ground(normal) && ramp != Some(normal) {
                ramp = Some(normal);
                return Reaction::Climb { normal, up };
            }
            let met = this.obstacles[hit.obstacle];
            let is_pointed = matches!(this.parts[hit.part].convex.core, Core::Hull { .. }) && settings.is_steep(normal);
            let may_step = pass.stood && hit.position.dot(up) <= pass.highest;
            let over = may_step.then(|| this.step_up(pass, hit, rest)).flatten();
            if let Some((to, used)) = over.or_else(|| this.past_corner(hit, &met.convex, rest, up)) {
                ramp = None;
                return Reaction::Skip { to, used };
            }
            if let Some(normal) =
                is_pointed.then(|| this.ramp_at(settings, hit, &met)).flatten().filter(|&top| ramp != Some(top))
            {
                ramp = Some(normal);
                return Reaction::Climb { normal, up };
            }
            // Only a face's horizontal part turns the character, so a steep one gives no height. Under an overhang, a
            // ramp turns it along the line where the two meet. In the air, there is room to slide down under one.
            let goes_under = normal.dot(up) < -SHEER || rest.dot(up) < -SHEER * rest.max_abs();
            let is_ceiling = normal.dot(up) < -MAX_LEAN;
            let mut is_in_air = || !pass.stood || (is_ceiling && this.cast(hit.position, up * -this.nudge()).is_none());
            let overhang = (ramp.is_none() && goes_under && is_in_air()).then_some(normal);
            is_under |= overhang.is_some() && is_ceiling;
            let flattened = |normal: D::Vector| Some(normal.across(up)).filter(|part| part.dot(rest) < 0.0)?.unit();
            let crease = |ramp: D::Vector| flattened(across_crease(normal, ramp, up));
            let wall = overhang.or_else(|| flattened(normal)).or_else(|| crease(ramp?)).or_else(|| (-rest).unit());
            pass.wall = Some(this.surface(hit));
            if let Some(wall) = wall.filter(|_| this.is_body(&hit.fixture) && !this.is_on_step(settings, hit)) {
                this.press(hit, rest, -wall);
            }
            wall.map_or(Reaction::Stop, |wall| Reaction::Slide(-wall))
        })
    }
}
