//! The moon's orbit, and bouncing off it.

use jostle::Phase;

use crate::state::{DT, Moon, What, orbit};
use crate::{Game, Result};

/// Radians a second.
const ORBIT_RATE: f32 = 0.06;
/// The least speed at which the player leaves it.
const BOUNCE_SPEED: f32 = 16.0;

impl Game {
    /// The moon, once there is a planet.
    pub fn moon(&self) -> Option<&Moon> {
        self.moon.as_ref()
    }

    pub(crate) fn steer_moon(&mut self) -> Result<()> {
        let Some(moon) = &mut self.moon else { return Ok(()) };
        let (from, off_course) = (orbit(moon.angle), moon.focus + orbit(moon.angle) - moon.position);
        moon.angle = (moon.angle + ORBIT_RATE * DT) % std::f32::consts::TAU;
        Ok(self.world.set_velocity(moon.body, (orbit(moon.angle) - from) / DT + off_course)?)
    }

    /// Takes a host's word of how far round the moon is. It steers there, unless it is far off.
    pub(crate) fn set_moon_angle(&mut self, angle: f32) -> Result<()> {
        let Some(moon) = &mut self.moon else { return Ok(()) };
        moon.angle = angle;
        if moon.position.distance(moon.focus + orbit(angle)) > Moon::RADIUS {
            moon.position = moon.focus + orbit(angle);
            self.world.set_position(moon.body, moon.position)?;
        }
        Ok(())
    }

    pub(crate) fn follow_moon(&mut self) -> Result<()> {
        let Some(moon) = &mut self.moon else { return Ok(()) };
        moon.position = self.world.position(moon.body)?;
        let moon = moon.body;
        let is_bump = |contact: &jostle::Contact<_>| contact.other.body == moon && contact.phase == Phase::Enter;
        for who in 0..self.players.len() {
            let Some(bump) = self.world.contacts_for(self.players[who].collider)?.find(is_bump) else { continue };
            let state = &mut self.players[who].state;
            let approach = state.velocity.dot(bump.normal);
            state.velocity -= bump.normal * (approach + approach.max(BOUNCE_SPEED));
            state.flying = false;
            self.announce(bump.point, What::Bounced);
        }
        Ok(())
    }
}
