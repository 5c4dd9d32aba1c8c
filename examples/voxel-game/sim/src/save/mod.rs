//! Saving and loading. A save holds the seed and what differs from it, with blocks by name.

#[cfg(not(target_family = "wasm"))]
mod file;
mod slot;

use std::collections::BTreeMap;

use jostle::glam::{IVec3, Quat, Vec3};
use jostle_voxel::Look;
use serde::{Deserialize, Serialize};

#[cfg(not(target_family = "wasm"))]
pub use file::Files;
pub use slot::{SaveSlot, Saved, Storage};

use crate::error::require;
use crate::land::Cube;
use crate::mobs::SavedMob;
use crate::player::require_in_world;
use crate::state::{Gravity, ME, Mode, NIGHT_SECONDS, Player};
use crate::{Error, Game, Options, Pose, Result, blocks};

/// Version 1 lacks the fields that have a default.
const VERSION: u32 = 2;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    version: u32,
    seed: u64,
    time_of_day: f32,
    planet: Option<SavedPlanet>,
    player: SavedPlayer,
    /// For each block's name, the cells that hold it, each with its state.
    blocks: BTreeMap<String, Vec<([i32; 3], u16)>>,
    free_blocks: Vec<SavedFreeBlock>,
    /// The centre of a planet that has been made flat again.
    #[serde(default)]
    former_planet: Option<Vec3>,
    #[serde(default)]
    mobs: Option<Vec<SavedMob>>,
    /// The seconds until dawn, in a night of monsters.
    #[serde(default)]
    night: Option<f32>,
}

/// Its name, pose and state.
#[derive(Serialize, Deserialize)]
struct SavedFreeBlock(String, Pose, #[serde(default)] u16);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlanet {
    centre: Vec3,
    gravity: Gravity,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlayer {
    feet: Vec3,
    frame: Quat,
    yaw: f32,
    pitch: f32,
    flying: bool,
    slot: usize,
}

impl Save {
    fn parse(text: &str) -> Result<Self> {
        let unreadable = |cause: serde_json::Error| Error::Save(cause.to_string());
        let json = text.trim_start_matches('\u{feff}');
        let Header { version } = serde_json::from_str(json).map_err(unreadable)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::Save(format!("its version must be 1 to {VERSION}, got {version}")));
        }
        serde_json::from_str(json).map_err(unreadable)
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key of a save is a string")
}

impl Game {
    /// The world as the player sees it, as JSON: with its mobs, and with edits that still await the host.
    pub fn save(&self) -> String {
        json(&self.to_save())
    }

    fn to_save(&self) -> Save {
        let cells: BTreeMap<_, _> = self.land.edits().collect();
        let name = |voxel| self.land.block(voxel).name.clone();
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for (cell, voxel) in cells {
            blocks.entry(name(voxel)).or_default().push((cell, voxel.state));
        }
        let Player { state, look: Look { yaw, pitch, .. }, frame, .. } = *self.player();
        let night = if let Mode::Night { seconds_left } = self.mode { Some(seconds_left) } else { None };
        // The giants round a caught player belong to a night that is over.
        let mobs = self.mobs().iter().filter(|mob| night.is_some() || !mob.kind.is_monster());
        let free_block = |block: &crate::FreeBlock| SavedFreeBlock(name(block.voxel), block.pose, block.voxel.state);
        Save {
            version: VERSION,
            seed: self.options.seed,
            time_of_day: self.time_of_day,
            planet: self.planet().map(|planet| SavedPlanet { centre: planet.centre, gravity: planet.gravity }),
            player: SavedPlayer {
                feet: state.position,
                frame,
                yaw,
                pitch,
                flying: state.flying,
                slot: self.selected(),
            },
            blocks,
            free_blocks: self.free_blocks().iter().map(free_block).collect(),
            former_planet: self.former_planet.map(Cube::centre),
            mobs: Some(mobs.map(SavedMob::of).collect()),
            night,
        }
    }

    /// Continues a saved world; the options' seed and start play no part. A block that this release lacks is kept, as
    /// a cube with the missing texture.
    pub fn load(save: &str, options: Options) -> Result<Self> {
        options.validate()?;
        Self::restore(Save::parse(save)?, options).map_err(|cause| Error::Save(cause.to_string()))
    }

    fn restore(save: Save, options: Options) -> Result<Self> {
        let registry = blocks::registry_with(save.blocks.keys().chain(save.free_blocks.iter().map(|block| &block.0)))?;
        let time_of_day = options.time_of_day.or(Some(save.time_of_day));
        let mut game = Self::bare(Options { seed: save.seed, time_of_day, ..options }, registry)?;

        for (name, cells) in &save.blocks {
            let block = game.registry().voxel(name)?;
            for &(cell, state) in cells {
                require_in_world(IVec3::from(cell).as_vec3())?;
                game.land.remember(cell.into(), block.with_state(state));
            }
        }
        for SavedFreeBlock(name, pose, state) in save.free_blocks {
            let id = game.next_free_id();
            game.add_free_block(id, pose, game.registry().voxel(&name)?.with_state(state))?;
        }
        if let Some(SavedPlanet { centre, gravity }) = save.planet {
            require_in_world(centre)?;
            game.complete_ground(Cube::under(centre))?;
            game.gravity = gravity;
        }
        save.former_planet.into_iter().try_for_each(require_in_world)?;
        game.former_planet = save.former_planet.map(Cube::under);
        game.restore_player(&save.player)?;
        if let Some(seconds_left) = save.night {
            require((0.0..=NIGHT_SECONDS).contains(&seconds_left), "the night", "0 to 180 seconds", seconds_left)?;
            (game.mode, game.players[ME].flashlight) = (Mode::Night { seconds_left }, true);
        }
        game.restore_mobs(save.mobs.as_deref().unwrap_or_default())?;
        if save.mobs.is_none() || options.mobs.is_some() {
            game.gather_herd()?;
        }
        Ok(game)
    }

    fn restore_player(&mut self, saved: &SavedPlayer) -> Result<()> {
        let up = (saved.frame * Vec3::Y).round();
        let is_upright = saved.frame.is_normalized() && up.abs().element_sum() == 1.0;
        require(is_upright, "the player's frame", "a rotation that takes y to an axis", saved.frame)?;
        require(saved.yaw.abs() <= 360.0, "the player's yaw", "within 360 degrees", saved.yaw)?;
        require(saved.pitch.abs() <= Look::MAX_PITCH, "the player's pitch", "within 89 degrees", saved.pitch)?;
        let player = &mut self.players[ME];
        (player.frame, player.state.up, player.state.flying) = (saved.frame, up, saved.flying);
        (player.look.yaw, player.look.pitch) = (saved.yaw, saved.pitch);
        self.select(ME, saved.slot);
        self.teleport(saved.feet)
    }
}
