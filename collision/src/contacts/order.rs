//! The order of events. Contacts are kept by slot, and sorted by age only when someone reads them.

use serde::{Deserialize, Serialize};

use super::{CellKey, Key, Ledger, PairKey, Record};
use crate::{Dim, Phase, Phases, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum List {
    Live,
    Resting,
    Ended,
}

/// A record's place in the order of events, and where to find it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub rank: [u64; 3],
    pub index: u32,
    pub list: List,
    pub is_cell: bool,
    /// The side that hears first.
    pub first_side: u8,
}

/// How far `next_event` has read.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The rank of the last record reached, and how many of its sides have been read.
    pub(super) rank: [u64; 3],
    pub(super) sides_read: u8,
    /// Where that record is likely to be in the list.
    #[serde(skip)]
    pub(super) hint: usize,
}

impl<D: Dim, K: Key> Ledger<D, K> {
    #[inline]
    pub(super) fn list(&self, list: List) -> &[Record<D, K>] {
        match list {
            List::Live => &self.live,
            List::Resting => &self.resting,
            List::Ended => &self.ended,
        }
    }

    fn each(&self, only_changes: bool, mut visit: impl FnMut(&K, List, u32)) {
        let lists = if only_changes { &[List::Ended][..] } else { &[List::Live, List::Resting, List::Ended] };
        if only_changes {
            self.changed.iter().for_each(|&index| visit(&self.live[index as usize].key, List::Live, index));
        }
        for &list in lists {
            self.list(list).iter().zip(0..).for_each(|(record, index)| visit(&record.key, list, index));
        }
    }
}

fn sort(entries: &mut [Entry]) {
    entries.sort_unstable_by(|a, b| a.rank[0].cmp(&b.rank[0]).then_with(|| a.rank[1..].cmp(&b.rank[1..])));
}

impl<D: Dim> World<D> {
    /// The records that may have events of these phases, in order.
    #[inline]
    pub(super) fn order(&self, phases: Phases) -> &[Entry] {
        let only_changes = !phases.contains(Phase::Stay);
        let order = if only_changes { &self.contacts.changes } else { &self.contacts.all };
        order.get_or_fill(|entries| self.fill_order(only_changes, entries))
    }

    /// Where a pair changes response, its Exit comes before its Enter.
    #[inline(never)]
    pub(crate) fn fill_order(&self, only_changes: bool, entries: &mut Vec<Entry>) {
        entries.clear();
        self.contacts.pairs.each(only_changes, |&PairKey(slots), list, index| {
            let [a, b] = slots.map(|slot| self.birth(slot));
            let rank = [a.min(b), a.max(b), u64::from(list != List::Ended)];
            entries.push(Entry { rank, index, list, is_cell: false, first_side: u8::from(b < a) });
        });
        let pairs = entries.len();
        self.contacts.cells.each(only_changes, |key: &CellKey, list, index| {
            let [z, y, x] = key.cell_rank();
            let last = y << 32 | x << 2 | u64::from(list != List::Ended) << 1 | u64::from(key.solid);
            let rank = [1 << 63 | self.birth(key.collider), u64::from(key.terrain.0.generation) << 32 | z, last];
            entries.push(Entry { rank, index, list, is_cell: true, first_side: 0 });
        });
        let (pairs, cells) = entries.split_at_mut(pairs);
        [pairs, cells].into_iter().for_each(sort);
    }

    /// A collider's contacts with others, by the age of the other. Each entry's first side is its own.
    pub(super) fn pairs_of(&self, slot: u32) -> &[Entry] {
        let entries = self.contacts.by_collider.get_or_fill(|entries| {
            entries.clear();
            self.contacts.pairs.each(false, |&PairKey(slots), list, index| {
                for side in (0..2).filter(|_| list != List::Ended) {
                    let rank = [slots[side].into(), self.birth(slots[1 - side]), 0];
                    entries.push(Entry { rank, index, list, is_cell: false, first_side: side as u8 });
                }
            });
            sort(entries);
        });
        let start = entries.partition_point(|entry| entry.rank[0] < slot.into());
        &entries[start..entries.partition_point(|entry| entry.rank[0] <= slot.into())]
    }
}
