//! The animals of casual mode.

use crate::state::{MobKind, Mode, What};
use crate::{Game, Result};

const HERD: usize = 8;
/// The steps between tries at replacing a cow.
const CALVING_STEPS: u32 = 120;
const MOST_DRAGONS: usize = 12;

impl Game {
    fn is_herd_short(&self) -> bool {
        self.mode == Mode::Casual && self.count(|kind| kind == MobKind::Cow) < self.options.mobs.unwrap_or(HERD)
    }

    /// Puts the whole herd round the player, over enough ground for it.
    pub(crate) fn gather_herd(&mut self) -> Result<()> {
        let cows = self.options.mobs.unwrap_or(HERD);
        for _ in 0..cows * 20 {
            if self.is_herd_short() {
                self.spawn_nearby(MobKind::Cow, 5.0, 8.0 + 1.8 * (cows as f32).sqrt())?;
            }
        }
        Ok(())
    }

    pub(crate) fn keep_herd(&mut self) -> Result<()> {
        if self.steps.is_multiple_of(CALVING_STEPS) && self.is_herd_short() {
            self.spawn_nearby(MobKind::Cow, 16.0, 30.0)?;
        }
        Ok(())
    }

    pub(crate) fn summon(&mut self, who: usize, dragon: MobKind) -> Result<()> {
        if !matches!(self.mode, Mode::Casual | Mode::Won { .. }) {
            self.tell(who, "Dragons do not come at night");
        } else if self.count(|kind| kind.flies() && !kind.is_monster()) >= MOST_DRAGONS {
            self.tell(who, "The sky is full of dragons");
        } else {
            let length = dragon.size().z;
            let ahead = self.players[who].rotation() * jostle::glam::Vec3::new(0.0, 1.0 + length / 3.0, -5.0 - length);
            let (spot, up) = (self.players[who].state.position + ahead, self.players[who].state.up);
            let over_the_ground = self.ground_under(spot + up * 30.0, up, 30.0)?.map_or(spot, |ground| ground + up);
            self.spawn(dragon, over_the_ground)?;
            self.tell(who, "A dragon answers");
            self.announce(over_the_ground, What::Summoned(dragon));
        }
        Ok(())
    }
}
