//! Blocks by name and by id.

mod block;
mod file;
mod ids;
mod render_type;
mod shapes;

pub use block::{Block, OUTLINE_LAYER};
pub use ids::IdTable;
pub use render_type::RenderType;
pub use shapes::BlockBox;

use crate::error::require;
use crate::{Error, Result, Voxel};

/// The blocks of a game, by name and by id. It always holds `air`, with id 0.
///
/// With serde it takes the form of a registry file: `{"stone": {"texture": [[0, 1]]}}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Registry {
    /// Sorted by id and data value, so air is first.
    blocks: Vec<Block>,
    /// The same blocks, sorted by name.
    by_name: Vec<(String, Voxel)>,
    /// The lowest id that no block has.
    free_id: Option<u16>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            blocks: vec![Block::new(block::AIR).id(0)],
            by_name: vec![(block::AIR.into(), Voxel::AIR)],
            free_id: Some(1),
        }
    }
}

impl Registry {
    /// A registry of these blocks. Those with ids go in first, so that no given id is taken by one without.
    pub fn from_blocks(blocks: Vec<Block>) -> Result<Self> {
        let mut registry = Self::default();
        let (numbered, rest): (Vec<_>, Vec<_>) = blocks.into_iter().partition(|block| block.id.is_some());
        for block in numbered.into_iter().chain(rest) {
            registry.register(block)?;
        }
        Ok(registry)
    }

    /// Adds a block, and returns it as a voxel. Its name must be new, except that `air` can be defined again.
    pub fn register(&mut self, mut block: Block) -> Result<Voxel> {
        block.validate()?;
        if block.is_air() {
            self.blocks[0] = block.id(0);
            return Ok(Voxel::AIR);
        }
        let Err(place_by_name) = self.place_of_name(&block.name) else {
            return Err(block.refuse(jostle::Error::invalid("name", "new to the registry", &block.name)));
        };
        block.id = block.id.or(self.free_id);
        require(block.id.is_some(), "the number of ids", "at most 65,536", &65_537).map_err(|e| block.refuse(e))?;
        let voxel = block.voxel();
        let place = match self.place_of(voxel) {
            Ok(taken) => {
                let holder = (voxel.id, voxel.bd, &self.blocks[taken].name);
                return Err(block.refuse(jostle::Error::invalid("id and bd", "no other block's", holder)));
            }
            Err(place) => place,
        };
        self.by_name.insert(place_by_name, (block.name.clone(), voxel));
        self.blocks.insert(place, block);
        while let Some(taken) = self.free_id.filter(|&id| self.has_id(id)) {
            self.free_id = taken.checked_add(1);
        }
        Ok(voxel)
    }

    /// The block with this name, as a voxel.
    pub fn voxel(&self, name: &str) -> Result<Voxel> {
        self.place_of_name(name).map(|place| self.by_name[place].1).map_err(|_| Error::UnknownName(name.into()))
    }

    /// The definition of a voxel's block.
    pub fn block(&self, voxel: Voxel) -> Result<&Block> {
        self.place_of(voxel).map(|place| &self.blocks[place]).map_err(|_| Error::UnknownVoxel(voxel))
    }

    /// Every block, in the order of their ids.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn place_of(&self, voxel: Voxel) -> Result<usize, usize> {
        self.blocks.binary_search_by_key(&voxel.with_state(0), Block::voxel)
    }

    fn place_of_name(&self, name: &str) -> Result<usize, usize> {
        self.by_name.binary_search_by(|(other, _)| other.as_str().cmp(name))
    }

    fn has_id(&self, id: u16) -> bool {
        self.blocks.binary_search_by_key(&Some(id), |block| block.id).is_ok()
    }
}
