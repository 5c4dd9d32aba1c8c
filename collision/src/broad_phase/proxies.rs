//! The awake colliders that may meet each other, copied into dense lists where the move left them.

use std::ops::Range;

use super::filter::{PairFilter, Tag};
use crate::base::threads::{Lists, Shared, together};
use crate::base::{Aabb, Bits, Dim, VectorOps};
use crate::scene::Scene;
use crate::store::{BodyFlags, ColliderFlags, NONE, Proxy};
use crate::types::Masks;

/// How the move left bodies among the walls.
#[derive(Default)]
pub(crate) struct WallFlags {
    /// Those that may be within reach of terrain, sleepers or walls.
    pub near_walls: Bits,
    /// Those of them that are inside one.
    pub buried: Bits,
}

/// An awake collider, where the move left it.
#[derive(Clone, Copy, Default)]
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

/// The bits of layers and masks, and the flags, that any of some proxies has, and that all have.
#[derive(Clone, Copy)]
struct Summary {
    filters: [u64; 2],
    flags: [ColliderFlags; 2],
    body_flags: BodyFlags,
}

impl Default for Summary {
    fn default() -> Self {
        Self { filters: [0, !0], flags: [ColliderFlags::empty(), ColliderFlags::all()], body_flags: BodyFlags::empty() }
    }
}

impl Summary {
    #[inline(always)]
    fn of(tag: &Tag, body_flags: BodyFlags) -> Self {
        let filter = u64::from(tag.filter.1) << 32 | u64::from(tag.filter.0);
        Self { filters: [filter; 2], flags: [tag.flags; 2], body_flags }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            filters: [self.filters[0] | other.filters[0], self.filters[1] & other.filters[1]],
            flags: [self.flags[0] | other.flags[0], self.flags[1] & other.flags[1]],
            body_flags: self.body_flags | other.body_flags,
        }
    }
}

#[derive(Default)]
pub(crate) struct Proxies<D: Dim> {
    pub proxies: Vec<AwakeProxy<D>>,
    /// By proxy: its collider again, for a quick look through them all.
    pub colliders: Vec<u32>,
    /// By proxy: all that it can reach while its body keeps within its margin.
    pub boxes: Vec<Aabb<D>>,
    /// By solver body: how far the body may be pushed before its neighbours are looked for again.
    pub margins: Vec<f32>,
    /// The solver bodies that have been given more than their usual margins.
    pub widened: Bits,
    /// How many have general shapes.
    pub general: usize,
    summary: Summary,
    /// By body, for those with several colliders.
    solver_bodies: Vec<u32>,
}

impl<D: Dim> Lists for Proxies<D> {
    /// The later lists stay full, so that the next step need only overwrite them.
    fn join(&mut self, later: &mut Self) {
        let first = self.proxies.len() as u32;
        (self.summary, self.general) = (self.summary.join(later.summary), self.general + later.general);
        let moved = |proxy: &AwakeProxy<D>| AwakeProxy { solver_body: proxy.solver_body + first, ..*proxy };
        together(
            later.proxies.len(),
            || {
                self.colliders.extend_from_slice(&later.colliders);
                self.boxes.extend_from_slice(&later.boxes);
                self.margins.extend_from_slice(&later.margins);
            },
            || self.proxies.extend(later.proxies.iter().map(moved)),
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
        let proxies = &self.proxies[..];
        for index in slots.start.div_ceil(64)..slots.end.div_ceil(64) {
            for collider in Bits::slots_of(index, walls.word(index) | movers.word(index)) {
                let proxy = &proxies[collider as usize];
                // There are no slots unless `filters` pairs with itself.
                if (proxy.layer, proxy.mask) == filters || masks.pair((proxy.layer, proxy.mask), filters) {
                    visit(collider, proxy);
                }
            }
        }
    }
}

impl<D: Dim> Proxies<D> {
    pub fn fill(&mut self, shared: &mut Shared<Self>, scene: &Scene<D>, filters: (u32, u32), buried: &Bits, dt: f32) {
        let slots = scene.awake_slots(filters);
        shared.run(slots.len(), self, |stretch, lists| {
            lists.copy(scene, slots.start + stretch.start..slots.start + stretch.end, filters, dt);
            lists.mark_exceptions(scene, buried);
        });
        if self.has_followers() {
            self.choose_solver_bodies(scene);
        }
        self.widened.clear();
        self.widened.reserve(self.proxies.len());
        if self.summary.body_flags.contains(BodyFlags::HAS_LONG_PUSH) {
            self.recall_long_pushes(&scene.motions);
        }
    }

