//! Every texture, painted in code.

pub mod font;
mod patterns;
mod tile;

use jostle_voxel::Block;

pub use tile::Tile;

use super::cube::Face;
use super::frame::Color;
use patterns::*;

/// The atlas that the registry's `[row, column]` tiles point into.
const ATLAS: [&[Pattern]; 2] = [
    &[missing, stone, dirt, grass, grass_side, sand, bedrock, rings, bark, planks, leaves, glass, water, ice, lamp],
    &[flower, tuft, torch, crop, stem, door, cactus_top, cactus_side, bed_top, bed_side],
];

/// A place in the array of tiles.
pub type Layer = u8;

pub const WHITE: Layer = 0;
pub const HALO: Layer = 1;
const FIRST_GLYPH: Layer = 2;
const FIRST_BLOCK: Layer = FIRST_GLYPH + (*font::CHARACTERS.end() as u8 - *font::CHARACTERS.start() as u8) + 1;

/// A tile for each layer.
pub fn tiles() -> Vec<Tile> {
    let plain = [Tile::painted(|_, _| [255; 4]), Tile::painted(halo)];
    plain.into_iter().chain(font::glyphs()).chain(ATLAS.concat().into_iter().map(Tile::painted)).collect()
}

/// A character outside the font is a question mark.
pub fn glyph(character: char) -> Layer {
    let known = if font::CHARACTERS.contains(&character) { character } else { '?' };
    FIRST_GLYPH + known as u8 - *font::CHARACTERS.start() as u8
}

/// The row and column of a face's tile, or of the missing texture.
fn place(block: &Block, face: Face) -> [usize; 2] {
    let is_painted = |&[row, column]: &[usize; 2]| ATLAS.get(row).is_some_and(|row| column < row.len());
    block.tile(face.outward()).map(|tile| tile.map(usize::from)).filter(is_painted).unwrap_or([0, 0])
}

pub fn layer(block: &Block, face: Face) -> Layer {
    let [row, column] = place(block, face);
    FIRST_BLOCK + (ATLAS[..row].iter().map(|row| row.len()).sum::<usize>() + column) as u8
}

/// A block's colour from far away.
pub fn color(block: &Block) -> Color {
    let [row, column] = place(block, Face::FRONT);
    let [red, green, blue, _] = Tile::painted(ATLAS[row][column]).average();
    [red, green, blue, 255]
}
