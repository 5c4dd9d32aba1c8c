//! The sword's states, and the Bezier arc that it follows.

use jostle::glam::{Mat3, Quat, Vec3};
use jostle::{Body, BodyId, Collider, ColliderId, Hears, Shape, World3};
use serde::{Deserialize, Serialize};

use super::Blow;
use crate::{Pose, Result, layer};

const SWING_STEPS: u32 = 14;
const FOLLOW_UP_STEPS: u32 = 18;
const COOLDOWN_STEPS: u32 = 20;
/// The box that cuts, from the grip. It is longer and thicker than the blade that is drawn, to be kind to the aim.
const EDGE: Vec3 = Vec3::new(0.3, 2.6, 0.7);
/// The forward swing's control points as the player sees them, from high on the right to low on the left.
const ARC: [Vec3; 3] = [Vec3::new(1.5, 0.7, -0.5), Vec3::new(0.0, 0.0, -2.6), Vec3::new(-1.5, -0.7, -0.5)];
const SHOULDER: Vec3 = Vec3::new(0.0, -0.3, -0.15);
const ARM: f32 = 0.5;
const REST_GRIP: Vec3 = Vec3::new(0.46, -0.38, -0.64);

/// Which way a swing goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Swing {
    /// From right to left.
    Forward,
    /// From left to right.
    Reverse,
}

impl Swing {
    fn arc(self) -> [Vec3; 3] {
        ARC.map(|point| if self == Self::Forward { point } else { point.with_x(-point.x) })
    }

    /// Where the sword is, as the player sees it, a fraction of the way through.
    fn pose(self, fraction: f32) -> Pose {
        let [start, bend, end] = self.arc();
        let (early, late) = (start.lerp(bend, fraction), bend.lerp(end, fraction));
        let blade = early.lerp(late, fraction).normalize();
        let flat = (late - early).cross(blade).normalize();
        let rotation = Quat::from_mat3(&Mat3::from_cols(blade.cross(flat), blade, flat));
        Pose::at(SHOULDER + blade * ARM).rotated(rotation)
    }

    /// How far its plane is rolled about the look, in radians.
    pub(crate) fn tilt(self) -> f32 {
        let [start, ..] = self.arc();
        (start.y / start.x).atan()
    }
}

/// What the sword is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SwordState {
    /// A click starts the forward swing.
    Ready,
    /// Swinging. A click during the forward swing is kept for the reverse one.
    Locked(Swing),
    /// A click starts the reverse swing.
    FollowUp,
    /// Resting: clicks do nothing.
    Cooldown,
}

/// The sword. Its origin is the grip, the blade runs along +y, and its edges face along x.
#[derive(Clone, Debug)]
pub struct Sword {
    /// What it is doing.
    pub state: SwordState,
    /// Where it is in the world.
    pub pose: Pose,
    /// Where it is from the player's eyes, which look along -z.
    pub in_view: Pose,
    /// The steps spent in this state.
    pub(crate) steps: u32,
    /// Whether there was a click during the forward swing.
    pub(crate) is_combo_wanted: bool,
    pub(crate) blow: Blow,
    pub(crate) body: BodyId,
    pub(crate) edge: ColliderId,
}

impl Sword {
    pub(crate) fn new(world: &mut World3) -> Result<Self> {
        let body = world.insert(Body::fixed().disabled())?;
        let edge = Collider::trigger(Shape::cuboid(EDGE)).at(Vec3::Y * EDGE.y / 2.0).swept().hears(Hears::Colliders);
        let edge = world.add_collider(body, edge.layer(layer::SWORD).mask(layer::MOBS))?;
        let (state, blow) = (SwordState::Ready, Blow::default());
        Ok(Self { state, pose: at_rest(), in_view: at_rest(), steps: 0, is_combo_wanted: false, blow, body, edge })
    }

    pub(crate) fn next_state(&self, is_held: bool, is_clicked: bool) -> Option<SwordState> {
        match self.state {
            SwordState::Ready if is_clicked => Some(SwordState::Locked(Swing::Forward)),
            SwordState::Locked(_) | SwordState::FollowUp if !is_held => Some(SwordState::Cooldown),
            SwordState::Locked(Swing::Forward) if self.steps >= SWING_STEPS => Some(SwordState::FollowUp),
            SwordState::Locked(Swing::Reverse) if self.steps >= SWING_STEPS => Some(SwordState::Cooldown),
            SwordState::FollowUp if is_clicked || self.is_combo_wanted => Some(SwordState::Locked(Swing::Reverse)),
            SwordState::FollowUp if self.steps >= FOLLOW_UP_STEPS => Some(SwordState::Cooldown),
            SwordState::Cooldown if self.steps >= COOLDOWN_STEPS => Some(SwordState::Ready),
            _ => None,
        }
    }

    /// Lets a step pass, in a new state or the same, in the hand of someone with these eyes and this head.
    pub(crate) fn advance(&mut self, next: Option<SwordState>, eyes: Vec3, head: Quat) {
        (self.state, self.steps) = next.map_or((self.state, self.steps.saturating_add(1)), |state| (state, 0));
        let Pose { position, rotation } = self.in_view;
        let toward =
            |goal: Pose| Pose::at(position.lerp(goal.position, 0.2)).rotated(rotation.slerp(goal.rotation, 0.2));
        self.in_view = match self.state {
            SwordState::Locked(swing) => swing.pose(self.steps.min(SWING_STEPS) as f32 / SWING_STEPS as f32),
            // It hangs at the end of the forward swing while the reverse one is on offer.
            SwordState::FollowUp => toward(Swing::Reverse.pose(0.0)),
            SwordState::Ready | SwordState::Cooldown => toward(at_rest()),
        };
        self.pose = Pose::at(eyes + head * self.in_view.position).rotated((head * self.in_view.rotation).normalize());
    }
}

fn at_rest() -> Pose {
    Pose::at(REST_GRIP).rotated(Quat::from_rotation_x(-0.4) * Quat::from_rotation_y(0.2))
}
