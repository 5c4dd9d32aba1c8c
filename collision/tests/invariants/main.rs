//! What the mover must never do, on seeded random scenes, judged by geometry of the tests' own.
//!
//! Each test is a family of scenes, written in metres with y up. The seed picks the dimension, the units, the rate, the
//! way round and the distance from the origin. A miss prints its values in the family's own terms, and names a scene
//! file for `jostle run` and `jostle draw`.
//!
//! `JOSTLE_SCENES=3000` plays that many scenes of each family. `JOSTLE_SEED=7` plays one, and prints every step.
#![cfg(all(feature = "dim2", feature = "dim3"))]

#[macro_use]
mod support;

mod crushing;
mod floating;
mod footing;
mod jostling;
mod masses;
mod moving_walls;
mod one_way;
mod projectiles;
mod riding;
mod sameness;
mod stairs;
mod swept;
mod walking;
mod walls;
