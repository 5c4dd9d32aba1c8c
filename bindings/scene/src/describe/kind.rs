//! Kinds of cell.

use std::fmt;

use jostle::{Dim, Kind, KindId, Part, Terrain, Vector};
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::collider::ResponseWord;
use super::shape::ShapeDesc;
use super::value::{Bytes, Object, UserData, Xyz, assign, numbers};
use crate::error::{Refusal, Result};
use crate::files::Files;

/// A kind of cell: `response`, any of `layer`, `mask`, `one_way` and `query_only`, and at most one of `boxes`, `convex`
/// and `shape` (with `offset`); or `parts`, a list of such. Either form takes `name`, `user_data`, `data` and
/// `surface_velocity`.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", try_from = "Keys<D>")]
pub struct KindDesc<D: Dim>(Keys<D>);

#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields, expecting = "a kind")]
struct Keys<D: Dim> {
    response: Option<ResponseWord>,
    layer: Option<u32>,
    mask: Option<u32>,
    one_way: Option<Xyz<D>>,
    query_only: Option<bool>,
    boxes: Option<Vec<Corners<D>>>,
    convex: Option<Vec<Xyz<D>>>,
    shape: Option<ShapeDesc<D>>,
    offset: Option<Xyz<D>>,
    parts: Option<Vec<Object<KindDesc<D>>>>,
    name: Option<String>,
    user_data: Option<UserData>,
    data: Option<Bytes>,
    surface_velocity: Option<Xyz<D>>,
}

#[derive(Clone, Debug)]
struct Corners<D: Dim>([D::Vector; 2]);

impl<'de, D: Dim> Deserialize<'de> for Corners<D> {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        let values: [f32; 6] = numbers(source, 2 * D::N)?;
        Ok(Self([0, D::N].map(|first| Vector::from_fn(|axis| values[first + axis]))))
    }
}

impl<D: Dim> TryFrom<Keys<D>> for KindDesc<D> {
    type Error = &'static str;

    fn try_from(keys: Keys<D>) -> Result<Self, Self::Error> {
        let forms = [keys.boxes.is_some(), keys.convex.is_some(), keys.shape.is_some(), keys.parts.is_some()];
        if forms.into_iter().filter(|&given| given).count() > 1 {
            return Err("a kind takes only one of `boxes`, `convex`, `shape` and `parts`");
        }
        if keys.offset.is_some() && keys.shape.is_none() {
            return Err("`offset` goes with `shape`");
        }
        let Some(parts) = &keys.parts else {
            return if keys.response.is_some() { Ok(Self(keys)) } else { Err("missing field `response`") };
        };
        let filtered = keys.layer.or(keys.mask).is_some() || keys.one_way.is_some() || keys.query_only.is_some();
        if keys.response.is_some() || filtered {
            return Err("beside `parts`, `response`, `layer`, `mask`, `one_way` and `query_only` go in each part");
        }
        let whole = |part: &Keys<D>| {
            part.parts.is_some()
                || part.name.is_some()
                || part.user_data.is_some()
                || part.data.is_some()
                || part.surface_velocity.is_some()
        };
        if parts.iter().any(|part| whole(&part.0.0)) {
            return Err("`parts`, `name`, `user_data`, `data` and `surface_velocity` go on the kind, not in a part");
        }
        Ok(Self(keys))
    }
}

impl<D: Dim> KindDesc<D> {
    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The kind.
    pub fn build(&self, files: &mut Files) -> Result<Kind<D>> {
        let mut kind = Kind::default();
        match &self.0.parts {
            Some(parts) => parts.iter().try_for_each(|part| part.0.0.add_parts(&mut kind.parts, files))?,
            None => self.0.add_parts(&mut kind.parts, files)?,
        }
        assign(&mut kind.name, self.name());
        assign(&mut kind.user_data, self.0.user_data.map(|data| data.0));
        assign(&mut kind.data, self.0.data.clone().map(|data| data.0));
        assign(&mut kind.surface_velocity, self.0.surface_velocity.map(|velocity| velocity.0));
        Ok(kind)
    }
}

impl<D: Dim> Keys<D> {
    fn add_parts(&self, parts: &mut Vec<Part<D>>, files: &mut Files) -> Result<()> {
        let mut whole = Part::<D>::solid();
        assign(&mut whole.response, self.response);
        assign(&mut whole.layer, self.layer);
        assign(&mut whole.mask, self.mask);
        assign(&mut whole.query_only, self.query_only);
        assign(&mut whole.offset, self.offset.map(|offset| offset.0));
        assign(&mut whole.shape, self.shape.as_ref().map(|shape| shape.build(files)).transpose()?);
        whole.one_way = self.one_way.map(|facing| facing.0);
        match (&self.boxes, &self.convex) {
            (Some(boxes), _) => parts.extend(boxes.iter().map(|&Corners([min, max])| whole.clone().cuboid(min, max))),
            (_, Some(points)) => parts.push(whole.convex(points.iter().map(|point| point.0))),
            _ => parts.push(whole),
        }
        Ok(())
    }
}

/// One of a terrain's kinds: its name, or its number counting from 0.
#[derive(Clone, Debug)]
pub struct KindRef(pub(crate) Label);

#[derive(Clone, Debug)]
pub(crate) enum Label {
    Name(String),
    Number(u32),
}

impl KindRef {
    /// What a fill puts in its cells: no kind clears them.
    pub fn find_or_clear<D: Dim>(kind: Option<&Self>, terrain: &Terrain<D>) -> Result<Option<KindId>> {
        kind.map(|kind| kind.find(terrain)).transpose()
    }

    /// The kind's id in a terrain.
    pub fn find<D: Dim>(&self, terrain: &Terrain<D>) -> Result<KindId> {
        let missing = |got: &dyn fmt::Debug| Refusal::new(format_args!("the terrain has no kind {got:?}"));
        match &self.0 {
            Label::Name(name) => terrain.find_kind(name).ok_or_else(|| missing(name)),
            Label::Number(number) => {
                let id = u16::try_from(*number).ok().map(KindId);
                id.filter(|&id| terrain.kind(id).is_ok()).ok_or_else(|| missing(number))
            }
        }
    }
}

impl<'de> Deserialize<'de> for KindRef {
    fn deserialize<S: Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
        struct Either;
        impl Visitor<'_> for Either {
            type Value = Label;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name or a number")
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Label, E> {
                number.try_into().map(Label::Number).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Label, E> {
                number.try_into().map(Label::Number).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Label, E> {
                Ok(Label::Name(name.to_owned()))
            }
        }
        source.deserialize_any(Either).map(Self)
    }
}
