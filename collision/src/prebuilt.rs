//! Compiles the engine once, in this crate.
//!
//! Generic code is compiled in every crate that uses it, which for the whole engine takes most of a minute. But the
//! compiler reuses a dependency's copy of a function that is marked `#[inline(never)]`. Naming the heavy ones here
//! makes those copies, and lets a game optimise the engine alone in its debug builds.

use std::hint::black_box;

use crate::base::Dim;
use crate::scene::Scene;
use crate::world::{TerrainMut, World};

/// Never called, so the linker drops it and whatever only it names.
#[inline(never)]
pub fn prebuilt() {
    #[cfg(feature = "dim2")]
    name_all::<crate::base::Dim2>();
    #[cfg(feature = "dim3")]
    name_all::<crate::base::Dim3>();
}

#[cfg_attr(not(any(feature = "dim2", feature = "dim3")), expect(dead_code))]
fn name_all<D: Dim>() {
    black_box([
        World::<D>::step as *const (),
        World::<D>::insert as _,
        World::<D>::remove as _,
        World::<D>::try_move as _,
        Scene::<D>::first_hit as _,
        Scene::<D>::all_hits as _,
        Scene::<D>::cast_shape as _,
        Scene::<D>::touching as _,
        Scene::<D>::nearest_to as _,
        Scene::<D>::fits as _,
        Scene::<D>::fill_order as _,
        TerrainMut::<D>::write as _,
    ]);
    // The npm package optimises this crate for speed and its own for size, so it compiles what is seldom called itself.
    #[cfg(not(target_family = "wasm"))]
    black_box([
        World::<D>::add_collider as *const (),
        World::<D>::remove_collider as _,
        World::<D>::replace_collider as _,
        World::<D>::draw as _,
        Scene::<D>::targets_touching as _,
        Scene::<D>::snapshot as _,
        Scene::<D>::from_snapshot as _,
        Scene::<D>::state_hash as _,
        TerrainMut::<D>::add_kind as _,
        TerrainMut::<D>::set_kind as _,
        crate::shape::Shape::<D>::built as _,
    ]);
}
