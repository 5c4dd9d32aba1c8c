//! Noticing what the game changed: observers for components that come and go, and change ticks for their values.

use bevy_app::App;
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;
use bevy_transform::prelude::*;

use super::super::api::*;

#[derive(Resource, Default)]
pub struct Changes {
    /// To be compared in full, with all below them.
    pub edited: EntityIndexSet,
    /// Bodies whose `Transform` the game wrote.
    pub displaced: Vec<Entity>,
    /// Ancestors that moved.
    pub carriers: EntityIndexSet,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty() && self.displaced.is_empty() && self.carriers.is_empty()
    }
}

pub fn any(changes: Res<Changes>) -> bool {
    !changes.is_empty()
}

/// Something in the engine depends on this entity's `Transform`. Other entities, such as most bones, are never looked at.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub struct Ancestor;

pub fn mark_ancestors(world: &mut World, ancestors: Vec<Entity>) {
    for ancestor in ancestors {
        if let Ok(mut ancestor) = world.get_entity_mut(ancestor)
            && !ancestor.contains::<Ancestor>()
        {
            ancestor.insert(Ancestor);
        }
    }
}

type OfBodies = (RigidBody, LinearVelocity, Mass, CharacterController, RigidBodyDisabled);
type OfColliders =
    (Collider, Sensor, CollisionLayers, SweptCcd, Projectile, OneWay, SurfaceVelocity, IgnoredBodies, ColliderDisabled);
type Described = (OfBodies, OfColliders, CollisionEventsEnabled, MergeCollisionEvents);
type Placed = Or<(With<RigidBody>, With<Collider>, With<TerrainCollider>)>;
type Known = (Or<(Placed, With<Ancestor>)>, Allow<Disabled>);

pub fn observe(app: &mut App) {
    fn note<E: EventPattern<Event: EntityEvent>>(event: On<E>, mut changes: ResMut<Changes>) {
        changes.edited.insert(event.event_target());
    }

    fn note_known<E: EventPattern<Event: EntityEvent>>(
        event: On<E>,
        known: Query<(), Known>,
        changes: ResMut<Changes>,
    ) {
        if known.contains(event.event_target()) {
            note(event, changes);
        }
    }

    app.init_resource::<Changes>()
        .add_observer(note::<Add<Described>>)
        .add_observer(note::<Remove<Described>>)
        .add_observer(note::<Insert<TerrainCollider>>)
        .add_observer(note_known::<Insert<(ChildOf, Disabled)>>)
        .add_observer(note_known::<Remove<(ChildOf, Disabled)>>);
}

/// `Allow<Disabled>` cannot be iterated by tables.
type EvenDisabled = Or<(With<Disabled>, Without<Disabled>)>;

pub type Watch<'w, 's, T, F = ()> =
    Query<'w, 's, (Entity, Ref<'static, T>, Option<&'static BodyLink>), (F, EvenDisabled)>;

/// Visits what was changed after it was added; the observers have seen the rest.
///
/// `Changed` would test entities one by one. This passes over a whole table by its summary tick, or else over a run
/// of ticks with vector instructions, which is what makes idle entities cheap.
#[inline]
pub fn each_changed<T: Component, F: ArchetypeFilter>(
    query: &Watch<T, F>,
    mut visit: impl FnMut(Entity, &T, Option<&BodyLink>),
) {
    const RUN: usize = 128;
    let Ok(tables) = query.contiguous_iter() else {
        // The game has a disabling component of its own that is not stored in tables.
        let changed = query.iter().filter(|(_, value, _)| value.is_changed());
        return changed.for_each(|(entity, value, link)| visit(entity, &value, link));
    };
    for (entities, values, links) in tables {
        let (values, ticks) = ContiguousRef::split(values);
        if ticks.summary_tick_is_changed() == Some(false) {
            continue;
        }
        let (last_run, this_run) = (ticks.last_run(), ticks.this_run());
        for (start, run) in (0..).step_by(RUN).zip(ticks.changed().chunks(RUN)) {
            if run.iter().fold(false, |any, tick| any | tick.is_newer_than(last_run, this_run)) {
                for (row, tick) in (start..).zip(run) {
                    if tick.is_newer_than(last_run, this_run) && *tick != ticks.added()[row] {
                        visit(entities[row], &values[row], links.map(|links| &links[row]));
                    }
                }
            }
        }
    }
}

pub fn scan(
    mut changes: ResMut<Changes>,
    of_bodies: (Watch<RigidBody>, Watch<Mass>, Watch<CharacterController>),
    of_colliders: (
        Watch<Collider>,
        Watch<CollisionLayers>,
        Watch<OneWay>,
        Watch<SurfaceVelocity>,
        Watch<IgnoredBodies>,
    ),
    placed: Watch<Transform, Placed>,
    terrains: Watch<Transform, With<TerrainCollider>>,
    ancestors: Watch<Transform, With<Ancestor>>,
) {
    fn note<T: Component, F: ArchetypeFilter>(query: &Watch<T, F>, set: &mut EntityIndexSet) {
        each_changed(query, |entity, _, _| _ = set.insert(entity));
    }

    let Changes { edited, displaced, carriers } = &mut *changes;
    note(&of_bodies.0, edited);
    note(&of_bodies.1, edited);
    note(&of_bodies.2, edited);
    note(&of_colliders.0, edited);
    note(&of_colliders.1, edited);
    note(&of_colliders.2, edited);
    note(&of_colliders.3, edited);
    note(&of_colliders.4, edited);
    note(&terrains, edited);
    note(&ancestors, carriers);
    each_changed(&placed, |entity, transform, link| match link {
        Some(link) if link.differs_from(transform) => displaced.push(entity),
        Some(_) => {}
        None => _ = edited.insert(entity),
    });
}
