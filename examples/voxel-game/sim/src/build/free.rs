//! Blocks placed off the grid, as fixed bodies.

use jostle::glam::Vec3;
use jostle::{Body, Collider, Dim3, Filter, Hears, Shape};
use jostle_voxel::{BlockBox, Refusal, RenderType, Voxel};

use crate::error::require;
use crate::player::require_in_world;
use crate::state::{FreeBlock, FreeEdit, FreeId, Ghost, ME, News, What};
use crate::{Game, Pose, Result, layer};

/// How deep a body may be in a new block: one that stands flush against it is not in the way.
const ALLOWED_DEPTH: f32 = 0.01;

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
        self.building.free_placing ^= true;
        self.tell(ME, if self.building.free_placing { "Placing freely" } else { "Placing on the grid" });
    }

    /// The grid's shapes have y up, so on the planet's other faces they would lie on their sides.
    pub(super) fn places_off_grid(&self, voxel: Voxel) -> bool {
        let is_shaped = !matches!(self.land.block(voxel).render_type, RenderType::Normal | RenderType::Fluid);
        self.building.free_placing || is_shaped && self.player().state.up != Vec3::Y
    }

    pub(super) fn has_room_off_grid(&self, voxel: Voxel, pose: Pose) -> Result<bool> {
        let block = self.land.block(voxel);
        let mut has_room = !block.is_fluid;
        for (voxel, Pose { position, rotation }) in self.pieces(voxel, pose) {
            has_room &= require_in_world(position).is_ok();
            for part in block.collision(voxel) {
                let core = Shape::cuboid(part.max - part.min - 2.0 * ALLOWED_DEPTH);
                let at = Pose::at(position + rotation * offset(part)).rotated(rotation);
                has_room &= self.world.overlap(&core, at, Filter::default().mask(layer::WALKERS))?.is_empty();
            }
        }
        Ok(has_room)
    }

    pub(super) fn place_free(&mut self, Ghost { voxel, pose, allowed }: Ghost) -> Result<()> {
        if self.land.block(voxel).is_fluid {
            self.refuse(pose.position, "Water stays on the grid");
        } else if !allowed {
            self.refuse(pose.position, Refusal::Overlap);
        } else {
            let id = self.next_free_id();
            self.request_free(FreeEdit::Place(id, voxel, pose))?;
        }
        Ok(())
    }

    pub(crate) fn next_free_id(&mut self) -> FreeId {
        self.building.free_numbers += 2;
        FreeId { placer: self.player().id, number: self.building.free_numbers }
    }

    /// The block with an id and, if it is half of a door, the other half.
    pub(super) fn free_pieces(&self, id: FreeId) -> Vec<FreeBlock> {
        let Some(&block) = self.free_blocks().iter().find(|block| block.id == id) else { return Vec::new() };
        let beyond =
            block.pose.position + block.pose.rotation * if block.voxel.is_upper() { -Vec3::Y } else { Vec3::Y };
        let is_other_half = |other: &&FreeBlock| {
            let is_opposite = other.voxel.same_block(block.voxel) && other.voxel.is_upper() != block.voxel.is_upper();
            self.is_tall(block.voxel) && is_opposite && other.pose.position.distance(beyond) < 0.05
        };
        [block].into_iter().chain(self.free_blocks().iter().find(is_other_half).copied()).collect()
    }

    /// Makes a player's edit, with no checks.
    pub(super) fn edit_free(&mut self, who: usize, edit: FreeEdit) -> Result<()> {
        let (id, rewrite): (_, fn(Voxel) -> Option<Voxel>) = match edit {
            FreeEdit::Place(id, voxel, pose) => {
                for (id, (voxel, pose)) in id.pair().into_iter().zip(self.pieces(voxel, pose)) {
                    self.set_free_block(id, Some((pose, voxel)))?;
                }
                self.players[who].tally.blocks_placed += 1;
                self.announce_deed(who, pose.position, What::Placed(voxel));
                return Ok(());
            }
            FreeEdit::Dig(id) => (id, |_| None),
            FreeEdit::Open(id) => (id, |voxel| Some(voxel.opened())),
            FreeEdit::Close(id) => (id, |voxel| Some(voxel.closed())),
        };
        let pieces = self.free_pieces(id);
        for piece in &pieces {
            self.set_free_block(piece.id, rewrite(piece.voxel).map(|voxel| (piece.pose, voxel)))?;
        }
        let Some(&FreeBlock { pose, voxel, .. }) = pieces.first() else { return Ok(()) };
        self.players[who].tally.blocks_dug += u32::from(rewrite(voxel).is_none());
        let what =
            rewrite(voxel).map_or(What::Dug(voxel), |now| if now.is_open() { What::Opened } else { What::Closed });
        self.announce_deed(who, pose.position, what);
        Ok(())
    }

    /// Adds, replaces or removes the block with an id.
    pub(crate) fn set_free_block(&mut self, id: FreeId, block: Option<(Pose, Voxel)>) -> Result<()> {
        self.spread(News::FreeBlock(id, block), None);
        if let Some(index) = self.free_blocks().iter().position(|block| block.id == id) {
            let FreeBlock { pose, voxel, body, .. } = self.free_blocks()[index];
            if block == Some((pose, voxel)) {
                return Ok(());
            }
            self.building.free_blocks.remove(index);
            self.world.remove(body)?;
            self.land.remove_lamp(pose.position.floor().as_ivec3(), self.land.block(voxel).luminance);
        }
        block.map_or(Ok(()), |(pose, voxel)| self.add_free_block(id, pose, voxel))
    }

    pub(crate) fn add_free_block(&mut self, id: FreeId, pose: Pose, voxel: Voxel) -> Result<()> {
        require_in_world(pose.position)?;
        require(pose.rotation.is_normalized(), "a free block's rotation", "of unit length", pose.rotation)?;
        let block = self.land.registry.block(voxel)?;
        let collider = |make: fn(Shape<Dim3>) -> Collider<Dim3>, layer, part: BlockBox| {
            let placed = make(Shape::cuboid(part.max - part.min)).at(offset(part)).user_data(voxel.id.into());
            placed.layer(layer).mask(layer::NOTHING).hears(Hears::Nothing)
        };
        let solid = block.collision(voxel).into_iter().map(|part| collider(Collider::solid, layer::FREE_BLOCK, part));
        let aim = block.outline(voxel).into_iter().map(|part| collider(Collider::trigger, layer::FREE_OUTLINE, part));
        let body = solid.chain(aim).fold(Body::fixed().at(pose.position).rotated(pose.rotation), Body::with);
        let body = self.world.insert(body)?;
        self.land.add_lamp(pose.position.floor().as_ivec3(), block.luminance);
        self.building.free_blocks.push(FreeBlock { pose, voxel, id, body });
        Ok(())
    }
}
