//! Compiles the examples in the manual as doctests.
#![cfg(doctest)]

#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
