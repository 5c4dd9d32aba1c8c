//! Asking for memory before it is needed.

/// What a step reads of this many bodies or colliders stays in the cache, and needs no [`prefetch`].
pub(crate) const FITS_IN_CACHE: usize = 4096;

/// Whether [`prefetch`] returns at once. If not, it gains nothing in the middle of a long loop.
pub(crate) const PREFETCH_IS_FREE: bool = cfg!(all(target_arch = "x86_64", target_feature = "sse"));

/// Starts to bring the two ends of something into the cache.
#[inline(always)]
pub(crate) fn prefetch<T: Copy>(item: &T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    {
        safe_arch::prefetch_t0(item);
        if size_of::<T>() > 8 {
            // An empty array just past it is the way to name its end with no `unsafe`.
            std::slice::from_ref(item)[1..].first_chunk::<0>().into_iter().for_each(safe_arch::prefetch_t0);
        }
    }
    // With no instruction for it, a read must do. Those of a short loop are still under way together.
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
    std::hint::black_box(*item);
}
