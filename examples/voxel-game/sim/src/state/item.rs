//! What the player can hold.

use jostle_voxel::{Registry, Voxel};

use crate::Result;

const BLOCKS: &str = "stone dirt grass sand wood leaves glass water planks slab stairs fence gate door pane torch lamp \
                      ice bed cactus flower tall_grass wheat stem";

/// Something to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Swings and slams.
    Sword,
    /// The same, and cuts twice as deep.
    GlowingSword,
    /// Digs and places.
    Block(Voxel),
}

pub(crate) fn hotbar_items(registry: &Registry) -> Result<Vec<Item>> {
    let blocks = BLOCKS.split(' ').map(|name| Ok(Item::Block(registry.voxel(name)?)));
    [Ok(Item::Sword), Ok(Item::GlowingSword)].into_iter().chain(blocks).collect()
}
