//! The description of a kind of cell.

use super::Response;
use crate::base::{Dim, Vector};
use crate::shape::Shape;

/// One shape of a cell, in cell units: the cell spans 0 to 1 on each axis, and the shape may stick out of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part<D: Dim> {
    /// The shape, centred on the offset. A round one needs cells that are square across it.
    pub shape: Shape<D>,
    /// Its place, from the cell's low corner.
    pub offset: D::Vector,
    /// Trigger or solid. Queries skip triggers unless asked.
    pub response: Response,
    /// Whether only queries see it.
    pub query_only: bool,
    /// What it is, as bits; never 0. Default 1.
    pub layer: u32,
    /// The layers that it sees. Default all.
    pub mask: u32,
    /// The direction that its one solid side faces.
    pub one_way: Option<D::Vector>,
}

impl<D: Dim> Part<D> {
    /// The whole cell, solid.
    pub fn solid() -> Self {
        Self {
            shape: Shape::cuboid(D::Vector::ONE),
            offset: D::Vector::splat(0.5),
            response: Response::Solid,
            query_only: false,
            layer: 1,
            mask: u32::MAX,
            one_way: None,
        }
    }

    /// The whole cell, as a trigger.
    pub fn trigger() -> Self {
        Self { response: Response::Trigger, ..Self::solid() }
    }

    /// The whole cell, seen by queries and by no body.
    pub fn query_only() -> Self {
        Self { query_only: true, ..Self::solid() }
    }

    /// Makes it a box between two corners.
    pub fn cuboid(self, min: impl Into<D::Vector>, max: impl Into<D::Vector>) -> Self {
        let (min, max) = (min.into(), max.into());
        self.shape(Shape::cuboid(max - min), (min + max) * 0.5)
    }

    /// Makes it the convex hull of some points.
    pub fn convex(self, points: impl IntoIterator<Item = impl Into<D::Vector>>) -> Self {
        self.shape(Shape::convex(points), D::Vector::ZERO)
    }

    /// Makes it any shape, centred on `offset`.
    pub fn shape(self, shape: Shape<D>, offset: impl Into<D::Vector>) -> Self {
        Self { shape, offset: offset.into(), ..self }
    }

    /// Sets the layer.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets the mask.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Makes it solid only from the side that `facing` points to.
    pub fn one_way(self, facing: impl Into<D::Vector>) -> Self {
        Self { one_way: Some(facing.into()), ..self }
    }
}

/// What the cells of one kind are: a tile, a block. The default has no shape.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Kind<D: Dim> {
    /// A name to find it by. It need not be unique.
    pub name: String,
    /// Its shapes.
    pub parts: Vec<Part<D>>,
    /// Yours, and repeated in events and hits.
    pub user_data: u64,
    /// Bytes that an adapter keeps with the kind, so that snapshots hold them.
    pub data: Vec<u8>,
    /// The velocity of its surface: a conveyor. Its part along the surface carries a character that stands there.
    pub surface_velocity: D::Vector,
}

impl<D: Dim> Kind<D> {
    /// A kind that fills its cell and is solid.
    pub fn solid() -> Self {
        Self::default().with(Part::solid())
    }

    /// A kind that fills its cell and is a trigger.
    pub fn trigger() -> Self {
        Self::default().with(Part::trigger())
    }

    /// Adds a shape.
    pub fn with(mut self, part: Part<D>) -> Self {
        self.parts.push(part);
        self
    }

    /// Makes it a conveyor.
    pub fn surface_velocity(self, velocity: impl Into<D::Vector>) -> Self {
        Self { surface_velocity: velocity.into(), ..self }
    }

    /// Sets the name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the user data.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Sets the adapter's bytes.
    pub fn data(self, data: impl Into<Vec<u8>>) -> Self {
        Self { data: data.into(), ..self }
    }
}

/// What cells are until they are set, filled or loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Unloaded {
    /// Nothing is there.
    #[default]
    Empty,
    /// Solid on every layer, so that nothing falls out of a world that is still streaming in.
    Blocks,
}
