//! What a cell holds.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

/// How a tile is mirrored: `Flip::DIAGONAL | Flip::HORIZONTAL`. The diagonal flip comes first, as in Tiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flip(u8);

impl Flip {
    /// As drawn.
    pub const NONE: Self = Self(0);
    /// Mirrors x.
    pub const HORIZONTAL: Self = Self(8);
    /// Mirrors y.
    pub const VERTICAL: Self = Self(4);
    /// Swaps x and y. On a hexagonal Tiled map it turns the tile 60 degrees clockwise instead.
    pub const DIAGONAL: Self = Self(2);
    /// Turns a tile of a hexagonal Tiled map 120 degrees clockwise, and does nothing elsewhere.
    pub const HEX_120: Self = Self(1);

    /// Whether all of the other's flips are among these.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Flip {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A tile in a cell. A plain id converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile {
    /// Any number. The readers use Tiled's global tile ids and LDtk's IntGrid values.
    pub id: u32,
    /// How it is mirrored.
    pub flip: Flip,
}

impl From<u32> for Tile {
    fn from(id: u32) -> Self {
        Self::new(id)
    }
}

impl Tile {
    /// A tile as drawn.
    pub fn new(id: u32) -> Self {
        Self { id, flip: Flip::NONE }
    }

    /// Sets the flips.
    pub fn flipped(self, flip: Flip) -> Self {
        Self { flip, ..self }
    }

    /// The tile that a Tiled global id stands for, with the flips in its top four bits. `None` for an empty cell.
    pub fn from_gid(gid: u32) -> Option<Self> {
        let id = gid & 0x0fff_ffff;
        (id != 0).then_some(Self { id, flip: Flip((gid >> 28) as u8) })
    }

    /// The tile in the `user_data` of a contact with, or a hit on, a tilemap or its walls. `None` if the cell has
    /// an override and no tile.
    pub fn from_user_data(user_data: u64) -> Option<Self> {
        Key::from_user_data(user_data)?.tile
    }
}

/// What a tilemap's kind stands for, kept as its user data: the id in the low 32 bits, then the flips, two flags and
/// a mark. It stays below 2^53, so a JavaScript number holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub tile: Option<Tile>,
    pub overridden: bool,
}

const HAS_TILE: u64 = 1 << 36;
const OVERRIDDEN: u64 = 1 << 37;
const MARK: u64 = 0x711 << 40;

impl Key {
    /// A kind that no cell uses any longer.
    pub const FREE: Self = Self { tile: None, overridden: false };

    /// The key of a tile that follows its rule.
    pub fn ruled(tile: impl Into<Tile>) -> Self {
        Self { tile: Some(tile.into()), overridden: false }
    }

    pub fn from_user_data(bits: u64) -> Option<Self> {
        let tile = Tile { id: bits as u32, flip: Flip((bits >> 32) as u8 & 15) };
        (bits >> 40 << 40 == MARK)
            .then_some(Self { tile: (bits & HAS_TILE != 0).then_some(tile), overridden: bits & OVERRIDDEN != 0 })
    }

    pub fn user_data(self) -> u64 {
        let tile = self.tile.map_or(0, |tile| HAS_TILE | u64::from(tile.flip.0 & 15) << 32 | u64::from(tile.id));
        MARK | tile | if self.overridden { OVERRIDDEN } else { 0 }
    }
}
