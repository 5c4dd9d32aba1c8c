//! Inserting, removing, reading and changing bodies.

use super::World;
use crate::base::{BodyId, Dim, Pose, Result, SlotKey, VectorOps, check};
use crate::scene::{check_body, check_fit, check_mass, check_scale};
use crate::store::{BodyFlags, BodyRest, Controller, Motion, NONE};
use crate::types::{Body, Call};

/// A turn of no more radians than this is the rounding of a transform hierarchy.
const ROUNDED_ANGLE: f32 = 1e-3;

impl<D: Dim> World<D> {
    /// Adds a body with its colliders.
    #[inline(never)]
    pub fn insert(&mut self, body: Body<D>) -> Result<BodyId> {
        let controller = check_body(&body)?;
        body.colliders.iter().try_for_each(|collider| self.scene.check_ignored(collider))?;
        let recorded = self.log.is_some().then(|| body.clone());
        let (slot, generation) =
            self.scene.body_slots.reuse(|slot| self.scene.motions[slot as usize].generation).unwrap_or_else(|| {
                self.scene.motions.push(Motion::unused(0));
                self.scene.bodies.push(BodyRest::unused());
                (self.scene.motions.len() as u32 - 1, 1)
            });
        self.scene.assign_body(slot, generation, &body, controller);
        self.scene.sleep_timer.newcomers =
            self.scene.sleep_timer.newcomers.saturating_add((body.mass.is_none() && body.velocity.is_zero()).into());
        for collider in body.colliders {
            self.scene.attach(slot, collider);
        }
        self.scene.refresh_body(slot);
        self.scene.launch(slot);
        let id = self.scene.body_id(slot);
        if let Some(body) = recorded {
            let colliders = self.scene.chain(slot).map(|slot| self.scene.collider_id(slot)).collect();
            self.record(|| Call::Insert { body, id, colliders });
        }
        Ok(id)
    }

    /// Removes a body with its colliders. Whatever touched them hears Exit at the next step.
    #[inline(never)]
    pub fn remove(&mut self, body: BodyId) -> Result<()> {
        let slot = self.scene.body_slot(body)?;
        self.record(|| Call::Remove { body });
        self.scene.wake(slot);
        let mut collider = std::mem::replace(&mut self.scene.motions[slot as usize].first, NONE);
        while collider != NONE {
            let next = self.scene.identities[collider as usize].next;
            self.scene.retire(collider);
            collider = next;
        }
        let (motion, rest) = (&mut self.scene.motions[slot as usize], &mut self.scene.bodies[slot as usize]);
        let lingers = motion.flags.contains(BodyFlags::LINGERS);
        *motion = Motion::unused(motion.generation);
        *rest = BodyRest { user_data: rest.user_data, ..BodyRest::unused() };
        if lingers { &mut self.scene.body_slots.dying } else { &mut self.scene.body_slots.free }.push(slot);
        self.scene.dynamic.set(slot, false);
        self.scene.characters.set(slot, false);
        self.scene.riders.set(slot, false);
        self.scene.awake_fixed.set(slot, false);
        self.scene.forget_history(slot);
        self.scene.body_count -= 1;
        Ok(())
    }

    /// Whether the id names a body of this world.
    #[inline]
    pub fn contains(&self, body: BodyId) -> bool {
        self.scene.body_slot(body).is_ok()
    }

