//! Finding the pairs of awake colliders that may touch, now or after correction.

use std::ops::ControlFlow;

use super::Step;
use super::share::Shared;
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Separation, aligned, separation};
use crate::math::{Aabb, VectorOps};
use crate::shape::Figure;
use crate::spatial::Grid;
use crate::store::{Bits, BodyFlags, ColliderFlags, NONE, Proxy};
use crate::{Dim, Masks, Vector, World};

/// In an overcrowded step, the most neighbours that a collider meets in each row of cells.
const CROWDED_RUN: usize = 8;

/// More pairs than this make a step overcrowded.
pub(super) fn pair_budget(colliders: usize) -> usize {
    colliders.saturating_mul(64).max(1 << 20)
}

/// What decides whether two colliders are a pair.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub filter: (u32, u32),
    pub body: u32,
    pub flags: ColliderFlags,
}

impl Tag {
    #[inline(always)]
    pub fn of<D: Dim>(proxy: &Proxy<D>) -> Self {
        Self { filter: (proxy.layer, proxy.mask), body: proxy.body, flags: proxy.flags }
    }

    /// Who sees whom in a pair of the two.
    #[inline(always)]
    pub fn sides(&self, other: &Self, masks: Masks) -> RecordFlags {
        let listener = |tag: &Self| (tag.filter.0, tag.filter.1, tag.flags.contains(ColliderFlags::HEARS_COLLIDERS));
        RecordFlags::sides(masks, [listener(self), listener(other)])
    }

    /// A dynamic solid and a fixed one are no pair here: the first finds the second as a wall.
    #[inline(always)]
    pub fn pairs_with(&self, other: &Self, masks: Masks) -> bool {
        let with_wall = (self.flags & other.flags).contains(ColliderFlags::SOLID)
            & (self.flags ^ other.flags).contains(ColliderFlags::DYNAMIC);
        (self.body != other.body) & masks.pair(self.filter, other.filter) & !with_wall
    }
}

/// An awake collider, where the move left it.
#[derive(Clone, Copy)]
pub(super) struct Item<D: Dim> {
    pub core: Aabb<D>,
    pub radius: f32,
    /// Zero unless correction may move its body for its sake.
    pub mass: f32,
    pub collider: u32,
    /// The item that stands for its body.
    pub lead: u32,
    pub tag: Tag,
}

impl<D: Dim> Item<D> {
    #[inline(always)]
    pub fn thickness(&self) -> f32 {
        self.core.size().smallest() + 2.0 * self.radius
    }

    /// Something from each cache line that it lies in.
    #[inline(always)]
    pub fn ends(&self) -> u32 {
        self.core.min[0].to_bits() ^ self.tag.body ^ self.lead
    }
}

/// Two items in one number, the lower first. Items are in the order of their slots, so pairs sort as contacts do.
pub(super) type Pair = u64;

#[inline(always)]
pub(super) fn items_of(pair: Pair) -> [usize; 2] {
    [(pair >> 32) as usize, pair as u32 as usize]
}

