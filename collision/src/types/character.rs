//! Characters: bodies that walk.

use serde::{Deserialize, Serialize};

use super::Target;
use crate::base::{Dim, Pose, Vector};

/// How a character moves against walls and terrain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Character<D: Dim> {
    /// The way up; any length. Default +y.
    pub up: D::Vector,
    /// Highest ledge climbed without a jump, in world units; default 0. Above half the height, it climbs fences.
    pub step_height: f32,
    /// Steepest ground, in degrees from 0 to 90; default 45. Steeper faces give no height and no footing.
    pub max_slope: f32,
    /// Farthest drop that a grounded character follows, in world units; default 0. Too small, and it skips down slopes.
    pub snap: f32,
    /// Whether a grounded character refuses to walk off a drop deeper than its step height and snap.
    pub edge_guard: bool,
    /// Whether it has no up and no ground, for top-down games, flying and swimming. It slides along every surface,
    /// and reports each as a wall. The settings above and `corner_correction` then do nothing.
    #[serde(default)]
    pub floating: bool,
    /// Whether dynamic bodies count as fixed ones do: it steps onto them, rides them and reports them as walls, and
    /// `move_character` and `dry_run` stop at them. It still pushes by mass what it cannot step onto.
    #[serde(default)]
    pub bodies_as_ground: bool,
    /// Farthest that it is shifted sideways to rise past a ceiling's corner, in world units; default 0.
    #[serde(default)]
    pub corner_correction: f32,
}

impl<D: Dim> Default for Character<D> {
    fn default() -> Self {
        Self {
            up: D::Vector::axis(1),
            step_height: 0.0,
            max_slope: 45.0,
            snap: 0.0,
            edge_guard: false,
            floating: false,
            bodies_as_ground: false,
            corner_correction: 0.0,
        }
    }
}

impl<D: Dim> Character<D> {
    /// Sets the way up.
    pub fn up(self, up: impl Into<D::Vector>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// Sets the step height.
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Sets the slope limit, in degrees.
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets the snap distance.
    pub fn snap(self, snap: f32) -> Self {
        Self { snap, ..self }
    }

    /// Turns the edge guard on.
    pub fn edge_guard(self) -> Self {
        Self { edge_guard: true, ..self }
    }

    /// Takes away its up and its ground.
    #[doc(alias = "top_down")]
    pub fn floating(self) -> Self {
        Self { floating: true, ..self }
    }

    /// Lets it step onto dynamic bodies and ride them.
    pub fn bodies_as_ground(self) -> Self {
        Self { bodies_as_ground: true, ..self }
    }

    /// Sets how far it is shifted to rise past a ceiling's corner.
    pub fn corner_correction(self, corner_correction: f32) -> Self {
        Self { corner_correction, ..self }
    }
}

/// Something that a character stands on or ran into.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Surface<D: Dim> {
    /// What it belongs to.
    pub target: Target<D>,
    /// Its unit normal, pointing at the character.
    pub normal: D::Vector,
    /// Its velocity under the character in the last step. A ground's includes its surface velocity.
    pub velocity: D::Vector,
}

/// All that a character remembers between moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct CharacterState<D: Dim> {
    /// What it stands on.
    pub ground: Option<Surface<D>>,
    /// The wall or steep face that stopped its last move.
    pub wall: Option<Surface<D>>,
    /// The ceiling that stopped its last move.
    pub ceiling: Option<Surface<D>>,
    /// Whether it is caught between solids with no room.
    pub crushed: bool,
    /// Whether it is dropping through the one-way platform that it stood on.
    pub dropping: bool,
}

impl<D: Dim> CharacterState<D> {
    /// Whether it stands on something.
    pub fn grounded(&self) -> bool {
        self.ground.is_some()
    }
}

/// Where a character's move ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterMove<D: Dim> {
    /// The new pose.
    pub pose: Pose<D>,
    /// The new state.
    pub state: CharacterState<D>,
    /// The move that was asked for, with the blocked parts removed.
    pub slid: D::Vector,
}
