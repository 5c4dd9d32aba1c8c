//! Bodies and characters, and changes to them.

use jostle::{Body, BodyId, Character, Dim, World};
use serde::Deserialize;

use super::collider::ColliderDesc;
use super::value::{Object, Turn, UserData, Xyz, assign, nullable};
use crate::error::{Result, Within};
use crate::files::Files;
use crate::names::{Register, collider_name};

/// A character's settings: any of `up`, `step_height`, `max_slope`, `snap`, `edge_guard`, `floating`,
/// `bodies_as_ground` and `corner_correction`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a character")]
pub struct CharacterDesc<D: Dim> {
    up: Option<Xyz<D>>,
    step_height: Option<f32>,
    max_slope: Option<f32>,
    snap: Option<f32>,
    edge_guard: Option<bool>,
    floating: Option<bool>,
    bodies_as_ground: Option<bool>,
    corner_correction: Option<f32>,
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
        assign(&mut character.floating, self.floating);
        assign(&mut character.bodies_as_ground, self.bodies_as_ground);
        assign(&mut character.corner_correction, self.corner_correction);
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

/// A body, and the names that go with it.
pub(crate) struct BuiltBody<'a, D: Dim> {
    pub body: Body<D>,
    pub name: Option<&'a str>,
    /// By collider: the name that it was given.
    pub names: Vec<Option<String>>,
    /// By collider: the place of its description, and the bodies that it is to ignore.
    ignored: Vec<(usize, &'a [String])>,
}

impl<D: Dim> BuiltBody<'_, D> {
    /// Gives each collider the bodies that it ignores. It never meets its own body anyway.
    pub fn look_up_ignored(&mut self, bodies: &Register<BodyId>) -> Result<()> {
        for (collider, &(index, names)) in self.body.colliders.iter_mut().zip(&self.ignored) {
            let others = names.iter().filter(|name| Some(name.as_str()) != self.name);
            collider.ignore = bodies.ids(others).within(format_args!("colliders[{index}].ignore"))?;
        }
        Ok(())
    }

    pub fn ignores_any(&self) -> bool {
        self.ignored.iter().any(|(_, names)| !names.is_empty())
    }
}

impl<D: Dim> BodyDesc<D> {
    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn build(&self, files: &mut Files) -> Result<BuiltBody<'_, D>> {
        let mut built = BuiltBody { body: Body::fixed(), name: self.name(), names: Vec::new(), ignored: Vec::new() };
        self.assign_to(&mut built.body);
        for (index, Object(given)) in self.colliders.iter().flatten().enumerate() {
            let pieces = given.shape.pieces(files).within(format_args!("colliders[{index}].shape"))?;
            for (number, piece) in pieces.into_iter().enumerate() {
                built.names.push(given.name().map(|name| collider_name(name, number)));
                built.ignored.push((index, given.ignored()));
                built.body.colliders.push(given.with_piece(piece));
            }
        }
        Ok(built)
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
        body.colliders.iter_mut().for_each(|collider| collider.ignore.clear());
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
