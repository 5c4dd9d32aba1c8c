//! The leaves of a [`Tree`] that overlap each other, found by descending it against itself.

use std::ops::ControlFlow;

use super::tree::{LEAF, Node, Tree};
use crate::base::{Aabb, Dim};
use crate::geometry::ones;

type Visit<'a> = &'a mut dyn FnMut(u32, u32) -> ControlFlow<()>;

impl<D: Dim> Tree<D> {
    /// Visits, once each, the pairs of leaves of which one is within the other's `reach`, until told to stop.
    pub fn try_each_pair(&self, reach: &impl Fn(Aabb<D>) -> Aabb<D>, visit: Visit) -> ControlFlow<()> {
        for node in &self.nodes {
            for lane in (0..3).filter(|&lane| node.children[lane] != 0) {
                let bounds = node.boxes.get(lane);
                let later = node.boxes.overlapping(&reach(bounds)) & 0b1110 << lane;
                if later != 0 {
                    self.descend((node.children[lane], bounds), node, later, reach, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Pairs the leaves under a child with those under some lanes of a node. The two sides take turns to go down.
    fn descend(
        &self,
        first: (u32, Aabb<D>),
        node: &Node<D>,
        lanes: u32,
        reach: &impl Fn(Aabb<D>) -> Aabb<D>,
        visit: Visit,
    ) -> ControlFlow<()> {
        for lane in ones(lanes.into()).map(|lane| lane % 4) {
            let second = (node.children[lane], node.boxes.get(lane));
            let (kept, opened) = if first.0 & LEAF == 0 { (second, first.0) } else { (first, second.0) };
            if opened & LEAF != 0 {
                visit(first.0 & !LEAF, second.0 & !LEAF)?;
                continue;
            }
            let opened = &self.nodes[opened as usize];
            let lanes = opened.boxes.overlapping(&reach(kept.1));
            if lanes != 0 {
                self.descend(kept, opened, lanes, reach, visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}
