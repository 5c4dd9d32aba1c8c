//! Finding the free space round a plain body, in which its next few moves need no test.

use std::ops::ControlFlow;

use super::either;
use crate::base::{Aabb, Dim, Vector, VectorOps, inlined, limits, max};
use crate::scene::Scene;
use crate::spatial::Tree;
use crate::store::{
    BodyFlags, ColliderFlags, ColliderRest, Course, FreeSpace, FreeSpaceCache, HAS_CORRIDORS, Identity, Motion, Proxy,
    Sleepers,
};
use crate::terrain::Terrains;
use crate::types::{Masks, Settings};

/// The most steps that a body looks ahead. Farther, and a look costs more than it saves.
pub(super) const LOOKAHEAD: u8 = 32;

/// A body is fast if it moves so many times its size in a step.
const FAST: f32 = 4.0;
/// A box lasts if it holds this share of the steps that were looked at.
const LASTING: f32 = 0.125;

/// What plain bodies may run into.
pub(super) struct Scenery<'w, D: Dim> {
    pub proxies: &'w [Proxy<D>],
    pub identities: &'w [Identity],
    pub colliders: &'w [ColliderRest<D>],
    pub sleepers: &'w Sleepers<D>,
    pub terrains: &'w Terrains<D>,
    /// Those that are awake, if they are in these bodies' way.
    pub walls: Option<&'w Tree<D>>,
    pub terrain_paths: &'w [Aabb<D>],
    pub settings: Settings,
    /// The bits of the layers and masks of the sleepers and the terrains.
    pub filter: (u32, u32),
    pub dt: f32,
    pub looks_ahead: bool,
}

impl<D: Dim> Scenery<'_, D> {
    #[inline(always)]
    fn outline(&self, motion: &Motion<D>) -> Outline<D> {
        Outline::of(motion, self.proxies, self.identities, (self.settings.masks, self.filter))
    }

    /// The positions less those near a sleeper, unless that leaves out some that are `needed`, or terrain is near.
    fn room_among(&self, outline: &Outline<D>, positions: Aabb<D>, needed: &Aabb<D>) -> Option<Aabb<D>> {
        let (region, masks) = (outline.reach(positions, &self.settings), self.settings.masks);
        let meets = |layer, mask| masks.pair(outline.filter, (layer, mask));
        let is_in_the_way = |index: usize| {
            masks.pair(outline.filter, self.terrains[index].filter()) && self.terrains[index].may_reach(&region)
        };
        if positions.max.max(-positions.min).largest() > limits::COORDINATE
            || self.terrains.near(&region).any(is_in_the_way)
        {
            return None;
        }
        let (own, mut room) = (outline.bounds, positions);
        let margin = outline.margin + 3.0 * self.settings.tolerance_in(&region);
        let mut avoid = inlined(
            #[inline(always)]
            |obstacle: Aabb<D>| {
                let barred = Aabb::<D> { min: obstacle.min - own.max, max: obstacle.max - own.min }.grown(margin);
                if barred.overlaps(needed) {
                    return ControlFlow::Break(());
                }
                room = room.short_of(&barred, needed);
                ControlFlow::Continue(())
            },
        );
        let flow = self.sleepers.try_each_box(&region, self.proxies, meets, |collider, bounds| {
            let is_general = self.proxies[collider as usize].is(ColliderFlags::GENERAL);
            match is_general && self.colliders[collider as usize].shape.has_parts() {
                true => self.try_each_part(collider, bounds, &region, &mut avoid),
                false => avoid(bounds),
            }
        });
        flow.is_continue().then_some(room)
    }

    /// Visits boxes round the parts of a sleeper that are in a region. A level's bounds alone would hold every body.
    #[inline(never)]
    fn try_each_part(
        &self,
        collider: u32,
        bounds: Aabb<D>,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(Aabb<D>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // Its body's position is not to be read while bodies move, but follows from its bounds, to within rounding.
        let proxy = &self.proxies[collider as usize];
        let rounding = self.settings.tolerance_in(&bounds) + self.settings.tolerance_in(&proxy.core);
        let placed = self.colliders[collider as usize].placed(proxy, bounds.min - proxy.core.min);
        placed.try_few_parts_in(&region.grown(rounding), &mut |part| visit(part.grown(rounding)))
    }

    /// Says whether a move is clear, and if it can, finds room for the next few.
    #[inline(never)]
    pub fn look(&self, motion: &Motion<D>, free_space: &mut FreeSpace<D>) -> bool {
        let delta = motion.velocity * self.dt;
        let (outline, here) = (self.outline(motion), Aabb::point(motion.position));
        free_space.filter = outline.whole_filter;
        // A wall that moves must be listed, so it never gets room.
        if motion.is_wall() && !delta.is_zero() {
            return false;
        }
        let needed = here.swept(delta);
        let had_corridor = free_space.leave_corridor(motion.position, delta);
        if self.looks_ahead && free_space.lookahead > 1 && !motion.is_wall() {
            let ahead = delta * f32::from(free_space.lookahead);
            // One with no velocity may still be pushed, or be put in a new place in every step.
            let aside = max(
                0.5 * ahead.max_abs(),
                outline.margin * (4.0 * f32::from(free_space.lookahead) / f32::from(LOOKAHEAD)),
            );
            let wanted = here.swept(ahead).grown(if motion.yields() { aside } else { 0.0 });
            let room = if had_corridor { None } else { self.room_among(&outline, wanted, &needed) };
            // A corridor takes longer to check in every step, so it is only for the fast, where boxes do not last.
            if HAS_CORRIDORS
                && !(motion.yields() || free_space.course == Course::Winding)
                && delta.max_abs() > FAST * outline.bounds.size().largest()
                && !room.is_some_and(|room| room.holds(motion.position, motion.position + ahead * LASTING))
                && self.find_corridor(&outline, motion.position, delta, free_space)
            {
                return true;
            }
            if free_space.course != Course::Winding {
                free_space.course = Course::Open;
            }
            if let Some(room) = room {
                (free_space.room, free_space.lookahead) = (room, (2 * free_space.lookahead).min(LOOKAHEAD));
                return true;
            }
        }
        free_space.lookahead = if free_space.lookahead == 1 { 2 } else { free_space.lookahead.div_ceil(4) };
        self.room_among(&outline, needed, &needed).is_some()
    }

    #[inline(never)]
    pub fn meets_wall(&self, motion: &Motion<D>) -> bool {
        if !motion.yields() {
            return false;
        }
        let positions = Aabb::point(motion.position).swept(motion.velocity * self.dt);
        let region = self.outline(motion).reach(positions, &self.settings);
        self.walls.is_some_and(|walls| walls.any(&region, |_| true))
            || self.terrain_paths.iter().any(|path| path.overlaps(&region))
    }
}

