//! Moving the plain bodies that have nothing in their way, which is most of them.

use std::ops::ControlFlow;

use super::{Step, either};
use crate::base::threads::over_parts;
use crate::base::{Aabb, Bits, Dim, Vector, VectorOps, inlined, limits, prefetch};
use crate::geometry::ones;
use crate::scene::Scene;
use crate::spatial::Tree;
use crate::store::{BodyFlags, FreeSpace, FreeSpaceCache, Motion, Proxy, Sleepers};
use crate::terrain::Terrains;
use crate::types::Settings;

/// The most steps that a body looks ahead. Farther, and a look costs more than it saves.
const LOOKAHEAD: u32 = 32;

/// A thread takes this many groups of 64 bodies at a time.
const PART: usize = 256;

/// Of 64 bodies, those that moved and those that need more than this.
#[derive(Clone, Copy, Default)]
pub(super) struct Integrated {
    moved: u64,
    left: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Fixed,
    Dynamic,
}

struct Scenery<'w, D: Dim> {
    proxies: &'w [Proxy<D>],
    sleepers: &'w Sleepers<D>,
    terrains: &'w Terrains<D>,
    /// Those that are awake, if they are in these bodies' way.
    walls: Option<&'w Tree<D>>,
    terrain_paths: &'w [Aabb<D>],
    settings: Settings,
    dt: f32,
    looks_ahead: bool,
}

impl<D: Dim> Scenery<'_, D> {
    /// Moves the members among 64 bodies, and adds to the bits of their layers and masks.
    #[inline(always)]
    fn integrate(
        &self,
        members: u64,
        motions: &mut [Motion<D>],
        free_spaces: &mut [FreeSpace<D>],
        filters: &mut (u32, u32),
    ) -> Integrated {
        let (dt, free_spaces) = (self.dt, &mut free_spaces[..motions.len()]);
        let has_walls = self.walls.is_some() || !self.terrain_paths.is_empty();
        let (mut unsure, mut clear, mut still, mut bits) = (0, 0, 0, 0);
        let mut advance = inlined(
            #[inline(always)]
            |body: usize, motion: &mut Motion<D>, (layer, mask): (u32, u32)| {
                if !(has_walls && self.meets_wall(motion)) {
                    let to = motion.position + motion.velocity * dt;
                    (clear, still) = (clear | 1 << body, still | u64::from(to == motion.position) << body);
                    (motion.position, motion.slid) = (to, motion.velocity);
                    bits |= u64::from(mask) << 32 | u64::from(layer);
                }
            },
        );
        for body in ones(members) {
            let (motion, free_space) = (&mut motions[body], &free_spaces[body]);
            if motion.is_plain() && free_space.room.holds(motion.position, motion.position + motion.velocity * dt) {
                advance(body, motion, free_space.filter);
            } else {
                // One that is touching something has no need to look.
                unsure |= u64::from(motion.is_plain() & (free_space.lookahead > 0)) << body;
                self.proxies.get(motion.first as usize).into_iter().for_each(prefetch);
            }
        }
        for body in ones(unsure) {
            if self.look(&motions[body], &mut free_spaces[body]) {
                advance(body, &mut motions[body], free_spaces[body].filter);
            }
        }
        *filters = either(*filters, (bits as u32, (bits >> 32) as u32));
        Integrated { moved: clear & !still, left: members & !clear }
    }

    #[inline(always)]
    fn reach(&self, motion: &Motion<D>, positions: Aabb<D>) -> Aabb<D> {
        reach(motion, &self.proxies[motion.first as usize], positions, &self.settings)
    }

    /// The positions less those near a sleeper, unless that leaves out some that are `needed`, or terrain is near.
    fn room_among(
        &self,
        motion: &Motion<D>,
        positions: Aabb<D>,
        needed: &Aabb<D>,
        filter: (u32, u32),
    ) -> Option<Aabb<D>> {
        let (region, masks) = (self.reach(motion, positions), self.settings.masks);
        let is_in_the_way =
            |index: usize| masks.pair(filter, self.terrains[index].filter()) && self.terrains[index].may_reach(&region);
        if positions.max.max(-positions.min).largest() > limits::COORDINATE
            || self.terrains.near(&region).any(is_in_the_way)
        {
            return None;
        }
        let own = self.proxies[motion.first as usize].bounds();
        let (margin, mut room) = (motion.max_margin() + 3.0 * self.settings.tolerance_in(&region), positions);
        let meets = |layer, mask| masks.pair(filter, (layer, mask));
        let flow = self.sleepers.try_each_box(&region, self.proxies, meets, |sleeper| {
            let barred = Aabb::<D> { min: sleeper.min - own.max, max: sleeper.max - own.min }.grown(margin);
            if barred.overlaps(needed) {
                return ControlFlow::Break(());
            }
            room = room.short_of(&barred, needed);
            ControlFlow::Continue(())
        });
        flow.is_continue().then_some(room)
    }

    /// Says whether a move is clear, and if it can, finds room for the next few.
    #[inline(never)]
    fn look(&self, motion: &Motion<D>, free_space: &mut FreeSpace<D>) -> bool {
        let delta = motion.velocity * self.dt;
        let (proxy, here) = (&self.proxies[motion.first as usize], Aabb::point(motion.position));
        free_space.filter = (proxy.layer, proxy.mask);
        // A wall that moves must be listed, so it never gets room.
        if proxy.is_wall() && !delta.is_zero() {
            return false;
        }
        let needed = here.swept(delta);
        if self.looks_ahead && free_space.lookahead > 1 && !proxy.is_wall() {
            let ahead = delta * free_space.lookahead as f32;
            let wanted = here.swept(ahead).grown(if motion.yields() { 0.5 * ahead.max_abs() } else { 0.0 });
            if let Some(room) = self.room_among(motion, wanted, &needed, free_space.filter) {
                (free_space.room, free_space.lookahead) = (room, (2 * free_space.lookahead).min(LOOKAHEAD));
                return true;
            }
        }
        free_space.lookahead = if free_space.lookahead == 1 { 2 } else { free_space.lookahead.div_ceil(4) };
        self.room_among(motion, needed, &needed, free_space.filter).is_some()
    }

    #[inline(never)]
    fn meets_wall(&self, motion: &Motion<D>) -> bool {
        let positions = Aabb::point(motion.position).swept(motion.velocity * self.dt);
        let region = self.reach(motion, positions);
        motion.yields()
            && (self.walls.is_some_and(|walls| walls.any(&region, |_| true))
                || self.terrain_paths.iter().any(|path| path.overlaps(&region)))
    }
}

