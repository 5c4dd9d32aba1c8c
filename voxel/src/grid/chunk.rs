//! Loading and unloading many cells at once.

use jostle::glam::IVec3;
use jostle::{World3, limits};

use super::join::is_joiner;
use super::require_in_range;
use crate::error::require;
use crate::{Result, Voxel, Voxels};

/// The order of the cells in an array, from the axis that changes fastest to the slowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AxisOrder {
    /// `array[z][y][x]`
    #[default]
    Xyz,
    /// `array[y][z][x]`, as in Minecraft.
    Xzy,
    /// `array[z][x][y]`
    Yxz,
    /// `array[x][z][y]`
    Yzx,
    /// `array[y][x][z]`
    Zxy,
    /// `array[x][y][z]`
    Zyx,
}

/// How a game lays out its own chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkLayout {
    size: IVec3,
    order: AxisOrder,
}

impl ChunkLayout {
    /// Chunks of `size` cells along x, y and z, each an array in the given order.
    pub fn new(size: impl Into<IVec3>, order: AxisOrder) -> Self {
        Self { size: size.into(), order }
    }

    /// The first and last cell of a chunk.
    fn corners(self, chunk: IVec3) -> Result<(IVec3, IVec3)> {
        require(self.size.min_element() > 0, "a chunk's size", "at least 1 on each axis", &self.size.to_array())?;
        let min = chunk.saturating_mul(self.size);
        Ok((min, min.saturating_add(self.size - 1)))
    }

    fn strides(self) -> [usize; 3] {
        let fastest_first = match self.order {
            AxisOrder::Xyz => [0, 1, 2],
            AxisOrder::Xzy => [0, 2, 1],
            AxisOrder::Yxz => [1, 0, 2],
            AxisOrder::Yzx => [1, 2, 0],
            AxisOrder::Zxy => [2, 0, 1],
            AxisOrder::Zyx => [2, 1, 0],
        };
        let (mut strides, mut stride) = ([0; 3], 1);
        for axis in fastest_first {
            strides[axis] = stride;
            stride *= self.size[axis] as usize;
        }
        strides
    }
}

/// The cells of a box, x fastest.
pub(crate) fn cells(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.z..=max.z)
        .flat_map(move |z| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec3::new(x, y, z))))
}

/// The number of cells in a box that one call can load.
pub(crate) fn cell_count(min: IVec3, max: IVec3) -> jostle::Result<usize> {
    require_in_range(min)?;
    require_in_range(max)?;
    let count = (max - min + 1).to_array().iter().fold(1u64, |count, &side| count.saturating_mul(side as u64));
    require(count <= limits::CELLS_AT_ONCE, "the number of cells loaded at once", "at most 2^26", &count)?;
    Ok(count as usize)
}

impl Voxels {
    /// Copies in one of the game's own chunks: an array of ids or voxels. `chunk` counts in chunks, not cells.
    pub fn load_chunk(
        self,
        world: &mut World3,
        layout: ChunkLayout,
        chunk: impl Into<IVec3>,
        voxels: &[impl Copy + Into<Voxel>],
    ) -> Result<()> {
        let (min, max) = layout.corners(chunk.into())?;
        let fits = voxels.len() == cell_count(min, max)?;
        require(fits, "the length of a chunk's array", "the product of its layout's sizes", &voxels.len())?;
        let [along_x, along_y, along_z] = layout.strides();
        self.load(world, min, max, |cell| {
            let local = cell - min;
            voxels[local.x as usize * along_x + local.y as usize * along_y + local.z as usize * along_z].into()
        })
    }

    /// Forgets a chunk.
    pub fn unload_chunk(self, world: &mut World3, layout: ChunkLayout, chunk: impl Into<IVec3>) -> Result<()> {
        let (min, max) = layout.corners(chunk.into())?;
        self.unload(world, min, max)
    }

    /// Asks once for each cell of a box, x fastest, and loads all of them or none. Corners are inclusive, in either
    /// order. Fences and panes are joined, also across the border.
    pub fn load(
        self,
        world: &mut World3,
        from: impl Into<IVec3>,
        to: impl Into<IVec3>,
        mut voxel_at: impl FnMut(IVec3) -> Voxel,
    ) -> Result<()> {
        let (from, to) = (from.into(), to.into());
        let (min, max) = (from.min(to), from.max(to));
        let table = self.table(world)?;
        let mut kinds = Vec::with_capacity(cell_count(min, max)?);
        let mut joiners = Vec::new();
        // Terrain comes in runs, so most cells need no look-up.
        let (mut run, mut kind, mut joins) = (Voxel::AIR, None, false);
        cells(min, max).try_for_each(|cell| -> Result<()> {
            let voxel = voxel_at(cell);
            if voxel != run {
                (run, kind) = (voxel, table.kind_id(voxel)?);
                joins = table.has_joiners && table.content(voxel)?.is_some_and(is_joiner);
            }
            if joins {
                joiners.push(cell);
            }
            kinds.push(kind);
            Ok(())
        })?;
        let mut kinds = kinds.into_iter();
        world.terrain_mut(self.terrain)?.load(min, max, |_| kinds.next().flatten())?;
        joiners.into_iter().try_for_each(|cell| self.join_cell(world, cell))?;
        self.join_around(world, min, max)
    }

    /// Forgets every cell of a box. Fences beside it keep their arms.
    pub fn unload(self, world: &mut World3, from: impl Into<IVec3>, to: impl Into<IVec3>) -> Result<()> {
        Ok(world.terrain_mut(self.terrain)?.unload(from.into(), to.into())?)
    }
}
