//! The smaller or larger of two numbers, in one instruction and with no branch.
//!
//! Unlike `f32::min` and `f32::max`, these treat the two zeros alike on every platform.

pub(crate) use platform::{max, min};

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod platform {
    #[inline(always)]
    pub fn min(a: f32, b: f32) -> f32 {
        if a < b { a } else { b }
    }

    #[inline(always)]
    pub fn max(a: f32, b: f32) -> f32 {
        if a > b { a } else { b }
    }
}

/// WebAssembly engines compile the plain form to a branch. Only the vector instructions have none.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod platform {
    use std::arch::wasm32::{f32x4_extract_lane, f32x4_pmax, f32x4_pmin, f32x4_splat};

    #[inline(always)]
    pub fn min(a: f32, b: f32) -> f32 {
        f32x4_extract_lane::<0>(f32x4_pmin(f32x4_splat(b), f32x4_splat(a)))
    }

    #[inline(always)]
    pub fn max(a: f32, b: f32) -> f32 {
        f32x4_extract_lane::<0>(f32x4_pmax(f32x4_splat(b), f32x4_splat(a)))
    }
}
