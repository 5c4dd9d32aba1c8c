//! Inserting, removing, reading and changing bodies.

use super::colliders::{check_collider, check_fit};
use crate::id::Key;
use crate::math::VectorOps;
use crate::store::{BodyFlags, BodyRest, ColliderFlags, Controller, Motion, NONE};
use crate::{Body, BodyId, Call, Dim, Error, Pose, Result, Vector, World, check};

pub(crate) fn check_mass(mass: Option<f32>) -> Result<f32> {
    mass.map_or(Ok(0.0), |mass| check::require(mass.is_finite() && mass > 0.0, "mass", "finite and positive", mass))
}

pub(crate) fn check_scale<V: Vector>(scale: V) -> Result<V> {
    let in_range = V::all(|i| scale[i] == 0.0 || (1e-9..=1e9).contains(&scale[i].abs()));
    check::require(in_range, "scale", "zero, or from 1e-9 to 1e9 in magnitude, on each axis", scale)
}

impl<D: Dim> World<D> {
    /// Adds a body with its colliders.
    #[inline(never)]
    pub fn insert(&mut self, body: Body<D>) -> Result<BodyId> {
        let controller = Self::check_body(&body)?;
        let recorded = self.recording.is_some().then(|| body.clone());
        let (slot, generation) =
            self.body_slots.reuse(|slot| self.motions[slot as usize].generation).unwrap_or_else(|| {
                self.motions.push(Motion::unused(0));
                self.bodies.push(BodyRest::unused());
                (self.motions.len() as u32 - 1, 1)
            });
        self.assign_body(slot, generation, &body, controller);
        self.drowsiness.newcomers =
            self.drowsiness.newcomers.saturating_add((body.mass.is_none() && body.velocity.is_zero()).into());
        for collider in body.colliders {
            self.attach(slot, collider);
        }
        self.refresh_body(slot);
        let id = self.body_id(slot);
        if let Some(body) = recorded {
            let colliders = self.chain(slot).map(|slot| self.collider_id(slot)).collect();
            self.record(|| Call::Insert { body, id, colliders });
        }
        Ok(id)
    }

    pub(crate) fn check_body(body: &Body<D>) -> Result<Option<Controller<D>>> {
        check::pose(Pose::<D> { position: body.position, rotation: body.rotation })?;
        check::velocity(body.velocity)?;
        let (scale, mass) = (check_scale(body.scale)?, check_mass(body.mass)?);
        body.colliders.iter().try_for_each(|collider| check_collider(collider, scale, mass))?;
        body.character.map(|character| Controller::new(character, mass)).transpose()
    }

    /// Fills a slot with all of a body but its colliders.
    pub(crate) fn assign_body(
        &mut self,
        slot: u32,
        generation: u32,
        body: &Body<D>,
        controller: Option<Controller<D>>,
    ) {
        let flags = if body.enabled { BodyFlags::ALIVE | BodyFlags::ENABLED } else { BodyFlags::ALIVE };
        let (position, velocity, mass) = (body.position, crate::math::tidy(body.velocity), body.mass.unwrap_or(0.0));
        self.motions[slot as usize] = Motion { position, velocity, mass, flags, ..Motion::unused(generation) };
        let rest = &mut self.bodies[slot as usize];
        *rest =
            BodyRest { rotation: body.rotation, scale: body.scale, user_data: body.user_data, ..BodyRest::unused() };
        if controller.is_some() {
            rest.control.get_or_insert_default().controller = controller;
        }
        self.body_count += 1;
    }

    /// Removes a body with its colliders. Whatever touched them hears Exit at the next step.
    #[inline(never)]
    pub fn remove(&mut self, body: BodyId) -> Result<()> {
        let slot = self.body_slot(body)?;
        self.record(|| Call::Remove { body });
        self.wake(slot);
        let mut collider = std::mem::replace(&mut self.motions[slot as usize].first, NONE);
        while collider != NONE {
            let next = self.colliders[collider as usize].next;
            self.retire(collider);
            collider = next;
        }
        let (motion, rest) = (&mut self.motions[slot as usize], &mut self.bodies[slot as usize]);
        let lingers = motion.flags.contains(BodyFlags::LINGERS);
        *motion = Motion::unused(motion.generation);
        *rest = BodyRest { user_data: rest.user_data, ..BodyRest::unused() };
        if lingers { &mut self.body_slots.dying } else { &mut self.body_slots.free }.push(slot);
        for set in [&mut self.dynamic, &mut self.awake_fixed, &mut self.moved, &mut self.teleported] {
            set.set(slot, false);
        }
        self.body_count -= 1;
        Ok(())
    }

