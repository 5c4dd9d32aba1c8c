//! Crossing between code written for any dimension and calls that exist in only one.

use std::any::Any;

/// The value as a `B`, if that is its type.
#[cfg(any(feature = "dim2", feature = "dim3"))]
pub(crate) fn cast<A: Any, B: Any>(value: A) -> Option<B> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<B>>()?.take()
}
