//! The components that describe a collider.

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use jostle::Shape;
use serde::{Deserialize, Serialize};

use super::space::{Dim, Vector};

/// A solid shape, which follows its entity's `Transform`, scale included.
///
/// It is part of the nearest [`RigidBody`](super::api::RigidBody) on or above its entity. With none, it is a static body
/// of its own.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(summary_tick)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[require(Transform)]
pub struct Collider(Shape<Dim>);

impl Collider {
    /// A capsule along y. The length is that between the centres of its caps, as in Bevy's own shapes.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self(Shape::capsule(radius, length + 2.0 * radius))
    }

    /// The convex hull of some points.
    pub fn convex_hull(points: impl IntoIterator<Item = Vector>) -> Self {
        Self(Shape::convex(points))
    }

    /// The engine's shape, before any scale.
    pub fn shape(&self) -> &Shape<Dim> {
        &self.0
    }
}

/// A box of size 1.
impl Default for Collider {
    fn default() -> Self {
        Self(Shape::cuboid(Vector::ONE))
    }
}

impl From<Shape<Dim>> for Collider {
    fn from(shape: Shape<Dim>) -> Self {
        Self(shape)
    }
}

/// The collider reports contacts and moves nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
#[doc(alias = "Trigger")]
pub struct Sensor;

/// Two colliders meet if the filters of each have a bit of the other's memberships.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct CollisionLayers {
    /// What it is, as bits. Default 1. With none, it meets nothing.
    pub memberships: u32,
    /// What it meets. Default all.
    pub filters: u32,
}

impl CollisionLayers {
    /// From two sets of bits.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// The collider is also tested along its path against sensors and other movers. Walls need no such opt-in.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
pub struct SweptCcd;

/// A swept sensor whose body ends the step where it first touches a solid. It hears that one solid and the sensors before
/// it, and pushes nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
#[require(Sensor)]
#[doc(alias("bullet", "stops"))]
pub struct Projectile;

/// Makes the collider a conveyor, which carries a character that stands on it. It is along the axes of its body.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct SurfaceVelocity(pub Vector);

/// The collider is solid only from the side that this points to, in its own frame. Default +y. It does not act on a
/// dynamic body.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct OneWay(pub Vector);

impl Default for OneWay {
    fn default() -> Self {
        Self(Vector::Y)
    }
}

/// Bodies that the collider never meets, whatever the layers say: for a shot, its shooter.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct IgnoredBodies(#[entities] pub Vec<Entity>);

/// The collider or terrain meets nothing, and queries miss it. Bevy's `Disabled` does the same.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
pub struct ColliderDisabled;

/// The entity hears [`CollisionEnter`](super::api::CollisionEnter) and [`CollisionExit`](super::api::CollisionExit). On a
/// body, it hears those of all its colliders.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
pub struct CollisionEventsEnabled;

/// The entity hears [`CollisionStay`](super::api::CollisionStay) too.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
#[require(CollisionEventsEnabled)]
pub struct CollisionStayEnabled;

/// The collider hears one Enter and one Exit for each other body and each kind of tile, however many colliders or cells
/// it crosses: one pair for a whole ladder.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
#[require(CollisionEventsEnabled)]
pub struct MergeCollisionEvents;