    /// Whether the id names a body of this world.
    #[inline]
    pub fn contains(&self, body: BodyId) -> bool {
        self.body_slot(body).is_ok()
    }

    /// Every body, in the order of the ids' indices.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.motions.iter().zip(0..).filter_map(
            #[inline(always)]
            |(motion, slot)| {
                motion.flags.contains(BodyFlags::ALIVE).then_some(BodyId(Key { slot, generation: motion.generation }))
            },
        )
    }

    /// The number of bodies.
    pub fn body_count(&self) -> usize {
        self.body_count
    }

    /// The bodies that the last step moved or turned, in the order of the ids' indices.
    pub fn moved(&self) -> impl Iterator<Item = BodyId> {
        self.moved.iter().map(|slot| self.body_id(slot))
    }

    /// A description of the body as it is now, with its colliders.
    pub fn body(&self, body: BodyId) -> Result<Body<D>> {
        let slot = self.body_slot(body)?;
        Ok(Body {
            colliders: self.chain(slot).map(|slot| self.describe_collider(slot)).collect(),
            ..self.describe_body(slot)
        })
    }

    /// All of a body but its colliders.
    pub(crate) fn describe_body(&self, slot: u32) -> Body<D> {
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

    /// Where it is.
    #[inline]
    pub fn position(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.motion(body)?.position)
    }

    /// How it is turned.
    pub fn rotation(&self, body: BodyId) -> Result<D::Rotation> {
        Ok(self.rest(body)?.rotation)
    }

    /// Its position and rotation.
    pub fn pose(&self, body: BodyId) -> Result<Pose<D>> {
        Ok(self.pose_of(self.body_slot(body)?))
    }

    /// Its scale.
    pub fn scale(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.rest(body)?.scale)
    }

    /// The velocity that it was given.
    #[inline]
    pub fn velocity(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.motion(body)?.velocity)
    }

    /// Its velocity in the last step, with the blocked parts removed. Set it as the velocity, and a falling body
    /// stops gaining speed once it lands.
    #[inline]
    pub fn slid_velocity(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.motion(body)?.slid)
    }

    /// Its mass, or `None` if it is fixed.
    pub fn mass(&self, body: BodyId) -> Result<Option<f32>> {
        Ok(Some(self.motion(body)?.mass).filter(|&mass| mass > 0.0))
    }

    /// Whether it is enabled.
    pub fn enabled(&self, body: BodyId) -> Result<bool> {
        Ok(self.motion(body)?.flags.contains(BodyFlags::ENABLED))
    }

    /// Its user data.
    pub fn user_data(&self, body: BodyId) -> Result<u64> {
        Ok(self.rest(body)?.user_data)
    }

    /// Teleports it: nothing on the way is touched, and a character leaves its ground.
    pub fn set_position(&mut self, body: BodyId, position: impl Into<D::Vector>) -> Result<()> {
        let (slot, position) = (self.body_slot(body)?, check::point("position", position.into())?);
        if position != self.motions[slot as usize].position {
            self.record(|| Call::SetPosition { body, position });
            self.teleported.set(slot, true);
            if let Some(controller) = self.bodies[slot as usize].controller_mut() {
                controller.state = Default::default();
            }
            self.place_body(slot, position);
        }
        Ok(())
    }

    /// Turns it at once, touching nothing on the way.
    pub fn set_rotation(&mut self, body: BodyId, rotation: D::Rotation) -> Result<()> {
        let slot = self.body_slot(body)?;
        if check::rotation::<D>(rotation)? != self.bodies[slot as usize].rotation {
            self.record(|| Call::SetRotation { body, rotation });
            self.wake(slot);
            self.bodies[slot as usize].rotation = rotation;
            self.refresh_body(slot);
        }
        Ok(())
    }

    /// Scales its colliders. Negative mirrors, zero on any axis disables, and round shapes must stay round.
    pub fn set_scale(&mut self, body: BodyId, scale: impl Into<D::Vector>) -> Result<()> {
        let (slot, scale) = (self.body_slot(body)?, check_scale(scale.into())?);
        if scale != self.bodies[slot as usize].scale {
            let mass = self.motions[slot as usize].mass;
            self.chain(slot).try_for_each(|slot| check_fit(&self.describe_collider(slot), scale, mass))?;
            self.record(|| Call::SetScale { body, scale });
            self.wake(slot);
            self.bodies[slot as usize].scale = scale;
            self.refresh_body(slot);
        }
        Ok(())
    }

    /// Sets the velocity that each step moves it by.
    #[inline]
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<D::Vector>) -> Result<()> {
        let (slot, velocity) = (self.body_slot(body)?, check::velocity(velocity.into())?);
        let motion = &mut self.motions[slot as usize];
        motion.velocity = crate::math::tidy(velocity);
        if motion.flags.contains(BodyFlags::ASLEEP) && !velocity.is_zero() {
            self.wake(slot);
        }
        self.record(|| Call::SetVelocity { body, velocity });
        Ok(())
    }

    /// Makes it dynamic with a mass, or fixed with `None`.
    pub fn set_mass(&mut self, body: BodyId, mass: Option<f32>) -> Result<()> {
        let (slot, value) = (self.body_slot(body)?, check_mass(mass)?);
        if value != self.motions[slot as usize].mass {
            let rest = &self.bodies[slot as usize];
            rest.controller().map(|controller| Controller::new(controller.character, value)).transpose()?;
            self.chain(slot).try_for_each(|slot| check_fit(&self.describe_collider(slot), rest.scale, value))?;
            self.record(|| Call::SetMass { body, mass });
            self.wake(slot);
            self.motions[slot as usize].mass = value;
            self.refresh_body(slot);
        }
        Ok(())
    }

    /// Enables or disables it. A disabled body stays where it is, meets nothing, and queries miss it.
    pub fn set_enabled(&mut self, body: BodyId, enabled: bool) -> Result<()> {
        if self.enabled(body)? != enabled {
            self.record(|| Call::SetEnabled { body, enabled });
            self.wake(body.0.slot);
            self.motions[body.0.slot as usize].flags.set(BodyFlags::ENABLED, enabled);
            self.refresh_body(body.0.slot);
        }
        Ok(())
    }

    /// Sets its user data.
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<()> {
        let slot = self.body_slot(body)?;
        self.record(|| Call::SetUserData { body, user_data });
        self.bodies[slot as usize].user_data = user_data;
        Ok(())
    }

    /// Sends it to a pose during the next step, in place of its velocity. Unlike a teleport this is real motion: it
    /// sweeps, the turn included, carries riders and shoves. It turns the shorter way round.
    pub fn move_to(&mut self, body: BodyId, position: impl Into<D::Vector>, rotation: D::Rotation) -> Result<()> {
        let (slot, target) = (self.body_slot(body)?, check::pose(Pose { position: position.into(), rotation })?);
        self.record(|| Call::MoveTo { body, position: target.position, rotation });
        let motion = &self.motions[slot as usize];
        let stays = motion.flags.contains(BodyFlags::ASLEEP) && target == self.pose_of(slot);
        if motion.flags.contains(BodyFlags::ACTIVE) && !stays {
            self.wake(slot);
            self.bodies[slot as usize].control.get_or_insert_default().target = Some(target);
            self.motions[slot as usize].flags.insert(BodyFlags::HAS_TARGET);
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn body_slot(&self, body: BodyId) -> Result<u32> {
        self.motion(body).map(|_| body.0.slot)
    }

    #[inline(always)]
    fn motion(&self, body: BodyId) -> Result<&Motion<D>> {
        match self.motions.get(body.0.slot as usize) {
            Some(motion) if motion.generation == body.0.generation && motion.flags.contains(BodyFlags::ALIVE) => {
                Ok(motion)
            }
            _ => Err(Error::Stale { what: "body", id: body.into() }),
        }
    }

    fn rest(&self, body: BodyId) -> Result<&BodyRest<D>> {
        Ok(&self.bodies[self.body_slot(body)? as usize])
    }

    /// Ends a collider's life, once it is out of its body's chain.
    pub(super) fn retire(&mut self, slot: u32) {
        let (proxy, rest) = (&mut self.proxies[slot as usize], &mut self.colliders[slot as usize]);
        proxy.flags &= ColliderFlags::SILENCED | ColliderFlags::SILENCED_UNREAD;
        rest.shape = crate::Shape::ball(1.0);
        if rest.birth <= self.stepped_births {
            self.contacts.silence(slot, proxy);
            self.motions[proxy.body as usize].flags.insert(BodyFlags::LINGERS);
            self.collider_slots.dying.push(slot);
        } else {
            self.collider_slots.free.push(slot);
        }
        self.list(slot);
    }
}
