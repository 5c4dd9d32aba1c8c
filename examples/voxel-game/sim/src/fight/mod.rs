//! The sword, its waves and the ground slam. Each is a trigger: the engine says who was met, and the game throws them.

mod shockwave;
mod slam;
mod sword;
mod wave;

use jostle::glam::Vec3;
use jostle::{BodyId, Event, Phase, World3};

pub use shockwave::Shockwave;
pub use slam::{Slam, SlamState};
pub use sword::{Swing, Sword, SwordState};
pub use wave::Wave;

use crate::{Game, Item, Result, Weapon, What};

#[derive(Clone, Debug)]
pub(crate) struct Fighting {
    sword: Sword,
    waves: Vec<Wave>,
    slam: Option<Slam>,
    shockwaves: Vec<Shockwave>,
}

impl Fighting {
    pub fn new(world: &mut World3) -> Result<Self> {
        Ok(Self { sword: Sword::new(world)?, waves: Vec::new(), slam: None, shockwaves: Vec::new() })
    }
}

/// The mobs that one blow has hit. A cow's three capsules each hear it, and it counts once.
#[derive(Clone, Debug, Default)]
struct Victims(Vec<BodyId>);

impl Victims {
    fn is_new(&mut self, body: BodyId) -> bool {
        let is_new = !self.0.contains(&body);
        if is_new {
            self.0.push(body);
        }
        is_new
    }
}

impl Game {
    fn holds_sword(&self) -> bool {
        !matches!(self.held(), Item::Block(_))
    }

    /// Moves every weapon, ahead of the engine's step.
    pub(crate) fn wield(&mut self) -> Result<()> {
        self.swing_sword()?;
        self.age_waves()?;
        self.work_slam()?;
        self.grow_shockwaves()
    }

    /// Hears what the weapons met in the engine's step.
    pub(crate) fn land_blows(&mut self) -> Result<()> {
        self.cut()?;
        self.land_slam()?;
        // A wave's mask is empty, so these are the mobs' events, and a mob that does not see its layer has none.
        while let Some(event) = self.world.next_event_in(Phase::Enter) {
            let Event::Collider(contact) = event else { continue };
            let (mob, blast) = (contact.this.body, contact.other.body);
            if let Some(impulse) = self.wave_impulse(blast, mob) {
                self.hit(mob, Weapon::Wave, impulse);
            } else if let Some(impulse) = self.shockwave_impulse(blast, mob) {
                self.hit(mob, Weapon::Slam, impulse);
            }
        }
        Ok(())
    }

    fn hit(&mut self, body: BodyId, weapon: Weapon, impulse: Vec3) {
        let Some(mob) = self.mobs.of_body(body) else { return };
        mob.throw(impulse);
        let (position, kind) = (mob.middle(), mob.kind);
        *match weapon {
            Weapon::Sword => &mut self.tally.sword_hits,
            Weapon::Wave => &mut self.tally.wave_hits,
            Weapon::Slam => &mut self.tally.slam_hits,
        } += 1;
        self.announce(position, What::Hit(weapon, kind));
    }
}
