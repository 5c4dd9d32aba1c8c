//! What a step tells the game.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::Response;
use crate::base::{BodyId, ColliderId, Dim, KindId, TerrainId};

/// Where a contact is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// New this step.
    Enter,
    /// There last step too.
    Stay,
    /// Now apart, filtered out, disabled or removed.
    Exit,
}

/// A set of phases: `Phase::Enter | Phase::Exit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phases(u8);

impl Phases {
    /// All three.
    pub const ALL: Self = Self(7);

    /// Whether a phase is in the set.
    #[inline]
    pub fn contains(self, phase: Phase) -> bool {
        self.0 & Self::from(phase).0 != 0
    }

    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl From<Phase> for Phases {
    #[inline]
    fn from(phase: Phase) -> Self {
        Self(1 << phase as u8)
    }
}

impl BitOr for Phase {
    type Output = Phases;

    fn bitor(self, other: Self) -> Phases {
        Phases::from(self) | other
    }
}

impl BitOr<Phase> for Phases {
    type Output = Self;

    fn bitor(self, other: Phase) -> Self {
        Self(self.0 | Self::from(other).0)
    }
}

/// One collider in a contact or a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// The collider's user data.
    pub user_data: u64,
    /// The body's user data.
    pub body_data: u64,
}

/// Two colliders that touch, as one of them sees it. An Exit repeats the last values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<D: Dim> {
    /// Enter, Stay or Exit.
    pub phase: Phase,
    /// The collider that hears it.
    pub this: Side,
    /// The collider that it met.
    pub other: Side,
    /// The unit normal from this toward the other.
    pub normal: D::Vector,
    /// Where they touch.
    pub point: D::Vector,
    /// The largest overlap or blocked motion in the step.
    pub depth: f32,
    /// Solid if both sides are.
    pub response: Response,
    /// Whether this pair moved or stopped a body.
    pub resolved: bool,
    /// The fraction of the step at first touch, if a swept collider met the other on its way.
    pub fraction: Option<f32>,
}

/// A collider that touches a terrain cell. An Exit repeats the last values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellContact<D: Dim> {
    /// Enter, Stay or Exit.
    pub phase: Phase,
    /// The collider that hears it.
    pub this: Side,
    /// The terrain.
    pub terrain: TerrainId,
    /// The cell.
    pub cell: D::Cell,
    /// The cell's kind at the time, or `None` for an unloaded cell that blocks.
    pub kind: Option<KindId>,
    /// The kind's user data at the time.
    pub user_data: u64,
    /// The layer of the part that was met.
    pub layer: u32,
    /// The mask of the part that was met.
    pub mask: u32,
    /// The unit normal from the collider toward the cell.
    pub normal: D::Vector,
    /// Where they touch.
    pub point: D::Vector,
    /// The largest overlap or blocked motion in the step.
    pub depth: f32,
    /// Solid if both sides are.
    pub response: Response,
    /// Whether this cell moved or stopped the body.
    pub resolved: bool,
    /// The fraction of the step at first touch, if a swept collider met the cell on its way.
    pub fraction: Option<f32>,
}

/// One thing that one collider hears about a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<D: Dim> {
    /// About another collider.
    Collider(Contact<D>),
    /// About a terrain cell.
    Cell(CellContact<D>),
}

impl<D: Dim> Event<D> {
    /// Enter, Stay or Exit.
    #[inline]
    pub fn phase(&self) -> Phase {
        match self {
            Self::Collider(contact) => contact.phase,
            Self::Cell(contact) => contact.phase,
        }
    }

    /// The collider that hears it.
    #[inline]
    pub fn this(&self) -> Side {
        match self {
            Self::Collider(contact) => contact.this,
            Self::Cell(contact) => contact.this,
        }
    }
}
