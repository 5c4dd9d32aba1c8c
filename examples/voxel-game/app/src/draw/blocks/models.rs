//! The textured quads of every block in every state, worked out once.

use jostle::glam::{Affine3A, Vec3};
use jostle_voxel::{Block, Facing, Registry, RenderType, Voxel};

use super::shapes::{Patch, patches};
use crate::draw::art;
use crate::draw::cube::Face;
use crate::draw::frame::{BlockVertex, Color, Material, TILE_SPAN, byte};

/// The most states that a block type has.
const STATES: u16 = 16;

/// Where a quad lies in its cell, which decides what hides it and what lights it.
#[derive(Clone, Copy, PartialEq)]
pub enum Lies {
    Inside,
    OnFace,
    OverWholeFace,
}

pub struct Quad {
    /// In block units and unlit.
    pub vertices: [BlockVertex; 4],
    pub face: Face,
    pub lies: Lies,
}

#[derive(Default)]
pub struct BlockModel {
    pub quads: Vec<Quad>,
    /// Whether it hides the faces that touch it.
    pub is_opaque: bool,
    /// Whether it is blended with what is behind it.
    pub is_clear: bool,
    /// For a fluid, how full the cell is, from 0 to 1.
    pub fluid_level: Option<f32>,
    /// Its colour as dust.
    pub color: Color,
    grows_arms: bool,
}

impl BlockModel {
    fn new(block: &Block, voxel: Voxel) -> Self {
        if voxel.is_air() {
            return Self::default();
        }
        let is_clear = block.is_glass || block.is_fluid || block.render_type == RenderType::Pane;
        let fullness = || f32::from(block.max_level.saturating_sub(voxel.spread()).max(1)) / f32::from(block.max_level);
        Self {
            quads: patches(block, voxel).iter().map(|patch| quad(block, patch)).collect(),
            is_opaque: block.opacity == 15 && block.render_type == RenderType::Normal,
            is_clear,
            fluid_level: block.is_fluid.then(fullness),
            color: art::color(block),
            grows_arms: matches!(block.render_type, RenderType::Fence | RenderType::Pane),
        }
    }

    /// Draws it outside a chunk, with `placement` saying where its middle goes.
    pub fn draw(&self, placement: Affine3A, light: [u8; 2], alpha: f32, vertices: &mut Vec<BlockVertex>) {
        vertices.extend(self.quads.iter().flat_map(|quad| quad.vertices).map(|vertex| {
            let normal = placement.transform_vector3(Vec3::from(vertex.normal.map(f32::from))).normalize_or_zero();
            let position = placement.transform_point3(Vec3::from(vertex.position) - 0.5).into();
            let material =
                if vertex.material == Material::Luminous as u8 { Material::Luminous } else { Material::Plain };
            BlockVertex {
                position,
                normal: packed(normal),
                light,
                alpha: byte(alpha),
                material: material as u8,
                ..vertex
            }
        }));
    }
}

fn packed(normal: Vec3) -> [i8; 3] {
    (normal * 127.0).to_array().map(|along| along as i8)
}

fn quad(block: &Block, patch: &Patch) -> Quad {
    let &Patch { corners, face, textured_as, is_sheet } = patch;
    let vertices = std::array::from_fn(|index| BlockVertex {
        position: corners[index].into(),
        uv: (face.uv(textured_as[index]) * f32::from(TILE_SPAN)).round().to_array().map(|along| along as u8),
        layer: art::layer(block, face),
        material: match block.luminance {
            1.. => Material::Luminous,
            _ if is_sheet && corners[index].y > 0.0 => Material::Swaying,
            _ => Material::Plain,
        } as u8,
        // Plants are lit as the ground that they grow from, whichever way a sheet faces.
        normal: packed(if is_sheet { Vec3::Y } else { face.normal() }),
        depth: 0,
        light: [0; 2],
        openness: 255,
        alpha: 255,
    });
    let lies = if corners == face.corners() {
        Lies::OverWholeFace
    } else if !is_sheet && (corners[0] - 0.5).dot(face.normal()) == 0.5 {
        Lies::OnFace
    } else {
        Lies::Inside
    };
    Quad { vertices, face, lies }
}

/// By id and state: no two of the game's blocks share an id.
pub struct BlockModels(Vec<BlockModel>);

impl BlockModels {
    /// For every block of a registry.
    pub fn new(registry: &Registry) -> Self {
        let last_id = registry.blocks().iter().filter_map(|block| block.id).max().unwrap_or(0);
        let voxels = (0..=last_id).flat_map(|id| (0..STATES).map(move |state| Voxel::new(id).with_state(state)));
        let model = |voxel| registry.block(voxel).map(|block| BlockModel::new(block, voxel)).unwrap_or_default();
        Self(voxels.map(model).collect())
    }

    /// A block as it is held. A fence or a pane has two arms then, since a bare post is hard to recognise.
    pub(crate) fn item(&self, voxel: Voxel) -> &BlockModel {
        let joined = self.of(voxel.with_state(1 << Facing::East as u16 | 1 << Facing::West as u16));
        if joined.grows_arms { joined } else { self.of(voxel) }
    }

    pub(crate) fn of(&self, voxel: Voxel) -> &BlockModel {
        &self.0[usize::from(voxel.id) * usize::from(STATES) + usize::from(voxel.state % STATES)]
    }
}
