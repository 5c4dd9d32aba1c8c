//! What the user says about a model file.

use wildmatch::WildMatch;

use super::error::{Fault, some_of};
use super::part::ModelPart;

/// How to read a model. By default it is every triangle of the file's default scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Options {
    pub(super) conventions: bool,
    pub(super) scene: Option<String>,
    pub(super) state: Option<String>,
    pub(super) roots: Vec<String>,
    parts: Vec<String>,
    property: Option<(String, Option<String>)>,
}

impl Options {
    /// Takes the collision that the file marks, by Godot's suffixes, Unreal's prefixes, custom properties or glTF's
    /// physics extensions. [`Model::choices`](crate::Model::choices) says what was chosen and why.
    pub fn conventions(self) -> Self {
        Self { conventions: true, ..self }
    }

    /// Takes only the parts with this among their [`names`](ModelPart::names). Unless a part has exactly this name,
    /// `*` stands for any letters and `?` for one. Call it again for more.
    pub fn part(mut self, pattern: impl Into<String>) -> Self {
        self.parts.push(pattern.into());
        self
    }

    /// Takes only the parts that have this [`property`](ModelPart::property), and not as false, zero or empty.
    pub fn property(self, name: impl Into<String>) -> Self {
        Self { property: Some((name.into(), None)), ..self }
    }

    /// Takes only the parts that have this property with this value.
    pub fn property_is(self, name: impl Into<String>, value: impl ToString) -> Self {
        Self { property: Some((name.into(), Some(value.to_string()))), ..self }
    }

    /// Chooses a glTF scene by its name, or its number from 0.
    pub fn scene(self, name: impl Into<String>) -> Self {
        Self { scene: Some(name.into()), ..self }
    }

    /// Chooses one state of a blockstates file, such as `facing=east,half=top`.
    pub fn state(self, state: impl Into<String>) -> Self {
        Self { state: Some(state.into()), ..self }
    }

    /// Adds an `assets` folder, or the folder round one, in which to look for block models. Call it again for more.
    pub fn root(mut self, folder: impl Into<String>) -> Self {
        self.roots.push(folder.into());
        self
    }

    pub(super) fn picks(&self) -> bool {
        !self.parts.is_empty() || self.property.is_some()
    }

    /// Keeps the parts that were asked for. Asking for what is not there is an error.
    pub(super) fn pick(&self, mut parts: Vec<ModelPart>) -> Result<Vec<ModelPart>, Fault> {
        let names = || parts.iter().flat_map(ModelPart::names);
        let mut is_wanted = vec![self.parts.is_empty(); parts.len()];
        for pattern in &self.parts {
            let wildcards = (!names().any(|name| name == pattern)).then(|| WildMatch::new(pattern));
            let fits = |name: &str| wildcards.as_ref().map_or(name == pattern, |wildcards| wildcards.matches(name));
            if !names().any(fits) {
                return Err(no_such_part(pattern, &parts));
            }
            is_wanted.iter_mut().zip(&parts).for_each(|(is_wanted, part)| *is_wanted |= part.names().any(fits));
        }
        let mut is_wanted = is_wanted.into_iter();
        parts.retain(|_| is_wanted.next() == Some(true));

        let Some((name, wanted)) = &self.property else { return Ok(parts) };
        let fits = |value: &str| wanted.as_ref().map_or_else(|| is_set(value), |wanted| same(value, wanted));
        if !parts.iter().any(|part| part.property(name).is_some_and(fits)) {
            let known = some_of(parts.iter().flat_map(ModelPart::properties).map(|(name, _)| name));
            let values = some_of(parts.iter().filter_map(|part| part.property(name)));
            let asked = wanted.as_ref().map_or_else(|| "set".into(), |wanted| format!("as {wanted:?}"));
            return Err(Fault::new(format!(
                "no part has {name:?} {asked}; its values are {values}, and the properties are {known}"
            )));
        }
        parts.retain(|part| part.property(name).is_some_and(fits));
        Ok(parts)
    }
}

pub(super) fn no_such_part(name: &str, parts: &[ModelPart]) -> Fault {
    let names = some_of(parts.iter().flat_map(ModelPart::names));
    Fault::new(format!("no part is named {name:?}; the names are {names}"))
}

pub(super) fn is_set(value: &str) -> bool {
    !["", "null", "false"].iter().any(|unset| same(value, unset))
}

/// Older Blender has no booleans, and writes 1 or 1.0 for true.
fn same(a: &str, b: &str) -> bool {
    let number = |text: &str| text.parse::<f64>().ok().or_else(|| text.parse::<bool>().ok().map(f64::from));
    a == b || number(a).is_some_and(|a| Some(a) == number(b))
}
