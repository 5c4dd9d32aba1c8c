//! An allocator that keeps accounts for each thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Past this, a thread's allocations fail and the run aborts, so that a runaway cannot take the machine with it.
const MEMORY_CAP: isize = 1 << 30;
/// Far above what any test needs: it catches hangs and quadratic work, and says nothing about speed.
const TIME_CAP: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub allocations: usize,
    /// Bytes allocated and not yet freed.
    pub held: isize,
    /// The most that was held at once.
    pub peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, held: 0, peak: 0 }) };
}

struct Meter;

#[global_allocator]
static METER: Meter = Meter;

// SAFETY: every request is passed unchanged to the system's allocator, or refused with null.
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Meter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, held, peak } = USAGE.get();
        let held = held.saturating_add_unsigned(layout.size());
        if held > MEMORY_CAP {
            return std::ptr::null_mut();
        }
        USAGE.set(Usage { allocations: allocations + 1, held, peak: peak.max(held) });
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let usage = USAGE.get();
        USAGE.set(Usage { held: usage.held.saturating_sub_unsigned(layout.size()), ..usage });
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What some work allocates on this thread, counting its result as held.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    let before = USAGE.get();
    USAGE.set(Usage { peak: before.held, ..before });
    let (result, after) = (work(), USAGE.get());
    let allocations = after.allocations - before.allocations;
    (result, Usage { allocations, held: after.held - before.held, peak: after.peak - before.held })
}

pub fn capped(test: fn()) {
    let (running, finished) = channel::<()>();
    let thread = std::thread::spawn(move || {
        let _until_done = running;
        test();
    });
    assert_ne!(finished.recv_timeout(TIME_CAP), Err(RecvTimeoutError::Timeout), "it did not finish");
    thread.join().expect("the test failed");
}

#[test]
fn the_meter_counts() {
    let (_kept, usage) = measure(|| (std::hint::black_box(vec![0u8; 1000]).len(), std::hint::black_box(vec![0u8; 10])));
    assert_eq!((usage.allocations, usage.held, usage.peak), (2, 10, 1010));
}
