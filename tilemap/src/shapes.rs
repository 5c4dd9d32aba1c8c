//! The shapes that platformers give their tiles.

use jostle::glam::Vec2;
use jostle::{Dim2, Part};

/// One edge of a cell. A floor rests on `MaxY` where y is down, as in Tiled and LDtk, and on `MinY` where y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// At x = 0.
    MinX,
    /// At x = 1.
    MaxX,
    /// At y = 0.
    MinY,
    /// At y = 1.
    MaxY,
}

impl Edge {
    fn point(self, along: f32, height: f32) -> Vec2 {
        match self {
            Self::MinX => Vec2::new(height, along),
            Self::MaxX => Vec2::new(1.0 - height, along),
            Self::MinY => Vec2::new(along, height),
            Self::MaxY => Vec2::new(along, 1.0 - height),
        }
    }
}

/// The solid half of a cell that lies along an edge.
pub fn half(base: Edge) -> Part<Dim2> {
    slope(base, 0.5, 0.5)
}

/// A solid ramp that rests on an edge. Its heights, in cells, are at the edge's low and high ends.
pub fn slope(base: Edge, from: f32, to: f32) -> Part<Dim2> {
    let corners = [base.point(0.0, 0.0), base.point(1.0, 0.0), base.point(1.0, to), base.point(0.0, from)];
    if from == to {
        Part::solid().cuboid(corners[0].min(corners[2]), corners[0].max(corners[2]))
    } else {
        Part::solid().convex(corners)
    }
}
