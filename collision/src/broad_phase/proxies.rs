//! The awake colliders that may meet each other, copied into dense lists where the move left them.

use std::ops::Range;

use crate::base::threads::{Lists, Shared, together};
use crate::base::{Aabb, Bits, Dim, VectorOps};
use crate::contacts::RecordFlags;
use crate::scene::Scene;
use crate::store::{BodyFlags, ColliderFlags, NONE, Proxy};
use crate::types::Masks;

/// What decides whether two colliders are a pair.
#[derive(Clone, Copy)]
pub(crate) struct Tag {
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

/// How the move left bodies among the walls.
#[derive(Default)]
pub(crate) struct WallFlags {
    /// Those that may be within reach of terrain, sleepers or walls.
    pub near_walls: Bits,
    /// Those of them that are inside one.
    pub buried: Bits,
}

/// An awake collider, where the move left it.
#[derive(Clone, Copy)]
pub(crate) struct AwakeProxy<D: Dim> {
    pub core: Aabb<D>,
    pub radius: f32,
    /// Zero unless correction may move its body for its sake.
    pub mass: f32,
    pub collider: u32,
    /// The proxy that stands for its body.
    pub solver_body: u32,
    pub tag: Tag,
}

#[derive(Default)]
pub(crate) struct Proxies<D: Dim> {
    pub proxies: Vec<AwakeProxy<D>>,
    /// By proxy: all that it can reach while its body keeps within its margin.
    pub boxes: Vec<Aabb<D>>,
    /// By solver body: how far the body may be pushed before its neighbours are looked for again.
    pub margins: Vec<f32>,
    /// The proxies whose bodies may be within reach of walls.
    pub near_walls: Vec<u32>,
    /// How many have general shapes.
    pub general: usize,
    /// Whether any body has several colliders.
    pub has_followers: bool,
    /// The bits of their layers and masks that any has, and that any lacks.
    filter_bits: [u64; 2],
    /// How many are on dynamic bodies.
    dynamic: usize,
    /// By body, for those with several colliders.
    solver_bodies: Vec<u32>,
}

impl<D: Dim> Lists for Proxies<D> {
    fn join(&mut self, later: &mut Self) {
        let first = self.proxies.len();
        self.add_filter_bits(std::mem::take(&mut later.filter_bits));
        self.dynamic += std::mem::take(&mut later.dynamic);
        self.has_followers |= std::mem::take(&mut later.has_followers);
        self.general += std::mem::take(&mut later.general);
        self.near_walls.extend(later.near_walls.drain(..).map(|proxy| proxy + first as u32));
        together(
            later.proxies.len(),
            || (self.boxes.append(&mut later.boxes), self.margins.append(&mut later.margins)),
            || {
                self.proxies.extend(
                    later
                        .proxies
                        .drain(..)
                        .map(|proxy| AwakeProxy { solver_body: proxy.solver_body + first as u32, ..proxy }),
                )
            },
        );
    }
}

impl<D: Dim> Scene<D> {
    /// The slots that may hold awake colliders that pair, given the bits of all their layers and masks.
    pub(crate) fn awake_slots(&self, filters: (u32, u32)) -> Range<usize> {
        let words = self.walls.members().words_of_either(self.movers.members());
        if self.settings.masks.pair(filters, filters) { words.start * 64..words.end * 64 } else { 0..0 }
    }

    /// Visits those colliders in order. Each group of 64 slots goes with the range that holds its first.
    #[inline(always)]
    pub(crate) fn each_awake_collider(
        &self,
        slots: Range<usize>,
        filters: (u32, u32),
        mut visit: impl FnMut(u32, &Proxy<D>),
    ) {
        let (walls, movers, masks) = (self.walls.members(), self.movers.members(), self.settings.masks);
        for index in slots.start.div_ceil(64)..slots.end.div_ceil(64) {
            for collider in Bits::slots_of(index, walls.word(index) | movers.word(index)) {
                let proxy = &self.proxies[collider as usize];
                // There are no slots unless `filters` pairs with itself.
                if (proxy.layer, proxy.mask) == filters || masks.pair((proxy.layer, proxy.mask), filters) {
                    visit(collider, proxy);
                }
            }
        }
    }
}

impl<D: Dim> Proxies<D> {
    pub fn fill(
        &mut self,
        shared: &mut Shared<Self>,
        scene: &Scene<D>,
        filters: (u32, u32),
        wall_flags: &WallFlags,
        dt: f32,
    ) {
        self.proxies.clear();
        self.near_walls.clear();
        self.boxes.clear();
        self.margins.clear();
        (self.has_followers, self.filter_bits, self.dynamic, self.general) = Default::default();
        let slots = scene.awake_slots(filters);
        let most = slots.len().min(scene.awake_count());
        self.proxies.reserve(most);
        self.boxes.reserve(most);
        self.margins.reserve(most);
        shared.run(slots.len(), self, |stretch, lists| {
            let stretch = slots.start + stretch.start..slots.start + stretch.end;
            scene.each_awake_collider(
                stretch,
                filters,
                #[inline(always)]
                |collider, proxy| lists.add(scene, collider, proxy, wall_flags, dt),
            );
        });
        if self.has_followers {
            self.choose_solver_bodies(scene);
        }
    }

