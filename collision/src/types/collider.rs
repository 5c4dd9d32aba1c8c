//! The description of a collider.

use serde::{Deserialize, Serialize};

use crate::base::{BodyId, Dim, Vector};
use crate::shape::Shape;

/// What happens when two things meet. A pair is solid only if both sides are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Response {
    /// Reports the contact and moves nothing.
    #[default]
    Trigger,
    /// Reports the contact, and pushes other solids out.
    Solid,
}

/// Which events a collider hears. Its partners hear theirs regardless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Hears {
    /// Colliders and cells.
    #[default]
    All,
    /// Colliders only.
    Colliders,
    /// Cells only.
    Cells,
    /// No events.
    Nothing,
}

/// A shape on a body, and how it meets others. In serde, only the shape is required.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
#[non_exhaustive]
pub struct Collider<D: Dim> {
    /// The shape, centred on the offset.
    pub shape: Shape<D>,
    /// Its place in the body's frame.
    #[serde(default)]
    pub offset: D::Vector,
    /// Its rotation in the body's frame.
    #[serde(default = "unturned::<D>")]
    pub rotation: D::Rotation,
    /// Trigger or solid.
    #[serde(default)]
    pub response: Response,
    /// What it is, as bits; never 0. Default 1.
    #[serde(default = "first_layer")]
    pub layer: u32,
    /// The layers that it sees. Default all.
    #[serde(default = "all_layers")]
    pub mask: u32,
    /// A disabled collider meets nothing, and queries miss it.
    #[serde(default = "yes")]
    pub enabled: bool,
    /// Whether it is also tested along its path against triggers and other movers. Walls need no such opt-in.
    #[serde(default)]
    pub swept: bool,
    /// The direction, in the body's frame, that its one solid side faces. It acts on fixed bodies.
    #[serde(default)]
    pub one_way: Option<D::Vector>,
    /// Which events it hears.
    #[serde(default)]
    pub hears: Hears,
    /// Yours, and repeated in events and hits.
    #[serde(default)]
    pub user_data: u64,
    /// Bodies that it never meets, whatever the masks say: no event and no push, either way. A body that is removed
    /// drops out of the list. Queries take no notice of it.
    #[serde(default)]
    pub ignore: Vec<BodyId>,
    /// Whether it hears one Enter and one Exit for each other body and each kind of a terrain, however many of their
    /// colliders or cells it crosses. Merging colliders of one body that have the same layer, mask and response hear
    /// as one.
    #[serde(default)]
    pub merge: bool,
    /// Whether it is a projectile: a trigger that is swept, and whose body ends the step where it first touches a
    /// solid. It hears that one solid or cell and the triggers before it, pushes nothing, and is not held by a solid
    /// that it starts by leaving.
    #[serde(default)]
    pub stops: bool,
    /// The velocity of its surface, in the body's frame: a conveyor. Its part along the surface carries a character
    /// that stands there.
    #[serde(default)]
    pub surface_velocity: D::Vector,
}

fn unturned<D: Dim>() -> D::Rotation {
    D::IDENTITY
}

fn first_layer() -> u32 {
    1
}

fn all_layers() -> u32 {
    u32::MAX
}

fn yes() -> bool {
    true
}

impl<D: Dim> Collider<D> {
    /// A collider that reports contacts and moves nothing.
    pub fn trigger(shape: Shape<D>) -> Self {
        Self {
            shape,
            offset: D::Vector::ZERO,
            rotation: D::IDENTITY,
            response: Response::Trigger,
            layer: first_layer(),
            mask: all_layers(),
            enabled: true,
            swept: false,
            one_way: None,
            hears: Hears::All,
            user_data: 0,
            ignore: Vec::new(),
            merge: false,
            stops: false,
            surface_velocity: D::Vector::ZERO,
        }
    }

    /// A collider that other solids cannot overlap.
    pub fn solid(shape: Shape<D>) -> Self {
        Self { response: Response::Solid, ..Self::trigger(shape) }
    }

    /// Sets the offset.
    pub fn at(self, offset: impl Into<D::Vector>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Sets the rotation.
    pub fn rotated(self, rotation: D::Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the layer.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets the mask.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Starts it disabled.
    pub fn disabled(self) -> Self {
        Self { enabled: false, ..self }
    }

    /// Tests it along its path too: for bullets and swords.
    pub fn swept(self) -> Self {
        Self { swept: true, ..self }
    }

    /// Makes it solid only from the side that `facing` points to.
    pub fn one_way(self, facing: impl Into<D::Vector>) -> Self {
        Self { one_way: Some(facing.into()), ..self }
    }

    /// Chooses the events that it hears.
    pub fn hears(self, hears: Hears) -> Self {
        Self { hears, ..self }
    }

    /// Makes a trigger a projectile, which stops at the first solid.
    #[doc(alias = "bullet", alias = "projectile")]
    pub fn stops(self) -> Self {
        Self { stops: true, swept: true, ..self }
    }

    /// Makes it a conveyor.
    #[doc(alias = "conveyor")]
    pub fn surface_velocity(self, velocity: impl Into<D::Vector>) -> Self {
        Self { surface_velocity: velocity.into(), ..self }
    }

    /// Adds a body that it never meets: a bullet's shooter.
    pub fn ignore(mut self, body: BodyId) -> Self {
        self.ignore.push(body);
        self
    }

    /// Merges its events: one Enter and one Exit for a whole ladder.
    pub fn merge(self) -> Self {
        Self { merge: true, ..self }
    }

    /// Sets the user data.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
