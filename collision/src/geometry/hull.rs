//! The corners of a convex shape, laid out so that four are searched at a time.

use std::hint::select_unpredictable;

use glam::{DVec2, DVec3, Vec2};
use wide::f32x4;

use super::eights::{eight, sole_greatest};
use super::lanes::largest;
use super::{Between, Separation, TOUCHING};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, Placement, Vector, VectorOps, prefetch};

/// The coordinates of some corners, by axis: 8 in 2D and 16 in 3D, which is all that most hulls have. In 2D the rest of
/// each row is for the edges: the two components of their outward normals, and how far the shape reaches along those.
#[derive(Debug)]
#[repr(align(16))]
pub(super) struct Block([[f32; 16]; 3]);

impl Block {
    const fn groups<D: Dim>() -> usize {
        if D::N == 2 { 2 } else { 4 }
    }

    #[inline(always)]
    pub fn group(&self, axis: usize, group: usize) -> f32x4 {
        f32x4::from_array(self.0[axis].as_chunks().0[group])
    }

    /// Each corner's dot product with a direction, and the greatest of them.
    #[inline(always)]
    fn heights<D: Dim>(&self, direction: D::Vector) -> ([f32x4; 4], f32) {
        let (mut heights, mut most) = ([f32x4::ZERO; 4], f32x4::ZERO);
        for (group, height) in heights.iter_mut().enumerate().take(Self::groups::<D>()) {
            let along = |axis: usize| self.group(axis, group) * direction[axis];
            *height = (1..D::N).fold(along(0), |sum, axis| sum + along(axis));
            most = if group == 0 { *height } else { most.fast_max(*height) };
        }
        (heights, largest(most))
    }

    /// Fills in a polygon's edges. One with no length reaches so far that no point is beyond it.
    fn with_edges(mut self) -> Self {
        let [x, y, reaches] = &mut self.0;
        for edge in 0..8 {
            let [start, end] = [edge, (edge + 1) % 8].map(|corner| DVec2::new(x[corner].into(), y[corner].into()));
            let normal = (start - end).perp().normalize_or_zero();
            (x[8 + edge], y[8 + edge]) = (normal.x as f32, normal.y as f32);
            reaches[8 + edge] = if start == end { f32::MAX } else { normal.dot(start) as f32 };
        }
        self
    }

    /// As [`Hull::edge_facing`], with nothing more to fetch from the heap.
    #[inline(always)]
    fn edge_facing(&self, point: Vec2, size: f32) -> Option<[Vec2; 2]> {
        let of_edges = |row: usize, half: usize| self.group(row, 2 + half);
        let heights = eight(|half| of_edges(0, half) * point.x + of_edges(1, half) * point.y - of_edges(2, half));
        let edge = sole_greatest(heights, ROUNDING * (size + point.max_abs()))?;
        let corner = |index: usize| Vec2::new(self.0[0][index % 8], self.0[1][index % 8]);
        Some([corner(edge), corner(edge + 1)])
    }
}

/// The most corners of a 3D hull that keeps its faces. Finding them costs the square of this.
const MOST_CORNERS_WITH_FACES: usize = 128;
/// The least thickness of one, as a share of its size.
const THINNEST: f64 = 1e-3;

/// An outward unit normal, and how far the shape reaches along it.
pub(super) type Face = (DVec3, f64);

#[derive(Debug)]
pub(crate) struct Hull<D: Dim> {
    /// Anticlockwise, in 2D.
    pub corners: Vec<D::Vector>,
    /// Among or near the corners, so that a hull far from its own origin keeps its precision.
    pub(super) anchor: D::Vector,
    /// No corner is farther than this from the anchor.
    size: f32,
    /// The corners less the anchor, exactly. The first is repeated to fill the last block.
    first: Block,
    rest: Box<[Block]>,
    /// For rays. A large or a very thin hull in 3D has none.
    pub(super) faces: Box<[Face]>,
}

