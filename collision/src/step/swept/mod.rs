//! Continuous collision for swept colliders, along the paths that their bodies took.
//!
//! Solids stop each other before correction (`impacts`), and stop `projectiles`. All else is crossed, and is tested last, along the final
//! paths (`crossings`).

mod crossings;
mod crowds;
mod impacts;
mod least_squares;
mod paths;
mod projectiles;

pub(super) use paths::Paths;

use std::ops::ControlFlow;

use super::Step;
use crate::base::{Aabb, Dim};
use crate::broad_phase::{Pair, Tag, halves, pair_budget, pair_of, up_to};
use crate::scene::Scene;
use crate::solver::shares_by_mass;
use crate::spatial::{Grid, Mixing};
use crate::store::ColliderFlags;

/// The most neighbours that a new path meets in each row of cells.
const MAX_RUN: usize = 1024;
/// Testing so many paths against all the others is quicker than filling a grid.
const FEW_SWEPT: usize = 12;

#[derive(Default)]
pub(super) struct Sweeps<D: Dim> {
    /// The awake colliders, and the bounds of their first paths.
    colliders: Vec<u32>,
    boxes: Vec<Aabb<D>>,
    grid: Grid<D>,
    has_grid: bool,
    /// The same for those of the bodies that impacts have turned aside, and their new paths.
    knocked: Vec<u32>,
    knocked_boxes: Vec<Aabb<D>>,
    knocked_grid: Grid<D>,
    /// The slots of colliders whose paths may meet.
    pairs: Vec<Pair>,
    new_pairs: Vec<Pair>,
    impacts: impacts::Impacts<D>,
    projectiles: projectiles::Projectiles<D>,
}

impl<D: Dim> Step<D> {
    pub(super) fn sweep(&mut self, scene: &mut Scene<D>) {
        if !scene.swept.is_empty() {
            self.pair_paths(scene);
            self.resolve_impacts(scene);
            if !scene.stopping.is_empty() {
                self.stop_projectiles(scene);
            }
        }
    }

    fn pair_paths(&mut self, scene: &Scene<D>) {
        let Sweeps { colliders, boxes, grid, has_grid, pairs, .. } = &mut self.sweeps;
        colliders.clear();
        scene
            .each_awake_collider(scene.awake_slots(self.filters), self.filters, |collider, _| colliders.push(collider));
        boxes.clear();
        boxes.extend(colliders.iter().map(|&collider| self.paths.bounds(scene, &self.moves, collider)));
        pairs.clear();
        let budget = pair_budget(colliders.len());
        let mut add = |a: u32, b: u32| {
            let (a, b) = (colliders[a.min(b) as usize], colliders[a.max(b) as usize]);
            let [of_a, of_b] = [a, b].map(|slot| &scene.proxies[slot as usize]);
            if (of_a.flags | of_b.flags).contains(ColliderFlags::SWEPT)
                && Tag::of(of_a).pairs_with(&Tag::of(of_b), scene.settings.masks)
                && !scene.ignores(a, b)
            {
                pairs.push(pair_of(a, b));
            }
            up_to(budget, pairs)
        };
        *has_grid = scene.swept.len() > FEW_SWEPT;
        let flow = if *has_grid {
            fill(grid, scene, colliders, boxes);
            grid.all_pairs(usize::MAX, &mut add)
        } else {
            pairs_of_few(scene, colliders, boxes, &mut add)
        };
        self.diagnostics.overcrowded |= flow.is_break();
        pairs.sort_unstable();
    }

    /// Adds the pairs of the bodies that have just been turned aside, and gives the place of the first. To other
    /// solids, those bodies count as swept.
    fn pair_new_paths(&mut self, scene: &Scene<D>) -> usize {
        let had_grid = std::mem::replace(&mut self.sweeps.has_grid, true);
        let Sweeps { colliders, boxes, grid, knocked, knocked_boxes, knocked_grid, pairs, new_pairs, impacts, .. } =
            &mut self.sweeps;
        if !had_grid {
            fill(grid, scene, colliders, boxes);
        }
        knocked.clear();
        knocked.extend(impacts.knocked.iter().flat_map(|body| scene.active_colliders(body)));
        knocked_boxes.clear();
        knocked_boxes.extend(knocked.iter().map(|&collider| self.paths.bounds(scene, &self.moves, collider)));
        knocked_grid.rebuild(knocked_boxes, None);
        for (&own, bounds) in knocked.iter().zip(knocked_boxes.iter()) {
            let proxy = &scene.proxies[own as usize];
            let mut add = |other: u32| {
                let of_other = &scene.proxies[other as usize];
                if ((proxy.flags | of_other.flags).contains(ColliderFlags::SWEPT)
                    || shares(scene, [own, other]).is_some())
                    && Tag::of(proxy).pairs_with(&Tag::of(of_other), scene.settings.masks)
                    && !scene.ignores(own, other)
                {
                    new_pairs.push(pair_of(own, other));
                }
            };
            if impacts.restarted.contains(proxy.body) && pairs.len() < pair_budget(colliders.len()) {
                grid.each(bounds, MAX_RUN, |other| add(colliders[other as usize]));
                knocked_grid.each(bounds, MAX_RUN, |other| add(knocked[other as usize]));
            }
        }
        new_pairs.sort_unstable();
        new_pairs.dedup();
        let first = pairs.len();
        pairs.append(new_pairs);
        first
    }
}

#[inline(never)]
fn fill<D: Dim>(grid: &mut Grid<D>, scene: &Scene<D>, colliders: &[u32], boxes: &[Aabb<D>]) {
    grid.rebuild(boxes, Some(&|index| Mixing::aloof_if(!scene.swept.contains(colliders[index]))));
}

/// Reports, by their places, the pairs of boxes that overlap and have a swept side.
fn pairs_of_few<D: Dim>(
    scene: &Scene<D>,
    colliders: &[u32],
    boxes: &[Aabb<D>],
    report: &mut dyn FnMut(u32, u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for own in scene.swept.iter().filter_map(|swept| colliders.binary_search(&swept).ok()) {
        let bounds = boxes[own];
        for (other, _) in boxes.iter().enumerate().filter(|(_, other)| other.overlaps(&bounds)) {
            if own < other || !scene.swept.contains(colliders[other]) {
                report(own as u32, other as u32)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// The first collider's share of a push, if the two are dynamic solids.
fn shares<D: Dim>(scene: &Scene<D>, colliders: [u32; 2]) -> Option<f32> {
    let [a, b] = colliders.map(|collider| &scene.proxies[collider as usize]);
    let mass = |own: &crate::store::Proxy<D>, other: &crate::store::Proxy<D>| {
        if own.mask & other.layer != 0 { scene.motions[own.body as usize].mass } else { 0.0 }
    };
    (a.flags & b.flags).contains(ColliderFlags::SOLID | ColliderFlags::DYNAMIC).then_some(())?;
    let (shares, movable) = shares_by_mass(mass(a, b).into(), mass(b, a).into());
    (movable != 0).then_some(shares.as_array()[0])
}
