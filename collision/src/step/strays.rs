//! Looking again for the neighbours of bodies that correction has pushed past their slack.

use std::ops::ControlFlow;

use super::broad::{CROWDED_RUN, Crowd, pair_budget};
use super::items::Items;
use super::pair::pair_of;
use crate::math::Aabb;
use crate::share::Shared;
use crate::spatial::Grid;
use crate::store::Bits;
use crate::{Dim, Vector, World};

/// The items whose boxes have grown since the grid was built.
#[derive(Default)]
pub(super) struct Strays<D: Dim> {
    items: Vec<u32>,
    /// Their boxes now, and before the latest growth.
    boxes: Vec<Aabb<D>>,
    before: Vec<Aabb<D>>,
    members: Bits,
    grid: Grid<D>,
    escaping: Shared<Vec<u32>>,
}

impl<D: Dim> Strays<D> {
    pub fn clear(&mut self) {
        self.items.clear();
        self.members.clear();
    }
}

impl<D: Dim> Crowd<D> {
    /// Gives more slack to the bodies that correction has pushed past theirs, lists them, and finds the new pairs that
    /// they can now reach.
    pub fn regather(&mut self, world: &World<D>, shifts: &[D::Vector], escaped: &mut Vec<u32>) {
        escaped.clear();
        let is_past = |(shift, slack): (&D::Vector, &f32)| shift.dot(*shift) > slack * slack;
        self.strays.escaping.run(shifts.len(), escaped, |leads, escaped| {
            let chunks = shifts[leads.clone()].chunks(16).zip(self.listed.slacks[leads.clone()].chunks(16));
            for ((shifts, slacks), first) in chunks.zip((leads.start as u32..).step_by(16)) {
                if shifts.iter().zip(slacks).fold(false, |any, each| any | is_past(each)) {
                    let past = shifts.iter().zip(slacks).zip(first..).filter(|&(each, _)| is_past(each));
                    escaped.extend(past.map(|(_, lead)| lead));
                }
            }
        });
        if escaped.is_empty() {
            return;
        }
        let Self { listed: Items { items, boxes, slacks, has_followers, .. }, pairs, grid, strays, .. } = self;
        pairs.clear();
        for &lead in escaped.iter() {
            let (shift, girth) =
                (shifts[lead as usize].length(), world.motions[items[lead as usize].tag.body as usize].girth);
            slacks[lead as usize] = shift + crate::math::min(shift, girth);
        }
        let mut stray = |item: u32| {
            if !strays.members.contains(item) {
                strays.members.set(item, true);
                strays.items.push(item);
            }
        };
        for &lead in escaped.iter() {
            stray(lead);
            if *has_followers {
                let others = world.chain(items[lead as usize].tag.body);
                others
                    .filter_map(|collider| items.binary_search_by_key(&collider, |item| item.collider).ok())
                    .for_each(|item| stray(item as u32));
            }
        }
        strays.before.clear();
        strays.boxes.clear();
        for &index in &strays.items {
            let (item, own) = (&items[index as usize], &mut boxes[index as usize]);
            strays.before.push(*own);
            let bounds = item.core.grown(item.radius + slacks[item.lead as usize]);
            if escaped.binary_search(&item.lead).is_ok() {
                *own = own.union(bounds.grown(world.settings.tolerance_in(&bounds)));
            }
            strays.boxes.push(*own);
        }

        let (known, budget) = (self.pair_count, pair_budget(items.len()));
        let is_crowded = self.is_overcrowded || known + 64 * escaped.len() > budget;
        let longest_run = if is_crowded { CROWDED_RUN } else { usize::MAX };
        let mut add = |a: u32, b: u32| {
            if items[a as usize].tag.pairs_with(&items[b as usize].tag, world.settings.masks) {
                pairs.push(pair_of(a, b));
            }
            if known + pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut flow = ControlFlow::Continue(());
        for ((&item, now), before) in strays.items.iter().zip(&strays.boxes).zip(&strays.before) {
            if now != before && flow.is_continue() {
                grid.each(now, longest_run, |other| {
                    if !strays.members.contains(other) && !boxes[other as usize].overlaps(before) {
                        flow = add(item, other);
                    }
                });
            }
        }
        strays.grid.rebuild(&strays.boxes, |index| strays.boxes[index] == strays.before[index]);
        let _ = strays.grid.pairs(0..strays.boxes.len(), longest_run, |a, b| {
            let [a, b] = [a as usize, b as usize];
            if strays.before[a].overlaps(&strays.before[b]) {
                ControlFlow::Continue(())
            } else {
                add(strays.items[a], strays.items[b])
            }
        });
        pairs.sort_unstable();
        self.pair_count += pairs.len();
    }
}
