//! Why a call was refused.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::Voxel;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A bad value, a stale id or a job past a limit.
    #[error(transparent)]
    Engine(#[from] jostle::Error),
    /// A block's definition breaks a rule.
    #[error("block {name:?}: {cause}")]
    #[non_exhaustive]
    Block {
        /// The block's name.
        name: String,
        /// The value and the rule.
        cause: jostle::Error,
    },
    /// No block has the name.
    #[error("no block is named {0:?}: register it first")]
    UnknownName(String),
    /// No block has the voxel's id and data value, or the block has no such state.
    #[error("no registered block has id {}, data value {} and state {}", .0.id, .0.bd, .0.state)]
    UnknownVoxel(Voxel),
    /// Stored blocks are damaged, of another kind or from a newer release.
    #[error("the blocks cannot be read: {0}")]
    Format(String),
    /// An edit is against the rules of the game.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Why an edit is against the rules. Its message is short enough to show to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The block would overlap a solid collider.
    #[error("something is in the way")]
    Overlap,
    /// The cell holds a block already.
    #[error("there is a block there already")]
    Occupied,
    /// The cell holds nothing to dig, open or close.
    #[error("there is no such block there")]
    Missing,
    /// The voxel is air or is not registered.
    #[error("that block cannot be placed")]
    Unplaceable,
    /// The cell is past the limits, or is not loaded in a terrain where such cells block.
    #[error("that is outside the world")]
    Outside,
    /// The cell is too far from the player.
    #[error("that is out of reach")]
    Reach,
    /// The player is editing faster than the rules allow.
    #[error("too many edits at once")]
    Rate,
    /// The request's tick is one that the host has not seen or has forgotten, or the request is a repeat.
    #[error("the edit came too early or too late")]
    Tick,
    /// The request's position is not where the host had the player.
    #[error("the player was somewhere else")]
    Position,
    /// Blocks hide the cell from the player.
    #[error("that is out of sight")]
    Hidden,
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Refuses `got` unless the rule `holds`.
pub(crate) fn require(holds: bool, what: &'static str, rule: &'static str, got: &dyn Debug) -> jostle::Result<()> {
    if holds { Ok(()) } else { Err(jostle::Error::invalid(what, rule, got)) }
}

pub(crate) fn require_non_negative(what: &'static str, value: f32) -> jostle::Result<()> {
    require(value.is_finite() && value >= 0.0, what, "finite and not negative", &value)
}
