//! The block under the crosshair, and where the one in hand would go.

use jostle::Filter;
use jostle::glam::{IVec3, Vec3};
use jostle_voxel::{Edit, Facing, RenderType, Voxel};

use super::middle;
use crate::{Game, Item, Pose, Result, layer};

const REACH: f32 = 6.0;

/// Which block is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picked {
    /// The one in a cell.
    Cell(IVec3),
    /// One of [`Game::free_blocks`].
    Free(usize),
}

/// The block under the crosshair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aimed {
    /// Which it is.
    pub picked: Picked,
    /// What it is.
    pub voxel: Voxel,
    /// The pose of the middle of its cell.
    pub pose: Pose,
    /// Where the aim meets it.
    pub point: Vec3,
    /// The unit normal there; zero from inside it.
    pub normal: Vec3,
}

/// Where the block in hand would go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    /// The block, turned as it would be.
    pub voxel: Voxel,
    /// The pose of the middle of its cell.
    pub pose: Pose,
    /// Whether it can go there.
    pub allowed: bool,
}

impl Ghost {
    pub(super) fn edit(self) -> Edit {
        Edit::Place(self.pose.position.floor().as_ivec3(), self.voxel)
    }
}

impl Game {
    /// The block under the crosshair.
    pub fn aimed(&self) -> Option<Aimed> {
        self.building.aimed
    }

    /// Where the block in hand would go.
    pub fn ghost(&self) -> Option<Ghost> {
        self.building.ghost
    }

    pub(super) fn take_aim(&mut self) -> Result<()> {
        self.building.aimed = self.pick()?;
        self.building.ghost = match (self.building.aimed, self.held()) {
            (Some(aimed), Item::Block(voxel)) if aimed.normal != Vec3::ZERO && self.door_in_reach().is_none() => {
                Some(if self.building.free_placing {
                    self.free_ghost(aimed, voxel)?
                } else {
                    self.grid_ghost(aimed, voxel)
                })
            }
            _ => None,
        };
        Ok(())
    }

    fn pick(&self) -> Result<Option<Aimed>> {
        let (eyes, direction) = (self.player.eyes(), self.player.direction());
        let on_grid = self.land.voxels.aim(&self.world, eyes, direction, REACH)?;
        let nearer = Filter::default().max_distance(on_grid.map_or(REACH, |aim| aim.distance));
        let free = self.world.ray(eyes, direction, nearer.triggers().mask(layer::FREE_OUTLINE))?.and_then(|hit| {
            let index = self.free_blocks().iter().position(|block| Some(block.body) == hit.target.body())?;
            let block = self.free_blocks()[index];
            let normal = if hit.inside { Vec3::ZERO } else { hit.normal };
            Some(Aimed { picked: Picked::Free(index), voxel: block.voxel, pose: block.pose, point: hit.point, normal })
        });
        Ok(free.or(on_grid.map(|aim| Aimed {
            picked: Picked::Cell(aim.cell),
            voxel: aim.voxel,
            pose: Pose::at(middle(aim.cell)),
            point: aim.point,
            normal: aim.face.as_vec3(),
        })))
    }

    fn grid_ghost(&self, aimed: Aimed, voxel: Voxel) -> Ghost {
        let cell = match aimed.picked {
            Picked::Cell(cell) => cell + aimed.normal.as_ivec3(),
            Picked::Free(_) => (aimed.point + aimed.normal * 0.5).floor().as_ivec3(),
        };
        let turned = voxel.turned(Facing::toward(self.player.direction()));
        let voxel = match self.land.block(voxel).render_type {
            RenderType::Slab | RenderType::Stairs if aimed.point.y > middle(cell).y && aimed.normal.y < 0.5 => {
                turned.upper()
            }
            RenderType::Slab | RenderType::Stairs | RenderType::Door | RenderType::Gate | RenderType::Bed => turned,
            _ => voxel,
        };
        let edit = Edit::Place(cell, voxel);
        let allowed = self.land.voxels.check(&self.world, edit).is_ok() && self.is_within_land(edit);
        Ghost { voxel, pose: Pose::at(middle(cell)), allowed }
    }
}
