//! Blockstates files: which models a block shows in each state, and how they are turned.

use std::collections::BTreeMap;

use jostle::glam::{DMat4, DVec3};
use serde::Deserialize;
use serde_json::Value;

use super::element::{about, turn};
use crate::read::error::{Fault, some_of};

#[derive(Deserialize)]
pub struct States {
    variants: Option<BTreeMap<String, Choice>>,
    multipart: Option<Vec<Case>>,
}

#[derive(Deserialize)]
struct Case {
    when: Option<Value>,
    apply: Choice,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a state must give an object with a \"model\", or a list of them")]
enum Choice {
    /// The game picks one at random, for variety. The first stands for them all.
    Random(Vec<Placement>),
    One(Placement),
}

#[derive(Deserialize)]
pub struct Placement {
    pub model: String,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
    #[serde(default)]
    z: f64,
}

type Properties<'a> = BTreeMap<&'a str, &'a str>;

impl States {
    /// The models of one state or of all, each with the text of its condition. `None` if this is no blockstates file.
    pub fn choose(self, state: Option<&str>) -> Result<Option<Vec<(String, Placement)>>, Fault> {
        if self.variants.is_none() && self.multipart.is_none() {
            return state.map_or(Ok(None), |_| Err(Fault::new("a blockstates file must have variants or multipart")));
        }
        let wanted = state.map(properties);
        let mut chosen = Vec::new();
        if let Some(variants) = self.variants {
            let known = some_of(variants.keys().map(String::as_str));
            let fits = |key: &str| {
                let has =
                    |wanted: &Properties| properties(key).iter().all(|(name, value)| wanted.get(name) == Some(value));
                wanted.as_ref().is_none_or(has)
            };
            chosen.extend(variants.into_iter().filter(|(key, _)| fits(key)));
            if let Some(state) = state.filter(|_| chosen.is_empty() && self.multipart.is_none()) {
                return Err(Fault::new(format!("no variant fits the state {state:?}; the variants are {known}")));
            }
        }
        for Case { when, apply } in self.multipart.into_iter().flatten() {
            if wanted.as_ref().zip(when.as_ref()).is_none_or(|(wanted, when)| holds(when, wanted)) {
                chosen.push((when.map_or_else(String::new, |when| when.to_string()), apply));
            }
        }
        let first = |(name, choice)| match choice {
            Choice::One(placement) => Some((name, placement)),
            Choice::Random(placements) => Some((name, placements.into_iter().next()?)),
        };
        Ok(Some(chosen.into_iter().filter_map(first).collect()))
    }
}

impl Placement {
    /// Clockwise about the block's centre, as seen from the positive end of each axis.
    pub fn turn(&self) -> Result<DMat4, Fault> {
        let degrees = DVec3::new(self.x, self.y, self.z);
        if degrees % 90.0 != DVec3::ZERO {
            return Err(Fault::new(format!("x, y and z must be multiples of 90, got {degrees}")));
        }
        Ok(about(DVec3::splat(0.5), turn(-degrees)))
    }
}

fn properties(state: &str) -> Properties<'_> {
    state.split(',').filter_map(|pair| pair.split_once('=')).map(|(name, value)| (name.trim(), value.trim())).collect()
}

/// A condition lists properties with values such as `low|tall` or `!none`, or other conditions under `OR` or `AND`.
fn holds(condition: &Value, state: &Properties) -> bool {
    condition.as_object().into_iter().flatten().all(|(name, test)| match (name.as_str(), test) {
        ("OR", Value::Array(conditions)) => conditions.iter().any(|condition| holds(condition, state)),
        ("AND", Value::Array(conditions)) => conditions.iter().all(|condition| holds(condition, state)),
        (name, test) => state.get(name).is_some_and(|&value| {
            let test = test.as_str().map_or_else(|| test.to_string(), String::from);
            test.split('|').any(|term| term.strip_prefix('!').map_or(term == value, |refused| refused != value))
        }),
    })
}
