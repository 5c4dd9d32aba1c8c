//! A terrain of blocks.

pub(crate) mod chunk;
pub(crate) mod join;
pub(crate) mod stored;

use jostle::glam::{IVec3, Vec3};
use jostle::{TerrainId, World3, limits};

pub use chunk::{AxisOrder, ChunkLayout};
use stored::{Table, TableWriter};

use crate::error::require;
use crate::{Block, Error, Registry, Result, Voxel};

/// A handle to a terrain of blocks. The blocks and their registry live in the world, so it stays good in a clone of
/// the world or a restored snapshot.
///
/// To move the terrain, switch it off or make unloaded cells block, pass [`Voxels::terrain`] to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Voxels {
    terrain: TerrainId,
}

impl Voxels {
    /// Adds an empty terrain of unit blocks to the world, with a copy of the registry.
    pub fn new(world: &mut World3, registry: &Registry) -> Result<Self> {
        Self::with_block_size(world, registry, Vec3::ONE)
    }

    /// As [`Voxels::new`], with blocks of another size.
    pub fn with_block_size(world: &mut World3, registry: &Registry, size: impl Into<Vec3>) -> Result<Self> {
        require_room(0, registry.blocks())?;
        let voxels = Self { terrain: world.insert_terrain(size.into())? };
        voxels.store(world, TableWriter::default(), registry.blocks())?;
        Ok(voxels)
    }

    /// The handle to a terrain that [`Voxels::new`] made, say after restoring a snapshot.
    pub fn from_terrain(world: &World3, terrain: TerrainId) -> Result<Self> {
        Self { terrain }.table(world).map(|_| Self { terrain })
    }

    /// The terrain that holds the blocks.
    pub fn terrain(self) -> TerrainId {
        self.terrain
    }

    /// A copy of the terrain's registry.
    pub fn registry(self, world: &World3) -> Result<Registry> {
        Registry::from_blocks(self.table(world)?.blocks()?)
    }

    /// Adds a block to the terrain's registry, and returns it as a voxel.
    pub fn register(self, world: &mut World3, block: Block) -> Result<Voxel> {
        let table = self.table(world)?;
        require(!block.is_air(), "name", "new to the registry", &block.name).map_err(|cause| block.refuse(cause))?;
        let mut registry = self.registry(world)?;
        let voxel = registry.register(block)?;
        let added = std::slice::from_ref(registry.block(voxel)?);
        require_room(table.terrain.kinds().len(), added)?;
        let writer = table.to_writer();
        self.store(world, writer, added)?;
        Ok(voxel)
    }

    /// The block with this name, as a voxel.
    pub fn voxel(self, world: &World3, name: &str) -> Result<Voxel> {
        let terrain = self.table(world)?.terrain;
        let kind = terrain.find_kind(name).ok_or_else(|| Error::UnknownName(name.into()))?;
        Ok(Voxel::from_user_data(terrain.kind(kind)?.user_data))
    }

    /// A copy of the definition of a voxel's block.
    pub fn block(self, world: &World3, voxel: Voxel) -> Result<Block> {
        self.table(world)?.block(voxel)
    }

    /// What a cell holds. One that is not loaded holds air.
    pub fn get(self, world: &World3, cell: impl Into<IVec3>) -> Result<Voxel> {
        Ok(self.table(world)?.at(cell.into()).map_or(Voxel::AIR, |content| content.voxel))
    }

    /// Sets a cell, whatever is in the way, and joins the fences and panes there. [`Voxels::apply`] is the checked way.
    pub fn set(self, world: &mut World3, cell: impl Into<IVec3>, voxel: Voxel) -> Result<()> {
        let cell = cell.into();
        self.fill(world, cell, cell, voxel)
    }

    /// Sets every cell of a box. Corners are inclusive, in either order.
    pub fn fill(self, world: &mut World3, from: impl Into<IVec3>, to: impl Into<IVec3>, voxel: Voxel) -> Result<()> {
        let (from, to, table) = (from.into(), to.into(), self.table(world)?);
        let (kind, joins) = (table.kind_id(voxel)?, table.content(voxel)?.is_some_and(join::is_joiner));
        world.terrain_mut(self.terrain)?.fill(from, to, kind)?;
        if joins {
            self.join_inside(world, from, to)?;
        }
        self.join_around(world, from, to)
    }

    pub(crate) fn table(self, world: &World3) -> Result<Table<'_>> {
        Table::read(world.terrain(self.terrain)?)
    }

    /// The blocks are valid and there is room for them, so no kind is refused part of the way through.
    fn store(self, world: &mut World3, mut table: TableWriter, blocks: &[Block]) -> Result<()> {
        let mut terrain = world.terrain_mut(self.terrain)?;
        for block in blocks {
            for (state, kind) in stored::kinds_of(block)?.into_iter().enumerate() {
                let id = terrain.add_kind(kind)?;
                if state == 0 {
                    table.add(block, id);
                }
            }
        }
        terrain.set_data(table.into_bytes());
        Ok(())
    }
}

pub(crate) fn require_in_range(cell: IVec3) -> jostle::Result<()> {
    let in_range = cell.min_element() >= -limits::CELL_COORDINATE && cell.max_element() <= limits::CELL_COORDINATE;
    require(in_range, "a cell's coordinates", "within 2^24 of zero", &cell.to_array())
}

fn require_room(kinds: usize, blocks: &[Block]) -> jostle::Result<()> {
    let states = kinds + blocks.iter().map(Block::states).sum::<usize>();
    require(states <= limits::KINDS, "the number of block states in a terrain", "at most 65,000", &states)
}
