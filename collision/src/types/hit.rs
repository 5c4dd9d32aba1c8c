//! What a query finds.

use serde::{Deserialize, Serialize};

use super::Side;
use crate::base::{BodyId, Dim, KindId, TerrainId};

/// A collider or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub enum Target<D: Dim> {
    /// A collider.
    Collider(Side),
    /// A terrain cell.
    #[non_exhaustive]
    Cell {
        /// The terrain.
        terrain: TerrainId,
        /// The cell.
        cell: D::Cell,
        /// Its kind.
        kind: KindId,
        /// The kind's user data.
        user_data: u64,
    },
    /// A cell that is not loaded, in a terrain where those block.
    #[non_exhaustive]
    Unloaded {
        /// The terrain.
        terrain: TerrainId,
        /// The cell.
        cell: D::Cell,
    },
}

impl<D: Dim> Target<D> {
    /// The body, if it is a collider.
    pub fn body(&self) -> Option<BodyId> {
        match self {
            Self::Collider(side) => Some(side.body),
            _ => None,
        }
    }

    /// The terrain and cell, if it is a cell, loaded or not.
    pub fn cell(&self) -> Option<(TerrainId, D::Cell)> {
        match *self {
            Self::Collider(_) => None,
            Self::Cell { terrain, cell, .. } | Self::Unloaded { terrain, cell } => Some((terrain, cell)),
        }
    }
}

/// Where a query met something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Dim> {
    /// What was hit.
    pub target: Target<D>,
    /// How far from the start, in world units.
    pub distance: f32,
    /// The point on the target. For shapes that overlap, it is midway between their surfaces.
    pub point: D::Vector,
    /// The target's unit normal there. A ray that starts inside gets the reverse of its direction.
    pub normal: D::Vector,
    /// The face that was hit, as the axis step nearest to the normal: `cell + face` is the cell in front of it.
    /// Zero when the query starts inside.
    pub face: D::Cell,
    /// Whether the query started inside the target. The distance is then 0.
    pub inside: bool,
    /// How far a shape overlaps the target: a move of this length along the normal parts them. It is zero but for
    /// overlaps, points, and casts that start inside.
    pub depth: f32,
    /// The index of the triangle or segment, if the target is a collider with a mesh, a heightfield or a polyline.
    pub triangle: Option<u32>,
}

/// Where a query met a single shape. The fields are those of a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit<D: Dim> {
    /// How far from the start.
    pub distance: f32,
    /// The point on the shape. For shapes that overlap, it is midway between their surfaces.
    pub point: D::Vector,
    /// The shape's unit normal there. A ray that starts inside gets the reverse of its direction.
    pub normal: D::Vector,
    /// Whether the query started inside the shape.
    pub inside: bool,
    /// How far the other shape overlaps it: a move of this length along the normal parts them.
    pub depth: f32,
    /// The index of the triangle or segment, if the shape is a mesh, a heightfield or a polyline.
    pub triangle: Option<u32>,
}
