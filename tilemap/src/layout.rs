//! How a map's columns and rows lie on a terrain's square cells.

use jostle::glam::IVec2;
use serde::{Deserialize, Serialize};

/// How a map's columns and rows, as its editor counts them, lie on the cells of its terrain.
///
/// Diamonds and hexagons lie on cells half as large, of which every other one holds a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// A column and a row are a cell.
    #[default]
    Orthogonal,
    /// Columns run down to the right, and rows down to the left.
    Isometric,
    /// Odd rows are half a tile to the right.
    OddRows,
    /// Even rows are half a tile to the right.
    EvenRows,
    /// Odd columns are half a tile down.
    OddColumns,
    /// Even columns are half a tile down.
    EvenColumns,
}

impl Layout {
    /// The terrain's cell for a column and a row.
    pub fn cell(self, column_and_row: impl Into<IVec2>) -> IVec2 {
        let IVec2 { x, y } = column_and_row.into();
        let doubled = |along: i32, shifted: i32| along.saturating_mul(2) | shifted & 1;
        match self {
            Self::Orthogonal => IVec2::new(x, y),
            Self::Isometric => IVec2::new(x.saturating_sub(y), x.saturating_add(y)),
            Self::OddRows => IVec2::new(doubled(x, y), y),
            Self::EvenRows => IVec2::new(doubled(x, !y), y),
            Self::OddColumns => IVec2::new(x, doubled(y, x)),
            Self::EvenColumns => IVec2::new(x, doubled(y, !x)),
        }
    }

    /// The column and row of the tile in a terrain's cell, such as that of a contact.
    pub fn column_and_row(self, cell: impl Into<IVec2>) -> IVec2 {
        let IVec2 { x, y } = cell.into();
        match self {
            Self::Orthogonal => IVec2::new(x, y),
            Self::Isometric => IVec2::new(y.saturating_add(x) >> 1, y.saturating_sub(x) >> 1),
            Self::OddRows | Self::EvenRows => IVec2::new(x >> 1, y),
            Self::OddColumns | Self::EvenColumns => IVec2::new(x, y >> 1),
        }
    }
}
