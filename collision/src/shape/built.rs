//! Shapes that are made from points, and the convex parts that they are split into.

use glam::DVec3;
use smallvec::SmallVec;

use super::heightfield::Heightfield;
use crate::base::{Aabb, Dim, Error, Result, VectorOps, check, limits};
use crate::geometry::{Hull, Simplices, ones};
use crate::spatial::Tree;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Convex,
    Polygon,
    Polyline,
    Mesh,
}

pub(super) struct Built<D: Dim> {
    pub form: Form,
    pub points: Vec<D::Vector>,
    pub triangles: Vec<[u32; 3]>,
    /// A heightfield is a mesh that has this in place of points, triangles and packs.
    pub field: Option<Box<Heightfield>>,
    pub parts: Result<Parts<D>>,
}

pub(super) struct Parts<D: Dim> {
    /// The parts of a convex shape or a polygon.
    pub hulls: SmallVec<[Hull<D>; 1]>,
    /// A convex shape's edges, between the corners of its one hull.
    pub edges: Vec<[u32; 2]>,
    /// The parts of a polyline or mesh.
    pub packs: Vec<Pack<D>>,
    /// Its leaves number the hulls or the packs. It is empty for one hull.
    pub tree: Tree<D>,
    pub bounds: Aabb<D>,
}

/// Up to four segments or triangles that lie together.
pub(super) struct Pack<D: Dim> {
    pub simplices: Simplices<D>,
    /// The user's numbers for them.
    pub indices: [u32; 4],
    /// A bit for each lane that is used.
    used: u32,
}

impl<D: Dim> Pack<D> {
    /// The used lanes among some bits.
    #[inline(always)]
    pub fn lanes(&self, bits: u32) -> impl Iterator<Item = usize> + use<D> {
        ones((bits & self.used).into()).map(|lane| lane % 4)
    }
}

impl<D: Dim> PartialEq for Built<D> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.form == other.form
                && self.points == other.points
                && self.triangles == other.triangles
                && self.field() == other.field())
    }
}

impl<D: Dim> Built<D> {
    pub fn new(form: Form, points: Vec<D::Vector>, triangles: Vec<[u32; 3]>) -> Self {
        let mut built =
            Self { form, points, triangles, field: None, parts: Err(Error::Stale { what: "shape", id: 0 }) };
        built.parts = built.check().and_then(|()| built.split());
        built
    }

    pub fn of_field(mut field: Heightfield) -> Self {
        let parts = field.prepare().map(|bounds| {
            let (hulls, edges, packs, tree) = Default::default();
            Parts { hulls, edges, packs, tree, bounds }
        });
        Self { form: Form::Mesh, points: Vec::new(), triangles: Vec::new(), field: Some(Box::new(field)), parts }
    }

    /// It is never there in 2D, which this tells the compiler.
    #[inline(always)]
    pub fn field(&self) -> Option<&Heightfield> {
        self.field.as_deref().filter(|_| D::N == 3)
    }

    /// A segment or triangle of a polyline, mesh or heightfield.
    #[inline]
    pub fn simplex(&self, index: u32) -> [D::Vector; 3] {
        if let Some(field) = self.field() {
            return field.corners(index).unwrap_or_default().map(|sample| field.vertex::<D>(sample));
        }
        let corners =
            if self.form == Form::Mesh { self.triangles[index as usize] } else { [index, index + 1, index + 1] };
        corners.map(|corner| self.points[corner as usize])
    }

    fn check(&self) -> Result<()> {
        let (what, limit) = match self.form {
            Form::Convex => ("the number of a hull's points", limits::CONVEX_VERTICES),
            Form::Polygon => ("the number of a polygon's corners", limits::POLYGON_VERTICES),
            Form::Polyline | Form::Mesh => ("the number of vertices", limits::MESH_VERTICES),
        };
        check::count(what, self.points.len() as u64, limit as u64)?;
        check::count("the number of triangles", self.triangles.len() as u64, limits::MESH_VERTICES as u64)?;
        self.points.iter().try_for_each(|&point| check::point("a shape's point", point).map(drop))?;
        match self.triangles.iter().flatten().find(|&&corner| corner as usize >= self.points.len()) {
            Some(corner) => Err(Error::invalid("a triangle's index", "below the number of vertices", corner)),
            None => Ok(()),
        }
    }

