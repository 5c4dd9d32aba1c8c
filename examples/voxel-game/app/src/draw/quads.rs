//! Unlit quads, from which effects and the HUD are made.

use jostle::glam::Vec3;

use super::art::{self, Layer};
use super::frame::{Color, FlatVertex, TILE_SPAN};

/// What a quad is covered with.
#[derive(Clone, Copy)]
pub struct Paint {
    pub color: Color,
    pub layer: Layer,
    pub additive: u8,
}

impl Paint {
    /// Covers what is behind it, as far as its alpha says.
    pub fn plain(color: Color) -> Self {
        Self { color, layer: art::WHITE, additive: 0 }
    }

    /// Mostly adds its light to what is behind it, but covers enough to show against a bright sky.
    pub fn light(color: Color) -> Self {
        Self { additive: 150, ..Self::plain(color) }
    }

    pub fn textured(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    pub fn vertex(self, position: Vec3, uv: [u8; 2]) -> FlatVertex {
        FlatVertex { position: position.into(), uv, layer: self.layer, additive: self.additive, color: self.color }
    }

    /// A quad whose corners run from the texture's lower left to its lower right and on round.
    pub fn quad(self, corners: [Vec3; 4]) -> [FlatVertex; 4] {
        let uvs = [[0, TILE_SPAN], [TILE_SPAN, TILE_SPAN], [TILE_SPAN, 0], [0, 0]];
        std::array::from_fn(|index| self.vertex(corners[index], uvs[index]))
    }

    /// A strip between two points, turned to face the eye.
    pub fn ribbon(self, [from, to]: [Vec3; 2], width: f32, eye: Vec3) -> [FlatVertex; 4] {
        let across = (to - from).cross(eye - from).normalize_or_zero() * width / 2.0;
        self.quad([from - across, from + across, to + across, to - across])
    }
}
