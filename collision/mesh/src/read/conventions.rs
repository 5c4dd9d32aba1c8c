//! The marks by which a model says what collides: the names that Godot, Unreal and Unity know, and custom properties.

use std::collections::{HashMap, HashSet};
use std::fmt;

use jostle::Response;

use super::error::some_of;
use super::fit;
use super::options::is_set;
use super::part::{Form, Level, ModelPart, Parts};

/// A longer name is no label, and is not searched for marks.
const LONGEST_NAME: usize = 256;
/// Only so many of a node's properties are searched, since a mesh's are searched again for each placing.
const MOST_PROPERTIES: usize = 128;

/// What a part of a model collides as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Its triangles.
    Surface,
    /// Its convex hull, or the box, ball, capsule or cylinder that it stands for.
    Convex,
    /// A trigger.
    Trigger,
    /// No collision.
    Nothing,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Surface => "surface",
            Self::Convex => "convex",
            Self::Trigger => "trigger",
            Self::Nothing => "nothing",
        })
    }
}

/// What [`conventions`](crate::Options::conventions) made of one part of a file, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The part's name, cut short if it is very long.
    pub name: String,
    /// What it collides as.
    pub role: Role,
    /// Why, such as `the suffix "colonly"`.
    pub reason: String,
    /// False if its mark says that it is not meant to be seen, as `-colonly` and `UCX_` do.
    pub drawn: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Surface,
    Hull,
    Ball,
    Capsule,
    Trigger,
    Never,
    /// Nor does anything below it.
    NotImported,
}

impl Meaning {
    fn is_solid(self) -> bool {
        matches!(self, Self::Surface | Self::Hull | Self::Ball | Self::Capsule)
    }
}

#[derive(Clone)]
struct Mark {
    meaning: Meaning,
    reason: String,
    drawn: bool,
    /// For one of Unreal's, the name of the drawn mesh that it replaces, perhaps with a number after it.
    replaces: Option<String>,
}

const GODOT: [(&str, Meaning); 9] = [
    ("colonly", Meaning::Surface),
    ("col", Meaning::Surface),
    ("convcolonly", Meaning::Hull),
    ("convcol", Meaning::Hull),
    ("rigid", Meaning::Hull),
    ("navmesh", Meaning::Never),
    ("noimp", Meaning::NotImported),
    ("occonly", Meaning::Never),
    ("nocol", Meaning::Never),
];
const UNREAL: [(&str, Meaning); 4] =
    [("ucx_", Meaning::Hull), ("ubx_", Meaning::Hull), ("usp_", Meaning::Ball), ("ucp_", Meaning::Capsule)];
const COLLISION: [&str; 7] = ["collision", "collisions", "collider", "colliders", "collide", "collides", "collidable"];

