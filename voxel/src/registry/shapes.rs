//! The boxes that each type of block is made of.

use jostle::glam::Vec3;
use jostle::limits;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Block, Facing, RenderType, Voxel};

/// A box in block units: the cell spans 0 to 1, and the box may stick out of it. It converts from and to
/// `[min x, min y, min z, max x, max y, max z]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 6]", into = "[f32; 6]")]
pub struct BlockBox {
    /// The low corner.
    pub min: Vec3,
    /// The high corner.
    pub max: Vec3,
}

impl From<[f32; 6]> for BlockBox {
    fn from(corners: [f32; 6]) -> Self {
        Self { min: Vec3::from_slice(&corners[..3]), max: Vec3::from_slice(&corners[3..]) }
    }
}

impl From<BlockBox> for [f32; 6] {
    fn from(BlockBox { min, max }: BlockBox) -> Self {
        [min.x, min.y, min.z, max.x, max.y, max.z]
    }
}

impl BlockBox {
    pub(crate) fn validate(&self) -> jostle::Result<()> {
        let overhang = limits::CELL_OVERHANG as f32;
        let near = self.min.cmpge(Vec3::splat(-overhang)).all() && self.max.cmple(Vec3::splat(1.0 + overhang)).all();
        let rule = "larger than nothing on each axis and within 32 cells of its own";
        require(near && self.min.cmplt(self.max).all(), "a box", rule, &<[f32; 6]>::from(*self))
    }

    fn sixteenths(corners: [u8; 6]) -> Self {
        corners.map(|sixteenths| f32::from(sixteenths) / 16.0).into()
    }

    /// A box that was drawn facing north, turned about the middle of the cell.
    fn turned(self, facing: Facing) -> Self {
        (0..facing as u8).fold(self, |Self { min, max }, _| Self {
            min: Vec3::new(1.0 - max.z, min.y, min.x),
            max: Vec3::new(1.0 - min.z, max.y, max.x),
        })
    }

    fn upside_down(self) -> Self {
        Self { min: self.min.with_y(1.0 - self.max.y), max: self.max.with_y(1.0 - self.min.y) }
    }
}

const CUBE: [u8; 6] = [0, 0, 0, 16, 16, 16];
const SLAB: [u8; 6] = [0, 0, 0, 16, 8, 16];
const STEP: [u8; 6] = [0, 8, 0, 16, 16, 8];
/// How high a fence or a gate is to a body, in sixteenths.
const BARRIER_HEIGHT: u8 = 24;

impl Block {
    /// The boxes that bodies meet, for a voxel of this block. A fluid's are triggers.
    pub fn collision(&self, voxel: Voxel) -> Vec<BlockBox> {
        if !self.shapes.is_empty() {
            let state = if self.shapes.len() == 1 { 0 } else { usize::from(voxel.state) };
            return self.shapes.get(state).cloned().unwrap_or_default();
        }
        match self.render_type {
            RenderType::Flower | RenderType::Torch | RenderType::Crop | RenderType::Stem => Vec::new(),
            RenderType::Gate if voxel.is_open() => Vec::new(),
            _ => self.boxes_of_type(voxel, BARRIER_HEIGHT),
        }
    }

    /// The boxes that the aim picks and that a game outlines, for a voxel of this block. A fluid has none.
    pub fn outline(&self, voxel: Voxel) -> Vec<BlockBox> {
        match (self.is_fluid, self.shapes.is_empty()) {
            (true, _) => Vec::new(),
            (false, true) => self.boxes_of_type(voxel, 16),
            (false, false) => self.collision(voxel),
        }
    }

    fn boxes_of_type(&self, voxel: Voxel, barrier_height: u8) -> Vec<BlockBox> {
        let turned = |corners| BlockBox::sixteenths(corners).turned(voxel.facing());
        let flipped = |part: BlockBox| if voxel.is_upper() { part.upside_down() } else { part };
        let single = |corners| vec![BlockBox::sixteenths(corners)];
        match self.render_type {
            _ if self.is_air() => Vec::new(),
            RenderType::Normal => single(CUBE),
            RenderType::Flower => single([4, 0, 4, 12, 12, 12]),
            RenderType::Torch => single([6, 0, 6, 10, 11, 10]),
            RenderType::Crop => single([1, 0, 1, 15, 12, 15]),
            RenderType::Stem => single([6, 0, 6, 10, 12, 10]),
            RenderType::Cactus => single([1, 0, 1, 15, 16, 15]),
            RenderType::Bed => single([0, 0, 0, 16, 9, 16]),
            RenderType::Fluid => {
                let level = self.max_level.saturating_sub(voxel.spread()).max(1);
                let height = f32::from(level) / f32::from(self.max_level.max(1));
                vec![BlockBox { min: Vec3::ZERO, max: Vec3::ONE.with_y(height) }]
            }
            RenderType::Door if voxel.is_open() => vec![turned([0, 0, 0, 3, 16, 16])],
            RenderType::Door => vec![turned([0, 0, 13, 16, 16, 16])],
            RenderType::Slab => vec![flipped(turned(SLAB))],
            RenderType::Stairs => vec![flipped(turned(SLAB)), flipped(turned(STEP))],
            RenderType::Gate => vec![turned([0, 0, 6, 16, barrier_height, 10])],
            RenderType::Fence => post_with_arms(voxel, 2, barrier_height),
            RenderType::Pane => post_with_arms(voxel, 1, 16),
        }
    }
}

/// A straight run is one box, so that it has no seam inside the cell.
fn post_with_arms(voxel: Voxel, half_width: u8, height: u8) -> Vec<BlockBox> {
    let (low, high) = (8 - half_width, 8 + half_width);
    let [north, east, south, west] = Facing::ALL.map(|side| voxel.joins(side));
    let span = |before, after| (if before { 0 } else { low }, if after { 16 } else { high });
    let ((min_x, max_x), (min_z, max_z)) = (span(west, east), span(north, south));
    let along_x = BlockBox::sixteenths([min_x, 0, low, max_x, height, high]);
    let along_z = BlockBox::sixteenths([low, 0, min_z, high, height, max_z]);
    match (west || east, north || south) {
        (true, true) => vec![along_x, along_z],
        (true, false) => vec![along_x],
        (false, _) => vec![along_z],
    }
}
