//! A tree of boxes that is built once and tests four children at a time.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use wide::f32x4;

use crate::base::{Aabb, Dim, Vector, VectorOps};
use crate::geometry::Ray;

const LEAF: u32 = 1 << 31;
/// Each level leaves at most three children waiting, and 2^31 leaves make 16 levels.
const STACK: usize = 64;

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
        // Most of the way down, just one child overlaps.
        while lanes.is_power_of_two() {
            let child = node.children[lanes.trailing_zeros() as usize & 3];
            if child & LEAF != 0 {
                return visit(child & !LEAF);
            }
            node = &self.nodes[child as usize];
            lanes = node.overlapping(region);
        }
        if lanes == 0 {
            return ControlFlow::Continue(());
        }
        let (mut stack, mut waiting) = ([0u32; STACK], 0);
        loop {
            for (lane, &child) in node.children.iter().enumerate() {
                stack[waiting % STACK] = child;
                waiting += (lanes >> lane & 1) as usize;
            }
            loop {
                let Some(top) = waiting.checked_sub(1) else { return ControlFlow::Continue(()) };
                waiting = top;
                let child = stack[top % STACK];
                if child & LEAF == 0 {
                    node = &self.nodes[child as usize];
                    break;
                }
                visit(child & !LEAF)?;
            }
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

    /// The same as `try_each`, with each leaf's box.
    #[inline]
    pub fn try_each_box(
        &self,
        region: &Aabb<D>,
        mut visit: impl FnMut(u32, Aabb<D>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // An entry is a node's index and one of its lanes.
        let (mut stack, mut waiting, mut index) = ([0u32; STACK], 0, 0);
        while let Some(node) = self.nodes.get(index) {
            let lanes = node.overlapping(region);
            for lane in 0..4 {
                stack[waiting % STACK] = (index * 4 + lane) as u32;
                waiting += (lanes >> lane & 1) as usize;
            }
            index = loop {
                let Some(top) = waiting.checked_sub(1) else { return ControlFlow::Continue(()) };
                waiting = top;
                let (node, lane) = (&self.nodes[stack[top % STACK] as usize / 4], stack[top % STACK] as usize % 4);
                if node.children[lane] & LEAF == 0 {
                    break node.children[lane] as usize;
                }
                let side = |lanes: &D::Lanes| D::Vector::from_fn(|axis| lanes.as_ref()[axis][lane]);
                visit(node.children[lane] & !LEAF, Aabb { min: side(&node.min), max: side(&node.max) })?;
            };
        }
        ControlFlow::Continue(())
    }

    /// Visits the leaves that a ray may meet within `reach`, roughly nearest first. `visit` gives the new reach.
    #[inline]
    pub fn along(&self, ray: &Ray<D>, reach: f32, visit: impl FnMut(u32) -> f32) {
        // A huge number stands in for infinity, which would give NaN on a box's face.
        let inverse = D::Vector::from_fn(|i| (1.0 / ray.direction[i]).clamp(-1e30, 1e30));
        let pad = ray.from.max_abs() * 1e-6 + 1e-9;
        let (low, high) = (ray.from + D::Vector::splat(pad), ray.from - D::Vector::splat(pad));
        let forward: [bool; 3] = std::array::from_fn(|i| i >= D::N || inverse[i] >= 0.0);
        let near = D::Vector::from_fn(|i| if forward[i] { low[i] } else { high[i] });
        let far = D::Vector::from_fn(|i| if forward[i] { high[i] } else { low[i] });
        let distances = |node: &Node<D>| {
            let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(f32::MAX));
            for axis in 0..D::N {
                let sides = [&node.min.as_ref()[axis], &node.max.as_ref()[axis]];
                let [first, last] =
                    [!forward[axis], forward[axis]].map(|side| f32x4::from_array(*sides[usize::from(side)]));
                enter = enter.fast_max((first - f32x4::splat(near[axis])) * f32x4::splat(inverse[axis]));
                leave = leave.fast_min((last - f32x4::splat(far[axis])) * f32x4::splat(inverse[axis]));
            }
            let enter = enter * f32x4::splat(1.0 - 4e-6);
            (enter, enter.simd_le(leave))
        };
        self.nearest_first(distances, reach, visit);
    }

    /// Visits the leaves within `reach` of a point, roughly nearest first. `visit` gives the new reach.
    pub fn around(&self, point: D::Vector, reach: f32, visit: impl FnMut(u32) -> f32) {
        let pad = f32x4::splat(point.max_abs() * 1e-6);
        let distances = |node: &Node<D>| {
            let squared = (0..D::N).fold(f32x4::ZERO, |sum, axis| {
                let ((min, max), at) = (node.sides(axis), f32x4::splat(point[axis]));
                let apart = (min - at).fast_max(at - max).fast_max(f32x4::ZERO);
                sum + apart * apart
            });
            let (min, max) = node.sides(0);
            ((squared.sqrt() * f32x4::splat(1.0 - 4e-6) - pad).fast_max(f32x4::ZERO), min.simd_le(max))
        };
        self.nearest_first(distances, reach, visit);
    }

    #[inline]
    fn nearest_first(
        &self,
        distances: impl Fn(&Node<D>) -> (f32x4, f32x4),
        mut reach: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        // An entry is a distance's bits over a child, so entries sort as numbers, with no branches.
        let (mut stack, mut waiting) = ([0u64; STACK], 0);
        let Some(mut node) = self.nodes.first() else { return };
        loop {
            let (distances, met) = distances(node);
            let met = met & distances.simd_le(f32x4::splat(reach));
            let bits = (distances.abs() | !met).to_array().map(f32::to_bits);
            let mut entries: [u64; 4] =
                std::array::from_fn(|lane| u64::from(bits[lane]) << 32 | u64::from(node.children[lane]));
            for [a, b] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
                let (first, second) = (entries[a], entries[b]);
                entries[a] = select_unpredictable(first < second, first, second);
                entries[b] = select_unpredictable(first < second, second, first);
            }
            for entry in entries[1..].iter().rev() {
                stack[waiting % STACK] = *entry;
                waiting += usize::from(entry >> 63 == 0);
            }
            let mut next = entries[0];
            node = loop {
                // A child that was missed has NaN for its distance.
                let (is_in_reach, child) = (f32::from_bits((next >> 32) as u32) <= reach, next as u32);
                if is_in_reach & (child & LEAF == 0) {
                    break &self.nodes[child as usize];
                } else if is_in_reach {
                    reach = visit(child & !LEAF);
                }
                let Some(top) = waiting.checked_sub(1) else { return };
                (next, waiting) = (stack[top % STACK], top);
            };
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
