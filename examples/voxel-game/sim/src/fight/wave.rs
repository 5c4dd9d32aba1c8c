//! The blade of light that each swing sends forward.

use jostle::glam::{Quat, Vec3};
use jostle::{Body, BodyId, Collider, Shape};

use super::Victims;
use crate::{DT, Game, Pose, Result, Swing, What, layer};

const SPEED: f32 = 20.0;
/// Along its flight, and along the way up of whoever sent it.
const IMPULSE: f32 = 620.0;
const LIFT: f32 = 330.0;

/// A blade of light. It flies along its own -z.
#[derive(Clone, Debug)]
pub struct Wave {
    /// Where it is.
    pub pose: Pose,
    /// The seconds since it was sent.
    pub age: f32,
    impulse: Vec3,
    victims: Victims,
    body: BodyId,
}

impl Wave {
    /// Its width, thickness and depth. It is deeper than one step's flight, so it needs no sweep.
    pub const SIZE: Vec3 = Vec3::new(3.6, 0.6, 0.8);
    /// How long it lasts, in seconds.
    pub const LIFE: f32 = 1.1;
}

impl Game {
    /// The waves in flight.
    pub fn waves(&self) -> &[Wave] {
        &self.fighting.waves
    }

    pub(super) fn send_wave(&mut self, swing: Swing) -> Result<()> {
        let (direction, up) = (self.player.direction(), self.player.state.up);
        let position = self.player.eyes() + direction * 1.2 - up * 0.35;
        let pose = Pose::at(position).rotated(self.player.head() * Quat::from_rotation_z(swing.tilt()));
        let blade = Collider::trigger(Shape::cuboid(Wave::SIZE)).layer(layer::WAVE).mask(layer::NOTHING);
        let body = Body::fixed().at(position).rotated(pose.rotation).velocity(direction * SPEED).with(blade);
        let (body, impulse) = (self.world.insert(body)?, direction * IMPULSE + up * LIFT);
        self.fighting.waves.push(Wave { pose, age: 0.0, impulse, victims: Victims::default(), body });
        self.announce(position, What::WaveSent);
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

    /// What a body gives a mob, if it is a wave that has not hit that mob yet.
    pub(super) fn wave_impulse(&mut self, body: BodyId, mob: BodyId) -> Option<Vec3> {
        let wave = self.fighting.waves.iter_mut().find(|wave| wave.body == body)?;
        wave.victims.is_new(mob).then_some(wave.impulse)
    }
}
