//! What the engine does with memory: none allocated in a steady step, and little for a job past a limit.
#![cfg(all(feature = "dim2", feature = "dim3"))]

/// Makes two tests of each function, `name::d2` and `name::d3`, under a cap on memory and time.
macro_rules! capped_in_both_dimensions {
    ($(fn $name:ident<D: Dim>() $body:block)*) => {$(
        fn $name<D: Dim>() $body

        mod $name {
            #[test]
            fn d2() {
                crate::meter::capped(super::$name::<jostle::Dim2>);
            }

            #[test]
            fn d3() {
                crate::meter::capped(super::$name::<jostle::Dim3>);
            }
        }
    )*};
}

mod extremes;
mod limits;
mod meter;
mod steady;

use jostle::{Body, Collider, Dim, Kind, KindId, Shape, TerrainId, Vector, World};

fn ball<D: Dim>(radius: f32, at: D::Vector) -> Body<D> {
    Body::dynamic().at(at).with(Collider::solid(Shape::ball(radius)))
}

/// One of `count` places on a square or cubic lattice of unit pitch.
fn lattice<D: Dim>(index: usize, count: usize) -> D::Vector {
    let row = (count as f32).powf(1.0 / D::N as f32).ceil() as usize;
    Vector::from_fn(|axis| (index / row.pow(axis as u32) % row) as f32)
}

/// Unit cells, with a solid floor below y = 0 that reaches this far from the origin.
fn floor<D: Dim>(world: &mut World<D>, reach: i32) -> (TerrainId, KindId) {
    let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
    let mut cells = world.terrain_mut(terrain).unwrap();
    let rock = cells.add_kind(Kind::solid()).unwrap();
    let corner = |end: i32| -> D::Cell { jostle::Cell::from_fn(|axis| if axis == 1 { -1 } else { end }) };
    cells.fill(corner(-reach), corner(reach), rock).unwrap();
    (terrain, rock)
}
