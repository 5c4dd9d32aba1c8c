//! A neighbour list (Verlet, 1967): the pairs of boxes that were grown by a skin, which serve for several steps.
//!
//! A step picks from them those that overlap now. A proxy that is new or has left its skin is a stray, and its pairs
//! are searched for. This is a cache: a step gives the same bits without it.

use std::ops::ControlFlow;

use super::filter::{PairFilter, Tag};
use super::pair::{Pair, merge, pair_of, proxies_of, up_to};
use super::proxies::Proxies;
use super::search::Search;
use crate::base::threads::Shared;
use crate::base::{Aabb, Dim, VectorOps};
use crate::spatial::Grid;
use crate::store::NONE;
use crate::types::Masks;

/// As a share of a box's smallest width. A list lasts longer with more, but is longer too.
const SKIN: f32 = 0.2;
/// A new list costs about as much as one stray for every so many proxies. That many, over all its steps, wear a list out.
const PER_STRAY: usize = 10;
/// The most pairs in a list, for each proxy. It is well within a step's budget.
const MOST_LISTED: usize = 24;
/// A list that serves fewer steps has cost more than it saved. The wait for the next then doubles, up to a limit.
const STEPS_TO_PAY: u32 = 3;
const LONGEST_WAIT: u32 = 64;

#[derive(Default)]
pub(super) struct NeighbourList<D: Dim> {
    /// By member: its collider, and its box with the skin. With no members, there is no list.
    colliders: Vec<u32>,
    skins: Vec<Aabb<D>>,
    /// Of members, sorted.
    pairs: Vec<Pair>,
    /// What the pairs were filtered by, unless they were not: the members' tags, and the setting.
    tags: Vec<Tag>,
    masks: Masks,
    members: Members<D>,
    strays: Strays<D>,
    strays_left: usize,
    /// The steps that the last list has served, those that have gone by since, and how many must.
    age: u32,
    waited: u32,
    wait: u32,
    picking: Shared<Vec<Pair>>,
}

/// What has become of each member in this step.
#[derive(Default)]
struct Members<D: Dim> {
    /// Empty for one that has gone or strayed, whose proxy then means nothing.
    boxes: Vec<Aabb<D>>,
    proxies: Vec<u32>,
    /// Whether any has a proxy with another number than its own.
    are_renumbered: bool,
}

#[derive(Default)]
struct Strays<D: Dim> {
    proxies: Vec<u32>,
    boxes: Vec<Aabb<D>>,
    /// Out of date while there are none.
    grid: Grid<D>,
    pairs: Vec<Pair>,
}

impl<D: Dim> NeighbourList<D> {
    pub fn is_in_use(&self) -> bool {
        !self.colliders.is_empty()
    }

    /// Lists a step's pairs in order, unless a list is no help. While one is in use, the search's grid holds its skins.
    #[inline(never)]
    pub fn find(
        &mut self,
        search: &mut Search<D>,
        listed: &Proxies<D>,
        filter: PairFilter<D>,
        pairs: &mut Vec<Pair>,
    ) -> ControlFlow<()> {
        if self.is_in_use() && (self.follow(listed, &search.grid).is_break() || self.is_misfiltered(filter)) {
            self.give_up();
        }
        if !self.is_in_use() {
            self.renew(search, listed, filter)?;
        }
        self.age = self.age.saturating_add(1);
        pairs.clear();
        self.picking.run(self.pairs.len(), pairs, |stretch, picked| self.members.pick(&self.pairs[stretch], picked));
        if !filter.passes_all {
            self.strays.pairs.retain(|&pair| filter.passes(proxies_of(pair)));
        }
        merge(pairs, &self.strays.pairs);
        ControlFlow::Continue(())
    }

    /// Whether two members may have become a pair, or ceased to be one, since the list was made.
    fn is_misfiltered(&self, filter: PairFilter<D>) -> bool {
        let Members { boxes, proxies, .. } = &self.members;
        let has_changed = |((tag, own), &proxy): ((&Tag, &Aabb<D>), &u32)| {
            *own != Aabb::empty() && !tag.pairs_like(&filter.proxies[proxy as usize].tag)
        };
        match self.tags.is_empty() {
            true => !filter.passes_all,
            false => self.masks != filter.masks || self.tags.iter().zip(boxes).zip(proxies).any(has_changed),
        }
    }

    /// Visits the proxies whose boxes overlapped a region when the step's pairs were found. Only a search with no list
    /// keeps to the `longest_run`.
    pub fn each(&self, grid: &Grid<D>, region: &Aabb<D>, longest_run: usize, mut visit: impl FnMut(u32)) {
        if !self.is_in_use() {
            return grid.each(region, longest_run, visit);
        }
        self.members.each(grid, region, &mut visit);
        if !self.strays.proxies.is_empty() {
            self.strays.grid.each(region, usize::MAX, |stray| visit(self.strays.proxies[stray as usize]));
        }
    }

    /// Gives any list up within a step, and leaves the grid as a search for that step's pairs would have.
    #[cold]
    pub fn hand_over(&mut self, search: &mut Search<D>, listed: &Proxies<D>, masks: Masks) {
        if !self.is_in_use() {
            return;
        }
        let Self { skins: boxes, members, strays, .. } = self;
        boxes.resize(listed.boxes.len(), Aabb::empty());
        let all = members.boxes.iter().zip(&members.proxies).chain(strays.boxes.iter().zip(&strays.proxies));
        all.filter(|&(own, _)| *own != Aabb::empty()).for_each(|(own, &proxy)| boxes[proxy as usize] = *own);
        search.rebuild(boxes, listed.pair_filter(masks));
        self.give_up();
    }

