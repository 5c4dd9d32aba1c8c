//! Contact constraints: each solid pair becomes a plane that is fixed for the step, and an accumulated push.

use crate::base::{Dim, Vector, VectorOps, min};
use crate::broad_phase::{BroadPhase, Pair};
use crate::contacts::{PairKey, RecordFlags};
use crate::geometry::Separation;
use crate::scene::Scene;
use crate::store::ColliderFlags;

/// Two are deep in each other if they overlap by this share of the thinner's thickness.
pub(super) const DEEP: f32 = 0.5;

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
    /// Who sees whom.
    pub sides: RecordFlags,
    pub flags: ContactFlags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct ContactFlags: u8 {
        /// Both bodies are trying to move.
        const DRIVEN = 1;
        /// Neither was teleported.
        const UNDISTURBED = 1 << 1;
        const WARM_STARTED = 1 << 2;
        const JAMMED = 1 << 3;
        /// The last step left it deep.
        const WAS_SQUEEZED = 1 << 4;
        /// Some of that overlap is left to later steps.
        const SOFT = 1 << 5;
        /// Shock propagation moved one of the two out of the other, or found one of them jammed.
        const CHAINED = 1 << 6;
    }
}

impl ContactFlags {
    /// Given the flags that both colliders have.
    #[inline(always)]
    pub fn shared_by(both: ColliderFlags) -> Self {
        let when = |flag: Self, of_both: ColliderFlags| flag.bits() * u8::from(both.contains(of_both));
        Self::from_bits_retain(
            when(Self::DRIVEN, ColliderFlags::DRIVEN) | when(Self::UNDISTURBED, ColliderFlags::UNDISTURBED),
        )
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

    #[inline(always)]
    pub fn is(&self, flags: ContactFlags) -> bool {
        self.flags.contains(flags)
    }

    /// Whether the two have touched in this step, given the gap that they end with.
    #[inline(always)]
    pub fn has_met(&self, gap: f32) -> bool {
        (min(self.closest, gap) <= self.tolerance) | (self.accumulated > 0.0)
    }

    /// Whether the two start so far into each other that the shortest way out says little about where they came from.
    #[inline(always)]
    pub fn is_deep(&self) -> bool {
        self.gap < -DEEP * self.thickness
    }

    /// The same pair on a plane where it touches, with a push.
    pub fn on_plane(self, Separation { gap, normal, point }: Separation<D>, accumulated: f32) -> Self {
        Self { normal, point, gap, accumulated, closest: gap, retest_at: f32::NEG_INFINITY, ..self }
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
