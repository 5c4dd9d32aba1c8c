//! One frame as plain data: what the rest of `draw` fills in, and all that `gpu` reads.

use bytemuck::{Pod, Zeroable};
use jostle::glam::{Affine3A, Mat4, Vec3, Vec4};

/// Red, green, blue and alpha, as they look on screen.
pub type Color = [u8; 4];

/// A colour from `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Color {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255]
}

/// The colour with an alpha from 0 to 1.
pub fn faded([r, g, b, _]: Color, alpha: f32) -> Color {
    [r, g, b, byte(alpha)]
}

/// The colour made darker or lighter.
pub fn shaded([r, g, b, a]: Color, by: f32) -> Color {
    let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) * by) as u8);
    [r, g, b, a]
}

/// A number from 0 to 1 as a byte.
pub fn byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

/// A tile's width in texture coordinates. Sixteenths of it are whole numbers.
pub const TILE_SPAN: u8 = 240;

/// How the block shader treats a surface. The shader knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Plain,
    /// Moves in the wind.
    Swaying,
    /// Shines by itself.
    Luminous,
    Water,
    /// Water's upper corners, which ride the waves.
    WaterTop,
}

/// A corner of a block's face. Four make a quad, anticlockwise.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct BlockVertex {
    pub position: [f32; 3],
    pub uv: [u8; 2],
    pub layer: u8,
    pub material: u8,
    pub normal: [i8; 3],
    /// How much water lies below, up to 127 for deep.
    pub depth: i8,
    /// From the sky and from lamps.
    pub light: [u8; 2],
    /// Lower in corners, which see less of the sky.
    pub openness: u8,
    pub alpha: u8,
}

/// One box of a model: a unit cube about the origin, stretched and placed.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BoxInstance {
    pub rows: [[f32; 4]; 3],
    pub color: Color,
    /// From the sky and from lamps.
    pub light: [u8; 2],
    pub glow: u8,
    /// How much of the surface has crumbled away.
    pub dissolved: u8,
}

impl BoxInstance {
    /// A placement in the form of `rows`.
    pub fn rows_of(placement: Affine3A) -> [[f32; 4]; 3] {
        let matrix = Mat4::from(placement);
        [0, 1, 2].map(|row| matrix.row(row).to_array())
    }
}

/// A corner of an unlit quad or an end of a line, in the world or, for the HUD, in pixels.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FlatVertex {
    pub position: [f32; 3],
    pub uv: [u8; 2],
    pub layer: u8,
    /// At 0 it covers what is behind it, and at 255 it only adds its light.
    pub additive: u8,
    pub color: Color,
}

/// What every shader knows. The same fields are in `common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Globals {
    pub world_to_clip: [[f32; 4]; 4],
    pub clip_to_ray: [[f32; 4]; 4],
    pub world_to_shadow: [[f32; 4]; 4],
    /// `w`: seconds.
    pub eye: [f32; 4],
    /// The sky's up. `w`: how far into space the sky has turned.
    pub up: [f32; 4],
    /// Toward the sun. `w`: how bright the stars are.
    pub sun: [f32; 4],
    /// Toward the sun by day and the moon by night.
    pub light: [f32; 4],
    pub light_color: [f32; 4],
    pub ambient: [f32; 4],
    pub zenith: [f32; 4],
    /// `w`: how strong the glow of dawn or dusk is.
    pub horizon: [f32; 4],
    /// Where the flashlight points. `w`: its power.
    pub flashlight: [f32; 4],
    /// Width and height in pixels, the distance at which fog hides all, and 1 under water.
    pub screen: [f32; 4],
}

/// Lit things that are not part of a chunk.
#[derive(Default)]
pub struct Solids {
    pub blocks: Vec<BlockVertex>,
    pub boxes: Vec<BoxInstance>,
}

/// Everything on screen but the chunks, in the order of drawing.
#[derive(Default)]
pub struct Frame {
    pub globals: Globals,
    /// These cast shadows.
    pub opaque: Solids,
    pub clear: Solids,
    pub effects: Vec<FlatVertex>,
    pub lines: Vec<FlatVertex>,
    /// Drawn over whatever hides it.
    pub overlay: Vec<FlatVertex>,
    /// What the player holds, which never sinks into a wall.
    pub hand: Solids,
    pub hud: Vec<FlatVertex>,
}

impl Frame {
    /// Empties the frame and keeps its memory.
    pub fn clear(&mut self) {
        for solids in [&mut self.opaque, &mut self.clear, &mut self.hand] {
            solids.blocks.clear();
            solids.boxes.clear();
        }
        for flats in [&mut self.effects, &mut self.lines, &mut self.overlay, &mut self.hud] {
            flats.clear();
        }
    }
}

/// The sides and far end of what a projection sees.
pub struct Frustum([Vec4; 5]);

impl Frustum {
    pub fn new(world_to_clip: &[[f32; 4]; 4]) -> Self {
        let matrix = Mat4::from_cols_array_2d(world_to_clip);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        Self([w + x, w - x, w + y, w - y, w - z].map(|plane| plane / plane.truncate().length()))
    }

    /// Whether any of a ball may be on screen.
    pub fn sees(&self, center: Vec3, radius: f32) -> bool {
        self.0.iter().all(|plane| plane.dot(center.extend(1.0)) > -radius)
    }
}
