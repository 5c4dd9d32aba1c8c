//! The visible faces of a chunk, with smooth light and shaded corners.

use jostle::glam::{IVec3, Vec3};

use super::fluid;
use super::models::{Lies, Quad};
use super::surroundings::Surroundings;
use crate::draw::cube::Face;
use crate::draw::frame::BlockVertex;

/// How much light reaches a corner, by how many of the four cells before it are open.
const OPENNESS: [u8; 5] = [0, 105, 145, 190, 255];

/// A chunk as quads.
#[derive(Default)]
pub struct Mesh {
    /// Drawn first, and casts shadows.
    pub opaque: Vec<BlockVertex>,
    /// Water and glass.
    pub clear: Vec<BlockVertex>,
}

impl Mesh {
    pub(super) fn clear(&mut self) {
        self.opaque.clear();
        self.clear.clear();
    }

    pub(super) fn add_chunk(&mut self, around: &Surroundings) {
        for cell in around.exposed() {
            let model = around.at(cell).model;
            let vertices = if model.is_clear { &mut self.clear } else { &mut self.opaque };
            if model.fluid_level.is_some() {
                fluid::mesh(around, cell, &model.quads, vertices);
                continue;
            }
            for quad in &model.quads {
                if quad.lies == Lies::Inside || !around.at(cell + quad.face.outward()).model.is_opaque {
                    vertices.extend(lit(around, cell, quad));
                }
            }
        }
    }
}

fn lit(around: &Surroundings, cell: IVec3, quad: &Quad) -> [BlockVertex; 4] {
    let (offset, before) = ((around.origin + cell).as_vec3(), cell + quad.face.outward());
    let (own, outer) = (around.at(cell).light, around.at(before).light);
    let light = [own[0].max(outer[0]), own[1].max(outer[1])];
    let mut vertices = quad.vertices.map(|vertex| BlockVertex {
        position: (Vec3::from(vertex.position) + offset).into(),
        light,
        ..vertex
    });
    if quad.lies == Lies::OverWholeFace {
        let [right, up] = quad.face.axes();
        for (vertex, [x, y]) in vertices.iter_mut().zip(Face::CORNER_SIGNS) {
            light_corner(around, before, [right * x, up * y], vertex);
        }
        // Split along the brighter diagonal, or one dark corner smears across the face.
        let [a, b, c, d] = vertices.map(|vertex| u16::from(vertex.openness));
        if a + c < b + d {
            vertices.rotate_left(1);
        }
    }
    vertices
}

/// Averages the open cells that touch a corner from the front.
fn light_corner(around: &Surroundings, before: IVec3, [across, along]: [IVec3; 2], vertex: &mut BlockVertex) {
    let cells = [before, before + across, before + along, before + across + along].map(|cell| around.at(cell));
    // Light does not squeeze between two blocks that meet at an edge.
    let reachable = if cells[1].model.is_opaque && cells[2].model.is_opaque { 1 } else { 4 };
    let (mut sum, mut open) = ([0; 2], 0);
    for cell in cells[..reachable].iter().filter(|cell| !cell.model.is_opaque) {
        sum = [sum[0] + usize::from(cell.light[0]), sum[1] + usize::from(cell.light[1])];
        open += 1;
    }
    vertex.light = sum.map(|sum| (sum / open) as u8);
    vertex.openness = OPENNESS[open];
}
