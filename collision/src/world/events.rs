//! Reading events and contacts.

use super::World;
use crate::base::{ColliderId, Dim, Result};
use crate::contacts::{CellRecord, Key, RecordFlags, range_of};
use crate::scene::{BATCH, Reading, age};
use crate::store::ColliderFlags;
use crate::types::{CellContact, Contact, Event, Phase, Phases};

impl<D: Dim> World<D> {
    /// The next event of the last step. The world can be changed between calls.
    ///
    /// They come in the settings' [`EventOrder`](crate::EventOrder). Removing or disabling a collider silences the
    /// Enter and Stay events of its contacts that are still to be read.
    pub fn next_event(&mut self) -> Option<Event<D>> {
        self.next_event_in(Phases::ALL)
    }

    /// The next event of some phases. Those of other phases that come before it are skipped for good.
    pub fn next_event_in(&mut self, phases: impl Into<Phases>) -> Option<Event<D>> {
        let phases = phases.into();
        loop {
            let (entry, side) = self.scene.advance_cursor(phases)?;
            match self.scene.reading(&entry, side, phases) {
                Reading::Heard(phase) => {
                    self.scene.mark(&entry, RecordFlags::DELIVERED.of(side), true);
                    return Some(self.scene.event(&entry, side, phase));
                }
                // An Enter that was never heard is owed no Exit.
                Reading::Silenced(Phase::Enter) => self.scene.mark(&entry, RecordFlags::TOLD.of(side), false),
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
        self.scene.contacts.iterated.count_up_to(phases.contains(Phase::Enter).into());
        let batches = self.scene.order(phases).chunks(BATCH).inspect(|batch| self.scene.prefetch_events(batch));
        batches.flatten().flat_map(move |entry| {
            let sides = (0..2 - u8::from(entry.is_cell)).map(|turn| usize::from(turn ^ entry.first_side));
            sides.filter_map(move |side| match self.scene.reading(entry, side, phases) {
                Reading::Heard(phase) => Some(self.scene.event(entry, side, phase)),
                _ => None,
            })
        })
    }

    /// The colliders that a collider touched in the last step, oldest first, even if it hears no events. Those
    /// removed or disabled since are left out.
    pub fn contacts_for(&self, collider: ColliderId) -> Result<impl Iterator<Item = Contact<D>>> {
        Ok(self.scene.pairs_of(self.scene.collider_slot(collider)?).iter().filter_map(|entry| {
            let (record, side) =
                (&self.scene.contacts.pairs.list(entry.list)[entry.index as usize], entry.first_side.into());
            (record.flags.contains(RecordFlags::SEES.of(side))
                && !record.any_collider(&self.scene.proxies, ColliderFlags::SILENCED))
            .then(|| self.scene.contact(record, side, age(record.flags, side)))
        }))
    }

    /// The cells that a collider touched in the last step, even if it hears no events.
    pub fn cell_contacts_for(&self, collider: ColliderId) -> Result<impl Iterator<Item = CellContact<D>>> {
        let slot = self.scene.collider_slot(collider)?;
        let cells = &self.scene.contacts.cells;
        // A sleeper has both sorts after an edit to some of its cells.
        let [mut live, mut resting] =
            [&cells.live, &cells.resting].map(|records| records[range_of(records, slot)].iter().peekable());
        let own = std::iter::from_fn(move || {
            let is_first =
                |record: &&CellRecord<D>| resting.peek().is_none_or(|next| record.key.rank() < next.key.rank());
            live.next_if(is_first).or_else(|| resting.next())
        });
        Ok(own
            .filter(|record| record.flags.contains(RecordFlags::SEES) && !self.scene.is_cell_silenced(record))
            .map(|record| self.scene.cell_contact(record, age(record.flags, 0))))
    }
}
