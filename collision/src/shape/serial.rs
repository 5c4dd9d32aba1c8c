//! Shapes in serde, as they were given.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Shape, ShapeView};
use crate::base::Dim;

/// Users keep these in files, so names stay and new variants go last.
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename = "Shape", deny_unknown_fields)]
enum Given<'a, D: Dim> {
    Ball { radius: f32 },
    Cuboid { size: D::Vector },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Convex { points: Cow<'a, [D::Vector]> },
    Polygon { points: Cow<'a, [D::Vector]> },
    Polyline { points: Cow<'a, [D::Vector]> },
    Mesh { vertices: Cow<'a, [D::Vector]>, triangles: Cow<'a, [[u32; 3]]> },
    Heightfield { columns: usize, heights: Vec<Option<f32>>, size: glam::Vec2 },
}

impl<D: Dim> Serialize for Shape<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let given: Given<D> = match self.view() {
            ShapeView::Ball { radius } => Given::Ball { radius },
            ShapeView::Cuboid { size } => Given::Cuboid { size },
            ShapeView::Capsule { radius, height } => Given::Capsule { radius, height },
            ShapeView::Cylinder { radius, height } => Given::Cylinder { radius, height },
            ShapeView::Convex { points } => Given::Convex { points: points.into() },
            ShapeView::Polygon { points } => Given::Polygon { points: points.into() },
            ShapeView::Polyline { points } => Given::Polyline { points: points.into() },
            ShapeView::Mesh { vertices, triangles } => {
                Given::Mesh { vertices: vertices.into(), triangles: triangles.into() }
            }
            ShapeView::Heightfield { columns, heights, size } => {
                let heights = heights.iter().map(|&height| (!height.is_nan()).then_some(height)).collect();
                Given::Heightfield { columns, heights, size }
            }
        };
        given.serialize(serializer)
    }
}

impl<'de, D: Dim> Deserialize<'de> for Shape<D> {
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let given = Given::<D>::deserialize(deserializer)?;
        let samples: Vec<f32>;
        let view = match given {
            Given::Ball { radius } => ShapeView::Ball { radius },
            Given::Cuboid { size } => ShapeView::Cuboid { size },
            Given::Capsule { radius, height } => ShapeView::Capsule { radius, height },
            Given::Cylinder { radius, height } => ShapeView::Cylinder { radius, height },
            Given::Convex { ref points } => ShapeView::Convex { points },
            Given::Polygon { ref points } => ShapeView::Polygon { points },
            Given::Polyline { ref points } => ShapeView::Polyline { points },
            Given::Mesh { ref vertices, ref triangles } => ShapeView::Mesh { vertices, triangles },
            Given::Heightfield { columns, ref heights, size } => {
                samples = heights.iter().map(|height| height.unwrap_or(f32::NAN)).collect();
                ShapeView::Heightfield { columns, heights: &samples, size }
            }
        };
        Self::from_view(view).ok_or_else(|| de::Error::custom(format_args!("this shape does not exist in {}D", D::N)))
    }
}
