//! The marks by which a level says what collides: properties, and the names of layers, classes and values.

use std::fmt;

use serde_json::Value;

use super::error::quoted;
use super::role::Role;
use super::scope::{Scope, is_set, same};
use super::vocabulary::{Meaning, meaning, property_name};

/// Only so many of a thing's properties or tags are searched, since a layer's are searched again for all that is in it.
const MOST_SEARCHED: usize = 128;

/// Why a thing has its role.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason<'a> {
    Property(&'a str),
    /// Of a layer or a group.
    LayerName(&'a str),
    Name(&'a str),
    Option,
    /// Anything else, in words.
    Said(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Mark<'a> {
    pub role: Role,
    pub reason: Reason<'a>,
    /// Whether it is on a layer or a group, and not on something in it.
    pub is_on_layer: bool,
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Property(name) => write!(f, "the property {}", quoted(name)),
            Self::LayerName(name) => write!(f, "the layer's name {}", quoted(name)),
            Self::Name(name) => write!(f, "the name {}", quoted(name)),
            Self::Option => f.write_str("the options"),
            Self::Said(words) => f.write_str(words),
        }
    }
}

/// The nearest mark on a thing, and the nearest on its layer or groups.
pub(super) fn find<'a>(scope: &Scope<'a>) -> [Option<Mark<'a>>; 2] {
    let mut own = scope.chain().filter(|scope| scope.layer.is_none()).filter_map(on_scope);
    // "Solid" is the vaguest mark: a shape called "collision" on a tile called "one_way" is one-way.
    let own = match own.next() {
        Some(mark) if mark.role == Role::Solid => own.find(|outer| outer.role == Role::OneWay).or(Some(mark)),
        other => other,
    };
    [own, scope.chain().filter(|scope| scope.layer.is_some()).find_map(on_scope)]
}

/// Which of two marks counts. A tileset is shared, so a layer overrules its solid tiles: the same wall is scenery in
/// the background. An object's mark is its own.
pub(super) fn stronger<'a>(scope: &Scope, own: Option<Mark<'a>>, layer: Option<Mark<'a>>) -> Option<Mark<'a>> {
    let (Some(own), Some(layer)) = (own, layer) else { return own.or(layer) };
    let is_own_object = scope.chain().any(|scope| scope.is_object && on_scope(scope).is_some());
    let layer_wins = match layer.role {
        Role::Solid => false,
        Role::OneWay => own.role == Role::Solid,
        _ => own.role.blocks() && !is_own_object,
    };
    Some(if layer_wins { layer } else { own })
}

fn on_scope<'a>(scope: &Scope<'a>) -> Option<Mark<'a>> {
    let properties = scope.properties.into_iter().flatten().take(MOST_SEARCHED);
    let by_property = properties.filter_map(|(name, value)| Some((property(name, value, scope)?, name)));
    let by_property = by_property.map(|(role, name)| (role, Reason::Property(name)));

    let tags = scope.tags.iter().take(MOST_SEARCHED).map(String::as_str);
    let by_name = scope.layer.into_iter().chain([scope.class, scope.name]).chain(tags).filter_map(|name| {
        let reason = if scope.layer == Some(name) { Reason::LayerName(name) } else { Reason::Name(name) };
        Some((named(name, scope)?, reason))
    });
    // One-way and ladder say more than solid does. Otherwise a property outranks a name.
    let rank = |(role, reason): &(Role, Reason)| {
        (!matches!(role, Role::OneWay | Role::Ladder), !matches!(reason, Reason::Property(_)), *role != Role::Trigger)
    };
    let (role, reason) = by_property.chain(by_name).min_by_key(rank)?;
    Some(Mark { role, reason, is_on_layer: scope.layer.is_some() })
}

fn named(name: &str, scope: &Scope) -> Option<Role> {
    match meaning(name)? {
        Meaning::Collision => Some(Role::Solid),
        Meaning::OneWay => Some(Role::OneWay),
        Meaning::Ladder => Some(Role::Ladder),
        Meaning::Trigger => Some(Role::Trigger),
        Meaning::Backdrop => (!scope.is_object).then_some(Role::Nothing),
        // Whether a layer of that name is solid depends on the others, which is for `Plan` to say.
        Meaning::Wall => scope.layer.is_none().then_some(Role::Solid),
        Meaning::Ground => scope.is_object.then_some(Role::Solid),
        Meaning::Decoration => None,
    }
}

fn property(name: &str, value: &Value, scope: &Scope) -> Option<Role> {
    let is = |flag: bool| same(value, &flag.into()) || same(value, &u8::from(flag).into());
    let text = value.as_str().unwrap_or_default();
    let not_solid = if scope.is_object { Role::Trigger } else { Role::Nothing };
    match property_name(name).as_str() {
        "collides" | "collide" | "collision" | "collisions" | "collidable" | "collideable" | "collider" | "solid"
        | "blocked" | "blocking" | "impassable" => match named(text, scope) {
            None if is(false) || ["none", "no", "false"].iter().any(|no| text.eq_ignore_ascii_case(no)) => {
                Some(not_solid)
            }
            role => role.or(is_set(value).then_some(Role::Solid)),
        },
        "wall" | "obstacle" | "static" => is(true).then_some(Role::Solid),
        "walkable" | "passable" => is(false).then_some(Role::Solid),
        "bodytype" => matches!(&*property_name(text), "static" | "kinematic" | "dynamic").then_some(Role::Solid),
        "type" | "kind" => named(text, scope),
        "sensor" | "trigger" => is(true).then_some(Role::Trigger),
        name if is(true) => named(name, scope).filter(|role| matches!(role, Role::OneWay | Role::Ladder)),
        _ => None,
    }
}
