//! Reads a file, and finds out what it is.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use jostle_files::{MAX_BYTES, fetch, read_stream};
use jostle_mesh::{Mesh, Model, ModelPart};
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
    Model {
        format: jostle_mesh::Format,
        parts: Vec<ModelPart>,
        whole: Mesh,
    },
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
            FileType::Model(format) => Self::model(path, &bytes, format, choices)?,
            FileType::Vox => Self::Vox(VoxFile::read(path, &bytes)?),
            FileType::BlockTable => {
                let table = BlockTable::read(path, &bytes)?;
                Self::Blocks(chosen_blocks(path, table.blocks(), choices)?, Some(table))
            }
            FileType::Registry => {
                let registry = Registry::from_json(&jostle_files::text(&bytes)).context(path.to_owned())?;
                Self::Blocks(chosen_blocks(path, registry.blocks(), choices)?, None)
            }
        })
    }

    fn model(path: &str, bytes: &[u8], format: jostle_mesh::Format, choices: &Choices) -> Result<Self> {
        let model = match &choices.state {
            Some(state) => Model::read_block_state(path, bytes, state, fetch)?,
            None => Model::read(path, bytes, fetch)?,
        };
        let wanted = choices.part.as_deref();
        let whole = wanted.map_or_else(|| Ok(model.mesh()), |name| model.part(name))?;
        let parts = model.parts().iter().filter(|part| wanted.is_none_or(|wanted| part.names().any(|n| n == wanted)));
        Ok(Self::Model { format, parts: parts.cloned().collect(), whole })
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
