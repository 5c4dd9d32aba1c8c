//! Contact constraints: each solid pair becomes a plane that is fixed for the step, and an accumulated push.

use std::hint::select_unpredictable;

use crate::base::threads::{Lists, Shared};
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::broad_phase::{AwakeProxy, BroadPhase, Pair};
use crate::contacts::PairKey;
use crate::scene::Scene;
use crate::store::ColliderFlags;

#[derive(Clone, Copy)]
pub(super) struct Contact<D: Dim> {
    pub pair: Pair,
    pub key: PairKey,
    /// The two solver bodies.
    pub bodies: [u32; 2],
    /// From the first toward the second.
    pub normal: D::Vector,
    /// The contact point before either is pushed.
    pub point: D::Vector,
    /// The gap along the normal before either is pushed.
    pub gap: f32,
    /// The first body's share of a push.
    pub share: f32,
    /// How far the two have been pushed apart. Never below zero, so a round can take back what an earlier one gave.
    pub accumulated: f32,
    /// The smallest gap seen.
    pub closest: f32,
    /// A pair that has not touched yet may pass its plane without meeting. At this gap it is tested again.
    pub retest_at: f32,
    pub tolerance: f32,
    /// Of the thinner collider.
    pub thickness: f32,
    /// The flags that both colliders have.
    pub both: ColliderFlags,
    pub is_warm_started: bool,
    pub is_jammed: bool,
}

/// A solid pair that cannot meet unless one of the two is given more margin.
#[derive(Clone, Copy)]
struct Distant {
    pair: Pair,
    bodies: [u32; 2],
    gap: f32,
}

/// The first body's share of a push, given each one's mass, or zero for one that is not to move.
#[inline(always)]
pub(crate) fn share(a: f32, b: f32) -> Option<f32> {
    match (a > 0.0, b > 0.0) {
        (true, true) => Some(1.0 / (1.0 + a / b)),
        (false, false) => None,
        (a_moves, _) => Some(f32::from(a_moves)),
    }
}

impl<D: Dim> Contact<D> {
    #[inline(always)]
    pub fn shifts_in(&self, shifts: &[D::Vector]) -> [D::Vector; 2] {
        [shifts[self.bodies[0] as usize], shifts[self.bodies[1] as usize]]
    }

    #[inline(always)]
    pub fn gap_at(&self, [a, b]: [D::Vector; 2]) -> f32 {
        self.gap + self.normal.dot(b - a)
    }

    /// Whether the two start so far into each other that the shortest way out says little about where they came from.
    #[inline(always)]
    pub fn is_deep(&self) -> bool {
        self.gap < -0.5 * self.thickness
    }

    /// The same as [`Self::retest`], by conservative advancement from no shift: a round may throw a light body right
    /// past its neighbour, and the plane from there would keep it on the far side. Says whether it has further to go.
    pub fn retest_on_the_way(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, [a, b]: [D::Vector; 2]) -> bool {
        const MOST_TESTS: usize = 4;
        (0..MOST_TESTS).all(|_| {
            let (closing, room) = (-self.normal.dot(b - a), self.gap + 0.25 * self.thickness);
            let fraction = if closing > room && room > 0.0 { room / closing } else { 1.0 };
            self.retest(scene, broad_phase, [a * fraction, b * fraction]) > self.tolerance && fraction < 1.0
        })
    }

    /// Takes a new plane from where two shifts put the bodies, and gives the true gap there.
    #[inline(never)]
    pub fn retest(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, [a, b]: [D::Vector; 2]) -> f32 {
        let found = broad_phase.separation(scene, self.pair, a - b);
        (self.normal, self.gap) = (found.normal, found.gap - found.normal.dot(b - a));
        self.point = found.point + (b - a) * 0.5;
        self.retest_at = match found.gap {
            _ if found.normal.is_zero() => f32::INFINITY,
            gap if gap <= self.tolerance => f32::NEG_INFINITY,
            _ => self.tolerance,
        };
        found.gap
    }
}

