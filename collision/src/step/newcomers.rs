//! A level that has just been inserted falls asleep before its first step, which then lists none of its colliders.
//!
//! Sleepers keep their contacts as they are, so those are found here, once.

use std::ops::ControlFlow;

use super::{Step, either};
use crate::base::{Dim, Vector, VectorOps, max};
use crate::broad_phase::{Pair, Tag, halves, pair_budget, pair_of};
use crate::contacts::RecordFlags;
use crate::mover::WallContact;
use crate::scene::Scene;
use crate::spatial::Tree;

impl<D: Dim> Step<D> {
    #[inline(never)]
    pub(super) fn settle_newcomers(&mut self, scene: &mut Scene<D>) {
        let Some(idle) = scene.idle_newcomers() else { return };
        // They have a tree to themselves, since the other sleepers' trees are not the same after a restore.
        let mut batch = scene.batch_of(&idle);
        // The broad phase knows what to do with a heap.
        let Some(pairs) = scene.pairs_among(&idle.colliders, batch.tree()) else { return };
        pairs.iter().for_each(|&pair| self.test_newcomers(scene, halves(pair)));
        self.diagnostics.candidates = pairs.len() as u32;
        if !(scene.sleepers.trees.is_empty() && scene.terrains.is_empty()) {
            self.among_walls(scene, &mut |step, mover| {
                let findings = &mut step.travellers.findings;
                for &body in &idle.bodies {
                    mover.report_unstopped(body, scene.pose_of(body), findings.cells.len(), findings);
                }
            });
        }
        if scene.is_most_of_the_awake(&idle) {
            scene.shrink();
        }
        scene.put_to_sleep_in(&idle, batch);
    }

    fn test_newcomers(&mut self, scene: &Scene<D>, [a, b]: [u32; 2]) {
        let [older, newer] = if scene.creation_index(a) < scene.creation_index(b) { [a, b] } else { [b, a] };
        let range = 2.0 * scene.settings.tolerance_in(&scene.bounds_of(a).union(scene.bounds_of(b)));
        let radius = max(scene.proxies[a as usize].radius, scene.proxies[b as usize].radius);
        let found = scene.placed(older).separation(D::Vector::ZERO, &scene.placed(newer), range);
        if let Some(found) =
            found.filter(|found| found.gap <= scene.settings.tolerance_at(found.point.max_abs() + radius))
        {
            let contact = WallContact::touching(older, scene.fixture(newer), found);
            self.travellers.findings.add(scene, &contact, RecordFlags::empty());
        }
    }
}

impl<D: Dim> Scene<D> {
    /// Lists in order the pairs among some colliders, given their tree, unless too many overlap, be they pairs or not.
    fn pairs_among(&self, colliders: &[u32], tree: &Tree<D>) -> Option<Vec<Pair>> {
        let (tag, masks) = (|collider: u32| Tag::of(&self.proxies[collider as usize]), self.settings.masks);
        let filters = colliders.iter().map(|&collider| tag(collider).filter).fold((0, 0), either);
        let (mut pairs, mut budget) = (Vec::new(), pair_budget(colliders.len()));
        if masks.pair(filters, filters) {
            let flow = tree.try_each_pair(&|bounds| self.settings.tolerance_in(bounds), &mut |a, b| {
                pairs.extend(tag(a).pairs_with(&tag(b), masks).then(|| pair_of(a, b)));
                budget -= 1;
                if budget == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            flow.continue_value()?;
        }
        pairs.sort_unstable();
        Some(pairs)
    }
}
