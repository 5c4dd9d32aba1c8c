//! Moving the plain bodies that have nothing in their way, which is most of them.

use super::Step;
use crate::math::{Aabb, VectorOps};
use crate::spatial::Tree;
use crate::store::{Bits, BodyFlags, Clearing, Motion, Proxy, Sleepers};
use crate::{Dim, Settings, Terrain, Vector, World, limits};

/// The most steps that a body looks ahead. Farther, and most looks find something.
const FORESIGHT: u32 = 16;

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
        let (dt, (mut layers, mut masks)) = (self.dt, self.filters);
        let (clearings, motions) = (&mut clearings.all[..motions.len()], &mut motions[..]);
        for index in members.words() {
            let mut moved_here = 0;
            for body in Bits::slots_of(index, members.word(index)) {
                let (motion, clearing) = (&mut motions[body as usize], &mut clearings[body as usize]);
                let (from, delta) = (motion.position, motion.velocity * dt);
                let to = from + delta;
                if motion.flags & (BodyFlags::PLAIN | BodyFlags::HAS_TARGET) == BodyFlags::PLAIN
                    && (clearing.room.contains(&Aabb { min: from.min(to), max: from.max(to) })
                        || scenery.look(motion, delta, clearing))
                    && walls.is_none_or(|walls| !scenery.meets_wall(walls, motion, delta))
                {
                    (layers, masks) = (layers | clearing.filter.0, masks | clearing.filter.1);
                    moved_here |= u64::from(to != from) << (body % 64);
                    (motion.position, motion.slid) = (to, motion.velocity);
                } else {
                    travellers.push(body);
                }
            }
            if moved_here != 0 {
                moved.set_word(index, moved.word(index) | moved_here);
            }
        }
        self.filters = (layers, masks);
    }
}
