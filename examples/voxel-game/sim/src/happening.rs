//! What a step tells the sound and the particles, and the count of it.

use jostle::glam::Vec3;
use jostle_voxel::Voxel;

use crate::{Mob, MobKind, Swing};

/// Something that happened in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Happening {
    /// Where: the middle of a block or a mob, the player's feet, or the point of a hit.
    pub position: Vec3,
    /// What.
    pub what: What,
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// A mob died, as it last was.
    Died(Mob),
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
}

/// What a mob was hit with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weapon {
    /// The blade itself.
    Sword,
    /// A sword wave.
    Wave,
    /// A slam's shockwave.
    Slam,
}

/// Counts since the game began. An edit on the grid counts once the host has accepted it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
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
