//! Keeping a pool's threads awake while one of them leads a job.

use std::cell::Cell;
use std::sync::Arc;

/// How often in a row a thread may find nothing to do before it leaves: a few milliseconds' worth.
const LONGEST_LULL: u32 = 4096;

thread_local! {
    static IS_LEADING: Cell<bool> = const { Cell::new(false) };
}

/// Runs a job in the pool, with so many other threads looking for parts of it. It never waits for those to leave.
pub(super) fn lead<T: Send>(others: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| {
        let running = Arc::new(());
        for running in std::iter::repeat_n(Arc::downgrade(&running), others) {
            rayon::spawn(move || stand_by(|| running.strong_count() > 0));
        }
        let was_leading = IS_LEADING.replace(true);
        let result = work();
        IS_LEADING.set(was_leading);
        result
    })
}

/// A thread may take this up while it waits for another, and have work to go back to. So a leader leaves at once, and any
/// other after a lull.
fn stand_by(is_running: impl Fn() -> bool) {
    let mut lull = 0;
    while lull < LONGEST_LULL && !IS_LEADING.get() && is_running() {
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            lull = 0;
        } else {
            lull += 1;
            std::thread::yield_now();
        }
    }
}
