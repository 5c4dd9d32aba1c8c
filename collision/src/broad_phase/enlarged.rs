//! Looking again for the neighbours of bodies that correction has pushed past their margin.

use std::ops::ControlFlow;

use super::pair::pair_of;
use super::proxies::Proxies;
use super::{BroadPhase, CROWDED_RUN, pair_budget};
use crate::base::threads::Shared;
use crate::base::{Aabb, Bits, Dim, Vector};
use crate::scene::Scene;
use crate::spatial::Grid;

/// The proxies whose boxes have grown since the grid was built.
#[derive(Default)]
pub(crate) struct EnlargedProxies<D: Dim> {
    proxies: Vec<u32>,
    /// Their boxes now, and before the latest growth.
    boxes: Vec<Aabb<D>>,
    before: Vec<Aabb<D>>,
    members: Bits,
    grid: Grid<D>,
    escaping: Shared<Vec<u32>>,
}

impl<D: Dim> EnlargedProxies<D> {
    pub fn clear(&mut self) {
        self.proxies.clear();
        self.members.clear();
    }
}

impl<D: Dim> BroadPhase<D> {
    /// Gives more margin to the bodies that correction has pushed past theirs, lists them, and finds the new pairs that
    /// they can now reach.
    pub fn regather(&mut self, scene: &Scene<D>, shifts: &[D::Vector], escaped: &mut Vec<u32>) {
        escaped.clear();
        let is_past = |(shift, margin): (&D::Vector, &f32)| shift.dot(*shift) > margin * margin;
        self.enlarged.escaping.run(shifts.len(), escaped, |solver_bodies, escaped| {
            let chunks =
                shifts[solver_bodies.clone()].chunks(16).zip(self.listed.margins[solver_bodies.clone()].chunks(16));
            for ((shifts, margins), first) in chunks.zip((solver_bodies.start as u32..).step_by(16)) {
                if shifts.iter().zip(margins).fold(false, |any, each| any | is_past(each)) {
                    let past = shifts.iter().zip(margins).zip(first..).filter(|&(each, _)| is_past(each));
                    escaped.extend(past.map(|(_, solver_body)| solver_body));
                }
            }
        });
        if escaped.is_empty() {
            return;
        }
        let Self { listed: Proxies { proxies, boxes, margins, has_followers, .. }, pairs, grid, enlarged, .. } = self;
        pairs.clear();
        for &solver_body in escaped.iter() {
            let (shift, min_extent) = (
                shifts[solver_body as usize].length(),
                scene.motions[proxies[solver_body as usize].tag.body as usize].min_extent,
            );
            margins[solver_body as usize] = shift + crate::base::min(shift, min_extent);
        }
        let mut enlarge = |proxy: u32| {
            if !enlarged.members.contains(proxy) {
                enlarged.members.set(proxy, true);
                enlarged.proxies.push(proxy);
            }
        };
        for &solver_body in escaped.iter() {
            enlarge(solver_body);
            if *has_followers {
                let others = scene.chain(proxies[solver_body as usize].tag.body);
                others
                    .filter_map(|collider| proxies.binary_search_by_key(&collider, |proxy| proxy.collider).ok())
                    .for_each(|proxy| enlarge(proxy as u32));
            }
        }
        enlarged.before.clear();
        enlarged.boxes.clear();
        for &index in &enlarged.proxies {
            let (proxy, own) = (&proxies[index as usize], &mut boxes[index as usize]);
            enlarged.before.push(*own);
            let bounds = proxy.core.grown(proxy.radius + margins[proxy.solver_body as usize]);
            if escaped.binary_search(&proxy.solver_body).is_ok() {
                *own = own.union(bounds.grown(scene.settings.tolerance_in(&bounds)));
            }
            enlarged.boxes.push(*own);
        }

        let (known, budget) = (self.pair_count, pair_budget(proxies.len()));
        let is_crowded = self.is_overcrowded || known + 64 * escaped.len() > budget;
        let longest_run = if is_crowded { CROWDED_RUN } else { usize::MAX };
        let mut add = |a: u32, b: u32| {
            if proxies[a as usize].tag.pairs_with(&proxies[b as usize].tag, scene.settings.masks) {
                pairs.push(pair_of(a, b));
            }
            if known + pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut flow = ControlFlow::Continue(());
        for ((&proxy, now), before) in enlarged.proxies.iter().zip(&enlarged.boxes).zip(&enlarged.before) {
            if now != before && flow.is_continue() {
                grid.each(now, longest_run, |other| {
                    if !enlarged.members.contains(other) && !boxes[other as usize].overlaps(before) {
                        flow = add(proxy, other);
                    }
                });
            }
        }
        enlarged.grid.rebuild(&enlarged.boxes, |index| enlarged.boxes[index] == enlarged.before[index]);
        let _ = enlarged.grid.pairs(0..enlarged.boxes.len(), longest_run, |a, b| {
            let [a, b] = [a as usize, b as usize];
            if enlarged.before[a].overlaps(&enlarged.before[b]) {
                ControlFlow::Continue(())
            } else {
                add(enlarged.proxies[a], enlarged.proxies[b])
            }
        });
        pairs.sort_unstable();
        self.drop_ignored(scene);
        self.pair_count += self.pairs.len();
    }
}
