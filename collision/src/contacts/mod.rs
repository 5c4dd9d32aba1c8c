//! The contacts of the last step, and the events that are read from them.

mod ledger;
mod merge;
mod order;
mod record;
mod sorted;

pub(crate) use ledger::Ledger;
pub(crate) use merge::range_of;
pub(crate) use order::{Cursor, Entry, List};
pub(crate) use record::{CellKey, CellRecord, Key, PairKey, PairRecord, Record, RecordFlags};
pub(crate) use sorted::sort;

use crate::base::{Counter, Dim, Lazy};
use crate::store::{ColliderFlags, Proxy};
use crate::types::EventOrder;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts<D: Dim> {
    pub pairs: Ledger<D, PairKey>,
    pub cells: Ledger<D, CellKey>,
    /// The colliders that have been silenced since the last step.
    pub silenced: Vec<u32>,
    /// 1 once an iterator has been asked for the last step's Enter events.
    pub iterated: Counter,
    /// The setting as it was at the last step.
    pub order: EventOrder,
    pub cursor: Cursor,
    /// Whether a collider has fallen asleep, or woken with resting contacts, since the last step began.
    pub unsettled: bool,
    /// The records in the order of their events: those with an Enter or Exit, all, and by each of their colliders.
    pub changes: Lazy<Vec<order::Entry>>,
    pub all: Lazy<Vec<order::Entry>>,
    pub by_collider: Lazy<Vec<order::Entry>>,
    /// Kept for its memory.
    members: Vec<merge::Member>,
}

impl<D: Dim> Contacts<D> {
    /// Stops the Enter and Stay events, still to be read, of every contact of a collider.
    pub fn silence(&mut self, slot: u32, proxy: &mut Proxy<D>) {
        if !proxy.is(ColliderFlags::SILENCED) {
            proxy.flags.insert(ColliderFlags::SILENCED);
            proxy.flags.set(ColliderFlags::SILENCED_UNREAD, self.iterated.get() == 0);
            self.silenced.push(slot);
        }
    }

    /// Discards the last step's events.
    pub fn begin_step(&mut self, proxies: &mut [Proxy<D>]) {
        if self.iterated.get() > 0 && !self.silenced.is_empty() {
            self.pairs.forget_unheard(proxies);
            self.cells.forget_unheard(proxies);
        }
        if std::mem::take(&mut self.unsettled) {
            self.pairs.regroup(proxies);
            self.cells.regroup(proxies);
        }
        if self.silenced.iter().any(|&slot| proxies[slot as usize].is(ColliderFlags::ACTIVE)) {
            self.pairs.interrupt_silenced(proxies);
            self.cells.interrupt_silenced(proxies);
        }
        for slot in self.silenced.drain(..) {
            proxies[slot as usize].flags.remove(ColliderFlags::SILENCED | ColliderFlags::SILENCED_UNREAD);
        }
        (self.iterated, self.cursor) = Default::default();
        [&mut self.changes, &mut self.all, &mut self.by_collider].into_iter().for_each(Lazy::reset);
    }
}
