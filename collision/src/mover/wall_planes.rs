//! The walls round a body as planes, for the solver.

use super::slide::MAX_PLANES;
use super::{FastPath, Mover, Near, WallContact};
use crate::base::tolerance::Tolerance;
use crate::base::{Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Separation, impact};
use crate::store::Controller;

/// A wall that a body may be pushed `gap` toward, along the contact's normal.
#[derive(Clone, Copy)]
pub(crate) struct WallPlane<D: Dim> {
    pub gap: f32,
    pub contact: WallContact<D>,
}

impl<D: Dim> Mover<'_, D> {
    /// Adds a plane for each wall within `margin` of a body, nearest first, unless it lies behind one in the list
    /// from `own` on. Gives false only if a push within the margin would come near nothing at all.
    pub fn wall_planes(&mut self, body: u32, margin: f32, planes: &mut Vec<WallPlane<D>>, own: usize) -> bool {
        let (first, walker) = (planes.len(), self.scene.walker(body));
        let fast = FastPath::of(self.scene, body, D::Vector::ZERO)
            .filter(|fast| walker.is_none_or(|own| fast.may_suit(&own.state)));
        let is_near = fast.and_then(|fast| fast.add_wall_planes(self, margin, planes, own)).unwrap_or_else(|| {
            planes.truncate(first);
            self.gather_wall_planes(body, margin, planes, own);
            true
        });
        let Some(Controller { settings, .. }) = walker else { return is_near };
        // However hard it is pushed, a steep face gives a character no height.
        for WallPlane { gap, contact } in &mut planes[first..] {
            if settings.is_steep(-contact.normal) {
                let level = contact.normal.across(settings.up);
                (*gap, contact.normal) = (*gap / level.length(), level / level.length());
            }
        }
        true
    }

    #[inline(never)]
    fn gather_wall_planes(&mut self, body: u32, margin: f32, planes: &mut Vec<WallPlane<D>>, own: usize) {
        let controller = self.scene.walker(body);
        let pose = self.scene.pose_of(body);
        self.take_body(body, pose);
        if !self.is_solid() {
            return;
        }
        let (at, touch, first) = (pose.position, self.tolerance.touch, planes.len());
        if let Some(controller) = controller.filter(|controller| controller.state.dropping) {
            self.one_way.drop = self.platform_under(at, -controller.settings.up, margin);
        }
        if self.squeezed().next().is_some() {
            self.classify(at, 0.0);
        }
        // Farther than its own size, the move at the end of the step does the work.
        let mut near = self.near(at, min(margin, self.size) + touch, Self::blocks);
        while planes.len() < first + MAX_PLANES {
            near.retain(|each| {
                let (part, obstacle) = (&self.parts[each.part], &self.obstacles[each.obstacle]);
                planes[own..].iter().all(|plane| part.gap_along(at, obstacle, plane.contact.normal) < plane.gap - touch)
            });
            let Some(nearest) = (0..near.len()).min_by(|&a, &b| near[a].found.gap.total_cmp(&near[b].found.gap)) else {
                break;
            };
            let each = near.remove(nearest);
            if let Some(found) = self.plane_of(at, each) {
                let contact =
                    WallContact::touching(self.parts[each.part].collider, self.obstacles[each.obstacle].fixture, found);
                planes.push(WallPlane { gap: max(found.gap, 0.0), contact: WallContact { depth: 0.0, ..contact } });
                near.retain(|other| {
                    self.soft_plane_over(other.part, &self.obstacles[other.obstacle])
                        .is_none_or(|soft| soft.normal != found.normal)
                });
            }
        }
        self.lists.near = near;
    }

    fn plane_of(&self, at: D::Vector, Near { part: index, obstacle, mut found }: Near<D>) -> Option<Separation<D>> {
        let (part, obstacle, tolerance) = (&self.parts[index], &self.obstacles[obstacle], self.tolerance);
        if let Some(soft) = self.soft_plane_over(index, obstacle) {
            return Some(Separation { normal: soft.normal, ..found });
        }
        found = stopping_plane(&part.convex, at, &obstacle.convex, found, tolerance)?;
        let flush = at + found.normal * max(found.gap, 0.0);
        found.normal = self.face_or(part, flush, obstacle, found.normal);
        if !self.is_solid_from(part, at, flush, obstacle, found.normal) {
            return None;
        }
        let surface = self.hiding_surface(part, flush, 0.0, obstacle, found.normal);
        Some(surface.map_or(found, |(_, normal)| Separation {
            normal,
            gap: part.gap_along(at, obstacle, normal),
            ..found
        }))
    }
}

/// Corner to corner, many planes part two shapes. The one that counts is the one that would stop a move: a ramp's
/// face, and not its tip.
pub(super) fn stopping_plane<D: Dim>(
    own: &Convex<D>,
    at: D::Vector,
    wall: &Convex<D>,
    found: Separation<D>,
    tolerance: Tolerance,
) -> Option<Separation<D>> {
    if own.radius != 0.0 || (wall.is_aligned() && (own.is_aligned() || found.normal.sole_axis().is_some())) {
        return Some(found);
    }
    let toward = found.normal * (max(found.gap, 0.0) + 2.0 * tolerance.touch);
    let normal = impact(own, at, toward, wall, tolerance.slop)?.normal;
    Some(Separation { normal, gap: own.gap_along(at, wall, normal), ..found })
}
