//! Picking the block under the crosshair.

use jostle::glam::{IVec3, Vec3};
use jostle::{Dim3, Filter, Target, World3};

use crate::grid::stored::Traits;
use crate::{OUTLINE_LAYER, Result, Voxel, Voxels};

/// The block that a ray picked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// Its cell.
    pub cell: IVec3,
    /// What the cell holds.
    pub voxel: Voxel,
    /// The face that was hit, as an axis step. Zero if the ray starts inside the block.
    pub face: IVec3,
    /// Where the ray met it.
    pub point: Vec3,
    /// How far away that is, in world units.
    pub distance: f32,
}

impl Aim {
    /// The cell in front of the face: where a placed block goes.
    pub fn front(&self) -> IVec3 {
        self.cell + self.face
    }
}

impl Voxels {
    /// The first block along a ray, by its [outline](crate::Block::outline): it picks flowers, and passes over fences
    /// and through fluids, bodies and other terrains.
    pub fn aim(
        self,
        world: &World3,
        from: impl Into<Vec3>,
        direction: impl Into<Vec3>,
        reach: f32,
    ) -> Result<Option<Aim>> {
        let (from, direction) = (from.into(), direction.into());
        let table = self.table(world)?;
        let traits_of = |target: &Target<Dim3>| match *target {
            Target::Cell { terrain, kind, .. } if terrain == self.terrain() => {
                Traits::of(table.terrain.kind(kind).ok()?)
            }
            _ => None,
        };
        // A fence is solid above its outline, so no one mask tells what to pick from what to pass.
        let is_own_outline = |target: &Target<Dim3>| traits_of(target).is_some_and(|traits| !traits.has_outline);
        let is_block = |target: &Target<Dim3>| traits_of(target).is_some();
        let plain = world.ray(from, direction, Filter::default().max_distance(reach).predicate(&is_own_outline))?;
        let nearer = Filter::default().max_distance(plain.map_or(reach, |hit| hit.distance));
        let outlined = world.ray(from, direction, nearer.mask(OUTLINE_LAYER).predicate(&is_block))?;
        Ok(outlined.or(plain).and_then(|hit| match hit.target {
            Target::Cell { cell, user_data, .. } => {
                let voxel = Voxel::from_user_data(user_data);
                Some(Aim { cell, voxel, face: hit.face, point: hit.point, distance: hit.distance })
            }
            _ => None,
        }))
    }
}
