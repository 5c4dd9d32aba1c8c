//! What readers of a shared world may still change: caches and counts.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

/// A value that is worked out when first read, in the memory of the last one. A clone starts empty.
#[derive(Debug, Default)]
pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    spare: Mutex<T>,
}

impl<T: Default> Lazy<T> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    #[inline]
    pub fn get_or_fill(&self, fill: impl FnOnce(&mut T)) -> &T {
        self.value.get_or_init(|| {
            let mut value = std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            fill(&mut value);
            value
        })
    }

    #[inline]
    pub fn reset(&mut self) {
        if let Some(value) = self.value.take() {
            *self.spare.get_mut().unwrap_or_else(PoisonError::into_inner) = value;
        }
    }
}

impl<T: Default> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Counter(AtomicU32);

impl Counter {
    pub fn new(count: u32) -> Self {
        Self(AtomicU32::new(count))
    }

    pub fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }

    /// Counts one more, unless `limit` has been reached. Says whether it did.
    pub fn count_up_to(&self, limit: u32) -> bool {
        self.get() < limit && self.0.fetch_add(1, Ordering::Relaxed) < limit
    }
}

impl Clone for Counter {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}
