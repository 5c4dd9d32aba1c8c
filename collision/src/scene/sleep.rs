//! Fixed bodies that nothing disturbs fall asleep, and cost a step nothing. Users never see it.

use super::Scene;
use crate::base::{Aabb, Bits, Dim, VectorOps};
use crate::store::{Batch, BodyFlags, ColliderFlags, Sleepers};

/// Bodies fall asleep together, once in this many steps, since each batch builds a tree.
const PERIOD: u32 = 32;
/// So many new fixed bodies are a level being loaded, and do not wait for the period.
const CROWD: u32 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SleepTimer {
    /// Steps since the period began.
    pub phase: u32,
    /// Still, fixed bodies inserted since any last fell asleep.
    pub newcomers: u32,
}

/// Bodies that are to fall asleep, and their active colliders.
pub(crate) struct Idle {
    pub bodies: Vec<u32>,
    pub colliders: Vec<u32>,
}

impl<D: Dim> Scene<D> {
    /// Call it before changing a body.
    #[inline]
    pub(crate) fn wake(&mut self, body: u32) {
        let flags = &mut self.motions[body as usize].flags;
        let asleep = flags.contains(BodyFlags::ASLEEP);
        *flags = (*flags - (BodyFlags::ASLEEP | BodyFlags::STOOD_STILL)) | BodyFlags::DISTURBED;
        if asleep {
            self.awake_fixed.set(body, true);
            self.free_spaces.forget(body);
            self.each_collider(body, Self::wake_collider);
            if self.holding.contains(body) {
                self.holding.set(body, false);
                self.set_target(body, self.pose_of(body));
            }
        }
    }

    fn wake_collider(&mut self, collider: u32) {
        let proxy = &mut self.proxies[collider as usize];
        self.contacts.unsettled |= proxy.is(ColliderFlags::HAS_RESTING);
        proxy.flags.remove(ColliderFlags::HAS_RESTING);
        self.sleepers.remove(proxy);
        self.list(collider);
    }

    /// Call it before changing what a region holds, other than a body.
    #[inline(never)]
    pub(crate) fn wake_in(&mut self, region: &Aabb<D>) {
        self.free_spaces.forget_all();
        let mut bodies = Vec::new();
        let mut found = |collider: u32| bodies.push(self.proxies[collider as usize].body);
        self.sleepers.each(region, &self.proxies, |_, _| true, &mut found);
        bodies.into_iter().for_each(|body| self.wake(body));
    }

    /// It differs after any change to the terrains or the sleepers that a body could feel.
    pub fn scenery_version(&self) -> (u64, usize) {
        (self.free_spaces.edition, self.sleepers.stale)
    }

    /// Tells the indexes what a step has moved.
    pub(crate) fn note_moves(&mut self) {
        self.walls.forget_tree();
        if !self.movers.would_list(self.moved.len()) {
            return self.movers.forget_tree();
        }
        let moved = std::mem::take(&mut self.moved);
        moved.iter().for_each(|body| self.each_collider(body, Self::list));
        self.moved = moved;
    }

    /// Ends a step. Gives those that are to fall asleep, if it is time.
    pub(crate) fn settle(&mut self) -> Option<Idle> {
        let period_ends = self.sleep_timer.phase == 0;
        self.sleep_timer.phase = (self.sleep_timer.phase % PERIOD + 1) % PERIOD;
        if !period_ends && self.sleep_timer.newcomers < CROWD {
            return None;
        }
        self.sleep_timer.newcomers = 0;
        let idle = self.idle_among(&self.awake_fixed);
        if period_ends {
            self.awake_fixed.iter().for_each(|body| self.motions[body as usize].flags.remove(BodyFlags::DISTURBED));
        }
        Some(idle)
    }

    /// Begins a step. Gives the idle bodies that no step has seen, if they may be many.
    pub(crate) fn idle_newcomers(&self) -> Option<Idle> {
        let idle = (self.sleep_timer.newcomers >= CROWD).then(|| self.idle_among(&self.unstepped));
        idle.filter(|idle| idle.colliders.len() >= CROWD as usize)
    }

    #[inline(never)]
    fn idle_among(&self, bodies: &Bits) -> Idle {
        let is_idle = |&body: &u32| {
            let motion = &self.motions[body as usize];
            self.awake_fixed.contains(body)
                && !self.moved.contains(body)
                && motion.velocity.is_zero()
                && !motion.flags.contains(BodyFlags::DISTURBED)
                // A swept collider is tested against the paths of others, which only awake ones are.
                && (self.swept.is_empty() || !self.chain(body).any(|slot| self.swept.contains(slot)))
        };
        self.with_colliders(bodies.iter().filter(is_idle).collect())
    }

    #[inline(never)]
    pub(crate) fn with_colliders(&self, bodies: Vec<u32>) -> Idle {
        let mut colliders = Vec::with_capacity(bodies.len());
        bodies.iter().for_each(|&body| self.active_colliders(body).for_each(|collider| colliders.push(collider)));
        Idle { bodies, colliders }
    }

    /// Whether they are a level that has loaded.
    pub(crate) fn is_most_of_the_awake(&self, Idle { colliders, .. }: &Idle) -> bool {
        colliders.len() > 1024 + 4 * self.awake_count().saturating_sub(colliders.len())
    }

    #[inline(never)]
    pub(crate) fn batch_of(&self, idle: &Idle) -> Batch<D> {
        Batch::new(idle.colliders.iter().map(|&collider| (self.bounds_of(collider), collider)).collect())
    }

    pub(crate) fn put_to_sleep(&mut self, idle: &Idle) {
        self.put_to_sleep_in(idle, self.batch_of(idle));
    }

    #[inline(never)]
    pub(crate) fn put_to_sleep_in(&mut self, Idle { bodies, colliders }: &Idle, batch: Batch<D>) {
        if !colliders.is_empty() || self.sleepers.is_untidy() {
            self.free_spaces.forget_all();
            self.sleepers.add(batch, &mut self.proxies);
        }
        for &body in bodies {
            self.motions[body as usize].flags.insert(BodyFlags::ASLEEP);
            self.awake_fixed.set(body, false);
        }
        colliders.iter().for_each(|&collider| self.list(collider));
        self.contacts.unsettled |= !colliders.is_empty();
    }

    /// Gives back the room that the stores took as they grew.
    pub(crate) fn shrink(&mut self) {
        self.walls.shrink();
        self.free_spaces.all.shrink_to(self.motions.len() + 1024);
        self.motions.shrink_to(self.motions.len() + 1024);
        self.bodies.shrink_to(self.bodies.len() + 1024);
        self.proxies.shrink_to(self.proxies.len() + 1024);
        self.identities.shrink_to(self.identities.len() + 1024);
        self.colliders.shrink_to(self.colliders.len() + 1024);
    }

    /// Builds every tree again, after all positions have changed.
    pub fn reindex(&mut self) {
        self.walls.forget_tree();
        self.movers.forget_tree();
        self.free_spaces.forget_all();
        self.sleepers = Sleepers::default();
        let is_asleep = |&body: &u32| self.motions[body as usize].flags.contains(BodyFlags::ASLEEP);
        self.put_to_sleep(&self.with_colliders((0..self.motions.len() as u32).filter(is_asleep).collect()));
    }
}
