//! Crossing between code written for any dimension and calls that exist in only one.

use std::any::Any;

/// The value as a `B`, if that is its type.
pub(crate) fn cast<A: Any, B: Any>(value: A) -> Option<B> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<B>>()?.take()
}

/// The world as one of dimension `To`, if that is its own.
#[cfg(any(feature = "levels", feature = "voxels"))]
pub(crate) fn world_in<To: jostle::Dim>(world: &mut impl Any) -> Option<&mut jostle::World<To>> {
    (world as &mut dyn Any).downcast_mut()
}

/// The world, for something that exists only in 3D.
#[cfg(any(feature = "levels", feature = "voxels"))]
pub(crate) fn world3(world: &mut impl Any) -> crate::error::Result<&mut jostle::World3> {
    world_in(world).ok_or_else(|| crate::error::Refusal::new("this needs a 3D scene"))
}

/// The three coordinates of a vector or a cell of a 3D scene.
#[cfg(feature = "dim3")]
pub(crate) fn xyz<T: Copy>(vector: impl std::ops::Index<usize, Output = T>) -> [T; 3] {
    [vector[0], vector[1], vector[2]]
}

/// One turn after another. Only a model's pieces have a turn of their own, so in 2D `inner` is none.
pub(crate) fn after<D: jostle::Dim>(outer: D::Rotation, inner: D::Rotation) -> D::Rotation {
    let quaternions: Option<[jostle::glam::Quat; 2]> = cast([outer, inner]);
    quaternions.and_then(|[outer, inner]| cast(outer * inner)).unwrap_or(outer)
}
