//! The blocks of the world. The game keeps its own chunks, with their light, and feeds the engine a copy.

mod chunk;
mod cube;
mod landscape;
mod light;
mod noise;
mod stream;
mod water;

use std::collections::BTreeMap;
use std::hash::Hasher;

use jostle::World3;
use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Block, Facing, Registry, Voxel, Voxels};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use chunk::within;
pub use chunk::{CHUNK, Chunk};
pub(crate) use cube::Cube;
pub(crate) use landscape::LAKE;
use landscape::Landscape;
pub use landscape::{GROUND, Region};
pub use light::Light;

use crate::Result;
use crate::blocks::Palette;

pub(crate) const SIDES: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// The loaded blocks and their light.
#[derive(Clone, Debug)]
pub struct Land {
    pub(crate) voxels: Voxels,
    pub(crate) registry: Registry,
    pub(crate) palette: Palette,
    /// The planet's shape, once the ground is one.
    pub(crate) cube: Option<Cube>,
    landscape: Landscape,
    chunks: FxHashMap<IVec3, Chunk>,
    /// The cells that differ from the landscape, by chunk. They outlive their chunks, and a save holds them.
    edits: BTreeMap<[i32; 3], BTreeMap<[i32; 3], Voxel>>,
    /// The chunks that must be drawn again.
    changed: FxHashSet<IVec3>,
    /// The cells where water may come or go.
    unsettled: water::Queue,
    /// The luminance of each block off the grid that shines in a cell.
    lamps: FxHashMap<IVec3, Vec<u8>>,
    streaming: stream::Streaming,
    pub(crate) sharing: Sharing,
}

/// Who else knows of the edits.
#[derive(Clone, Debug, Default)]
pub(crate) enum Sharing {
    #[default]
    Alone,
    /// With the cells that have changed since the guests were last told.
    Host(Vec<IVec3>),
    /// Only what the host has said counts as an edit. A prediction lives in its chunk alone.
    Guest,
}

impl Land {
    pub(crate) fn new(world: &mut World3, registry: Registry, seed: u64) -> Result<Self> {
        let palette = Palette::of(&registry)?;
        Ok(Self {
            voxels: Voxels::new(world, &registry)?,
            registry,
            palette,
            cube: None,
            landscape: Landscape::new(seed, palette),
            chunks: FxHashMap::default(),
            edits: BTreeMap::new(),
            changed: FxHashSet::default(),
            unsettled: water::Queue::default(),
            lamps: FxHashMap::default(),
            streaming: stream::Streaming::default(),
            sharing: Sharing::Alone,
        })
    }

    /// A chunk, if it is loaded.
    #[inline]
    pub fn chunk(&self, chunk: IVec3) -> Option<&Chunk> {
        self.chunks.get(&chunk)
    }

    /// What a cell holds; air where nothing is loaded.
    #[inline]
    pub fn voxel(&self, cell: IVec3) -> Voxel {
        self.chunk(Chunk::containing(cell)).map_or(Voxel::AIR, |chunk| chunk.voxels[Chunk::index(cell)])
    }

    /// The light in a cell; open sky where nothing is loaded.
    #[inline]
    pub fn light(&self, cell: IVec3) -> Light {
        self.chunk(Chunk::containing(cell)).map_or(Light::OPEN_SKY, |chunk| chunk.lights[Chunk::index(cell)])
    }

    /// Whether a cell's chunk is loaded.
    #[inline]
    pub fn is_loaded(&self, cell: IVec3) -> bool {
        self.chunks.contains_key(&Chunk::containing(cell))
    }

    /// Whether a point is in a cell of water.
    pub fn is_wet(&self, point: Vec3) -> bool {
        self.voxel(point.floor().as_ivec3()).same_block(self.palette.water)
    }

    /// The region that counts most at a place on the flat ground.
    pub fn region(&self, x: i32, z: i32) -> Region {
        self.landscape.region([x, z].into())
    }

