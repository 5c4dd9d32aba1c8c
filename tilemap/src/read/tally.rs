//! Counts what was decided, for each layer, IntGrid value and class.

use std::collections::{BTreeMap, HashMap};

use jostle::{Dim2, Part};

use super::marks::{Mark, Reason};
use super::role::Role;
use super::scope::Scope;

/// The sorts of thing that can collide.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "tiled"), expect(dead_code, reason = "only Tiled has shapes on tiles"))]
pub(crate) enum Thing {
    Tile,
    TileShape,
    IntGridValue,
    Object,
    /// A shape of a tile that was placed as an object.
    ObjectShape,
}

impl Thing {
    /// What it is by default.
    pub(super) fn role(self) -> Role {
        match self {
            Self::Tile => Role::Nothing,
            Self::Object => Role::Trigger,
            Self::TileShape | Self::IntGridValue | Self::ObjectShape => Role::Solid,
        }
    }

    pub(super) fn reason(self) -> Reason<'static> {
        Reason::Said(match self {
            Self::Tile => "nothing marks its tiles",
            Self::Object => "objects are triggers unless marked",
            Self::TileShape | Self::ObjectShape => "its tiles have collision shapes",
            Self::IntGridValue => "IntGrid values are solid unless marked",
        })
    }

    pub(super) fn is_object(self) -> bool {
        matches!(self, Self::Object | Self::ObjectShape)
    }
}

/// What one thing is, and why.
pub(crate) struct Decision<'a> {
    pub parts: Vec<Part<Dim2>>,
    pub role: Role,
    pub(super) reason: Reason<'a>,
    pub(super) thing: Thing,
    /// What the file says, whether or not that was followed.
    pub(super) mark: Option<Mark<'a>>,
    /// What the mark on its layer says.
    pub(super) layer_mark: Option<Role>,
    /// It would be solid, but its layer is marked as scenery.
    pub(super) is_overruled: bool,
    /// A selection matches it, but does not name its parallax layer.
    pub(super) is_held_back: bool,
}

/// What only the level as a whole can say of some layers, by their names.
pub(crate) type Plan = HashMap<String, Guess>;

pub(crate) struct Guess {
    /// `None` sets the layer's own mark aside.
    pub role: Option<Role>,
    pub reason: String,
}

/// How many cells or objects have each role, with the reason for the first of them.
#[derive(Default)]
pub(super) struct Roles(pub BTreeMap<Role, (usize, String)>);

impl Roles {
    fn add(&mut self, decision: &Decision, count: usize) {
        self.0.entry(decision.role).or_insert_with(|| (0, decision.reason.to_string())).0 += count;
    }

    pub fn count(&self) -> usize {
        self.0.values().map(|(count, _)| count).sum()
    }

    pub fn mostly_block(&self) -> bool {
        let blocking = self.0.iter().filter(|(role, _)| role.blocks()).map(|(_, (count, _))| count);
        2 * blocking.sum::<usize>() >= self.count()
    }

    pub fn blocks(&self) -> bool {
        self.0.keys().any(|role| role.blocks())
    }
}

/// All the layers that have one name.
#[derive(Default)]
pub(super) struct LayerTally {
    pub name: String,
    pub roles: Roles,
    /// By number, each with its name.
    pub values: BTreeMap<u32, (String, Roles)>,
    /// The cells that it could hold.
    pub area: usize,
    pub has_parallax: bool,
    pub objects: usize,
    pub tile_objects: usize,
    /// Cells and objects whose tiles have shapes.
    pub shaped: usize,
    /// What the mark on the layer itself says.
    pub mark: Option<Role>,
    /// Whether something in it is solid by a property.
    pub has_solid_property: bool,
    pub has_overruled_solids: bool,
    /// The first mark in it that was not followed.
    pub ignored_mark: Option<(Role, String)>,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// In file order.
    pub(super) layers: Vec<LayerTally>,
    indices: HashMap<String, usize>,
    pub(super) classes: BTreeMap<String, Roles>,
}

impl Tally {
    /// Notes a layer, which may be empty, with the number of cells that it could hold.
    pub fn add_layer(&mut self, name: &str, area: usize) {
        let layer = self.layer(name);
        layer.area = layer.area.saturating_add(area);
    }

    /// Notes that so many cells or objects were decided alike.
    pub fn add(&mut self, scope: &Scope, decision: &Decision, count: usize) {
        let inner = scope.chain().filter(|scope| scope.layer.is_none());
        let classes = inner.flat_map(|scope| scope.tags.iter().map(String::as_str).chain([scope.class]));
        for class in classes.filter(|class| !class.is_empty() && decision.thing != Thing::IntGridValue) {
            match self.classes.get_mut(class) {
                Some(roles) => roles.add(decision, count),
                None => self.classes.entry(class.into()).or_default().add(decision, count),
            }
        }
        if scope.is_auto_tile {
            return;
        }
        let layer = self.layer(scope.in_layer().layer.unwrap_or_default());
        layer.roles.add(decision, count);
        layer.has_parallax |= scope.in_layer().has_parallax;
        layer.has_overruled_solids |= decision.is_overruled;
        if let (Thing::IntGridValue, Some(value)) = (decision.thing, scope.tile) {
            layer.values.entry(value).or_insert_with(|| (scope.name.into(), Roles::default())).1.add(decision, count);
        }
        if decision.thing.is_object() {
            layer.objects += count;
            layer.tile_objects += usize::from(scope.chain().any(|scope| scope.tile.is_some()));
        }
        if matches!(decision.thing, Thing::TileShape | Thing::ObjectShape) {
            layer.shaped += count;
        }
        layer.mark = layer.mark.or(decision.layer_mark);
        let Some(mark) = decision.mark else { return };
        layer.has_solid_property |=
            !mark.is_on_layer && mark.role == Role::Solid && matches!(mark.reason, Reason::Property(_));
        let matters = mark.role.blocks() || decision.role.blocks() && mark.role != Role::Trigger;
        if mark.role != decision.role && matters && layer.ignored_mark.is_none() {
            layer.ignored_mark = Some((mark.role, mark.reason.to_string()));
        }
    }

    fn layer(&mut self, name: &str) -> &mut LayerTally {
        let index = self.indices.get(name).copied().unwrap_or(self.layers.len());
        if index == self.layers.len() {
            self.indices.insert(name.into(), index);
            self.layers.push(LayerTally { name: name.into(), ..LayerTally::default() });
        }
        &mut self.layers[index]
    }
}
