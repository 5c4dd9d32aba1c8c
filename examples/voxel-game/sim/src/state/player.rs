//! A player: the voxel crate's walker, with a look, a stride and a sword.

use std::f32::consts::PI;

use jostle::glam::{IVec3, Quat, Vec2, Vec3};
use jostle::{BodyId, ColliderId, Hears, World3};
use jostle_voxel::{Look, Walker, WalkerInput, WalkerState};

use super::{Slam, Sword, Tally};
use crate::input::Button;
use crate::{Command, GROUND, Input, Result, layer};

/// The index of the player at this screen. A `who` is such an index, and holds only until someone leaves.
pub(crate) const ME: usize = 0;
pub(crate) const HOME: Vec3 = Vec3::new(0.5, GROUND as f32, 0.5);
const MASS: f32 = 80.0;
/// Sneaking outlasts its key by this many steps, since fingers that let go together are not quite together.
const SNEAK_GRACE: u32 = 6;
/// The distance between two footfalls.
const PACE: f32 = 1.9;
/// The share of a correction that is still to be shown after each step.
const EASING: f32 = 0.85;

/// A player.
#[derive(Clone, Debug)]
pub struct Player {
    /// Where the feet are, and how the player is moving.
    pub state: WalkerState,
    /// The look, relative to the player's way up.
    pub look: Look,
    /// The phase of the walk, in radians: a foot comes down at each multiple of pi.
    pub stride: f32,
    /// Whether the player is running.
    pub sprinting: bool,
    /// Whether the flashlight is on.
    pub flashlight: bool,
    /// The host's is 0, and no two guests have had the same.
    pub(crate) id: u32,
    /// False for the own player of a host at which nobody plays.
    pub(crate) is_present: bool,
    /// A caught player can only look, until the night ends.
    pub(crate) is_caught: bool,
    /// Takes +y to the player's way up.
    pub(crate) frame: Quat,
    /// From the eyes toward what the crosshair covers. In third person that is not the way of the look.
    pub(crate) aim: Vec3,
    pub(crate) slot: usize,
    pub(crate) primary: Button,
    pub(crate) secondary: Button,
    pub(crate) sword: Sword,
    pub(crate) slam: Option<Slam>,
    pub(crate) tally: Tally,
    /// The first key of a pair, and the step at which it lapses.
    pub(crate) prefix: Option<(Command, u32)>,
    /// With the step at which it goes.
    pub(crate) message: Option<(String, u32)>,
    /// From the feet to where they are shown, while a correction is eased in.
    pub(crate) easing: Vec3,
    /// Where the feet are shown after the step before last, and after the last.
    pub(crate) shown: [Vec3; 2],
    sneak_grace: u32,
    pub(crate) walker: Walker,
    pub(crate) body: BodyId,
    pub(crate) collider: ColliderId,
}

impl Player {
    pub(crate) fn new(world: &mut World3, id: u32, sensitivity: f32) -> Result<Self> {
        let (walker, state) = (Walker::default(), WalkerState::at(HOME));
        let mut body = walker.body(&state).mass(MASS);
        let hull = body.colliders.remove(0).layer(layer::PLAYER).hears(Hears::Colliders);
        let body = world.insert(body)?;
        let sees = layer::WALLS | layer::PLAYER | layer::ANIMAL | layer::MOON | layer::GRAB;
        let mut look = Look::default();
        look.sensitivity = sensitivity;
        Ok(Self {
            state,
            look,
            stride: 0.0,
            sprinting: false,
            flashlight: false,
            id,
            is_present: true,
            is_caught: false,
            frame: Quat::IDENTITY,
            aim: look.direction(),
            slot: 0,
            primary: Button::default(),
            secondary: Button::default(),
            collider: world.add_collider(body, hull.mask(sees))?,
            sword: Sword::new(world)?,
            slam: None,
            tally: Tally::default(),
            prefix: None,
            message: None,
            easing: Vec3::ZERO,
            shown: [HOME; 2],
            sneak_grace: 0,
            walker,
            body,
        })
    }

    /// Takes in one step's keys, and returns those for the walker.
    pub(crate) fn press(&mut self, input: &Input) -> WalkerInput {
        self.primary.update(input.primary);
        self.secondary.update(input.secondary);
        let sneak = input.sneak || self.state.sneaking && self.sneak_grace > 0;
        self.sneak_grace = if input.sneak { SNEAK_GRACE } else { self.sneak_grace.saturating_sub(1) };
        let mut keys = WalkerInput::new(input.movement, self.direction());
        (keys.jump, keys.sprint, keys.sneak) = (input.jump, input.sprint, sneak);
        keys
    }

    /// The number that others know the player by.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Where to draw the feet, `blend` of the way from the step before last to the last.
    pub fn shown_feet(&self, blend: f32) -> Vec3 {
        self.shown[0].lerp(self.shown[1], blend)
    }

    /// Where the eyes are.
    pub fn eyes(&self) -> Vec3 {
        self.walker.eyes(&self.state)
    }

    /// The unit direction of the look.
    pub fn direction(&self) -> Vec3 {
        self.frame * self.look.direction()
    }

    /// The rotation of the body, which faces -z.
    pub fn rotation(&self) -> Quat {
        self.frame * Quat::from_rotation_y(-self.look.yaw.to_radians())
    }

    /// The rotation of the head, which looks along -z.
    pub fn head(&self) -> Quat {
        self.rotation() * Quat::from_rotation_x(self.look.pitch.to_radians())
    }

    /// The player's sword.
    pub fn sword(&self) -> &Sword {
        &self.sword
    }

    /// The player's great sword, from when it is aimed until it fades.
    pub fn slam(&self) -> Option<&Slam> {
        self.slam.as_ref()
    }

    /// The mouse motion that turns the look to a point.
    pub fn pixels_toward(&self, point: Vec3) -> Vec2 {
        let toward = self.frame.inverse() * (point - self.eyes());
        let yaw = toward.x.atan2(-toward.z).to_degrees();
        let pitch = toward.y.atan2(toward.x.hypot(toward.z)).to_degrees();
        let turn = (yaw - self.look.yaw + 180.0).rem_euclid(360.0) - 180.0;
        Vec2::new(turn, self.look.pitch - pitch) / self.look.sensitivity
    }

    pub(crate) fn cell(&self) -> IVec3 {
        (self.state.position + self.state.up * (self.walker.height / 2.0)).floor().as_ivec3()
    }

    /// Returns whether a foot came down.
    pub(crate) fn take_stride(&mut self, distance: f32) -> bool {
        let before = self.stride;
        self.stride = (before + distance * PI / PACE) % (2.0 * PI);
        (before < PI) != (self.stride < PI)
    }

    /// Notes where a step has left the feet.
    pub(crate) fn arrive(&mut self, feet: Vec3) {
        self.easing *= EASING;
        (self.state.position, self.shown) = (feet, [self.shown[1], feet + self.easing]);
    }
}

/// What is remembered of the other players.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roster {
    pub arrivals: u32,
    /// The deeds of those who have left.
    pub departed: Tally,
}
