//! From an input to the move that the character tries.

use jostle::glam::{Vec2, Vec3};
use jostle::{CharacterMove, Dim3, World3, limits};

use super::{Walker, WalkerInput, WalkerState, surroundings};
use crate::Result;
use crate::error::{require, require_non_negative};

/// The share of the body's height at which a fluid starts to carry it.
const SWIM_DEPTH: f32 = 0.35;
/// How fast an idle swimmer sinks, as a share of the swimming speed.
const SINKING: f32 = 0.3;
/// How much a fluid slows changes of speed, as a friction.
const FLUID_FRICTION: f32 = 0.5;
/// Up to this many times the sneaking speed, a walker is creeping. Any faster, it has been thrown or is sliding.
const CREEP_MARGIN: f32 = 1.5;

/// A step whose move is still to be made.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub state: WalkerState,
    pub delta: Vec3,
}

impl Plan {
    /// Takes from the velocity whatever points into a surface that the move met.
    pub fn finish(self, moved: CharacterMove<Dim3>) -> WalkerState {
        let up = self.state.up.normalize();
        let wall = moved.state.wall.map(|wall| wall.normal.reject_from_normalized(up).normalize_or_zero());
        let normals = [moved.state.ground.map(|_| up), moved.state.ceiling.map(|_| -up), wall];
        let slide = |velocity: Vec3, normal: Vec3| velocity - normal * velocity.dot(normal).min(0.0);
        let velocity = normals.into_iter().flatten().fold(self.state.velocity, slide);
        let against_bank = self.state.swimming && wall.is_some();
        WalkerState { position: moved.pose.position, character: moved.state, velocity, against_bank, ..self.state }
    }
}

impl Walker {
    pub(super) fn plan(&self, world: &World3, mut state: WalkerState, input: WalkerInput, dt: f32) -> Result<Plan> {
        self.validate()?;
        state.validate()?;
        require_non_negative("dt", dt)?;
        require(input.movement.is_finite(), "movement", "finite", &input.movement.to_array())?;
        require(input.facing.is_finite(), "facing", "finite", &input.facing.to_array())?;

        let up = state.up.normalize();
        // A swimmer who bobs at the surface has only their feet in the fluid.
        let is_afloat = input.jump
            && !state.flying
            && (state.swimming || !state.grounded() && surroundings::is_in_fluid(world, state.position)?);
        self.read_taps(&mut state, input, is_afloat, dt);
        let knees = state.position + up * (self.height * SWIM_DEPTH);
        state.swimming = !state.flying && surroundings::is_in_fluid(world, knees)?;
        let was_sneaking = std::mem::replace(&mut state.sneaking, input.sneak && !state.flying && !state.swimming);
        if was_sneaking && !state.sneaking && input.movement == Vec2::ZERO {
            self.stop_creeping(&mut state, up);
        }

        let friction = match (state.flying, state.swimming) {
            (true, _) => 1.0,
            (_, true) => FLUID_FRICTION,
            _ => surroundings::friction(world, state.character.ground),
        };
        let blend = 1.0 - libm::expf(-self.easing * friction * dt);
        let rise = state.velocity.dot(up);
        let level = (state.velocity - up * rise).lerp(heading(input, up) * self.speed(&state, input), blend);
        let (before, after) = if state.flying || state.swimming {
            let rise = self.paddle(&state, input, rise, blend);
            (level + up * rise, level + up * rise)
        } else {
            let jumps = input.jump && state.grounded();
            let before = level + up * if jumps { rise.max(self.jump_speed) } else { rise };
            (before, self.fall(&state, before, dt))
        };
        state.velocity = after;
        // The mean of the two makes a jump as high at any step length.
        let delta = (before + after) * (dt / 2.0);
        let in_range = delta.abs().cmple(Vec3::splat(limits::COORDINATE)).all();
        require(in_range, "a walker's move in one step", "within 1e9", &delta.to_array())?;
        Ok(Plan { state, delta })
    }

    /// With the edge guard gone, what is left of a creep would slide the walker off the edge that it was holding.
    fn stop_creeping(&self, state: &mut WalkerState, up: Vec3) {
        let level = state.velocity.reject_from_normalized(up);
        if state.grounded() && level.length() <= self.sneak_speed * CREEP_MARGIN {
            state.velocity -= level;
        }
    }

    fn read_taps(&self, state: &mut WalkerState, input: WalkerInput, is_afloat: bool, dt: f32) {
        let pressed = input.jump && !state.jump_held && !is_afloat;
        state.jump_held = input.jump;
        state.tap_window = match (pressed, state.tap_window > 0.0) {
            (true, true) => {
                state.flying = !state.flying;
                0.0
            }
            (true, false) => self.double_tap,
            (false, _) => (state.tap_window - dt).max(0.0),
        };
        state.flying &= self.fly_speed > 0.0;
    }

    fn speed(&self, state: &WalkerState, input: WalkerInput) -> f32 {
        match state {
            WalkerState { flying: true, .. } => self.fly_speed,
            WalkerState { swimming: true, .. } => self.swim_speed,
            WalkerState { sneaking: true, .. } => self.sneak_speed,
            _ if input.sprint => self.sprint_speed,
            _ => self.walk_speed,
        }
    }

    /// The new speed along up of a flier or a swimmer.
    fn paddle(&self, state: &WalkerState, input: WalkerInput, rise: f32, blend: f32) -> f32 {
        if state.swimming && state.against_bank && input.jump {
            return self.jump_speed;
        }
        let wish = f32::from(input.jump) - f32::from(input.sneak);
        let idles = state.swimming && !input.jump && !input.sneak;
        let target = self.speed(state, input) * if idles { -SINKING } else { wish };
        rise + (target - rise) * blend
    }

    /// The velocity after gravity.
    fn fall(&self, state: &WalkerState, velocity: Vec3, dt: f32) -> Vec3 {
        let up = state.up.normalize();
        let pull = state.pull.map_or(-up, Vec3::normalize);
        // The ground bears the part of a slanting pull that lies along it.
        let pull = if state.grounded() { pull.project_onto_normalized(up) } else { pull };
        let velocity = velocity + pull * (self.gravity * dt);
        let down = pull.normalize_or_zero();
        velocity - down * (velocity.dot(down) - self.max_fall_speed).max(0.0)
    }
}

/// The level direction that the keys ask for, at most of unit length.
fn heading(input: WalkerInput, up: Vec3) -> Vec3 {
    let level = |direction: Vec3| {
        Some(direction.normalize_or_zero().reject_from_normalized(up)).filter(|level| level.length_squared() > 1e-8)
    };
    let forward = level(input.facing).or(level(Vec3::NEG_Z)).unwrap_or(Vec3::Y).normalize();
    let movement = input.movement.map(|axis| axis.clamp(-1.0, 1.0)).clamp_length_max(1.0);
    forward.cross(up) * movement.x + forward * movement.y
}
