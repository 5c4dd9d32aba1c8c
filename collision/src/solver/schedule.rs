//! Level scheduling: packing contacts into batches without changing what a round computes.
//!
//! A contact's level is one more than that of the last contact on either of its bodies. Contacts of one level share no
//! body, and each body meets its contacts in their first order. So a round over the batches gives the same bits as one
//! over the contacts, one at a time, and how one island is packed cannot affect another.

use std::ops::Range;

use wide::f32x4;

use super::batch::{Batch, Round, Tally};
use super::contacts::Contact;
use super::loads::{Loaded, Loads};
use crate::base::{Dim, FITS_IN_CACHE, PREFETCH_IS_FREE};

/// How many batches before its turn a batch's memory is asked for.
const AHEAD: usize = 16;

#[derive(Default)]
pub(super) struct Schedule<D: Dim> {
    batches: Vec<Batch<D>>,
    /// For the batches that have a loaded body, in order.
    loaded: Vec<Loaded<D>>,
    /// The runs of those batches.
    runs: Vec<Range<usize>>,
    /// The contacts that are waiting to be packed, each with its level.
    waiting: Vec<[u32; 2]>,
    /// By body, modulo its length: the first free level. Bodies that share a place are only kept in order needlessly.
    free_levels: Vec<u32>,
    /// By level: where its next contact goes in `places`.
    cursors: Vec<u32>,
    places: Vec<u32>,
}

impl<D: Dim> Schedule<D> {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.loaded.clear();
        self.runs.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Packs some of the contacts, which rounds will solve after those already here. It passes over those that have a
    /// body outside the range.
    #[inline(always)]
    pub fn append(
        &mut self,
        contacts: &[Contact<D>],
        members: impl ExactSizeIterator<Item = u32>,
        bodies: Range<u32>,
        loads: &Loads<D>,
        mut pass_over: impl FnMut(u32),
    ) {
        // Knowing that it fits 32 bits, the compiler leaves out the bounds checks.
        let mask = (bodies.len().min(8 * members.len()).next_power_of_two() - 1) as u32 as usize;
        self.free_levels.clear();
        self.free_levels.resize(mask + 1, 0);
        self.waiting.resize(members.len(), [0; 2]);
        let (free_levels, waiting) = (&mut self.free_levels[..mask + 1], &mut self.waiting[..]);
        let (mut count, mut levels) = (0, 0);
        for index in members {
            let [a, b] = contacts[index as usize].bodies.map(|body| body.wrapping_sub(bodies.start) as usize);
            if a.max(b) >= bodies.len() {
                pass_over(index);
                continue;
            }
            let level = free_levels[a & mask].max(free_levels[b & mask]);
            (free_levels[a & mask], free_levels[b & mask]) = (level + 1, level + 1);
            waiting[count] = [index, level];
            (count, levels) = (count + 1, levels.max(level + 1));
        }
        self.waiting.truncate(count);
        self.sort_by_level(levels as usize);
        self.pack(contacts, bodies.start, loads);
    }

    /// The same for a list, which is often empty.
    #[inline(never)]
    pub fn append_listed(
        &mut self,
        contacts: &[Contact<D>],
        members: &[u32],
        bodies: Range<u32>,
        loads: &Loads<D>,
        pass_over: &mut dyn FnMut(u32),
    ) {
        if !members.is_empty() {
            self.append(contacts, members.iter().copied(), bodies, loads, pass_over);
        }
    }

    /// A counting sort, which fills up each level's last batch with its last contact.
    #[inline(never)]
    fn sort_by_level(&mut self, levels: usize) {
        self.cursors.clear();
        self.cursors.resize(levels, 0);
        self.waiting.iter().for_each(|&[_, level]| self.cursors[level as usize] += 1);
        let mut end = 0;
        for cursor in &mut self.cursors {
            (*cursor, end) = (end, end + cursor.next_multiple_of(4));
        }
        self.places.resize(end as usize, 0);
        for &[index, level] in &self.waiting {
            let cursor = &mut self.cursors[level as usize];
            self.places[*cursor as usize] = index;
            *cursor += 1;
        }
        for end in self.cursors.iter().map(|&end| end as usize) {
            let last = self.places[end - 1];
            self.places[end..end.next_multiple_of(4)].fill(last);
        }
    }

    #[inline(never)]
    fn pack(&mut self, contacts: &[Contact<D>], first_body: u32, loads: &Loads<D>) {
        let batches = self.places.as_chunks().0.iter().map(|&indices| Batch::new(contacts, indices, first_body));
        if loads.is_empty() {
            return self.batches.extend(batches);
        }
        let (first, end) = (self.batches.len(), self.batches.len() + batches.len());
        // Room for all, so that a steady step allocates nothing as loads come and go.
        self.loaded.reserve(end - self.loaded.len());
        self.runs.reserve(end - self.runs.len());
        self.batches.extend(batches.zip(first..).map(|(mut batch, index)| {
            if let Some(loaded) = batch.load(contacts, loads) {
                self.loaded.push(loaded);
                match self.runs.last_mut() {
                    Some(run) if run.end == index => run.end += 1,
                    _ => self.runs.push(index..index + 1),
                }
            }
            batch
        }));
    }

    /// Visits the batches in order. `prepare` is shown each some time before, if they are many.
    #[inline(always)]
    fn each(
        &mut self,
        contacts: &mut [Contact<D>],
        prepare: impl Fn(&Batch<D>, &[Contact<D>]),
        mut visit: impl FnMut(&mut Batch<D>, Option<&Loaded<D>>, &mut [Contact<D>]),
    ) {
        let (batches, mut done, mut loaded) = (&mut self.batches[..], 0, self.loaded.iter());
        let (count, ahead) = (batches.len(), if batches.len() > FITS_IN_CACHE / 8 { AHEAD } else { batches.len() });
        for run in self.runs.iter().chain([&(count..count)]) {
            for index in done..run.start {
                if PREFETCH_IS_FREE && let Some(later) = batches.get(index + ahead) {
                    prepare(later, contacts);
                }
                visit(&mut batches[index], None, contacts);
            }
            for (index, loaded) in run.clone().zip(&mut loaded) {
                if PREFETCH_IS_FREE && let Some(later) = batches.get(index + ahead) {
                    prepare(later, contacts);
                }
                visit(&mut batches[index], Some(loaded), contacts);
            }
            done = run.end;
        }
    }

    #[inline(never)]
    pub fn warm_start(&self, shifts: &mut [D::Vector]) {
        self.batches.iter().for_each(|batch| batch.warm_start(shifts));
    }

    #[inline(never)]
    pub fn relax(&mut self, round: &Round<D>, contacts: &mut [Contact<D>], shifts: &mut [D::Vector]) -> Tally {
        let (mut tally, mut changed) = (Tally::default(), f32x4::ZERO);
        self.each(
            contacts,
            |batch, _| batch.prefetch(),
            #[inline(always)]
            |batch, loaded, contacts| changed |= batch.relax(loaded, round, contacts, shifts, &mut tally),
        );
        Tally { has_changed: tally.has_changed | changed.any(), ..tally }
    }

    #[inline(never)]
    pub fn store(&mut self, contacts: &mut [Contact<D>]) {
        self.each(contacts, Batch::prefetch_contacts, |batch, loaded, contacts| batch.store(loaded, contacts));
    }
}
