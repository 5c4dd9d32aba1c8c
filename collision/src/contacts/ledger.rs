//! Sorted lists of contacts, and the comparison of one step's with the last.

use super::sorted::merge;
use super::{Key, Record, RecordFlags};
use crate::base::Dim;
use crate::store::{ColliderFlags, Proxy};

/// Each list is sorted by rank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger<D: Dim, K> {
    /// The contacts that the last step found.
    pub live: Vec<Record<D, K>>,
    /// Those of colliders that are all asleep, which stay as they are at no cost.
    pub resting: Vec<Record<D, K>>,
    /// Those that the last step ended.
    pub ended: Vec<Record<D, K>>,
    /// The places in `live` of those with an Enter or an Exit.
    pub changed: Vec<u32>,
    /// Empty, and kept for its memory.
    order: Vec<u64>,
}

impl<D: Dim, K: Key> Ledger<D, K> {
    pub fn find_live(&self, key: K) -> Option<&Record<D, K>> {
        let place = self.live.binary_search_by_key(&key.rank(), |record| record.key.rank()).ok()?;
        Some(&self.live[place])
    }

    pub fn records_mut(&mut self) -> impl Iterator<Item = &mut Record<D, K>> {
        self.live.iter_mut().chain(&mut self.resting).chain(&mut self.ended)
    }

    /// Makes a step's contacts the live ones, and gives the number that are unresolved.
    ///
    /// `found` is sorted and has no repeats. `extra` is in any order, and may repeat itself and `found`. Both come
    /// back empty.
    pub fn commit(&mut self, found: &mut Vec<Record<D, K>>, extra: &mut Vec<Record<D, K>>) -> u32 {
        merge(found, extra, &mut self.order);
        self.ended.clear();
        self.changed.clear();
        let end = |record: &Record<D, K>| {
            let kept = record.flags & (RecordFlags::HASHED | RecordFlags::INTERRUPTED);
            Record { flags: kept | record.flags.owed(), ..*record }
        };
        let (records, mut old, mut kept, mut unresolved) = (&mut found[..], &self.live[..], 0, 0);
        for index in 0..records.len() {
            let record = &mut records[index];
            let (rank, mut flags) = (record.key.rank(), record.flags);
            while let [gone, later @ ..] = old
                && gone.key.rank() < rank
            {
                self.ended.push(end(gone));
                old = later;
            }
            let solid = flags & RecordFlags::SOLID;
            let goes_on = |old: &Record<D, K>| old.flags & (RecordFlags::SOLID | RecordFlags::INTERRUPTED) == solid;
            match old {
                [before, later @ ..] if before.key.rank() == rank && goes_on(before) => {
                    // It is leaving what it had already entered.
                    if flags.contains(RecordFlags::ONLY_AT_START) {
                        continue;
                    } else if record.fraction == 0.0 {
                        record.fraction = f32::INFINITY;
                    }
                    (flags, old) = (flags | before.flags.owed(), later);
                }
                _ => flags |= RecordFlags::NEW,
            }
            unresolved += u32::from(flags.contains(RecordFlags::UNRESOLVED));
            record.flags = flags - (RecordFlags::UNRESOLVED | RecordFlags::ONLY_AT_START);
            if flags.has_change() {
                self.changed.push(kept as u32);
            }
            if kept < index {
                records[kept] = records[index];
            }
            kept += 1;
        }
        self.ended.extend(old.iter().map(end));
        found.truncate(kept);
        // The two lists trade places, so each needs the room that either has needed.
        self.live.clear();
        self.live.reserve_exact(found.capacity());
        std::mem::swap(&mut self.live, found);
        unresolved
    }

    /// Works out `changed` from the flags.
    pub fn list_changes(&mut self) {
        let changed = (0..).zip(&self.live).filter(|(_, record)| record.flags.has_change());
        self.changed.clear();
        self.changed.extend(changed.map(|(index, _)| index));
    }

    /// Moves contacts between the live and resting lists, after colliders have woken or fallen asleep.
    pub fn regroup(&mut self, proxies: &mut [Proxy<D>]) {
        let rests =
            |record: &Record<D, K>| record.key.colliders().iter().all(|&slot| proxies[slot as usize].static_tree != 0);
        let mut woken: Vec<_> = self.resting.extract_if(.., |record| !rests(record)).collect();
        let mut settled: Vec<_> = self.live.extract_if(.., |record| rests(record)).collect();
        for record in &mut settled {
            let kept = RecordFlags::SOLID | RecordFlags::SEES | RecordFlags::SECOND_SEES;
            record.flags = record.flags & (kept | RecordFlags::TOLD | RecordFlags::SECOND_TOLD) | record.flags.owed();
            for slot in record.key.colliders() {
                proxies[slot as usize].flags.insert(ColliderFlags::HAS_RESTING);
            }
        }
        merge(&mut self.live, &mut woken, &mut self.order);
        merge(&mut self.resting, &mut settled, &mut self.order);
        self.changed.clear();
    }

    /// Ends the contacts of silenced colliders at the next commit, even those that are found again.
    pub fn interrupt_silenced(&mut self, proxies: &[Proxy<D>]) {
        for record in self.live.iter_mut().filter(|record| record.any_collider(proxies, ColliderFlags::SILENCED)) {
            record.flags.insert(RecordFlags::INTERRUPTED);
        }
    }

    /// Takes out the resting contacts from one key to another that pass a test.
    pub fn take_resting(&mut self, first: K, last: K, test: impl Fn(&K) -> bool, taken: &mut Vec<Record<D, K>>) {
        let start = self.resting.partition_point(|record| record.key.rank() < first.rank());
        let end = start + self.resting[start..].partition_point(|record| record.key.rank() <= last.rank());
        taken.extend(self.resting.extract_if(start..end, |record| test(&record.key)));
    }

    /// Makes contacts live, so that they end unless this step finds them again.
    pub fn reopen(&mut self, records: &mut Vec<Record<D, K>>) {
        merge(&mut self.live, records, &mut self.order);
    }

    /// An Enter that was silenced before anything read it is owed no Exit.
    pub fn forget_unheard(&mut self, proxies: &[Proxy<D>]) {
        for &index in &self.changed {
            let record = &mut self.live[index as usize];
            for side in 0..2 {
                if !record.flags.intersects((RecordFlags::WAS_TOLD | RecordFlags::DELIVERED).of(side))
                    && record.any_collider(proxies, ColliderFlags::SILENCED_UNREAD)
                {
                    record.flags.remove(RecordFlags::TOLD.of(side));
                }
            }
        }
    }
}
