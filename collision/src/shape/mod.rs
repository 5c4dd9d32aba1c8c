//! Shapes, as users describe them.

mod built;
mod compound;
mod heightfield;
mod outline;
mod placed;
mod serial;
#[cfg(all(test, feature = "dim2", feature = "dim3"))]
mod tests;

use std::sync::Arc;

use built::{Built, Form};
pub(crate) use compound::Compound;
use heightfield::Heightfield;
pub(crate) use placed::{PartHit, PlacedShape};

use crate::base::{Dim, Placement, Result, Vector, check};

/// A shape, centred on its collider's offset. Clones share their points.
///
/// Making one never fails. A bad one is refused where it is used, or by [`validate`](Self::validate).
#[derive(Clone, PartialEq)]
pub struct Shape<D: Dim>(Repr<D>);

#[derive(Clone, PartialEq)]
enum Repr<D: Dim> {
    Ball(f32),
    Cuboid(D::Vector),
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Built(Arc<Built<D>>),
}

/// A shape exactly as it was given. Each variant is named after its constructor in [`Shape`]. A heightfield's holes
/// are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is documented as the constructor of the same name")]
pub enum ShapeView<'a, D: Dim> {
    Ball { radius: f32 },
    Cuboid { size: D::Vector },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Convex { points: &'a [D::Vector] },
    Polygon { points: &'a [D::Vector] },
    Polyline { points: &'a [D::Vector] },
    Mesh { vertices: &'a [D::Vector], triangles: &'a [[u32; 3]] },
    Heightfield { columns: usize, heights: &'a [f32], size: glam::Vec2 },
}

/// Vertices, and triangles that number them.
type Indexed<V> = (Vec<V>, Vec<[u32; 3]>);

impl<D: Dim> ShapeView<'_, D> {
    /// The vertices and triangles of a mesh, or of a valid heightfield without its holes: say, to draw it.
    pub fn to_mesh(self) -> Option<Indexed<D::Vector>> {
        match self {
            Self::Mesh { vertices, triangles } => Some((vertices.to_vec(), triangles.to_vec())),
            Self::Heightfield { columns, heights, size } if D::N == 3 => {
                let field = Heightfield::new(columns, heights.iter().copied(), size);
                field.check().ok()?;
                let (mut vertices, mut numbers) = (Vec::new(), vec![None; heights.len()]);
                let mut number = |sample: u32| {
                    *numbers[sample as usize].get_or_insert_with(|| {
                        vertices.push(field.vertex::<D>(sample));
                        vertices.len() as u32 - 1
                    })
                };
                let triangles = (0..field.triangle_count()).filter_map(|index| field.corners(index));
                let triangles = triangles.map(|corners| corners.map(&mut number)).collect();
                Some((vertices, triangles))
            }
            _ => None,
        }
    }
}

impl<D: Dim> Shape<D> {
    /// A circle or a sphere.
    pub fn ball(radius: f32) -> Self {
        Self(Repr::Ball(radius))
    }

    /// A box, by its full size on each axis.
    pub fn cuboid(size: impl Into<D::Vector>) -> Self {
        Self(Repr::Cuboid(size.into()))
    }

    /// A capsule along y. The height includes both caps, so it is at least twice the radius.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self(Repr::Capsule { radius, height })
    }

    /// The convex hull of some points, which must span an area in 2D and a volume in 3D.
    pub fn convex(points: impl IntoIterator<Item = impl Into<D::Vector>>) -> Self {
        Self::built(Form::Convex, listed(points), Vec::new())
    }

    #[inline(never)]
    pub(crate) fn built(form: Form, points: Vec<D::Vector>, triangles: Vec<[u32; 3]>) -> Self {
        Self(Repr::Built(Arc::new(Built::new(form, points, triangles))))
    }

    /// Says what is wrong with the shape, if anything.
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn validate(&self) -> Result<()> {
        match self.0 {
            Repr::Ball(radius) => check::size("radius", radius).map(drop),
            Repr::Cuboid(size) => check::sizes("a box's size", size).map(drop),
            Repr::Capsule { radius, height } => {
                let fits = 2.0 * check::size("radius", radius)? <= check::size("height", height)?;
                check::require(fits, "a capsule's height", "at least twice its radius", height).map(drop)
            }
            Repr::Cylinder { radius, height } => {
                check::size("radius", radius).and(check::size("height", height)).map(drop)
            }
            Repr::Built(ref built) => built.parts.as_ref().map(drop).map_err(Clone::clone),
        }
    }

    /// What the shape was made from.
    pub fn view(&self) -> ShapeView<'_, D> {
        match self.0 {
            Repr::Ball(radius) => ShapeView::Ball { radius },
            Repr::Cuboid(size) => ShapeView::Cuboid { size },
            Repr::Capsule { radius, height } => ShapeView::Capsule { radius, height },
            Repr::Cylinder { radius, height } => ShapeView::Cylinder { radius, height },
            Repr::Built(ref built) => match built.form {
                Form::Convex => ShapeView::Convex { points: &built.points },
                Form::Polygon => ShapeView::Polygon { points: &built.points },
                Form::Polyline => ShapeView::Polyline { points: &built.points },
                Form::Mesh => match built.field() {
                    Some(&Heightfield { columns, ref heights, size, .. }) => {
                        ShapeView::Heightfield { columns, heights, size }
                    }
                    None => ShapeView::Mesh { vertices: &built.points, triangles: &built.triangles },
                },
            },
        }
    }

    /// The corners of each convex part of a hull or a polygon, which is split if it is concave. Other shapes, and
    /// invalid ones, give none.
    pub fn convex_parts(&self) -> impl Iterator<Item = &[D::Vector]> {
        let parts = if let Repr::Built(built) = &self.0 { built.parts.as_ref().ok() } else { None };
        parts.into_iter().flat_map(|parts| parts.hulls.iter().map(|hull| &hull.corners[..]))
    }

    /// The shape that a view shows, if this dimension has it.
    pub(crate) fn from_view(view: ShapeView<D>) -> Option<Self> {
        Some(match (view, D::N) {
            (ShapeView::Ball { radius }, _) => Self::ball(radius),
            (ShapeView::Cuboid { size }, _) => Self::cuboid(size),
            (ShapeView::Capsule { radius, height }, _) => Self::capsule(radius, height),
            (ShapeView::Cylinder { radius, height }, 3) => Self(Repr::Cylinder { radius, height }),
            (ShapeView::Convex { points }, _) => Self::built(Form::Convex, points.to_vec(), Vec::new()),
            (ShapeView::Polygon { points }, 2) => Self::built(Form::Polygon, points.to_vec(), Vec::new()),
            (ShapeView::Polyline { points }, 2) => Self::built(Form::Polyline, points.to_vec(), Vec::new()),
            (ShapeView::Mesh { vertices, triangles }, 3) => {
                Self::built(Form::Mesh, vertices.to_vec(), triangles.to_vec())
            }
            (ShapeView::Heightfield { columns, heights, size }, 3) => {
                Self::of_field(Heightfield::new(columns, heights.iter().copied(), size))
            }
            _ => return None,
        })
    }

    #[inline(never)]
    fn of_field(field: Heightfield) -> Self {
        Self(Repr::Built(Arc::new(Built::of_field(field))))
    }

    /// Whether it is a surface with no inside.
    pub(crate) fn is_hollow(&self) -> bool {
        matches!(&self.0, Repr::Built(built) if matches!(built.form, Form::Polyline | Form::Mesh))
    }

    /// Whether it keeps its form when stretched as the placement stretches it, but for a transform hierarchy's rounding.
    pub(crate) fn can_follow(&self, placement: &Placement<D>) -> bool {
        const ROUNDING: f32 = 1e-4;
        let alike = |a: usize, b: usize| {
            let (a, b) = (placement.axis(a).length(), placement.axis(b).length());
            (a - b).abs() <= ROUNDING * a
        };
        match self.0 {
            Repr::Ball(_) | Repr::Capsule { .. } => {
                (1..D::N).all(|axis| alike(0, axis)) && placement.is_square_within(ROUNDING)
            }
            Repr::Cylinder { .. } => alike(0, D::N - 1) && placement.is_square_within(ROUNDING),
            Repr::Cuboid(_) | Repr::Built(_) => true,
        }
    }
}

