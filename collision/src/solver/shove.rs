//! The share of a moving wall's move that a pack follows, so that a pile on a lift is like one on a floor.
//!
//! The share rises until the walls carry the pack with little effort. A wall that is narrow beside the pack goes through
//! it, and must not take it along, so the share is limited by how much of the pack's width the walls cover.

use crate::base::{Dim, Vector, VectorOps, max, min};

/// A pack follows at most so many times the squared share of its width that the walls cover.
const MOST_BY_COVER: f32 = 2.0;

/// What moving walls have done to a pack in a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Shove<D: Dim> {
    /// The load of the bodies that they shoved, and by that, how far and where.
    load: f32,
    pub travel: D::Vector,
    middle: D::Vector,
    /// By load, the mean squared distance from the line of the shove: of those bodies, and of all the pack's.
    shoved_spread: f32,
    spread: f32,
    /// By mass, the product of the travel with the pushes of those walls and of any that oppose them.
    carrying: f32,
    /// By mass, how many times heavier the pack's bodies count as.
    pub scaling: f32,
}

impl<D: Dim> Shove<D> {
    /// Adds a shoved body. They come before the calls below.
    pub fn add(&mut self, travel: D::Vector, center: D::Vector, load: f32) {
        self.load += load;
        self.travel += (travel - self.travel) * (load / self.load);
        self.middle += (center - self.middle) * (load / self.load);
    }

    /// Adds any body of the pack to the spreads, given its load and the pack's.
    pub fn add_width(&mut self, center: D::Vector, extent: f32, [load, of_pack]: [f32; 2], is_shoved: bool) {
        if let Some(way) = self.travel.unit() {
            let aside = (center - self.middle).across(way);
            let moment = load * (aside.dot(aside) + extent * extent);
            self.spread += moment / of_pack;
            self.shoved_spread += moment * f32::from(is_shoved) / self.load;
        }
    }

    pub fn add_push(&mut self, push: D::Vector, is_shoved: bool) {
        let along = push.dot(self.travel);
        self.carrying += if is_shoved { along } else { min(along, 0.0) };
    }

    /// The share to follow next, at which the walls would bear just `bearable` of the pack's drive as seen from them.
    pub fn next_share(&self, share: f32, drive: D::Vector, bearable: f32) -> f32 {
        let &Self { travel, carrying, scaling, shoved_spread, spread, .. } = self;
        // Following the whole shove would spare the walls this much.
        let relief = max(scaling * travel.dot(travel), f32::MIN_POSITIVE);
        let wanted = share + (carrying - bearable * (travel - drive).dot(travel)) / relief;
        min(max(wanted, 0.0), MOST_BY_COVER * shoved_spread / max(spread, f32::MIN_POSITIVE))
    }
}
