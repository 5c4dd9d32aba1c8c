//! Bodies and characters, and changes to them.

use jostle::{Body, BodyId, Character, Dim, World};
use serde::Deserialize;

use super::collider::ColliderDesc;
use super::value::{Object, Turn, UserData, Xyz, assign, nullable};
use crate::error::{Result, Within};
use crate::files::Files;
use crate::names::collider_name;

/// A character's settings: any of `up`, `step_height`, `max_slope`, `snap` and `edge_guard`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a character")]
pub struct CharacterDesc<D: Dim> {
    up: Option<Xyz<D>>,
    step_height: Option<f32>,
    max_slope: Option<f32>,
    snap: Option<f32>,
    edge_guard: Option<bool>,
}

impl<D: Dim> CharacterDesc<D> {
    /// The settings, with the defaults for keys that were left out.
    pub fn build(&self) -> Character<D> {
        let mut character = Character::<D>::default();
        assign(&mut character.up, self.up.map(|up| up.0));
        assign(&mut character.step_height, self.step_height);
        assign(&mut character.max_slope, self.max_slope);
        assign(&mut character.snap, self.snap);
        assign(&mut character.edge_guard, self.edge_guard);
        character
    }
}

/// A body: any of `name`, `position`, `rotation`, `scale`, `velocity`, `mass`, `enabled`, `character`, `user_data` and
/// `colliders`. Without a mass it is fixed.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a body")]
pub struct BodyDesc<D: Dim> {
    name: Option<String>,
    position: Option<Xyz<D>>,
    rotation: Option<Turn<D>>,
    scale: Option<Xyz<D>>,
    velocity: Option<Xyz<D>>,
    #[serde(default, deserialize_with = "nullable")]
    mass: Option<Option<f32>>,
    enabled: Option<bool>,
    #[serde(default, deserialize_with = "nullable")]
    character: Option<Option<Object<CharacterDesc<D>>>>,
    user_data: Option<UserData>,
    colliders: Option<Vec<Object<ColliderDesc<D>>>>,
}

impl<D: Dim> BodyDesc<D> {
    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The body, and the name that each of its colliders was given.
    pub fn build(&self, files: &mut Files) -> Result<(Body<D>, Vec<Option<String>>)> {
        let (mut body, mut names) = (Body::fixed(), Vec::new());
        self.assign_to(&mut body);
        for (index, Object(given)) in self.colliders.iter().flatten().enumerate() {
            let pieces = given.shape.pieces(files).within(format_args!("colliders[{index}].shape"))?;
            names.extend((0..pieces.len()).map(|piece| given.name().map(|name| collider_name(name, piece))));
            body.colliders.extend(pieces.into_iter().map(|piece| given.with_piece(piece)));
        }
        Ok((body, names))
    }

    /// Sets all but the colliders, which can fail to build.
    fn assign_to(&self, body: &mut Body<D>) {
        assign(&mut body.position, self.position.map(|position| position.0));
        assign(&mut body.rotation, self.rotation.map(|rotation| rotation.0));
        assign(&mut body.scale, self.scale.map(|scale| scale.0));
        assign(&mut body.velocity, self.velocity.map(|velocity| velocity.0));
        assign(&mut body.mass, self.mass);
        assign(&mut body.enabled, self.enabled);
        assign(&mut body.character, self.character.as_ref().map(|given| given.as_ref().map(|given| given.0.build())));
        assign(&mut body.user_data, self.user_data.map(|data| data.0));
    }
}

/// Changes to a body: any of its keys but `name` and `colliders`. `null` takes away a `mass` or a `character`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", try_from = "BodyDesc<D>")]
pub struct BodyEdit<D: Dim>(BodyDesc<D>);

impl<D: Dim> TryFrom<BodyDesc<D>> for BodyEdit<D> {
    type Error = &'static str;

    fn try_from(keys: BodyDesc<D>) -> Result<Self, Self::Error> {
        match keys {
            BodyDesc { name: Some(_), .. } => Err("a body's `name` cannot be changed"),
            BodyDesc { colliders: Some(_), .. } => Err("`colliders` cannot be set: add, change or remove each one"),
            keys => Ok(Self(keys)),
        }
    }
}

impl<D: Dim> BodyEdit<D> {
    /// Makes all of the changes, or none.
    pub fn apply(&self, world: &mut World<D>, id: BodyId) -> Result<()> {
        let given = &self.0;
        let mut body = world.body(id)?;
        given.assign_to(&mut body);
        // The setters check one value each. A world of its own checks them together, before any is kept.
        World::default().insert(body.clone())?;

        given.scale.map(|_| world.set_scale(id, body.scale)).transpose()?;
        given.rotation.map(|_| world.set_rotation(id, body.rotation)).transpose()?;
        given.position.map(|_| world.set_position(id, body.position)).transpose()?;
        given.velocity.map(|_| world.set_velocity(id, body.velocity)).transpose()?;
        // A character has a mass at every moment.
        if let Some(None) = given.character {
            world.set_character(id, None)?;
        }
        given.mass.map(|mass| world.set_mass(id, mass)).transpose()?;
        if let Some(Some(_)) = given.character {
            world.set_character(id, body.character)?;
        }
        given.enabled.map(|enabled| world.set_enabled(id, enabled)).transpose()?;
        given.user_data.map(|data| world.set_user_data(id, data.0)).transpose()?;
        Ok(())
    }
}
