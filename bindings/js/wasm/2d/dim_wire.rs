//! Reading and writing what is peculiar to 2D. The level readers use it too.

use jostle::Shape;
use jostle_tilemap::{Flip, Tile};

use crate::dim::{D, Vector};
use crate::wire::{Arguments, Read, Results, Write};

pub fn shape_of_this_dimension(tag: u32, arguments: &mut Arguments) -> Shape<D> {
    let points: Vec<Vector> = arguments.read();
    if tag == 4 { Shape::polygon(points) } else { Shape::polyline(points) }
}

/// By bit, from the lowest, as in the top of a Tiled id.
const FLIPS: [Flip; 4] = [Flip::HEX_120, Flip::DIAGONAL, Flip::VERTICAL, Flip::HORIZONTAL];

impl Read for Tile {
    fn read(arguments: &mut Arguments) -> Self {
        let (id, bits): (u32, u8) = arguments.read();
        let flips = FLIPS.into_iter().enumerate().filter(|(bit, _)| bits & 1 << bit != 0);
        Self::new(id).flipped(flips.fold(Flip::NONE, |all, (_, flip)| all | flip))
    }
}

impl Write for Tile {
    fn write(self, results: &mut Results) {
        let bits = FLIPS.into_iter().enumerate().map(|(bit, flip)| u8::from(self.flip.contains(flip)) << bit);
        results.write((self.id, bits.sum::<u8>()));
    }
}
