//! Reads a file, and finds out what it is.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use jostle_files::{MAX_BYTES, fetch, read_stream};
use jostle_mesh::Model;
use jostle_tilemap::Level;
use jostle_voxel::{Block, BlockBox, BlockTable, Registry, VoxFile};

use crate::choices::Choices;
use crate::console;
use crate::file_type::FileType;

pub enum Input {
    Scene {
        bytes: Vec<u8>,
        dim: usize,
    },
    Level {
        level: Box<Level>,
        bytes: Vec<u8>,
    },
    Model(jostle_mesh::Format, Model),
    Vox(VoxFile),
    /// The chosen blocks, and the table that they are from, unless that is a registry.
    Blocks(Vec<Block>, Option<BlockTable>),
}

/// The file named on the command line, which may be a pipe.
pub fn read(path: &str) -> Result<Vec<u8>> {
    let bytes = match path {
        "-" => read_stream(io::stdin(), MAX_BYTES),
        _ if Path::new(path).exists() => File::open(path).and_then(|file| read_stream(file, MAX_BYTES)),
        _ => fetch(path),
    };
    bytes.context(path.to_owned())
}

impl Input {
    pub fn open(path: &str, choices: &Choices) -> Result<Self> {
        let bytes = read(path)?;
        let file_type = FileType::of(path, &bytes)?;
        choices.check_apply_to(path, file_type)?;
        Ok(match file_type {
            FileType::Scene => Self::Scene { dim: jostle_scene::dimension(path, &bytes)?, bytes },
            FileType::Level => {
                let level = Level::read(path, &bytes, fetch, &choices.level_options())?;
                console::warn(level.warnings.iter().map(|warning| format!("{path}: {warning}")));
                Self::Level { level: Box::new(level), bytes }
            }
            FileType::Model(format) => {
                let model = Model::read_with(path, &bytes, fetch, &choices.model_options())?;
                console::warn(model.warnings().iter().map(|warning| format!("{path}: {warning}")));
                Self::Model(format, model)
            }
            FileType::Vox => Self::Vox(VoxFile::read(path, &bytes)?),
            FileType::BlockTable => {
                let table = BlockTable::read(path, &bytes)?;
                Self::Blocks(chosen_blocks(path, table.blocks(), choices)?, Some(table))
            }
            FileType::Registry => {
                let registry = Registry::read(path, &bytes)?;
                Self::Blocks(chosen_blocks(path, registry.blocks(), choices)?, None)
            }
        })
    }
}

fn chosen_blocks(path: &str, blocks: &[Block], choices: &Choices) -> Result<Vec<Block>> {
    let Some(name) = &choices.block else { return Ok(blocks.to_vec()) };
    let block = blocks.iter().find(|block| block.name == *name);
    Ok(vec![block.with_context(|| format!("{path}: there is no block named {name:?}"))?.clone()])
}

/// A block's collision boxes in each state that a table gives it, or else in its first.
pub fn states(block: &Block) -> impl ExactSizeIterator<Item = Vec<BlockBox>> {
    (0..block.shapes.len().max(1)).map(|state| block.collision(block.voxel().with_state(state as u16)))
}
