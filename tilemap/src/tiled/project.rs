//! The default properties of classes, which only a `.tiled-project` has.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::drawing::weight;
use crate::read::{Budget, Cost, Properties, Result, Session};

#[derive(Default)]
pub(super) struct Classes(HashMap<String, Properties>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Tiled project")]
struct Project {
    #[serde(default)]
    property_types: Vec<PropertyType>,
}

#[derive(Deserialize)]
#[serde(expecting = "a custom type")]
struct PropertyType {
    name: String,
    #[serde(default)]
    members: Vec<Member>,
}

#[derive(Deserialize)]
#[serde(expecting = "a class's member")]
struct Member {
    name: String,
    #[serde(default)]
    value: Value,
}

impl Classes {
    /// Those of the project that the options name, if they name one.
    pub fn read(session: &mut Session) -> Result<Self> {
        let Some(path) = &session.options.project else { return Ok(Self::default()) };
        let project: Project = session.fetch(path)?.json(&mut session.budget)?;
        let members = |members: Vec<Member>| members.into_iter().map(|member| (member.name, member.value)).collect();
        Ok(Self(project.property_types.into_iter().map(|class| (class.name, members(class.members))).collect()))
    }

    /// Adds the defaults of a class, under the properties that are set.
    pub fn fill(&self, class: &str, properties: &mut Properties, budget: &mut Budget) -> Result<()> {
        self.0.get(class).map_or(Ok(()), |defaults| inherit(properties, defaults, budget))
    }
}

/// Adds the properties of `from` that `to` lacks.
pub(super) fn inherit(to: &mut Properties, from: &Properties, budget: &mut Budget) -> Result<()> {
    budget.spend(Cost::InheritedBytes, weight(from))?;
    for (name, value) in from {
        to.entry(name).or_insert_with(|| value.clone());
    }
    Ok(())
}
