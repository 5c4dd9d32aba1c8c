//! The block under the crosshair, and where the one in hand would go.

use jostle::Filter;
use jostle::glam::{Mat3, Quat, Vec3};
use jostle_voxel::{Edit, Facing, RenderType, Voxel};

use super::middle;
use crate::state::{Aimed, Ghost, Item, ME, Picked};
use crate::{Game, Perspective, Pose, Result, layer};

pub(super) const REACH: f32 = 6.0;

impl Game {
    /// The block under the crosshair.
    pub fn aimed(&self) -> Option<Aimed> {
        self.building.aimed
    }

    /// Where the block in hand would go.
    pub fn ghost(&self) -> Option<Ghost> {
        self.building.ghost
    }

    /// The pieces that a block is placed as: two for a door, and otherwise one.
    pub fn pieces(&self, voxel: Voxel, pose: Pose) -> impl Iterator<Item = (Voxel, Pose)> + use<> {
        let above = Pose { position: pose.position + pose.rotation * Vec3::Y, ..pose };
        [(voxel, pose)].into_iter().chain(self.is_tall(voxel).then_some((voxel.upper(), above)))
    }

    pub(super) fn take_aim(&mut self) -> Result<()> {
        (self.players[ME].aim, self.building.aimed) = self.under_crosshair()?;
        self.building.ghost = match (self.building.aimed, self.held()) {
            (Some(aimed), Item::Block(voxel)) if aimed.normal != Vec3::ZERO && !self.aims_at_door() => {
                Some(if self.building.free_placing {
                    self.free_ghost(aimed, voxel)?
                } else if self.places_off_grid(voxel) {
                    self.sideways_ghost(aimed, voxel)?
                } else {
                    self.grid_ghost(aimed, voxel)
                })
            }
            _ => None,
        };
        Ok(())
    }

    /// The way from the eyes to what the crosshair covers, and that block if the player can see and reach it.
    fn under_crosshair(&self) -> Result<(Vec3, Option<Aimed>)> {
        let (eyes, direction) = (self.player().eyes(), self.player().direction());
        if self.rig.perspective == Perspective::FirstPerson {
            return Ok((direction, self.pick(eyes, direction, REACH)?));
        }
        let beside = eyes + self.crosshair_offset();
        let covered = self.pick(beside, direction, 2.0 * REACH)?;
        let point = covered.map_or(beside + direction * 2.0 * REACH, |covered| covered.point);
        let aim = (point - eyes).normalize_or(direction);
        let is_covered = |aimed: &Aimed| covered.is_some_and(|covered| covered.picked == aimed.picked);
        Ok((aim, self.pick(eyes, aim, REACH)?.filter(is_covered)))
    }

    pub(super) fn pick(&self, eyes: Vec3, direction: Vec3, reach: f32) -> Result<Option<Aimed>> {
        let on_grid = self.land.voxels.aim(&self.world, eyes, direction, reach)?;
        let nearer = Filter::default().max_distance(on_grid.map_or(reach, |aim| aim.distance));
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
        let cell = aimed.front();
        let turned = voxel.turned(Facing::toward(self.player().direction()));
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

    /// It faces as the player does, and rests against the aimed point.
    fn free_ghost(&self, aimed: Aimed, voxel: Voxel) -> Result<Ghost> {
        let rotation = self.player().rotation();
        let depth = (rotation.inverse() * aimed.normal).abs().element_sum() / 2.0;
        let pose = Pose::at(aimed.point + aimed.normal * depth).rotated(rotation);
        Ok(Ghost { voxel, pose, allowed: self.has_room_off_grid(voxel, pose)? })
    }

    /// A shaped block on a side of the planet: it fills a cell, but stands the way that the player does.
    fn sideways_ghost(&self, aimed: Aimed, voxel: Voxel) -> Result<Ghost> {
        let (up, back) = (self.player().state.up, self.player().rotation() * Vec3::Z);
        let axis = Vec3::AXES[back.abs().max_position()];
        let back = axis * back.dot(axis).signum();
        let centre = middle(aimed.front());
        let pose = Pose::at(centre).rotated(Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)));
        let is_high = (aimed.point - centre).dot(up) > 0.0 && aimed.normal.dot(up) < 0.5;
        let voxel = match self.land.block(voxel).render_type {
            RenderType::Slab | RenderType::Stairs if is_high => voxel.upper(),
            // Nothing joins off the grid, so these have their arms across the player's way.
            RenderType::Fence | RenderType::Pane => {
                voxel.with_state(1 << Facing::East as u16 | 1 << Facing::West as u16)
            }
            _ => voxel,
        };
        let is_vacant = |(_, Pose { position, .. })| {
            self.land.voxel(position.floor().as_ivec3()).is_air()
                && self.free_blocks().iter().all(|block| block.pose.position.distance(position) > 0.5)
        };
        Ok(Ghost {
            voxel,
            pose,
            allowed: self.pieces(voxel, pose).all(is_vacant) && self.has_room_off_grid(voxel, pose)?,
        })
    }
}
