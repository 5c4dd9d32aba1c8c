//! The sword: a swept trigger that follows a Bezier arc.

use jostle::glam::{Mat3, Quat, Vec3};
use jostle::{Body, BodyId, Collider, ColliderId, Hears, Shape, World3};

use super::Victims;
use crate::{Game, Item, Pose, Result, Weapon, What, layer};

const SWING_STEPS: u32 = 14;
const FOLLOW_UP_STEPS: u32 = 18;
const COOLDOWN_STEPS: u32 = 20;
/// The step of a swing that sends its wave: just after the blade has passed the crosshair.
const WAVE_STEP: u32 = 9;
/// The box that cuts, from the grip. It is longer and thicker than the blade that is drawn, to be kind to the aim.
const EDGE: Vec3 = Vec3::new(0.3, 2.6, 0.7);
const KNOCKBACK: f32 = 200.0;
/// The forward swing's control points as the player sees them, from high on the right to low on the left.
const ARC: [Vec3; 3] = [Vec3::new(1.5, 0.7, -0.5), Vec3::new(0.0, 0.0, -2.6), Vec3::new(-1.5, -0.7, -0.5)];
const SHOULDER: Vec3 = Vec3::new(0.0, -0.3, -0.15);
const ARM: f32 = 0.5;
const REST_GRIP: Vec3 = Vec3::new(0.46, -0.38, -0.64);

/// Which way a swing goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub(super) fn tilt(self) -> f32 {
        let [start, ..] = self.arc();
        (start.y / start.x).atan()
    }
}

/// What the sword is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwordState {
    /// A click starts the forward swing.
    Ready,
    /// Swinging: clicks do nothing.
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
    steps: u32,
    victims: Victims,
    body: BodyId,
    edge: ColliderId,
}

impl Sword {
    pub(super) fn new(world: &mut World3) -> Result<Self> {
        let body = world.insert(Body::fixed().disabled())?;
        let edge = Collider::trigger(Shape::cuboid(EDGE)).at(Vec3::Y * EDGE.y / 2.0).swept().hears(Hears::Colliders);
        let edge = world.add_collider(body, edge.layer(layer::SWORD).mask(layer::MOBS))?;
        let (state, victims) = (SwordState::Ready, Victims::default());
        Ok(Self { state, pose: at_rest(), in_view: at_rest(), steps: 0, victims, body, edge })
    }
}

fn at_rest() -> Pose {
    Pose::at(REST_GRIP).rotated(Quat::from_rotation_x(-0.4) * Quat::from_rotation_y(0.2))
}

impl Game {
    /// The sword.
    pub fn sword(&self) -> &Sword {
        &self.fighting.sword
    }

    fn next_sword_state(&self) -> Option<SwordState> {
        let (sword, clicked) = (self.sword(), self.primary.pressed && self.holds_sword());
        match sword.state {
            SwordState::Ready if clicked => Some(SwordState::Locked(Swing::Forward)),
            SwordState::Locked(_) if !self.holds_sword() => Some(SwordState::Cooldown),
            SwordState::Locked(Swing::Forward) if sword.steps >= SWING_STEPS => Some(SwordState::FollowUp),
            SwordState::Locked(Swing::Reverse) if sword.steps >= SWING_STEPS => Some(SwordState::Cooldown),
            SwordState::FollowUp if clicked => Some(SwordState::Locked(Swing::Reverse)),
            SwordState::FollowUp if sword.steps >= FOLLOW_UP_STEPS => Some(SwordState::Cooldown),
            SwordState::Cooldown if sword.steps >= COOLDOWN_STEPS => Some(SwordState::Ready),
            _ => None,
        }
    }

    pub(super) fn swing_sword(&mut self) -> Result<()> {
        let (next, eyes, head) = (self.next_sword_state(), self.player.eyes(), self.player.head());
        let in_world = |pose: Pose| Pose::at(eyes + head * pose.position).rotated((head * pose.rotation).normalize());
        let sword = &mut self.fighting.sword;
        (sword.state, sword.steps) = next.map_or((sword.state, sword.steps.saturating_add(1)), |state| (state, 0));
        self.world.set_enabled(sword.body, matches!(sword.state, SwordState::Locked(_)))?;

        let SwordState::Locked(swing) = sword.state else {
            // It hangs at the end of the forward swing while the reverse one is on offer.
            let goal = if sword.state == SwordState::FollowUp { Swing::Reverse.pose(0.0) } else { at_rest() };
            let Pose { position, rotation } = sword.in_view;
            sword.in_view = Pose::at(position.lerp(goal.position, 0.2)).rotated(rotation.slerp(goal.rotation, 0.2));
            sword.pose = in_world(sword.in_view);
            return Ok(());
        };
        sword.in_view = swing.pose(sword.steps as f32 / SWING_STEPS as f32);
        sword.pose = in_world(sword.in_view);
        if sword.steps == 0 {
            // A teleport, so that it cuts nothing on its way from where the last swing ended.
            sword.victims = Victims::default();
            self.world.set_position(sword.body, sword.pose.position)?;
            self.world.set_rotation(sword.body, sword.pose.rotation)?;
            self.announce(eyes, What::Swung(swing));
            return Ok(());
        }
        self.world.move_to(sword.body, sword.pose.position, sword.pose.rotation)?;
        if sword.steps == WAVE_STEP { self.send_wave(swing) } else { Ok(()) }
    }

    pub(super) fn cut(&mut self) -> Result<()> {
        let sword = &mut self.fighting.sword;
        let met = self.world.contacts_for(sword.edge)?.map(|contact| contact.other.body);
        let cut: Vec<_> = met.filter(|&body| sword.victims.is_new(body)).collect();
        let damage = if self.held() == Item::GlowingSword { 2 } else { 1 };
        for body in cut {
            self.hit(body, Weapon::Sword, self.player.direction() * KNOCKBACK);
            self.wound(body, damage)?;
        }
        Ok(())
    }
}