#[inline(always)]
fn pair_of(a: u32, b: u32) -> Pair {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

#[derive(Default)]
pub(super) struct Crowd<D: Dim> {
    pub items: Vec<Item<D>>,
    /// By item, up to the last general one: its shape, unless that is made of points.
    shapes: Vec<Option<Convex<'static, D>>>,
    /// By item: all that it can reach while its body keeps within its slack.
    boxes: Vec<Aabb<D>>,
    /// By lead: how far the body may be pushed before its neighbours are looked for again.
    pub slacks: Vec<f32>,
    /// The pairs last found, and how many have been in the whole step.
    pub pairs: Vec<Pair>,
    pub pair_count: usize,
    grid: Grid<D>,
    /// By body, for those with several colliders.
    leads: Vec<u32>,
    has_followers: bool,
    shared: Shared<Vec<Pair>>,
    unsorted: Vec<Pair>,
    counts: Vec<[u32; 2]>,
    strays: Strays<D>,
}

/// The items whose boxes have grown since the grid was built.
#[derive(Default)]
struct Strays<D: Dim> {
    items: Vec<u32>,
    /// Their boxes now, and before the latest growth.
    boxes: Vec<Aabb<D>>,
    before: Vec<Aabb<D>>,
    members: Bits,
    grid: Grid<D>,
}

impl<D: Dim> World<D> {
    /// In the order of their slots, without those that cannot pair with any of these layers and masks.
    #[inline(always)]
    pub(super) fn each_awake_collider(&self, filters: (u32, u32), mut visit: impl FnMut(u32, &Proxy<D>)) {
        let (walls, movers, masks) = (self.walls.members(), self.movers.members(), self.settings.masks);
        for index in if masks.pair(filters, filters) { walls.words_of_either(movers) } else { 0..0 } {
            for collider in Bits::slots_of(index, walls.word(index) | movers.word(index)) {
                let proxy = &self.proxies[collider as usize];
                if masks.pair((proxy.layer, proxy.mask), filters) {
                    visit(collider, proxy);
                }
            }
        }
    }
}

impl<D: Dim> Step<D> {
    pub(super) fn find_pairs(&mut self, world: &World<D>) {
        let (aloof, all_pair) = self.list_items(world);
        let (crowd, masks) = (&mut self.crowd, world.settings.masks);
        crowd.strays.items.clear();
        crowd.strays.members.clear();
        crowd.grid.rebuild(&crowd.boxes, |index| aloof.is_some_and(|aloof| crowd.items[index].tag.filter == aloof));
        for (longest_run, budget) in [(usize::MAX, pair_budget(crowd.items.len())), (CROWDED_RUN, usize::MAX)] {
            crowd.pairs.clear();
            crowd.shared.run(crowd.items.len(), &mut crowd.pairs, |places, pairs| {
                let _ = crowd.grid.pairs(places, longest_run, |a, b| {
                    if all_pair || crowd.items[a as usize].tag.pairs_with(&crowd.items[b as usize].tag, masks) {
                        pairs.push(pair_of(a, b));
                    }
                    if pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
            });
            if crowd.pairs.len() <= budget {
                break;
            }
            self.diagnostics.overcrowded = true;
        }
        crowd.sort_pairs();
    }

    /// Gives the layer and mask that most items have, if those cannot pair with each other: a cloud of bullets.
    /// Also says whether any two items are a pair.
    fn list_items(&mut self, world: &World<D>) -> (Option<(u32, u32)>, bool) {
        let Crowd { items, shapes, boxes, slacks, leads, has_followers, .. } = &mut self.crowd;
        items.clear();
        boxes.clear();
        slacks.clear();
        shapes.clear();
        *has_followers = false;
        let (mut commonest, mut votes) = ((0, 0), 0);
        let (mut some, mut all) = (ColliderFlags::empty(), ColliderFlags::all());
        world.each_awake_collider(
            self.filters,
            #[inline(always)]
            |collider, proxy| {
                let (motion, mut tag) = (&world.motions[proxy.body as usize], Tag::of(proxy));
                tag.flags.set(ColliderFlags::DRIVEN, !motion.velocity.is_zero() || world.moved.contains(proxy.body));
                tag.flags.set(
                    ColliderFlags::UNDISTURBED,
                    world.teleported.is_empty() || !world.teleported.contains(proxy.body),
                );
                (some, all) = (some | tag.flags, all & tag.flags);
                let mut lead = items.len() as u32;
                if motion.flags.contains(BodyFlags::SEVERAL_COLLIDERS) {
                    leads.resize(world.motions.len(), NONE);
                    let known = &mut leads[proxy.body as usize];
                    if items.get(*known as usize).is_none_or(|item| item.tag.body != proxy.body || item.lead != *known)
                    {
                        *known = lead;
                    }
                    (lead, *has_followers) = (*known, true);
                }
                let (core, slack) = (proxy.core.moved(motion.position), motion.slack(self.dt));
                let yields =
                    proxy.is(ColliderFlags::SOLID) && (self.buried.is_empty() || !self.buried.contains(proxy.body));
                boxes.push(core.grown(proxy.radius + slack + world.settings.tolerance_in(&core.grown(proxy.radius))));
                slacks.push(slack);
                if proxy.is(ColliderFlags::GENERAL) {
                    shapes.resize(items.len(), None);
                    shapes.push(if let Figure::Convex(convex) = world.figure(collider) {
                        convex.detached(D::Vector::ZERO)
                    } else {
                        None
                    });
                }
                items.push(Item {
                    core,
                    radius: proxy.radius,
                    mass: if yields { motion.mass } else { 0.0 },
                    collider,
                    lead,
                    tag,
                });
                if votes == 0 {
                    commonest = tag.filter;
                }
                votes += if commonest == tag.filter { 1 } else { -1 };
            },
        );
        let sociable = world.settings.masks.pair(commonest, commonest);
        let alike = votes == items.len() as i32 && !(some ^ all).contains(ColliderFlags::DYNAMIC);
        ((!sociable).then_some(commonest), sociable && alike && !*has_followers)
    }
}

impl<D: Dim> Crowd<D> {
    /// Sorting makes the solver's order, and so every result, independent of the grid.
    fn sort_pairs(&mut self) {
        self.pair_count = self.pairs.len();
        if self.pairs.len() < 32 + self.items.len() / 16 {
            return self.pairs.sort_unstable();
        }
        self.counts.clear();
        self.counts.resize(self.items.len(), [0; 2]);
        for [a, b] in self.pairs.iter().map(|&pair| items_of(pair)) {
            self.counts[a][0] += 1;
            self.counts[b][1] += 1;
        }
        let mut sums = [0; 2];
        for counts in &mut self.counts {
            (*counts, sums) = (sums, [sums[0] + counts[0], sums[1] + counts[1]]);
        }
        for side in [1, 0] {
            std::mem::swap(&mut self.pairs, &mut self.unsorted);
            self.pairs.resize(self.unsorted.len(), 0);
            for &pair in &self.unsorted {
                let next = &mut self.counts[items_of(pair)[side]][side];
                self.pairs[*next as usize] = pair;
                *next += 1;
            }
        }
    }

    /// How a pair stands, with the first item moved by `shift`.
    #[inline(always)]
    pub fn separation(&self, world: &World<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = items_of(pair).map(|index| &self.items[index]);
        let a_is_older = || world.birth(a.collider) < world.birth(b.collider);
        if !(a.tag.flags | b.tag.flags).contains(ColliderFlags::GENERAL) {
            return aligned(
                &a.core.moved(shift),
                a.radius,
                &b.core,
                b.radius,
                || if a_is_older() { 1.0 } else { -1.0 },
            );
        }
        self.general_separation(world, pair, shift)
    }

    #[inline(never)]
    fn general_separation(&self, world: &World<D>, pair: Pair, shift: D::Vector) -> Separation<D> {
        let [a, b] = items_of(pair).map(|index| &self.items[index]);
        let a_is_older = || world.birth(a.collider) < world.birth(b.collider);
        let [of_a, of_b] = items_of(pair).map(|index| self.shapes.get(index).and_then(Option::as_ref));
        // Age only settles ties, which need the two to be level on some axis.
        if let (Some(of_a), Some(of_b)) = (of_a, of_b)
            && D::Vector::all(|i| a.core.center()[i] + shift[i] != b.core.center()[i])
        {
            return separation(of_a, shift, of_b);
        }
        let range = self.slacks[a.lead as usize]
            + self.slacks[b.lead as usize]
            + 2.0 * world.settings.tolerance_in(&a.core.union(b.core));
        let (of_a, of_b) = (world.figure(a.collider), world.figure(b.collider));
        let found = if a_is_older() {
            of_a.separation(shift, &of_b, range)
        } else {
            of_b.separation(-shift, &of_a, range)
                .map(|found| Separation { point: found.point + shift, ..found.flipped() })
        };
        // No two parts are in range, so there is no plane to give.
        found.unwrap_or(Separation { gap: range, normal: D::Vector::ZERO, point: D::Vector::ZERO })
    }

    /// Gives more slack to the bodies that correction has pushed past theirs, lists them, and finds the new pairs that
    /// they can now reach.
    pub fn regather(&mut self, world: &World<D>, shifts: &[D::Vector], escaped: &mut Vec<u32>) {
        escaped.clear();
        let is_past = |(shift, slack): (&D::Vector, &f32)| shift.dot(*shift) > slack * slack;
        for (chunk, (shifts, slacks)) in shifts.chunks(16).zip(self.slacks.chunks(16)).enumerate() {
            if shifts.iter().zip(slacks).fold(false, |any, each| any | is_past(each)) {
                escaped.extend(
                    shifts
                        .iter()
                        .zip(slacks)
                        .zip(chunk as u32 * 16..)
                        .filter(|&(each, _)| is_past(each))
                        .map(|(_, lead)| lead),
                );
            }
        }
        if escaped.is_empty() {
            return;
        }
        let Self { items, boxes, slacks, pairs, grid, strays, .. } = self;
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
            if self.has_followers {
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
        let longest_run = if known + 64 * escaped.len() > budget { CROWDED_RUN } else { usize::MAX };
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
