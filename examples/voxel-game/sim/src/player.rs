//! The player: the voxel crate's walker, with a look and a stride.

use std::f32::consts::PI;

use jostle::glam::{IVec3, Quat, Vec2, Vec3};
use jostle::{BodyId, ColliderId, Hears, Target, World3};
use jostle_voxel::{Look, Voxel, Walker, WalkerInput, WalkerState};

use crate::error::require;
use crate::{DT, GROUND, Game, Input, Result, What, layer};

const MASS: f32 = 80.0;
/// The distance between two footfalls.
const PACE: f32 = 1.9;
/// The slowest landing that is heard.
const THUD_SPEED: f32 = 7.0;
/// Below this, a player has fallen off the world.
const VOID: f32 = -160.0;
/// Past this distance from the origin, f32 is too coarse to walk on.
const WORLD_EDGE: f32 = 100_000.0;
pub(crate) const HOME: Vec3 = Vec3::new(0.5, GROUND as f32, 0.5);

/// The player.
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
    /// Takes +y to the player's way up.
    pub(crate) frame: Quat,
    pub(crate) walker: Walker,
    pub(crate) body: BodyId,
    pub(crate) collider: ColliderId,
}

impl Player {
    pub(crate) fn new(world: &mut World3, sensitivity: f32) -> Result<Self> {
        let (walker, state) = (Walker::default(), WalkerState::at(HOME));
        let mut body = walker.body(&state).mass(MASS);
        let hull = body.colliders.remove(0).layer(layer::PLAYER).hears(Hears::Colliders);
        let body = world.insert(body)?;
        let collider = world.add_collider(body, hull.mask(layer::WALLS | layer::ANIMAL | layer::MOON | layer::GRAB))?;
        let mut look = Look::default();
        look.sensitivity = sensitivity;
        let frame = Quat::IDENTITY;
        Ok(Self { state, look, stride: 0.0, sprinting: false, flashlight: false, frame, walker, body, collider })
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
    pub(crate) fn head(&self) -> Quat {
        self.rotation() * Quat::from_rotation_x(self.look.pitch.to_radians())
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
}

impl Game {
    /// The player.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// Turns the look by mouse motion in pixels, x to the right and y down.
    pub fn turn(&mut self, pixels: impl Into<Vec2>) {
        self.player.look.turn(pixels);
    }

    /// Turns the look to a point.
    pub fn look_at(&mut self, point: impl Into<Vec3>) {
        self.turn(self.player.pixels_toward(point.into()));
    }

    /// Puts the player's feet somewhere, at rest, and loads all the chunks round them.
    pub fn teleport(&mut self, feet: impl Into<Vec3>) -> Result<()> {
        let feet = feet.into();
        require_in_world(feet)?;
        self.land.stream(&mut self.world, feet, self.options.view_radius, usize::MAX)?;
        let Player { state, walker, body, .. } = &mut self.player;
        (state.position, state.velocity, state.character) = (feet, Vec3::ZERO, Default::default());
        walker.set_state(&mut self.world, *body, state)?;
        self.cut_camera();
        Ok(())
    }

    pub(crate) fn walk(&mut self, input: &Input) -> Result<()> {
        let Input { movement, jump, sprint, sneak, .. } = *input;
        let mut keys = WalkerInput::new(movement, self.player.direction());
        (keys.jump, keys.sprint, keys.sneak) = (jump, sprint, sneak);
        let before = self.player.state;
        self.player.state.pull = self.pull_at(before.position + before.up);
        let Player { state, walker, body, .. } = &mut self.player;
        walker.step(&mut self.world, *body, state, keys, DT)?;
        let after = *state;
        self.player.sprinting = sprint && movement != Vec2::ZERO && !(after.flying || after.swimming || after.sneaking);

        let fall_speed = -before.velocity.dot(before.up);
        if after.swimming && !before.swimming && fall_speed > 3.0 {
            self.announce(after.position + after.up * 0.6, What::Splash);
        } else if after.grounded() && fall_speed > THUD_SPEED && !after.flying {
            self.announce(after.position, What::Landed { speed: fall_speed });
        }
        if let Some(ground) = after.character.ground {
            self.take_stride(after.position.distance(before.position), ground.target);
        }
        Ok(())
    }

    fn take_stride(&mut self, distance: f32, ground: Target<jostle::Dim3>) {
        let before = self.player.stride;
        self.player.stride = (before + distance * PI / PACE) % (2.0 * PI);
        if (before < PI) != (self.player.stride < PI) {
            let voxel = match ground {
                Target::Cell { user_data, .. } | Target::Collider(jostle::Side { user_data, .. }) => user_data,
                Target::Unloaded { .. } => return,
            };
            self.announce(self.player.state.position, What::Footstep(Voxel::from_user_data(voxel)));
        }
    }

    /// Reads back where the step left the player.
    pub(crate) fn follow_player(&mut self) -> Result<()> {
        let feet = self.world.position(self.player.body)?;
        self.player.state.position = feet;
        if feet.y < VOID || require_in_world(feet).is_err() {
            self.say("You fell off the world");
            self.go_home()?;
        }
        Ok(())
    }

    /// Stands the player on top of whatever is at the middle of the world.
    pub(crate) fn go_home(&mut self) -> Result<()> {
        self.stand_on_top(self.planet().map_or(HOME, |planet| planet.centre + HOME))
    }

    /// Stands the player on the highest thing over or under a point.
    pub(crate) fn stand_on_top(&mut self, point: Vec3) -> Result<()> {
        let level = point.with_y(HOME.y);
        self.stand(Vec3::Y)?;
        self.teleport(level)?;
        let top = self.ground_under(level + Vec3::Y * 48.0, Vec3::Y, 80.0)?;
        self.teleport(top.unwrap_or(level))
    }

    pub(crate) fn stand(&mut self, up: Vec3) -> Result<()> {
        let Player { state, walker, body, frame, .. } = &mut self.player;
        *frame = (Quat::from_rotation_arc(state.up, up) * *frame).normalize();
        Ok(walker.stand(&mut self.world, *body, state, up)?)
    }

    /// The first floor below a point, within a distance.
    pub(crate) fn ground_under(&self, point: Vec3, up: Vec3, distance: f32) -> Result<Option<Vec3>> {
        let floors = jostle::Filter::default().mask(layer::WALLS).max_distance(distance);
        Ok(self.world.ray(point, -up, floors)?.filter(|hit| !hit.inside).map(|hit| hit.point))
    }
}

pub(crate) fn require_in_world(point: Vec3) -> Result<()> {
    require(point.abs().cmple(Vec3::splat(WORLD_EDGE)).all(), "a position", "within 100,000 of zero", point)
}
