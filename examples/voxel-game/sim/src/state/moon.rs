//! The moon: a dynamic body like any other, only heavy.

use jostle::glam::{Quat, Vec3};
use jostle::{Body, BodyId, Collider, Hears, Shape, World3};

use crate::{Result, layer};

const MASS: f32 = 20_000.0;
const ORBIT_RADIUS: f32 = 54.0;

/// The planet's moon.
#[derive(Clone, Copy, Debug)]
pub struct Moon {
    /// Its centre.
    pub position: Vec3,
    /// The planet's centre.
    pub(crate) focus: Vec3,
    /// How far it is past the zenith, in radians.
    pub(crate) angle: f32,
    pub(crate) body: BodyId,
}

impl Moon {
    /// Its radius.
    pub const RADIUS: f32 = 5.0;

    pub(crate) fn new(world: &mut World3, focus: Vec3) -> Result<Self> {
        let angle = -0.55;
        let position = focus + orbit(angle);
        let ball = Collider::solid(Shape::ball(Self::RADIUS)).layer(layer::MOON).mask(layer::PLAYER);
        let body = world.insert(Body::dynamic().mass(MASS).at(position).with(ball.hears(Hears::Nothing)))?;
        Ok(Self { position, focus, angle, body })
    }

    pub(crate) fn remove(self, world: &mut World3) -> Result<()> {
        Ok(world.remove(self.body)?)
    }
}

pub(crate) fn orbit(angle: f32) -> Vec3 {
    Quat::from_rotation_x(angle) * Vec3::Y * ORBIT_RADIUS
}
