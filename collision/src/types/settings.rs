//! What can be tuned for a whole world, and what a step reports about itself.

use serde::{Deserialize, Serialize};

use crate::base::{Aabb, Dim, Result, Vector, VectorOps, check, tolerance};

/// How layers and masks decide who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Masks {
    /// A pair exists only if each mask includes a bit of the other's layer.
    #[default]
    Mutual,
    /// A pair exists if either mask sees the other. Only a side whose own mask sees the other is moved and told.
    Directional,
}

impl Masks {
    /// Whether two things form a pair, given the layer and mask of each.
    #[inline(always)]
    pub(crate) fn pair(self, a: (u32, u32), b: (u32, u32)) -> bool {
        let (a_sees, b_sees) = (a.1 & b.0 != 0, b.1 & a.0 != 0);
        if self == Self::Mutual { a_sees & b_sees } else { a_sees | b_sees }
    }

    /// Whether the pair exists and may move `a`.
    #[inline(always)]
    pub(crate) fn moves(self, a: (u32, u32), b: (u32, u32)) -> bool {
        (a.1 & b.0 != 0) & ((self == Self::Directional) | (b.1 & a.0 != 0))
    }
}

/// The order in which a step's events are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventOrder {
    /// Pairs of colliders by the age of the older and then of the newer; then cells, by collider, terrain and cell.
    #[default]
    Creation,
    /// Exits, then colliders and cells together by `fraction`, then contacts that have none. Ties keep the order of
    /// creation. A bullet's first Enter is then the first thing that it hit.
    Time,
}

/// The settings of a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The most rounds of correction in a step, 1 to 32; default 6. Fewer leave more overlap in a crowd. Walls hold
    /// at any number.
    pub iterations: u32,
    /// The gap that still counts as touching, in world units; default 1e-4. It widens by itself to a few float
    /// spacings far from the origin. Near the size of a collider, it makes contacts out of visible gaps.
    pub tolerance: f32,
    /// The rule for layers and masks.
    pub masks: Masks,
    /// The order of events.
    #[serde(default)]
    pub order: EventOrder,
    /// Whether each step keeps the poses that it started from, for
    /// [`interpolated_pose`](crate::World::interpolated_pose). Default false.
    #[serde(default)]
    pub interpolation: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { iterations: 6, tolerance: 1e-4, masks: Masks::Mutual, order: EventOrder::Creation, interpolation: false }
    }
}

impl Settings {
    /// Sets [`iterations`](Self#structfield.iterations).
    pub fn iterations(self, iterations: u32) -> Self {
        Self { iterations, ..self }
    }

    /// Sets [`tolerance`](Self#structfield.tolerance).
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets [`masks`](Self#structfield.masks).
    pub fn masks(self, masks: Masks) -> Self {
        Self { masks, ..self }
    }

    /// Sets [`order`](Self#structfield.order).
    pub fn order(self, order: EventOrder) -> Self {
        Self { order, ..self }
    }

    /// Turns [`interpolation`](Self#structfield.interpolation) on.
    pub fn interpolation(self) -> Self {
        Self { interpolation: true, ..self }
    }

    pub(crate) fn check(self) -> Result<Self> {
        check::require((1..=32).contains(&self.iterations), "iterations", "from 1 to 32", self.iterations)?;
        check::distance("tolerance", self.tolerance).map(|_| self)
    }

    /// The tolerance where the largest coordinate has this magnitude: at least four float spacings.
    #[inline(always)]
    pub(crate) fn tolerance_at(&self, max_abs: f32) -> f32 {
        tolerance::touch(self.tolerance, max_abs)
    }

    #[inline(always)]
    pub(crate) fn tolerance_in<D: Dim>(&self, region: &Aabb<D>) -> f32 {
        self.tolerance_at(region.max.max(-region.min).largest())
    }
}

/// The work that a step did, and what it could not finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Rounds of correction used.
    pub rounds: u32,
    /// Pairs that moved a body.
    pub corrections: u32,
    /// Pairs that the broad phase proposed.
    pub candidates: u32,
    /// Exact tests between two shapes, but for those of a projectile that meets no wall.
    pub narrow_tests: u32,
    /// Solid pairs with a dynamic side that still overlap beyond the tolerance.
    pub unresolved: u32,
    /// Bodies inside a wall with no free place nearby. They stayed where they were.
    pub buried: u32,
    /// So many colliders shared one place that each met only some of the others.
    pub overcrowded: bool,
}
