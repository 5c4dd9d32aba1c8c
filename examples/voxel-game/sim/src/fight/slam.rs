//! The ground slam: a great sword that is aimed, dropped, and sends a shockwave where it strikes.

use jostle::glam::Vec3;
use jostle::{Body, Collider, Filter, Shape};

use crate::state::{DT, ME, Slam, SlamState, What};
use crate::{Game, Pose, Result, layer};

/// How far away the marker can be.
const RANGE: f32 = 10.0;
/// How high the tip hangs over the marker, under the open sky.
const HOVER: f32 = 4.0;
const FALL_SPEED: f32 = 26.0;
/// How long it falls before it gives up, and how long it stands in the ground, in seconds.
const FALL_TIME: f32 = 2.0;
const STAND_TIME: f32 = 0.9;
const FULL_SCALE: f32 = 1.7;

impl Game {
    /// The great sword, from when it is aimed until it fades.
    pub fn slam(&self) -> Option<&Slam> {
        self.player().slam()
    }

    /// Puts away a slam that is being aimed, without dropping it: for a pause, which lets go of every button.
    pub fn lower_slam(&mut self) {
        self.lower_slam_of(ME);
        self.fighting.has_lowered = true;
    }

    pub(crate) fn lower_slam_of(&mut self, who: usize) {
        self.players[who].slam.take_if(|slam| slam.state == SlamState::Aiming);
    }

    pub(super) fn work_slam(&mut self, who: usize) -> Result<()> {
        let Some(mut slam) = self.players[who].slam else {
            if self.players[who].secondary.pressed && self.holds_sword(who) {
                self.players[who].slam = Some(self.aim_slam(who)?);
            }
            return Ok(());
        };
        slam.age += DT;
        self.players[who].slam = match slam.state {
            SlamState::Aiming if !self.holds_sword(who) => None,
            SlamState::Aiming if self.players[who].secondary.held => Some(self.aim_slam(who)?),
            SlamState::Aiming => Some(self.drop_slam(who, slam)?),
            SlamState::Falling => Some(slam),
            SlamState::Struck if slam.age > STAND_TIME => None,
            SlamState::Struck => Some(Slam { scale: slam.scale + (FULL_SCALE - slam.scale) * 0.25, ..slam }),
        };
        Ok(())
    }

    fn aim_slam(&self, who: usize) -> Result<Slam> {
        let player = &self.players[who];
        let (eyes, direction, up) = (player.eyes(), player.aim, player.state.up);
        let clear_for = |from: Vec3, direction: Vec3, most: f32| -> Result<f32> {
            let hit = self.world.ray(from, direction, Filter::default().mask(layer::WALLS).max_distance(most))?;
            Ok(hit.map_or(most, |hit| (hit.distance - 0.3).max(0.0)))
        };
        let ahead = eyes + direction * clear_for(eyes, direction, RANGE)?;
        let target = self.ground_under(ahead, up, 40.0)?.unwrap_or(ahead);
        let tip = target + up * (0.1 + clear_for(target + up * 0.1, up, HOVER)?);
        let pose = Pose::at(tip).rotated(player.rotation());
        Ok(Slam { state: SlamState::Aiming, target, pose, scale: 1.0, age: 0.0, tip: None })
    }

    fn drop_slam(&mut self, who: usize, slam: Slam) -> Result<Slam> {
        let body = self.world.insert(Body::fixed().at(slam.pose.position).velocity(slam.up() * -FALL_SPEED))?;
        let tip = Collider::trigger(Shape::ball(0.05)).layer(layer::SWORD).mask(layer::WALLS).swept();
        let tip = Some((body, self.world.add_collider(body, tip)?));
        self.announce_deed(who, slam.pose.position, What::SlamDropped);
        Ok(Slam { state: SlamState::Falling, age: 0.0, tip, ..slam })
    }

    pub(crate) fn land_slam(&mut self, who: usize) -> Result<()> {
        let Some(mut slam @ Slam { tip: Some((body, tip)), .. }) = self.players[who].slam else { return Ok(()) };
        slam.pose.position = self.world.position(body)?;
        let on_grid = self.world.cell_contacts_for(tip)?.map(|contact| contact.point);
        let struck = on_grid.chain(self.world.contacts_for(tip)?.map(|contact| contact.point)).next();
        if struck.is_none() && slam.age < FALL_TIME {
            self.players[who].slam = Some(slam);
            return Ok(());
        }
        self.world.remove(body)?;
        self.players[who].slam =
            struck.map(|target| Slam { state: SlamState::Struck, target, age: 0.0, tip: None, ..slam });
        if let Some(point) = struck {
            self.send_shockwave(Some(who), point, slam.up())?;
            self.announce_deed(who, point, What::SlamLanded);
        }
        Ok(())
    }
}