/// A plain body's active colliders, taken as one. A solid's triggers count only if they may meet the scenery.
pub(super) struct Outline<D: Dim> {
    /// From its position.
    pub bounds: Aabb<D>,
    /// The bits of their layers and masks.
    pub filter: (u32, u32),
    /// The same with those that do not count.
    whole_filter: (u32, u32),
    /// How far it may be pushed without looking round again.
    margin: f32,
}

impl<D: Dim> Outline<D> {
    #[inline(always)]
    fn of(motion: &Motion<D>, proxies: &[Proxy<D>], identities: &[Identity], scenery: (Masks, (u32, u32))) -> Self {
        if motion.flags.contains(BodyFlags::SEVERAL_COLLIDERS) {
            return Self::of_several(motion, proxies, identities, scenery);
        }
        let proxy = &proxies[motion.first as usize];
        let filter = (proxy.layer, proxy.mask);
        Self { bounds: proxy.bounds(), filter, whole_filter: filter, margin: motion.max_margin() }
    }

    #[inline(never)]
    fn of_several(
        motion: &Motion<D>,
        proxies: &[Proxy<D>],
        identities: &[Identity],
        (masks, scenery): (Masks, (u32, u32)),
    ) -> Self {
        let mut all = Self { bounds: Aabb::empty(), filter: (0, 0), whole_filter: (0, 0), margin: motion.max_margin() };
        let colliders = motion.chain(identities).map(|slot| &proxies[slot as usize]);
        for proxy in colliders.filter(|proxy| proxy.is(ColliderFlags::ACTIVE)) {
            let filter = (proxy.layer, proxy.mask);
            all.whole_filter = either(all.whole_filter, filter);
            if proxy.is(ColliderFlags::SOLID) || !motion.yields() || masks.pair(filter, scenery) {
                (all.bounds, all.filter) = (all.bounds.union(proxy.bounds()), either(all.filter, filter));
            }
        }
        all
    }

    /// All that it may touch, or be pushed into, from any of some positions.
    #[inline(always)]
    pub fn reach(&self, positions: Aabb<D>, settings: &Settings) -> Aabb<D> {
        let region = Aabb { min: positions.min + self.bounds.min, max: positions.max + self.bounds.max };
        region.grown(self.margin + 2.0 * settings.tolerance_in(&region))
    }
}

impl<D: Dim> Scene<D> {
    /// Forgets the free space that changes may have filled, and says whether looking ahead is likely to pay. It is not
    /// while the scenery round most bodies changes in every step.
    pub(super) fn check_free_spaces(&mut self) -> bool {
        let FreeSpaceCache { all, any, changes, .. } = &mut self.free_spaces;
        all.resize(self.motions.len(), FreeSpace::default());
        if changes.is_empty() {
            *any = true;
            return true;
        }
        let (mut near, mut far) = (0, 0);
        if *any || changes[0] != Aabb::everywhere() {
            let scenery = (self.settings.masks, self.sleepers.filter_with(self.terrains.filter()));
            for body in self.dynamic.iter().chain(self.awake_fixed.iter()) {
                let (motion, FreeSpace { room, course, .. }) = (&self.motions[body as usize], &mut all[body as usize]);
                if !motion.flags.contains(BodyFlags::PLAIN) {
                    continue;
                }
                let outline = Outline::of(motion, &self.proxies, &self.identities, scenery);
                let region = outline.reach(room.union(Aabb::point(motion.position)), &self.settings);
                if changes.iter().any(|change| change.overlaps(&region)) {
                    (*room, near) = (Aabb::empty(), near + 1);
                    // A corridor is long, and where scenery keeps changing, would be sought again and again.
                    if HAS_CORRIDORS && matches!(course, Course::Corridor(_)) {
                        *course = Course::Winding;
                    }
                } else {
                    far += 1;
                }
            }
        }
        changes.clear();
        *any = far > 0;
        far > near
    }
}
