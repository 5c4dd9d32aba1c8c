//! Commands on bodies, colliders and characters.

use jostle::{Body, BodyId, Dim, Pose, World};

use super::report::pose_line;
use super::stage::Stage;
use crate::command::{AddCollider, DryRun, Interpolate, MoveCharacter, MoveTo, SetCharacterState};
use crate::describe::BodyDesc;
use crate::describe::value::Object;
use crate::error::{Refusal, Result, Within};
use crate::json::Fields;
use crate::names::collider_name;

impl<D: Dim> Stage<'_, D> {
    pub fn insert(&mut self, given: &BodyDesc<D>) -> Result<()> {
        let mut built = given.build(&mut self.files)?;
        built.look_up_ignored(&self.names.bodies)?;
        self.insert_named(built.body, built.name, &built.names).map(drop)
    }

    /// Inserts a scene's bodies, any of which may ignore a later one.
    pub fn insert_all(&mut self, bodies: &[Object<BodyDesc<D>>]) -> Result<()> {
        let mut ignoring = Vec::new();
        for (index, Object(given)) in bodies.iter().enumerate() {
            let place = format!("bodies[{index}]");
            let built = given.build(&mut self.files).within(&place)?;
            let id = self.insert_named(built.body.clone(), built.name, &built.names).within(&place)?;
            ignoring.extend(built.ignores_any().then_some((place, id, built)));
        }
        for (place, id, mut built) in ignoring {
            built.look_up_ignored(&self.names.bodies).within(place)?;
            let colliders: Vec<_> = self.world.colliders(id)?.collect();
            for (collider, given) in colliders.into_iter().zip(built.body.colliders) {
                self.world.edit_collider(collider, |collider| collider.ignore = given.ignore)?;
            }
        }
        Ok(())
    }

    /// Inserts a body under a name, with names for as many of its colliders as are given.
    pub fn insert_named(&mut self, body: Body<D>, name: Option<&str>, colliders: &[Option<String>]) -> Result<BodyId> {
        let given = |index| colliders.get(index).cloned().flatten();
        let chosen: Vec<_> = (0..body.colliders.len())
            .map(|index| given(index).or_else(|| name.map(|name| collider_name(name, index))))
            .collect();
        self.names.bodies.check_free(name)?;
        self.names.colliders.check_free(chosen.iter().filter_map(Option::as_deref))?;

        let id = self.world.insert(body.clone()).map_err(|cause| blame_a_collider(body, cause))?;
        self.name_body(id, name.map(str::to_owned), chosen)?;
        Ok(id)
    }

    pub fn name_body(&mut self, id: BodyId, name: Option<String>, colliders: Vec<Option<String>>) -> Result<()> {
        self.names.bodies.add(id, name);
        let (name, mut chosen) = (self.names.bodies.name(id), colliders.into_iter());
        for (index, collider) in self.world.colliders(id)?.enumerate() {
            self.names.colliders.add(collider, chosen.next().flatten().or_else(|| Some(collider_name(&name, index))));
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        let body = self.names.bodies.id(name)?;
        self.world.colliders(body)?.for_each(|collider| self.names.colliders.free(collider));
        self.names.bodies.free(body);
        Ok(self.world.remove(body)?)
    }

    pub fn add_collider(&mut self, command: &AddCollider<D>) -> Result<()> {
        let (body, given) = (self.names.bodies.id(&command.body)?, &command.collider.0);
        self.names.colliders.check_free(given.name())?;
        let index = self.world.colliders(body)?.count();
        let collider =
            self.world.add_collider(body, given.build(&mut self.files, &self.names.bodies).within("collider")?)?;
        let name = given.name().map_or_else(|| collider_name(&command.body, index), str::to_owned);
        self.names.colliders.add(collider, Some(name));
        Ok(())
    }

    pub fn remove_collider(&mut self, name: &str) -> Result<()> {
        let collider = self.names.colliders.id(name)?;
        self.names.colliders.free(collider);
        Ok(self.world.remove_collider(collider)?)
    }

    pub fn move_to(&mut self, command: &MoveTo<D>) -> Result<()> {
        match command {
            MoveTo::Body { body, position, rotation } => {
                let body = self.names.bodies.id(body)?;
                let now = self.world.pose(body)?;
                let position = position.map_or(now.position, |position| position.0);
                Ok(self.world.move_to(body, position, rotation.map_or(now.rotation, |rotation| rotation.0))?)
            }
            MoveTo::Terrain { terrain, origin } => {
                Ok(self.world.terrain_mut(self.names.terrains.id(terrain)?)?.move_to(origin.0)?)
            }
            MoveTo::Collider { collider, offset, rotation } => {
                let collider = self.names.colliders.id(collider)?;
                let now = self.world.collider(collider)?;
                let offset = offset.map_or(now.offset, |offset| offset.0);
                Ok(self.world.move_collider_to(
                    collider,
                    offset,
                    rotation.map_or(now.rotation, |rotation| rotation.0),
                )?)
            }
        }
    }

    pub fn interpolate(&self, command: &Interpolate) -> Result<Fields> {
        Ok(pose_line(self.world.interpolated_pose(self.names.bodies.id(&command.body)?, command.fraction)?))
    }

    pub fn move_character(&mut self, command: &MoveCharacter<D>) -> Result<Fields> {
        let body = self.names.bodies.id(&command.body)?;
        let moved = self.travel(&[body], |stage| Ok(stage.world.move_character(body, command.delta.0)?))?;
        Ok(self.move_line(body, moved.pose, &moved.state))
    }

    pub fn dry_run(&self, command: &DryRun<D>) -> Result<Fields> {
        let body = self.names.bodies.id(&command.body)?;
        let mut state = self.world.character_state(body)?;
        let character = command.character.as_ref().map(|given| given.0.build());
        let character = character.or(self.world.character(body)?).unwrap_or_default();
        let now = self.world.pose(body)?;
        let mut pose = Pose { position: command.position.map_or(now.position, |position| position.0), ..now };
        for delta in &command.deltas {
            let moved = self.world.dry_run(body, character, pose, state, delta.0)?;
            (pose, state) = (moved.pose, moved.state);
        }
        Ok(self.move_line(body, pose, &state))
    }

    pub fn set_character_state(&mut self, command: &SetCharacterState) -> Result<()> {
        let state =
            postcard::from_bytes(&command.state.0).map_err(|_| Refusal::new("the state's bytes are damaged"))?;
        Ok(self.world.set_character_state(self.names.bodies.id(&command.body)?, state)?)
    }
}

/// The engine refuses a body as a whole. Building it up again, a collider at a time, finds the place.
fn blame_a_collider<D: Dim>(mut body: Body<D>, cause: jostle::Error) -> Refusal {
    let mut colliders = std::mem::take(&mut body.colliders);
    colliders.iter_mut().for_each(|collider| collider.ignore.clear());
    let mut scratch = World::default();
    let blamed = scratch.insert(body).ok().and_then(|body| {
        colliders.into_iter().position(|collider| scratch.add_collider(body, collider).as_ref() == Err(&cause))
    });
    match blamed {
        Some(index) => Refusal::new(cause).within(format_args!("colliders[{index}]")),
        None => cause.into(),
    }
}
