//! What a walker is given in each step, and what it remembers.

use jostle::glam::{Quat, Vec2, Vec3};
use jostle::{CharacterState, Dim3, Pose, limits};
use serde::{Deserialize, Serialize};

use crate::error::{require, require_non_negative};

/// What the player holds down during one step. The default stands still, facing -z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WalkerInput {
    /// To the right and forward, each -1 to 1. Diagonals are no faster.
    pub movement: Vec2,
    /// The way that the player looks. Only its level part counts, so pitch changes no speed.
    pub facing: Vec3,
    /// Jumps, swims up or flies up. A double tap starts flight, out of water, and ends it.
    pub jump: bool,
    /// Runs.
    pub sprint: bool,
    /// Creeps and holds edges, dives or flies down.
    pub sneak: bool,
}

impl WalkerInput {
    /// With no other key held. Set the fields for those that are.
    pub fn new(movement: impl Into<Vec2>, facing: impl Into<Vec3>) -> Self {
        Self { movement: movement.into(), facing: facing.into(), ..Self::default() }
    }
}

/// All that a walker remembers between steps: a plain value to keep, send and set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WalkerState {
    /// The centre of the feet.
    pub position: Vec3,
    /// Add to it to throw the player.
    pub velocity: Vec3,
    /// The way up; default +y. [`Walker::stand`](super::Walker::stand) changes it with care for walls.
    pub up: Vec3,
    /// The way that gravity pulls, if not against `up`.
    pub pull: Option<Vec3>,
    /// What it stands on and what it ran into.
    pub character: CharacterState<Dim3>,
    /// Whether it is flying.
    pub flying: bool,
    /// Whether it is in a fluid up to its knees.
    pub swimming: bool,
    /// Whether it swam into a wall in the last step, so that jump climbs out.
    pub against_bank: bool,
    /// Whether it is sneaking.
    pub sneaking: bool,
    /// Whether jump was held in the last step.
    pub jump_held: bool,
    /// The time left for a second press of jump.
    pub tap_window: f32,
}

impl WalkerState {
    /// At rest, with its feet at a position.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            velocity: Vec3::ZERO,
            up: Vec3::Y,
            pull: None,
            character: CharacterState::default(),
            flying: false,
            swimming: false,
            against_bank: false,
            sneaking: false,
            jump_held: false,
            tap_window: 0.0,
        }
    }

    /// Whether it stands on something.
    pub fn grounded(&self) -> bool {
        self.character.grounded()
    }

    pub(super) fn pose(&self) -> Pose<Dim3> {
        Pose::at(self.position).rotated(upright(self.up.normalize_or(Vec3::Y)))
    }

    pub(super) fn validate(&self) -> jostle::Result<()> {
        let within = |vector: Vec3, limit: f32| vector.abs().cmple(Vec3::splat(limit)).all();
        let position = self.position.to_array();
        require(within(self.position, limits::COORDINATE), "position", "within 1e9 of zero", &position)?;
        require(within(self.velocity, limits::SPEED), "velocity", "within 1e12 of zero", &self.velocity.to_array())?;
        require_non_negative("tap_window", self.tap_window)?;
        require_direction("up", self.up)?;
        self.pull.map_or(Ok(()), |pull| require_direction("pull", pull))
    }
}

pub(super) fn require_direction(what: &'static str, direction: Vec3) -> jostle::Result<()> {
    require(direction.try_normalize().is_some(), what, "finite and not zero", &direction.to_array())
}

/// A rotation that takes +y to `up`. For the six axes its numbers are exact, so the box stays aligned with the blocks.
fn upright(up: Vec3) -> Quat {
    match up.to_array() {
        [0.0, 0.0, z] => Quat::from_xyzw(0.5 * z.signum(), 0.5, 0.5 * z.signum(), 0.5),
        [x, 0.0, 0.0] => Quat::from_xyzw(0.5 * x.signum(), 0.5, -0.5 * x.signum(), 0.5),
        [x, y, z] => {
            let length = (x * x + z * z + (1.0 + y) * (1.0 + y)).sqrt();
            if length < 1e-3 {
                return Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);
            }
            Quat::from_xyzw(z / length, 0.0, -x / length, (1.0 + y) / length)
        }
    }
}

#[cfg(test)]
mod tests {
    use jostle::Dim;

    use super::*;

    #[test]
    fn upright_takes_y_to_up_and_is_exact_on_the_axes() {
        for up in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            assert_eq!(Dim3::rotate(upright(up), Vec3::Y), up);
        }
        for up in [[1.0, 2.0, 3.0], [-1.0, -5.0, 0.2], [1.0, 0.0, 1.0]].map(|up| Vec3::from(up).normalize()) {
            assert!(Dim3::rotate(upright(up), Vec3::Y).abs_diff_eq(up, 1e-5));
        }
    }
}
