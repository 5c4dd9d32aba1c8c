//! Rectangles and text, in dots of a whole number of pixels.

use jostle::glam::{Vec2, vec2};

use crate::draw::art::{self, font};
use crate::draw::frame::{Color, FlatVertex, shaded};
use crate::draw::quads::Paint;

/// The fewest dots across and down that the HUD is laid out for.
const LEAST_SIZE: Vec2 = vec2(480.0, 270.0);

/// Dots from one line of text to the next.
pub const LINE: f32 = 11.0;

pub struct Canvas<'a> {
    /// In dots.
    pub size: Vec2,
    pixels_per_dot: f32,
    vertices: &'a mut Vec<FlatVertex>,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: Vec2, vertices: &'a mut Vec<FlatVertex>) -> Self {
        let pixels_per_dot = (pixels / LEAST_SIZE).min_element().floor().max(1.0);
        Self { size: (pixels / pixels_per_dot).floor(), pixels_per_dot, vertices }
    }

    /// Adds a quad whose positions are in dots.
    pub fn quad(&mut self, quad: [FlatVertex; 4]) {
        let scale = self.pixels_per_dot;
        self.vertices
            .extend(quad.map(|vertex| FlatVertex { position: vertex.position.map(|at| at * scale), ..vertex }));
    }

    pub fn image(&mut self, corner: Vec2, size: Vec2, paint: Paint) {
        let corners = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|at| (corner.floor() + at * size).extend(0.0));
        self.quad(paint.quad(corners));
    }

    pub fn rect(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.image(corner, size, Paint::plain(color));
    }

    /// A line one dot wide, just inside a rectangle.
    pub fn border(&mut self, corner: Vec2, size: Vec2, color: Color) {
        for far in [0.0, 1.0] {
            self.rect(corner + vec2(0.0, far * (size.y - 1.0)), vec2(size.x, 1.0), color);
            self.rect(corner + vec2(far * (size.x - 1.0), 1.0), vec2(1.0, size.y - 2.0), color);
        }
    }

    pub fn panel(&mut self, corner: Vec2, size: Vec2) {
        self.rect(corner, size, [12, 16, 28, 185]);
    }

    pub fn text(&mut self, corner: Vec2, text: &str, color: Color) {
        self.large_text(corner, text, color, 1.0);
    }

    pub fn centered(&mut self, top: f32, text: &str, color: Color, scale: f32) {
        self.large_text(vec2((self.size.x - text_width(text) * scale) / 2.0, top), text, color, scale);
    }

    fn large_text(&mut self, corner: Vec2, text: &str, color: Color, scale: f32) {
        for (drop, color) in [(scale, shaded(color, 0.15)), (0.0, color)] {
            for (index, character) in text.chars().enumerate().filter(|&(_, character)| character != ' ') {
                let at = corner + drop + vec2((index * font::ADVANCE) as f32 * scale, 0.0);
                let paint = Paint::plain(color).textured(art::glyph(character));
                self.image(at, Vec2::splat(font::HEIGHT as f32 * scale), paint);
            }
        }
    }
}

pub fn text_width(text: &str) -> f32 {
    (text.chars().count() * font::ADVANCE) as f32
}