    pub fn solver_body_of(&self, scene: &Scene<D>, body: u32) -> Option<u32> {
        let proxy = scene.active_colliders(body).find_map(|collider| self.colliders.binary_search(&collider).ok())?;
        Some(self.proxies[proxy].solver_body)
    }

    /// Whether any body has several colliders.
    pub fn has_followers(&self) -> bool {
        self.summary.body_flags.contains(BodyFlags::SEVERAL_COLLIDERS)
    }

    fn resize(&mut self, count: usize) {
        self.proxies.resize(count, AwakeProxy::default());
        self.colliders.resize(count, 0);
        self.boxes.resize(count, Aabb::default());
        self.margins.resize(count, 0.0);
    }

    /// Takes the colliders in some slots, as if no body were buried or teleported.
    #[inline(never)]
    fn copy(&mut self, scene: &Scene<D>, slots: Range<usize>, filters: (u32, u32), dt: f32) {
        let most = (slots.len() + 63).min(scene.awake_count());
        self.resize(most);
        let (proxies, colliders, boxes, margins) = (
            &mut self.proxies[..most],
            &mut self.colliders[..most],
            &mut self.boxes[..most],
            &mut self.margins[..most],
        );
        let (mut count, mut summary, settings, motions) = (0, Summary::default(), scene.settings, &scene.motions[..]);
        scene.each_awake_collider(
            slots,
            filters,
            #[inline(always)]
            |collider, proxy| {
                let (motion, mut tag) = (&motions[proxy.body as usize], Tag::of(proxy));
                tag.flags |= ColliderFlags::DRIVEN | ColliderFlags::UNDISTURBED;
                if motion.velocity.is_zero() && !scene.moved.contains(proxy.body) {
                    tag.flags.remove(ColliderFlags::DRIVEN);
                }
                summary = summary.join(Summary::of(&tag, motion.flags));
                let (core, radius, margin) = (proxy.core.moved(motion.position), proxy.radius, motion.margin(dt));
                let mass = if proxy.is(ColliderFlags::SOLID) { motion.mass } else { 0.0 };
                proxies[count] = AwakeProxy { core, radius, mass, collider, solver_body: count as u32, tag };
                boxes[count] = core.grown(radius + margin + settings.tolerance_in(&core.grown(radius)));
                (colliders[count], margins[count]) = (collider, margin);
                count += 1;
            },
        );
        self.resize(count);
        self.summary = summary;
    }

    /// Counts the general shapes, and marks the buried and the teleported.
    fn mark_exceptions(&mut self, scene: &Scene<D>, buried: &Bits) {
        self.general = 0;
        if self.summary.flags[0].contains(ColliderFlags::GENERAL) || !buried.is_empty() || !scene.teleported.is_empty()
        {
            for AwakeProxy { tag, mass, .. } in &mut self.proxies {
                self.general += usize::from(tag.flags.contains(ColliderFlags::GENERAL));
                tag.flags.set(ColliderFlags::UNDISTURBED, !scene.teleported.contains(tag.body));
                *mass = if buried.contains(tag.body) { 0.0 } else { *mass };
            }
        }
    }

    /// A body's first proxy stands for all the others in the solver.
    fn choose_solver_bodies(&mut self, scene: &Scene<D>) {
        self.solver_bodies.resize(scene.motions.len(), NONE);
        self.proxies.iter().rev().for_each(|proxy| self.solver_bodies[proxy.tag.body as usize] = proxy.solver_body);
        self.proxies.iter_mut().for_each(|proxy| proxy.solver_body = self.solver_bodies[proxy.tag.body as usize]);
    }

    pub fn pair_filter(&self, masks: Masks) -> PairFilter<'_, D> {
        let Summary { filters, flags, .. } = self.summary;
        let are_alike = filters[0] & !filters[1] == 0 && !(flags[0] - flags[1]).contains(ColliderFlags::DYNAMIC);
        let is_sociable = |proxy: &AwakeProxy<D>| masks.pair(proxy.tag.filter, proxy.tag.filter);
        let passes_all = are_alike && self.proxies.first().is_some_and(is_sociable) && !self.has_followers();
        PairFilter { proxies: &self.proxies, masks, passes_all }
    }
}
