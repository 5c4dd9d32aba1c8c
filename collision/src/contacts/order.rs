//! The order of events. Contacts are kept by slot, and sorted by age only when someone reads them.

use super::{Key, Ledger, Record};
use crate::base::Dim;
use crate::types::Phases;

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
    /// Those of the record's events that are read here.
    pub phases: Phases,
}

/// How far `next_event` has read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    /// The rank of the last record reached, and how many of its sides have been read.
    pub rank: [u64; 3],
    pub sides_read: u8,
    /// In the order of time, that record's time.
    pub time: u32,
    /// Where that record is likely to be in the list.
    pub hint: usize,
}

impl<D: Dim, K: Key> Ledger<D, K> {
    #[inline]
    pub fn list(&self, list: List) -> &[Record<D, K>] {
        match list {
            List::Live => &self.live,
            List::Resting => &self.resting,
            List::Ended => &self.ended,
        }
    }

    pub fn list_mut(&mut self, list: List) -> &mut [Record<D, K>] {
        match list {
            List::Live => &mut self.live,
            List::Resting => &mut self.resting,
            List::Ended => &mut self.ended,
        }
    }

    pub fn each(&self, only_changes: bool, mut visit: impl FnMut(&K, List, u32)) {
        let mut ended = self.ended.iter().zip(0..).peekable();
        if only_changes {
            // Slots are often in the order of age, and then there is nothing left to sort.
            for &index in &self.changed {
                let key = &self.live[index as usize].key;
                while let Some((record, index)) = ended.next_if(|(record, _)| record.key.rank() <= key.rank()) {
                    visit(&record.key, List::Ended, index);
                }
                visit(key, List::Live, index);
            }
        } else {
            for list in [List::Live, List::Resting] {
                self.list(list).iter().zip(0..).for_each(|(record, index)| visit(&record.key, list, index));
            }
        }
        ended.for_each(|(record, index)| visit(&record.key, List::Ended, index));
    }
}
