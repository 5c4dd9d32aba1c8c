//! Saving and loading. A save holds the seed and what differs from it, with blocks by name.

use std::collections::BTreeMap;

use jostle::glam::{IVec3, Quat, Vec3};
use jostle_voxel::{Block, Look};
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::land::Cube;
use crate::player::require_in_world;
use crate::{Error, Game, Gravity, Options, Pose, Result, blocks};

const VERSION: u32 = 1;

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
    free_blocks: Vec<(String, Pose)>,
}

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

impl Game {
    /// The world and the player, as JSON. Mobs, a night in progress and edits that the host has not accepted are left
    /// out.
    pub fn save(&self) -> String {
        let mut cells: BTreeMap<_, _> = self.land.edits().collect();
        let predictions: Vec<_> = self.predictions().collect();
        cells.extend(predictions.iter().rev().map(|change| (change.cell.to_array(), change.before)));
        let name = |voxel| self.land.block(voxel).name.clone();
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for (cell, voxel) in cells {
            blocks.entry(name(voxel)).or_default().push((cell, voxel.state));
        }
        let crate::Player { state, look: Look { yaw, pitch, .. }, frame, .. } = self.player;
        let save = Save {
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
            free_blocks: self.free_blocks().iter().map(|block| (name(block.voxel), block.pose)).collect(),
        };
        serde_json::to_string(&save).expect("every key of a save is a string")
    }

    /// Continues a saved world in casual mode; the options' seed and start play no part. A block that this release
    /// lacks is kept, as a cube with the missing texture.
    pub fn load(save: &str, options: Options) -> Result<Self> {
        options.validate()?;
        let unreadable = |cause: serde_json::Error| Error::Save(cause.to_string());
        let json = save.trim_start_matches('\u{feff}');
        let Header { version } = serde_json::from_str(json).map_err(unreadable)?;
        if version != VERSION {
            return Err(Error::Save(format!("its version must be {VERSION}, got {version}")));
        }
        let save = serde_json::from_str(json).map_err(unreadable)?;
        Self::restore(save, options).map_err(|cause| Error::Save(cause.to_string()))
    }

    fn restore(save: Save, options: Options) -> Result<Self> {
        let mut registry = blocks::registry()?;
        for name in save.blocks.keys().chain(save.free_blocks.iter().map(|(name, _)| name)) {
            if registry.voxel(name).is_err() {
                require(registry.blocks().len() < 4096, "the number of blocks", "at most 4,096", name)?;
                registry.register(blocks::on_layers(Block::new(name)))?;
            }
        }
        let time_of_day = options.time_of_day.or(Some(save.time_of_day));
        let mut game = Self::bare(Options { seed: save.seed, time_of_day, ..options }, registry)?;

        for (name, cells) in &save.blocks {
            let block = game.registry().voxel(name)?;
            for &(cell, state) in cells {
                require_in_world(IVec3::from(cell).as_vec3())?;
                game.land.remember(cell.into(), block.with_state(state));
            }
        }
        for (name, pose) in save.free_blocks {
            require_in_world(pose.position)?;
            require(pose.rotation.is_normalized(), "a free block's rotation", "of unit length", pose.rotation)?;
            game.add_free_block(pose, game.registry().voxel(&name)?)?;
        }
        if let Some(SavedPlanet { centre, gravity }) = save.planet {
            require_in_world(centre)?;
            game.complete_ground(Cube::under(centre))?;
            game.gravity = gravity;
        }
        game.restore_player(&save.player)?;
        game.gather_herd()?;
        Ok(game)
    }

    fn restore_player(&mut self, saved: &SavedPlayer) -> Result<()> {
        let up = (saved.frame * Vec3::Y).round();
        let is_upright = saved.frame.is_normalized() && up.abs().element_sum() == 1.0;
        require(is_upright, "the player's frame", "a rotation that takes y to an axis", saved.frame)?;
        require(saved.yaw.abs() <= 360.0, "the player's yaw", "within 360 degrees", saved.yaw)?;
        require(saved.pitch.abs() <= Look::MAX_PITCH, "the player's pitch", "within 89 degrees", saved.pitch)?;
        let player = &mut self.player;
        (player.frame, player.state.up, player.state.flying) = (saved.frame, up, saved.flying);
        (player.look.yaw, player.look.pitch) = (saved.yaw, saved.pitch);
        self.hotbar.select(saved.slot);
        self.teleport(saved.feet)
    }
}

#[cfg(not(target_family = "wasm"))]
mod file {
    use std::fs::{self, File};
    use std::io::{self, Write};
    use std::path::Path;

    use crate::{Error, Game, Options, Result};

    impl Game {
        /// Writes [`Game::save`] to a file. After a crash at any moment, the file holds the old save or the new one.
        pub fn save_file(&self, path: impl AsRef<Path>) -> Result<()> {
            let path = path.as_ref();
            replace(path, self.save().as_bytes()).map_err(|cause| Error::File { path: path.into(), cause })
        }

        /// Reads a file with [`Game::load`].
        pub fn load_file(path: impl AsRef<Path>, options: Options) -> Result<Self> {
            let path = path.as_ref();
            let save = fs::read_to_string(path).map_err(|cause| Error::File { path: path.into(), cause })?;
            Self::load(&save, options).map_err(|error| match error {
                Error::Save(cause) => Error::Save(format!("{}: {cause}", path.display())),
                other => other,
            })
        }
    }

    /// Writes beside the file, waits for the disk, and only then renames, which is atomic.
    fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
        // Through a link, the file that it names is replaced and the link is kept.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut draft = path.clone().into_os_string();
        draft.push(format!(".{}.part", std::process::id()));
        let written = File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
        written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| {
            // The first error is the one to report.
            let _ = fs::remove_file(&draft);
        })
    }
}
