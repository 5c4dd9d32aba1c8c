//! A guest's copies of the host's mobs. They have no will of their own, and are only in the way of new blocks.

use std::f32::consts::TAU;

use jostle::Body;
use jostle::glam::{IVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{FLASH, steer};
use crate::error::require;
use crate::land::SIDES;
use crate::state::{DT, Mob, MobKind};
use crate::{Game, Pose, Result, layer};

/// Positions are sent in whole numbers, this many to a metre.
const FINENESS: f32 = 64.0;

/// What a guest is told of a mob, in about 13 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MobView {
    pub id: u32,
    kind: MobKind,
    health: u8,
    position: IVec3,
    /// One of [`SIDES`].
    up: u8,
    /// In 256ths of a turn about `up`.
    heading: u8,
}

impl MobView {
    pub fn of(mob: &Mob) -> Self {
        let ahead = Quat::from_rotation_arc(Vec3::Y, mob.up).inverse() * mob.rotation * Vec3::NEG_Z;
        Self {
            id: mob.id,
            kind: mob.kind,
            health: mob.health as u8,
            position: (mob.position * FINENESS).round().as_ivec3(),
            up: SIDES.iter().position(|side| side.as_vec3() == mob.up).unwrap_or_default() as u8,
            heading: ((-ahead.x).atan2(-ahead.z) / TAU * 256.0).round() as i32 as u8,
        }
    }

    /// Small numbers take fewer bytes, so positions are sent as seen from a cell near the guest.
    pub fn shifted(self, cells: IVec3) -> Self {
        Self { position: self.position.wrapping_add(cells.wrapping_mul(IVec3::splat(FINENESS as i32))), ..self }
    }
}

impl Game {
    /// Adds or updates the copy of a mob, and returns the pose that it should move to.
    pub(crate) fn copy_mob(&mut self, view: MobView) -> Result<Pose> {
        require(usize::from(view.up) < SIDES.len(), "a mob's way up", "one of six", view.up)?;
        let (position, up) = (view.position.as_vec3() / FINENESS, SIDES[usize::from(view.up)].as_vec3());
        let heading = Quat::from_rotation_y(f32::from(view.heading) / 256.0 * TAU);
        let pose = Pose::at(position).rotated(Quat::from_rotation_arc(Vec3::Y, up) * heading);
        let health = u32::from(view.health);
        match self.mobs.all.binary_search_by_key(&view.id, |mob| mob.id) {
            Ok(index) => {
                let mob = &mut self.mobs.all[index];
                (mob.hurt, mob.health, mob.up) = (if health < mob.health { FLASH } else { mob.hurt }, health, up);
            }
            Err(index) => {
                let hull = view.kind.body(up).colliders.into_iter().map(|part| part.mask(layer::NOTHING));
                let mob = self.make_mob(view.id, view.kind, pose, up, hull.fold(Body::fixed(), Body::with))?;
                self.mobs.all.insert(index, Mob { health, ..mob });
            }
        }
        Ok(pose)
    }

    /// Puts each copy where `next_pose` says.
    pub(crate) fn move_copied_mobs(&mut self, mut next_pose: impl FnMut(&Mob) -> Pose) -> Result<()> {
        for mob in &mut self.mobs.all {
            let Pose { position, rotation } = next_pose(mob);
            mob.arrive(position, (position - mob.position) / DT);
            mob.rotation = rotation;
            self.world.set_position(mob.body, position)?;
            self.world.set_rotation(mob.body, steer::body_rotation(mob.kind, rotation, mob.up))?;
        }
        Ok(())
    }

    /// Removes copies with nothing to see or hear. `ids` are in order.
    pub(crate) fn forget_mobs(&mut self, ids: &[u32]) -> Result<()> {
        let mut forgotten = self.mobs.all.extract_if(.., |mob| ids.binary_search(&mob.id).is_ok());
        Ok(forgotten.try_for_each(|mob| self.world.remove(mob.body))?)
    }
}
