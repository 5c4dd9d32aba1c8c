//! Signatures of the world's API. The bodies are still to be written.
#![allow(unused, missing_docs)]
use crate::*;
use std::{iter::empty, marker::PhantomData};
#[derive(Clone, Debug, Default)]
pub struct World<D: Dim>(PhantomData<D>);
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine<D: Dim> { pub from: D::Vector, pub to: D::Vector, pub role: LineRole, /** None for contacts. */ pub target: Option<Target<D>> }
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineRole { Dynamic, Fixed, Trigger, Terrain, OneWay, QueryOnly, Contact }
impl<D: Dim> World<D> {
    pub fn new(settings: Settings) -> Result<Self> { todo!() }
    pub fn settings(&self) -> Settings { todo!() }
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> { todo!() }
    pub fn step(&mut self, dt: f32) -> Result<Diagnostics> { todo!() }
    /// Removes every body and terrain, with no events. Old ids stay stale.
    pub fn clear(&mut self) { todo!() }
    /// The point `origin` becomes zero: it is subtracted from every position.
    pub fn shift_origin(&mut self, origin: impl Into<D::Vector>) -> Result<()> { todo!() }

    pub fn insert(&mut self, body: Body<D>) -> Result<BodyId> { todo!() }
    pub fn remove(&mut self, body: BodyId) -> Result<()> { todo!() }
    pub fn contains(&self, body: BodyId) -> bool { todo!() }
    /// In slot order.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> { empty() }
    pub fn body_count(&self) -> usize { todo!() }
    /// The bodies that the last step moved and that are still there, in slot order.
    pub fn moved(&self) -> impl Iterator<Item = BodyId> { empty() }
    /// A description of the body as it is now.
    pub fn body(&self, body: BodyId) -> Result<Body<D>> { todo!() }
    pub fn position(&self, body: BodyId) -> Result<D::Vector> { todo!() }
    pub fn rotation(&self, body: BodyId) -> Result<D::Rotation> { todo!() }
    pub fn pose(&self, body: BodyId) -> Result<Pose<D>> { todo!() }
    pub fn scale(&self, body: BodyId) -> Result<D::Vector> { todo!() }
    pub fn velocity(&self, body: BodyId) -> Result<D::Vector> { todo!() }
    /// The velocity of the last step with the blocked parts removed.
    pub fn slid_velocity(&self, body: BodyId) -> Result<D::Vector> { todo!() }
    pub fn mass(&self, body: BodyId) -> Result<Option<f32>> { todo!() }
    pub fn enabled(&self, body: BodyId) -> Result<bool> { todo!() }
    pub fn user_data(&self, body: BodyId) -> Result<u64> { todo!() }
    pub fn set_position(&mut self, body: BodyId, position: impl Into<D::Vector>) -> Result<()> { todo!() }
    pub fn set_rotation(&mut self, body: BodyId, rotation: D::Rotation) -> Result<()> { todo!() }
    pub fn set_scale(&mut self, body: BodyId, scale: impl Into<D::Vector>) -> Result<()> { todo!() }
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<D::Vector>) -> Result<()> { todo!() }
    pub fn set_mass(&mut self, body: BodyId, mass: Option<f32>) -> Result<()> { todo!() }
    pub fn set_enabled(&mut self, body: BodyId, enabled: bool) -> Result<()> { todo!() }
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<()> { todo!() }
    pub fn move_to(&mut self, body: BodyId, position: impl Into<D::Vector>, rotation: D::Rotation) -> Result<()> { todo!() }

    pub fn add_collider(&mut self, body: BodyId, collider: Collider<D>) -> Result<ColliderId> { todo!() }
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> { todo!() }
    /// In creation order.
    pub fn colliders(&self, body: BodyId) -> Result<impl Iterator<Item = ColliderId>> { Ok(empty()) }
    pub fn collider(&self, collider: ColliderId) -> Result<Collider<D>> { todo!() }
    pub fn body_of(&self, collider: ColliderId) -> Result<BodyId> { todo!() }
    /// Edits a copy, checks it, and keeps it only if it is good.
    pub fn edit_collider(&mut self, collider: ColliderId, edit: impl FnOnce(&mut Collider<D>)) -> Result<()> { todo!() }

    pub fn next_event(&mut self) -> Option<Event<D>> { todo!() }
    /// Events of other phases are skipped for good.
    pub fn next_event_in(&mut self, phases: impl Into<Phases>) -> Option<Event<D>> { todo!() }
    /// All of the last step's events, whatever `next_event` has read.
    pub fn events(&self) -> impl Iterator<Item = Event<D>> { empty() }
    pub fn events_in(&self, phases: impl Into<Phases>) -> impl Iterator<Item = Event<D>> { empty() }
    /// Enter and Stay only; muting does not hide them.
    pub fn contacts_for(&self, collider: ColliderId) -> Result<impl Iterator<Item = Contact<D>>> { Ok(empty()) }
    pub fn cell_contacts_for(&self, collider: ColliderId) -> Result<impl Iterator<Item = CellContact<D>>> { Ok(empty()) }

    pub fn character(&self, body: BodyId) -> Result<Option<Character<D>>> { todo!() }
    pub fn set_character(&mut self, body: BodyId, character: Option<Character<D>>) -> Result<()> { todo!() }
    /// These five refuse a body that is not a character.
    pub fn character_state(&self, body: BodyId) -> Result<CharacterState<D>> { todo!() }
    pub fn set_character_state(&mut self, body: BodyId, state: CharacterState<D>) -> Result<()> { todo!() }
    pub fn move_character(&mut self, body: BodyId, delta: impl Into<D::Vector>) -> Result<CharacterMove<D>> { todo!() }
    /// `character` overrides the body's own settings for this move.
    pub fn dry_run(&self, body: BodyId, character: Character<D>, pose: Pose<D>, state: CharacterState<D>, delta: impl Into<D::Vector>) -> Result<CharacterMove<D>> { todo!() }
    pub fn drop_through(&mut self, body: BodyId) -> Result<()> { todo!() }

    pub fn insert_terrain(&mut self, cell_size: impl Into<D::Vector>) -> Result<TerrainId> { todo!() }
    pub fn remove_terrain(&mut self, terrain: TerrainId) -> Result<()> { todo!() }
    /// In creation order.
    pub fn terrains(&self) -> impl Iterator<Item = TerrainId> { empty() }
    pub fn terrain(&self, terrain: TerrainId) -> Result<&Terrain<D>> { todo!() }
    pub fn terrain_mut(&mut self, terrain: TerrainId) -> Result<TerrainMut<'_, D>> { todo!() }

    pub fn ray(&self, from: impl Into<D::Vector>, direction: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> { todo!() }
    /// Nearest first; one hit per collider or cell.
    pub fn ray_all(&self, from: impl Into<D::Vector>, direction: impl Into<D::Vector>, filter: Filter<D>) -> Result<Vec<Hit<D>>> { todo!() }
    pub fn cast(&self, shape: &Shape<D>, from: Pose<D>, direction: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> { todo!() }
    /// Touching counts. Colliders in creation order, then cells.
    pub fn overlap(&self, shape: &Shape<D>, at: Pose<D>, filter: Filter<D>) -> Result<Vec<Target<D>>> { todo!() }
    pub fn point(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Vec<Target<D>>> { todo!() }
    pub fn nearest(&self, point: impl Into<D::Vector>, filter: Filter<D>) -> Result<Option<Hit<D>>> { todo!() }

    /// Outlines of colliders and exposed cell faces, and the last step's contact normals.
    pub fn debug_lines(&self, line: impl FnMut(DebugLine<D>)) { todo!() }
    pub fn debug_lines_in(&self, min: impl Into<D::Vector>, max: impl Into<D::Vector>, line: impl FnMut(DebugLine<D>)) -> Result<()> { todo!() }

    pub fn snapshot(&self) -> Vec<u8> { todo!() }
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> { todo!() }
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self> { todo!() }
    pub fn state_hash(&self) -> u64 { todo!() }
    pub fn start_recording(&mut self) { todo!() }
    pub fn stop_recording(&mut self) -> Option<Recording<D>> { todo!() }
}
#[derive(Clone, Debug)]
pub struct Terrain<D: Dim>(PhantomData<D>);
impl<D: Dim> Terrain<D> {
    pub fn cell_size(&self) -> D::Vector { todo!() }
    pub fn origin(&self) -> D::Vector { todo!() }
    pub fn enabled(&self) -> bool { todo!() }
    pub fn unloaded(&self) -> Unloaded { todo!() }
    /// Bytes that an adapter keeps with the terrain.
    pub fn data(&self) -> &[u8] { todo!() }
    pub fn get(&self, cell: impl Into<D::Cell>) -> Option<KindId> { todo!() }
    pub fn is_loaded(&self, cell: impl Into<D::Cell>) -> bool { todo!() }
    pub fn cell_at(&self, point: impl Into<D::Vector>) -> D::Cell { todo!() }
    /// The low corner of a cell, in the world.
    pub fn corner(&self, cell: impl Into<D::Cell>) -> D::Vector { todo!() }
    pub fn kind(&self, id: KindId) -> Result<&Kind<D>> { todo!() }
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = (KindId, &Kind<D>)> { empty() }
    /// The first kind with the name, in O(log n).
    pub fn find_kind(&self, name: &str) -> Option<KindId> { todo!() }
    /// What `add_kind` would say, without adding.
    pub fn validate_kind(&self, kind: &Kind<D>) -> Result<()> { todo!() }
    /// Every cell that has a kind, chunk by chunk in a fixed order.
    pub fn cells(&self) -> impl Iterator<Item = (D::Cell, KindId)> { empty() }
    /// The heap bytes that the cells take.
    pub fn memory(&self) -> usize { todo!() }
}
pub struct TerrainMut<'a, D: Dim>(&'a mut Terrain<D>);
impl<D: Dim> std::ops::Deref for TerrainMut<'_, D> { type Target = Terrain<D>; fn deref(&self) -> &Terrain<D> { self.0 } }
impl<D: Dim> TerrainMut<'_, D> {
    pub fn add_kind(&mut self, kind: Kind<D>) -> Result<KindId> { todo!() }
    /// Touches no cell.
    pub fn set_kind(&mut self, id: KindId, kind: Kind<D>) -> Result<()> { todo!() }
    /// A cell that is set, filled or loaded counts as loaded, `None` included. Loadedness is per cell.
    pub fn set(&mut self, cell: impl Into<D::Cell>, kind: impl Into<Option<KindId>>) -> Result<()> { todo!() }
    /// Corners are inclusive, in either order.
    pub fn fill(&mut self, from: impl Into<D::Cell>, to: impl Into<D::Cell>, kind: impl Into<Option<KindId>>) -> Result<()> { todo!() }
    /// Asks once for each cell of the box, x fastest; all or nothing.
    pub fn load(&mut self, from: impl Into<D::Cell>, to: impl Into<D::Cell>, kind_at: impl FnMut(D::Cell) -> Option<KindId>) -> Result<()> { todo!() }
    pub fn unload(&mut self, from: impl Into<D::Cell>, to: impl Into<D::Cell>) -> Result<()> { todo!() }
    pub fn set_origin(&mut self, origin: impl Into<D::Vector>) -> Result<()> { todo!() }
    pub fn set_enabled(&mut self, enabled: bool) { todo!() }
    pub fn set_unloaded(&mut self, unloaded: Unloaded) { todo!() }
    pub fn set_data(&mut self, data: impl Into<Vec<u8>>) { todo!() }
}
