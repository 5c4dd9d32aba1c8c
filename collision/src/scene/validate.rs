//! The invariants that hold between the stores and their indexes, checked after each step in debug builds.

use super::Scene;
use crate::base::{Dim, VectorOps, limits};
use crate::contacts::Key;
use crate::store::{BodyFlags, ColliderFlags};

impl<D: Dim> Scene<D> {
    /// Looks only at what is awake, so that it costs no more than the step did.
    pub fn validate(&self) {
        for body in self.dynamic.iter().chain(self.awake_fixed.iter()) {
            let motion = &self.motions[body as usize];
            assert!(motion.flags.contains(BodyFlags::ALIVE | BodyFlags::ACTIVE), "a listed body is inactive");
            assert!(!motion.flags.contains(BodyFlags::ASLEEP), "a listed body is asleep");
            assert_eq!(motion.is_dynamic(), self.dynamic.contains(body), "a body is in the wrong list");
            assert!(motion.position.within(limits::COORDINATE), "a body is out of range");
            for collider in self.active_colliders(body) {
                let proxy = &self.proxies[collider as usize];
                assert!(proxy.body == body && proxy.static_tree == 0, "a collider disagrees with its body");
                let listed = [&self.walls, &self.movers].map(|index| index.members().contains(collider));
                assert_eq!(listed, [proxy.is_wall(), !proxy.is_wall()], "a collider is in the wrong index");
                assert_eq!(self.swept.contains(collider), proxy.is(ColliderFlags::SWEPT), "the swept set is stale");
            }
        }
        assert!(self.contacts.pairs.live.is_sorted_by(|a, b| a.key.rank() < b.key.rank()), "pairs are out of order");
        assert!(self.contacts.cells.live.is_sorted_by(|a, b| a.key.rank() < b.key.rank()), "cells are out of order");
    }
}
