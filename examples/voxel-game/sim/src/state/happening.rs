//! What a step tells the sound and the particles, and the count of it.

use jostle::glam::Vec3;
use jostle_voxel::Voxel;
use serde::{Deserialize, Serialize};

use super::{FreeId, Mob, MobKind, Swing};
use crate::Pose;

/// Something that happened in the last step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Happening {
    /// Where: the middle of a block or a mob, the player's feet, or the point of a hit.
    pub position: Vec3,
    /// What.
    pub what: What,
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum What {
    /// A block was dug.
    Dug(Voxel),
    /// A block was placed.
    Placed(Voxel),
    /// A door or a gate opened.
    Opened,
    /// A door or a gate closed.
    Closed,
    /// An edit was refused, at once or by the host. [`Game::message`](crate::Game::message) says why.
    Refused,
    /// A foot came down on a block.
    Footstep(Voxel),
    /// The player hit the ground.
    Landed {
        /// How fast, in metres a second.
        speed: f32,
    },
    /// The player fell into water.
    Splash,
    /// A swing began.
    Swung(Swing),
    /// A sword wave set off.
    WaveSent,
    /// The great sword began to fall.
    SlamDropped,
    /// The great sword struck the ground.
    SlamLanded,
    /// A mob was hit.
    Hit(Weapon, MobKind),
    /// A dragon was summoned.
    Summoned(MobKind),
    /// A cow mooed, a monster growled or a dragon roared.
    Cried(MobKind),
    /// The player bounced off the moon.
    Bounced,
    /// The ground became a planet.
    PlanetMade,
    /// The night began.
    NightBegan,
    /// Dawn came.
    Won,
    /// A monster caught the player.
    Caught,
    /// A mob died, as it last was.
    // Last, since serde numbers the variants after a skipped one differently for writing and for reading.
    #[serde(skip)]
    Died(Mob),
}

/// What a host tells its guests of, beyond the state of things.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum News {
    /// It only makes a sound or particles.
    Happened(Happening),
    /// The mob with this id died.
    Died(u32),
    Wave(Pose),
    Shockwave {
        centre: Vec3,
        up: Vec3,
    },
    /// What there now is under this id, off the grid.
    FreeBlock(FreeId, Option<(Pose, Voxel)>),
}

impl News {
    pub fn of(position: Vec3, what: What) -> Self {
        if let What::Died(mob) = what { Self::Died(mob.id) } else { Self::Happened(Happening { position, what }) }
    }
}

/// What a mob was hit with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weapon {
    /// The blade itself.
    Sword,
    /// A sword wave.
    Wave,
    /// A slam's shockwave.
    Slam,
}

/// Counts since the game began. An edit on the grid counts once the host has accepted it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Steps taken.
    pub steps: u32,
    /// Blocks dug.
    pub blocks_dug: u32,
    /// Blocks placed.
    pub blocks_placed: u32,
    /// Edits refused, at once or by the host.
    pub edits_refused: u32,
    /// Mobs hit by the blade.
    pub sword_hits: u32,
    /// Mobs thrown by a sword wave.
    pub wave_hits: u32,
    /// Mobs thrown by a shockwave.
    pub slam_hits: u32,
    /// Mobs that the sword killed.
    pub mobs_killed: u32,
    /// Nights survived.
    pub nights_won: u32,
    /// Times caught.
    pub nights_lost: u32,
}

impl Tally {
    /// With another player's deeds added. Steps and nights are shared, so those stay as they are.
    pub(crate) fn with_deeds_of(self, other: Self) -> Self {
        Self {
            blocks_dug: self.blocks_dug + other.blocks_dug,
            blocks_placed: self.blocks_placed + other.blocks_placed,
            edits_refused: self.edits_refused + other.edits_refused,
            sword_hits: self.sword_hits + other.sword_hits,
            wave_hits: self.wave_hits + other.wave_hits,
            slam_hits: self.slam_hits + other.slam_hits,
            mobs_killed: self.mobs_killed + other.mobs_killed,
            ..self
        }
    }
}