    #[inline(always)]
    fn add(&mut self, scene: &Scene<D>, collider: u32, proxy: &Proxy<D>, wall_flags: &WallFlags, dt: f32) {
        let WallFlags { near_walls, buried } = wall_flags;
        let (motion, mut tag) = (&scene.motions[proxy.body as usize], Tag::of(proxy));
        tag.flags.set(ColliderFlags::DRIVEN, !motion.velocity.is_zero() || scene.moved.contains(proxy.body));
        tag.flags
            .set(ColliderFlags::UNDISTURBED, scene.teleported.is_empty() || !scene.teleported.contains(proxy.body));
        self.has_followers |= motion.flags.contains(BodyFlags::SEVERAL_COLLIDERS);
        let filter = u64::from(proxy.mask) << 32 | u64::from(proxy.layer);
        self.add_filter_bits([filter, !filter]);
        self.dynamic += usize::from(proxy.is(ColliderFlags::DYNAMIC));
        let (core, radius, margin) = (proxy.core.moved(motion.position), proxy.radius, motion.margin(dt));
        self.boxes.push(core.grown(radius + margin + scene.settings.tolerance_in(&core.grown(radius))));
        self.margins.push(margin);
        self.general += usize::from(proxy.is(ColliderFlags::GENERAL));
        // Whether a body is near walls is a coin toss, so it is listed and then perhaps taken back.
        self.near_walls.push(self.proxies.len() as u32);
        self.near_walls.truncate(self.near_walls.len() - usize::from(!near_walls.contains(proxy.body)));
        let yields = proxy.is(ColliderFlags::SOLID) && (buried.is_empty() || !buried.contains(proxy.body));
        let mass = if yields { motion.mass } else { 0.0 };
        self.proxies.push(AwakeProxy { core, radius, mass, collider, solver_body: self.proxies.len() as u32, tag });
    }

    #[inline(always)]
    fn add_filter_bits(&mut self, [has, lacks]: [u64; 2]) {
        self.filter_bits = [self.filter_bits[0] | has, self.filter_bits[1] | lacks];
    }

    /// A body's first proxy stands for all the others in the solver.
    fn choose_solver_bodies(&mut self, scene: &Scene<D>) {
        self.solver_bodies.resize(scene.motions.len(), NONE);
        self.proxies.iter().rev().for_each(|proxy| self.solver_bodies[proxy.tag.body as usize] = proxy.solver_body);
        self.proxies.iter_mut().for_each(|proxy| proxy.solver_body = self.solver_bodies[proxy.tag.body as usize]);
    }

    /// Gives the layer and mask that most proxies have, if those cannot pair with each other: a cloud of bullets.
    /// Also says whether any two proxies are a pair.
    pub fn sociability(&self, masks: Masks) -> (Option<(u32, u32)>, bool) {
        let (mut commonest, mut votes, share_filter) = ((0, 0), 0, self.filter_bits[0] & self.filter_bits[1] == 0);
        for proxy in self.proxies.iter().take(if share_filter { 1 } else { usize::MAX }) {
            if votes == 0 {
                commonest = proxy.tag.filter;
            }
            votes += if commonest == proxy.tag.filter { 1 } else { -1 };
        }
        let are_alike = share_filter && [0, self.proxies.len()].contains(&self.dynamic);
        let sociable = masks.pair(commonest, commonest);
        ((!sociable).then_some(commonest), sociable && are_alike && !self.has_followers)
    }
}
