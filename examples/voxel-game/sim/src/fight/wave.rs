//! The blade of light that each swing sends forward.

use jostle::glam::{Quat, Vec3};
use jostle::{Body, BodyId, Collider, Shape};

use crate::state::{Blow, DT, News, Swing, Wave, Weapon, What};
use crate::{Game, Pose, Result, layer};

const SPEED: f32 = 20.0;
/// Along its flight, and along the way up of whoever sent it.
const IMPULSE: f32 = 620.0;
const LIFT: f32 = 330.0;

impl Game {
    /// The waves in flight.
    pub fn waves(&self) -> &[Wave] {
        &self.fighting.waves
    }

    pub(super) fn send_wave(&mut self, who: usize, swing: Swing) -> Result<()> {
        let player = &self.players[who];
        let (eyes, direction, up) = (player.eyes(), player.direction(), player.state.up);
        let position = eyes + direction * 1.2 - up * 0.35;
        let pose = Pose::at(position).rotated(player.head() * Quat::from_rotation_z(swing.tilt()));
        self.add_wave(pose, direction * IMPULSE + up * LIFT, Blow::new(Some(player.id), eyes))?;
        self.spread(News::Wave(pose), Some(who));
        self.announce_deed(who, position, What::WaveSent);
        Ok(())
    }

    /// Shows a guest another player's wave.
    pub(crate) fn copy_wave(&mut self, pose: Pose) -> Result<()> {
        self.add_wave(pose, Vec3::ZERO, Blow::default())
    }

    fn add_wave(&mut self, pose: Pose, impulse: Vec3, blow: Blow) -> Result<()> {
        let blade = Collider::trigger(Shape::cuboid(Wave::SIZE)).layer(layer::WAVE).mask(layer::NOTHING);
        let body = Body::fixed().at(pose.position).rotated(pose.rotation).velocity(pose.rotation * Vec3::NEG_Z * SPEED);
        let body = self.world.insert(body.with(blade))?;
        self.fighting.waves.push(Wave { pose, age: 0.0, impulse, blow, body });
        Ok(())
    }

    pub(super) fn age_waves(&mut self) -> Result<()> {
        for wave in &mut self.fighting.waves {
            wave.age += DT;
            wave.pose.position = self.world.position(wave.body)? + self.world.velocity(wave.body)? * DT;
        }
        let mut spent = self.fighting.waves.extract_if(.., |wave| wave.age > Wave::LIFE);
        Ok(spent.try_for_each(|wave| self.world.remove(wave.body))?)
    }

    /// Hits a mob with a body, if that is a wave.
    pub(super) fn meet_wave(&mut self, body: BodyId, mob: BodyId) -> Result<()> {
        let Some(index) = self.waves().iter().position(|wave| wave.body == body) else { return Ok(()) };
        let mut blow = std::mem::take(&mut self.fighting.waves[index].blow);
        self.hit(&mut blow, mob, Weapon::Wave, self.waves()[index].impulse)?;
        self.fighting.waves[index].blow = blow;
        Ok(())
    }
}
