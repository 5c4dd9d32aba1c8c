//! The ground slam: a great sword that is aimed, dropped, and sends a shockwave where it strikes.

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Collider, ColliderId, Filter, Shape};

use crate::{DT, Game, Pose, Result, What, layer};

/// How far away the marker can be.
const RANGE: f32 = 10.0;
/// How high the tip hangs over the marker, under the open sky.
const HOVER: f32 = 4.0;
const FALL_SPEED: f32 = 26.0;
/// How long it falls before it gives up, and how long it stands in the ground, in seconds.
const FALL_TIME: f32 = 2.0;
const STAND_TIME: f32 = 0.9;
const FULL_SCALE: f32 = 1.7;

/// Where a slam has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlamState {
    /// The button is held: a beam marks the target, under a ghost of the sword.
    Aiming,
    /// It is on its way down.
    Falling,
    /// It stands in the ground and grows.
    Struck,
}

/// The great sword. Its origin is its tip, and its hilt is toward +y.
#[derive(Clone, Copy, Debug)]
pub struct Slam {
    /// Where it has got to.
    pub state: SlamState,
    /// The ground under it.
    pub target: Vec3,
    /// Where it is.
    pub pose: Pose,
    /// Its size, as a multiple of [`Slam::LENGTH`].
    pub scale: f32,
    /// The seconds spent in this state.
    age: f32,
    /// Its tip, while it falls.
    tip: Option<(BodyId, ColliderId)>,
}

impl Slam {
    /// From its tip to the end of its hilt, before it grows.
    pub const LENGTH: f32 = 3.5;

    fn up(&self) -> Vec3 {
        self.pose.rotation * Vec3::Y
    }
}

impl Game {
    /// The great sword, from when it is aimed until it fades.
    pub fn slam(&self) -> Option<&Slam> {
        self.fighting.slam.as_ref()
    }

    pub(super) fn work_slam(&mut self) -> Result<()> {
        let Some(mut slam) = self.fighting.slam else {
            if self.secondary.pressed && self.holds_sword() {
                self.fighting.slam = Some(self.aim_slam()?);
            }
            return Ok(());
        };
        slam.age += DT;
        self.fighting.slam = match slam.state {
            SlamState::Aiming if !self.holds_sword() => None,
            SlamState::Aiming if self.secondary.held => Some(self.aim_slam()?),
            SlamState::Aiming => Some(self.drop_slam(slam)?),
            SlamState::Falling => Some(slam),
            SlamState::Struck if slam.age > STAND_TIME => None,
            SlamState::Struck => Some(Slam { scale: slam.scale + (FULL_SCALE - slam.scale) * 0.25, ..slam }),
        };
        Ok(())
    }

    fn aim_slam(&self) -> Result<Slam> {
        let (eyes, direction, up) = (self.player.eyes(), self.player.direction(), self.player.state.up);
        let clear_for = |from: Vec3, direction: Vec3, most: f32| -> Result<f32> {
            let hit = self.world.ray(from, direction, Filter::default().mask(layer::WALLS).max_distance(most))?;
            Ok(hit.map_or(most, |hit| (hit.distance - 0.3).max(0.0)))
        };
        let ahead = eyes + direction * clear_for(eyes, direction, RANGE)?;
        let target = self.ground_under(ahead, up, 40.0)?.unwrap_or(ahead);
        let tip = target + up * (0.1 + clear_for(target + up * 0.1, up, HOVER)?);
        let pose = Pose::at(tip).rotated(self.player.rotation());
        Ok(Slam { state: SlamState::Aiming, target, pose, scale: 1.0, age: 0.0, tip: None })
    }

    fn drop_slam(&mut self, slam: Slam) -> Result<Slam> {
        let body = self.world.insert(Body::fixed().at(slam.pose.position).velocity(slam.up() * -FALL_SPEED))?;
        let tip = Collider::trigger(Shape::ball(0.05)).layer(layer::SWORD).mask(layer::WALLS).swept();
        let tip = Some((body, self.world.add_collider(body, tip)?));
        self.announce(slam.pose.position, What::SlamDropped);
        Ok(Slam { state: SlamState::Falling, age: 0.0, tip, ..slam })
    }

    pub(super) fn land_slam(&mut self) -> Result<()> {
        let Some(mut slam @ Slam { tip: Some((body, tip)), .. }) = self.fighting.slam else { return Ok(()) };
        slam.pose.position = self.world.position(body)?;
        let on_grid = self.world.cell_contacts_for(tip)?.map(|contact| contact.point);
        let struck = on_grid.chain(self.world.contacts_for(tip)?.map(|contact| contact.point)).next();
        if struck.is_none() && slam.age < FALL_TIME {
            self.fighting.slam = Some(slam);
            return Ok(());
        }
        self.world.remove(body)?;
        self.fighting.slam =
            struck.map(|target| Slam { state: SlamState::Struck, target, age: 0.0, tip: None, ..slam });
        if let Some(point) = struck {
            self.send_shockwave(point, slam.up())?;
            self.announce(point, What::SlamLanded);
        }
        Ok(())
    }
}
