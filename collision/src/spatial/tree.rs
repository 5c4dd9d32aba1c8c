//! A tree of boxes that is built once and tests four children at a time.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use wide::f32x4;

use super::split::{self, Leaves};
use crate::base::tolerance::ROUNDING;
use crate::base::{Aabb, Dim, VectorOps, min};
use crate::geometry::{Boxes, Ray, Slabs, ones};

pub(super) const LEAF: u32 = 1 << 31;
/// Each level leaves at most three children waiting, and no tree has more than 21 levels.
const STACK: usize = 64;
/// The levels that may be parted by area, which can be lopsided. Even parts then take 2^22 boxes in ten more.
const LEVELS_BY_AREA: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node<D: Dim> {
    pub boxes: Boxes<D>,
    /// A node's index, or `LEAF` with the user's number. An unused lane has an empty box.
    pub children: [u32; 4],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree<D: Dim> {
    pub(super) nodes: Vec<Node<D>>,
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

    /// Its leaf, if it was built from just one.
    #[inline(always)]
    pub fn only_leaf(&self) -> Option<u32> {
        let [Node { children: [leaf, 0, 0, 0], .. }] = self.nodes[..] else { return None };
        (leaf & LEAF != 0).then_some(leaf & !LEAF)
    }

    /// A tree that takes longer to build and is quicker to search, for at most 2^22 boxes. Each leaf is a group of up
    /// to four, which `pack` gives a number.
    pub fn packed(boxes: Leaves<D>, pack: &mut dyn FnMut(Leaves<D>) -> u32) -> Self {
        let mut tree = Self::default();
        tree.add_packed_node(boxes, 0, pack);
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Every child but the last is a full tree, so nearly every lane is used.
    #[inline(never)]
    fn add_node(&mut self, leaves: Leaves<D>) -> Aabb<D> {
        let index = self.nodes.len();
        self.nodes.push(Node::default());
        let share = std::iter::successors(Some(1), |share| Some(share * 4)).find(|share| share * 4 >= leaves.len());
        let share = share.unwrap_or(1);
        if share > 1 {
            let (low, high) = split::at_count(leaves, 2 * share);
            split::at_count(low, share);
            split::at_count(high, share);
        }
        let (mut children, mut boxes) = ([0; 4], [Aabb::empty(); 4]);
        for (lane, group) in leaves.chunks_mut(share).enumerate() {
            (children[lane], boxes[lane]) = match group {
                [(bounds, number)] => (LEAF | *number, *bounds),
                group => (self.nodes.len() as u32, self.add_node(group)),
            };
        }
        self.nodes[index] = Node { boxes: Boxes::new(boxes), children };
        boxes.into_iter().fold(Aabb::empty(), Aabb::union)
    }

    /// Parts the largest group until there are four, or all are small enough to pack.
    fn add_packed_node(&mut self, leaves: Leaves<D>, level: usize, pack: &mut dyn FnMut(Leaves<D>) -> u32) -> u32 {
        let (index, is_by_area) = (self.nodes.len(), level < LEVELS_BY_AREA);
        self.nodes.push(Node::default());
        let bounds_of = |group: &[(Aabb<D>, u32)]| group.iter().fold(Aabb::empty(), |all, leaf| all.union(leaf.0));
        let (mut boxes, mut groups): (_, [Leaves<D>; 4]) = ([Aabb::empty(); 4], Default::default());
        (boxes[0], groups[0]) = (bounds_of(leaves), leaves);
        for new in 1..4 {
            let size = |lane: usize| if is_by_area { split::area(&boxes[lane]) } else { groups[lane].len() as f32 };
            let largest = (0..new).filter(|&lane| groups[lane].len() > 4).max_by(|&a, &b| size(a).total_cmp(&size(b)));
            let Some(lane) = largest else { break };
            let (half, group) = (groups[lane].len() / 2, std::mem::take(&mut groups[lane]));
            (groups[lane], groups[new]) = if is_by_area { split::by_area(group) } else { split::at_count(group, half) };
            (boxes[lane], boxes[new]) = (bounds_of(groups[lane]), bounds_of(groups[new]));
        }
        let children = groups.map(|group| match group.len() {
            0 => 0,
            1..=4 => LEAF | pack(group),
            _ => self.add_packed_node(group, level + 1, pack),
        });
        self.nodes[index] = Node { boxes: Boxes::new(boxes), children };
        index as u32
    }

    /// Visits the leaves that overlap a region, each with its box, until told to stop.
    #[inline(always)]
    pub fn try_each_box(
        &self,
        region: &Aabb<D>,
        mut visit: impl FnMut(u32, Aabb<D>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(root) = self.nodes.first() else { return ControlFlow::Continue(()) };
        let (mut index, mut lanes) = (0, root.boxes.overlapping(region));
        // Most of the way down, just one child overlaps.
        while lanes.is_power_of_two() {
            let child = self.nodes[index as usize].children[lanes.trailing_zeros() as usize % 4];
            if child & LEAF != 0 {
                break;
            }
            (index, lanes) = (child, self.nodes[child as usize].boxes.overlapping(region));
        }
        if lanes == 0 {
            return ControlFlow::Continue(());
        }
        // An entry is a node's index times four, plus one of its lanes.
        let (mut stack, mut waiting) = ([0u32; STACK], 0);
        loop {
            for lane in 0..4 {
                stack[waiting % STACK] = index * 4 + lane;
                waiting += (lanes >> lane & 1) as usize;
            }
            index = loop {
                let Some(top) = waiting.checked_sub(1) else { return ControlFlow::Continue(()) };
                waiting = top;
                let (node, lane) = (&self.nodes[stack[top % STACK] as usize / 4], stack[top % STACK] as usize % 4);
                if node.children[lane] & LEAF == 0 {
                    break node.children[lane];
                }
                visit(node.children[lane] & !LEAF, node.boxes.get(lane))?;
            };
            lanes = self.nodes[index as usize].boxes.overlapping(region);
        }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn try_each(&self, region: &Aabb<D>, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        self.try_each_box(
            region,
            #[inline(always)]
            |leaf, _| visit(leaf),
        )
    }

    #[inline]
    pub fn each(&self, region: &Aabb<D>, mut visit: impl FnMut(u32)) {
        let visit = |leaf| {
            visit(leaf);
            ControlFlow::Continue(())
        };
        // In WebAssembly one copy of the search serves every caller, since each would add to the download.
        #[cfg(target_family = "wasm")]
        let visit: &mut dyn FnMut(u32) -> ControlFlow<()> = &mut { visit };
        let _ = self.try_each(region, visit);
    }

    #[inline]
    pub fn any(&self, region: &Aabb<D>, test: impl Fn(u32) -> bool) -> bool {
        self.try_each(region, |leaf| if test(leaf) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            .is_break()
    }

    /// Visits the leaves that a ray may meet within `reach`, roughly nearest first. `visit` gives the new reach.
    #[inline]
    pub fn along(&self, ray: &Ray<D>, reach: f32, visit: impl FnMut(u32) -> f32) {
        let slabs = Slabs::new(&Aabb::point(ray.from).grown(ray.from.max_abs() * ROUNDING + 1e-9), ray.direction);
        self.nearest_first(|boxes| slabs.entries(boxes), reach, visit);
    }

    /// A little less than the time at which a moving box first enters a leaf that `counts`, or else `latest`.
    #[inline(always)]
    pub fn first_entry(&self, slabs: &Slabs<D>, mut latest: f32, counts: impl Fn(u32) -> bool) -> f32 {
        let (mut stack, mut waiting) = ([0u32; STACK], usize::from(!self.is_empty()));
        while waiting > 0 {
            waiting -= 1;
            let Node { boxes, children } = &self.nodes[stack[waiting % STACK] as usize];
            let (times, met) = slabs.entries(boxes);
            let met = (met & times.simd_lt(f32x4::splat(latest))).to_bitmask();
            let leaves = (0..4).fold(0, |bits, lane| bits | children[lane] >> 31 << lane);
            for (lane, &child) in children.iter().enumerate() {
                stack[waiting % STACK] = child;
                waiting += ((met & !leaves) >> lane & 1) as usize;
            }
            for lane in ones((met & leaves).into()).filter(|&lane| counts(children[lane % 4] & !LEAF)) {
                latest = min(latest, times.as_array()[lane % 4]);
            }
        }
        latest
    }

    /// Visits the leaves within `reach` of a point, roughly nearest first. `visit` gives the new reach.
    pub fn around(&self, point: D::Vector, reach: f32, visit: impl FnMut(u32) -> f32) {
        self.nearest_first(|boxes| boxes.distances(point), reach, visit);
    }

    /// The same by any measure. `distances` gives a lower bound for each box, and a mask of those that count.
    #[inline]
    pub fn nearest_first(
        &self,
        distances: impl Fn(&Boxes<D>) -> (f32x4, f32x4),
        mut reach: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        // An entry is a distance's bits over a child, so entries sort as numbers, with no branches.
        let (mut stack, mut waiting) = ([0u64; STACK], 0);
        let Some(mut node) = self.nodes.first() else { return };
        loop {
            let (distances, met) = distances(&node.boxes);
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
