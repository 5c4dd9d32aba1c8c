//! Version 2 of the snapshot format: the body of version 1, and then [`Extra`]s up to the end.
//!
//! An extra is written only for state that differs from its default, so a world pays only for what it uses, and a
//! version 1 snapshot is one with no extras. A variant is stored as its place in its enum: new ones go last.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::v1;
use crate::base::Dim;

/// Bodies and colliders are named by slot.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum Extra<D: Dim> {
    /// The setting.
    OrderByTime,
    /// The last step's events are in the order of time, and have been read up to this one.
    EventsByTime {
        cursor: u32,
    },
    /// The bodies that no step has moved since they were inserted or enabled.
    Unstepped(Vec<u32>),
    /// Where a character was before `move_character` first moved it since the last step.
    Walked {
        body: u32,
        from: D::Vector,
    },
    /// The setting.
    Interpolation,
    /// Where a body was before the last step.
    Previous {
        body: u32,
        pose: v1::Pose<D>,
    },
    Ignores {
        collider: u32,
        bodies: Vec<u32>,
    },
    Merges {
        collider: u32,
    },
    /// Where a collider travels on its body in the next step.
    ColliderTarget {
        collider: u32,
        pose: v1::Pose<D>,
    },
    /// A box of cells that has changed near a sleeping collider since the last step.
    EditedCells {
        collider: u32,
        terrain: v1::Id,
        corners: [[i32; 3]; 2],
    },
    /// The sleepers that `move_to` has told to stay where they are.
    Holding(Vec<u32>),
    /// The path that `move_character` has taken a swept character along since the last step.
    Trail {
        body: u32,
        points: Vec<D::Vector>,
    },
    CharacterModes {
        body: u32,
        floating: bool,
        bodies_as_ground: bool,
        corner_correction: f32,
        pressed: D::Vector,
    },
    Stops(Vec<u32>),
    Conveyor {
        collider: u32,
        velocity: D::Vector,
    },
    ConveyorKind {
        terrain: v1::Id,
        kind: u16,
        velocity: D::Vector,
    },
    /// Where a terrain is to go in the next step, and its velocity in the last.
    TerrainMotion {
        terrain: v1::Id,
        target: Option<D::Vector>,
        velocity: D::Vector,
    },
}

/// The shapes that version 1 lacks.
#[derive(Serialize, Deserialize)]
pub(super) enum Shape<'a> {
    /// In a rollback snapshot, the level's shape with this hash.
    InLevel(u64),
    /// Its columns, its heights with NaN for a hole, and its size.
    Heightfield(u32, Cow<'a, [f32]>, [f32; 2]),
}

/// In a rollback snapshot, one of these or none comes before each terrain. With one, the terrain lists only the chunks
/// that differ from those of the level's terrain with this hash, and leaves empty whatever else is the same.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct BaseTerrain {
    pub hash: u64,
    pub same_kinds: bool,
    pub same_data: bool,
}
