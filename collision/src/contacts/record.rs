//! One contact, as the world keeps it.

use crate::base::{Dim, TerrainId};
use crate::store::{ColliderFlags, Proxy};
use crate::terrain::{Coords, Value};
use crate::types::{Masks, Phase, Response};

bitflags::bitflags! {
    /// Where a flag comes in two, the second is the next bit up, and is for the second collider.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct RecordFlags: u16 {
        const SOLID = 1;
        const RESOLVED = 1 << 1;
        /// It was not there in the step before.
        const NEW = 1 << 2;
        const SEES = 1 << 3;
        const SECOND_SEES = 1 << 4;
        /// The flags above follow from the calls that changed the world. Those below also depend on who read what.
        const HASHED = (1 << 5) - 1;
        /// The side is told of this step's contact.
        const TOLD = 1 << 5;
        const SECOND_TOLD = 1 << 6;
        /// The side was told of the last step's, so it is owed a Stay or an Exit.
        const WAS_TOLD = 1 << 7;
        const SECOND_WAS_TOLD = 1 << 8;
        /// `next_event` has handed out the side's event.
        const DELIVERED = 1 << 9;
        const SECOND_DELIVERED = 1 << 10;
        /// Within a step: the solid pair still overlaps.
        const UNRESOLVED = 1 << 11;
        /// Within a step: a swept collider touched the other only as it set off.
        const ONLY_AT_START = 1 << 12;
        /// A side was disabled after it was found, so if it is found again that is a new contact.
        const INTERRUPTED = 1 << 13;
        /// It ends a merged group that has begun again, so it must be read before the Enter, whatever their ranks.
        const ENDS_FIRST = 1 << 14;
    }
}

impl RecordFlags {
    #[inline(always)]
    pub fn when(self, holds: bool) -> Self {
        Self::from_bits_retain(self.bits() * u16::from(holds))
    }

    /// The first of a pair of flags, for a side.
    #[inline(always)]
    pub fn of(self, side: usize) -> Self {
        Self::from_bits_retain(self.bits() << side)
    }

    /// Who sees whom, and who will be told, given each side's layer, mask and whether it listens.
    #[inline(always)]
    pub fn sides(masks: Masks, [a, b]: [(u32, u32, bool); 2]) -> Self {
        let all = Self::SEES | Self::SECOND_SEES | Self::TOLD.when(a.2) | Self::SECOND_TOLD.when(b.2);
        if masks == Masks::Mutual {
            return all;
        }
        let side = Self::SEES | Self::TOLD;
        all & (side.when(a.1 & b.0 != 0) | side.of(1).when(b.1 & a.0 != 0))
    }

    /// The event that a side has, if any.
    #[inline(always)]
    pub fn phase(self, side: usize) -> Option<Phase> {
        match (self.contains(Self::WAS_TOLD.of(side)), self.contains(Self::TOLD.of(side))) {
            (false, true) => Some(Phase::Enter),
            (true, true) => Some(Phase::Stay),
            (true, false) => Some(Phase::Exit),
            (false, false) => None,
        }
    }

    /// The `WAS_TOLD` flags of the step after this one.
    #[inline(always)]
    pub fn owed(self) -> Self {
        (self & (Self::TOLD | Self::SECOND_TOLD)).of(2)
    }

    /// Whether a side has an Enter or an Exit.
    #[inline(always)]
    pub fn has_change(self) -> bool {
        self.owed() != self & (Self::WAS_TOLD | Self::SECOND_WAS_TOLD)
    }

    pub fn response(self) -> Response {
        if self.contains(Self::SOLID) { Response::Solid } else { Response::Trigger }
    }
}

pub(super) const SHORT_RANK_BITS: u32 = 42;

/// What tells one contact from another.
pub(crate) trait Key: Copy + std::fmt::Debug + Default {
    type Rank: Ord + Copy;

    /// Equal for one contact from step to step. The first collider's slot is its most significant part.
    fn rank(&self) -> Self::Rank;

    /// The same order in `SHORT_RANK_BITS`, if it fits.
    fn short_rank(&self) -> Option<u64> {
        None
    }

    /// The slots of its two colliders, or of its one collider twice.
    fn colliders(&self) -> [u32; 2];
}

