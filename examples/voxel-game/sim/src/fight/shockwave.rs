//! The sphere that swells from a slam.

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Collider, Shape};

use crate::state::{Blow, DT, News, Shockwave, Weapon};
use crate::{Game, Result, layer};

/// How fast its radius grows, in metres a second.
const GROWTH: f32 = 16.0;
/// Away from its centre, and up.
const IMPULSE: f32 = 480.0;
const LIFT: f32 = 620.0;

impl Game {
    /// The shockwaves that are swelling.
    pub fn shockwaves(&self) -> &[Shockwave] {
        &self.fighting.shockwaves
    }

    pub(crate) fn send_shockwave(&mut self, who: Option<usize>, centre: Vec3, up: Vec3) -> Result<()> {
        let sphere = Collider::trigger(Shape::ball(1.0)).layer(layer::SHOCKWAVE).mask(layer::NOTHING);
        let body = self.world.insert(Body::fixed().at(centre).with(sphere))?;
        // From over the ground that was struck, so that a step or a bump shelters nothing.
        let blow = Blow::new(who.map(|who| self.players[who].id), centre + up * 0.9);
        self.fighting.shockwaves.push(Shockwave { centre, radius: 1.0, up, blow, body });
        self.spread(News::Shockwave { centre, up }, who);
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

    /// Hits a mob with a body, if that is a shockwave.
    pub(super) fn meet_shockwave(&mut self, body: BodyId, mob: BodyId) -> Result<()> {
        let index = self.shockwaves().iter().position(|shockwave| shockwave.body == body);
        let (Some(index), Ok(position)) = (index, self.world.position(mob)) else { return Ok(()) };
        let Shockwave { centre, up, ref mut blow, .. } = self.fighting.shockwaves[index];
        let outward = (position - centre).reject_from_normalized(up).normalize_or_zero();
        let mut blow = std::mem::take(blow);
        self.hit(&mut blow, mob, Weapon::Slam, outward * IMPULSE + up * LIFT)?;
        self.fighting.shockwaves[index].blow = blow;
        Ok(())
    }
}
