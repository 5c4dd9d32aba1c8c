//! The few walls round a body as planes, for the solver.

use super::{FastPath, Wall};
use crate::base::{Dim, VectorOps, max, min};
use crate::geometry::{Separation, ones};
use crate::mover::slide::MAX_PLANES;
use crate::mover::{Mover, WallContact, WallPlane};

impl<'w, D: Dim> FastPath<'w, D> {
    /// Does the work of [`Mover::wall_planes`]. If it gives up, it may have added some.
    #[inline(always)]
    pub fn add_wall_planes(
        &self,
        mover: &mut Mover<'w, D>,
        margin: f32,
        planes: &mut Vec<WallPlane<D>>,
        own: usize,
    ) -> Option<bool> {
        let (from, touch, most) = (self.from, self.tolerance.touch, planes.len() + MAX_PLANES);
        let range = min(margin, self.bounds.size().largest()) + touch;
        self.find_walls(mover, range + self.tolerance.margin())?;
        let walls = &mover.walls[..];
        let is_near = !(walls.is_empty() && mover.zones.is_empty()) || range < margin || self.has_triggers;
        let plane = |wall: &Wall<D>, found: Separation<D>| WallPlane {
            gap: max(found.gap, 0.0),
            contact: WallContact { depth: 0.0, ..WallContact::touching(self.collider, wall.fixture, found) },
        };
        // Most bodies are near one wall, which nothing can hide. In WebAssembly that is not worth the bytes.
        if let ([wall], []) = (walls, &planes[own..])
            && !cfg!(target_family = "wasm")
            && let Some(found) =
                if self.is_general(wall) { wall.corner_at_start() } else { Some(self.separation(from, wall)) }
        {
            (found.gap > -self.tolerance.rest()).then_some(())?;
            if found.gap <= range {
                planes.push(plane(wall, found));
            }
            return Some(is_near);
        }
        let mut left = (1 << walls.len()) - 1;
        while left != 0 && planes.len() < most {
            let mut nearest: Option<(usize, Separation<D>)> = None;
            for (index, wall) in ones(left).map(|index| (index, &walls[index])) {
                let found = self.separation_within(from, wall, range);
                (found.gap > -self.tolerance.rest()).then_some(())?;
                let is_beside = wall.general.is_some() && !wall.bounds.overlaps(&self.bounds.moved(from).grown(range));
                let hides =
                    |plane: &WallPlane<D>| self.gap_along(from, wall, plane.contact.normal) >= plane.gap - touch;
                if found.gap > range || is_beside || planes[own..].iter().any(hides) {
                    left ^= 1 << index;
                } else if nearest.is_none_or(|(_, nearest)| found.gap < nearest.gap) {
                    nearest = Some((index, found));
                }
            }
            let Some((index, mut found)) = nearest else { break };
            if self.is_general(&walls[index]) && walls[index].corner_at_start().is_none() {
                found = self.stopping_plane(&walls[index], found)?;
            }
            let flush = from + found.normal * max(found.gap, 0.0);
            found.normal = self.face_or(flush, &walls[index], found.normal);
            self.check_seam(walls, &walls[index], flush, found.normal)?;
            planes.push(plane(&walls[index], found));
            left ^= 1 << index;
        }
        Some(is_near)
    }
}
