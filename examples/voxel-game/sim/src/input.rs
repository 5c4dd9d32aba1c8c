//! What the player does in one step.

use jostle::glam::Vec2;
use serde::{Deserialize, Serialize};

/// What the player does in one step. A press shorter than a step must still be shown as held for one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// To the right and forward, each -1 to 1.
    pub movement: Vec2,
    /// Mouse motion in pixels, x to the right and y down. [`Game::turn`](crate::Game::turn) takes it between steps.
    pub look: Vec2,
    /// Space: jumps, swims or flies up. A double tap starts and ends flight.
    pub jump: bool,
    /// Runs.
    pub sprint: bool,
    /// Shift: sneaks, dives or flies down.
    pub sneak: bool,
    /// The left button: swings a sword, or digs with a block in hand.
    pub primary: bool,
    /// The right button: aims the slam, or places a block, or works a door.
    pub secondary: bool,
    /// The keys pressed since the last step, in order.
    pub commands: Vec<Command>,
}

/// Something that one key press does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// 1 to 9: picks a hotbar slot, counted from 0.
    Select(usize),
    /// The wheel: moves along the hotbar, and wraps.
    Scroll(i32),
    /// B: switches between placing on the grid and off it.
    FreePlacing,
    /// N: gets ready to summon a dragon.
    Summon,
    /// L, after N.
    SmallDragon,
    /// M, after N.
    LargeDragon,
    /// C: offers the night's challenge.
    Challenge,
    /// V, after C.
    BeginNight,
    /// R: ends the night, or gets up after being caught.
    Restart,
    /// E: switches the flashlight.
    Flashlight,
    /// O: completes the ground into a cube world, or makes it flat again.
    Planet,
    /// G: gravity pulls toward the planet's centre.
    GravityToCentre,
    /// H: gravity pulls straight down.
    GravityDown,
    /// T: stands the player up on the face that they are on.
    StandUp,
    /// F1 and F2.
    Perspective(Perspective),
}

/// Where the player is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Perspective {
    /// Through their eyes.
    #[default]
    FirstPerson,
    /// From behind.
    ThirdPerson,
}

/// A mouse button, with its last step in mind.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Button {
    pub held: bool,
    pub pressed: bool,
}

impl Button {
    pub fn update(&mut self, held: bool) {
        *self = Self { held, pressed: held && !self.held };
    }
}
