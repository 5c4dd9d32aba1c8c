//! The shape that each of the fourteen block types is drawn with.

use jostle::glam::{Quat, Vec3, vec3};
use jostle_voxel::{Block, BlockBox, Facing, RenderType, Voxel};

use crate::draw::cube::Face;

/// A quad in block units, which takes the texture of `face`.
pub struct Patch {
    pub corners: [Vec3; 4],
    pub face: Face,
    /// For each corner, the point of the unit cube whose texture it takes.
    pub textured_as: [Vec3; 4],
    pub is_sheet: bool,
}

pub fn patches(block: &Block, voxel: Voxel) -> Vec<Patch> {
    let boxes = |boxes: Vec<BlockBox>| boxes.into_iter().flat_map(faces_of).collect();
    match block.render_type {
        RenderType::Flower | RenderType::Stem => sheets(&[[0.15, 0.15, 0.85, 0.85], [0.15, 0.85, 0.85, 0.15]]),
        RenderType::Crop => sheets(&[0.25, 0.75].map(|at| [[0.0, at, 1.0, at], [at, 0.0, at, 1.0]]).concat()),
        RenderType::Torch => boxes(vec![sixteenths([7, 0, 7, 9, 10, 9], Facing::North)]),
        RenderType::Fluid => boxes(vec![sixteenths([0, 0, 0, 16, 14, 16], Facing::North)]),
        RenderType::Fence => boxes(fence(voxel)),
        RenderType::Gate => boxes(gate(voxel)),
        RenderType::Bed => bed(voxel),
        // The rest look exactly as they collide.
        _ => boxes(block.outline(voxel)),
    }
}

/// A point of a block that was drawn facing north, turned about the middle of the cell.
fn turned(point: Vec3, quarter_turns: f32) -> Vec3 {
    let turned = Quat::from_rotation_y(-quarter_turns * std::f32::consts::FRAC_PI_2) * (point - 0.5) + 0.5;
    (turned * 16.0).round() / 16.0
}

fn sixteenths(corners: [i8; 6], facing: Facing) -> BlockBox {
    let BlockBox { min, max } = corners.map(|at| f32::from(at) / 16.0).into();
    let [a, b] = [min, max].map(|corner| turned(corner, f32::from(facing as u8)));
    BlockBox { min: a.min(b), max: a.max(b) }
}

fn faces_of(BlockBox { min, max }: BlockBox) -> [Patch; 6] {
    Face::ALL.map(|face| {
        let corners = face.corners().map(|corner| min + corner * (max - min));
        Patch { corners, face, textured_as: corners, is_sheet: false }
    })
}

/// Upright two-sided sheets, each from one x and z to another.
fn sheets(lines: &[[f32; 4]]) -> Vec<Patch> {
    let both_sides = lines.iter().flat_map(|&[a, b, c, d]| [[a, b, c, d], [c, d, a, b]]);
    let sheet = |[x0, z0, x1, z1]: [f32; 4]| Patch {
        corners: [vec3(x0, 0.0, z0), vec3(x1, 0.0, z1), vec3(x1, 1.0, z1), vec3(x0, 1.0, z0)],
        face: Face::FRONT,
        textured_as: Face::FRONT.corners(),
        is_sheet: true,
    };
    both_sides.map(sheet).collect()
}

fn fence(voxel: Voxel) -> Vec<BlockBox> {
    let sides = Facing::ALL.into_iter().filter(|&side| voxel.joins(side));
    let rails = sides.flat_map(|side| [6, 12].map(|y| sixteenths([7, y, 0, 9, y + 3, 6], side)));
    rails.chain([sixteenths([6, 0, 6, 10, 16, 10], Facing::North)]).collect()
}

fn gate(voxel: Voxel) -> Vec<BlockBox> {
    let post = [0, 4, 7, 2, 16, 9];
    let leaf = if voxel.is_open() {
        [[0, 6, 3, 2, 9, 7], [0, 12, 3, 2, 15, 7], [0, 6, 1, 2, 15, 3]]
    } else {
        [[2, 6, 7, 6, 9, 9], [2, 12, 7, 6, 15, 9], [6, 6, 7, 8, 15, 9]]
    };
    let mirrored = |[x0, y0, z0, x1, y1, z1]: [i8; 6]| [16 - x1, y0, z0, 16 - x0, y1, z1];
    let halves = leaf.into_iter().chain([post]).flat_map(|part| [part, mirrored(part)]);
    halves.map(|part| sixteenths(part, voxel.facing())).collect()
}

fn bed(voxel: Voxel) -> Vec<Patch> {
    let legs = Facing::ALL.map(|corner| sixteenths([0, 0, 0, 3, 3, 3], corner));
    let boxes = legs.into_iter().chain([sixteenths([0, 3, 0, 16, 9, 16], Facing::North)]);
    // The texture turns with it, which keeps the pillow at the head.
    let turn = |patch: Patch| match patch.face {
        Face::TOP => {
            Patch { textured_as: patch.corners.map(|at| turned(at, -f32::from(voxel.facing() as u8))), ..patch }
        }
        _ => patch,
    };
    boxes.flat_map(faces_of).map(turn).collect()
}