impl<D: Dim> Hull<D> {
    /// In 3D, the triangles are those of its surface.
    pub fn new(corners: Vec<D::Vector>, triangles: &[[u32; 3]]) -> Self {
        // Subtracting the centre can round only where the corners are near zero already (Sterbenz).
        let center = Aabb::<D>::of(corners.iter().copied()).center();
        let is_exact = |i: usize| {
            corners.iter().all(|&corner| (corner - center).widen()[i] == (corner.widen() - center.widen())[i])
        };
        let (anchor, lanes) =
            (D::Vector::from_fn(|i| if is_exact(i) { center[i] } else { 0.0 }), 4 * Block::groups::<D>());
        let block = |block: usize| {
            let corner = |lane: usize| (*corners.get(block * lanes + lane).unwrap_or(&corners[0]) - anchor).widen();
            Block(
                [0, 1, 2]
                    .map(|axis| std::array::from_fn(|lane| if lane < lanes { corner(lane)[axis] as f32 } else { 0.0 })),
            )
        };
        let faces = faces_of::<D>(&corners, triangles);
        let (first, rest) = (block(0), (1..corners.len().div_ceil(lanes)).map(block).collect());
        let size = Aabb::<D>::of(corners.iter().copied()).moved(-anchor).reach();
        Self { anchor, size, faces, first: if D::N == 2 { first.with_edges() } else { first }, rest, corners }
    }

    /// Asks for what a test reads.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.first.0.iter().for_each(|row| prefetch(&row[0]));
        prefetch(&self.anchor[0]);
        // A list has no field to point at, so it is read.
        std::hint::black_box(self.rest.len() ^ self.corners.len());
    }

    #[inline(always)]
    pub(super) fn only_block(&self) -> Option<&Block> {
        self.rest.is_empty().then_some(&self.first)
    }

    /// The block with the corner that lies farthest in a direction.
    #[inline(always)]
    fn block_toward(&self, direction: D::Vector) -> &Block {
        self.only_block().unwrap_or_else(|| self.best_of_many(direction))
    }

    #[inline(never)]
    fn best_of_many(&self, direction: D::Vector) -> &Block {
        let mut best = (&self.first, self.first.heights::<D>(direction).1);
        for block in &self.rest {
            let height = block.heights::<D>(direction).1;
            if height > best.1 {
                best = (block, height);
            }
        }
        best.0
    }

    /// How far it reaches from its anchor in a direction, times that direction's length.
    #[inline(always)]
    fn extent(&self, direction: D::Vector) -> f32 {
        self.block_toward(direction).heights::<D>(direction).1
    }

    /// In 2D, its separation from a point. `None` for a tie, or in a frame that stretches it.
    #[inline(never)]
    pub(super) fn to_point(&self, frame: &Placement<D>, point: DVec3) -> Option<Between> {
        let [x, y, _] = frame.wide_axes().map(DVec3::truncate);
        (y == x.perp() || y == -x.perp()).then_some(())?;
        let (arm, scale) = ((point - frame.center.widen()).truncate(), x.length());
        let local = DVec2::new(x.dot(arm), y.dot(arm)) * x.length_squared().recip();
        let [start, end] = match self.only_block() {
            Some(block) => {
                let anchor = self.anchor.widen().truncate();
                block.edge_facing((local - anchor).as_vec2(), self.size)?.map(|corner| corner.as_dvec2() + anchor)
            }
            None => self.edge_facing(local)?,
        };
        let (line, from_start) = (end - start, local - start);
        let (before, past) = (from_start.dot(line) < 0.0, (local - end).dot(line) > 0.0);
        let is_corner = (before | past) & (from_start.perp_dot(line) > 0.0);
        let from_corner = select_unpredictable(before, from_start, local - end);
        let outward = select_unpredictable(is_corner, from_corner, -line.perp()).normalize();
        let (gap, normal) = (outward.dot(from_corner) * scale, (x * outward.x + y * outward.y) * scale.recip());
        Some(Between { gap, normal: normal.extend(0.0), on_a: point - normal.extend(0.0) * gap })
    }

    /// The ends of the edge that a point is farthest beyond, which has the nearest point. `None` for a tie.
    fn edge_facing(&self, point: DVec2) -> Option<[DVec2; 2]> {
        let (mut face, mut highest, mut second, count) = (0, f64::MIN, f64::MIN, self.corners.len());
        for (index, (normal, reach)) in self.faces.iter().enumerate() {
            let height = normal.truncate().dot(point) - reach;
            let is_higher = height > highest;
            let lower = select_unpredictable(is_higher, highest, height);
            second = select_unpredictable(lower > second, lower, second);
            (face, highest) =
                (select_unpredictable(is_higher, index, face), select_unpredictable(is_higher, height, highest));
        }
        let is_clear = highest - second > f64::from(ROUNDING) * point.abs().max_element() + TOUCHING;
        let ends =
            || [face, if face + 1 == count { 0 } else { face + 1 }].map(|at| self.corners[at].widen().truncate());
        (is_clear && self.faces.len() == count).then(ends)
    }

    /// From the anchor to the corner that lies farthest in a direction.
    #[inline(always)]
    pub(super) fn farthest(&self, direction: D::Vector) -> D::Vector {
        let block = self.block_toward(direction);
        let (heights, most) = block.heights::<D>(direction);
        let bits = |group: usize| heights[group].simd_eq(f32x4::splat(most)).to_bitmask() << (4 * group);
        let lane =
            (0..Block::groups::<D>()).fold(1 << 16, |all, group| all | bits(group)).trailing_zeros() as usize % 16;
        D::Vector::from_fn(|axis| block.0[axis][lane])
    }
}

