//! Adding, removing, reading and changing colliders.

use crate::math::{Placement, VectorOps};
use crate::store::{BodyFlags, ColliderFlags, ColliderRest, NONE, Proxy};
use crate::{BodyId, Call, Collider, ColliderId, Dim, Error, Pose, Response, Result, Vector, World, check, limits};

pub(crate) fn check_collider<D: Dim>(collider: &Collider<D>, scale: D::Vector, mass: f32) -> Result<()> {
    collider.shape.validate()?;
    check::point("a collider's offset", collider.offset)?;
    check::rotation::<D>(collider.rotation)?;
    check::layer(collider.layer)?;
    collider.one_way.map(|facing| check::direction("a one-way direction", facing)).transpose()?;
    check_fit(collider, scale, mass)
}

/// Whether a valid collider can be on a body with this scale and mass.
#[inline(never)]
pub(crate) fn check_fit<D: Dim>(collider: &Collider<D>, scale: D::Vector, mass: f32) -> Result<()> {
    if mass > 0.0 && collider.response == Response::Solid && collider.shape.is_hollow() {
        let rule = "on a fixed body (use a convex shape, or make it a trigger)";
        return Err(Error::invalid("a solid polyline or mesh", rule, format_args!("a body of mass {mass}")));
    }
    if scale != D::Vector::ONE && D::Vector::all(|i| scale[i] != 0.0) {
        let frame = Placement::from(Pose::<D> { position: collider.offset, rotation: collider.rotation }).scaled(scale);
        let rule = "of equal magnitude on the axes that a round shape spans";
        check::require(collider.shape.can_follow(&frame), "scale", rule, scale)?;
        let fits = collider.shape.place(frame).bounds().reach() <= 4.0 * limits::COORDINATE;
        check::require(fits, "scale", "small enough to keep every shape within 4e9 of its body", scale)?;
    }
    Ok(())
}

impl<D: Dim> World<D> {
    /// Adds a collider to a body.
    #[inline(never)]
    pub fn add_collider(&mut self, body: BodyId, collider: Collider<D>) -> Result<ColliderId> {
        let owner = self.body_slot(body)?;
        self.check_collider_for(owner, &collider)?;
        let recorded = self.recording.is_some().then(|| collider.clone());
        self.wake(owner);
        let slot = self.attach(owner, collider);
        self.refresh_collider(slot);
        self.refresh_flags(owner);
        let id = self.collider_id(slot);
        if let Some(collider) = recorded {
            self.record(|| Call::AddCollider { body, collider, id });
        }
        Ok(id)
    }

    /// Removes a collider from its body. Whatever touched it hears Exit at the next step.
    #[inline(never)]
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> {
        let slot = self.collider_slot(collider)?;
        self.record(|| Call::RemoveCollider { collider });
        let (owner, next) = (self.proxies[slot as usize].body, self.colliders[slot as usize].next);
        self.wake(owner);
        let before = self.chain(owner).find(|&other| self.colliders[other as usize].next == slot);
        match before {
            Some(before) => self.colliders[before as usize].next = next,
            None => self.motions[owner as usize].first = next,
        }
        if next == NONE {
            self.bodies[owner as usize].last = before.unwrap_or(NONE);
        }
        self.retire(slot);
        self.refresh_girth(owner);
        self.refresh_flags(owner);
        Ok(())
    }

    /// A body's colliders, oldest first.
    pub fn colliders(&self, body: BodyId) -> Result<impl Iterator<Item = ColliderId>> {
        Ok(self.chain(self.body_slot(body)?).map(|slot| self.collider_id(slot)))
    }

    /// A description of the collider as it is now.
    pub fn collider(&self, collider: ColliderId) -> Result<Collider<D>> {
        Ok(self.describe_collider(self.collider_slot(collider)?))
    }

    /// The body that a collider is on.
    pub fn body_of(&self, collider: ColliderId) -> Result<BodyId> {
        Ok(self.body_id(self.proxies[self.collider_slot(collider)? as usize].body))
    }

    /// Changes a collider in place: `world.edit_collider(id, |collider| collider.mask = 0)`. Its contacts go on.
    pub fn edit_collider(&mut self, collider: ColliderId, edit: impl FnOnce(&mut Collider<D>)) -> Result<()> {
        let mut edited = self.collider(collider)?;
        edit(&mut edited);
        self.replace_collider(collider, edited)
    }

    #[inline(never)]
    pub(crate) fn replace_collider(&mut self, collider: ColliderId, edited: Collider<D>) -> Result<()> {
        let slot = collider.0.slot;
        if edited != self.describe_collider(slot) {
            let owner = self.proxies[slot as usize].body;
            self.check_collider_for(owner, &edited)?;
            self.record(|| Call::EditCollider { collider, to: edited.clone() });
            self.wake(owner);
            self.colliders[slot as usize].assign(&mut self.proxies[slot as usize], edited);
            self.refresh_collider(slot);
            self.refresh_girth(owner);
            self.refresh_flags(owner);
        }
        Ok(())
    }

    fn check_collider_for(&self, owner: u32, collider: &Collider<D>) -> Result<()> {
        check_collider(collider, self.bodies[owner as usize].scale, self.motions[owner as usize].mass)
    }

    pub(crate) fn describe_collider(&self, slot: u32) -> Collider<D> {
        self.colliders[slot as usize].describe(&self.proxies[slot as usize])
    }

    /// Gives a collider a slot, at the end of a body's chain. It is inactive until refreshed.
    pub(super) fn attach(&mut self, owner: u32, collider: Collider<D>) -> u32 {
        let reused = self.collider_slots.reuse(|slot| self.colliders[slot as usize].generation);
        let (slot, generation) = reused.unwrap_or_else(|| {
            self.proxies.push(Proxy::default());
            self.colliders.push(ColliderRest::unused(0));
            (self.proxies.len() as u32 - 1, 1)
        });
        self.births += 1;
        let (proxy, rest) = (&mut self.proxies[slot as usize], &mut self.colliders[slot as usize]);
        *proxy = Proxy { body: owner, flags: ColliderFlags::ALIVE, ..Proxy::default() };
        (rest.generation, rest.birth, rest.next) = (generation, self.births, NONE);
        rest.assign(proxy, collider);
        self.link(slot);
        slot
    }

    /// Puts a collider at the end of its body's chain.
    pub(crate) fn link(&mut self, slot: u32) {
        let owner = self.proxies[slot as usize].body;
        match std::mem::replace(&mut self.bodies[owner as usize].last, slot) {
            NONE => self.motions[owner as usize].first = slot,
            last => {
                self.colliders[last as usize].next = slot;
                self.motions[owner as usize].flags.insert(BodyFlags::SEVERAL_COLLIDERS);
            }
        }
    }

    #[inline]
    pub(crate) fn collider_slot(&self, collider: ColliderId) -> Result<u32> {
        let slot = collider.0.slot as usize;
        match self.colliders.get(slot) {
            Some(rest) if rest.generation == collider.0.generation && self.proxies[slot].is(ColliderFlags::ALIVE) => {
                Ok(collider.0.slot)
            }
            _ => Err(Error::Stale { what: "collider", id: collider.into() }),
        }
    }
}