/// Keeps the parts that collide, each in its form, and says why. The warning is for a file that marks none.
pub(super) fn apply(parts: &mut Vec<ModelPart>) -> (Vec<Choice>, Option<String>) {
    let marks = marks(parts);
    let solids = || marks.iter().flatten().filter(|mark| mark.meaning.is_solid());
    let extension = parts.iter().filter(|part| part.response == Response::Solid).find_map(|part| part.stated_by);
    let replaced = replaced_names(parts, &marks);
    let warning = (extension.is_none() && solids().next().is_none())
        .then(|| "the file marks nothing as its collision, so what is drawn collides".into());

    let mut choices = Vec::new();
    for (part, mark) in parts.iter_mut().zip(&marks) {
        let (meaning, reason) = match (part.stated_by, extension, mark) {
            (Some(extension), ..) => (None, format!("the extension {extension}")),
            (None, Some(extension), _) => (Some(Meaning::Never), format!("{extension} states the colliders")),
            (None, None, Some(mark)) => (Some(mark.meaning), mark.reason.clone()),
            (None, None, None) => match &replaced {
                Some(names) if drawn_names(part).any(|name| names.contains(&name)) => {
                    (Some(Meaning::Never), "it has collision meshes of its own".into())
                }
                Some(_) => (Some(Meaning::Surface), "nothing replaces it".into()),
                None => (Some(Meaning::Never), "other parts are marked as the collision".into()),
            },
        };
        match meaning {
            Some(Meaning::Hull) => part.form = Form::Hull,
            Some(Meaning::Ball) => part.form = fit::ball(part.mesh()),
            Some(Meaning::Capsule) => part.form = fit::capsule(part.mesh()),
            Some(Meaning::Trigger) => (part.form, part.response) = (Form::Hull, Response::Trigger),
            _ => {}
        }
        let role = match (&part.form, part.response) {
            _ if matches!(meaning, Some(Meaning::Never | Meaning::NotImported)) => Role::Nothing,
            (_, Response::Trigger) => Role::Trigger,
            (Form::Surface, _) => Role::Surface,
            _ => Role::Convex,
        };
        let drawn = mark.as_ref().is_none_or(|mark| mark.drawn);
        choices.push(Choice { name: part.name().chars().take(LONGEST_NAME).collect(), role, reason, drawn });
    }
    let mut roles = choices.iter().map(|choice| choice.role);
    parts.retain(|_| roles.next() != Some(Role::Nothing));
    (choices, warning)
}

/// For a file that has marks, when they were not asked for.
pub(super) fn warning(parts: &Parts) -> Option<String> {
    let marked = parts.list.iter().zip(marks(&parts.list)).filter(|(_, mark)| mark.is_some());
    let marked: Vec<_> = marked.map(|(part, _)| part.name()).collect();
    let how = match parts.unread_extension {
        Some(extension) => format!("states its colliders with {extension}"),
        None if marked.is_empty() => return None,
        None => format!("marks what collides, on {}", some_of(marked.into_iter())),
    };
    Some(format!("the file {how}, but all that is drawn collides: turn on `conventions`"))
}

/// The nearest mark on each part. A node that is never imported takes its children with it.
fn marks(parts: &[ModelPart]) -> Vec<Option<Mark>> {
    let mut known = HashMap::<*const Level, Option<Mark>>::new();
    let of_part = |part: &ModelPart| {
        let mut nearest = None;
        for level in part.scope.levels() {
            match known.entry(level).or_insert_with(|| mark(level)) {
                Some(mark) if mark.meaning == Meaning::NotImported => return Some(mark.clone()),
                Some(mark) if nearest.is_none() => nearest = Some(mark.clone()),
                _ => {}
            }
        }
        nearest
    };
    parts.iter().map(of_part).collect()
}

fn mark(level: &Level) -> Option<Mark> {
    let names = level.names.iter().filter(|name| name.len() <= LONGEST_NAME);
    let by_name = || names.clone().find_map(|name| by_name(&name.to_lowercase(), level.is_ancestor));
    level.properties().take(MOST_PROPERTIES).find_map(|(name, value)| by_property(name, value)).or_else(by_name)
}

