//! Adding, removing, reading and changing colliders.

use super::World;
use crate::base::{BodyId, ColliderId, Dim, Pose, Result, sort_by};
use crate::scene::{Scene, check_collider};
use crate::store::NONE;
use crate::types::{Call, Collider};

impl<D: Dim> World<D> {
    /// Adds a collider to a body.
    #[inline(never)]
    pub fn add_collider(&mut self, body: BodyId, collider: Collider<D>) -> Result<ColliderId> {
        let owner = self.scene.body_slot(body)?;
        self.check_collider_for(owner, &collider)?;
        let recorded = self.log.is_some().then(|| collider.clone());
        self.scene.wake(owner);
        let slot = self.scene.attach(owner, collider);
        self.scene.refresh_collider(slot);
        self.scene.refresh_flags(owner);
        let id = self.scene.collider_id(slot);
        if let Some(collider) = recorded {
            self.record(|| Call::AddCollider { body, collider, id });
        }
        Ok(id)
    }

    /// Removes a collider from its body. Whatever touched it hears Exit at the next step.
    #[inline(never)]
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> {
        let slot = self.scene.collider_slot(collider)?;
        self.record(|| Call::RemoveCollider { collider });
        let (owner, next) = (self.scene.proxies[slot as usize].body, self.scene.identities[slot as usize].next);
        self.scene.wake(owner);
        let before = self.scene.chain(owner).find(|&other| self.scene.identities[other as usize].next == slot);
        match before {
            Some(before) => self.scene.identities[before as usize].next = next,
            None => self.scene.motions[owner as usize].first = next,
        }
        if next == NONE {
            self.scene.bodies[owner as usize].last = before.unwrap_or(NONE);
        }
        self.scene.retire(slot);
        self.scene.refresh_min_extent(owner);
        self.scene.refresh_flags(owner);
        Ok(())
    }

    /// A body's colliders, oldest first.
    pub fn colliders(&self, body: BodyId) -> Result<impl Iterator<Item = ColliderId>> {
        Ok(self.scene.chain(self.scene.body_slot(body)?).map(|slot| self.scene.collider_id(slot)))
    }

    /// A description of the collider as it is now.
    pub fn collider(&self, collider: ColliderId) -> Result<Collider<D>> {
        Ok(self.scene.describe_collider(self.scene.collider_slot(collider)?))
    }

    /// The body that a collider is on.
    pub fn body_of(&self, collider: ColliderId) -> Result<BodyId> {
        Ok(self.scene.body_id(self.scene.proxies[self.scene.collider_slot(collider)? as usize].body))
    }

    /// Changes a collider in place: `world.edit_collider(id, |collider| collider.mask = 0)`. Its contacts go on.
    pub fn edit_collider(&mut self, collider: ColliderId, edit: impl FnOnce(&mut Collider<D>)) -> Result<()> {
        let mut edited = self.collider(collider)?;
        edit(&mut edited);
        self.replace_collider(collider, edited)
    }

    /// Sends a collider to an offset and a rotation on its body during the next step: a sword in a hand, a hitbox on
    /// a limb. As with [`move_to`](Self::move_to), this is real motion: it sweeps, carries riders and shoves.
    #[doc(alias = "animate")]
    pub fn move_collider_to(
        &mut self,
        collider: ColliderId,
        offset: impl Into<D::Vector>,
        rotation: D::Rotation,
    ) -> Result<()> {
        let (slot, now, target) =
            (collider.0.slot, self.collider(collider)?, Pose { position: offset.into(), rotation });
        let (owner, stays) =
            (self.scene.proxies[slot as usize].body, (now.offset, now.rotation) == (target.position, rotation));
        Scene::check_collider_target(now, target, self.scene.bodies[owner as usize].scale)?;
        self.record(|| Call::MoveColliderTo { collider, offset: target.position, rotation });
        if stays {
            self.scene.collider_targets.remove(slot)
        } else {
            self.scene.collider_targets.set(slot, target)
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn replace_collider(&mut self, collider: ColliderId, mut edited: Collider<D>) -> Result<()> {
        let slot = collider.0.slot;
        sort_by(&mut edited.ignore, Ord::cmp);
        edited.ignore.dedup();
        if edited != self.scene.describe_collider(slot) {
            let owner = self.scene.proxies[slot as usize].body;
            self.check_collider_for(owner, &edited)?;
            self.scene.check_pending_target(slot, &edited, self.scene.bodies[owner as usize].scale)?;
            self.record(|| Call::EditCollider { collider, to: edited.clone() });
            self.scene.wake(owner);
            self.scene.identities[slot as usize].user_data = edited.user_data;
            self.scene.colliders[slot as usize].assign(&mut self.scene.proxies[slot as usize], edited);
            self.scene.refresh_options(slot);
            self.scene.refresh_collider(slot);
            self.scene.refresh_min_extent(owner);
            self.scene.refresh_flags(owner);
        }
        Ok(())
    }

    fn check_collider_for(&self, owner: u32, collider: &Collider<D>) -> Result<()> {
        self.scene.check_ignored(collider)?;
        check_collider(collider, self.scene.bodies[owner as usize].scale, self.scene.motions[owner as usize].mass)
    }
}
