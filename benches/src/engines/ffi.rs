//! Reading what the C engines hand back.

#![allow(unsafe_code)]

use std::hint::black_box;

/// An empty array may be a null pointer.
pub unsafe fn array<'a, T>(first: *const T, count: i32) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

/// Reads every event, as a game would.
pub fn count<T: Copy>(events: &[T]) -> usize {
    events.iter().for_each(|&event| _ = black_box(event));
    events.len()
}
