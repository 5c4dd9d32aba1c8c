//! The names that a scene gives to things. They are kept beside the world, so that they change no hash.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jostle::{BodyId, ColliderId, Dim, TerrainId, World};

use crate::error::{Refusal, Result};

/// An id of something that has a name.
pub(crate) trait Named: Copy + Ord + Into<u64> {
    const NOUN: &str;
    const PREFIX: &str;

    /// The name of a thing that was given none: `#3`, or `#3v2` for the second in that slot.
    fn default_name(self) -> String {
        let bits: u64 = self.into();
        match (bits as u32, bits >> 32) {
            (slot, 1) => format!("{}{slot}", Self::PREFIX),
            (slot, generation) => format!("{}{slot}v{generation}", Self::PREFIX),
        }
    }
}

impl Named for BodyId {
    const NOUN: &str = "body";
    const PREFIX: &str = "#";
}

impl Named for ColliderId {
    const NOUN: &str = "collider";
    const PREFIX: &str = "#c";
}

impl Named for TerrainId {
    const NOUN: &str = "terrain";
    const PREFIX: &str = "#t";
}

#[derive(Clone, Debug)]
pub(crate) struct Register<Id> {
    living: BTreeMap<String, Id>,
    /// Removed things stay here, since their Exit still names them.
    ever: BTreeMap<Id, String>,
}

impl<Id> Default for Register<Id> {
    fn default() -> Self {
        Self { living: BTreeMap::new(), ever: BTreeMap::new() }
    }
}

impl<Id: Named> Register<Id> {
    pub fn id(&self, name: &str) -> Result<Id> {
        let missing = || Refusal::new(format_args!("there is no {} named {name:?}", Id::NOUN));
        self.living.get(name).copied().ok_or_else(missing)
    }

    pub fn ids<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<Vec<Id>> {
        names.into_iter().map(|name| self.id(name)).collect()
    }

    pub fn name(&self, id: Id) -> Cow<'_, str> {
        self.ever.get(&id).map_or_else(|| id.default_name().into(), Cow::from)
    }

    /// Refuses names that are in use, or that repeat each other.
    pub fn check_free<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut seen = std::collections::BTreeSet::new();
        match names.into_iter().find(|&name| self.living.contains_key(name) || !seen.insert(name)) {
            Some(name) => Err(Refusal::new(format_args!("there is already a {} named {name:?}", Id::NOUN))),
            None => Ok(()),
        }
    }

    /// A name that the scene chose has been checked. One that the player made up is primed until it is free.
    pub fn add(&mut self, id: Id, name: Option<String>) {
        let mut name = name.unwrap_or_else(|| id.default_name());
        while self.living.contains_key(&name) {
            name.push('\'');
        }
        self.living.insert(name.clone(), id);
        self.ever.insert(id, name);
    }

    pub fn free(&mut self, id: Id) {
        if let Some(name) = self.ever.get(&id) {
            self.living.remove(name);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub bodies: Register<BodyId>,
    pub colliders: Register<ColliderId>,
    pub terrains: Register<TerrainId>,
    /// The file's name and the layer's, for terrains that came several to a file.
    pub layers: BTreeMap<TerrainId, (String, String)>,
    /// The names of the kinds of removed terrains, for their Exits.
    pub removed_kinds: BTreeMap<TerrainId, Vec<String>>,
}

impl Names {
    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let registered =
            self.bodies.ever.values().chain(self.colliders.ever.values()).chain(self.terrains.ever.values());
        registered.chain(self.removed_kinds.values().flatten()).map(|name| 2 * (64 + name.len())).sum()
    }

    /// Default names for all that is in a world.
    pub fn of<D: Dim>(world: &World<D>) -> Self {
        let mut names = Self::default();
        for body in world.bodies() {
            names.bodies.add(body, None);
            world.colliders(body).into_iter().flatten().for_each(|collider| names.colliders.add(collider, None));
        }
        world.terrains().for_each(|terrain| names.terrains.add(terrain, None));
        names
    }
}

/// Makes names distinct: the second `door` is `door#2`.
#[derive(Default)]
pub(crate) struct Numberer(BTreeMap<String, usize>);

impl Numberer {
    pub fn distinct(&mut self, name: String) -> String {
        match *self.0.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}#{count}"),
        }
    }
}

/// The default name of a body's collider: the body's for the first, then `body.1`, and so on.
pub(crate) fn collider_name(body: &str, index: usize) -> String {
    if index == 0 { body.to_owned() } else { format!("{body}.{index}") }
}
