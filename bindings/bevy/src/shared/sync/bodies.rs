//! Making, changing and removing the body of an entity.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use jostle::Body;

use super::super::api::*;
use super::super::motion::Movers;
use super::super::{Frame, ancestors, combined, transform_of};
use super::changes::mark_ancestors;
use super::colliders;

/// The entity whose body a collider on this one belongs to.
pub fn owner(world: &World, entity: Entity) -> Entity {
    let mut chain = std::iter::once(entity).chain(ancestors(world, entity));
    chain.find(|&entity| world.get::<RigidBody>(entity).is_some()).unwrap_or(entity)
}

pub fn refresh(world: &mut World, jostle: &mut JostleWorld, entity: Entity) {
    let held = world.entity(entity);
    let id = held.get::<BodyLink>().map(BodyLink::id);
    if !(held.contains::<RigidBody>() || held.contains::<Collider>() && owner(world, entity) == entity) {
        if let Some(id) = id {
            jostle.remove(id).ok();
            world.entity_mut(entity).remove::<BodyLink>();
        }
        return;
    }
    mark_ancestors(world, ancestors(world, entity).collect());
    if id.is_some_and(|id| jostle.contains(id)) {
        follow(world, jostle, entity);
    } else if insert(world, jostle, entity).is_none() {
        return;
    }

    let held = world.entity(entity);
    let is_static = kind(held) == RigidBody::Static;
    let velocity = held.get::<LinearVelocity>().filter(|_| !is_static).copied().unwrap_or_default();
    let enabled = !held.contains::<RigidBodyDisabled>() && !held.contains::<Disabled>();
    let is_unfit = fit(held, jostle).is_err();
    let Some(mut link) = world.get_mut::<BodyLink>(entity) else { return };
    (link.is_static, link.is_unfit) = (is_static, is_unfit);
    let JostleWorld { engine, faults, .. } = jostle;
    faults.check(entity, engine.set_enabled(link.id(), enabled).and(engine.set_velocity(link.id(), velocity.0)));
}

fn kind(entity: EntityRef) -> RigidBody {
    match entity.get::<RigidBody>() {
        Some(RigidBody::Kinematic) if entity.contains::<CharacterController>() => RigidBody::Dynamic,
        kind => kind.copied().unwrap_or(RigidBody::Static),
    }
}

fn insert(world: &mut World, jostle: &mut JostleWorld, entity: Entity) -> Option<()> {
    let (parent, transform) = (combined(world, ancestors(world, entity)), transform_of(world, entity));
    let Frame { position, rotation, scale } = Frame::new(parent.as_ref(), &transform);
    let body = if kind(world.entity(entity)) == RigidBody::Dynamic { Body::dynamic() } else { Body::fixed() };
    let body = body.at(position).rotated(rotation).user_data(entity.to_bits());
    // A static body that is whole from the start is idle after one step. If that is refused, the parts say why later.
    let whole = colliders::own(world, entity).and_then(|own| jostle.insert(body.clone().scaled(scale).with(own)).ok());
    let id = whole.or_else(|| jostle.faults.check(entity, jostle.engine.insert(body)))?;
    if let Some(collider) = jostle.colliders(id).ok()?.next() {
        world.entity_mut(entity).insert(ColliderLink::new(collider));
    }
    world.entity_mut(entity).insert(BodyLink::new(id, parent, &transform, scale));
    Some(())
}

/// Gives the engine the entity's pose, and says whether its scale changed.
pub fn follow(world: &mut World, jostle: &mut JostleWorld, entity: Entity) -> bool {
    let parent = combined(world, ancestors(world, entity));
    let Ok(mut held) = world.get_entity_mut(entity) else { return false };
    let mut sent = held.contains::<AnimatedBody>().then(Vec::new);
    let parts = held.get_components_mut::<(&mut Transform, &mut BodyLink)>();
    let Ok((mut transform, mut link)) = parts else { return false };
    let is_rescaled = link.follow(entity, &mut transform, parent, jostle, sent.as_mut());
    if let Some(sent) = sent {
        world.resource_mut::<Movers>().sent.extend(sent);
    }
    is_rescaled
}

/// Sets all that the engine checks against the body's colliders.
fn fit(entity: EntityRef, jostle: &mut JostleWorld) -> jostle::Result<()> {
    let Some(link) = entity.get::<BodyLink>() else { return Ok(()) };
    let is_dynamic = kind(entity) == RigidBody::Dynamic;
    let mass = is_dynamic.then(|| entity.get::<Mass>().copied().unwrap_or_default().0);
    let character = entity.get::<CharacterController>().filter(|_| is_dynamic).map(|&controller| controller.into());
    if character.is_none() {
        jostle.set_character(link.id(), None)?;
    }
    let weighed = jostle.set_mass(link.id(), mass);
    weighed.and(jostle.set_character(link.id(), character)).and(jostle.set_scale(link.id(), link.scale))
}

/// What the old colliders refused may suit the new ones. If not, it is the game's fault.
pub fn fit_again(world: &mut World, jostle: &mut JostleWorld, entity: Entity) {
    if world.get::<BodyLink>(entity).is_some_and(|link| link.is_unfit) {
        let result = fit(world.entity(entity), jostle);
        if jostle.faults.check(entity, result).is_some()
            && let Some(mut link) = world.get_mut::<BodyLink>(entity)
        {
            link.is_unfit = false;
        }
    }
}
