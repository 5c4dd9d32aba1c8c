//! A [`Tree`] that can be edited: refitted when all its leaves have moved, and grown as an R-tree is (Guttman, 1984).
//!
//! Every inner box is exactly the union of its children's, so a search finds the same leaves in any such tree.

use super::tree::{LEAF, Node, Tree};
use crate::base::{Aabb, Dim, Vector, VectorOps};
use crate::geometry::{Boxes, ones};

/// The most levels that insertions may add before the tree is built again. A search's stack has room for them.
const EXTRA_LEVELS: u32 = 4;
/// How many searches are tried, to judge the tree by.
const PROBES: u32 = 6;

/// A node's index times four, plus one of its lanes.
type Place = u32;

impl<D: Dim> Node<D> {
    fn vacant() -> Self {
        Self { boxes: Boxes::new([Aabb::empty(); 4]), children: [0; 4] }
    }
}

#[derive(Debug, Default)]
pub(super) struct DynamicTree<D: Dim> {
    pub tree: Tree<D>,
    /// By node, but for the root.
    parents: Vec<Place>,
    /// By leaf. An entry counts only if that lane still names the leaf.
    places: Vec<Place>,
    extra_levels: u32,
    /// Kept for its memory.
    leaves: Vec<(Aabb<D>, u32)>,
    next_probe: u32,
}

impl<D: Dim> DynamicTree<D> {
    /// Builds a good tree.
    pub fn sort(&mut self, leaves: &mut dyn Iterator<Item = (Aabb<D>, u32)>) {
        self.leaves.clear();
        self.leaves.extend(leaves);
        self.tree.rebuild(&mut self.leaves);
        self.parents.resize(self.tree.nodes.len(), 0);
        self.extra_levels = 0;
        for place in 0..4 * self.tree.nodes.len() as Place {
            self.link(place, self.child(place));
        }
    }

    /// Groups the leaves as they come, which is many times quicker than sorting them. It needs a refit after.
    pub fn pack(&mut self, count: usize, leaves: &mut dyn Iterator<Item = u32>) {
        // As in a heap, the children of node n are 4n + 1 to 4n + 4. The leaves take the lanes that are left.
        let nodes = count.saturating_sub(1).div_ceil(3).max(1);
        self.tree.nodes.clear();
        self.tree.nodes.resize(nodes, Node::vacant());
        self.parents.resize(nodes, 0);
        self.extra_levels = 0;
        for (place, child) in (0..).zip((1..nodes as u32).chain(leaves.map(|leaf| LEAF | leaf))) {
            self.link(place, child);
        }
    }

    /// Gives every leaf a new box.
    #[inline]
    pub fn refit(&mut self, leaves: impl Iterator<Item = (Aabb<D>, u32)>) {
        let (nodes, places) = (&mut self.tree.nodes[..], &self.places[..]);
        leaves.for_each(|(bounds, leaf)| {
            let place = places[leaf as usize] as usize;
            nodes[place / 4].boxes.set(place % 4, &bounds);
        });
        self.refit_nodes();
    }

    fn refit_nodes(&mut self) {
        for node in (1..self.tree.nodes.len()).rev() {
            let (bounds, place) = (self.tree.nodes[node].boxes.union(), self.parents[node] as usize);
            self.tree.nodes[place / 4].boxes.set(place % 4, &bounds);
            // Only a split puts a parent after its child.
            if place / 4 > node {
                self.refit_from(place / 4);
            }
        }
    }

    /// Adds a leaf or moves it.
    pub fn put(&mut self, leaf: u32, bounds: Aabb<D>) {
        if let Some(place) = self.place_of(leaf) {
            let node = &mut self.tree.nodes[place as usize / 4];
            if node.boxes.get(place as usize % 4).overlaps(&bounds) {
                node.boxes.set(place as usize % 4, &bounds);
                return self.refit_from(place as usize / 4);
            }
            self.remove(leaf);
        }
        if self.tree.nodes.is_empty() {
            self.add_node();
        }
        let mut node = 0;
        while let Some(child) = self.cheapest_child(node, &bounds).filter(|child| child & LEAF == 0) {
            node = child as usize;
        }
        self.add_child(node, LEAF | leaf, bounds);
    }

    pub fn remove(&mut self, leaf: u32) {
        if let Some(place) = self.place_of(leaf) {
            self.fill_lane(place, 0, &Aabb::empty());
            self.refit_from(place as usize / 4);
        }
    }

    /// Whether edits have left it too deep or too empty, for this number of leaves.
    pub fn is_worn(&self, count: usize) -> bool {
        self.extra_levels > EXTRA_LEVELS || self.tree.nodes.len() > count + 16
    }

