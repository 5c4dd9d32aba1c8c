//! A ready-made first-person walker.

mod look;
mod motion;
mod predictor;
mod saved;
mod state;
mod surroundings;

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Character, CharacterState, Collider, Dim3, Shape, World3};
use serde::{Deserialize, Serialize};

pub use look::Look;
pub use predictor::WalkerPredictor;
use state::require_direction;
pub use state::{WalkerInput, WalkerState};

use crate::Result;
use crate::error::require_non_negative;

/// How a player walks, sprints, sneaks, jumps, swims and flies. Lengths are in world units and times in seconds.
///
/// It holds only settings: the body is in the world, and the rest is in a [`WalkerState`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Walker {
    /// The body's width and depth; default 0.6.
    pub width: f32,
    /// The body's height; default 1.8.
    pub height: f32,
    /// The eyes above the feet; default 1.62.
    pub eye_height: f32,
    /// The eyes above the feet when sneaking; default 1.35.
    pub sneak_eye_height: f32,
    /// Highest ledge climbed without a jump; default 0.6.
    pub step_height: f32,
    /// How far below the feet there can be ground; default 0.05.
    pub snap: f32,
    /// Default 4.3.
    pub walk_speed: f32,
    /// Default 5.6.
    pub sprint_speed: f32,
    /// Default 1.3.
    pub sneak_speed: f32,
    /// Default 12. At 0 it cannot take off.
    pub fly_speed: f32,
    /// Default 2.6.
    pub swim_speed: f32,
    /// The rate at which level velocity nears its target, times the friction of the block underfoot; default 12.
    pub easing: f32,
    /// Default 8.4, which against the default gravity clears one block and not a fence.
    pub jump_speed: f32,
    /// Default 32.
    pub gravity: f32,
    /// Default 78.
    pub max_fall_speed: f32,
    /// The longest time between two presses of jump that start or end flight; default 0.3.
    pub double_tap: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            width: 0.6,
            height: 1.8,
            eye_height: 1.62,
            sneak_eye_height: 1.35,
            step_height: 0.6,
            snap: 0.05,
            walk_speed: 4.3,
            sprint_speed: 5.6,
            sneak_speed: 1.3,
            fly_speed: 12.0,
            swim_speed: 2.6,
            easing: 12.0,
            jump_speed: 8.4,
            gravity: 32.0,
            max_fall_speed: 78.0,
            double_tap: 0.3,
        }
    }
}

impl Walker {
    /// The body to insert for a walker in this state: a character with one solid box, placed by its feet.
    pub fn body(&self, state: &WalkerState) -> Body<Dim3> {
        let hull = Collider::solid(Shape::cuboid([self.width, self.height, self.width]));
        let placed = Body::dynamic().at(state.position).rotated(state.pose().rotation);
        placed.character(self.character(state)).with(hull.at([0.0, self.height / 2.0, 0.0]))
    }

    /// Where the eyes are.
    pub fn eyes(&self, state: &WalkerState) -> Vec3 {
        let height = if state.sneaking { self.sneak_eye_height } else { self.eye_height };
        state.position + state.up.normalize_or(Vec3::Y) * height
    }

    /// Moves the body at once by one input, and updates the state. Call it before each step of the world.
    ///
    /// The position and footing are read from the body, which a step may have jostled or carried. The body's
    /// rotation and character settings are the walker's to set.
    pub fn step(
        &self,
        world: &mut World3,
        body: BodyId,
        state: &mut WalkerState,
        input: WalkerInput,
        dt: f32,
    ) -> Result<()> {
        let now = WalkerState { position: world.position(body)?, character: world.character_state(body)?, ..*state };
        let plan = self.plan(world, now, input, dt)?;
        world.set_character(body, Some(self.character(&plan.state)))?;
        world.set_rotation(body, now.pose().rotation)?;
        *state = plan.finish(world.move_character(body, plan.delta)?);
        Ok(())
    }

    /// The state that [`Walker::step`] would give from `state`, wherever the body is, changing nothing. A
    /// [`WalkerPredictor`] replays a client's inputs with this.
    pub fn dry_run(
        &self,
        world: &World3,
        body: BodyId,
        state: WalkerState,
        input: WalkerInput,
        dt: f32,
    ) -> Result<WalkerState> {
        let plan = self.plan(world, state, input, dt)?;
        Ok(plan.finish(world.dry_run(body, self.character(&plan.state), state.pose(), state.character, plan.delta)?))
    }

    /// Teleports the body to a state.
    pub fn set_state(&self, world: &mut World3, body: BodyId, state: &WalkerState) -> Result<()> {
        self.validate()?;
        state.validate()?;
        // Asked first because it refuses all that the calls below would, and changes nothing.
        world.dry_run(body, self.character(state), state.pose(), state.character, Vec3::ZERO)?;
        world.set_character(body, Some(self.character(state)))?;
        world.set_position(body, state.position)?;
        world.set_rotation(body, state.pose().rotation)?;
        Ok(world.set_character_state(body, state.character)?)
    }

    /// Gives the walker a new way up, with its feet on the side of its body that now faces down.
    pub fn stand(&self, world: &mut World3, body: BodyId, state: &mut WalkerState, up: impl Into<Vec3>) -> Result<()> {
        let up = up.into();
        require_direction("up", up)?;
        let (old_up, up) = (state.up.normalize_or(Vec3::Y), up.normalize());
        let centre = world.position(body)? + old_up * (self.height / 2.0);
        let to_feet = (self.width + (self.height - self.width) * up.dot(old_up).abs()) / 2.0;
        let stood = WalkerState { position: centre - up * to_feet, up, character: CharacterState::default(), ..*state };
        self.set_state(world, body, &stood)?;
        *state = stood;
        Ok(())
    }

    fn character(&self, state: &WalkerState) -> Character<Dim3> {
        let snap = if state.flying || state.swimming { 0.0 } else { self.snap };
        let character = Character::default().up(state.up).step_height(self.step_height).snap(snap);
        if state.sneaking { character.edge_guard() } else { character }
    }

    fn validate(&self) -> jostle::Result<()> {
        let settings = [
            ("width", self.width),
            ("height", self.height),
            ("eye_height", self.eye_height),
            ("sneak_eye_height", self.sneak_eye_height),
            ("step_height", self.step_height),
            ("snap", self.snap),
            ("walk_speed", self.walk_speed),
            ("sprint_speed", self.sprint_speed),
            ("sneak_speed", self.sneak_speed),
            ("fly_speed", self.fly_speed),
            ("swim_speed", self.swim_speed),
            ("easing", self.easing),
            ("jump_speed", self.jump_speed),
            ("gravity", self.gravity),
            ("max_fall_speed", self.max_fall_speed),
            ("double_tap", self.double_tap),
        ];
        settings.iter().try_for_each(|&(what, value)| require_non_negative(what, value))
    }
}
