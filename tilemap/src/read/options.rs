//! What the user says about a level: which parts to load, and what is solid.

use jostle::glam::Vec2;
use jostle::{Dim2, Part};

use super::role::Role;
use super::select::Select;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    Role(Role),
    Parts(Vec<Part<Dim2>>),
}

/// How to read a level. By default Tiled's tile shapes and all of LDtk's IntGrid values are solid, and other objects
/// and entities are triggers. [`conventions`](Self::conventions) makes most levels playable as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub(crate) solid: Vec<Select>,
    pub(crate) rules: Vec<(Select, Rule)>,
    pub(crate) conventions: bool,
    pub(crate) project: Option<String>,
    pub(crate) y_up: bool,
    pub(crate) scale: Option<f32>,
    pub(crate) origin: Vec2,
    pub(crate) world: Option<String>,
    pub(crate) levels: Vec<String>,
    pub(crate) depth: Option<i32>,
}

impl Options {
    /// Follows the ways in which levels usually mark their collision: layers and classes with names such as
    /// `Collisions`, `one_way` and `Ladders`, and properties such as `collides` and `solid`. A solid tile with no
    /// shapes covers its whole picture. [`Level::choices`](crate::Level::choices) says what was chosen and why.
    ///
    /// [`solid`](Self::solid) then adds to what is solid, and rules still have the last word.
    pub fn conventions(self) -> Self {
        Self { conventions: true, ..self }
    }

    /// Names something that is solid, in place of the default: tiles that are not named then meet nothing, and
    /// objects are triggers. A tile keeps its shapes, or fills its cell if it has none.
    pub fn solid(mut self, select: Select) -> Self {
        self.solid.push(select);
        self
    }

    /// Gives something a rule, and leaves the rest as it was. The last rule that applies wins, over `solid` too.
    ///
    /// Parts that fill the cell, such as `Part::trigger().layer(2)`, lend their response and filters to the thing's
    /// own shapes. Others, such as a [`slope`](crate::slope), replace a tile's shapes. No parts is no collision.
    pub fn rule(mut self, select: Select, parts: impl IntoIterator<Item = Part<Dim2>>) -> Self {
        self.rules.push((select, Rule::Parts(parts.into_iter().collect())));
        self
    }

    /// A [`rule`](Self::rule) that makes something solid, one-way, a ladder, a trigger or nothing.
    pub fn role(mut self, select: Select, role: Role) -> Self {
        self.rules.push((select, Rule::Role(role)));
        self
    }

    /// Names the `.tiled-project` that has the default properties of the map's classes. It is fetched by this path.
    pub fn project(self, path: impl Into<String>) -> Self {
        Self { project: Some(path.into()), ..self }
    }

    /// Turns y up: the editor's (x, y) becomes (x, -y), and its row r becomes the cells at -r - 1. The level looks the
    /// same, and the parts of rules are taken to have y up too.
    pub fn y_up(self) -> Self {
        Self { y_up: true, ..self }
    }

    /// Sets the world units in one pixel: `1.0 / 16.0` makes a tile of 16 pixels a metre.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Moves the level, so that its zero is here, in world units.
    pub fn origin(self, origin: impl Into<Vec2>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Chooses an LDtk world by its identifier. The default is the first, or that of the chosen levels.
    pub fn world(self, name: impl Into<String>) -> Self {
        Self { world: Some(name.into()), ..self }
    }

    /// Chooses an LDtk level by its identifier or iid, or a map of a Tiled world by its file name. Call it again for
    /// more. The default is all at one depth.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.levels.push(name.into());
        self
    }

    /// Chooses the LDtk levels at one world depth. The default is the depth nearest to 0.
    pub fn depth(self, depth: i32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether the user has picked anything out.
    pub(crate) fn selects(&self) -> bool {
        !self.solid.is_empty() || !self.rules.is_empty()
    }

    /// Whether the level leaves its editor's units or axes.
    pub(crate) fn converts(&self) -> bool {
        self.y_up || self.scale.is_some()
    }
}