    fn give_up(&mut self) {
        self.wait = if self.age < STEPS_TO_PAY { (2 * self.wait + 1).min(LONGEST_WAIT) } else { 0 };
        self.waited = 0;
        self.colliders.clear();
    }

    /// Makes a list of a step's proxies, if it is time. A world's first step, which may be loading a level, has none.
    fn renew(&mut self, search: &mut Search<D>, listed: &Proxies<D>, filter: PairFilter<D>) -> ControlFlow<()> {
        let is_due = self.age >= STEPS_TO_PAY || self.waited > self.wait;
        if !is_due || listed.colliders.is_empty() {
            self.waited = self.waited.saturating_add(1);
            return ControlFlow::Break(());
        }
        (self.age, self.strays_left) = (0, listed.colliders.len() / PER_STRAY);
        self.strays.proxies.reserve(self.strays_left + 1);
        self.colliders.extend_from_slice(&listed.colliders);
        self.skins.clear();
        self.skins.extend(listed.boxes.iter().map(|own| own.grown(SKIN * own.size().smallest())));
        self.tags.clear();
        self.tags.extend(listed.proxies.iter().take_while(|_| !filter.passes_all).map(|proxy| proxy.tag));
        self.masks = filter.masks;
        if search.find(&self.skins, filter, MOST_LISTED * self.skins.len(), &mut self.pairs).is_break()
            || self.follow(listed, &search.grid).is_break()
        {
            self.give_up();
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    /// Finds the members among a step's proxies, and the pairs of the strays. It stops if the list is worn out.
    #[inline(never)]
    fn follow(&mut self, listed: &Proxies<D>, grid: &Grid<D>) -> ControlFlow<()> {
        let Self { colliders, skins, members, strays, strays_left, .. } = self;
        let (mut member, mut proxy) = (0, 0);
        // Those that have gone cost time too.
        up_to(2 * listed.colliders.len(), colliders)?;
        members.boxes.resize(colliders.len(), Aabb::empty());
        members.proxies.resize(colliders.len(), 0);
        members.are_renumbered = false;
        strays.proxies.clear();
        loop {
            let (old, new, mut run) = (&colliders[member..], &listed.colliders[proxy..], 0);
            let boxes = skins[member..].iter().zip(&listed.boxes[proxy..]);
            let results = members.boxes[member..].iter_mut().zip(&mut members.proxies[member..]);
            for (((old, new), (skin, own)), result) in old.iter().zip(new).zip(boxes).zip(results) {
                if old != new || !skin.contains(own) {
                    break;
                }
                (*result.0, *result.1) = (*own, (proxy + run) as u32);
                run += 1;
            }
            members.are_renumbered |= run > 0 && member != proxy;
            (member, proxy) = (member + run, proxy + run);
            let [old, new] = [old, new].map(|colliders| colliders.get(run).copied().unwrap_or(NONE));
            if old.min(new) == NONE {
                *strays_left -= strays.proxies.len();
                return strays.search(members, grid, &listed.boxes);
            }
            if old <= new {
                members.boxes[member] = Aabb::empty();
                member += 1;
            }
            if new <= old {
                strays.proxies.push(proxy as u32);
                up_to(*strays_left, &strays.proxies)?;
                proxy += 1;
            }
        }
    }
}

impl<D: Dim> Members<D> {
    /// Takes the pairs of members that overlap, as pairs of proxies.
    #[inline(never)]
    fn pick(&self, pairs: &[Pair], picked: &mut Vec<Pair>) {
        let (boxes, mut kept) = (&self.boxes[..], [0; 64]);
        for group in pairs.chunks(64) {
            // Whether two overlap is a coin toss, so every pair is written and only the count depends on it.
            let mut count = 0;
            for &pair in group {
                let [a, b] = proxies_of(pair);
                kept[count % 64] = pair;
                count += usize::from(boxes[a].overlaps(&boxes[b]));
            }
            picked.extend_from_slice(&kept[..count]);
        }
        if self.are_renumbered {
            for pair in picked {
                let [a, b] = proxies_of(*pair).map(|member| self.proxies[member]);
                *pair = pair_of(a, b);
            }
        }
    }

    /// Visits the proxies of those that overlap a region.
    fn each(&self, grid: &Grid<D>, region: &Aabb<D>, mut visit: impl FnMut(u32)) {
        grid.each(region, usize::MAX, |member| {
            if self.boxes[member as usize].overlaps(region) {
                visit(self.proxies[member as usize]);
            }
        });
    }
}

impl<D: Dim> Strays<D> {
    /// Lists their pairs in order. It stops if a search for all the pairs would do about as well.
    fn search(&mut self, members: &Members<D>, grid: &Grid<D>, all: &[Aabb<D>]) -> ControlFlow<()> {
        let Self { proxies, boxes, pairs, .. } = self;
        pairs.clear();
        boxes.clear();
        if proxies.is_empty() {
            return ControlFlow::Continue(());
        }
        boxes.extend(proxies.iter().map(|&stray| all[stray as usize]));
        if boxes.iter().map(|own| grid.search_cost(own.size())).sum::<f32>() > all.len() as f32 {
            return ControlFlow::Break(());
        }
        for (&stray, own) in proxies.iter().zip(&*boxes) {
            members.each(grid, own, |other| pairs.push(pair_of(stray, other)));
            up_to(all.len(), pairs)?;
        }
        self.grid.rebuild(boxes, None);
        self.grid.all_pairs(usize::MAX, &mut |a, b| {
            pairs.push(pair_of(proxies[a as usize], proxies[b as usize]));
            up_to(all.len(), pairs)
        })?;
        pairs.sort_unstable();
        ControlFlow::Continue(())
    }
}
