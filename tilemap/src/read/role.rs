//! What a tile or an object is to a game.

use std::fmt;

use jostle::{Dim2, Part, Response};
use serde::{Deserialize, Serialize};

/// The layer bit that ladders have besides layer 1, so that a query's mask can pick them out.
pub const LADDER_LAYER: u32 = 1 << 30;

/// What a tile or an object is to a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Solid from every side.
    Solid,
    /// Solid from above only.
    OneWay,
    /// A trigger that is on [`LADDER_LAYER`].
    Ladder,
    /// A trigger.
    Trigger,
    /// No collision.
    Nothing,
}

impl Role {
    /// With y down.
    pub(crate) fn parts(self) -> Vec<Part<Dim2>> {
        match self {
            Self::Solid => vec![Part::solid()],
            Self::OneWay => vec![Part::solid().one_way([0.0, -1.0])],
            Self::Ladder => vec![Part::trigger().layer(1 | LADDER_LAYER)],
            Self::Trigger => vec![Part::trigger()],
            Self::Nothing => Vec::new(),
        }
    }

    /// That of the most solid part.
    pub(crate) fn of(parts: &[Part<Dim2>]) -> Self {
        let roles = parts.iter().map(|part| match part.response {
            Response::Solid if part.one_way.is_some() => Self::OneWay,
            Response::Solid => Self::Solid,
            _ if part.layer & LADDER_LAYER != 0 => Self::Ladder,
            _ => Self::Trigger,
        });
        roles.min().unwrap_or(Self::Nothing)
    }

    pub(crate) fn blocks(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Solid => "solid",
            Self::OneWay => "one-way",
            Self::Ladder => "ladder",
            Self::Trigger => "trigger",
            Self::Nothing => "nothing",
        })
    }
}
