//! Reads a file, and finds out what it is.

use std::fs::File;
use std::io::{self, Read};

use anyhow::{Context, Result, bail};
use jostle_mesh::{Mesh, Model, ModelPart};
use jostle_tilemap::Level;
use jostle_voxel::{Block, BlockBox, BlockTable, Registry, VoxFile};

use crate::choices::{Choices, Family};
use crate::console;

/// No reader takes more, and a device such as `/dev/zero` never ends.
const MOST_BYTES: u64 = 1 << 30;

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

/// The file named on the command line.
pub fn read(path: &str) -> Result<Vec<u8>> {
    let bytes = if path == "-" { read_all(io::stdin()) } else { File::open(path).and_then(read_all) };
    bytes.context(path.to_owned())
}

/// A file that another file names. It must be a plain one, since a pipe could keep us waiting for ever.
pub fn fetch(path: &str) -> io::Result<Vec<u8>> {
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    read_all(File::open(path)?)
}

fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut source = source.take(MOST_BYTES);
    source.read_to_end(&mut bytes)?;
    match source.into_inner().read(&mut [0])? {
        0 => Ok(bytes),
        _ => Err(io::Error::other(format!("a file must be at most {MOST_BYTES} bytes"))),
    }
}

impl Input {
    pub fn open(path: &str, choices: &Choices) -> Result<Self> {
        let bytes = read(path)?;
        let not_a_scene = match jostle_scene::dimension(path, &bytes) {
            Ok(dim) => return choices.check_apply_to(path, Family::Other).map(|()| Self::Scene { bytes, dim }),
            Err(error) => error,
        };
        let extension = path.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase());
        if extension == "vox" || bytes.starts_with(b"VOX ") {
            choices.check_apply_to(path, Family::Other)?;
            return Ok(Self::Vox(VoxFile::read(path, &bytes)?));
        }
        let named_as_level = matches!(&*extension, "tmx" | "tmj" | "tsx" | "tsj" | "tx" | "tj" | "ldtk" | "ldtkl");
        if named_as_level || jostle_tilemap::Format::detect(&bytes).is_some() {
            choices.check_apply_to(path, Family::Level)?;
            let level = Level::read(path, &bytes, fetch, &choices.level_options())?;
            console::warn(level.warnings.iter().map(|warning| format!("{path}: {warning}")));
            return Ok(Self::Level { level: Box::new(level), bytes });
        }
        if let Some(format) = jostle_mesh::Format::detect(path, &bytes) {
            return Self::model(path, &bytes, format, choices);
        }
        if BlockTable::detect(&bytes) {
            let table = BlockTable::read(path, &bytes)?;
            return Ok(Self::Blocks(chosen_blocks(path, table.blocks(), choices)?, Some(table)));
        }
        let text = String::from_utf8_lossy(&bytes);
        if looks_like_registry(&text) {
            let registry = Registry::from_json(&text).context(path.to_owned())?;
            return Ok(Self::Blocks(chosen_blocks(path, registry.blocks(), choices)?, None));
        }
        if extension == "json" || bytes.iter().take(64).any(|&byte| byte == b'{') {
            bail!(not_a_scene);
        }
        bail!("{path}: not a scene, a Tiled, LDtk or .vox file, a block table, registry or model, or OBJ, glTF or FBX")
    }

    fn model(path: &str, bytes: &[u8], format: jostle_mesh::Format, choices: &Choices) -> Result<Self> {
        choices.check_apply_to(path, Family::Model)?;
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

/// Whether it maps names to objects, as no scene does unless it holds only settings.
fn looks_like_registry(text: &str) -> bool {
    let Ok(serde_json::Value::Object(mut blocks)) = serde_json::from_str(text.trim_start_matches('\u{feff}')) else {
        return false;
    };
    blocks.remove("$version");
    blocks.values().all(serde_json::Value::is_object) && blocks.keys().any(|name| name != "settings")
}

fn chosen_blocks(path: &str, blocks: &[Block], choices: &Choices) -> Result<Vec<Block>> {
    choices.check_apply_to(path, Family::Blocks)?;
    let Some(name) = &choices.block else { return Ok(blocks.to_vec()) };
    let block = blocks.iter().find(|block| block.name == *name);
    Ok(vec![block.with_context(|| format!("{path}: there is no block named {name:?}"))?.clone()])
}

/// A block's collision boxes in each state that a table gives it, or else in its first.
pub fn states(block: &Block) -> impl ExactSizeIterator<Item = Vec<BlockBox>> {
    (0..block.shapes.len().max(1)).map(|state| block.collision(block.voxel().with_state(state as u16)))
}
