//! Water, whose corners slope from one level to the next.

use jostle::glam::{IVec3, ivec3};

use super::models::Quad;
use super::surroundings::{DEPTH_BELOW, Surroundings};
use crate::draw::cube::Face;
use crate::draw::frame::{BlockVertex, Material};

/// How high a source stands in its cell.
const BRIM: f32 = 0.88;

/// Adds the visible faces of the fluid in `cell`. `quads` are those of its model, a box.
pub fn mesh(around: &Surroundings, cell: IVec3, quads: &[Quad], vertices: &mut Vec<BlockVertex>) {
    for &Quad { face, vertices: corners, .. } in quads {
        let neighbor = around.at(cell + face.outward());
        // A block above leaves a gap over the water.
        if neighbor.model.fluid_level.is_some() || (neighbor.model.is_opaque && face != Face::TOP) {
            continue;
        }
        let own = around.at(cell).light;
        let light = [0, 1].map(|source| own[source].max(neighbor.light[source]));
        let quad = corners.map(|vertex| {
            let [x, y, z] = vertex.position;
            let corner = cell + ivec3(x as i32, 0, z as i32);
            let height = if y > 0.0 { height_at(around, corner) } else { 0.0 };
            BlockVertex {
                position: (around.origin + corner).as_vec3().with_y((around.origin.y + cell.y) as f32 + height).into(),
                material: if height > 0.0 && height < 1.0 { Material::WaterTop } else { Material::Water } as u8,
                depth: (depth_at(around, corner) * 127.0) as i8,
                light,
                ..vertex
            }
        });
        vertices.extend(quad);
        if face == Face::TOP {
            // Divers see the surface from below.
            vertices.extend(quad.into_iter().rev());
        }
    }
}

/// The four cells that share an upright edge.
fn columns(corner: IVec3) -> [IVec3; 4] {
    [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| corner - ivec3(x, 0, z))
}

/// It depends only on the cells round the corner, so neighbours agree on it and leave no crack.
fn height_at(around: &Surroundings, corner: IVec3) -> f32 {
    let (mut sum, mut count) = (0.0, 0.0);
    for cell in columns(corner) {
        let Some(level) = around.at(cell).model.fluid_level else { continue };
        if around.at(cell + IVec3::Y).model.fluid_level.is_some() {
            return 1.0;
        }
        sum += level;
        count += 1.0;
    }
    BRIM * sum / count
}

/// From 0 at the shore to 1 in deep water.
fn depth_at(around: &Surroundings, corner: IVec3) -> f32 {
    let is_wet = |cell| around.at(cell).model.fluid_level.is_some();
    let wet_below = |top: IVec3| (0..DEPTH_BELOW).take_while(|&down| is_wet(top - IVec3::Y * down)).count();
    columns(corner).map(wet_below).iter().sum::<usize>() as f32 / (4 * DEPTH_BELOW) as f32
}