/// What the broad phase's pairs turn out to be.
#[derive(Default)]
pub(super) struct NarrowPhase<D: Dim> {
    pub contacts: Vec<Contact<D>>,
    /// The pairs that correction cannot move: triggers, for the most part.
    pub others: Vec<Pair>,
    distant: Vec<Distant>,
    pub any_deep: bool,
}

impl<D: Dim> Lists for NarrowPhase<D> {
    fn join(&mut self, later: &mut Self) {
        self.contacts.append(&mut later.contacts);
        self.others.append(&mut later.others);
        self.distant.append(&mut later.distant);
        self.any_deep |= std::mem::take(&mut later.any_deep);
    }
}

impl<D: Dim> NarrowPhase<D> {
    /// Starts a step with the broad phase's pairs. The contacts keep their order.
    pub fn begin(&mut self, shared: &mut Shared<Self>, scene: &Scene<D>, broad_phase: &BroadPhase<D>) {
        self.contacts.clear();
        self.others.clear();
        self.distant.clear();
        self.any_deep = false;
        shared.run(broad_phase.pairs.len(), self, |stretch, lists| {
            lists.add(scene, broad_phase, &broad_phase.pairs[stretch]);
        });
    }

    /// Adds the broad phase's new pairs, and the distant ones that more margin has brought within reach.
    pub fn extend(&mut self, scene: &Scene<D>, broad_phase: &mut BroadPhase<D>) {
        let BroadPhase { listed, pairs, .. } = broad_phase;
        self.distant.retain(|&Distant { pair, bodies: [a, b], gap }| {
            let is_distant = gap > listed.margins[a as usize] + listed.margins[b as usize];
            if !is_distant {
                pairs.push(pair);
            }
            is_distant
        });
        self.add(scene, broad_phase, &broad_phase.pairs);
    }

    #[inline(never)]
    fn add(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pairs: &[Pair]) {
        for pairs in pairs.chunks(64) {
            broad_phase.prefetch(scene, pairs);
            for &pair in pairs {
                self.add_pair(scene, broad_phase, pair);
            }
        }
    }

    #[inline(always)]
    fn add_pair(&mut self, scene: &Scene<D>, broad_phase: &BroadPhase<D>, pair: Pair) {
        let [a, b] = broad_phase.proxies(pair);
        let mass = |own: &AwakeProxy<D>, other: &AwakeProxy<D>| {
            if own.tag.filter.1 & other.tag.filter.0 != 0 { own.mass } else { 0.0 }
        };
        let both = a.tag.flags & b.tag.flags;
        let Some(share) = share(mass(a, b), mass(b, a)).filter(|_| both.contains(ColliderFlags::SOLID)) else {
            return self.others.push(pair);
        };
        let found = broad_phase.entry_plane(scene, pair, broad_phase.separation(scene, pair, D::Vector::ZERO));
        let bodies = [a.solver_body, b.solver_body];
        let tolerance = scene.settings.tolerance_at(a.core.min.max_abs() + max(a.radius, b.radius));
        let margins = &broad_phase.listed.margins;
        if found.gap - tolerance > margins[bodies[0] as usize] + margins[bodies[1] as usize] {
            return self.distant.push(Distant { pair, bodies, gap: found.gap - tolerance });
        }
        // An overlap that is only rounding pushes nothing, so resting pairs stay still.
        let gap = max(found.gap, select_unpredictable(found.gap > -0.25 * tolerance, 0.0, f32::MIN));
        let contact = Contact {
            pair,
            key: PairKey([a.collider, b.collider]),
            bodies,
            normal: found.normal,
            point: found.point,
            gap,
            share,
            accumulated: 0.0,
            closest: gap,
            retest_at: select_unpredictable(gap <= tolerance, f32::NEG_INFINITY, tolerance),
            tolerance,
            thickness: min(a.thickness(), b.thickness()),
            both,
            is_warm_started: false,
            is_jammed: false,
        };
        self.any_deep |= contact.is_deep();
        self.contacts.push(contact);
    }
}
