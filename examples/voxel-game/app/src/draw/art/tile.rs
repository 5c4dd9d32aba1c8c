//! A small square picture.

use crate::draw::frame::Color;

/// One texture, row by row from the top.
#[derive(Clone, PartialEq)]
pub struct Tile(Vec<Color>);

impl Tile {
    pub const SIDE: usize = 16;

    /// Asks `paint` for the colour at each x and y.
    pub fn painted(paint: impl Fn(i32, i32) -> Color) -> Self {
        let side = Self::SIDE as i32;
        Self((0..side * side).map(|index| paint(index % side, index / side)).collect())
    }

    /// The pixels, then those of each halving down to one pixel.
    pub fn with_mipmaps(&self) -> Vec<Color> {
        let mut pixels = self.0.clone();
        let mut side = Self::SIDE;
        while side > 1 {
            let larger = pixels.len() - side * side;
            for index in 0..side * side / 4 {
                let corner = larger + index / (side / 2) * 2 * side + index % (side / 2) * 2;
                pixels.push(average(&[0, 1, side, side + 1].map(|offset| pixels[corner + offset])));
            }
            side /= 2;
        }
        pixels
    }

    /// The colour that it has from far away.
    pub fn average(&self) -> Color {
        average(&self.0)
    }
}

/// Weighted by alpha, so that holes do not darken what is round them.
fn average(colors: &[Color]) -> Color {
    let weight = |color: &Color| u32::from(color[3]) + 1;
    let total: u32 = colors.iter().map(weight).sum();
    let channel =
        |index: usize| colors.iter().map(|color| u32::from(color[index]) * weight(color)).sum::<u32>() / total;
    [channel(0), channel(1), channel(2), total / colors.len() as u32 - 1].map(|value| value as u8)
}
