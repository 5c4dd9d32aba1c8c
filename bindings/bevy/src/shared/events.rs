//! Contacts, as observers' events, as messages and to ask for.

use bevy_derive::Deref;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use jostle::{CellContact, Contact, Event, Phase, Phases, Response};

use super::api::*;
use super::parts::whole_of;
use super::space::{Dim, Vector};
use super::world::Owner;

/// Two things that touch, as the first sees it. An Exit repeats the last values, and its partner may be despawned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The collider that hears it.
    pub collider1: Entity,
    /// The collider or terrain that it met.
    pub collider2: Entity,
    /// The body of the first, which is the collider itself if it has no `RigidBody`.
    pub body1: Entity,
    /// The body of the second, or the terrain.
    pub body2: Entity,
    /// The cell, if the second is a terrain.
    pub cell: Option<TerrainCell>,
    /// The unit normal from the first toward the second.
    pub normal: Vector,
    /// Where they touch.
    pub point: Vector,
    /// The largest overlap or blocked motion in the step.
    pub depth: f32,
    /// Whether neither is a [`Sensor`].
    pub solid: bool,
    /// The fraction of the step at first touch, if one is [`SweptCcd`] and met the other on its way.
    pub fraction: Option<f32>,
}

impl Collision {
    fn new(jostle: &JostleWorld, event: Event<Dim>) -> Option<Self> {
        let this = Owner::of_side(event.this())?;
        let other = match event {
            Event::Collider(contact) => Owner::of_side(contact.other),
            Event::Cell(contact) => jostle.owner_of_cell(contact.terrain, contact.cell, contact.user_data),
        }?;
        let (Event::Collider(Contact { normal, point, depth, response, fraction, .. })
        | Event::Cell(CellContact { normal, point, depth, response, fraction, .. })) = event;
        let (collider1, body1, solid) = (this.collider, this.body, response == Response::Solid);
        let Owner { collider: collider2, body: body2, cell } = other;
        Some(Self { collider1, collider2, body1, body2, cell, normal, point, depth, solid, fraction })
    }
}

macro_rules! event {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Deref)]
        pub struct $name {
            /// The collider or body that asked to hear it.
            pub entity: Entity,
            /// The contact, whose fields can be read directly.
            #[deref]
            pub collision: Collision,
        }
    };
}

event!(
    /// A contact is new. It goes to the observers of each side that has [`CollisionEventsEnabled`], and is a message.
    #[doc(alias = "CollisionStart")]
    CollisionEnter
);
event!(
    /// A contact goes on. It goes to the observers of each side that has [`CollisionStayEnabled`], and is a message.
    CollisionStay
);
event!(
    /// A contact is over, or the partner was disabled or despawned. It goes where [`CollisionEnter`] does.
    #[doc(alias = "CollisionEnd")]
    CollisionExit
);

/// One at a time, so that a shot which its observer despawns hits nothing else.
pub(super) fn send(
    world: &mut World,
    hearing: &mut QueryState<(), With<CollisionEventsEnabled>>,
    hearing_stay: &mut QueryState<(), With<CollisionStayEnabled>>,
) {
    if hearing.query(world).is_empty() {
        return;
    }
    let phases = if hearing_stay.query(world).is_empty() { Phase::Enter | Phase::Exit } else { Phases::ALL };
    while let Some(event) = world.resource_mut::<JostleWorld>().next_event_in(phases) {
        let Some(collision) = Collision::new(world.resource(), event) else { continue };
        match event.phase() {
            Phase::Enter => {
                tell::<CollisionEventsEnabled, _>(world, collision, |entity| CollisionEnter { entity, collision })
            }
            Phase::Stay => {
                tell::<CollisionStayEnabled, _>(world, collision, |entity| CollisionStay { entity, collision })
            }
            Phase::Exit => {
                tell::<CollisionEventsEnabled, _>(world, collision, |entity| CollisionExit { entity, collision })
            }
        }
    }
}

/// Writes one message, and triggers the collider, what it is a part of and its body, as far as each has the marker.
fn tell<Marker: Component, E>(world: &mut World, collision: Collision, event: impl Fn(Entity) -> E)
where
    E: Message + for<'a> bevy_ecs::event::Event<Trigger<'a>: Default>,
{
    let Collision { collider1, body1, .. } = collision;
    let whole = whole_of(world, collider1).filter(|&whole| whole != body1);
    let mut is_first = true;
    for entity in [Some(collider1), whole, (body1 != collider1).then_some(body1)].into_iter().flatten() {
        if world.get::<Marker>(entity).is_some() {
            if std::mem::take(&mut is_first) {
                world.write_message(event(entity));
            }
            world.trigger(event(entity));
            world.flush();
        }
    }
}

/// The contacts of the last step. They need no [`CollisionEventsEnabled`].
#[derive(SystemParam)]
#[doc(alias = "CollidingEntities")]
pub struct Collisions<'w, 's> {
    jostle: Res<'w, JostleWorld>,
    links: Query<'w, 's, AnyOf<(&'static BodyLink, &'static ColliderLink)>>,
}

impl Collisions<'_, '_> {
    /// All that a collider touches or, for a body, all that its colliders do.
    pub fn collisions_with(&self, entity: Entity) -> impl Iterator<Item = Collision> {
        let (body, collider) = self.links.get(entity).unwrap_or_default();
        let of_body = body.and_then(|body| self.jostle.colliders(body.id()).ok()).into_iter().flatten();
        let colliders = of_body.chain(collider.filter(|_| body.is_none()).map(ColliderLink::id));
        let events = colliders.flat_map(|id| {
            let pairs = self.jostle.contacts_for(id).into_iter().flatten().map(Event::Collider);
            pairs.chain(self.jostle.cell_contacts_for(id).into_iter().flatten().map(Event::Cell))
        });
        events.filter_map(|event| Collision::new(&self.jostle, event))
    }

    /// Whether two colliders, bodies or terrains touch. The first cannot be a terrain.
    pub fn contains(&self, entity: Entity, other: Entity) -> bool {
        self.collisions_with(entity).any(|collision| collision.collider2 == other || collision.body2 == other)
    }
}
