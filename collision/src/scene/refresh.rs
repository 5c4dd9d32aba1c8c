//! Keeping what follows from a body's state in step with it.

use super::Scene;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::store::{BodyFlags, ColliderFlags, NONE};

/// The most colliders on a body that takes shortcuts. It bounds what a change to one of them costs.
const FEW_COLLIDERS: usize = 8;

impl<D: Dim> Scene<D> {
    /// Puts an awake collider in the lists that it belongs in, and notes that it has changed.
    pub(crate) fn list(&mut self, collider: u32) {
        let proxy = &self.proxies[collider as usize];
        let awake = proxy.is(ColliderFlags::ACTIVE) && proxy.static_tree == 0;
        self.walls.update(collider, proxy, awake && proxy.is_wall());
        self.movers.update(collider, proxy, awake && !proxy.is_wall());
        self.swept.set(collider, awake && proxy.is(ColliderFlags::SWEPT));
    }

    pub(crate) fn each_collider(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut collider = self.motions[body as usize].first;
        while collider != NONE {
            visit(self, collider);
            collider = self.identities[collider as usize].next;
        }
    }

    /// Moves a character between steps.
    pub(crate) fn place_body(&mut self, body: u32, position: D::Vector) {
        if position != self.motions[body as usize].position {
            self.note_walk(body);
        }
        self.set_position(body, position);
    }

    pub(crate) fn set_position(&mut self, body: u32, position: D::Vector) {
        self.wake(body);
        self.motions[body as usize].position = position;
        self.each_collider(body, Self::list);
    }

    /// For an awake body.
    pub(crate) fn set_rotation(&mut self, body: u32, rotation: D::Rotation) {
        let is_reshaped = self.is_reshaped_by(body, rotation);
        self.bodies[body as usize].rotation = rotation;
        if is_reshaped {
            self.turn_colliders(body);
        }
    }

    /// The part of [`Self::refresh_body`] that a turn needs. The body keeps what is left of its free space.
    #[inline(never)]
    fn turn_colliders(&mut self, body: u32) {
        let (margin, mut growth) = (self.motions[body as usize].max_margin(), 0.0);
        self.motions[body as usize].min_extent = 0.0;
        self.each_collider(body, |scene, collider| {
            let proxy = scene.proxies[collider as usize];
            if proxy.is(ColliderFlags::ACTIVE) {
                scene.place_collider(collider);
                scene.narrow_min_extent(collider);
                scene.list(collider);
                let (before, after) = (proxy.bounds(), scene.proxies[collider as usize].bounds());
                growth = max(growth, (before.min - after.min).max(after.max - before.max).largest());
            }
        });
        let growth = growth + max(self.motions[body as usize].max_margin() - margin, 0.0);
        self.free_spaces.shrink(body, growth);
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn place_collider(&mut self, collider: u32) {
        let (proxy, rest) = (&mut self.proxies[collider as usize], &mut self.colliders[collider as usize]);
        let body = &self.bodies[proxy.body as usize];
        rest.place(proxy, body.scale, body.rotation);
        if proxy.is(ColliderFlags::GENERAL) {
            self.reshaped.set(collider, true);
            self.has_general_shapes = true;
        }
        self.widest = max(self.widest, proxy.bounds().size().largest());
    }

    /// Whether a body's colliders would fill other space at another rotation. Round ones may not.
    #[inline(never)]
    pub(crate) fn is_reshaped_by(&self, body: u32, rotation: D::Rotation) -> bool {
        let both = [self.bodies[body as usize].rotation, rotation];
        let is_round = |collider: u32| both.iter().all(|&each| self.colliders[collider as usize].is_unchanged_by(each));
        !self.chain(body).all(is_round)
    }

    /// After any change to an awake body but its pose and velocity.
    #[inline(never)]
    pub(crate) fn refresh_body(&mut self, body: u32) {
        let (motion, rest) = (&mut self.motions[body as usize], &mut self.bodies[body as usize]);
        let active = motion.flags.contains(BodyFlags::ENABLED) && D::Vector::all(|i| rest.scale[i] != 0.0);
        motion.flags.set(BodyFlags::ACTIVE, active);
        motion.min_extent = 0.0;
        if !active {
            motion.slid = D::Vector::ZERO;
            rest.control.iter_mut().for_each(|control| control.target = None);
        }
        self.dynamic.set(body, active && motion.is_dynamic());
        self.awake_fixed.set(body, active && !motion.is_dynamic());
        self.each_collider(body, Self::refresh_collider);
        self.refresh_flags(body);
    }

    #[inline(never)]
    pub fn refresh_collider(&mut self, collider: u32) {
        let proxy = &mut self.proxies[collider as usize];
        let motion = &self.motions[proxy.body as usize];
        let active = motion.flags.contains(BodyFlags::ACTIVE) && proxy.is(ColliderFlags::ENABLED);
        if !active
            && proxy.is(ColliderFlags::ACTIVE)
            && self.identities[collider as usize].creation_index <= self.colliders_stepped
        {
            self.contacts.silence(collider, proxy);
        }
        proxy.flags.set(ColliderFlags::ACTIVE, active);
        proxy.flags.set(ColliderFlags::DYNAMIC, motion.is_dynamic());
        if active {
            self.place_collider(collider);
        }
        self.narrow_min_extent(collider);
        self.list(collider);
    }

    /// After a collider has been made, loaded or edited. Few have options, and a change to the body need not fetch them.
    #[inline(never)]
    pub fn refresh_options(&mut self, collider: u32) {
        let (proxy, rest) = (&mut self.proxies[collider as usize], &self.colliders[collider as usize]);
        if rest.options.is_some() {
            self.ignoring.set(collider, !rest.ignored().is_empty());
            self.merging.set(collider, rest.merges());
            self.stopping.set(collider, rest.stops());
            proxy.flags.set(ColliderFlags::CONVEYS, !rest.surface_velocity().is_zero());
        }
    }

    fn narrow_min_extent(&mut self, collider: u32) {
        let proxy = &self.proxies[collider as usize];
        if proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID) {
            let own = max(proxy.bounds().size().smallest() * 0.5, 1e-18);
            let min_extent = &mut self.motions[proxy.body as usize].min_extent;
            *min_extent = if *min_extent > 0.0 { min(*min_extent, own) } else { own };
        }
    }

