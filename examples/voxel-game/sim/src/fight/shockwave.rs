//! The sphere that swells from a slam.

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Collider, Shape};

use super::Victims;
use crate::{DT, Game, Result, layer};

/// How fast its radius grows, in metres a second.
const GROWTH: f32 = 16.0;
/// Away from its centre, and up.
const IMPULSE: f32 = 480.0;
const LIFT: f32 = 620.0;

/// A swelling sphere that throws mobs up and out.
#[derive(Clone, Debug)]
pub struct Shockwave {
    /// Its centre.
    pub centre: Vec3,
    /// Its radius.
    pub radius: f32,
    up: Vec3,
    victims: Victims,
    body: BodyId,
}

impl Shockwave {
    /// The radius at which it is gone.
    pub const MAX_RADIUS: f32 = 7.0;
}

impl Game {
    /// The shockwaves that are swelling.
    pub fn shockwaves(&self) -> &[Shockwave] {
        &self.fighting.shockwaves
    }

    pub(super) fn send_shockwave(&mut self, centre: Vec3, up: Vec3) -> Result<()> {
        let sphere = Collider::trigger(Shape::ball(1.0)).layer(layer::SHOCKWAVE).mask(layer::NOTHING);
        let body = self.world.insert(Body::fixed().at(centre).with(sphere))?;
        self.fighting.shockwaves.push(Shockwave { centre, radius: 1.0, up, victims: Victims::default(), body });
        Ok(())
    }

    pub(super) fn grow_shockwaves(&mut self) -> Result<()> {
        for shockwave in &mut self.fighting.shockwaves {
            shockwave.radius += GROWTH * DT;
            self.world.set_scale(shockwave.body, Vec3::splat(shockwave.radius))?;
        }
        let mut spent = self.fighting.shockwaves.extract_if(.., |shockwave| shockwave.radius > Shockwave::MAX_RADIUS);
        Ok(spent.try_for_each(|shockwave| self.world.remove(shockwave.body))?)
    }

    /// What a body gives a mob, if it is a shockwave that has not hit that mob yet.
    pub(super) fn shockwave_impulse(&mut self, body: BodyId, mob: BodyId) -> Option<Vec3> {
        let shockwave = self.fighting.shockwaves.iter_mut().find(|shockwave| shockwave.body == body)?;
        let outward = (self.world.position(mob).ok()? - shockwave.centre).reject_from_normalized(shockwave.up);
        shockwave.victims.is_new(mob).then(|| outward.normalize_or_zero() * IMPULSE + shockwave.up * LIFT)
    }
}
