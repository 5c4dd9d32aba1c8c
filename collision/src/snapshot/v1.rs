//! Version 1 of the snapshot format. These types are frozen: they hold none of the engine's own, so that a change to
//! those cannot change the format. `convert.rs` maps between the two.
//!
//! The body of a snapshot is a [`Head`], and then as many of each item as that counts, in the order of its fields.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::base::Dim;

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    pub settings: Settings,
    pub colliders_made: u64,
    pub colliders_stepped: u64,
    pub terrains_made: u32,
    pub sleep_timer: SleepTimer,
    pub body_slots: Slots,
    pub collider_slots: Slots,
    pub cursor: Cursor,
    pub iterated: bool,
    pub bodies: u32,
    pub colliders: u32,
    pub terrains: u32,
    /// Live, resting and ended, for pairs and then for cells.
    pub records: [u32; 6],
}

/// A slot, whether or not a body lives in it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Body<D: Dim> {
    pub generation: u32,
    pub user_data: u64,
    pub living: Option<LivingBody<D>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct LivingBody<D: Dim> {
    /// From version 2, the top two bytes are the long push and the freedom. A varint is the same at any width.
    pub flags: u32,
    pub moved: bool,
    pub teleported: bool,
    pub pose: Pose<D>,
    pub scale: D::Vector,
    pub velocity: D::Vector,
    pub slid: D::Vector,
    pub mass: Option<f32>,
    pub target: Option<Pose<D>>,
    pub character: Option<Box<(Character<D>, CharacterState<D>)>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Collider<'a, D: Dim> {
    pub generation: u32,
    pub creation_index: u64,
    pub body: u32,
    pub user_data: u64,
    pub flags: u16,
    pub living: Option<LivingCollider<'a, D>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct LivingCollider<'a, D: Dim> {
    pub shape: Shape<'a, D>,
    pub pose: Pose<D>,
    pub layer: u32,
    pub mask: u32,
    pub one_way: Option<D::Vector>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum Shape<'a, D: Dim> {
    Ball(f32),
    Cuboid(D::Vector),
    Capsule(f32, f32),
    Cylinder(f32, f32),
    Convex(Cow<'a, [D::Vector]>),
    Polygon(Cow<'a, [D::Vector]>),
    Polyline(Cow<'a, [D::Vector]>),
    Mesh(Cow<'a, [D::Vector]>, Cow<'a, [[u32; 3]]>),
    /// The same as an earlier one of the four above, counting from 0.
    Repeat(u32),
    /// Version 1 never holds this.
    Later(super::v2::Shape<'a>),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Terrain<'a, D: Dim> {
    pub id: Id,
    pub cell_size: D::Vector,
    pub origin: D::Vector,
    pub enabled: bool,
    pub unloaded: Unloaded,
    pub data: Cow<'a, [u8]>,
    pub kinds: Vec<Kind<'a, D>>,
    /// This many chunks follow the terrain.
    pub chunks: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Kind<'a, D: Dim> {
    pub name: Cow<'a, str>,
    pub user_data: u64,
    pub data: Cow<'a, [u8]>,
    pub parts: Vec<Part<'a, D>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Part<'a, D: Dim> {
    pub shape: Shape<'a, D>,
    pub offset: D::Vector,
    pub solid: bool,
    pub query_only: bool,
    pub layer: u32,
    pub mask: u32,
    pub one_way: Option<D::Vector>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk<'a> {
    pub place: [i32; 3],
    /// Each is a cell value and how many cells in a row have it, x fastest.
    pub runs: Cow<'a, [(u16, u16)]>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "K: Serialize + serde::de::DeserializeOwned")]
pub(super) struct Record<D: Dim, K> {
    pub key: K,
    pub normal: D::Vector,
    pub point: D::Vector,
    pub depth: f32,
    pub fraction: Option<f32>,
    pub push: f32,
    /// From version 2, the high half is the squeeze. A varint is the same at any width.
    pub flags: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub iterations: u32,
    pub tolerance: f32,
    pub masks: Masks,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Masks {
    Mutual,
    Directional,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Unloaded {
    Empty,
    Blocks,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SleepTimer {
    pub phase: u32,
    pub newcomers: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Slots {
    pub free: Vec<u32>,
    pub dying: Vec<u32>,
    pub dead: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cursor {
    pub rank: [u64; 3],
    pub sides_read: u8,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Id {
    pub slot: u32,
    pub generation: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Pose<D: Dim> {
    pub position: D::Vector,
    pub rotation: D::Rotation,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Character<D: Dim> {
    pub up: D::Vector,
    pub step_height: f32,
    pub max_slope: f32,
    pub snap: f32,
    pub edge_guard: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct CharacterState<D: Dim> {
    pub ground: Option<Surface<D>>,
    pub wall: Option<Surface<D>>,
    pub ceiling: Option<Surface<D>>,
    pub crushed: bool,
    pub dropping: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Surface<D: Dim> {
    pub target: Target<D>,
    pub normal: D::Vector,
    pub velocity: D::Vector,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) enum Target<D: Dim> {
    Collider { collider: Id, body: Id, user_data: u64, body_data: u64 },
    Cell { terrain: Id, cell: D::Cell, kind: u16, user_data: u64 },
    Unloaded { terrain: Id, cell: D::Cell },
}

#[derive(Serialize, Deserialize)]
pub(super) struct PairKey(pub [u32; 2]);

#[derive(Serialize, Deserialize)]
pub(super) struct CellKey {
    pub collider: u32,
    pub terrain: Id,
    pub cell: [i32; 3],
    pub solid: bool,
    pub value: u16,
    pub layer: u32,
    pub mask: u32,
    pub user_data: u64,
}
