//! Version 2 of the snapshot format: the body of version 1, and then [`Extra`]s up to the end.
//!
//! An extra is written only for state that differs from its default, so a world pays only for what it uses, and a
//! version 1 snapshot is one with no extras. A variant is stored as its place in its enum: new ones go last.

use serde::{Deserialize, Serialize};

use crate::base::Dim;

/// Bodies and colliders are named by slot.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum Extra<D: Dim> {
    /// The setting.
    OrderByTime,
    /// The last step's events are in the order of time, and have been read up to this one.
    EventsByTime { cursor: u32 },
    /// The bodies that no step has moved since they were inserted or enabled.
    Unstepped(Vec<u32>),
    /// Where a character was before `move_character` first moved it since the last step.
    Walked { body: u32, from: D::Vector },
}
