//! Merged events: of a group of contacts, one is told and the others are silent.
//!
//! Nothing is kept but the records' own flags. Whichever contact was told in the last step passes `WAS_TOLD` on to the
//! one that is told in this, so the group enters with its first contact and exits with its last.

use super::{CellKey, Contacts, Key, Ledger, List, Record, RecordFlags};
use crate::base::{Bits, Dim, sort_by_key};
use crate::store::{ColliderFlags, Proxy};

/// One side of a record, whose collider merges its events.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    /// The hearer's body, layer, mask and response; then the other body, or the terrain and kind.
    group: [u32; 6],
    list: List,
    index: u32,
    side: u8,
    hears: bool,
}

impl Member {
    fn new<D: Dim>(hearer: &Proxy<D>, hears: ColliderFlags, other: [u32; 2], (list, index): (List, usize)) -> Self {
        let solid = hearer.is(ColliderFlags::SOLID).into();
        let group = [hearer.body, hearer.layer, hearer.mask, solid, other[0], other[1]];
        Self { group, list, index: index as u32, side: 0, hears: hearer.is(hears) }
    }
}

impl<D: Dim> Contacts<D> {
    /// Call it before a step. A cell that has changed its kind has left one group and joined another.
    #[inline(never)]
    pub fn interrupt_changed_cells(&mut self, merging: &Bits, has_changed: impl Fn(&CellKey) -> bool) {
        for records in [&mut self.cells.live, &mut self.cells.resting] {
            for collider in merging.iter() {
                let own = range_of(records, collider);
                for record in records[own].iter_mut().filter(|record| record.flags.contains(RecordFlags::TOLD)) {
                    record.flags.set(RecordFlags::INTERRUPTED, has_changed(&record.key));
                }
            }
        }
    }

    /// Call it after a step.
    #[inline(never)]
    pub fn merge_events(&mut self, merging: &Bits, proxies: &[Proxy<D>]) {
        let members = &mut self.members;
        // A body sleeps as a whole, so a group of resting pairs has no other members and stays as it is.
        for list in [List::Live, List::Ended] {
            for (index, record) in self.pairs.list(list).iter().enumerate() {
                for side in (0..2).filter(|&side| merging.contains(record.key.0[side])) {
                    let [hearer, other] = [side, 1 - side].map(|side| &proxies[record.key.0[side] as usize]);
                    let member = Member::new(hearer, ColliderFlags::HEARS_COLLIDERS, [other.body, 0], (list, index));
                    members.push(Member { side: side as u8, ..member });
                }
            }
        }
        self.pairs.tell_one_of_each_group(members);
        for list in [List::Live, List::Resting, List::Ended] {
            let records = self.cells.list(list);
            for index in merging.iter().flat_map(|collider| range_of(records, collider)) {
                let CellKey { collider, terrain, value, .. } = records[index].key;
                let (hearer, other) = (&proxies[collider as usize], [terrain.0.generation, value.0.into()]);
                members.push(Member::new(hearer, ColliderFlags::HEARS_CELLS, other, (list, index)));
            }
        }
        self.cells.tell_one_of_each_group(members);
    }
}

/// Where a collider's records are in a sorted list.
pub(crate) fn range_of<D: Dim>(records: &[Record<D, CellKey>], collider: u32) -> std::ops::Range<usize> {
    let start = records.partition_point(|record| record.key.collider < collider);
    start..start + records[start..].partition_point(|record| record.key.collider == collider)
}

impl<D: Dim, K: Key> Ledger<D, K> {
    /// Leaves `members` empty.
    fn tell_one_of_each_group(&mut self, members: &mut Vec<Member>) {
        if members.is_empty() {
            return;
        }
        sort_by_key(members, |member| (member.group, member.list as u8, member.index));
        members.chunk_by(|a, b| a.group == b.group).for_each(|group| self.tell_one(group));
        members.clear();
        self.list_changes();
    }

    fn tell_one(&mut self, group: &[Member]) {
        let record = |member: &Member| &self.list(member.list)[member.index as usize];
        let has = |member: &Member, flag: RecordFlags| record(member).flags.contains(flag.of(member.side.into()));
        let touching = || group.iter().filter(|member| member.list != List::Ended);
        let last_told = group.iter().find(|member| has(member, RecordFlags::WAS_TOLD));
        let told = touching()
            .filter(|member| member.hears && has(member, RecordFlags::SEES))
            .min_by_key(|member| (!has(member, RecordFlags::WAS_TOLD), record(member).fraction.to_bits()));
        // A pooled body that is back has left and come again, as it would have without merging.
        let starts_again = last_told.is_some_and(|member| record(member).flags.contains(RecordFlags::INTERRUPTED))
            && touching().all(|member| record(member).flags.contains(RecordFlags::NEW));
        let owed = if starts_again { last_told } else { last_told.and(told).or(last_told) };
        for member in group {
            let is = |chosen: Option<&Member>| chosen.is_some_and(|chosen| std::ptr::eq(chosen, member));
            let flags = &mut self.list_mut(member.list)[member.index as usize].flags;
            flags.set(RecordFlags::TOLD.of(member.side.into()), is(told));
            flags.set(RecordFlags::WAS_TOLD.of(member.side.into()), is(owed));
            *flags |= RecordFlags::ENDS_FIRST.when(starts_again && told.is_some() && is(owed));
        }
    }
}
