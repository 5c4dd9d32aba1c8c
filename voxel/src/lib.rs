//! Block worlds for [Jostle](jostle): a block registry with collision shapes, chunk loading, a first-person walker,
//! and digging and building that a host can check.
//!
//! ```
//! use jostle::World3;
//! use jostle_voxel::{Block, Edit, Registry, Voxels};
//!
//! let mut registry = Registry::default();
//! let stone = registry.register(Block::new("stone"))?;
//!
//! let mut world = World3::default();
//! let voxels = Voxels::new(&mut world, &registry)?;
//! voxels.fill(&mut world, [-8, -1, -8], [8, -1, 8], stone)?;
//!
//! let aim = voxels.aim(&world, [0.5, 1.6, 0.5], [1.0, -1.0, 0.0], 6.0)?.expect("the floor is in reach");
//! voxels.apply(&mut world, Edit::Place(aim.front(), stone))?;
//! assert_eq!(voxels.get(&world, [2, 0, 0])?, stone);
//! # Ok::<(), jostle_voxel::Error>(())
//! ```

#[cfg(feature = "block-table")]
mod block_table;
mod edit;
mod error;
mod grid;
mod registry;
#[cfg(feature = "slice")]
mod slice;
#[cfg(feature = "vox")]
mod vox;
mod voxel;
mod walker;

#[cfg(feature = "block-table")]
pub use block_table::{BlockTable, BoxLayout};
pub use edit::{Aim, Change, Edit, Host, Predictor, Reply, Request, Rules};
pub use error::{Error, Refusal, Result};
pub use grid::{AxisOrder, ChunkLayout, Voxels};
pub use registry::{Block, BlockBox, IdTable, OUTLINE_LAYER, Registry, RenderType};
#[cfg(feature = "slice")]
pub use slice::{Plane, Slice};
#[cfg(feature = "vox")]
pub use vox::{VoxFile, VoxInstance, VoxModel};
pub use voxel::{Facing, Voxel};
pub use walker::{Look, Walker, WalkerInput, WalkerPredictor, WalkerState};
