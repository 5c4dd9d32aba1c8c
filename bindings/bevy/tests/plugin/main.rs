//! Drives a real `App` with no window. Each file of `shared` runs in 2D and in 3D.

#![allow(clippy::duplicate_mod, reason = "`shared` is compiled once for each dimension")]

mod logs;

#[path = "."]
mod d2 {
    use bevy_jostle::dim2 as api;
    use bevy_math::{Dir2 as Dir, Vec2 as Vector};

    type Dim = bevy_jostle::jostle::Dim2;

    mod shared;
}

#[path = "."]
mod d3 {
    use bevy_jostle::dim3 as api;
    use bevy_math::{Dir3 as Dir, Vec3 as Vector};

    type Dim = bevy_jostle::jostle::Dim3;

    mod shared;
}
