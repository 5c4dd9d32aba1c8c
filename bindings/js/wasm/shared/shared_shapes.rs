//! Shapes that are built once and used by many colliders. JavaScript hands out their numbers, and reuses them.

use jostle::{Error, Shape};
use wasm_bindgen::prelude::*;

use super::descriptions::SHARED_SHAPES;
use crate::dim::D;
use crate::wire::{Reply, call};

/// Keeps a shape under a number, in place of any before. Colliders that have the old one keep it alive.
#[wasm_bindgen]
pub fn share_shape() -> Reply {
    call(|(shape, number): (Shape<D>, u32)| {
        shape.validate()?;
        SHARED_SHAPES.with_borrow_mut(|shapes| {
            // Running out of memory in `push` would leave the list borrowed for good.
            let refusal = |_| Error::invalid("a shared shape", "one that the module has memory for", number);
            shapes.try_reserve(1).map_err(refusal)?;
            match shapes.get_mut(number as usize) {
                Some(place) => *place = shape,
                None => shapes.push(shape),
            }
            Ok(())
        })
    })
}
