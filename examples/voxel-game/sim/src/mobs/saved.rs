//! What a save keeps of a mob.

use jostle::glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::state::{Mob, MobKind};
use crate::{Game, Result};

/// Twice what the options allow, which leaves room for those that were summoned.
const MOST: usize = 10_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedMob {
    kind: MobKind,
    feet: Vec3,
    rotation: Quat,
    health: u32,
}

impl SavedMob {
    pub fn of(mob: &Mob) -> Self {
        Self { kind: mob.kind, feet: mob.position, rotation: mob.rotation, health: mob.health }
    }
}

impl Game {
    pub(crate) fn restore_mobs(&mut self, saved: &[SavedMob]) -> Result<()> {
        require(saved.len() <= MOST, "the number of mobs", "at most 10,000", saved.len())?;
        for &SavedMob { kind, feet, rotation, health } in saved {
            require(rotation.is_normalized(), "a mob's rotation", "of unit length", rotation)?;
            require((1..=kind.stats().health).contains(&health), "a mob's health", "from 1 to its kind's", health)?;
            self.add_mob(kind, feet, rotation)?.health = health;
        }
        Ok(())
    }
}
