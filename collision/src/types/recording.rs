//! A log of the calls that changed a world.

use super::{Body, Character, CharacterState, Collider, Kind, Settings, Unloaded};
use crate::base::{BodyId, ColliderId, Dim, KindId, TerrainId};

/// What a world was when recording started, and every accepted call that changed it since.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recording<D: Dim> {
    /// A snapshot from when recording started, or `None` if the world was still as `World::default()` makes it.
    pub start: Option<Vec<u8>>,
    /// The calls, in order.
    pub calls: Vec<Call<D>>,
}

/// One call on a [`World`](crate::World) or a [`TerrainMut`](crate::TerrainMut), named after its method, with its
/// arguments and the ids that it gave out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is documented as the method of the same name")]
pub enum Call<D: Dim> {
    Step { dt: f32 },
    SetSettings { settings: Settings },
    Insert { body: Body<D>, id: BodyId, colliders: Vec<ColliderId> },
    Remove { body: BodyId },
    AddCollider { body: BodyId, collider: Collider<D>, id: ColliderId },
    RemoveCollider { collider: ColliderId },
    EditCollider { collider: ColliderId, to: Collider<D> },
    SetPosition { body: BodyId, position: D::Vector },
    SetRotation { body: BodyId, rotation: D::Rotation },
    SetScale { body: BodyId, scale: D::Vector },
    SetVelocity { body: BodyId, velocity: D::Vector },
    SetMass { body: BodyId, mass: Option<f32> },
    SetEnabled { body: BodyId, enabled: bool },
    SetUserData { body: BodyId, user_data: u64 },
    MoveTo { body: BodyId, position: D::Vector, rotation: D::Rotation },
    SetCharacter { body: BodyId, character: Option<Character<D>> },
    SetCharacterState { body: BodyId, state: CharacterState<D> },
    MoveCharacter { body: BodyId, delta: D::Vector },
    DropThrough { body: BodyId },
    InsertTerrain { cell_size: D::Vector, id: TerrainId },
    RemoveTerrain { terrain: TerrainId },
    AddKind { terrain: TerrainId, kind: Kind<D>, id: KindId },
    SetKind { terrain: TerrainId, id: KindId, kind: Kind<D> },
    Fill { terrain: TerrainId, from: D::Cell, to: D::Cell, kind: Option<KindId> },
    Load { terrain: TerrainId, from: D::Cell, to: D::Cell, cells: Vec<Option<KindId>> },
    Unload { terrain: TerrainId, from: D::Cell, to: D::Cell },
    SetOrigin { terrain: TerrainId, origin: D::Vector },
    SetTerrainEnabled { terrain: TerrainId, enabled: bool },
    SetUnloaded { terrain: TerrainId, unloaded: Unloaded },
    SetData { terrain: TerrainId, data: Vec<u8> },
    ShiftOrigin { origin: D::Vector },
    Clear,
    Restore { snapshot: Vec<u8> },
    MoveTerrainTo { terrain: TerrainId, origin: D::Vector },
    MoveColliderTo { collider: ColliderId, offset: D::Vector, rotation: D::Rotation },
}
