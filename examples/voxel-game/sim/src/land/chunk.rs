//! The game's own store of blocks and light.

use jostle::glam::IVec3;
use jostle_voxel::{AxisOrder, ChunkLayout, Voxel};

use super::Light;

/// The cells along each edge of a chunk.
pub const CHUNK: i32 = 16;
const CELLS: usize = (CHUNK * CHUNK * CHUNK) as usize;

/// A cube of cells.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) voxels: Vec<Voxel>,
    pub(super) lights: Vec<Light>,
}

impl Default for Chunk {
    fn default() -> Self {
        Self { voxels: vec![Voxel::AIR; CELLS], lights: vec![Light::default(); CELLS] }
    }
}

impl Chunk {
    /// The chunk that holds a cell.
    #[inline]
    pub fn containing(cell: IVec3) -> IVec3 {
        cell >> CHUNK.ilog2() as i32
    }

    /// Where a cell is in its chunk's arrays: x fastest, then y, then z.
    #[inline]
    pub fn index(cell: IVec3) -> usize {
        let local = cell & (CHUNK - 1);
        (local.x + CHUNK * (local.y + CHUNK * local.z)) as usize
    }

    /// Its blocks.
    pub fn voxels(&self) -> &[Voxel] {
        &self.voxels
    }

    /// Its light.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// The cell at an index of a chunk.
    pub(super) fn cell(chunk: IVec3, index: usize) -> IVec3 {
        let index = index as i32;
        chunk * CHUNK + IVec3::new(index, index / CHUNK, index / (CHUNK * CHUNK)) % CHUNK
    }

    pub(super) fn layout() -> ChunkLayout {
        ChunkLayout::new([CHUNK; 3], AxisOrder::Xyz)
    }
}

/// The points of a box, corners included, x fastest.
pub(crate) fn within(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.z..=max.z)
        .flat_map(move |z| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec3::new(x, y, z))))
}
