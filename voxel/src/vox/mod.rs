//! MagicaVoxel files as terrain.
//!
//! Read here and not by `dot_vox`, which panics on a bad rotation and gives no place for an error.

mod chunks;
mod graph;

use std::collections::HashSet;

use jostle::World3;
use jostle::glam::IVec3;

use self::graph::Placement;
use crate::grid::require_in_range;
use crate::{Block, Error, Registry, Result, Voxel, Voxels};

/// A MagicaVoxel `.vox` file: its models, and where its scene puts them.
///
/// Cells are turned from the editor's z up to y up: the editor's cell (x, y, z) is (x, z, -y - 1) here.
#[derive(Clone, Debug)]
pub struct VoxFile {
    version: u32,
    models: Vec<VoxModel>,
    instances: Vec<VoxInstance>,
    /// Indices into `instances`.
    selected: Vec<usize>,
    palette: Vec<[u8; 4]>,
}

/// A grid of voxels, stored once however often it is placed.
#[derive(Clone, Debug)]
pub struct VoxModel {
    size: IVec3,
    /// x, y, z and the palette index.
    voxels: Vec<[u8; 4]>,
}

/// One placing of a model in the scene.
#[derive(Clone, Debug)]
pub struct VoxInstance {
    model: usize,
    name: std::sync::Arc<str>,
    layer: std::sync::Arc<str>,
    hidden: bool,
    placement: Placement,
}

impl VoxFile {
    /// The largest file, in bytes.
    pub const MAX_BYTES: usize = 1 << 30;
    /// The most nodes in a scene, with a shared one counted each time that it is used.
    pub const MAX_NODES: usize = 1 << 20;
    /// The most voxels in a scene, with every instance counted.
    pub const MAX_VOXELS: usize = 1 << 26;
    /// The most regions of 16 by 16 by 16 cells that a scene has voxels in.
    pub const MAX_REGIONS: usize = 1 << 16;

    /// Reads a file. `path` names it in errors; a `.vox` file refers to no other.
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes).map_err(|cause| Error::Format(format!("{path}: {cause}")))
    }

    /// The format's version, usually 150 or 200.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Every model, placed or not.
    pub fn models(&self) -> &[VoxModel] {
        &self.models
    }

    /// Every instance, hidden or not. Of an animation, that is its first frame.
    pub fn instances(&self) -> &[VoxInstance] {
        &self.instances
    }

    /// The red, green, blue and alpha of a palette index, as the editor numbers them from 1.
    pub fn color(&self, index: u8) -> [u8; 4] {
        self.palette.get(usize::from(index).wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// Chooses the instances that make up the [cells](Self::cells). Until then, they are the visible ones.
    pub fn select(mut self, mut accept: impl FnMut(&VoxInstance) -> bool) -> Self {
        self.selected = (0..self.instances.len()).filter(|&index| accept(&self.instances[index])).collect();
        // Where objects overlap, the editor shows the first from version 200, and the last before it.
        if self.version >= 200 {
            self.selected.reverse();
        }
        self
    }

    /// Every placed voxel, with its palette index. Where instances overlap, a cell comes more than once, and the
    /// last is the one that the editor shows.
    pub fn cells(&self) -> impl Iterator<Item = (IVec3, u8)> {
        self.selected.iter().map(|&index| &self.instances[index]).flat_map(|instance| {
            let voxels = self.models[instance.model].voxels.iter().filter(|[.., index]| *index != 0);
            voxels.map(|&[x, y, z, index]| (instance.placement.cell([x, y, z]), index))
        })
    }

    /// A solid block for each palette index. Index 7 has the id 7 and the name `"7"`.
    pub fn registry(&self) -> Result<Registry> {
        Registry::from_blocks((1..=255).map(|index: u16| Block::new(index.to_string()).id(index)).collect())
    }

    /// Adds the scene to a world as a new terrain of unit cells, with the blocks of [`registry`](Self::registry).
    pub fn insert(&self, world: &mut World3) -> Result<Voxels> {
        let voxels = Voxels::new(world, &self.registry()?)?;
        self.stamp(world, voxels, IVec3::ZERO, |index| Voxel::new(index.into()))?;
        Ok(voxels)
    }

    /// Sets the scene's cells in an existing terrain, moved by `offset`: all of them or none.
    ///
    /// `block_for` is asked once for each palette index in use. Where it says air, the terrain is left as it was.
    pub fn stamp(
        &self,
        world: &mut World3,
        voxels: Voxels,
        offset: impl Into<IVec3>,
        mut block_for: impl FnMut(u8) -> Voxel,
    ) -> Result<()> {
        let (offset, table, mut blocks) = (offset.into(), voxels.table(world)?, [None; 256]);
        for (cell, index) in self.cells() {
            require_in_range(cell.saturating_add(offset))?;
            if blocks[usize::from(index)].is_none() {
                table.kind_id(*blocks[usize::from(index)].insert(block_for(index)))?;
            }
        }
        self.cells().try_for_each(|(cell, index)| match blocks[usize::from(index)] {
            Some(block) if !block.is_air() => voxels.set(world, cell + offset, block),
            _ => Ok(()),
        })
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        within("the size in bytes", bytes.len(), Self::MAX_BYTES)?;
        let chunks::Contents { version, models, graph, palette, .. } = chunks::read(bytes)?;
        let instances = graph.instances(&models)?;
        let placed =
            instances.iter().map(|instance| models[instance.model].voxels.len()).fold(0, usize::saturating_add);
        within("the number of placed voxels", placed, Self::MAX_VOXELS)?;
        let file = Self { version, models, instances, selected: Vec::new(), palette }.select(|_| true);
        // Terrain takes memory by the region, so a small file of scattered voxels could ask for a great deal.
        let (mut regions, mut latest) = (HashSet::new(), None);
        for (cell, _) in file.cells() {
            let region: IVec3 = cell >> 4;
            if latest.replace(region) != Some(region) && regions.insert(region) {
                within("the number of regions of 16 x 16 x 16 with voxels", regions.len(), Self::MAX_REGIONS)?;
            }
        }
        Ok(file.select(|instance| !instance.hidden))
    }
}

impl VoxModel {
    /// Its size in cells, in the editor's axes.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// The number of voxels that it stores.
    pub fn voxel_count(&self) -> usize {
        self.voxels.len()
    }
}

impl VoxInstance {
    /// An index into the file's [`models`](VoxFile::models).
    pub fn model(&self) -> usize {
        self.model
    }

    /// Its name, or else that of the nearest group round it that has one, or "".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its layer, or "".
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// Whether the editor hides it, a group round it, or the layer of either.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }
}

fn within(what: &str, count: usize, limit: usize) -> Result<(), String> {
    if count > limit { Err(format!("{what} must be at most {limit}, got {count}")) } else { Ok(()) }
}
