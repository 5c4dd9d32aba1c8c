//! What a query looks for.

use super::Target;
use crate::base::{BodyId, Dim, Result, check};

type Predicate<'a, D> = &'a dyn Fn(&Target<D>) -> bool;

/// Narrows a query. The default finds solids on every layer, at any distance.
#[derive(Clone, Copy)]
pub struct Filter<'a, D: Dim> {
    pub(crate) mask: u32,
    pub(crate) max_distance: f32,
    pub(crate) triggers: bool,
    pub(crate) skip_inside: bool,
    pub(crate) skip_touching: bool,
    pub(crate) one_way: bool,
    pub(crate) excluded: &'a [BodyId],
    pub(crate) predicate: Option<Predicate<'a, D>>,
}

impl<D: Dim> Default for Filter<'_, D> {
    fn default() -> Self {
        Self {
            mask: u32::MAX,
            max_distance: f32::INFINITY,
            triggers: false,
            skip_inside: false,
            skip_touching: false,
            one_way: false,
            excluded: &[],
            predicate: None,
        }
    }
}

impl<'a, D: Dim> Filter<'a, D> {
    /// Finds only what has a layer in the mask. The targets' own masks play no part.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Looks no farther than this, in world units.
    pub fn max_distance(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Finds triggers too.
    pub fn triggers(self) -> Self {
        Self { triggers: true, ..self }
    }

    /// Skips whatever the query starts inside.
    pub fn skip_inside(self) -> Self {
        Self { skip_inside: true, ..self }
    }

    /// Skips what the query only touches: what it goes no deeper into than the tolerance.
    pub fn skip_touching(self) -> Self {
        Self { skip_touching: true, ..self }
    }

    /// Lets a ray or a cast pass one-way things as a body would, so that only landing on their front is a hit.
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// Leaves these bodies out.
    pub fn exclude(self, bodies: &'a [BodyId]) -> Self {
        Self { excluded: bodies, ..self }
    }

    /// Finds only what the function accepts. It may be asked about things that are not hit, in any order.
    pub fn predicate(self, accept: &'a dyn Fn(&Target<D>) -> bool) -> Self {
        Self { predicate: Some(accept), ..self }
    }

    /// How far to look, which is never farther than across the whole range of coordinates.
    #[inline]
    pub(crate) fn reach(&self) -> Result<f32> {
        check::require(self.max_distance >= 0.0, "max_distance", "zero or more", self.max_distance)
            .map(|reach| reach.min(2e10))
    }
}
