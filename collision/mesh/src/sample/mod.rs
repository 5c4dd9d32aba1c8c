//! Random points on meshes and shapes.

mod alias;
mod patch;
mod planar;
#[cfg(feature = "dim3")]
mod spatial;

use std::marker::PhantomData;
use std::sync::Arc;

use jostle::{Dim, Error, Result, Shape, Vector};

use self::alias::AliasTable;
use self::patch::Patch;

/// Where on a mesh or a shape samples fall.
///
/// One that lacks what is asked for gives the nearest that it has: a ball has no vertices, and a polyline no surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spread {
    /// On the corners, each as often as any other.
    Vertices,
    /// Evenly along the edges, with a shared edge counted once. In 2D, along the outline.
    Edges,
    /// Evenly over the surface. In 2D, over the area inside the outline.
    Surface,
}

/// A point on a mesh or a shape, in its own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample<D: Dim> {
    /// Where it is.
    pub point: D::Vector,
    /// The outward unit normal; on an edge or a corner, the mean of the faces that meet there. Inside a 2D shape it
    /// points away from the origin.
    pub normal: D::Vector,
}

/// Draws random points from one mesh or shape, each in constant time. Clones share their tables.
#[derive(Clone, Debug)]
pub struct Sampler<D: Dim> {
    table: Arc<AliasTable<Patch>>,
    dimension: PhantomData<D>,
}

impl<D: Dim> Sampler<D> {
    /// A sampler of a shape. Round shapes are sampled exactly.
    pub fn shape(shape: &Shape<D>, spread: Spread) -> Result<Self> {
        shape.validate()?;
        #[cfg(feature = "dim3")]
        if D::N == 3 {
            return Self::nearest(spread, &|spread| spatial::of_shape(shape.view(), spread));
        }
        Self::nearest(spread, &|spread| Ok(planar::of_shape(shape.view(), spread)))
    }

    /// Draws a point. `random` gives numbers that are uniform from 0 to 1, and is called five times.
    pub fn sample(&self, mut random: impl FnMut() -> f32) -> Sample<D> {
        let [coarse, fine, coin, u, v] = std::array::from_fn(|_| match random() {
            number if number > 0.0 => number.min(1.0),
            _ => 0.0,
        });
        // One f32 has too few bits to choose evenly among millions of triangles.
        let column = f64::from(coarse) + f64::from(fine) / f64::from(1 << 24);
        let (point, normal) = self.table.pick(column, coin).at(u, v);
        Sample { point: D::Vector::from_fn(|axis| point[axis]), normal: D::Vector::from_fn(|axis| normal[axis]) }
    }

    fn nearest(spread: Spread, patches: &dyn Fn(Spread) -> Result<Vec<Patch>>) -> Result<Self> {
        let order = match spread {
            Spread::Vertices => [Spread::Vertices, Spread::Edges, Spread::Surface],
            Spread::Edges => [Spread::Edges, Spread::Surface, Spread::Vertices],
            Spread::Surface => [Spread::Surface, Spread::Edges, Spread::Vertices],
        };
        for spread in order {
            if let Some(table) = AliasTable::new(patches(spread)?, Patch::measure) {
                return Ok(Self { table: Arc::new(table), dimension: PhantomData });
            }
        }
        Err(Error::invalid("the number of places to sample", "at least 1", 0))
    }
}

#[cfg(feature = "dim3")]
impl Sampler<jostle::Dim3> {
    /// A sampler of a mesh. Triangles with no area and edges with no length are never drawn.
    pub fn mesh(mesh: &crate::Mesh, spread: Spread) -> Result<Self> {
        Self::nearest(spread, &|spread| Ok(spatial::of_mesh(mesh, spread, spatial::Edges::All)))
    }
}