    pub fn refresh_min_extent(&mut self, body: u32) {
        self.motions[body as usize].min_extent = 0.0;
        self.each_collider(body, Self::narrow_min_extent);
    }

    pub(crate) fn refresh_flags(&mut self, body: u32) {
        let (motion, rest) = (&mut self.motions[body as usize], &self.bodies[body as usize]);
        self.free_spaces.forget(body);
        motion.flags.remove(BodyFlags::STOOD_STILL);
        let (several, character) = (motion.first != rest.last, rest.controller().is_some());
        motion.flags.set(BodyFlags::SEVERAL_COLLIDERS, several);
        let (mut count, mut active, mut solid) = (0, 0, 0);
        for proxy in motion.chain(&self.identities).take(FEW_COLLIDERS + 1).map(|slot| &self.proxies[slot as usize]) {
            count += 1;
            active += usize::from(proxy.is(ColliderFlags::ACTIVE));
            solid += usize::from(proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID));
        }
        motion.flags.set(BodyFlags::ONE_SOLID, count <= FEW_COLLIDERS && solid == 1);
        motion.flags.set(BodyFlags::CHARACTER, character);
        motion.flags.set(BodyFlags::WALKS, rest.controller().is_some_and(|controller| !controller.settings.floats()));
        let rides = rest.controller().is_some_and(|controller| controller.settings.bodies_as_ground);
        self.characters.set(body, character && motion.flags.contains(BodyFlags::ACTIVE));
        self.riders.set(body, rides && motion.flags.contains(BodyFlags::ACTIVE));
        motion.flags.set(BodyFlags::HAS_TARGET, rest.target().is_some());
        let only_slides = !character || (motion.floats() && !rides && solid > 0);
        motion.flags.set(BodyFlags::PLAIN, count <= FEW_COLLIDERS && active > 0 && only_slides);
        if character && !self.riders.contains(body) {
            self.bodies[body as usize].control.iter_mut().for_each(|control| control.pressed = D::Vector::ZERO);
        }
    }
}
