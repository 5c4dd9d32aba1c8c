//! Bringing the engine into line with the components.
//!
//! `changes` only notes which entities to look at. Each is then compared with the engine as a whole, so the order in
//! which its components came and went does not matter.

mod bodies;
pub mod changes;
pub mod colliders;
pub mod terrains;

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;

use self::changes::{Ancestor, Changes};
use super::api::*;

pub(super) fn refresh(world: &mut World) {
    if world.resource::<Changes>().is_empty() {
        return;
    }
    let Changes { mut edited, mut displaced, mut carriers } = std::mem::take(&mut *world.resource_mut());
    while let Some(carrier) = carriers.pop() {
        for child in children(world, carrier).iter().filter_map(|&child| world.get_entity(child).ok()) {
            if child.contains::<BodyLink>() {
                displaced.push(child.id());
            } else if child.contains::<Collider>() || child.contains::<RigidBody>() {
                edited.insert(child.id());
            }
            if child.contains::<TerrainCollider>() {
                edited.insert(child.id());
            }
            if child.contains::<Ancestor>() {
                carriers.insert(child.id());
            }
        }
    }
    world.resource_scope(|world, mut jostle: Mut<JostleWorld>| {
        edited.extend(displaced.into_iter().filter(|&entity| bodies::follow(world, &mut jostle, entity)));
        let mut edited = with_descendants(world, edited);
        edited.retain(|&entity| world.get_entity(entity).is_ok());
        for &entity in &edited {
            bodies::refresh(world, &mut jostle, entity);
            terrains::refresh(world, &mut jostle, entity);
        }
        let owners: Vec<_> =
            edited.iter().filter_map(|&entity| colliders::refresh(world, &mut jostle, entity)).collect();
        for entity in edited.into_iter().chain(owners) {
            bodies::fit_again(world, &mut jostle, entity);
        }
    });
}

fn children(world: &World, entity: Entity) -> &[Entity] {
    world.get::<Children>(entity).map_or(&[], |children| children)
}

fn with_descendants(world: &World, mut entities: EntityIndexSet) -> EntityIndexSet {
    let mut next = 0;
    while let Some(&entity) = entities.get_index(next) {
        entities.extend(children(world, entity));
        next += 1;
    }
    entities
}
