//! The sword, its waves and the ground slam. Each is a trigger: the engine says who was met, and the game throws them.

mod shockwave;
mod slam;
mod sword;
mod wave;

use jostle::glam::Vec3;
use jostle::{BodyId, Event, Phase};

use crate::state::{Blow, Item, Weapon, What};
use crate::{Game, Result};

impl Game {
    fn holds_sword(&self, who: usize) -> bool {
        !matches!(self.held_by(&self.players[who]), Item::Block(_))
    }

    /// Moves the weapons in a player's hands, ahead of the engine's step.
    pub(crate) fn wield(&mut self, who: usize) -> Result<()> {
        self.swing_sword(who)?;
        self.work_slam(who)
    }

    pub(crate) fn advance_blasts(&mut self) -> Result<()> {
        self.age_waves()?;
        self.grow_shockwaves()
    }

    /// Hears what the weapons met in the engine's step.
    pub(crate) fn land_blows(&mut self) -> Result<()> {
        for who in 0..self.players.len() {
            self.cut(who)?;
            self.land_slam(who)?;
        }
        // A wave's mask is empty, so these are the mobs' events, and a mob that does not see its layer has none.
        while let Some(event) = self.world.next_event_in(Phase::Enter) {
            let Event::Collider(contact) = event else { continue };
            self.meet_wave(contact.other.body, contact.this.body)?;
            self.meet_shockwave(contact.other.body, contact.this.body)?;
        }
        Ok(())
    }

    /// Throws a mob, unless the blow has hit it already or a wall shelters it. Says whether it did.
    fn hit(&mut self, blow: &mut Blow, body: BodyId, weapon: Weapon, impulse: Vec3) -> Result<bool> {
        if blow.victims.contains(&body) {
            return Ok(false);
        }
        let Some(&mut mob) = self.mobs.of_body(body) else { return Ok(false) };
        let mut lines = mob.exposed_points().into_iter().map(|point| self.is_clear(blow.source, point));
        if lines.find(|is_clear| !matches!(is_clear, Ok(false))).transpose()?.is_none() {
            return Ok(false);
        }
        blow.victims.push(body);
        self.mobs.of_body(body).into_iter().for_each(|mob| mob.throw(impulse));
        if let Some(who) = blow.striker.and_then(|id| self.index_of(id)) {
            let tally = &mut self.players[who].tally;
            *match weapon {
                Weapon::Sword => &mut tally.sword_hits,
                Weapon::Wave => &mut tally.wave_hits,
                Weapon::Slam => &mut tally.slam_hits,
            } += 1;
        }
        self.announce(mob.middle(), What::Hit(weapon, mob.kind));
        Ok(true)
    }
}
