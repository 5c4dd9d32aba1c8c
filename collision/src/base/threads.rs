//! Sharing a loop among threads, with the `parallel` feature.
//!
//! Each thread takes a stretch of the indices and fills lists of its own, which are then joined in order. So the
//! result is the same at any number of threads.

use std::ops::Range;

/// Lists that a stretch of a loop fills.
pub(crate) trait Lists: Default + Send {
    /// Adds the items of a later stretch to the end, and empties that one unless its loop overwrites it.
    fn join(&mut self, later: &mut Self);
}

impl<T: Send> Lists for Vec<T> {
    fn join(&mut self, later: &mut Self) {
        #[cfg(feature = "parallel")]
        if stretches(size_of_val(&later[..]) / 64) > 1 {
            use rayon::prelude::*;

            return self.par_extend(later.par_drain(..));
        }
        self.append(later);
    }
}

/// The lists of every stretch but the first, kept for their memory.
#[derive(Default)]
pub(crate) struct Shared<L>(Vec<L>);

impl<L: Lists> Shared<L> {
    /// Runs a loop over `count` indices, which adds to `lists`.
    #[inline]
    pub fn run(&mut self, count: usize, lists: &mut L, work: impl Fn(Range<usize>, &mut L) + Sync) {
        self.run_costly(count, 1, lists, work);
    }

    /// The same, where an index takes as long as so many tests of two balls.
    #[inline]
    pub fn run_costly(&mut self, count: usize, cost: usize, lists: &mut L, work: impl Fn(Range<usize>, &mut L) + Sync) {
        let stretches = stretches(count.saturating_mul(cost));
        if stretches == 1 {
            return work(0..count, lists);
        }
        self.0.resize_with(self.0.len().max(stretches - 1), L::default);
        let later = &mut self.0[..stretches - 1];
        let stretch = |index: usize| {
            count / stretches * index..if index + 1 < stretches { count / stretches * (index + 1) } else { count }
        };
        each(lists, later, &|index, lists| work(stretch(index), lists));
        later.iter_mut().for_each(|later| lists.join(later));
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut L> {
        self.0.iter_mut()
    }
}

#[cfg(not(feature = "parallel"))]
fn stretches(_count: usize) -> usize {
    1
}

#[cfg(not(feature = "parallel"))]
fn each<L>(first: &mut L, _later: &mut [L], work: &impl Fn(usize, &mut L)) {
    work(0, first);
}

#[cfg(feature = "parallel")]
fn stretches(count: usize) -> usize {
    /// A shorter stretch is over before another thread has woken.
    const SHORTEST: usize = 4096;
    if count < 2 * SHORTEST { 1 } else { rayon::current_num_threads().min(count / SHORTEST) }
}

#[cfg(feature = "parallel")]
fn each<L: Lists>(first: &mut L, later: &mut [L], work: &(impl Fn(usize, &mut L) + Sync)) {
    use rayon::prelude::*;

    // A list's length is written all the time, so it is kept clear of the cache lines that other threads read.
    #[repr(align(128))]
    struct Apart<L>(L);
    let work = |index: usize, lists: &mut L| {
        let mut apart = Apart(std::mem::take(lists));
        work(index, &mut apart.0);
        *lists = apart.0;
    };
    rayon::join(
        || work(0, first),
        || later.par_iter_mut().enumerate().for_each(|(index, lists)| work(index + 1, lists)),
    );
}

/// Runs a job of about `size` items that shares many short loops, with the other threads standing by. One that slept
/// between the loops would wake too late for much of each.
#[inline(always)]
pub(crate) fn with_threads_ready<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> T {
    match stretches(size) {
        #[cfg(feature = "parallel")]
        threads @ 2.. => super::standby::lead(threads - 1, work),
        _ => work(),
    }
}

/// The length of each thread's part of a list, in a job of about `size` items.
#[inline]
pub(crate) fn part_length(length: usize, size: usize) -> usize {
    length.div_ceil(stretches(size)).max(1)
}

/// Works on parts that share nothing, in any order. `both` must not depend on the order either.
#[inline]
pub(crate) fn over_parts<P: Send, T: Default + Send>(
    parts: impl ExactSizeIterator<Item = P> + Send,
    work: impl Fn(P) -> T + Sync,
    both: impl Fn(T, T) -> T + Sync,
) -> T {
    #[cfg(feature = "parallel")]
    if parts.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;

        // Split from a list, neighbouring parts go to one thread, whose cache tends to hold them from the last loop.
        let mut parts: smallvec::SmallVec<[_; 32]> = parts.map(Some).collect();
        return parts.par_iter_mut().filter_map(Option::take).map(&work).reduce(T::default, &both);
    }
    parts.map(work).fold(T::default(), both)
}

/// Does two jobs of about `size` items each, at once if that is worth a thread.
#[inline]
pub(crate) fn together<A: Send, B: Send>(
    size: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    match stretches(size) {
        #[cfg(feature = "parallel")]
        2.. => rayon::join(first, second),
        _ => (first(), second()),
    }
}