/// All that a plain body may touch, or be pushed into, from any of some positions.
#[inline(always)]
fn reach<D: Dim>(motion: &Motion<D>, proxy: &Proxy<D>, positions: Aabb<D>, settings: &Settings) -> Aabb<D> {
    let region = Aabb { min: positions.min + proxy.bounds().min, max: positions.max + proxy.bounds().max };
    region.grown(motion.max_margin() + 2.0 * settings.tolerance_in(&region))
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
            for body in self.dynamic.iter().chain(self.awake_fixed.iter()) {
                let (motion, room) = (&self.motions[body as usize], &mut all[body as usize].room);
                let is_plain = motion.flags.contains(BodyFlags::PLAIN);
                let Some(proxy) = self.proxies.get(motion.first as usize).filter(|_| is_plain) else { continue };
                let region = reach(motion, proxy, room.union(Aabb::point(motion.position)), &self.settings);
                if changes.iter().any(|change| change.overlaps(&region)) {
                    (*room, near) = (Aabb::empty(), near + 1);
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

impl<D: Dim> Step<D> {
    /// Lists the bodies that it could not move in `travellers`.
    pub(super) fn integrate(&mut self, scene: &mut Scene<D>, group: Group, travellers: &mut Vec<u32>) {
        let Scene { motions, proxies, sleepers, terrains, walls, settings, moved, free_spaces, terrain_paths, .. } =
            scene;
        let members = if group == Group::Dynamic { &scene.dynamic } else { &scene.awake_fixed };
        let walls = walls.tree().filter(|tree| group == Group::Dynamic && !tree.is_empty());
        let (dt, looks_ahead, words) = (self.dt, self.looks_ahead, members.words());
        let scenery =
            Scenery { proxies, sleepers, terrains, walls, terrain_paths, settings: *settings, dt, looks_ahead };
        let slots = words.start * 64..(words.end * 64).min(motions.len());
        self.integrated.resize(words.len(), Integrated::default());
        let bodies = motions[slots.clone()].chunks_mut(64 * PART).zip(free_spaces.all[slots].chunks_mut(64 * PART));
        let parts = bodies.zip(self.integrated.chunks_mut(PART)).enumerate();
        let integrate_part =
            |(part, ((motions, free_spaces), integrated)): (usize, ((&mut [_], &mut [_]), &mut [_]))| {
                let mut filters = (0, 0);
                let groups = motions.chunks_mut(64).zip(free_spaces.chunks_mut(64));
                for (index, ((motions, free_spaces), integrated)) in groups.zip(integrated).enumerate() {
                    let members = members.word(words.start + part * PART + index);
                    *integrated = scenery.integrate(members, motions, free_spaces, &mut filters);
                }
                filters
            };
        self.filters = either(self.filters, over_parts(parts, integrate_part, either));
        for (index, integrated) in words.zip(&self.integrated) {
            travellers.extend(Bits::slots_of(index, integrated.left));
            if integrated.moved != 0 {
                moved.set_word(index, moved.word(index) | integrated.moved);
            }
        }
    }
}
