//! Reading events and contacts.

use super::order::{Entry, List};
use super::{CellRecord, PairRecord, RecordFlags};
use crate::math::{prefetch, tidy};
use crate::store::ColliderFlags;
use crate::{CellContact, ColliderId, Contact, Dim, Event, Phase, Phases, Result, World, terrain};

/// The records whose colliders are brought into the cache together.
const BATCH: usize = 32;

/// What one side of a record has to say to a reader.
enum Reading {
    Nothing,
    Silenced(Phase),
    Heard(Phase),
}

impl<D: Dim> World<D> {
    /// The next event of the last step. The world can be changed between calls.
    ///
    /// Events about two colliders come first, by the age of the older and then of the newer; then events about
    /// cells, by collider, terrain and cell. Removing or disabling a collider silences the Enter and Stay events of
    /// its contacts that are still to be read.
    pub fn next_event(&mut self) -> Option<Event<D>> {
        self.next_event_in(Phases::ALL)
    }

    /// The next event of some phases. Those of other phases that come before it are skipped for good.
    pub fn next_event_in(&mut self, phases: impl Into<Phases>) -> Option<Event<D>> {
        let phases = phases.into();
        loop {
            let (entry, side) = self.advance_cursor(phases)?;
            match self.reading(&entry, side, phases) {
                Reading::Heard(phase) => {
                    self.mark(&entry, RecordFlags::DELIVERED.of(side), true);
                    return Some(self.event(&entry, side, phase));
                }
                // An Enter that was never heard is owed no Exit.
                Reading::Silenced(Phase::Enter) => self.mark(&entry, RecordFlags::TOLD.of(side), false),
                Reading::Silenced(_) | Reading::Nothing => {}
            }
        }
    }

    /// All the events of the last step, in the order of [`next_event`](Self::next_event), whatever that has read.
    pub fn events(&self) -> impl Iterator<Item = Event<D>> {
        self.events_in(Phases::ALL)
    }

    /// The last step's events of some phases. Leaving out Stay makes the cost follow what changed.
    pub fn events_in(&self, phases: impl Into<Phases>) -> impl Iterator<Item = Event<D>> {
        let phases = phases.into();
        self.contacts.iterated.count_up_to(phases.contains(Phase::Enter).into());
        let batches = self.order(phases).chunks(BATCH).inspect(|batch| self.prefetch_sides(batch));
        batches.flatten().flat_map(move |entry| {
            let sides = (0..2 - u8::from(entry.is_cell)).map(|turn| usize::from(turn ^ entry.first_side));
            sides.filter_map(move |side| match self.reading(entry, side, phases) {
                Reading::Heard(phase) => Some(self.event(entry, side, phase)),
                _ => None,
            })
        })
    }

    /// The colliders that a collider touched in the last step, oldest first, even if it hears no events. Those
    /// removed or disabled since are left out.
    pub fn contacts_for(&self, collider: ColliderId) -> Result<impl Iterator<Item = Contact<D>>> {
        Ok(self.pairs_of(self.collider_slot(collider)?).iter().filter_map(|entry| {
            let (record, side) = (&self.contacts.pairs.list(entry.list)[entry.index as usize], entry.first_side.into());
            (record.flags.contains(RecordFlags::SEES.of(side))
                && !record.any_collider(&self.proxies, ColliderFlags::SILENCED))
            .then(|| self.contact(record, side, age(record.flags, side)))
        }))
    }

    /// The cells that a collider touched in the last step, even if it hears no events.
    pub fn cell_contacts_for(&self, collider: ColliderId) -> Result<impl Iterator<Item = CellContact<D>>> {
        let slot = self.collider_slot(collider)?;
        let own = [&self.contacts.cells.live, &self.contacts.cells.resting].into_iter().flat_map(move |records| {
            let start = records.partition_point(|record| record.key.collider < slot);
            records[start..].iter().take_while(move |record| record.key.collider == slot)
        });
        Ok(own
            .filter(|record| record.flags.contains(RecordFlags::SEES) && !self.is_cell_silenced(record))
            .map(|record| self.cell_contact(record, age(record.flags, 0))))
    }

    #[inline(never)]
    fn prefetch_sides(&self, entries: &[Entry]) {
        let pairs = entries.iter().filter(|entry| !entry.is_cell);
        let keys = pairs.map(|entry| self.contacts.pairs.list(entry.list)[entry.index as usize].key.0);
        prefetch(keys.map(|[a, b]| self.side(a).digest() ^ self.side(b).digest()));
    }

