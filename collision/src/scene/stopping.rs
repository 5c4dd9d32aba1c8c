//! What stops a collider, and what it passes through.

use super::{Fixture, Scene};
use crate::base::{Dim, VectorOps};
use crate::store::{BodyFlags, Proxy};
use crate::types::Masks;

impl<D: Dim> Scene<D> {
    /// Whether a collider is a projectile that a fixture would stop.
    #[inline]
    pub fn is_stopped_by(&self, collider: u32, fixture: &Fixture<D>) -> bool {
        let proxy = &self.proxies[collider as usize];
        self.stopping.contains(collider)
            && fixture.solid
            && self.settings.masks.moves((proxy.layer, proxy.mask), fixture.filter)
    }

    /// Whether that is so and it is in flight, when it hears no solid but the one that does stop it.
    #[inline]
    pub fn flies_past(&self, collider: u32, fixture: &Fixture<D>) -> bool {
        self.is_stopped_by(collider, fixture) && self.is_in_flight(collider)
    }

    #[inline]
    pub fn either_flies_past(&self, [a, b]: [u32; 2]) -> bool {
        [(a, b), (b, a)]
            .into_iter()
            .any(|(own, other)| self.stopping.contains(own) && self.flies_past(own, &self.fixture(other)))
    }

    /// True only if it flies past every cell and sleeper that it can meet.
    #[inline]
    pub fn flies_past_scenery(&self, collider: u32) -> bool {
        self.stopping.contains(collider)
            && self.is_in_flight(collider)
            && self.meets_only_solids(&self.proxies[collider as usize])
    }

    /// True only if every cell and sleeper that it can meet is a solid that it sees.
    #[inline]
    pub fn meets_only_solids(&self, proxy: &Proxy<D>) -> bool {
        let trigger_layers = self.terrains.trigger_layers() | self.sleepers.trigger_layers();
        self.settings.masks == Masks::Mutual && proxy.mask & trigger_layers == 0
    }

    #[inline]
    fn is_in_flight(&self, collider: u32) -> bool {
        let body = self.proxies[collider as usize].body;
        let motion = &self.motions[body as usize];
        !motion.velocity.is_zero() || motion.flags.contains(BodyFlags::HAS_TARGET) || self.moved.contains(body)
    }
}
