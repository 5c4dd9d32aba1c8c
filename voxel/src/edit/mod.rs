//! Digging, placing and opening, by the rules of a game.

mod aim;
mod host;
mod overlap;
mod predictor;
mod sight;

use jostle::glam::IVec3;
use jostle::{Unloaded, World3};
use serde::{Deserialize, Serialize};

pub use aim::Aim;
pub use host::{Host, Reply, Request, Rules};
pub use predictor::Predictor;

use crate::grid::require_in_range;
use crate::grid::stored::{Content, Table};
use crate::{Refusal, RenderType, Result, Voxel, Voxels};

/// Something that a player does to a cell. A door's two halves are edited together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// Removes the block.
    Dig(IVec3),
    /// Puts a block where there is air or a fluid.
    Place(IVec3, Voxel),
    /// Opens a door or a gate.
    Open(IVec3),
    /// Closes a door or a gate.
    Close(IVec3),
}

impl Edit {
    /// The cell that it is aimed at.
    pub fn cell(self) -> IVec3 {
        match self {
            Self::Dig(cell) | Self::Place(cell, _) | Self::Open(cell) | Self::Close(cell) => cell,
        }
    }
}

/// What an edit does to one cell. The fences and panes beside it follow by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The cell.
    pub cell: IVec3,
    /// What it held.
    pub before: Voxel,
    /// What it holds.
    pub after: Voxel,
}

impl Change {
    /// A change, for a transport that does not use serde.
    pub fn new(cell: impl Into<IVec3>, before: Voxel, after: Voxel) -> Self {
        Self { cell: cell.into(), before, after }
    }
}

impl Voxels {
    /// What an edit would change, without changing it: for the ghost of a block. One that is against the rules gives
    /// [`Error::Refused`](crate::Error::Refused).
    pub fn check(self, world: &World3, edit: Edit) -> Result<Vec<Change>> {
        let table = self.table(world)?;
        let changes = changes_of(table, edit)?;
        if overlap::meets_a_body(world, table, &changes)? {
            return Err(Refusal::Overlap.into());
        }
        Ok(changes)
    }

    /// Makes an edit if [`Voxels::check`] allows it, and returns what changed.
    pub fn apply(self, world: &mut World3, edit: Edit) -> Result<Vec<Change>> {
        let changes = self.check(world, edit)?;
        changes.iter().try_for_each(|change| self.set(world, change.cell, change.after))?;
        Ok(changes)
    }
}

fn changes_of(table: Table<'_>, edit: Edit) -> Result<Vec<Change>, Refusal> {
    let cell = edit.cell();
    let there = editable(table, cell)?;
    let (opens, rewrite): (bool, fn(Voxel) -> Voxel) = match edit {
        Edit::Place(_, voxel) => return placing(table, cell, voxel),
        Edit::Dig(_) => (false, |_| Voxel::AIR),
        Edit::Open(_) => (true, Voxel::opened),
        Edit::Close(_) => (true, Voxel::closed),
    };
    let suits = |content: &Content| !opens || content.is(RenderType::Door) || content.is(RenderType::Gate);
    let there = there.filter(suits).ok_or(Refusal::Missing)?;
    let change = |(cell, before)| Change { cell, before, after: rewrite(before) };
    Ok([(cell, there.voxel)].into_iter().chain(other_half(table, cell, there)).map(change).collect())
}

fn editable(table: Table<'_>, cell: IVec3) -> Result<Option<Content>, Refusal> {
    require_in_range(cell).map_err(|_| Refusal::Outside)?;
    let open = table.terrain.unloaded() == Unloaded::Empty || table.terrain.is_loaded(cell);
    if open { Ok(table.at(cell)) } else { Err(Refusal::Outside) }
}

fn placing(table: Table<'_>, cell: IVec3, voxel: Voxel) -> Result<Vec<Change>, Refusal> {
    let placed = table.content(voxel).ok().flatten().ok_or(Refusal::Unplaceable)?;
    let put = |cell, after| match editable(table, cell)? {
        Some(there) if !there.traits.is_fluid => Err(Refusal::Occupied),
        there => Ok(Change { cell, before: there.map_or(Voxel::AIR, |fluid| fluid.voxel), after }),
    };
    if placed.is(RenderType::Door) {
        Ok(vec![put(cell, placed.voxel.lower())?, put(cell + IVec3::Y, placed.voxel.upper())?])
    } else {
        Ok(vec![put(cell, placed.voxel)?])
    }
}

fn other_half(table: Table<'_>, cell: IVec3, half: Content) -> Option<(IVec3, Voxel)> {
    let cell = if half.voxel.is_upper() { cell - IVec3::Y } else { cell + IVec3::Y };
    let other = table.at(cell)?.voxel;
    let matches = other.same_block(half.voxel) && other.is_upper() != half.voxel.is_upper();
    (half.is(RenderType::Door) && matches).then_some((cell, other))
}