    /// Moves on to the next side of a record.
    #[inline]
    fn advance_cursor(&mut self, phases: Phases) -> Option<(Entry, usize)> {
        let (order, mut cursor) = (self.order(phases), self.contacts.cursor);
        if order.get(cursor.hint).is_none_or(|entry| entry.rank != cursor.rank) {
            cursor.hint = order.partition_point(|entry| entry.rank < cursor.rank);
        }
        let next = loop {
            let Some(&entry) = order.get(cursor.hint) else {
                cursor.rank = [u64::MAX; 3];
                break None;
            };
            if entry.rank != cursor.rank {
                if cursor.hint.is_multiple_of(BATCH) {
                    self.prefetch_sides(&order[cursor.hint..order.len().min(cursor.hint + BATCH)]);
                }
                (cursor.rank, cursor.sides_read) = (entry.rank, 0);
            }
            if cursor.sides_read < 2 - u8::from(entry.is_cell) {
                cursor.sides_read += 1;
                break Some((entry, usize::from((cursor.sides_read - 1) ^ entry.first_side)));
            }
            cursor.hint += 1;
        };
        self.contacts.cursor = cursor;
        next
    }

    #[inline]
    fn mark(&mut self, entry: &Entry, flags: RecordFlags, value: bool) {
        let index = entry.index as usize;
        match (entry.list, entry.is_cell) {
            (List::Live, false) => self.contacts.pairs.live[index].flags.set(flags, value),
            (List::Live, true) => self.contacts.cells.live[index].flags.set(flags, value),
            _ => {}
        }
    }

    fn is_cell_silenced(&self, record: &CellRecord<D>) -> bool {
        self.proxies[record.key.collider as usize].is(ColliderFlags::SILENCED)
            || !self.terrains.iter().any(|terrain| terrain.id == record.key.terrain && terrain.enabled)
    }

    #[inline]
    fn reading(&self, entry: &Entry, side: usize, phases: Phases) -> Reading {
        let index = entry.index as usize;
        let (flags, slot, hears, silenced) = if entry.is_cell {
            let record = &self.contacts.cells.list(entry.list)[index];
            (record.flags, record.key.collider, ColliderFlags::HEARS_CELLS, self.is_cell_silenced(record))
        } else {
            let record = &self.contacts.pairs.list(entry.list)[index];
            let silenced =
                !self.contacts.silenced.is_empty() && record.any_collider(&self.proxies, ColliderFlags::SILENCED);
            (record.flags, record.key.0[side], ColliderFlags::HEARS_COLLIDERS, silenced)
        };
        match flags.phase(side).filter(|&phase| phases.contains(phase)) {
            None => Reading::Nothing,
            Some(phase) if !self.proxies[slot as usize].is(ColliderFlags::ALIVE | hears) => Reading::Silenced(phase),
            Some(phase) if silenced && phase != Phase::Exit => Reading::Silenced(phase),
            Some(phase) => Reading::Heard(phase),
        }
    }

    #[inline]
    fn event(&self, entry: &Entry, side: usize, phase: Phase) -> Event<D> {
        if entry.is_cell {
            Event::Cell(self.cell_contact(&self.contacts.cells.list(entry.list)[entry.index as usize], phase))
        } else {
            Event::Collider(self.contact(&self.contacts.pairs.list(entry.list)[entry.index as usize], side, phase))
        }
    }

    #[inline]
    fn contact(&self, record: &PairRecord<D>, side: usize, phase: Phase) -> Contact<D> {
        Contact {
            phase,
            this: self.side(record.key.0[side]),
            other: self.side(record.key.0[1 - side]),
            normal: tidy(if side == 0 { record.normal } else { -record.normal }),
            point: record.point,
            depth: record.depth,
            response: record.flags.response(),
            resolved: record.flags.contains(RecordFlags::RESOLVED),
            fraction: record.fraction.is_finite().then_some(record.fraction),
        }
    }

    #[inline]
    fn cell_contact(&self, record: &CellRecord<D>, phase: Phase) -> CellContact<D> {
        let key = &record.key;
        CellContact {
            phase,
            this: self.side(key.collider),
            terrain: key.terrain,
            cell: terrain::cell::<D>(key.cell),
            kind: key.value.kind(),
            user_data: key.user_data,
            layer: key.layer,
            mask: key.mask,
            normal: tidy(record.normal),
            point: record.point,
            depth: record.depth,
            response: record.flags.response(),
            resolved: record.flags.contains(RecordFlags::RESOLVED),
            fraction: record.fraction.is_finite().then_some(record.fraction),
        }
    }
}

/// The phase that a side hears, or if it hears nothing, the phase of the pair.
fn age(flags: RecordFlags, side: usize) -> Phase {
    let is_new = flags.contains(RecordFlags::NEW) || flags.phase(side) == Some(Phase::Enter);
    if is_new { Phase::Enter } else { Phase::Stay }
}