/// Stops one past the largest limit, so that an endless iterator is refused like any that is too long.
fn listed<T>(items: impl IntoIterator<Item = impl Into<T>>) -> Vec<T> {
    items.into_iter().take(crate::base::limits::MESH_VERTICES + 1).map(Into::into).collect()
}

impl<D: Dim> std::fmt::Debug for Shape<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.view().fmt(f)
    }
}

#[cfg(feature = "dim2")]
impl Shape<crate::base::Dim2> {
    /// A box, by its full width and height.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::cuboid([width, height])
    }

    /// A filled polygon, convex or concave, wound either way. It must not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<glam::Vec2>>) -> Self {
        Self::built(Form::Polygon, listed(points), Vec::new())
    }

    /// A chain of two-sided segments; repeat the first point to close it. It is solid on fixed bodies only.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<glam::Vec2>>) -> Self {
        Self::built(Form::Polyline, listed(points), Vec::new())
    }
}

#[cfg(feature = "dim3")]
impl Shape<crate::base::Dim3> {
    /// A cylinder along y, by its whole height.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self(Repr::Cylinder { radius, height })
    }

    /// Two-sided triangles, of which those with no area are skipped. It is solid on fixed bodies only.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<glam::Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self::built(Form::Mesh, listed(vertices), listed(triangles))
    }

    /// Ground from a grid of heights, row by row with x fastest, spread over `size` (x and z) about the origin. Like a
    /// mesh, it is two-sided and solid on fixed bodies only.
    ///
    /// The cell in a row and column has the triangles `2 * (row * (columns - 1) + column)` and the next. The first is
    /// the one at its lowest x and z. A height of `None` or NaN is a hole: the triangles that touch it are left out.
    #[doc(alias = "heightmap")]
    pub fn heightfield(
        columns: usize,
        heights: impl IntoIterator<Item = impl Into<Option<f32>>>,
        size: impl Into<glam::Vec2>,
    ) -> Self {
        let heights = heights.into_iter().map(|height| height.into().unwrap_or(f32::NAN));
        Self::of_field(Heightfield::new(columns, heights, size.into()))
    }
}
