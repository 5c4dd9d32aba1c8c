//! What one cell holds.

use jostle::glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

/// One of the four level directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Facing {
    /// Toward -z.
    #[default]
    North,
    /// Toward +x.
    East,
    /// Toward +z.
    South,
    /// Toward -x.
    West,
}

impl Facing {
    /// All four, clockwise as seen from above.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The one nearest to a direction.
    pub fn toward(direction: impl Into<Vec3>) -> Self {
        let Vec3 { x, z, .. } = direction.into();
        match (x.abs() > z.abs(), x > 0.0, z > 0.0) {
            (true, true, _) => Self::East,
            (true, false, _) => Self::West,
            (false, _, true) => Self::South,
            (false, _, false) => Self::North,
        }
    }

    /// The step to the neighbouring cell.
    pub fn step(self) -> IVec3 {
        [IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X][self as usize]
    }
}

const FACING: u16 = 0b11;
const UPPER: u16 = 1 << 2;
const OPEN: u16 = 1 << 3;
const SPREAD: u16 = 0b111;

/// What one cell holds: a block in a state. The default is air.
///
/// A block keeps only the state that its [`RenderType`](crate::RenderType) uses, so it is harmless to turn stone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Voxel {
    /// The block's id.
    pub id: u16,
    /// The block's data value, which tells apart blocks that share an id.
    pub bd: u8,
    /// The bits that the methods below read and set; for a block with its own [`shapes`](crate::Block::shapes), the
    /// index of one.
    pub state: u16,
}

impl Voxel {
    /// Nothing.
    pub const AIR: Self = Self::new(0);

    /// The block with this id and data value 0, in its first state.
    pub const fn new(id: u16) -> Self {
        Self { id, bd: 0, state: 0 }
    }

    /// The voxel that a cell contact's or a hit's `user_data` stands for.
    pub const fn from_user_data(user_data: u64) -> Self {
        Self { id: user_data as u16, state: (user_data >> 16) as u16, bd: (user_data >> 32) as u8 }
    }

    pub(crate) const fn user_data(self) -> u64 {
        self.id as u64 | (self.state as u64) << 16 | (self.bd as u64) << 32
    }

    /// Whether it is air.
    pub const fn is_air(self) -> bool {
        self.id == 0 && self.bd == 0
    }

    /// Whether the two are the same block, in whatever states.
    pub const fn same_block(self, other: Self) -> bool {
        self.id == other.id && self.bd == other.bd
    }

    /// Sets the data value.
    pub const fn with_bd(self, bd: u8) -> Self {
        Self { bd, ..self }
    }

    /// Sets the whole state.
    pub const fn with_state(self, state: u16) -> Self {
        Self { state, ..self }
    }

    /// The way that stairs rise, that a bed points, and that one walks through a door or a gate.
    pub const fn facing(self) -> Facing {
        Facing::ALL[(self.state & FACING) as usize]
    }

    /// Sets the facing.
    pub const fn turned(self, facing: Facing) -> Self {
        self.with_state(self.state & !FACING | facing as u16)
    }

    /// Whether it is an upper slab, stairs that hang upside down, or the top half of a door.
    pub const fn is_upper(self) -> bool {
        self.state & UPPER != 0
    }

    /// Makes it [upper](Self::is_upper).
    pub const fn upper(self) -> Self {
        self.with_state(self.state | UPPER)
    }

    pub(crate) const fn lower(self) -> Self {
        self.with_state(self.state & !UPPER)
    }

    /// Whether a door or a gate is open.
    pub const fn is_open(self) -> bool {
        self.state & OPEN != 0
    }

    /// Opens a door or a gate.
    pub const fn opened(self) -> Self {
        self.with_state(self.state | OPEN)
    }

    /// Closes a door or a gate.
    pub const fn closed(self) -> Self {
        self.with_state(self.state & !OPEN)
    }

    /// Whether a fence or a pane has an arm on this side. The terrain keeps this up to date.
    pub const fn joins(self, side: Facing) -> bool {
        self.state & 1 << side as u16 != 0
    }

    /// How many cells a fluid has run from its source, 0 to 7. Its level is the block's `max_level` less this.
    pub const fn spread(self) -> u8 {
        (self.state & SPREAD) as u8
    }

    /// Sets the [spread](Self::spread); more than 7 counts as 7.
    pub fn with_spread(self, spread: u8) -> Self {
        self.with_state(u16::from(spread).min(SPREAD))
    }
}

impl From<u16> for Voxel {
    fn from(id: u16) -> Self {
        Self::new(id)
    }
}

impl From<u8> for Voxel {
    fn from(id: u8) -> Self {
        Self::new(id.into())
    }
}