fn by_name(name: &str, is_ancestor: bool) -> Option<Mark> {
    let mark = |meaning, reason, drawn| Some(Mark { meaning, reason, drawn, replaces: None });
    // Blender numbers its copies: "wall-col.001".
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || "._ ".contains(letter));
    let has_suffix = |suffix: &str| {
        stem.strip_suffix(suffix).is_some_and(|rest| rest.ends_with(['-', '_'])) || name.contains(&format!("${suffix}"))
    };
    let unreal = UNREAL.iter().find_map(|&(prefix, meaning)| Some((prefix, meaning, name.strip_prefix(prefix)?)));
    if let Some((prefix, meaning, drawn)) = unreal.filter(|_| !is_ancestor) {
        return Some(Mark {
            meaning,
            reason: format!("the prefix {:?}", prefix.to_uppercase()),
            drawn: false,
            replaces: Some(drawn.into()),
        });
    }
    if let Some(&(suffix, meaning)) =
        GODOT.iter().find(|&&(suffix, meaning)| has_suffix(suffix) && (!is_ancestor || meaning == Meaning::NotImported))
    {
        let drawn = !suffix.ends_with("only") && !matches!(suffix, "navmesh" | "noimp");
        return mark(meaning, format!("the suffix {suffix:?}"), drawn);
    }
    if level_of_detail(name).is_some_and(|(_, level)| level > 0) {
        return mark(Meaning::Never, "it repeats LOD0".into(), true);
    }
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).collect();
    let word = words.iter().find(|word| COLLISION.iter().any(|known| word.ends_with(known)))?;
    let is_denied = words.iter().any(|word| matches!(*word, "no" | "non"))
        || word.starts_with("nocoll")
        || word.starts_with("noncoll");
    mark(if is_denied { Meaning::Never } else { Meaning::Surface }, format!("the word {word:?} in a name"), is_denied)
}

fn by_property(name: &str, value: &str) -> Option<Mark> {
    if name.len().max(value.len()) > LONGEST_NAME {
        return None;
    }
    let (key, value) = (name.to_lowercase().replace(['_', '-', ' '], ""), value.to_lowercase());
    let key = key.strip_prefix("is").or(key.strip_prefix("has")).unwrap_or(&key);
    let meaning = match (key, value.as_str()) {
        ("data" | "type", value) if value == "physics" || COLLISION.contains(&value) => Meaning::Surface,
        ("trigger" | "sensor", "true" | "1") => Meaning::Trigger,
        _ if !COLLISION.contains(&key) && !matches!(key, "solid" | "physics") => return None,
        (_, "convex" | "hull" | "convexhull" | "convex_hull" | "box" | "cuboid" | "cylinder") => Meaning::Hull,
        (_, "sphere" | "ball") => Meaning::Ball,
        (_, "capsule") => Meaning::Capsule,
        (_, "trigger" | "sensor") => Meaning::Trigger,
        (_, value) if is_set(value) && !matches!(value, "none" | "no") => Meaning::Surface,
        _ => Meaning::Never,
    };
    let drawn = meaning != Meaning::Trigger && !matches!(key, "data" | "type");
    Some(Mark { meaning, reason: format!("the property {name:?}"), drawn, replaces: None })
}

/// The names of the drawn meshes that Unreal's collision meshes stand in for. `None` if no unmarked part collides:
/// the file has marks of another kind, or a collision mesh that is named after nothing.
fn replaced_names(parts: &[ModelPart], marks: &[Option<Mark>]) -> Option<HashSet<String>> {
    let unmarked = parts.iter().zip(marks).filter(|(_, mark)| mark.is_none());
    let drawn: HashSet<_> = unmarked.flat_map(|(part, _)| drawn_names(part)).collect();
    let solids = marks.iter().flatten().filter(|mark| mark.meaning.is_solid());
    let replaced = solids.map(|mark| {
        let mut names = std::iter::successors(mark.replaces.as_deref(), |name| {
            name.rsplit_once(['_', '.']).filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(rest, _)| rest)
        });
        names.find(|&name| drawn.contains(name)).map(String::from)
    });
    replaced.collect()
}

fn drawn_names(part: &ModelPart) -> impl Iterator<Item = String> {
    let own = part.scope.levels().filter(|level| !level.is_ancestor).flat_map(|level| &level.names);
    own.filter(|name| name.len() <= LONGEST_NAME).take(4).map(|name| {
        let name = name.to_lowercase();
        level_of_detail(&name).map(|(stem, _)| stem.to_owned()).unwrap_or(name)
    })
}

/// Splits `rock_lod1` or `rock_lod1.001`.
fn level_of_detail(name: &str) -> Option<(&str, u32)> {
    let (stem, level) = name.rsplit_once("_lod")?;
    Some((stem, level.split('.').next()?.parse().ok()?))
}
