//! Where an entity is, from the `Transform`s above it. `GlobalTransform` will not do: it is a frame old, and interpolated.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;

use super::space::{self, Affine, Rotation, Vector};

/// The part of a scale that is the rounding of a transform hierarchy.
const ROUNDING: f32 = 1e-5;

/// A `Transform` in the engine's terms.
pub struct Frame {
    pub position: Vector,
    pub rotation: Rotation,
    pub scale: Vector,
}

impl Frame {
    pub fn new(parent: Option<&Affine>, local: &Transform) -> Self {
        parent.map_or_else(|| space::frame(local), |parent| space::decompose(&(parent * space::affine(local))))
    }

    pub fn in_world(world: &World, entity: Entity) -> Self {
        Self::new(combined(world, ancestors(world, entity)).as_ref(), &transform_of(world, entity))
    }

    /// Whether it has no size, which disables what it holds.
    pub fn is_flat(&self) -> bool {
        self.scale.abs().min_element() == 0.0
    }
}

pub fn is_alike(a: f32, b: f32) -> bool {
    (a - b).abs() <= ROUNDING * a.abs()
}

pub fn is_same_scale(a: Vector, b: Vector) -> bool {
    (a - b).abs().cmple(ROUNDING * a.abs()).all()
}

/// Nearest first.
pub fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |&entity: &Entity| world.get::<ChildOf>(entity).map(ChildOf::parent);
    std::iter::successors(parent(&entity), parent)
}

pub fn transform_of(world: &World, entity: Entity) -> Transform {
    world.get(entity).copied().unwrap_or_default()
}

/// The product of the transforms of some ancestors, nearest first. `None` if it would change nothing.
pub fn combined(world: &World, ancestors: impl Iterator<Item = Entity>) -> Option<Affine> {
    let each = ancestors.map(|ancestor| space::affine(&transform_of(world, ancestor)));
    each.reduce(|inner, outer| outer * inner).filter(|&affine| affine != Affine::IDENTITY)
}
