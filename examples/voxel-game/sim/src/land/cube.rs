//! The shape of the planet: six faces of landscape, each over a pyramid that meets the others at the centre.

use jostle::glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use jostle_voxel::Voxel;

use super::landscape::{BOTTOM, GROUND};
use super::{CHUNK, Land, SIDES, within};

/// From the centre to the level ground of a face.
const HALF_WIDTH: i32 = GROUND - BOTTOM;
/// How many chunks are loaded on each side of the centre.
const CHUNKS: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cube {
    /// The chunk whose low corner is the centre.
    middle: IVec3,
}

impl Cube {
    /// The planet whose top face is the ground round a point.
    pub fn under(point: Vec3) -> Self {
        Self { middle: (point / CHUNK as f32).round().as_ivec3().with_y(BOTTOM / CHUNK) }
    }

    pub fn centre(self) -> Vec3 {
        (self.middle * CHUNK).as_vec3()
    }

    /// Whether a point is on or over the top face, where the planet and the flat ground are alike.
    pub fn is_under(self, point: Vec3) -> bool {
        let is_within_edges = (point - self.centre()).xz().abs().max_element() < HALF_WIDTH as f32;
        is_within_edges && self.face(point.floor().as_ivec3()) == IVec3::Y
    }

    /// The first and last of its chunks.
    pub fn chunks(self) -> (IVec3, IVec3) {
        (self.middle - CHUNKS, self.middle + CHUNKS - 1)
    }

    /// The outward axis of the face that a cell is under or over.
    #[inline]
    pub fn face(self, cell: IVec3) -> IVec3 {
        let outward = (cell - self.middle * CHUNK) * 2 + 1;
        let IVec3 { x, y, z } = outward.abs();
        let axis = if y >= x.max(z) {
            IVec3::Y
        } else if x >= z {
            IVec3::X
        } else {
            IVec3::Z
        };
        axis * outward.signum()
    }

    /// Where a cell of a face's own y-up landscape, counted from the centre, is in the world.
    fn place(self, face: IVec3, local: IVec3) -> IVec3 {
        let height = if face.element_sum() > 0 { local.y } else { -1 - local.y };
        let turned = match face.abs().to_array() {
            [1, _, _] => IVec3::new(height, local.x, local.z),
            [_, 1, _] => local.with_y(height),
            _ => IVec3::new(local.x, local.z, height),
        };
        self.middle * CHUNK + turned
    }
}

impl Land {
    /// Gives every cell of the planet that is not air.
    pub(super) fn paint_cube(&self, cube: Cube, put: &mut dyn FnMut(IVec3, Voxel)) {
        for (number, face) in (1..).zip(SIDES) {
            // The top keeps the ground that was there, and the other faces take theirs from far away.
            let middle = cube.middle.xz() + if face == IVec3::Y { IVec2::ZERO } else { IVec2::new(14, 9) * number };
            let landscape = self.landscape.bordered(middle * CHUNK, HALF_WIDTH);
            let centre = IVec3::new(middle.x * CHUNK, BOTTOM, middle.y * CHUNK);
            for column in within(IVec3::new(-2, -2, 0), IVec3::new(1, 1, 0)) {
                landscape.paint(middle + column.xy(), &mut |cell, voxel| {
                    let cell = cube.place(face, cell - centre);
                    if cube.face(cell) == face {
                        put(cell, if face == IVec3::Y { voxel } else { self.on_its_side(voxel) });
                    }
                });
            }
        }
    }

    /// Plants and water are shaped for y up, so the other faces go without.
    fn on_its_side(&self, voxel: Voxel) -> Voxel {
        match voxel {
            _ if voxel == self.palette.grass => self.palette.turf,
            _ if self.block(voxel).render_type == jostle_voxel::RenderType::Normal => voxel,
            _ => Voxel::AIR,
        }
    }
}