fn faces_of<D: Dim>(corners: &[D::Vector], triangles: &[[u32; 3]]) -> Box<[Face]> {
    let corner = |index: usize| corners[index % corners.len()].widen();
    let of_edge = |index: usize| {
        let normal = (corner(index + 1) - corner(index)).cross(DVec3::Z).try_normalize()?;
        Some((normal, normal.dot(corner(index))))
    };
    // A sliver's normal may be a little out, so each face is set where it cuts no corner off.
    let of_triangle = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| corner(index as usize));
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some((normal, corners.iter().map(|corner| normal.dot(corner.widen())).fold(f64::MIN, f64::max)))
    };
    // The planes of a hull that is almost flat meet at such small angles that they do not say where it ends.
    let least = THINNEST * f64::from(Aabb::<D>::of(corners.iter().copied()).size().largest());
    let is_thick = |&(normal, reach): &Face| corners.iter().any(|corner| reach - normal.dot(corner.widen()) > least);
    match D::N {
        2 => (0..corners.len()).filter_map(of_edge).collect(),
        _ if corners.len() <= MOST_CORNERS_WITH_FACES => {
            let faces: Box<[Face]> = triangles.iter().filter_map(of_triangle).collect();
            if faces.iter().all(is_thick) { faces } else { Box::default() }
        }
        _ => Box::default(),
    }
}

/// The gap between two hulls along the line through their anchors, less its rounding. It settles most of the pairs
/// that a broad phase finds.
#[inline(always)]
pub(super) fn along_anchors<D: Dim>(
    a: (&Placement<D>, &Hull<D>),
    shift: D::Vector,
    b: (&Placement<D>, &Hull<D>),
) -> Separation<D> {
    let (of_a, of_b) = (a.0.vector(a.1.anchor) + shift, b.0.vector(b.1.anchor));
    let offset = b.0.center - a.0.center + (of_b - of_a);
    let distance = offset.length();
    let normal = offset * (distance + f32::MIN_POSITIVE).recip();
    let reach_a = a.1.extent(D::Vector::from_fn(|axis| a.0.axis(axis).dot(normal)));
    let reach_b = b.1.extent(D::Vector::from_fn(|axis| -b.0.axis(axis).dot(normal)));
    let error = ROUNDING * (distance + (shift.abs() + of_a.abs() + of_b.abs()).largest());
    let gap = distance - reach_a - reach_b - error;
    Separation { gap, normal, point: b.0.center + of_b - normal * reach_b }
}
