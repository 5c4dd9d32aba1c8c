//! The world's calls for characters.

use super::World;
use crate::base::{BodyId, Dim, Error, Pose, Result, Vector, check, within_world};
use crate::mover::{Buffers, Mover, Policy, Request};
use crate::store::{BodyFlags, CharacterSettings, Controller};
use crate::types::{Call, Character, CharacterMove, CharacterState};

impl<D: Dim> World<D> {
    /// A body's character settings, if it is a character.
    pub fn character(&self, body: BodyId) -> Result<Option<Character<D>>> {
        Ok(self.scene.bodies[self.scene.body_slot(body)? as usize].controller().map(|controller| controller.character))
    }

    /// Makes a dynamic body a character, changes its settings and keeps its state, or with `None` makes it plain.
    pub fn set_character(&mut self, body: BodyId, character: Option<Character<D>>) -> Result<()> {
        if self.character(body)? != character {
            let (slot, state) = (body.0.slot as usize, self.character_state(body).unwrap_or_default());
            let controller =
                character.map(|character| Controller::new(character, self.scene.motions[slot].mass)).transpose()?;
            self.record(|| Call::SetCharacter { body, character });
            self.scene.bodies[slot].control.get_or_insert_default().controller =
                controller.map(|new| Controller { state, ..new });
            self.scene.refresh_flags(body.0.slot);
        }
        Ok(())
    }

    /// What a character stands on and last ran into.
    #[inline]
    pub fn character_state(&self, body: BodyId) -> Result<CharacterState<D>> {
        Ok(self.controller(body)?.state)
    }

    /// Sets a character's state, say to the one that a host sent.
    pub fn set_character_state(&mut self, body: BodyId, state: CharacterState<D>) -> Result<()> {
        self.controller(body)?;
        state.check()?;
        self.record(|| Call::SetCharacterState { body, state });
        self.scene.store_state(body.0.slot, &state);
        Ok(())
    }

    /// Moves a character at once against walls and terrain. It meets other bodies, and has events, at the next step.
    pub fn move_character(&mut self, body: BodyId, delta: impl Into<D::Vector>) -> Result<CharacterMove<D>> {
        let (&Controller { settings, state, .. }, delta) = (self.controller(body)?, delta.into());
        let mut buffers = self.scratch.take_buffers();
        let moved = self.try_move(body.0.slot, settings, self.scene.pose_of(body.0.slot), state, delta, &mut buffers);
        let is_swept = self.scene.chain(body.0.slot).any(|collider| self.scene.swept.contains(collider));
        let from = self.scene.motions[body.0.slot as usize].position;
        if is_swept && moved.as_ref().is_ok_and(|moved| moved.pose.position != from) {
            self.scene.extend_trail(body.0.slot, [from].into_iter().chain(buffers.waypoints()));
        }
        let pressed = buffers.pressed();
        self.scratch.return_buffers(buffers);
        let moved = moved?;
        if self.scene.riders.contains(body.0.slot) {
            let control = self.scene.bodies[body.0.slot as usize].control.get_or_insert_default();
            // Several moves that press the same way are one push, as long as the longest.
            control.pressed = if pressed.length() > control.pressed.length() { pressed } else { control.pressed };
        }
        self.record(|| Call::MoveCharacter { body, delta });
        self.scene.place_body(body.0.slot, moved.pose.position);
        self.scene.store_state(body.0.slot, &moved.state);
        Ok(moved)
    }

    /// Where [`move_character`](Self::move_character) would take a character that had these settings, pose and
    /// state. It changes nothing, so a client can replay its own inputs without stepping the world.
    ///
    /// Platforms stand where they are now, and neither they nor conveyors carry it. To predict a ride, add the
    /// ground's [`velocity`](crate::Surface::velocity) times the step's length to each move.
    pub fn dry_run(
        &self,
        body: BodyId,
        character: Character<D>,
        pose: Pose<D>,
        state: CharacterState<D>,
        delta: impl Into<D::Vector>,
    ) -> Result<CharacterMove<D>> {
        self.controller(body)?;
        let (settings, pose, state) = (CharacterSettings::new(character)?, check::pose(pose)?, state.check()?);
        self.try_move(body.0.slot, settings, pose, state, delta.into(), &mut Buffers::default())
    }

    /// Lets a character fall through the one-way platform that it stands on. In the air, it does nothing.
    pub fn drop_through(&mut self, body: BodyId) -> Result<()> {
        let &Controller { settings, state, .. } = self.controller(body)?;
        // One that has only just been put down does not know its ground yet.
        let stands = || {
            let (pose, still) = (self.scene.pose_of(body.0.slot), D::Vector::default());
            self.try_move(body.0.slot, settings, pose, state, still, &mut Buffers::default())
                .is_ok_and(|moved| moved.state.grounded())
        };
        let state = CharacterState { dropping: state.dropping || state.grounded() || stands(), ..state };
        self.record(|| Call::DropThrough { body });
        self.scene.store_state(body.0.slot, &state);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn try_move(
        &self,
        body: u32,
        settings: CharacterSettings<D>,
        pose: Pose<D>,
        mut state: CharacterState<D>,
        delta: D::Vector,
        buffers: &mut Buffers<D>,
    ) -> Result<CharacterMove<D>> {
        let delta = within_world(pose.position, check::point("a character's move", delta)?);
        if !self.scene.motions[body as usize].flags.contains(BodyFlags::ACTIVE) {
            return Ok(CharacterMove { pose, state, slid: D::Vector::default() });
        }
        let mut mover = Mover::new(&self.scene, &[], 0.0, buffers);
        mover.take_body(body, pose);
        if mover.is_solid() {
            self.scene.check_footprint(&mover.bounds.moved(pose.position), &mover.wanted)?;
        }
        let request = Request { from: pose, delta, rotation: pose.rotation, start: 0.0 };
        let outcome = mover.move_shape(request, Policy::Walk(&settings, &mut state));
        let slid = if outcome.buried { D::Vector::default() } else { mover.unblocked(delta) };
        Ok(CharacterMove { pose: outcome.pose, state, slid })
    }

    #[inline]
    fn controller(&self, body: BodyId) -> Result<&Controller<D>> {
        let controller = self.scene.bodies[self.scene.body_slot(body)? as usize].controller();
        controller.ok_or_else(|| Error::invalid("the body", "a character (see set_character)", u64::from(body)))
    }
}
