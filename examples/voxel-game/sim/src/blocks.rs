//! The game's blocks.

use jostle_voxel::{Block, Registry, Voxel};

use crate::error::require;
use crate::{Result, layer};

/// The registry of `blocks.json`, on the game's layers. Its ids are dense, and every data value is 0.
pub(crate) fn registry() -> Result<Registry> {
    let file = Registry::from_json(include_str!("../blocks.json"))?;
    Ok(Registry::from_blocks(file.blocks().iter().cloned().map(on_layers).collect())?)
}

/// The registry, with a plain cube for each of these names that it lacks.
pub(crate) fn registry_with<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<Registry> {
    let mut registry = registry()?;
    for name in names {
        if registry.voxel(name).is_err() {
            require(registry.blocks().len() < 4096, "the number of blocks", "at most 4,096", name)?;
            registry.register(on_layers(Block::new(name)))?;
        }
    }
    Ok(registry)
}

fn on_layers(block: Block) -> Block {
    if block.is_fluid {
        block.layer(layer::WATER).mask(layer::NOTHING)
    } else {
        block.layer(layer::BLOCK).mask(layer::WALKERS | layer::FREE_BLOCK)
    }
}

/// The blocks that the landscape is made of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    pub bedrock: Voxel,
    pub stone: Voxel,
    pub dirt: Voxel,
    pub grass: Voxel,
    /// Grass on every face, for the sides of the planet.
    pub turf: Voxel,
    pub sand: Voxel,
    pub water: Voxel,
    pub wood: Voxel,
    pub leaves: Voxel,
    pub cactus: Voxel,
    pub flower: Voxel,
    pub tall_grass: Voxel,
}

impl Palette {
    pub fn of(registry: &Registry) -> Result<Self> {
        Ok(Self {
            bedrock: registry.voxel("bedrock")?,
            stone: registry.voxel("stone")?,
            dirt: registry.voxel("dirt")?,
            grass: registry.voxel("grass")?,
            turf: registry.voxel("turf")?,
            sand: registry.voxel("sand")?,
            water: registry.voxel("water")?,
            wood: registry.voxel("wood")?,
            leaves: registry.voxel("leaves")?,
            cactus: registry.voxel("cactus")?,
            flower: registry.voxel("flower")?,
            tall_grass: registry.voxel("tall_grass")?,
        })
    }
}
