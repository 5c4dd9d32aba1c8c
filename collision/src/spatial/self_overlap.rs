//! The leaves of a [`Tree`] that overlap each other, found by descending it against itself.

use std::ops::ControlFlow;

use super::tree::{LEAF, Node, Tree};
use crate::base::{Aabb, Dim};
use crate::geometry::ones;

type Visit<'a> = &'a mut dyn FnMut(u32, u32) -> ControlFlow<()>;

impl<D: Dim> Tree<D> {
    /// Visits, once each, the pairs of leaves that overlap when both are grown by their `margin`, and perhaps a few
    /// more, until told to stop. No box may have less margin than one within it.
    pub fn try_each_pair(&self, margin: &impl Fn(&Aabb<D>) -> f32, visit: Visit) -> ControlFlow<()> {
        for node in &self.nodes {
            let both = 2.0 * margin(&node.boxes.union());
            for lane in (0..3).filter(|&lane| node.children[lane] != 0) {
                let bounds = node.boxes.get(lane);
                let later = node.boxes.overlapping(&bounds.grown(both)) & 0b1110 << lane;
                if later != 0 {
                    self.descend((node.children[lane], bounds), node, later, margin, visit)?;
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
        margin: &impl Fn(&Aabb<D>) -> f32,
        visit: Visit,
    ) -> ControlFlow<()> {
        for lane in ones(lanes.into()).map(|lane| lane % 4) {
            let second = (node.children[lane], node.boxes.get(lane));
            let (kept, opened) = if first.0 & LEAF == 0 { (second, first) } else { (first, second) };
            if opened.0 & LEAF != 0 {
                visit(first.0 & !LEAF, second.0 & !LEAF)?;
                continue;
            }
            let node = &self.nodes[opened.0 as usize];
            let lanes = node.boxes.overlapping(&kept.1.grown(margin(&kept.1) + margin(&opened.1)));
            if lanes != 0 {
                self.descend(kept, node, lanes, margin, visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}
