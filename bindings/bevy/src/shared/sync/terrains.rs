//! Terrains that belong to entities.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::*;
use jostle::{Dim as _, Error, TerrainId};

use super::super::api::*;
use super::super::parts::setting;
use super::super::space::{Dim, Vector};
use super::super::{Frame, ancestors, is_same_scale};
use super::changes::mark_ancestors;

/// Gives an entity a terrain that was made in the [`JostleWorld`]: a tilemap, or voxels. Events and queries then name
/// the entity, the terrain's origin follows its position, and they are despawned together.
///
/// With [`AnimatedBody`] it carries riders. A terrain cannot be turned or scaled.
#[derive(Component, Debug)]
#[component(immutable, on_insert = adopt, on_discard = remove_terrain, clone_behavior = Ignore)]
#[require(Transform)]
pub struct TerrainCollider {
    pub(crate) id: TerrainId,
    /// The entity's scale in the world, which the size of the cells allows for.
    pub(crate) scale: Vector,
}

impl TerrainCollider {
    /// Takes over a terrain.
    pub fn new(id: TerrainId) -> Self {
        Self { id, scale: Vector::ONE }
    }

    /// The terrain's id in the engine.
    pub fn id(&self) -> TerrainId {
        self.id
    }
}

/// The terrain has been put where its entity is, and can travel from there.
#[derive(Component)]
struct Placed(TerrainId);

fn adopt(mut world: DeferredWorld, context: HookContext) {
    let id = world.get::<TerrainCollider>(context.entity).map(TerrainCollider::id);
    if let Some((id, mut jostle)) = id.zip(world.get_resource_mut::<JostleWorld>()) {
        jostle.terrains.insert(id, context.entity);
    }
}

fn remove_terrain(mut world: DeferredWorld, context: HookContext) {
    let id = world.get::<TerrainCollider>(context.entity).map(TerrainCollider::id);
    if let Some((id, mut jostle)) = id.zip(world.get_resource_mut::<JostleWorld>()) {
        jostle.remove_terrain(id).ok();
        jostle.retired.push(id);
    }
}

pub fn refresh(world: &mut World, jostle: &mut JostleWorld, entity: Entity) {
    let Some(&TerrainCollider { id, scale }) = world.get(entity) else { return };
    mark_ancestors(world, ancestors(world, entity).collect());
    let (frame, JostleWorld { engine, faults, .. }) = (Frame::in_world(world, entity), jostle);
    let Some(mut terrain) = faults.check(entity, engine.terrain_mut(id)) else { return };
    let is_disabled =
        setting::<ColliderDisabled>(world, entity).is_some() || setting::<Disabled>(world, entity).is_some();
    terrain.set_enabled(!is_disabled && !frame.is_flat());
    let is_placed = world.get::<Placed>(entity).is_some_and(|placed| placed.0 == id);
    let travels = is_placed && !is_disabled && setting::<AnimatedBody>(world, entity).is_some();
    faults.check(entity, if travels { terrain.move_to(frame.position) } else { terrain.set_origin(frame.position) });
    world.entity_mut(entity).insert(Placed(id));

    let is_upright = Vector::AXES.iter().all(|&axis| Dim::rotate(frame.rotation, axis).abs_diff_eq(axis, 1e-4));
    if !(frame.is_flat() || is_upright && is_same_scale(scale, frame.scale)) {
        let got = format_args!("rotation {} and scale {}", frame.rotation, frame.scale);
        faults
            .check::<()>(entity, Err(Error::invalid("a terrain", "unturned, at the scale that it was made with", got)));
    }
}
