//! Moving the plain bodies that have nothing in their way, which is most of them.

use super::Step;
use super::share::over_parts;
use crate::math::{Aabb, VectorOps};
use crate::spatial::Tree;
use crate::store::{Bits, BodyFlags, Clearing, Motion, Proxy, Sleepers};
use crate::{Dim, Settings, Terrain, Vector, World, limits};

/// The most steps that a body looks ahead. Farther, and most looks find something.
const FORESIGHT: u32 = 16;

/// A thread takes this many groups of 64 bodies at a time.
const PART: usize = 256;

/// Of 64 bodies, those that moved and those that need more than this.
#[derive(Clone, Copy, Default)]
pub(super) struct Drifted {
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
    terrains: &'w [Terrain<D>],
    settings: Settings,
    looks_ahead: bool,
}

impl<D: Dim> Scenery<'_, D> {
    /// All that a body may touch, or be pushed into, from any of some positions.
    #[inline(always)]
    fn reach(&self, motion: &Motion<D>, positions: Aabb<D>) -> Aabb<D> {
        let bounds = self.proxies[motion.first as usize].bounds();
        let region = Aabb { min: positions.min + bounds.min, max: positions.max + bounds.max };
        region.grown(motion.most_slack() + 2.0 * self.settings.tolerance_in(&region))
    }

    fn is_clear(&self, motion: &Motion<D>, positions: Aabb<D>, filter: (u32, u32)) -> bool {
        let (region, masks) = (self.reach(motion, positions), self.settings.masks);
        positions.max.max(-positions.min).largest() <= limits::COORDINATE
            && !self.sleepers.any(&region, self.proxies, |layer, mask| masks.pair(filter, (layer, mask)))
            && !self.terrains.iter().any(|terrain| masks.pair(filter, terrain.filter()) && terrain.may_reach(&region))
    }

    /// Says whether a move is clear, and if it can, finds room for the next few.
    #[inline(never)]
    fn look(&self, motion: &Motion<D>, delta: D::Vector, clearing: &mut Clearing<D>) -> bool {
        let (proxy, here) = (&self.proxies[motion.first as usize], Aabb::point(motion.position));
        clearing.filter = (proxy.layer, proxy.mask);
        // A wall that moves must be listed, so it never gets room.
        if clearing.foresight == 0 || (proxy.is_wall() && !delta.is_zero()) {
            return false;
        }
        if self.looks_ahead && clearing.foresight > 1 && !proxy.is_wall() {
            let ahead = delta * clearing.foresight as f32;
            let room = here.swept(ahead).grown(if motion.yields() { 0.25 * ahead.magnitude() } else { 0.0 });
            if self.is_clear(motion, room, clearing.filter) {
                (clearing.room, clearing.foresight) = (room, (2 * clearing.foresight).min(FORESIGHT));
                return true;
            }
        }
        clearing.foresight = if clearing.foresight == 1 { 2 } else { clearing.foresight.div_ceil(4) };
        self.is_clear(motion, here.swept(delta), clearing.filter)
    }

    #[inline(never)]
    fn meets_wall(&self, walls: &Tree<D>, motion: &Motion<D>, delta: D::Vector) -> bool {
        motion.yields() && walls.any(&self.reach(motion, Aabb::point(motion.position).swept(delta)), |_| true)
    }
}

impl<D: Dim> Step<D> {
    /// Lists the bodies that it could not move in `travellers`.
    pub(super) fn drift(&mut self, world: &mut World<D>, group: Group, travellers: &mut Vec<u32>) {
        let World { motions, proxies, sleepers, terrains, walls, settings, moved, clearings, .. } = world;
        let members = if group == Group::Dynamic { &world.dynamic } else { &world.awake_fixed };
        let walls = walls.tree().filter(|tree| group == Group::Dynamic && !tree.is_empty());
        let scenery = Scenery { proxies, sleepers, terrains, settings: *settings, looks_ahead: self.looks_ahead };
        let (dt, words) = (self.dt, members.words());
        let slots = words.start * 64..(words.end * 64).min(motions.len());
        self.drifted.resize(words.len(), Drifted::default());
        let bodies = motions[slots.clone()].chunks_mut(64 * PART).zip(clearings.all[slots].chunks_mut(64 * PART));
        let parts = bodies.zip(self.drifted.chunks_mut(PART)).enumerate();
        let drift_part = |(part, ((motions, clearings), drifted)): (usize, ((&mut [_], &mut [_]), &mut [Drifted]))| {
            let mut filters = (0, 0);
            for (index, drifted) in drifted.iter_mut().enumerate() {
                let mut done = Drifted::default();
                for body in Bits::slots_of(index, members.word(words.start + part * PART + index)) {
                    let (motion, clearing): (&mut Motion<D>, &mut Clearing<D>) =
                        (&mut motions[body as usize], &mut clearings[body as usize]);
                    let (from, delta) = (motion.position, motion.velocity * dt);
                    let to = from + delta;
                    if motion.flags & (BodyFlags::PLAIN | BodyFlags::HAS_TARGET) == BodyFlags::PLAIN
                        && (clearing.room.contains(&Aabb { min: from.min(to), max: from.max(to) })
                            || scenery.look(motion, delta, clearing))
                        && walls.is_none_or(|walls| !scenery.meets_wall(walls, motion, delta))
                    {
                        filters = either(filters, clearing.filter);
                        done.moved |= u64::from(to != from) << (body % 64);
                        (motion.position, motion.slid) = (to, motion.velocity);
                    } else {
                        done.left |= 1 << (body % 64);
                    }
                }
                *drifted = done;
            }
            filters
        };
        self.filters = either(self.filters, over_parts(parts, drift_part, either));
        for (index, drifted) in words.zip(&self.drifted) {
            travellers.extend(Bits::slots_of(index, drifted.left));
            if drifted.moved != 0 {
                moved.set_word(index, moved.word(index) | drifted.moved);
            }
        }
    }
}

#[inline(always)]
fn either(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
    (a.0 | b.0, a.1 | b.1)
}