    fn split(&self) -> Result<Parts<D>> {
        let refuse = |what, rule| Error::invalid(what, rule, format_args!("{} points that are not", self.points.len()));
        let (mut hulls, mut edges) = (SmallVec::<[Hull<D>; 1]>::new(), Vec::new());
        match self.form {
            Form::Convex => {
                let hull = has_inside::<D>(&self.points).then(|| D::hull_and_triangles(&self.points)).flatten();
                let ((corners, sides), triangles) =
                    hull.ok_or_else(|| refuse("a hull's points", "spread along every axis"))?;
                hulls.push(Hull::new(corners, &triangles));
                edges = sides;
            }
            Form::Polygon => {
                let parts = has_inside::<D>(&self.points).then(|| D::split_polygon(&self.points)).flatten();
                let parts =
                    parts.ok_or_else(|| refuse("a polygon", "an outline with an area that never crosses itself"))?;
                parts.into_iter().for_each(|corners| hulls.push(Hull::new(corners, &[])));
            }
            Form::Polyline | Form::Mesh => {}
        }
        let mut leaves: Vec<_> = match self.form {
            Form::Convex | Form::Polygon => {
                hulls.iter().map(|hull| Aabb::of(hull.corners.iter().copied())).zip(0..).collect()
            }
            Form::Polyline => self.leaves(self.points.len().saturating_sub(1), |[a, b, _]| a != b),
            Form::Mesh => self.leaves(self.triangles.len(), |[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO),
        };
        if leaves.is_empty() {
            return Err(refuse("a polyline or mesh", "at least one segment with a length or triangle with an area"));
        }
        let (bounds, mut packs) =
            (leaves.iter().fold(Aabb::empty(), |all, (bounds, _)| all.union(*bounds)), Vec::new());
        let tree = match hulls.len() {
            0 => Tree::packed(&mut leaves, &mut |group| {
                let indices = std::array::from_fn(|lane| group[lane % group.len()].1);
                let simplices = Simplices::new(indices.map(|index| self.simplex(index)));
                packs.push(Pack { simplices, indices, used: (1 << group.len()) - 1 });
                packs.len() as u32 - 1
            }),
            1 => Tree::default(),
            _ => Tree::new(&mut leaves),
        };
        packs.shrink_to_fit();
        Ok(Parts { hulls, edges, packs, tree, bounds })
    }

    fn leaves(&self, count: usize, has_size: fn([DVec3; 3]) -> bool) -> Vec<(Aabb<D>, u32)> {
        (0..count as u32)
            .filter(|&index| has_size(self.simplex(index).map(VectorOps::widen)))
            .map(|index| (Aabb::of(self.simplex(index)), index))
            .collect()
    }
}

/// Whether the points spread in every direction by more than rounding would.
fn has_inside<D: Dim>(points: &[D::Vector]) -> bool {
    let Some(first) = points.first().map(|point| point.widen()) else { return false };
    let least = f64::from(Aabb::<D>::of(points.iter().copied()).size().largest()) * 1e-6 + 1e-9;
    let mut spanned = [DVec3::ZERO; 3];
    (0..D::N).all(|axis| {
        let beyond = |point: &D::Vector| spanned.iter().fold(point.widen() - first, |rest, &u| rest - u * rest.dot(u));
        let farthest = points.iter().map(beyond).fold(DVec3::ZERO, |a, b| if b.length() > a.length() { b } else { a });
        spanned[axis] = farthest.normalize_or_zero();
        farthest.length() > least
    })
}
