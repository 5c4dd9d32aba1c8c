//! Blocks placed off the grid, as fixed bodies.

use jostle::glam::Vec3;
use jostle::{Body, BodyId, Collider, Dim3, Filter, Hears, Shape};
use jostle_voxel::{BlockBox, Refusal, Voxel};

use crate::{Aimed, Game, Ghost, Pose, Result, What, layer};

/// How deep a body may be in a new block: one that stands flush against it is not in the way.
const ALLOWED_DEPTH: f32 = 0.01;

/// A block off the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeBlock {
    /// The pose of the middle of its cell.
    pub pose: Pose,
    /// What it is.
    pub voxel: Voxel,
    pub(super) body: BodyId,
}

fn offset(part: BlockBox) -> Vec3 {
    part.min.midpoint(part.max) - 0.5
}

impl Game {
    /// Whether blocks are placed off the grid.
    pub fn free_placing(&self) -> bool {
        self.building.free_placing
    }

    /// The blocks off the grid.
    pub fn free_blocks(&self) -> &[FreeBlock] {
        &self.building.free_blocks
    }

    pub(crate) fn switch_free_placing(&mut self) {
        self.building.free_placing = !self.building.free_placing;
        self.say(if self.building.free_placing { "Placing freely" } else { "Placing on the grid" });
    }

    /// It faces as the player does, and rests against the aimed point.
    pub(super) fn free_ghost(&self, aimed: Aimed, voxel: Voxel) -> Result<Ghost> {
        let rotation = self.player.rotation();
        let depth = (rotation.inverse() * aimed.normal).abs().element_sum() / 2.0;
        let pose = Pose::at(aimed.point + aimed.normal * depth).rotated(rotation);
        let block = self.land.block(voxel);
        let mut allowed = !block.is_fluid;
        for part in block.collision(voxel) {
            let core = Shape::cuboid(part.max - part.min - 2.0 * ALLOWED_DEPTH);
            let at = Pose::at(pose.position + rotation * offset(part)).rotated(rotation);
            allowed &= self.world.overlap(&core, at, Filter::default().mask(layer::WALKERS))?.is_empty();
        }
        Ok(Ghost { voxel, pose, allowed })
    }

    pub(super) fn place_free(&mut self, ghost: Ghost) -> Result<()> {
        let Ghost { voxel, pose, allowed } = ghost;
        if self.land.block(voxel).is_fluid {
            self.refuse(pose.position, "Water stays on the grid");
        } else if !allowed {
            self.refuse(pose.position, Refusal::Overlap);
        } else {
            self.add_free_block(pose, voxel)?;
            self.tally.blocks_placed += 1;
            self.announce(pose.position, What::Placed(voxel));
        }
        Ok(())
    }

    pub(crate) fn add_free_block(&mut self, pose: Pose, voxel: Voxel) -> Result<()> {
        let block = self.land.block(voxel);
        let collider = |make: fn(Shape<Dim3>) -> Collider<Dim3>, layer, part: BlockBox| {
            let placed = make(Shape::cuboid(part.max - part.min)).at(offset(part)).user_data(voxel.id.into());
            placed.layer(layer).mask(layer::NOTHING).hears(Hears::Nothing)
        };
        let solid = block.collision(voxel).into_iter().map(|part| collider(Collider::solid, layer::FREE_BLOCK, part));
        let aim = block.outline(voxel).into_iter().map(|part| collider(Collider::trigger, layer::FREE_OUTLINE, part));
        let body = solid.chain(aim).fold(Body::fixed().at(pose.position).rotated(pose.rotation), Body::with);
        let body = self.world.insert(body)?;
        self.building.free_blocks.push(FreeBlock { pose, voxel, body });
        Ok(())
    }

    pub(super) fn dig_free(&mut self, index: usize) -> Result<()> {
        let block = self.building.free_blocks.remove(index);
        self.world.remove(block.body)?;
        self.tally.blocks_dug += 1;
        self.announce(block.pose.position, What::Dug(block.voxel));
        Ok(())
    }
}
