//! Level scheduling: packing contacts into batches without changing what a round computes.
//!
//! A contact's level is one more than that of the last contact on either of its bodies. Contacts of one level share no
//! body, and each body meets its contacts in their first order. So a round over the batches gives the same bits as one
//! over the contacts, one at a time, and how one island is packed cannot affect another.

use std::ops::{ControlFlow, Range};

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
                seldom(&mut pass_over, index);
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
        let (first, end) = (self.batches.len(), self.batches.len() + self.places.len() / 4);
        if !loads.is_empty() {
            // Room for all, so that a steady step allocates nothing as loads come and go.
            self.loaded.reserve(end - self.loaded.len());
            self.runs.reserve(end - self.runs.len());
        }
        self.batches.reserve(end - first);
        // A few at a time, so that their contacts are still in the cache for the second loop.
        for places in self.places.as_chunks().0.chunks(16) {
            let first = self.batches.len();
            self.batches.extend(places.iter().map(|&indices| Batch::new(contacts, indices, first_body)));
            if loads.is_empty() {
                continue;
            }
            for (batch, index) in self.batches[first..].iter_mut().zip(first..) {
                let Some(loaded) = batch.load(contacts, loads) else { continue };
                self.loaded.push(loaded);
                match self.runs.last_mut() {
                    Some(run) if run.end == index => run.end += 1,
                    _ => self.runs.push(index..index + 1),
                }
            }
        }
    }

    /// Visits the runs of batches in order. In each, all are loaded or none.
    #[inline(always)]
    fn each_run(&mut self, mut visit: impl FnMut(Run<D>)) {
        let (count, mut done, mut loaded) = (self.batches.len(), 0, &self.loaded[..]);
        let ahead = if count > FITS_IN_CACHE / 8 { AHEAD } else { count };
        for run in self.runs.iter().chain([&(count..count)]) {
            if done < run.start {
                visit(Run { batches: &mut self.batches[done..], count: run.start - done, loaded: None, ahead });
            }
            if let Some(own @ [_, ..]) = loaded.split_off(..run.len()) {
                visit(Run { batches: &mut self.batches[run.start..], count: run.len(), loaded: Some(own), ahead });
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
        self.each_run(
            #[inline(always)]
            |mut run| {
                let (mut next, mut watched) = (0, 0b1111);
                while let Some(crossed) = run.relax(&mut next, watched, round.least_change, shifts, &mut changed) {
                    run.batches[next].retest(crossed, round, contacts, shifts, &mut tally);
                    watched = 0;
                }
            },
        );
        Tally { has_changed: tally.has_changed | changed.any(), ..tally }
    }

    #[inline(never)]
    pub fn store(&mut self, contacts: &mut [Contact<D>]) {
        self.each_run(|run| run.store(contacts));
    }
}

struct Run<'a, D: Dim> {
    /// Its own `count`, and then all the later ones.
    batches: &'a mut [Batch<D>],
    count: usize,
    loaded: Option<&'a [Loaded<D>]>,
    /// How many batches before its turn a batch's memory is asked for.
    ahead: usize,
}

impl<D: Dim> Run<'_, D> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn store(self, contacts: &mut [Contact<D>]) {
        for (index, batch) in self.batches[..self.count].iter().enumerate() {
            let later = self.batches.get(index + self.ahead).filter(|_| PREFETCH_IS_FREE);
            later.into_iter().for_each(|later| later.prefetch_contacts(contacts));
            batch.store(self.loaded.map(|loaded| &loaded[index]), contacts);
        }
    }

    /// Goes on from the `next` batch until some lanes need a new plane, and gives those. In the first batch, only the
    /// `watched` lanes count. It makes no call, and so keeps all that it needs in registers.
    #[inline(always)]
    fn relax(
        &mut self,
        next: &mut usize,
        mut watched: u32,
        least_change: f32,
        shifts: &mut [D::Vector],
        changed: &mut f32x4,
    ) -> Option<u32> {
        let Self { batches, count, loaded, ahead } = self;
        let loaded = loaded.map(|loaded| &loaded[..*count]);
        // This spares the loop a check.
        assert!(*count <= batches.len());
        for index in *next..*count {
            batches.get(index + *ahead).filter(|_| PREFETCH_IS_FREE).into_iter().for_each(Batch::prefetch);
            match batches[index].relax(loaded.map(|loaded| &loaded[index]), least_change, watched, shifts) {
                ControlFlow::Continue(lanes) => (*changed, watched) = (*changed | lanes, 0b1111),
                ControlFlow::Break(crossed) => {
                    *next = index;
                    return Some(crossed);
                }
            }
        }
        None
    }
}

/// Keeps a call out of a tight loop.
#[cold]
#[inline(never)]
fn seldom(call: &mut dyn FnMut(u32), with: u32) {
    call(with);
}
