//! Convex stand-ins for a mesh, which dynamic bodies can use.

mod refine;

use std::collections::HashMap;

use jostle::glam::{DVec3, Vec3};
use jostle::{Dim3, Error, Result, Shape};
use parry3d::transformation::try_convex_hull;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use self::refine::Solid;
use crate::mesh::{Welder, area_vector, bounds};
use crate::{Mesh, limits};

/// The thickness given to a flat piece, as a share of its length. A hull needs some volume.
const SHEET: f64 = 2e-3;

/// How closely [`Mesh::decompose`] follows a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decomposition {
    /// Voxels along the longest side, 4 to 256; default 32. A piece may reach about two voxels beyond the
    /// mesh. Time grows with its cube.
    pub resolution: u32,
    /// The hollow that one piece may cover, as a share of the volume of the whole hull, 0.0001 to 1; default 0.01.
    /// Less gives more pieces.
    pub concavity: f32,
}

impl Default for Decomposition {
    fn default() -> Self {
        Self { resolution: 32, concavity: 0.01 }
    }
}

impl Decomposition {
    /// Sets [`resolution`](Self#structfield.resolution).
    pub fn resolution(self, resolution: u32) -> Self {
        Self { resolution, ..self }
    }

    /// Sets [`concavity`](Self#structfield.concavity).
    pub fn concavity(self, concavity: f32) -> Self {
        Self { concavity, ..self }
    }

    fn validate(self) -> Result<()> {
        if !(4..=limits::RESOLUTION).contains(&self.resolution) {
            return Err(Error::invalid("resolution", "from 4 to 256", self.resolution));
        }
        if !(1e-4..=1.0).contains(&self.concavity) {
            return Err(Error::invalid("concavity", "from 0.0001 to 1", self.concavity));
        }
        Ok(())
    }
}

impl Mesh {
    /// The convex hull as a shape. A flat mesh gives a sheet 0.2% as thick as it is long.
    pub fn hull(&self) -> Result<Shape<Dim3>> {
        hull_shape(self.vertices())?.ok_or_else(no_area)
    }

    /// Convex shapes that together follow the mesh, for a dynamic body with a collider for each.
    ///
    /// A closed convex island is kept exactly. The rest is approximated by V-HACD, which is slow enough to belong in
    /// a loading screen or a build step.
    pub fn decompose(&self, decomposition: Decomposition) -> Result<Vec<Shape<Dim3>>> {
        decomposition.validate()?;
        let (mut shapes, mut concave) = (Vec::new(), Welder::default());
        for island in self.islands()? {
            if island.is_convex() {
                shapes.extend(hull_shape(island.vertices())?);
            } else {
                island.corners().try_for_each(|corners| concave.push(corners))?;
            }
        }
        if let Some(concave) = concave.finish() {
            shapes.extend(concave.approximate(decomposition)?);
        }
        if shapes.is_empty() { Err(no_area()) } else { Ok(shapes) }
    }

    /// The triangles that have an area, in groups joined by their corners.
    fn islands(&self) -> Result<Vec<Mesh>> {
        fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
            while parents[vertex as usize] != vertex {
                parents[vertex as usize] = parents[parents[vertex as usize] as usize];
                vertex = parents[vertex as usize];
            }
            vertex
        }
        let mut parents: Vec<u32> = (0..self.vertices().len() as u32).collect();
        for triangle in self.triangles() {
            let roots = triangle.map(|vertex| root(&mut parents, vertex));
            roots.iter().for_each(|&other| parents[other as usize] = roots[0]);
        }
        let (mut islands, mut island_of) = (Vec::<Welder>::new(), HashMap::new());
        for (triangle, corners) in self.triangles().iter().zip(self.corners()) {
            if area_vector(corners) != DVec3::ZERO {
                let island = *island_of.entry(root(&mut parents, triangle[0])).or_insert(islands.len());
                islands.resize_with(islands.len().max(island + 1), Welder::default);
                islands[island].push(corners)?;
            }
        }
        Ok(islands.into_iter().filter_map(Welder::finish).collect())
    }

    /// Whether it is closed and fills its hull. It may be inside out.
    fn is_convex(&self) -> bool {
        let mut unpaired = HashMap::<[u32; 2], i32>::new();
        for &[a, b, c] in self.triangles() {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *unpaired.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
            }
        }
        unpaired.values().all(|&count| count == 0)
            && hull_mesh(self.vertices()).is_some_and(|hull| (self.volume().abs() / hull.volume() - 1.0).abs() < 1e-4)
    }

    fn volume(&self) -> f64 {
        let apex = self.vertices()[0].as_dvec3();
        self.corners().map(|corners| area_vector(corners).dot(corners[0].as_dvec3() - apex) / 3.0).sum()
    }

    fn approximate(&self, Decomposition { resolution, concavity }: Decomposition) -> Result<Vec<Shape<Dim3>>> {
        // V-HACD's tolerances are absolute, so it gets the mesh at unit size.
        let (min, max) = self.bounds();
        let size = (max - min).max_element();
        let points: Vec<Vec3> = self.vertices().iter().map(|&vertex| (vertex - min) / size).collect();
        let voxels_under = |corners: [Vec3; 3]| {
            let (min, max) = bounds(&corners);
            ((max - min) / size * resolution as f32 + 1.0).element_product() as u64
        };
        let voxels: u64 = self.corners().map(voxels_under).sum();
        if voxels > limits::DECOMPOSITION_VOXELS {
            let rule = "at most 8388608 (lower the resolution)";
            return Err(Error::invalid("the number of voxels under the triangles", rule, voxels));
        }
        let parameters = VHACDParameters { resolution, concavity, ..Default::default() };
        let rough = VHACD::decompose(&parameters, &points, self.triangles(), true);
        let mut shapes = Vec::new();
        let pieces = rough.compute_primitive_intersections(&points, self.triangles());
        for piece in Solid::new(rough.voxel_parts()).refine(pieces) {
            let piece: Vec<Vec3> = piece.into_iter().map(|point| point * size + min).collect();
            shapes.extend(hull_shape(&piece)?);
        }
        Ok(shapes)
    }
}

