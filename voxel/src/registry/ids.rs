//! Carrying ids from one registry to another.

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Block, Registry, Result};

const VERSION: u32 = 1;

/// The id and data value of each block, by name. Keep it with a saved world, or send it to a client that joins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IdTable {
    version: u32,
    blocks: Vec<(String, u16, u8)>,
}

impl IdTable {
    /// Each block's name, id and data value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u16, u8)> {
        self.blocks.iter().map(|(name, id, bd)| (name.as_str(), *id, *bd))
    }
}

impl FromIterator<(String, u16, u8)> for IdTable {
    fn from_iter<I: IntoIterator<Item = (String, u16, u8)>>(blocks: I) -> Self {
        Self { version: VERSION, blocks: blocks.into_iter().collect() }
    }
}

impl Registry {
    /// Exports the name-to-id table.
    pub fn ids(&self) -> IdTable {
        self.blocks().iter().map(|block| (block.name.clone(), block.voxel().id, block.bd)).collect()
    }

    /// Renumbers the blocks as the table has them, so that voxels stored with it keep their meaning.
    ///
    /// A name that only the table has becomes a plain cube with the missing texture. A block that only the registry
    /// has keeps its id if that is free, and gets another if not.
    pub fn apply_ids(&mut self, table: &IdTable) -> Result<()> {
        require(table.version == VERSION, "an id table's version", "1", &table.version)?;
        let mut renumbered = Self::default();
        renumbered.register(self.blocks()[0].clone())?;
        for (name, id, bd) in table.iter() {
            let known = self.voxel(name).and_then(|voxel| self.block(voxel)).cloned();
            renumbered.register(Block { id: Some(id), bd, ..known.unwrap_or_else(|_| Block::new(name)) })?;
        }
        let unlisted = self.blocks().iter().filter(|block| renumbered.voxel(&block.name).is_err());
        let (free, displaced): (Vec<_>, Vec<_>) = unlisted.partition(|block| renumbered.block(block.voxel()).is_err());
        for block in free {
            renumbered.register(block.clone())?;
        }
        for block in displaced {
            renumbered.register(Block { id: None, ..block.clone() })?;
        }
        *self = renumbered;
        Ok(())
    }
}