    /// Every body, in the order of the ids' indices.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.scene.motions.iter().zip(0..).filter_map(
            #[inline(always)]
            |(motion, slot)| {
                motion
                    .flags
                    .contains(BodyFlags::ALIVE)
                    .then_some(BodyId(SlotKey { slot, generation: motion.generation }))
            },
        )
    }

    /// The number of bodies.
    pub fn body_count(&self) -> usize {
        self.scene.body_count
    }

    /// The bodies that the last step moved or turned, in the order of the ids' indices. A move by
    /// [`move_character`](Self::move_character) is listed at once, and again after the next step.
    pub fn moved(&self) -> impl Iterator<Item = BodyId> {
        self.scene.moved.iter().map(|slot| self.scene.body_id(slot))
    }

    /// A description of the body as it is now, with its colliders.
    pub fn body(&self, body: BodyId) -> Result<Body<D>> {
        let slot = self.scene.body_slot(body)?;
        Ok(Body {
            colliders: self.scene.chain(slot).map(|slot| self.scene.describe_collider(slot)).collect(),
            ..self.scene.describe_body(slot)
        })
    }

    /// Where it is.
    #[inline]
    pub fn position(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.scene.motion(body)?.position)
    }

    /// How it is turned.
    pub fn rotation(&self, body: BodyId) -> Result<D::Rotation> {
        Ok(self.scene.rest(body)?.rotation)
    }

    /// Its position and rotation.
    pub fn pose(&self, body: BodyId) -> Result<Pose<D>> {
        Ok(self.scene.pose_of(self.scene.body_slot(body)?))
    }

    /// Its pose a fraction of the way through the last step, for drawing at any frame rate: 0 is where the step
    /// before left it, and 1 is where it is. A teleport does not smear. It needs
    /// [`Settings::interpolation`](crate::Settings#structfield.interpolation).
    pub fn interpolated_pose(&self, body: BodyId, fraction: f32) -> Result<Pose<D>> {
        let (slot, is_on) = (self.scene.body_slot(body)?, self.scene.settings.interpolation);
        check::require(is_on, "the setting `interpolation`", "on for an interpolated pose", is_on)?;
        check::require((0.0..=1.0).contains(&fraction), "the fraction of a step", "from 0 to 1", fraction)?;
        Ok(self.scene.interpolated_pose(slot, fraction))
    }

    /// Its scale.
    pub fn scale(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.scene.rest(body)?.scale)
    }

    /// The velocity that it was given.
    #[inline]
    pub fn velocity(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.scene.motion(body)?.velocity)
    }

    /// Its velocity in the last step, with the blocked parts removed. Set it as the velocity, and a falling body
    /// stops gaining speed once it lands. From its insertion or enabling until the next step, this is its velocity.
    #[inline]
    pub fn slid_velocity(&self, body: BodyId) -> Result<D::Vector> {
        Ok(self.scene.motion(body)?.slid)
    }

    /// Its mass, or `None` if it is fixed.
    pub fn mass(&self, body: BodyId) -> Result<Option<f32>> {
        Ok(Some(self.scene.motion(body)?.mass).filter(|&mass| mass > 0.0))
    }

    /// Whether it is enabled.
    pub fn enabled(&self, body: BodyId) -> Result<bool> {
        Ok(self.scene.motion(body)?.flags.contains(BodyFlags::ENABLED))
    }

    /// Its user data.
    pub fn user_data(&self, body: BodyId) -> Result<u64> {
        Ok(self.scene.rest(body)?.user_data)
    }

    /// Teleports it: nothing on the way is touched, and a character leaves its ground. A move within the
    /// tolerance is taken as rounding, and is no teleport.
    pub fn set_position(&mut self, body: BodyId, position: impl Into<D::Vector>) -> Result<()> {
        let (slot, position) = (self.scene.body_slot(body)?, check::point("position", position.into())?);
        let shift = (position - self.scene.motions[slot as usize].position).max_abs();
        if shift > 0.0 {
            self.record(|| Call::SetPosition { body, position });
            if shift > self.scene.settings.tolerance_at(position.max_abs()) {
                self.scene.note_teleport(slot, position);
                if let Some(controller) = self.scene.bodies[slot as usize].controller_mut() {
                    controller.state = Default::default();
                }
            }
            self.scene.set_position(slot, position);
        }
        Ok(())
    }

    /// Turns it at once, touching nothing on the way.
    pub fn set_rotation(&mut self, body: BodyId, rotation: D::Rotation) -> Result<()> {
        let slot = self.scene.body_slot(body)?;
        if check::rotation::<D>(rotation)? != self.scene.bodies[slot as usize].rotation {
            self.record(|| Call::SetRotation { body, rotation });
            self.scene.wake(slot);
            let before = self.scene.bodies[slot as usize].rotation;
            if self.scene.settings.interpolation && D::angle_between(before, rotation) > ROUNDED_ANGLE {
                self.scene.previous.edit(slot, |pose| pose.rotation = rotation);
            }
            self.scene.set_rotation(slot, rotation);
        }
        Ok(())
    }

    /// Scales its colliders. Negative mirrors, zero on any axis disables, and round shapes must stay round to
    /// one part in 10,000.
    pub fn set_scale(&mut self, body: BodyId, scale: impl Into<D::Vector>) -> Result<()> {
        let (slot, scale) = (self.scene.body_slot(body)?, check_scale(scale.into())?);
        if scale != self.scene.bodies[slot as usize].scale {
            let mass = self.scene.motions[slot as usize].mass;
            for slot in self.scene.chain(slot) {
                let collider = self.scene.describe_collider(slot);
                check_fit(&collider, scale, mass)?;
                self.scene.check_pending_target(slot, &collider, scale)?;
            }
            self.record(|| Call::SetScale { body, scale });
            self.scene.wake(slot);
            let was_active = self.scene.motions[slot as usize].flags.contains(BodyFlags::ACTIVE);
            self.scene.bodies[slot as usize].scale = scale;
            self.scene.refresh_body(slot);
            if !was_active {
                self.scene.launch(slot);
            }
        }
        Ok(())
    }

    /// Sets the velocity that each step moves it by.
    #[inline(always)]
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<D::Vector>) -> Result<()> {
        let (slot, velocity) = (self.scene.body_slot(body)?, check::velocity(velocity.into())?);
        let motion = &mut self.scene.motions[slot as usize];
        motion.velocity = crate::base::tidy(velocity);
        if motion.flags.intersects(BodyFlags::ASLEEP | BodyFlags::UNSTEPPED) | self.log.is_some() {
            self.note_velocity(body, velocity);
        }
        Ok(())
    }

    /// The seldom needed part of `set_velocity`, which leaves that small enough to inline in a loop over bodies.
    #[cold]
    #[inline(never)]
    fn note_velocity(&mut self, body: BodyId, velocity: D::Vector) {
        let (slot, flags) = (body.0.slot, self.scene.motions[body.0.slot as usize].flags);
        if flags.contains(BodyFlags::UNSTEPPED) {
            self.scene.launch(slot);
        } else if flags.contains(BodyFlags::ASLEEP) && !velocity.is_zero() {
            self.scene.wake(slot);
        }
        self.record(|| Call::SetVelocity { body, velocity });
    }

    /// Makes it dynamic with a mass, or fixed with `None`.
    pub fn set_mass(&mut self, body: BodyId, mass: Option<f32>) -> Result<()> {
        let (slot, value) = (self.scene.body_slot(body)?, check_mass(mass)?);
        if value != self.scene.motions[slot as usize].mass {
            let rest = &self.scene.bodies[slot as usize];
            rest.controller().map(|controller| Controller::new(controller.character, value)).transpose()?;
            self.scene
                .chain(slot)
                .try_for_each(|slot| check_fit(&self.scene.describe_collider(slot), rest.scale, value))?;
            self.record(|| Call::SetMass { body, mass });
            self.scene.wake(slot);
            self.scene.motions[slot as usize].mass = value;
            self.scene.refresh_body(slot);
        }
        Ok(())
    }

    /// Enables or disables it. A disabled body stays where it is, meets nothing, and queries miss it.
    ///
    /// Disabling ends its contacts even if it is enabled again before the next step: they give Exit, then Enter.
    pub fn set_enabled(&mut self, body: BodyId, enabled: bool) -> Result<()> {
        if self.enabled(body)? != enabled {
            self.record(|| Call::SetEnabled { body, enabled });
            self.scene.wake(body.0.slot);
            self.scene.motions[body.0.slot as usize].flags.set(BodyFlags::ENABLED, enabled);
            self.scene.refresh_body(body.0.slot);
            self.scene.launch(body.0.slot);
        }
        Ok(())
    }

    /// Sets its user data.
    pub fn set_user_data(&mut self, body: BodyId, user_data: u64) -> Result<()> {
        let slot = self.scene.body_slot(body)?;
        self.record(|| Call::SetUserData { body, user_data });
        let old = std::mem::replace(&mut self.scene.bodies[slot as usize].user_data, user_data);
        // A character's state names its ground with this.
        if old != user_data && self.scene.motions[slot as usize].flags.contains(BodyFlags::ASLEEP) {
            self.scene.free_spaces.edition += 1;
        }
        Ok(())
    }

    /// Sends it to a pose during the next step, in place of its velocity. Unlike a teleport this is real motion: it
    /// sweeps, the turn included, carries riders and shoves. It turns the shorter way round.
    pub fn move_to(&mut self, body: BodyId, position: impl Into<D::Vector>, rotation: D::Rotation) -> Result<()> {
        let (slot, target) = (self.scene.body_slot(body)?, check::pose(Pose { position: position.into(), rotation })?);
        self.record(|| Call::MoveTo { body, position: target.position, rotation });
        let motion = &self.scene.motions[slot as usize];
        if motion.flags.contains(BodyFlags::ASLEEP | BodyFlags::ACTIVE) && target == self.scene.pose_of(slot) {
            self.scene.holding.set(slot, true);
        } else if motion.flags.contains(BodyFlags::ACTIVE) {
            self.scene.wake(slot);
            self.scene.set_target(slot, target);
        }
        Ok(())
    }
}
