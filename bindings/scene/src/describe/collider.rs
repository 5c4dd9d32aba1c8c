//! Colliders, and changes to them.

use jostle::{BodyId, Collider, ColliderId, Dim, Hears, Response, Shape, Vector, World};
use serde::Deserialize;

use super::shape::ShapeDesc;
use super::value::{Turn, UserData, Xyz, assign, nullable};
use crate::dim::after;
use crate::error::{Result, Within};
use crate::files::Files;
use crate::names::Register;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
pub(crate) enum ResponseWord {
    Trigger,
    Solid,
}

impl From<ResponseWord> for Response {
    fn from(word: ResponseWord) -> Self {
        match word {
            ResponseWord::Trigger => Self::Trigger,
            ResponseWord::Solid => Self::Solid,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case", variant_identifier)]
enum HearsWord {
    All,
    Colliders,
    Cells,
    Nothing,
}

impl From<HearsWord> for Hears {
    fn from(word: HearsWord) -> Self {
        match word {
            HearsWord::All => Self::All,
            HearsWord::Colliders => Self::Colliders,
            HearsWord::Cells => Self::Cells,
            HearsWord::Nothing => Self::Nothing,
        }
    }
}

/// A collider: `shape`, and any of `name`, `offset`, `rotation`, `response`, `layer`, `mask`, `enabled`, `swept`,
/// `one_way`, `hears`, `ignore`, `stops`, `merge`, `surface_velocity` and `user_data`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", try_from = "Keys<D>")]
pub struct ColliderDesc<D: Dim> {
    pub(crate) shape: ShapeDesc<D>,
    pub(crate) rest: Keys<D>,
}

/// Changes to a collider: any of its keys but `name`. `"one_way": null` makes it solid on every side.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", try_from = "Keys<D>")]
pub struct ColliderEdit<D: Dim>(pub(crate) Keys<D>);

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a collider")]
pub(crate) struct Keys<D: Dim> {
    pub name: Option<String>,
    pub shape: Option<ShapeDesc<D>>,
    offset: Option<Xyz<D>>,
    rotation: Option<Turn<D>>,
    response: Option<ResponseWord>,
    layer: Option<u32>,
    mask: Option<u32>,
    enabled: Option<bool>,
    swept: Option<bool>,
    #[serde(default, deserialize_with = "nullable")]
    one_way: Option<Option<Xyz<D>>>,
    hears: Option<HearsWord>,
    ignore: Option<Vec<String>>,
    stops: Option<bool>,
    merge: Option<bool>,
    surface_velocity: Option<Xyz<D>>,
    user_data: Option<UserData>,
}

impl<D: Dim> Keys<D> {
    /// Sets all but the shape and the bodies to ignore, which can fail.
    pub fn assign_to(&self, collider: &mut Collider<D>) {
        assign(&mut collider.offset, self.offset.map(|offset| offset.0));
        assign(&mut collider.rotation, self.rotation.map(|rotation| rotation.0));
        assign(&mut collider.response, self.response);
        assign(&mut collider.layer, self.layer);
        assign(&mut collider.mask, self.mask);
        assign(&mut collider.enabled, self.enabled);
        assign(&mut collider.swept, self.swept);
        assign(&mut collider.one_way, self.one_way.map(|facing| facing.map(|facing| facing.0)));
        assign(&mut collider.hears, self.hears);
        assign(&mut collider.merge, self.merge);
        assign(&mut collider.stops, self.stops);
        assign(&mut collider.surface_velocity, self.surface_velocity.map(|velocity| velocity.0));
        assign(&mut collider.user_data, self.user_data.map(|data| data.0));
    }
}

impl<D: Dim> TryFrom<Keys<D>> for ColliderDesc<D> {
    type Error = &'static str;

    fn try_from(mut rest: Keys<D>) -> Result<Self, Self::Error> {
        Ok(Self { shape: rest.shape.take().ok_or("missing field `shape`")?, rest })
    }
}

impl<D: Dim> TryFrom<Keys<D>> for ColliderEdit<D> {
    type Error = &'static str;

    fn try_from(keys: Keys<D>) -> Result<Self, Self::Error> {
        if keys.name.is_some() { Err("a collider's `name` cannot be changed") } else { Ok(Self(keys)) }
    }
}

impl<D: Dim> ColliderDesc<D> {
    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.rest.name.as_deref()
    }

    /// The names of the bodies that it ignores.
    pub fn ignored(&self) -> &[String] {
        self.rest.ignore.as_deref().unwrap_or_default()
    }

    pub(crate) fn build(&self, files: &mut Files, bodies: &Register<BodyId>) -> Result<Collider<D>> {
        let mut collider = self.with_shape(self.shape.build(files).within("shape")?);
        collider.ignore = bodies.ids(self.ignored()).within("ignore")?;
        Ok(collider)
    }

    /// The collider for one of its shape's pieces.
    pub fn with_piece(&self, piece: Collider<D>) -> Collider<D> {
        let mut collider = self.with_shape(piece.shape);
        if piece.offset != D::Vector::ZERO || piece.rotation != D::IDENTITY {
            collider.offset += D::rotate(collider.rotation, piece.offset);
            collider.rotation = after::<D>(collider.rotation, piece.rotation);
        }
        collider.response = collider.response.min(piece.response);
        collider
    }

    fn with_shape(&self, shape: Shape<D>) -> Collider<D> {
        let mut collider = Collider::trigger(shape);
        self.rest.assign_to(&mut collider);
        collider
    }
}

impl<D: Dim> ColliderEdit<D> {
    /// Makes all of the changes, or none.
    pub(crate) fn apply(
        &self,
        world: &mut World<D>,
        collider: ColliderId,
        files: &mut Files,
        bodies: &Register<BodyId>,
    ) -> Result<()> {
        let ignore = self.0.ignore.as_ref().map(|names| bodies.ids(names)).transpose().within("ignore")?;
        let shape = self.0.shape.as_ref().map(|shape| shape.build(files)).transpose()?;
        Ok(world.edit_collider(collider, |collider| {
            assign(&mut collider.shape, shape);
            assign(&mut collider.ignore, ignore);
            self.0.assign_to(collider);
        })?)
    }
}
