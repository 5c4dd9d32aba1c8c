//! What the player aims at and would place, and the blocks off the grid.

use jostle::BodyId;
use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Edit, Voxel};
use serde::{Deserialize, Serialize};

use super::Link;
use crate::{Pose, Result};

/// The building of the player at this screen, and the blocks off the grid.
#[derive(Clone, Debug)]
pub(crate) struct Building {
    pub aimed: Option<Aimed>,
    pub ghost: Option<Ghost>,
    pub next_dig: u32,
    pub has_edited: bool,
    pub free_placing: bool,
    pub free_blocks: Vec<FreeBlock>,
    /// How many numbers this player has given to free blocks.
    pub free_numbers: u32,
    pub link: Link,
}

impl Building {
    pub fn new(latency_ms: u32) -> Result<Self> {
        Ok(Self {
            aimed: None,
            ghost: None,
            next_dig: 0,
            has_edited: false,
            free_placing: false,
            free_blocks: Vec::new(),
            free_numbers: 0,
            link: Link::in_process(latency_ms)?,
        })
    }
}

/// Which block is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picked {
    /// The one in a cell.
    Cell(IVec3),
    /// One of [`Game::free_blocks`](crate::Game::free_blocks).
    Free(usize),
}

/// The block under the crosshair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aimed {
    /// Which it is.
    pub picked: Picked,
    /// What it is.
    pub voxel: Voxel,
    /// The pose of the middle of its cell.
    pub pose: Pose,
    /// Where the aim meets it.
    pub point: Vec3,
    /// The unit normal there; zero from inside it.
    pub normal: Vec3,
}

impl Aimed {
    /// The cell in front of the aimed face.
    pub(crate) fn front(self) -> IVec3 {
        match self.picked {
            Picked::Cell(cell) => cell + self.normal.as_ivec3(),
            Picked::Free(_) => (self.point + self.normal * 0.5).floor().as_ivec3(),
        }
    }
}

/// Where the block in hand would go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    /// The block, turned as it would be.
    pub voxel: Voxel,
    /// The pose of the middle of its cell.
    pub pose: Pose,
    /// Whether it can go there.
    pub allowed: bool,
}

impl Ghost {
    pub(crate) fn edit(self) -> Edit {
        Edit::Place(self.pose.position.floor().as_ivec3(), self.voxel)
    }
}

/// A block off the grid. A door is two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeBlock {
    /// The pose of the middle of its cell.
    pub pose: Pose,
    /// What it is.
    pub voxel: Voxel,
    pub(crate) id: FreeId,
    pub(crate) body: BodyId,
}

/// A free block's name. Each player numbers their own, so a guest can place one without waiting for the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FreeId {
    pub placer: u32,
    pub number: u32,
}

impl FreeId {
    /// It and the next, which a door's upper half takes.
    pub fn pair(self) -> [Self; 2] {
        [self, Self { number: self.number.wrapping_add(1), ..self }]
    }
}

/// Something that a player does off the grid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum FreeEdit {
    Place(FreeId, Voxel, Pose),
    Dig(FreeId),
    Open(FreeId),
    Close(FreeId),
}
