//! From ids to slots, and from slots to what they hold.

use super::Scene;
use crate::base::{
    Aabb, BodyId, ColliderId, Dim, Error, FITS_IN_CACHE, PREFETCH_IS_FREE, Pose, Result, SlotKey, TerrainId, prefetch,
    sort_by_number,
};
use crate::geometry::{Hull, Rounded};
use crate::shape::PlacedShape;
use crate::store::{BodyFlags, BodyRest, ColliderFlags, Controller, Motion};
use crate::types::{Body, Collider, Side};

impl<D: Dim> Scene<D> {
    #[inline(always)]
    pub fn body_slot(&self, body: BodyId) -> Result<u32> {
        self.motion(body).map(|_| body.0.slot)
    }

    #[inline(always)]
    pub fn motion(&self, body: BodyId) -> Result<&Motion<D>> {
        match self.motions.get(body.0.slot as usize) {
            Some(motion) if motion.generation == body.0.generation && motion.flags.contains(BodyFlags::ALIVE) => {
                Ok(motion)
            }
            _ => Err(Error::Stale { what: "body", id: body.into() }),
        }
    }

    pub fn rest(&self, body: BodyId) -> Result<&BodyRest<D>> {
        Ok(&self.bodies[self.body_slot(body)? as usize])
    }

    /// All of a body but its colliders.
    pub fn describe_body(&self, slot: u32) -> Body<D> {
        let (motion, rest) = (&self.motions[slot as usize], &self.bodies[slot as usize]);
        Body {
            position: motion.position,
            rotation: rest.rotation,
            scale: rest.scale,
            velocity: motion.velocity,
            mass: motion.is_dynamic().then_some(motion.mass),
            enabled: motion.flags.contains(BodyFlags::ENABLED),
            character: rest.controller().map(|controller| controller.character),
            user_data: rest.user_data,
            colliders: Vec::new(),
        }
    }

    #[inline]
    pub fn collider_slot(&self, collider: ColliderId) -> Result<u32> {
        let slot = collider.0.slot as usize;
        match self.identities.get(slot) {
            Some(known) if known.generation == collider.0.generation && self.proxies[slot].is(ColliderFlags::ALIVE) => {
                Ok(collider.0.slot)
            }
            _ => Err(Error::Stale { what: "collider", id: collider.into() }),
        }
    }

    pub fn describe_collider(&self, slot: u32) -> Collider<D> {
        let (ignore, user_data) = (self.ignored_by(slot).collect(), self.identities[slot as usize].user_data);
        Collider { ignore, ..self.colliders[slot as usize].describe(&self.proxies[slot as usize], user_data) }
    }

    #[inline]
    pub fn terrain_index(&self, id: TerrainId) -> Result<usize> {
        let found = self.terrains.binary_search_by_key(&id.0.generation, |terrain| terrain.id.0.generation);
        found.ok().filter(|&index| self.terrains[index].id == id).ok_or(Error::Stale { what: "terrain", id: id.into() })
    }

    #[inline(always)]
    pub fn body_id(&self, slot: u32) -> BodyId {
        BodyId(SlotKey { slot, generation: self.motions[slot as usize].generation })
    }

    #[inline(always)]
    pub fn collider_id(&self, slot: u32) -> ColliderId {
        ColliderId(SlotKey { slot, generation: self.identities[slot as usize].generation })
    }

    #[inline(always)]
    pub fn creation_index(&self, collider: u32) -> u64 {
        self.identities[collider as usize].creation_index
    }

    /// The number of active colliders that are not asleep.
    #[inline(always)]
    pub fn awake_count(&self) -> usize {
        self.walls.members().len() + self.movers.members().len()
    }

    /// Puts the oldest first.
    #[inline(never)]
    pub fn sort_by_age(&self, colliders: &mut [u32]) {
        sort_by_number(colliders, |&collider| self.creation_index(collider));
    }

    #[inline(always)]
    pub fn side(&self, collider: u32) -> Side {
        let body = self.proxies[collider as usize].body;
        Side {
            collider: self.collider_id(collider),
            body: self.body_id(body),
            user_data: self.identities[collider as usize].user_data,
            body_data: self.bodies[body as usize].user_data,
        }
    }

    /// Brings into the cache what naming some colliders will read.
    #[inline(always)]
    pub fn prefetch_sides(&self, colliders: impl Iterator<Item = u32>) {
        if self.colliders.len() > FITS_IN_CACHE {
            for collider in colliders {
                let proxy = &self.proxies[collider as usize];
                prefetch(&proxy.flags);
                prefetch(&self.identities[collider as usize]);
                prefetch(&self.motions[proxy.body as usize].generation);
                prefetch(&self.bodies[proxy.body as usize].user_data);
            }
        }
    }

    /// Brings into the cache what the heap holds of some colliders' general shapes.
    #[inline(always)]
    pub fn prefetch_shapes(&self, colliders: impl Iterator<Item = u32>) {
        if PREFETCH_IS_FREE && self.has_general_shapes {
            for collider in colliders.filter(|&collider| self.proxies[collider as usize].is(ColliderFlags::GENERAL)) {
                let rest = &self.colliders[collider as usize];
                rest.prefetch();
                rest.shape.as_hull().into_iter().for_each(Hull::prefetch);
            }
        }
    }

    #[inline(always)]
    pub fn pose_of(&self, body: u32) -> Pose<D> {
        Pose { position: self.motions[body as usize].position, rotation: self.bodies[body as usize].rotation }
    }

    /// The controller of a character that does not float. It reads only the `Motion` of any other body.
    #[inline(always)]
    pub fn walker(&self, body: u32) -> Option<&Controller<D>> {
        let walks = self.motions[body as usize].flags.contains(BodyFlags::WALKS);
        if walks { self.bodies[body as usize].controller() } else { None }
    }

    /// A body's colliders, oldest first.
    #[inline]
    pub fn chain(&self, body: u32) -> impl Iterator<Item = u32> {
        self.motions[body as usize].chain(&self.identities)
    }

    #[inline]
    pub fn active_colliders(&self, body: u32) -> impl Iterator<Item = u32> {
        self.chain(body).filter(|&slot| self.proxies[slot as usize].is(ColliderFlags::ACTIVE))
    }

    #[inline(always)]
    pub fn bounds_of(&self, collider: u32) -> Aabb<D> {
        let proxy = &self.proxies[collider as usize];
        proxy.bounds().moved(self.motions[proxy.body as usize].position)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn placed(&self, collider: u32) -> PlacedShape<'_, D> {
        let proxy = &self.proxies[collider as usize];
        self.colliders[collider as usize].placed(proxy, self.motions[proxy.body as usize].position)
    }

    /// Its shape, if that is a ball, an upright capsule or an unrotated box.
    #[inline(always)]
    pub fn rounded(&self, collider: u32) -> Option<Rounded<D>> {
        let proxy = &self.proxies[collider as usize];
        let core = proxy.core.moved(self.motions[proxy.body as usize].position);
        (!proxy.is(ColliderFlags::GENERAL)).then_some(Rounded { core, radius: proxy.radius })
    }

    /// A collider's shape, were its body at this pose.
    #[inline]
    pub fn placed_at(&self, collider: u32, pose: Pose<D>) -> PlacedShape<'_, D> {
        let (proxy, rest) = (&self.proxies[collider as usize], &self.colliders[collider as usize]);
        let body = &self.bodies[proxy.body as usize];
        if pose.rotation == body.rotation {
            return rest.placed(proxy, pose.position);
        }
        rest.shape.place(rest.placement(body.scale, pose.rotation).moved(pose.position))
    }
}
