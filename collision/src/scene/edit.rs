//! Filling and emptying slots.

use super::Scene;
use crate::base::{Dim, Pose};
use crate::store::{BodyFlags, BodyRest, ColliderFlags, ColliderRest, Controller, Identity, Motion, NONE, Proxy};
use crate::types::{Body, CharacterState, Collider};

impl<D: Dim> Scene<D> {
    /// Fills a slot with all of a body but its colliders.
    pub fn assign_body(&mut self, slot: u32, generation: u32, body: &Body<D>, controller: Option<Controller<D>>) {
        let flags = if body.enabled { BodyFlags::ALIVE | BodyFlags::ENABLED } else { BodyFlags::ALIVE };
        let (position, velocity, mass) = (body.position, crate::base::tidy(body.velocity), body.mass.unwrap_or(0.0));
        self.motions[slot as usize] = Motion { position, velocity, mass, flags, ..Motion::unused(generation) };
        let rest = &mut self.bodies[slot as usize];
        *rest =
            BodyRest { rotation: body.rotation, scale: body.scale, user_data: body.user_data, ..BodyRest::unused() };
        if controller.is_some() {
            rest.control.get_or_insert_default().controller = controller;
        }
        self.body_count += 1;
    }

    /// Gives a collider a slot, at the end of a body's chain. It is inactive until refreshed.
    pub fn attach(&mut self, owner: u32, collider: Collider<D>) -> u32 {
        let reused = self.collider_slots.reuse(|slot| self.identities[slot as usize].generation);
        let (slot, generation) = reused.unwrap_or_else(|| {
            self.proxies.push(Proxy::default());
            self.identities.push(Identity::unused(0));
            self.colliders.push(ColliderRest::unused());
            (self.proxies.len() as u32 - 1, 1)
        });
        self.colliders_made += 1;
        let (proxy, rest) = (&mut self.proxies[slot as usize], &mut self.colliders[slot as usize]);
        *proxy = Proxy { body: owner, flags: ColliderFlags::ALIVE, ..Proxy::default() };
        self.identities[slot as usize] =
            Identity { user_data: collider.user_data, creation_index: self.colliders_made, generation, next: NONE };
        rest.assign(proxy, collider);
        self.refresh_options(slot);
        self.link(slot);
        slot
    }

    /// Puts a collider at the end of its body's chain.
    pub fn link(&mut self, slot: u32) {
        let owner = self.proxies[slot as usize].body;
        match std::mem::replace(&mut self.bodies[owner as usize].last, slot) {
            NONE => self.motions[owner as usize].first = slot,
            last => {
                self.identities[last as usize].next = slot;
                self.motions[owner as usize].flags.insert(BodyFlags::SEVERAL_COLLIDERS);
            }
        }
    }

    /// Ends a collider's life, once it is out of its body's chain.
    pub fn retire(&mut self, slot: u32) {
        let (proxy, rest) = (&mut self.proxies[slot as usize], &mut self.colliders[slot as usize]);
        proxy.flags &= ColliderFlags::SILENCED | ColliderFlags::SILENCED_UNREAD;
        rest.shape = crate::shape::Shape::ball(1.0);
        self.collider_targets.remove(slot);
        if rest.options.take().is_some() {
            [&mut self.ignoring, &mut self.merging, &mut self.stopping]
                .into_iter()
                .for_each(|set| set.set(slot, false));
        }
        if self.identities[slot as usize].creation_index <= self.colliders_stepped {
            self.contacts.silence(slot, proxy);
            self.motions[proxy.body as usize].flags.insert(BodyFlags::LINGERS);
            self.collider_slots.dying.push(slot);
        } else {
            self.collider_slots.free.push(slot);
        }
        self.list(slot);
    }

    /// For an awake body.
    pub fn set_target(&mut self, body: u32, target: Pose<D>) {
        self.bodies[body as usize].control.get_or_insert_default().target = Some(target);
        self.motions[body as usize].flags.insert(BodyFlags::HAS_TARGET);
    }

    #[inline]
    pub fn store_state(&mut self, body: u32, state: &CharacterState<D>) {
        self.state_mut(body).into_iter().for_each(|own| *own = *state);
    }

    /// A character's state, to be changed.
    #[inline]
    pub fn state_mut(&mut self, body: u32) -> Option<&mut CharacterState<D>> {
        self.motions[body as usize].flags.remove(BodyFlags::STOOD_STILL);
        self.bodies[body as usize].controller_mut().map(|controller| &mut controller.state)
    }
}
