//! The report of what collides and why.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::role::Role;
use super::select::Select;
use super::tally::{Roles, Tally};

/// What one layer, IntGrid value or class was taken to be, and why.
///
/// To change it, read the level again with [`Options::role`](crate::Options::role) and its `select`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// What it is about.
    pub kind: ChoiceKind,
    /// The name of the layer, value or class. A value with none has its number.
    pub name: String,
    /// Picks it out.
    pub select: Select,
    /// The commonest role among those of its cells or objects that collide, or else [`Role::Nothing`].
    pub role: Role,
    /// Why they have that role, such as `the property "collides"`.
    pub reason: String,
    /// How many of its cells or objects have each role.
    pub counts: BTreeMap<Role, usize>,
}

/// What a [`Choice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChoiceKind {
    /// The layers with one name, of tiles, values or objects.
    Layer,
    /// One value of an IntGrid layer.
    Value,
    /// A class of tiles, shapes or objects. In LDtk, an entity's identifier or a tag.
    Class,
}

/// Each layer with its values, and then the classes.
pub(super) fn choices(tally: &Tally) -> Vec<Choice> {
    let mut choices = Vec::new();
    for layer in &tally.layers {
        choices.push(Choice::new(ChoiceKind::Layer, layer.name.clone(), Select::layer(&layer.name), &layer.roles));
        choices.extend(layer.values.iter().map(|(&value, (name, roles))| {
            let name = if name.is_empty() { value.to_string() } else { name.clone() };
            Choice::new(ChoiceKind::Value, name, Select::layer(&layer.name).and(Select::tile(value)), roles)
        }));
    }
    for (class, roles) in &tally.classes {
        choices.push(Choice::new(ChoiceKind::Class, class.clone(), Select::class(class), roles));
    }
    choices
}

impl Choice {
    fn new(kind: ChoiceKind, name: String, select: Select, roles: &Roles) -> Self {
        let commonest = roles.0.iter().min_by_key(|&(&role, &(count, _))| (role == Role::Nothing, Reverse(count)));
        let (role, reason) = commonest.map_or((Role::Nothing, "it is empty"), |(&role, (_, reason))| (role, reason));
        let counts = roles.0.iter().map(|(&role, &(count, _))| (role, count)).collect();
        Self { kind, name, select, role, reason: reason.into(), counts }
    }
}
