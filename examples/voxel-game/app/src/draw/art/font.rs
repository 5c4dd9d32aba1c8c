//! The font: printable ASCII, drawn in `font.txt` sixteen to a row.

use super::Tile;

/// The characters that have a glyph.
pub const CHARACTERS: std::ops::RangeInclusive<char> = ' '..='~';

/// Font pixels from one character to the next.
pub const ADVANCE: usize = 6;

/// Font pixels along a side of a glyph's tile.
pub const HEIGHT: usize = 8;

/// A white glyph for each of [`CHARACTERS`].
pub fn glyphs() -> impl Iterator<Item = Tile> {
    let lines: Vec<_> = include_str!("font.txt").lines().map(str::as_bytes).collect();
    (0..CHARACTERS.count()).map(move |index| {
        Tile::painted(|x, y| {
            let [column, row] = [x, y].map(|along| along as usize * HEIGHT / Tile::SIDE);
            let line = lines[index / 16 * (HEIGHT + 1) + row];
            let inked = column < ADVANCE && line.get(index % 16 * ADVANCE + column) == Some(&b'#');
            [255, 255, 255, if inked { 255 } else { 0 }]
        })
    })
}
