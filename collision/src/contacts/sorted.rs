//! Keeping lists of records in order of rank.

use super::record::SHORT_RANK_BITS;
use super::{Key, Record};
use crate::base::{Dim, sort_by_key};

/// Sightings of one contact end in any order, which absorbing them does not depend on.
pub(crate) fn sort<D: Dim, K: Key>(records: &mut [Record<D, K>]) {
    sort_by_key(records, |record| record.key.rank());
}

/// Moves records, in any order, into a sorted list. Sightings of one contact become one record.
pub(super) fn merge<D: Dim, K: Key>(
    sorted: &mut Vec<Record<D, K>>,
    extra: &mut Vec<Record<D, K>>,
    order: &mut Vec<u64>,
) {
    if extra.is_empty() {
        return;
    }
    let mut repeats = false;
    if sorted.is_empty() {
        // Bodies move in order, so the records of their own moves are mostly one run, which needs no sort.
        let ranks = extra.windows(2).map(|two| two[0].key.rank().cmp(&two[1].key.rank()));
        let run = 1 + ranks.take_while(|order| order.is_le()).inspect(|order| repeats |= order.is_eq()).count();
        // The two lists trade places, so each needs the room that either has needed.
        sorted.reserve_exact(extra.capacity());
        std::mem::swap(sorted, extra);
        extra.extend_from_slice(&sorted[run..]);
        sorted.truncate(run);
    }
    sort_by_index(extra, sorted, order);
    absorb_repeats(extra);
    sorted.extend_from_slice(extra);
    let mut unplaced = sorted.len() - extra.len();
    for (before, record) in extra.iter().enumerate().rev() {
        let rank = record.key.rank();
        let place = sorted[..unplaced].iter().rposition(|other| other.key.rank() <= rank).map_or(0, |last| last + 1);
        // Contacts with walls mostly come in runs, with nothing to make way between them.
        if place < unplaced {
            sorted.copy_within(place..unplaced, place + before + 1);
        }
        repeats |= place > 0 && sorted[place - 1].key.rank() == rank;
        (sorted[place + before], unplaced) = (*record, place);
    }
    extra.clear();
    if repeats {
        absorb_repeats(sorted);
    }
}

/// Sorts short ranks with their indices, which is quicker than moving records about. It works past the end of `room`.
fn sort_by_index<D: Dim, K: Key>(records: &mut Vec<Record<D, K>>, room: &mut Vec<Record<D, K>>, order: &mut Vec<u64>) {
    const INDICES: u64 = 1 << (64 - SHORT_RANK_BITS);
    order.reserve(records.capacity());
    if !(8..INDICES).contains(&(records.len() as u64)) || records.iter().any(|each| each.key.short_rank().is_none()) {
        return sort(records);
    }
    order.extend(records.iter().zip(0..).map(|(each, index)| each.key.short_rank().unwrap_or(0) * INDICES + index));
    order.sort_unstable();
    let first = room.len();
    room.extend(order.drain(..).map(|number| records[(number % INDICES) as usize]));
    records.copy_from_slice(&room[first..]);
    room.truncate(first);
}

#[inline(never)]
fn absorb_repeats<D: Dim, K: Key>(sorted: &mut Vec<Record<D, K>>) {
    sorted.dedup_by(|later, earlier| {
        let same = later.key.rank() == earlier.key.rank();
        if same {
            earlier.absorb(later);
        }
        same
    });
}
