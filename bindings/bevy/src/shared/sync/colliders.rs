//! Making, changing and removing the collider of an entity.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::*;
use jostle::{ColliderId, Dim as _, Error, Hears, Response, Shape, ShapeView};

use super::super::api::*;
use super::super::parts::setting;
use super::super::space::{self, Dim, Vector};
use super::super::{Frame, ancestors, combined, is_alike, is_same_scale, transform_of};
use super::bodies;
use super::changes::mark_ancestors;

/// The plugin puts this on each entity that has a collider in the [`JostleWorld`].
#[derive(Component)]
#[component(on_remove = remove_collider, clone_behavior = Ignore)]
pub struct ColliderLink {
    id: ColliderId,
    /// The engine scales only whole bodies, and a stretched mesh is too dear to make each time that its entity moves.
    stretched: Option<Box<Stretched>>,
}

#[derive(Clone)]
struct Stretched {
    source: Shape<Dim>,
    scale: Vector,
    shape: Shape<Dim>,
}

impl ColliderLink {
    pub(super) fn new(id: ColliderId) -> Self {
        Self { id, stretched: None }
    }

    /// The collider's id in the engine.
    pub fn id(&self) -> ColliderId {
        self.id
    }
}

fn remove_collider(mut world: DeferredWorld, context: HookContext) {
    let id = world.get::<ColliderLink>(context.entity).map(ColliderLink::id);
    if let Some((id, mut jostle)) = id.zip(world.get_resource_mut::<JostleWorld>()) {
        // It may have gone with its body.
        jostle.remove_collider(id).ok();
    }
}

/// The collider of a body's own entity, unless the engine has it already.
pub fn own(world: &World, entity: Entity) -> Option<jostle::Collider<Dim>> {
    let collider = world.get::<Collider>(entity).filter(|_| world.get::<ColliderLink>(entity).is_none())?;
    Some(describe(world, entity, entity, collider.shape().clone(), &space::frame(&Transform::IDENTITY)))
}

/// Gives the entity of its body, if it has a collider.
pub fn refresh(world: &mut World, jostle: &mut JostleWorld, entity: Entity) -> Option<Entity> {
    let owner = world.get::<Collider>(entity).map(|_| bodies::owner(world, entity));
    let body = owner.and_then(|owner| world.get::<BodyLink>(owner)).map(BodyLink::id);
    let mut id = world.get::<ColliderLink>(entity).map(ColliderLink::id);
    if let Some(old) = id.take_if(|id| body.is_none() || jostle.body_of(*id).ok() != body) {
        jostle.remove_collider(old).ok();
        world.entity_mut(entity).remove::<ColliderLink>();
    }
    let owner = owner?;
    let frame = if owner == entity {
        space::frame(&Transform::IDENTITY)
    } else {
        let between: Vec<_> = ancestors(world, entity).take_while(|&ancestor| ancestor != owner).collect();
        let frame = Frame::new(combined(world, between.iter().copied()).as_ref(), &transform_of(world, entity));
        mark_ancestors(world, between);
        frame
    };

    let (body, JostleWorld { engine, faults, .. }) = (body?, jostle);
    let source = world.get::<Collider>(entity)?.shape();
    let stretched = faults.check(entity, stretch(source, &frame, world.get(entity)))?;
    let shape = stretched.as_ref().map_or(source, |stretched| &stretched.shape).clone();
    let collider = describe(world, entity, owner, shape, &frame);
    let ignored = setting::<IgnoredBodies>(world, entity).into_iter().flat_map(|ignored| ignored.iter());
    let ignored = ignored.filter_map(|&other| world.get::<BodyLink>(other)).map(BodyLink::id);
    let collider =
        ignored.filter(|&other| other != body && engine.contains(other)).fold(collider, jostle::Collider::ignore);
    let id = match id {
        Some(id) => engine.edit_collider(id, |old| *old = collider).map(|()| id),
        None => engine.add_collider(body, collider),
    };
    let id = faults.check(entity, id)?;
    world.entity_mut(entity).insert(ColliderLink { id, stretched });
    Some(owner)
}

fn describe(world: &World, entity: Entity, owner: Entity, shape: Shape<Dim>, frame: &Frame) -> jostle::Collider<Dim> {
    fn has<T: Component>(world: &World, entity: Entity) -> bool {
        setting::<T>(world, entity).is_some()
    }

    let layers = setting::<CollisionLayers>(world, entity).copied().unwrap_or_default();
    let is_disabled = has::<ColliderDisabled>(world, entity) || has::<Disabled>(world, entity);
    let hears = has::<CollisionEventsEnabled>(world, entity) || has::<CollisionEventsEnabled>(world, owner);
    let mut collider = jostle::Collider::solid(shape).at(frame.position).rotated(frame.rotation);
    collider.response = if has::<Sensor>(world, entity) { Response::Trigger } else { Response::Solid };
    (collider.layer, collider.mask) = (layers.memberships.max(1), layers.filters);
    collider.enabled = !is_disabled && layers.memberships != 0 && !frame.is_flat();
    collider.swept = has::<SweptCcd>(world, entity) || has::<SweptCcd>(world, owner);
    collider.one_way =
        setting::<OneWay>(world, entity).map(|way| Dim::rotate(frame.rotation, way.0 * frame.scale.signum()));
    collider.stops = has::<Projectile>(world, entity);
    collider.surface_velocity = setting::<SurfaceVelocity>(world, entity).copied().unwrap_or_default().0;
    collider.hears = if hears { Hears::All } else { Hears::Nothing };
    collider.merge = has::<MergeCollisionEvents>(world, entity) || has::<MergeCollisionEvents>(world, owner);
    collider.user_data(entity.to_bits())
}

/// `None` if the shape serves as it is.
fn stretch(source: &Shape<Dim>, frame: &Frame, link: Option<&ColliderLink>) -> jostle::Result<Option<Box<Stretched>>> {
    let (scale, size) = (frame.scale, frame.scale.abs());
    if is_same_scale(Vector::ONE, scale) || frame.is_flat() {
        return Ok(None);
    }
    let kept = link.and_then(|link| link.stretched.as_ref());
    if let Some(kept) = kept.filter(|kept| is_same_scale(kept.scale, scale) && kept.source == *source) {
        return Ok(Some(kept.clone()));
    }
    let is_round = is_alike(size.min_element(), size.max_element());
    let shape = match source.view() {
        ShapeView::Ball { radius } if is_round => Shape::ball(radius * size.x),
        ShapeView::Capsule { radius, height } if is_round => Shape::capsule(radius * size.x, height * size.x),
        ShapeView::Cuboid { size: own } => Shape::cuboid(own * size),
        ShapeView::Convex { points } => Shape::convex(points.iter().map(|point| point * scale)),
        other => space::scaled(other, scale)
            .ok_or_else(|| Error::invalid("scale", "of equal magnitude on the axes that a round shape spans", scale))?,
    };
    Ok(Some(Box::new(Stretched { source: source.clone(), scale, shape })))
}
