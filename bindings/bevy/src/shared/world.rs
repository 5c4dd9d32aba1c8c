//! The engine's world as a resource, and the way from its ids back to entities.

use std::collections::HashMap;

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::{Real, Time};
use jostle::{Side, Target, TerrainId};

use super::space::{Coords, Dim};
use crate::faults::Faults;

/// The engine's own world, for what no component covers: settings, editing terrain, `move_character`.
///
/// The user data of each body and collider is its entity's bits. Events and queries skip those whose user data is 0.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct JostleWorld {
    #[deref]
    pub(crate) engine: jostle::World<Dim>,
    pub(crate) faults: Faults,
    pub(super) terrains: HashMap<TerrainId, Entity>,
    /// Terrains removed since the last step. They keep their entities until their Exits have been heard.
    pub(super) retired: Vec<TerrainId>,
    /// Those removed before it.
    heard: Vec<TerrainId>,
}

/// One cell of a terrain.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainCell {
    /// Its place in the terrain.
    pub coords: Coords,
    /// The user data of its kind at the time, which says what tile or block it is. 0 if it is not loaded.
    pub user_data: u64,
}

/// The entities of a collider and its body, or twice that of a terrain.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub collider: Entity,
    pub body: Entity,
    pub cell: Option<TerrainCell>,
}

impl Owner {
    pub fn of_side(side: Side) -> Option<Self> {
        let (collider, body) = (Entity::try_from_bits(side.user_data)?, Entity::try_from_bits(side.body_data)?);
        Some(Self { collider, body, cell: None })
    }
}

impl JostleWorld {
    pub(super) fn advance(&mut self, dt: f32) {
        if self.faults.check(None, self.engine.step(dt)).is_some() {
            for terrain in std::mem::replace(&mut self.heard, std::mem::take(&mut self.retired)) {
                self.terrains.remove(&terrain);
            }
        }
    }

    pub(super) fn owner(&self, target: &Target<Dim>) -> Option<Owner> {
        match *target {
            Target::Collider(side) => Owner::of_side(side),
            Target::Cell { terrain, cell, user_data, .. } => self.owner_of_cell(terrain, cell, user_data),
            Target::Unloaded { terrain, cell, .. } => self.owner_of_cell(terrain, cell, 0),
        }
    }

    pub(super) fn owner_of_cell(&self, terrain: TerrainId, coords: Coords, user_data: u64) -> Option<Owner> {
        let entity = *self.terrains.get(&terrain)?;
        Some(Owner { collider: entity, body: entity, cell: Some(TerrainCell { coords, user_data }) })
    }
}

pub(super) fn log_faults(mut jostle: ResMut<JostleWorld>, time: Res<Time<Real>>, names: Query<&Name, Allow<Disabled>>) {
    jostle.bypass_change_detection().faults.log(time.elapsed(), |entity| names.get(entity).ok());
}