/// The slots of two colliders, the lower first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PairKey(pub [u32; 2]);

impl Key for PairKey {
    type Rank = u64;

    #[inline(always)]
    fn rank(&self) -> u64 {
        u64::from(self.0[0]) << 32 | u64::from(self.0[1])
    }

    #[inline(always)]
    fn short_rank(&self) -> Option<u64> {
        let ([first, second], half) = (self.0.map(u64::from), SHORT_RANK_BITS / 2);
        (second >> half == 0).then_some(first << half | second)
    }

    #[inline(always)]
    fn colliders(&self) -> [u32; 2] {
        self.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CellKey {
    pub collider: u32,
    pub terrain: TerrainId,
    pub cell: Coords,
    pub solid: bool,
    /// What the cell was at the time, which is no part of the contact's identity.
    pub value: Value,
    pub layer: u32,
    pub mask: u32,
    pub user_data: u64,
}

impl Default for CellKey {
    fn default() -> Self {
        let (terrain, value) = (0.into(), Value::EMPTY);
        Self { collider: 0, terrain, cell: [0; 3], solid: false, value, layer: 0, mask: 0, user_data: 0 }
    }
}

impl CellKey {
    /// The cell's coordinates, z first, as numbers that sort as they do.
    #[inline(always)]
    pub fn cell_rank(&self) -> [u64; 3] {
        let [x, y, z] = self.cell.map(|i| u64::from((i as u32).wrapping_add(1 << 26) & ((1 << 27) - 1)));
        [z, y, x]
    }
}

impl Key for CellKey {
    type Rank = (u64, u64, u64);

    /// A terrain's generation counts up from one terrain to the next.
    #[inline(always)]
    fn rank(&self) -> Self::Rank {
        let [z, y, x] = self.cell_rank();
        (
            u64::from(self.collider) << 32 | u64::from(self.terrain.0.generation),
            z << 32 | y,
            x << 1 | u64::from(self.solid),
        )
    }

    #[inline(always)]
    fn colliders(&self) -> [u32; 2] {
        [self.collider; 2]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record<D: Dim, K> {
    pub key: K,
    /// From the first collider toward the other side.
    pub normal: D::Vector,
    pub point: D::Vector,
    pub depth: f32,
    /// The fraction of the step at a swept collider's first touch, or infinity.
    pub fraction: f32,
    /// How far correction pushed the pair apart, which the next step starts from.
    pub push: f32,
    /// The overlap that correction left, if that was deep, in the solver's own unit.
    pub squeeze: u16,
    pub flags: RecordFlags,
}

pub(crate) type PairRecord<D> = Record<D, PairKey>;
pub(crate) type CellRecord<D> = Record<D, CellKey>;

impl<D: Dim, K: Key> Record<D, K> {
    /// Takes in another sighting of the same contact. The result does not depend on which came first.
    #[inline(never)]
    pub fn absorb(&mut self, other: &Self) {
        let weight = |record: &Self| {
            let resolved = record.flags.contains(RecordFlags::RESOLVED);
            let bits = |vector: D::Vector| [0, 1, D::N - 1].map(|i| vector[i].to_bits());
            // A trigger that was met on the way gives the normal and point of its first touch.
            let is_on_way = !record.flags.intersects(RecordFlags::SOLID | RecordFlags::ONLY_AT_START);
            let time = if is_on_way { record.fraction } else { f32::INFINITY };
            (resolved, !time.to_bits(), record.depth.to_bits(), bits(record.normal), bits(record.point))
        };
        let only_at_start = self.flags & other.flags & RecordFlags::ONLY_AT_START;
        *self = Self {
            depth: crate::base::max(self.depth, other.depth),
            fraction: crate::base::min(self.fraction, other.fraction),
            push: crate::base::max(self.push, other.push),
            squeeze: self.squeeze.max(other.squeeze),
            flags: ((self.flags | other.flags) - RecordFlags::ONLY_AT_START) | only_at_start,
            ..if weight(other) > weight(self) { *other } else { *self }
        };
    }

    #[inline]
    pub fn any_collider(&self, proxies: &[Proxy<D>], flags: ColliderFlags) -> bool {
        self.key.colliders().iter().any(|&slot| proxies[slot as usize].is(flags))
    }
}
