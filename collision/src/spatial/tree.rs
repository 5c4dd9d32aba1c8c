//! A tree of boxes that is built once and tests four children at a time.

use std::ops::ControlFlow;

use wide::f32x4;

use crate::Dim;
use crate::geometry::Ray;
use crate::math::{Aabb, Vector, VectorOps};

const LEAF: u32 = 1 << 31;
/// Each level leaves at most three children waiting, and 2^31 leaves make 16 levels.
const STACK: usize = 52;

#[derive(Clone, Copy, Debug)]
struct Node<D: Dim> {
    min: D::Lanes,
    max: D::Lanes,
    /// A node's index, or `LEAF` with the user's number. An unused lane has an empty box.
    children: [u32; 4],
}

impl<D: Dim> Node<D> {
    #[inline(always)]
    fn sides(&self, axis: usize) -> (f32x4, f32x4) {
        (f32x4::from_array(self.min.as_ref()[axis]), f32x4::from_array(self.max.as_ref()[axis]))
    }

    #[inline(always)]
    fn overlapping(&self, region: &Aabb<D>) -> u32 {
        let on_axis = |axis: usize| {
            let (min, max) = self.sides(axis);
            min.simd_le(f32x4::splat(region.max[axis])) & max.simd_ge(f32x4::splat(region.min[axis]))
        };
        (1..D::N).fold(on_axis(0), |all, axis| all & on_axis(axis)).to_bitmask()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree<D: Dim> {
    nodes: Vec<Node<D>>,
}

impl<D: Dim> Tree<D> {
    pub fn new(leaves: &mut [(Aabb<D>, u32)]) -> Self {
        let mut tree = Self::default();
        tree.rebuild(leaves);
        tree
    }

    pub fn rebuild(&mut self, leaves: &mut [(Aabb<D>, u32)]) {
        self.nodes.clear();
        if !leaves.is_empty() {
            self.nodes.reserve_exact(leaves.len() / 3 + 16);
            self.add_node(leaves);
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Every child but the last is a full tree, so nearly every lane is used.
    fn add_node(&mut self, leaves: &mut [(Aabb<D>, u32)]) -> Aabb<D> {
        let index = self.nodes.len();
        let mut node = Node { min: D::Lanes::default(), max: D::Lanes::default(), children: [0; 4] };
        self.nodes.push(node);
        let share = std::iter::successors(Some(1), |share| Some(share * 4)).find(|share| share * 4 >= leaves.len());
        let share = share.unwrap_or(1);
        if share > 1 {
            let (low, high) = split(leaves, 2 * share);
            split(low, share);
            split(high, share);
        }
        let mut groups = leaves.chunks_mut(share);
        let mut all = Aabb::empty();
        for lane in 0..4 {
            let (child, bounds) = match groups.next() {
                None => (0, Aabb::empty()),
                Some([(bounds, number)]) => (LEAF | *number, *bounds),
                Some(group) => (self.nodes.len() as u32, self.add_node(group)),
            };
            node.children[lane] = child;
            for axis in 0..D::N {
                node.min.as_mut()[axis][lane] = bounds.min[axis];
                node.max.as_mut()[axis][lane] = bounds.max[axis];
            }
            all = all.union(bounds);
        }
        self.nodes[index] = node;
        all
    }

    /// Visits the leaves that overlap a region, until told to stop.
    #[inline]
    pub fn try_each(&self, region: &Aabb<D>, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        let Some(mut node) = self.nodes.first() else { return ControlFlow::Continue(()) };
        let mut lanes = node.overlapping(region);
        if lanes == 0 {
            return ControlFlow::Continue(());
        }
        let (mut stack, mut waiting) = ([0u32; STACK], 0);
        loop {
            while lanes != 0 {
                let child = node.children[lanes.trailing_zeros() as usize & 3];
                lanes &= lanes - 1;
                if child & LEAF != 0 {
                    visit(child & !LEAF)?;
                } else if child != 0 {
                    stack[waiting] = child;
                    waiting += 1;
                }
            }
            if waiting == 0 {
                return ControlFlow::Continue(());
            }
            waiting -= 1;
            node = &self.nodes[stack[waiting] as usize];
            lanes = node.overlapping(region);
        }
    }

    #[inline]
    pub fn each(&self, region: &Aabb<D>, mut visit: impl FnMut(u32)) {
        let _ = self.try_each(region, |leaf| {
            visit(leaf);
            ControlFlow::Continue(())
        });
    }

    #[inline]
    pub fn any(&self, region: &Aabb<D>, test: impl Fn(u32) -> bool) -> bool {
        self.try_each(region, |leaf| if test(leaf) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            .is_break()
    }

    /// Visits the leaves that a ray may meet within `reach`, roughly nearest first. `visit` gives the new reach.
    #[inline]
    pub fn along(&self, ray: &Ray<D>, reach: f32, visit: impl FnMut(u32) -> f32) {
        // A huge number stands in for infinity, which would give NaN on a box's face.
        let inverse = D::Vector::from_fn(|i| (1.0 / ray.direction[i]).clamp(-1e30, 1e30));
        let pad = ray.from.magnitude() * 1e-6 + 1e-9;
        let (low, high) = (ray.from + D::Vector::splat(pad), ray.from - D::Vector::splat(pad));
        let distances = |node: &Node<D>| {
            let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(f32::MAX));
            for axis in 0..D::N {
                let (min, max) = node.sides(axis);
                let first = (min - f32x4::splat(low[axis])) * f32x4::splat(inverse[axis]);
                let second = (max - f32x4::splat(high[axis])) * f32x4::splat(inverse[axis]);
                enter = enter.fast_max(first.fast_min(second));
                leave = leave.fast_min(first.fast_max(second));
            }
            let enter = enter * f32x4::splat(1.0 - 4e-6);
            (enter, enter.simd_le(leave).to_bitmask())
        };
        self.nearest_first(distances, reach, visit);
    }

    /// Visits the leaves within `reach` of a point, roughly nearest first. `visit` gives the new reach.
    pub fn around(&self, point: D::Vector, reach: f32, visit: impl FnMut(u32) -> f32) {
        let pad = f32x4::splat(point.magnitude() * 1e-6);
        let distances = |node: &Node<D>| {
            let squared = (0..D::N).fold(f32x4::ZERO, |sum, axis| {
                let ((min, max), at) = (node.sides(axis), f32x4::splat(point[axis]));
                let apart = (min - at).fast_max(at - max).fast_max(f32x4::ZERO);
                sum + apart * apart
            });
            (squared.sqrt() * f32x4::splat(1.0 - 4e-6) - pad, 0b1111)
        };
        self.nearest_first(distances, reach, visit);
    }

    #[inline]
    fn nearest_first(
        &self,
        distances: impl Fn(&Node<D>) -> (f32x4, u32),
        mut reach: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        let (mut stack, mut waiting) = ([(0.0f32, 0u32); STACK], usize::from(!self.is_empty()));
        while waiting > 0 {
            waiting -= 1;
            let (distance, child) = stack[waiting];
            if distance > reach {
                continue;
            }
            if child & LEAF != 0 {
                reach = visit(child & !LEAF);
                continue;
            }
            let node = &self.nodes[child as usize];
            let (distances, mut lanes) = distances(node);
            lanes &= distances.simd_le(f32x4::splat(reach)).to_bitmask();
            let (first, distances) = (waiting, distances.to_array());
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize & 3;
                lanes &= lanes - 1;
                if node.children[lane] == 0 {
                    continue;
                }
                let mut place = waiting;
                while place > first && stack[place - 1].0 < distances[lane] {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = (distances[lane], node.children[lane]);
                waiting += 1;
            }
        }
    }
}

type Leaves<'a, D> = &'a mut [(Aabb<D>, u32)];

/// Parts the `count` lowest leaves from the rest, along the axis on which their centres spread most.
fn split<D: Dim>(leaves: Leaves<D>, count: usize) -> (Leaves<D>, Leaves<D>) {
    if count < leaves.len() {
        let axis = Aabb::<D>::of(leaves.iter().map(|(bounds, _)| bounds.min + bounds.max)).size().largest_axis();
        let center = |bounds: &Aabb<D>| bounds.min[axis] + bounds.max[axis];
        leaves.select_nth_unstable_by(count, |a, b| center(&a.0).total_cmp(&center(&b.0)));
    }
    leaves.split_at_mut(count.min(leaves.len()))
}
