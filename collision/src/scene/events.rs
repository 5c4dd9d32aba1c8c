//! Turning contact records into events.

use super::Scene;
use crate::base::{Dim, tidy};
use crate::contacts::{CellRecord, Entry, List, PairRecord, RecordFlags};
use crate::store::ColliderFlags;
use crate::terrain;
use crate::types::{CellContact, Contact, Event, Phase, Phases};

/// The records whose colliders are brought into the cache together.
pub(crate) const BATCH: usize = 32;

/// What one side of a record has to say to a reader.
pub(crate) enum Reading {
    Nothing,
    Silenced(Phase),
    Heard(Phase),
}

impl<D: Dim> Scene<D> {
    /// Call it before a step.
    pub fn open_events(&mut self) {
        self.contacts.order = self.settings.order;
        if !self.merging.is_empty() {
            let mut contacts = std::mem::take(&mut self.contacts);
            contacts.interrupt_changed_cells(&self.merging, |key| {
                self.terrain_index(key.terrain).is_ok_and(|index| self.terrains[index].cells.get(key.cell) != key.value)
            });
            self.contacts = contacts;
        }
    }

    /// Call it after a step.
    pub fn close_events(&mut self) {
        if !self.merging.is_empty() {
            self.contacts.merge_events(&self.merging, &self.proxies);
        }
    }

    #[inline(never)]
    pub fn prefetch_events(&self, entries: &[Entry]) {
        let pairs = entries.iter().filter(|entry| !entry.is_cell);
        self.prefetch_sides(pairs.flat_map(|entry| self.contacts.pairs.list(entry.list)[entry.index as usize].key.0));
    }

    /// Moves on to the next side of a record.
    #[inline]
    pub fn advance_cursor(&mut self, phases: Phases) -> Option<(Entry, usize)> {
        let (order, mut cursor) = (self.order(phases), self.contacts.cursor);
        if order.get(cursor.hint).is_none_or(|entry| entry.rank != cursor.rank) {
            cursor.hint = order.partition_point(|entry| (self.time_of(entry), entry.rank) < (cursor.time, cursor.rank));
        }
        let next = loop {
            let Some(&entry) = order.get(cursor.hint) else {
                (cursor.time, cursor.rank) = (u32::MAX, [u64::MAX; 3]);
                break None;
            };
            if entry.rank != cursor.rank {
                if cursor.hint.is_multiple_of(BATCH) {
                    self.prefetch_events(&order[cursor.hint..order.len().min(cursor.hint + BATCH)]);
                }
                (cursor.time, cursor.rank, cursor.sides_read) = (self.time_of(&entry), entry.rank, 0);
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
    pub fn mark(&mut self, entry: &Entry, flags: RecordFlags, value: bool) {
        let index = entry.index as usize;
        match (entry.list, entry.is_cell) {
            (List::Live, false) => self.contacts.pairs.live[index].flags.set(flags, value),
            (List::Live, true) => self.contacts.cells.live[index].flags.set(flags, value),
            _ => {}
        }
    }

    pub fn is_cell_silenced(&self, record: &CellRecord<D>) -> bool {
        self.proxies[record.key.collider as usize].is(ColliderFlags::SILENCED)
            || !self.terrain_index(record.key.terrain).is_ok_and(|index| self.terrains[index].enabled)
    }

    #[inline]
    pub fn reading(&self, entry: &Entry, side: usize, phases: Phases) -> Reading {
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
        match flags.phase(side).filter(|&phase| phases.and(entry.phases).contains(phase)) {
            None => Reading::Nothing,
            Some(phase) if !self.proxies[slot as usize].is(ColliderFlags::ALIVE | hears) => Reading::Silenced(phase),
            Some(phase) if silenced && phase != Phase::Exit => Reading::Silenced(phase),
            Some(phase) => Reading::Heard(phase),
        }
    }

    #[inline]
    pub fn event(&self, entry: &Entry, side: usize, phase: Phase) -> Event<D> {
        if entry.is_cell {
            Event::Cell(self.cell_contact(&self.contacts.cells.list(entry.list)[entry.index as usize], phase))
        } else {
            Event::Collider(self.contact(&self.contacts.pairs.list(entry.list)[entry.index as usize], side, phase))
        }
    }

    #[inline]
    pub fn contact(&self, record: &PairRecord<D>, side: usize, phase: Phase) -> Contact<D> {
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
    pub fn cell_contact(&self, record: &CellRecord<D>, phase: Phase) -> CellContact<D> {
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
pub(crate) fn age(flags: RecordFlags, side: usize) -> Phase {
    let is_new = flags.contains(RecordFlags::NEW) || flags.phase(side) == Some(Phase::Enter);
    if is_new { Phase::Enter } else { Phase::Stay }
}
