//! The awake colliders that may meet each other, copied into dense lists where the move left them.

use std::ops::Range;

use crate::contacts::RecordFlags;
use crate::geometry::Convex;
use crate::math::{Aabb, VectorOps};
use crate::shape::Figure;
use crate::share::{Lists, Shared, together};
use crate::store::{Bits, BodyFlags, ColliderFlags, NONE, Proxy};
use crate::{Dim, Masks, Vector, World};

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

    #[inline(always)]
    fn is_like(&self, other: &Self) -> bool {
        (self.filter == other.filter) & !(self.flags ^ other.flags).contains(ColliderFlags::DYNAMIC)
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

/// How the move left bodies among the walls.
#[derive(Default)]
pub(super) struct Plights {
    /// Those that may be within reach of terrain, sleepers or walls.
    pub near_walls: Bits,
    /// Those of them that are inside one.
    pub buried: Bits,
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

#[derive(Default)]
pub(super) struct Items<D: Dim> {
    pub items: Vec<Item<D>>,
    /// By item, up to the last general one: its shape, unless that is made of points.
    pub shapes: Vec<Option<Convex<'static, D>>>,
    /// By item: all that it can reach while its body keeps within its slack.
    pub boxes: Vec<Aabb<D>>,
    /// By lead: how far the body may be pushed before its neighbours are looked for again.
    pub slacks: Vec<f32>,
    /// The items whose bodies may be within reach of walls.
    pub near_walls: Vec<u32>,
    /// Whether any body has several colliders.
    pub has_followers: bool,
    /// Whether two items differ in what they can pair with.
    varied: bool,
    /// By body, for those with several colliders.
    leads: Vec<u32>,
}

impl<D: Dim> Lists for Items<D> {
    fn join(&mut self, later: &mut Self) {
        let first = self.items.len();
        let differs =
            self.items.first().zip(later.items.first()).is_some_and(|(ours, theirs)| !ours.tag.is_like(&theirs.tag));
        self.varied |= differs | std::mem::take(&mut later.varied);
        self.has_followers |= std::mem::take(&mut later.has_followers);
        if !later.shapes.is_empty() {
            self.shapes.resize(first, None);
            self.shapes.append(&mut later.shapes);
        }
        self.near_walls.extend(later.near_walls.drain(..).map(|item| item + first as u32));
        together(
            later.items.len(),
            || (self.boxes.append(&mut later.boxes), self.slacks.append(&mut later.slacks)),
            || self.items.extend(later.items.drain(..).map(|item| Item { lead: item.lead + first as u32, ..item })),
        );
    }
}

impl<D: Dim> World<D> {
    /// The slots that may hold awake colliders that pair, given the bits of all their layers and masks.
    pub(super) fn awake_slots(&self, filters: (u32, u32)) -> Range<usize> {
        let words = self.walls.members().words_of_either(self.movers.members());
        if self.settings.masks.pair(filters, filters) { words.start * 64..words.end * 64 } else { 0..0 }
    }

    /// Visits those colliders in order. Each group of 64 slots goes with the range that holds its first.
    #[inline(always)]
    pub(super) fn each_awake_collider(
        &self,
        slots: Range<usize>,
        filters: (u32, u32),
        mut visit: impl FnMut(u32, &Proxy<D>),
    ) {
        let (walls, movers, masks) = (self.walls.members(), self.movers.members(), self.settings.masks);
        for index in slots.start.div_ceil(64)..slots.end.div_ceil(64) {
            for collider in Bits::slots_of(index, walls.word(index) | movers.word(index)) {
                let proxy = &self.proxies[collider as usize];
                if masks.pair((proxy.layer, proxy.mask), filters) {
                    visit(collider, proxy);
                }
            }
        }
    }
}

impl<D: Dim> Items<D> {
    pub fn fill(
        &mut self,
        shared: &mut Shared<Self>,
        world: &World<D>,
        filters: (u32, u32),
        plights: &Plights,
        dt: f32,
    ) {
        self.items.clear();
        self.near_walls.clear();
        self.shapes.clear();
        self.boxes.clear();
        self.slacks.clear();
        (self.has_followers, self.varied) = (false, false);
        let slots = world.awake_slots(filters);
        shared.run(slots.len(), self, |stretch, lists| {
            let stretch = slots.start + stretch.start..slots.start + stretch.end;
            world.each_awake_collider(
                stretch,
                filters,
                #[inline(always)]
                |collider, proxy| lists.add(world, collider, proxy, plights, dt),
            );
        });
        if self.has_followers {
            self.choose_leads(world);
        }
    }

    #[inline(always)]
    fn add(&mut self, world: &World<D>, collider: u32, proxy: &Proxy<D>, plights: &Plights, dt: f32) {
        let Plights { near_walls, buried } = plights;
        let (motion, mut tag) = (&world.motions[proxy.body as usize], Tag::of(proxy));
        tag.flags.set(ColliderFlags::DRIVEN, !motion.velocity.is_zero() || world.moved.contains(proxy.body));
        tag.flags
            .set(ColliderFlags::UNDISTURBED, world.teleported.is_empty() || !world.teleported.contains(proxy.body));
        self.has_followers |= motion.flags.contains(BodyFlags::SEVERAL_COLLIDERS);
        self.varied |= self.items.first().is_some_and(|first| !first.tag.is_like(&tag));
        let (core, radius, slack) = (proxy.core.moved(motion.position), proxy.radius, motion.slack(dt));
        self.boxes.push(core.grown(radius + slack + world.settings.tolerance_in(&core.grown(radius))));
        self.slacks.push(slack);
        if proxy.is(ColliderFlags::GENERAL) {
            self.add_shape(world, collider);
        }
        let mut yields = proxy.is(ColliderFlags::SOLID);
        if near_walls.contains(proxy.body) {
            self.near_walls.push(self.items.len() as u32);
            yields &= !buried.contains(proxy.body);
        }
        let mass = if yields { motion.mass } else { 0.0 };
        self.items.push(Item { core, radius, mass, collider, lead: self.items.len() as u32, tag });
    }

    fn add_shape(&mut self, world: &World<D>, collider: u32) {
        self.shapes.resize(self.items.len(), None);
        self.shapes.push(match world.figure(collider) {
            Figure::Convex(convex) => convex.detached(D::Vector::ZERO),
            Figure::Compound(_) => None,
        });
    }

    /// A body's first item leads the others.
    fn choose_leads(&mut self, world: &World<D>) {
        self.leads.resize(world.motions.len(), NONE);
        self.items.iter().rev().for_each(|item| self.leads[item.tag.body as usize] = item.lead);
        self.items.iter_mut().for_each(|item| item.lead = self.leads[item.tag.body as usize]);
    }

    /// Gives the layer and mask that most items have, if those cannot pair with each other: a cloud of bullets.
    /// Also says whether any two items are a pair.
    pub fn sociability(&self, masks: Masks) -> (Option<(u32, u32)>, bool) {
        let (mut commonest, mut votes) = ((0, 0), 0);
        for item in self.items.iter().take(if self.varied { usize::MAX } else { 1 }) {
            if votes == 0 {
                commonest = item.tag.filter;
            }
            votes += if commonest == item.tag.filter { 1 } else { -1 };
        }
        let sociable = masks.pair(commonest, commonest);
        ((!sociable).then_some(commonest), sociable && !self.varied && !self.has_followers)
    }
}
