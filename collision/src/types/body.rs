//! The description of a body.

use serde::{Deserialize, Serialize};

use super::{Character, Collider};
use crate::base::{Dim, Vector};

/// A thing in the world, before it is inserted: a pose, a velocity and any number of colliders.
///
/// It can be kept as a prefab with serde, where any field left out is that of [`Body::fixed`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", default = "Body::fixed", deny_unknown_fields)]
#[non_exhaustive]
pub struct Body<D: Dim> {
    /// In world units.
    pub position: D::Vector,
    /// About the position. Correction never changes it.
    pub rotation: D::Rotation,
    /// Applied to offsets and shapes before the rotation. Negative mirrors; zero on any axis disables.
    pub scale: D::Vector,
    /// In world units a second. A step never changes it.
    pub velocity: D::Vector,
    /// With a mass the body is dynamic, and correction may move it. Without one, only the game moves it.
    pub mass: Option<f32>,
    /// A disabled body stays where it is, meets nothing, and queries miss it.
    pub enabled: bool,
    /// Moves a dynamic body by a character controller.
    pub character: Option<Character<D>>,
    /// Yours, and repeated in events and hits.
    pub user_data: u64,
    /// They never meet each other.
    pub colliders: Vec<Collider<D>>,
}

impl<D: Dim> Body<D> {
    /// A body that only the game moves: a wall, a platform, a sword.
    pub fn fixed() -> Self {
        Self {
            position: D::Vector::ZERO,
            rotation: D::IDENTITY,
            scale: D::Vector::ONE,
            velocity: D::Vector::ZERO,
            mass: None,
            enabled: true,
            character: None,
            user_data: 0,
            colliders: Vec::new(),
        }
    }

    /// A body of mass 1, which walls stop and other bodies push.
    pub fn dynamic() -> Self {
        Self::fixed().mass(1.0)
    }

    /// Sets the position.
    pub fn at(self, position: impl Into<D::Vector>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets the rotation.
    pub fn rotated(self, rotation: D::Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the scale.
    pub fn scaled(self, scale: impl Into<D::Vector>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Sets the velocity.
    pub fn velocity(self, velocity: impl Into<D::Vector>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets the mass, which makes it dynamic.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Starts it disabled.
    pub fn disabled(self) -> Self {
        Self { enabled: false, ..self }
    }

    /// Makes it a character. It must be dynamic.
    pub fn character(self, character: Character<D>) -> Self {
        Self { character: Some(character), ..self }
    }

    /// Sets the user data.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Adds a collider.
    pub fn with(mut self, collider: Collider<D>) -> Self {
        self.colliders.push(collider);
        self
    }
}