    /// About how many more nodes a small search visits than it would in a good tree.
    pub fn waste(&mut self) -> u32 {
        let count = self.tree.nodes.len() as u32;
        if count <= 8 {
            return 0;
        }
        let mut visits = 0;
        for _ in 0..PROBES {
            // Fibonacci hashing spreads the probes. The first lane of a node from the last half is most often a leaf.
            self.next_probe = self.next_probe.wrapping_add(0x9e37_79b9);
            let node = count - 1 - ((u64::from(self.next_probe) * u64::from(count)) >> 33) as u32;
            visits += self.visits(0, &Aabb::point(self.tree.nodes[node as usize].boxes.get(0).center()));
        }
        (visits / PROBES).saturating_sub(count.ilog2() / 2 + 1)
    }

    fn visits(&self, node: u32, region: &Aabb<D>) -> u32 {
        let node = &self.tree.nodes[node as usize];
        let mut visits = 1;
        for child in ones(node.boxes.overlapping(region).into()).map(|lane| node.children[lane % 4]) {
            visits += if child & LEAF == 0 { self.visits(child, region) } else { 0 };
        }
        visits
    }

    fn child(&self, place: Place) -> u32 {
        self.tree.nodes.get(place as usize / 4).map_or(0, |node| node.children[place as usize % 4])
    }

    fn place_of(&self, leaf: u32) -> Option<Place> {
        self.places.get(leaf as usize).copied().filter(|&place| self.child(place) == LEAF | leaf)
    }

    #[inline]
    fn link(&mut self, place: Place, child: u32) {
        self.tree.nodes[place as usize / 4].children[place as usize % 4] = child;
        let index = (child & !LEAF) as usize;
        if child & LEAF == 0 {
            self.parents[index] = place;
            return;
        }
        if index >= self.places.len() {
            self.places.resize(index + 1, 0);
        }
        self.places[index] = place;
    }

    fn fill_lane(&mut self, place: Place, child: u32, bounds: &Aabb<D>) {
        self.link(place, child);
        self.tree.nodes[place as usize / 4].boxes.set(place as usize % 4, bounds);
    }

    fn add_node(&mut self) -> usize {
        self.tree.nodes.push(Node::vacant());
        self.parents.resize(self.tree.nodes.len(), 0);
        self.tree.nodes.len() - 1
    }

    /// Brings the boxes above a node up to date.
    fn refit_from(&mut self, mut node: usize) {
        while node != 0 {
            let (bounds, place) = (self.tree.nodes[node].boxes.union(), self.parents[node] as usize);
            node = place / 4;
            if self.tree.nodes[node].boxes.get(place % 4) == bounds {
                return;
            }
            self.tree.nodes[node].boxes.set(place % 4, &bounds);
        }
    }

    /// The child whose perimeter would grow least, and of those the smallest.
    fn cheapest_child(&self, node: usize, bounds: &Aabb<D>) -> Option<u32> {
        let node = &self.tree.nodes[node];
        let perimeter = |bounds: Aabb<D>| bounds.size().dot(D::Vector::ONE);
        let mut best = (f32::INFINITY, None);
        for lane in (0..4).filter(|&lane| node.boxes.get(lane).min[0] <= node.boxes.get(lane).max[0]) {
            let cost = perimeter(node.boxes.get(lane).union(*bounds)) - 0.99 * perimeter(node.boxes.get(lane));
            if cost < best.0 {
                best = (cost, Some(node.children[lane]));
            }
        }
        best.1
    }

    /// A full node is split in two along its longest axis, and the new half goes to its parent.
    fn add_child(&mut self, node: usize, child: u32, bounds: Aabb<D>) {
        let old = self.tree.nodes[node];
        if let Some(lane) = old.children.iter().position(|&child| child == 0) {
            self.fill_lane((4 * node + lane) as Place, child, &bounds);
            return self.refit_from(node);
        }
        let five: [_; 5] =
            std::array::from_fn(|i| if i < 4 { (old.children[i], old.boxes.get(i)) } else { (child, bounds) });
        let axis = Aabb::<D>::of(five.iter().map(|(_, bounds)| bounds.center())).size().largest_axis();
        let centers = five.map(|(_, bounds)| bounds.center()[axis]);
        // The root keeps its index, so both of its halves are new.
        let halves = [if node == 0 { self.add_node() } else { node }, self.add_node()];
        self.tree.nodes[node] = Node::vacant();
        for (index, (child, bounds)) in five.iter().enumerate() {
            let rank = (0..5).filter(|&other| (centers[other], other) < (centers[index], index)).count();
            self.fill_lane((4 * halves[rank / 3] + rank % 3) as Place, *child, bounds);
        }
        if node == 0 {
            self.extra_levels += 1;
            self.add_child(0, halves[0] as u32, self.tree.nodes[halves[0]].boxes.union());
        } else {
            self.refit_from(node);
        }
        let parent = self.parents[halves[0]] as usize / 4;
        self.add_child(parent, halves[1] as u32, self.tree.nodes[halves[1]].boxes.union());
    }
}
