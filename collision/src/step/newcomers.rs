//! A level that has just been inserted falls asleep before its first step, which then lists none of its colliders.
//!
//! Sleepers keep their contacts as they are, so those are found here, once.

use std::ops::ControlFlow;

use super::Step;
use crate::base::{Aabb, Dim, Vector};
use crate::broad_phase::{Pair, Tag, halves, pair_budget, pair_of};
use crate::contacts::RecordFlags;
use crate::mover::WallContact;
use crate::scene::Scene;

impl<D: Dim> Step<D> {
    #[inline(never)]
    pub(super) fn settle_newcomers(&mut self, scene: &mut Scene<D>) {
        let Some(idle) = scene.idle_newcomers() else { return };
        if !(scene.sleepers.trees.is_empty() && scene.terrains.is_empty()) {
            self.among_walls(scene, |step, mover| {
                let findings = &mut step.travellers.findings;
                for &body in &idle.bodies {
                    mover.report_unstopped(body, scene.pose_of(body), findings.cells.len(), findings);
                }
            });
        }
        let mut pairs = Vec::new();
        scene.put_to_sleep(&idle);
        if scene.pair_newcomers(pair_budget(idle.colliders.len()), &mut pairs).is_break() {
            // The broad phase knows what to do with a heap.
            return scene.rouse(&idle);
        }
        pairs.sort_unstable();
        pairs.iter().for_each(|&pair| self.test_sleepers(scene, halves(pair)));
        self.diagnostics.candidates = pairs.len() as u32;
    }

    fn test_sleepers(&mut self, scene: &Scene<D>, [a, b]: [u32; 2]) {
        let [older, newer] = if scene.creation_index(a) < scene.creation_index(b) { [a, b] } else { [b, a] };
        let tolerance = scene.settings.tolerance_in(&scene.bounds_of(older));
        let found = scene.placed(older).separation(D::Vector::ZERO, &scene.placed(newer), tolerance);
        if let Some(found) = found.filter(|found| found.gap <= tolerance) {
            let contact = WallContact::touching(older, scene.fixture(newer), found);
            self.travellers.findings.add(scene, &contact, RecordFlags::empty());
        }
    }
}

impl<D: Dim> Scene<D> {
    /// Lists the pairs of slots among those that have just fallen asleep. It stops if too many overlap, pairs or not.
    fn pair_newcomers(&self, mut budget: usize, pairs: &mut Vec<Pair>) -> ControlFlow<()> {
        let Some(newest) = self.sleepers.trees.last().filter(|newest| newest.may_pair(self.settings.masks)) else {
            return ControlFlow::Continue(());
        };
        let reach = |bounds: Aabb<D>| bounds.grown(2.0 * self.settings.tolerance_in(&bounds));
        newest.tree.try_each_pair(&reach, &mut |a, b| {
            let [of_a, of_b] = [a, b].map(|slot| Tag::of(&self.proxies[slot as usize]));
            if of_a.pairs_with(&of_b, self.settings.masks)
                && self.unstepped.contains(of_a.body)
                && self.unstepped.contains(of_b.body)
            {
                pairs.push(pair_of(a, b));
            }
            budget -= 1;
            if budget == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }
}
