//! The components that describe a body.

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;

use super::space::Vector;

/// Makes one body of the [`Collider`](super::api::Collider)s on this entity and below it.
///
/// A write to its `Transform` teleports it. Real motion comes from [`LinearVelocity`] or [`AnimatedBody`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform, LinearVelocity)]
pub enum RigidBody {
    /// Walls stop it and other bodies push it. Nothing turns it.
    #[default]
    Dynamic,
    /// Only the game moves it. It carries and shoves dynamic bodies.
    Kinematic,
    /// A kinematic body that takes no notice of its velocity.
    Static,
}

/// In world units a second, along the world's axes. Only the game and [`Gravity`] change it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct LinearVelocity(pub Vector);

/// Decides which of two dynamic bodies gives way. Finite and positive; 1 for a body without it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(summary_tick)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct Mass(pub f32);

impl Default for Mass {
    fn default() -> Self {
        Self(1.0)
    }
}

/// Makes a body fall: its [`LinearVelocity`] gains this much each second, and loses the parts that were blocked.
///
/// A new body does not start to fall while a level is loading.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct Gravity(pub Vector);

impl Default for Gravity {
    fn default() -> Self {
        Self(Vector::NEG_Y * 9.81)
    }
}

/// Turns changes of `Transform`, its own or its ancestors', into real motion in the next step, in place of its velocity.
/// It sweeps, carries riders and shoves: a tweened platform, a door, a sword in a hand.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
#[require(RigidBody::Kinematic)]
#[doc(alias("move_to", "AnimatableBody"))]
pub struct AnimatedBody;

/// The body stays where it is, meets nothing, and queries miss it. Bevy's `Disabled` does the same.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
pub struct RigidBodyDisabled;

/// The body's `Transform` stays where the last step left it, and is not interpolated for drawing.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Debug, Default)]
pub struct NoTransformInterpolation;
