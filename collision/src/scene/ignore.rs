//! Colliders that ignore bodies.
//!
//! A removed body stays in the lists, where its id matches nothing, and is left out whenever one is read.

use super::{FixtureId, Scene};
use crate::base::{BodyId, Dim, Result};
use crate::store::NONE;
use crate::types::Collider;

impl<D: Dim> Scene<D> {
    /// Whether either of two colliders ignores the other's body.
    #[inline(always)]
    pub fn ignores(&self, a: u32, b: u32) -> bool {
        !self.ignoring.is_empty() && self.either_ignores(a, b)
    }

    /// The same for a fixture. The shape of a query, which is no collider, ignores nothing.
    #[inline(always)]
    pub fn ignores_fixture(&self, collider: u32, fixture: FixtureId) -> bool {
        !self.ignoring.is_empty()
            && matches!(fixture, FixtureId::Collider(other) if collider != NONE && self.either_ignores(collider, other))
    }

    #[inline(never)]
    fn either_ignores(&self, a: u32, b: u32) -> bool {
        [(a, b), (b, a)].into_iter().any(|(own, other)| {
            let body = || self.body_id(self.proxies[other as usize].body);
            self.ignoring.contains(own) && self.colliders[own as usize].ignored().binary_search(&body()).is_ok()
        })
    }

    /// The living bodies that a collider ignores, sorted.
    pub fn ignored_by(&self, collider: u32) -> impl Iterator<Item = BodyId> {
        self.colliders[collider as usize].ignored().iter().copied().filter(|&body| self.body_slot(body).is_ok())
    }

    #[inline]
    pub fn check_ignored(&self, collider: &Collider<D>) -> Result<()> {
        collider.ignore.iter().try_for_each(|&body| self.body_slot(body).map(drop))
    }
}