fn no_area() -> Error {
    Error::invalid("the mesh's area", "positive", 0)
}

/// `None` if the points lie along one line.
fn hull_shape(points: &[Vec3]) -> Result<Option<Shape<Dim3>>> {
    let points = match Extent::of(points) {
        Extent::Line => return Ok(None),
        Extent::Flat { padding } => points.iter().flat_map(|&point| [point - padding, point + padding]).collect(),
        Extent::Solid => points.to_vec(),
    };
    // A shape keeps the points that it is given, and most of a mesh's are inside its hull.
    let shape = Shape::convex(hull_corners(points));
    shape.validate().map(|()| Some(shape))
}

/// The corners of the hull, or the points themselves if they have none. A shape takes only so many points, so more
/// are first dealt out into batches, each of which keeps its own corners.
fn hull_corners(points: Vec<Vec3>) -> Vec<Vec3> {
    let batches = points.len().div_ceil(jostle::limits::CONVEX_VERTICES);
    let corners = (0..batches).flat_map(|first| {
        let batch: Vec<_> = points[first..].iter().copied().step_by(batches).collect();
        let shape = Shape::<Dim3>::convex(batch.iter().copied());
        shape.convex_parts().next().map_or(batch, <[Vec3]>::to_vec)
    });
    let corners: Vec<_> = corners.collect();
    if batches > 1 && corners.len() < points.len() { hull_corners(corners) } else { corners }
}

/// The surface of the convex hull, facing outward.
pub(crate) fn hull_mesh(points: &[Vec3]) -> Option<Mesh> {
    let (vertices, triangles) = try_convex_hull(points).ok()?;
    Mesh::new(vertices, triangles).ok()
}

/// How many dimensions a set of points spreads in, by more than rounding could explain.
enum Extent {
    Line,
    /// `padding` is across the plane, and half as long as a sheet is thick.
    Flat {
        padding: Vec3,
    },
    Solid,
}

impl Extent {
    fn of(points: &[Vec3]) -> Self {
        let Some(first) = points.first() else { return Self::Line };
        let farthest = |distance: &dyn Fn(DVec3) -> f64| {
            let points = points.iter().map(|point| point.as_dvec3());
            points.max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
        };
        let a = farthest(&|point| point.distance_squared(first.as_dvec3()));
        let b = farthest(&|point| point.distance_squared(a));
        let c = farthest(&|point| (point - a).cross(b - a).length_squared());
        let (across, length) = ((b - a).cross(c - a), a.distance(b));
        let noise = length * 1e-5 + a.abs().max(b.abs()).max_element() * f64::from(2.0 * f32::EPSILON) + 1e-8;
        if across.length() <= length * noise {
            return Self::Line;
        }
        let normal = across.normalize();
        if (farthest(&|point| (point - a).dot(normal).abs()) - a).dot(normal).abs() > noise {
            return Self::Solid;
        }
        Self::Flat { padding: (normal * (length * SHEET / 2.0).max(2.0 * noise)).as_vec3() }
    }
}
