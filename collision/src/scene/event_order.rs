//! Sorting contacts into the order of their events, which happens only when someone reads them.

use super::Scene;
use crate::base::{Dim, sort_by};
use crate::contacts::{CellKey, Entry, List, PairKey, RecordFlags};
use crate::types::{EventOrder, Phase, Phases};

fn sort(entries: &mut [Entry]) {
    entries.sort_unstable_by(|a, b| a.rank[0].cmp(&b.rank[0]).then_with(|| a.rank[1..].cmp(&b.rank[1..])));
}

impl<D: Dim> Scene<D> {
    /// The records that may have events of these phases, in order.
    #[inline]
    pub fn order(&self, phases: Phases) -> &[Entry] {
        let only_changes = !phases.contains(Phase::Stay);
        let order = if only_changes { &self.contacts.changes } else { &self.contacts.all };
        order.get_or_fill(|entries| self.fill_order(only_changes, entries))
    }

    /// Where a pair changes response, its Exit comes before its Enter.
    #[inline(never)]
    pub(crate) fn fill_order(&self, only_changes: bool, entries: &mut Vec<Entry>) {
        let phases = Phases::ALL;
        entries.clear();
        self.contacts.pairs.each(only_changes, |&PairKey(slots), list, index| {
            let [a, b] = slots.map(|slot| self.creation_index(slot));
            let rank = [a.min(b), a.max(b), u64::from(list != List::Ended)];
            entries.push(Entry { rank, index, list, is_cell: false, first_side: u8::from(b < a), phases });
        });
        let pairs = entries.len();
        self.contacts.cells.each(only_changes, |key: &CellKey, list, index| {
            let [z, y, x] = key.cell_rank();
            let last = y << 32 | x << 2 | u64::from(list != List::Ended) << 1 | u64::from(key.solid);
            let rank =
                [1 << 63 | self.creation_index(key.collider), u64::from(key.terrain.0.generation) << 32 | z, last];
            entries.push(Entry { rank, index, list, is_cell: true, first_side: 0, phases });
        });
        for entry in entries.iter_mut().filter(|entry| entry.list == List::Ended) {
            if self.flags_and_fraction(entry).0.contains(RecordFlags::ENDS_FIRST) {
                // No collider has the creation index 0.
                entry.rank = [u64::from(entry.is_cell) << 63, 0, u64::from(entry.index) + 1];
            }
        }
        if self.contacts.order == EventOrder::Time {
            return self.sort_by_time(entries);
        }
        let (pairs, cells) = entries.split_at_mut(pairs);
        [pairs, cells].into_iter().for_each(sort);
    }

    #[inline(never)]
    fn sort_by_time(&self, entries: &mut Vec<Entry>) {
        for index in 0..entries.len() {
            let entry = entries[index];
            let exits = |side| self.flags_and_fraction(&entry).0.phase(side) == Some(Phase::Exit);
            if entry.list == List::Ended || (entry.is_cell && exits(0)) {
                entries[index].phases = Phase::Exit.into();
            } else if exits(0) || exits(1) {
                // One side has stopped seeing the other, which still sees it, so they hear at different times.
                entries[index].phases = Phase::Enter | Phase::Stay;
                entries.push(Entry { rank: [entry.rank[0], entry.rank[1], 0], phases: Phase::Exit.into(), ..entry });
            }
        }
        sort_by(entries, |a, b| self.time_of(a).cmp(&self.time_of(b)).then_with(|| a.rank.cmp(&b.rank)));
    }

    /// What is compared before the rank. The bits of a float that is not negative sort as it does.
    #[inline]
    pub fn time_of(&self, entry: &Entry) -> u32 {
        if self.contacts.order == EventOrder::Creation || entry.phases == Phase::Exit.into() {
            return 0;
        }
        self.flags_and_fraction(entry).1.abs().to_bits() + 1
    }

    #[inline]
    fn flags_and_fraction(&self, entry: &Entry) -> (RecordFlags, f32) {
        if entry.is_cell {
            let record = &self.contacts.cells.list(entry.list)[entry.index as usize];
            (record.flags, record.fraction)
        } else {
            let record = &self.contacts.pairs.list(entry.list)[entry.index as usize];
            (record.flags, record.fraction)
        }
    }

    /// A collider's contacts with others, by the age of the other. Each entry's first side is its own.
    pub fn pairs_of(&self, slot: u32) -> &[Entry] {
        let entries = self.contacts.by_collider.get_or_fill(|entries| {
            entries.clear();
            self.contacts.pairs.each(false, |&PairKey(slots), list, index| {
                for side in (0..2).filter(|_| list != List::Ended) {
                    let rank = [slots[side].into(), self.creation_index(slots[1 - side]), 0];
                    entries.push(Entry {
                        rank,
                        index,
                        list,
                        is_cell: false,
                        first_side: side as u8,
                        phases: Phases::ALL,
                    });
                }
            });
            sort(entries);
        });
        let start = entries.partition_point(|entry| entry.rank[0] < slot.into());
        &entries[start..entries.partition_point(|entry| entry.rank[0] <= slot.into())]
    }
}