    /// The way to the sky from a cell.
    #[inline]
    pub(crate) fn up(&self, cell: IVec3) -> IVec3 {
        self.cube.map_or(IVec3::Y, |cube| cube.face(cell))
    }

    #[inline]
    pub(crate) fn block(&self, voxel: Voxel) -> &Block {
        &self.registry.blocks()[usize::from(voxel.id)]
    }

    /// Sets a loaded cell, in the engine too.
    pub(crate) fn set(&mut self, world: &mut World3, cell: IVec3, voxel: Voxel) -> Result<()> {
        self.voxels.set(world, cell, voxel)?;
        self.follow_engine(world, cell)
    }

    /// Copies a cell that has changed in the engine, with the fences and panes that joined or left it.
    pub(crate) fn follow_engine(&mut self, world: &World3, cell: IVec3) -> Result<()> {
        for cell in Facing::ALL.map(|side| cell + side.step()).into_iter().chain([cell]) {
            let voxel = self.voxels.get(world, cell)?;
            let Some(chunk) = self.chunks.get_mut(&Chunk::containing(cell)) else { continue };
            let before = std::mem::replace(&mut chunk.voxels[Chunk::index(cell)], voxel);
            if before == voxel {
                continue;
            }
            if !matches!(self.sharing, Sharing::Guest) {
                self.remember(cell, voxel);
                self.stir(cell);
            }
            self.mark_changed(cell, cell);
            if !before.same_block(voxel) {
                self.relight(cell);
            }
        }
        Ok(())
    }

    /// Notes an edit, for whenever its chunk is loaded.
    pub(crate) fn remember(&mut self, cell: IVec3, voxel: Voxel) {
        self.edits.entry(Chunk::containing(cell).into()).or_default().insert(cell.into(), voxel);
        if let Sharing::Host(untold) = &mut self.sharing {
            untold.push(cell);
        }
    }

    /// The cells that a host has changed since the last call, as they are now.
    pub(crate) fn take_untold(&mut self) -> Vec<(IVec3, Voxel)> {
        let Sharing::Host(untold) = &mut self.sharing else { return Vec::new() };
        untold.drain(..).map(|cell| (cell, self.edits[&Chunk::containing(cell).to_array()][&cell.to_array()])).collect()
    }

    /// A hash of every changed cell, by its place and its block's name and state. It is the same on every platform.
    pub fn edits_hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for (cell, voxel) in self.edits() {
            hasher.write(cell.map(i32::to_le_bytes).as_flattened());
            hasher.write(&voxel.state.to_le_bytes());
            hasher.write(self.block(voxel).name.as_bytes());
            hasher.write_u8(0);
        }
        hasher.finish()
    }

    pub(crate) fn edits(&self) -> impl Iterator<Item = ([i32; 3], Voxel)> {
        self.edits.values().flatten().map(|(cell, voxel)| (*cell, *voxel))
    }

    /// A face's shading depends on the cells round it, so the chunks that only touch the box count too.
    fn mark_changed(&mut self, min: IVec3, max: IVec3) {
        let touched = within(Chunk::containing(min - 1), Chunk::containing(max + 1));
        self.changed.extend(touched.filter(|chunk| self.chunks.contains_key(chunk)));
    }

    pub(crate) fn take_changed(&mut self) -> Vec<IVec3> {
        // A chunk at the rim waits for its neighbours, or it would be meshed again as each of them came.
        let is_surrounded = |chunk: IVec3| {
            within(chunk - IVec3::new(1, 0, 1), chunk + IVec3::new(1, 0, 1)).all(|near| self.chunks.contains_key(&near))
        };
        let is_ready = |chunk: &IVec3| self.cube.is_some() || !self.chunks.contains_key(chunk) || is_surrounded(*chunk);
        let mut ready: Vec<_> = self.changed.extract_if(is_ready).collect();
        ready.sort_unstable_by_key(IVec3::to_array);
        ready
    }
}
