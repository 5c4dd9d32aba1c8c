//! Looking slots up, and keeping what follows from a body's state in step with it.

use crate::id::Key;
use crate::math::{Aabb, VectorOps, max, min};
use crate::shape::Figure;
use crate::store::{BodyFlags, ColliderFlags, NONE};
use crate::{BodyId, ColliderId, Dim, Pose, Side, Vector, World};

impl<D: Dim> World<D> {
    #[inline(always)]
    pub(crate) fn body_id(&self, slot: u32) -> BodyId {
        BodyId(Key { slot, generation: self.motions[slot as usize].generation })
    }

    #[inline(always)]
    pub(crate) fn collider_id(&self, slot: u32) -> ColliderId {
        ColliderId(Key { slot, generation: self.colliders[slot as usize].generation })
    }

    #[inline(always)]
    pub(crate) fn birth(&self, collider: u32) -> u64 {
        self.colliders[collider as usize].birth
    }

    #[inline]
    pub(crate) fn side(&self, collider: u32) -> Side {
        let body = self.proxies[collider as usize].body;
        Side {
            collider: self.collider_id(collider),
            body: self.body_id(body),
            user_data: self.colliders[collider as usize].user_data,
            body_data: self.bodies[body as usize].user_data,
        }
    }

    #[inline]
    pub(crate) fn pose_of(&self, body: u32) -> Pose<D> {
        Pose { position: self.motions[body as usize].position, rotation: self.bodies[body as usize].rotation }
    }

    /// A body's colliders, oldest first.
    #[inline]
    pub(crate) fn chain(&self, body: u32) -> impl Iterator<Item = u32> {
        let motion = &self.motions[body as usize];
        let several = motion.flags.contains(BodyFlags::SEVERAL_COLLIDERS);
        let next = move |&slot: &u32| several.then(|| self.colliders[slot as usize].next).filter(|&next| next != NONE);
        std::iter::successors(Some(motion.first).filter(|&first| first != NONE), next)
    }

    #[inline]
    pub(crate) fn active_colliders(&self, body: u32) -> impl Iterator<Item = u32> {
        self.chain(body).filter(|&slot| self.proxies[slot as usize].is(ColliderFlags::ACTIVE))
    }

    #[inline]
    pub(crate) fn bounds_of(&self, collider: u32) -> Aabb<D> {
        let proxy = &self.proxies[collider as usize];
        proxy.bounds().moved(self.motions[proxy.body as usize].position)
    }

    #[inline(always)]
    pub(crate) fn figure(&self, collider: u32) -> Figure<'_, D> {
        let proxy = &self.proxies[collider as usize];
        self.colliders[collider as usize].figure(proxy, self.motions[proxy.body as usize].position)
    }

    /// A collider's shape, were its body at this pose.
    #[inline]
    pub(crate) fn figure_at(&self, collider: u32, pose: Pose<D>) -> Figure<'_, D> {
        let (proxy, rest) = (&self.proxies[collider as usize], &self.colliders[collider as usize]);
        let body = &self.bodies[proxy.body as usize];
        if pose.rotation == body.rotation {
            return rest.figure(proxy, pose.position);
        }
        rest.shape.place(rest.placement(body.scale, pose.rotation).moved(pose.position))
    }

    /// Puts an awake collider in the lists that it belongs in, and notes that it has changed.
    pub(crate) fn list(&mut self, collider: u32) {
        let proxy = &self.proxies[collider as usize];
        let awake = proxy.is(ColliderFlags::ACTIVE) && proxy.shelf == 0;
        self.walls.update(collider, awake && proxy.is_wall());
        self.movers.update(collider, awake && !proxy.is_wall());
        self.swept.set(collider, awake && proxy.is(ColliderFlags::SWEPT));
    }

    pub(crate) fn each_collider(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut collider = self.motions[body as usize].first;
        while collider != NONE {
            visit(self, collider);
            collider = self.colliders[collider as usize].next;
        }
    }

    /// Moves a body between steps.
    pub(crate) fn place_body(&mut self, body: u32, position: D::Vector) {
        self.wake(body);
        self.motions[body as usize].position = position;
        self.each_collider(body, Self::list);
    }

    /// After any change to an awake body but its position and velocity.
    #[inline(never)]
    pub(crate) fn refresh_body(&mut self, body: u32) {
        let (motion, rest) = (&mut self.motions[body as usize], &mut self.bodies[body as usize]);
        let active = motion.flags.contains(BodyFlags::ENABLED) && D::Vector::all(|i| rest.scale[i] != 0.0);
        motion.flags.set(BodyFlags::ACTIVE, active);
        motion.girth = 0.0;
        if !active {
            motion.slid = D::Vector::ZERO;
            rest.control.iter_mut().for_each(|control| control.target = None);
        }
        self.dynamic.set(body, active && motion.is_dynamic());
        self.awake_fixed.set(body, active && !motion.is_dynamic());
        self.each_collider(body, Self::refresh_collider);
        self.refresh_flags(body);
    }

    pub(super) fn refresh_collider(&mut self, collider: u32) {
        let (proxy, rest) = (&mut self.proxies[collider as usize], &mut self.colliders[collider as usize]);
        let (motion, body) = (&self.motions[proxy.body as usize], &self.bodies[proxy.body as usize]);
        let active = motion.flags.contains(BodyFlags::ACTIVE) && proxy.is(ColliderFlags::ENABLED);
        if active {
            rest.place(proxy, body.scale, body.rotation);
            self.widest = max(self.widest, proxy.bounds().size().largest());
        } else if proxy.is(ColliderFlags::ACTIVE) && rest.birth <= self.stepped_births {
            self.contacts.silence(collider, proxy);
        }
        proxy.flags.set(ColliderFlags::ACTIVE, active);
        proxy.flags.set(ColliderFlags::DYNAMIC, motion.is_dynamic());
        self.narrow_girth(collider);
        self.list(collider);
    }

    fn narrow_girth(&mut self, collider: u32) {
        let proxy = &self.proxies[collider as usize];
        if proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID) {
            let own = max(proxy.bounds().size().smallest() * 0.5, 1e-18);
            let girth = &mut self.motions[proxy.body as usize].girth;
            *girth = if *girth > 0.0 { min(*girth, own) } else { own };
        }
    }

    pub(super) fn refresh_girth(&mut self, body: u32) {
        self.motions[body as usize].girth = 0.0;
        self.each_collider(body, Self::narrow_girth);
    }

    pub(crate) fn refresh_flags(&mut self, body: u32) {
        let (motion, rest) = (&mut self.motions[body as usize], &self.bodies[body as usize]);
        self.clearings.forget(body);
        let (several, character) = (motion.first != rest.last, rest.controller().is_some());
        let first_is_active =
            self.proxies.get(motion.first as usize).is_some_and(|proxy| proxy.is(ColliderFlags::ACTIVE));
        motion.flags.set(BodyFlags::SEVERAL_COLLIDERS, several);
        motion.flags.set(BodyFlags::CHARACTER, character);
        motion.flags.set(BodyFlags::HAS_TARGET, rest.target().is_some());
        motion.flags.set(BodyFlags::PLAIN, first_is_active && !several && !character);
    }
}
