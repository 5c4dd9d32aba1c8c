//! Turning what a body met, and what it touches at the end, into contacts.

use super::{Findings, Mover, Near, WallContact};
use crate::base::{Dim, Pose, Vector};
use crate::contacts::RecordFlags;
use crate::geometry::Separation;
use crate::scene::{Fixture, FixtureId, QueryFilter, Scope};
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

/// A touch takes its normal and depth from one of this many latest hits. Earlier ones are reported as they were.
const LATEST_HITS: usize = 32;
/// The most touches for which it looks for a surface that hides them.
const MAX_SEARCHES: usize = 64;

impl<D: Dim> Mover<'_, D> {
    /// Reports all that the body met, and what its colliders touch at a pose that its parts already have.
    pub fn report(&mut self, pose: Pose<D>, findings: &mut Findings<D>) {
        let first = findings.cells.len();
        if self.is_solid() {
            self.report_parts(pose.position, findings);
        }
        self.report_unstopped(self.wanted.body, pose, first, findings);
    }

    /// Reports what those of a body's colliders touch that walls do not stop. Its cell contacts begin at `first`.
    #[inline(never)]
    pub fn report_unstopped(&mut self, body: u32, pose: Pose<D>, first: usize, findings: &mut Findings<D>) {
        let scene = self.scene;
        for collider in scene.active_colliders(body) {
            if !scene.proxies[collider as usize].is(ColliderFlags::SOLID | ColliderFlags::DYNAMIC) {
                self.report_collider(collider, pose, findings);
            }
        }
        findings.sort_cells_from(first);
    }

    /// Obstacles that make one surface report as one: each takes the normal and depth of a hit on that surface, or
    /// else the surface's normal in place of that of a buried side.
    fn report_parts(&mut self, at: D::Vector, findings: &mut Findings<D>) {
        let (scene, touch) = (self.scene, self.tolerance.touch);
        let touches = self.near(at, touch, |this, part, obstacle| {
            this.scene.settings.masks.pair(part.filter, obstacle.fixture.filter) && !this.is_body(&obstacle.fixture)
        });
        let timed = |contact: WallContact<D>| {
            let is_swept = |collider: u32| scene.proxies[collider as usize].is(ColliderFlags::SWEPT);
            let swept = is_swept(contact.collider)
                || matches!(contact.fixture.id, FixtureId::Collider(other) if is_swept(other));
            if swept { contact } else { WallContact { fraction: f32::INFINITY, ..contact } }
        };
        let (earlier, hits) = self.log.contacts.split_at(self.log.contacts.len().saturating_sub(LATEST_HITS));
        let (mut reported, mut last_surface) = (0u32, D::Vector::axis(0));
        for (place, &Near { part: index, obstacle, found }) in touches.iter().enumerate() {
            let (part, obstacle) = (&self.parts[index], &self.obstacles[obstacle]);
            let found = Separation { normal: self.face_or(part, at, obstacle, found.normal), ..found };
            let (mut contact, mut flags) =
                (WallContact::touching(part.collider, obstacle.fixture, found), RecordFlags::empty());
            let (blocks, is_sunk) = (self.blocks(part, obstacle), found.gap < -touch);
            if let Some(soft) = self.soft_plane_over(index, obstacle).filter(|_| blocks && is_sunk) {
                (contact.normal, contact.depth) = (soft.normal, -part.gap_along(at, obstacle, soft.normal));
                self.lists.squeezed.add(self.wanted.body, contact);
                flags = RecordFlags::RESOLVED | RecordFlags::UNRESOLVED;
            } else if obstacle.fixture.solid && !self.is_solid_from(part, at, at, obstacle, found.normal) {
                continue;
            } else if blocks && is_sunk {
                flags = RecordFlags::UNRESOLVED;
            } else if blocks {
                for (number, hit) in hits.iter().enumerate() {
                    if hit.collider == part.collider && self.is_behind(part, at, obstacle, hit.normal) {
                        reported |= u32::from(hit.fixture.id == obstacle.fixture.id) << number;
                        if hit.depth > contact.depth || flags.is_empty() {
                            contact = timed(WallContact { fixture: obstacle.fixture, point: found.point, ..*hit });
                            flags = RecordFlags::RESOLVED;
                        }
                    }
                }
                if flags.is_empty() {
                    // Of a great many, the rest lie in the surface of the last that was looked at.
                    if place < MAX_SEARCHES {
                        last_surface = self
                            .hiding_surface(part, at, 0.0, obstacle, found.normal)
                            .map_or(found.normal, |surface| surface.1);
                    }
                    if place < MAX_SEARCHES || self.is_behind(part, at, obstacle, last_surface) {
                        contact.normal = last_surface;
                    }
                }
            }
            findings.add(scene, &contact, flags);
        }
        let left = hits.iter().enumerate().filter(|(number, _)| reported >> number & 1 == 0).map(|(_, hit)| hit);
        earlier.iter().chain(left).for_each(|&hit| findings.add(scene, &timed(hit), RecordFlags::RESOLVED));
        self.lists.near = touches;
    }

    fn report_collider(&mut self, collider: u32, pose: Pose<D>, findings: &mut Findings<D>) {
        let (scene, proxy) = (self.scene, &self.scene.proxies[collider as usize]);
        if scene.flies_past_scenery(collider) {
            return;
        }
        let placed = scene.placed_at(collider, Pose { position: D::Vector::ZERO, ..pose });
        let bounds = placed.bounds().moved(pose.position);
        let tolerance = scene.settings.tolerance_in(&bounds);
        let wanted = QueryFilter {
            scope: Scope::Scenery,
            filter: (proxy.layer, proxy.mask),
            body: proxy.body,
            ..QueryFilter::nobody()
        };
        let mut test = |fixture: Fixture<D>, other: PlacedShape<D>| {
            if scene.flies_past(collider, &fixture) {
                return;
            }
            let found = match scene.is_older(fixture.id, collider) {
                true => other
                    .separation(-pose.position, &placed, tolerance)
                    .map(|found| found.flipped().moved(pose.position)),
                false => placed.separation(pose.position, &other, tolerance),
            };
            let found = found.filter(|found| found.gap <= tolerance);
            // Callers take a test to mean that something is near, which the bounds of a level do not show.
            let is_near = found.is_some() || matches!(other, PlacedShape::Convex(_));
            self.narrow_tests = self.narrow_tests.wrapping_add(is_near.into());
            if let Some(found) = found {
                findings.add(scene, &WallContact::touching(collider, fixture, found), RecordFlags::empty());
            }
        };
        scene.colliders_in(&bounds.grown(tolerance), &wanted, &mut test);
        scene.parts_in(&bounds.grown(tolerance), &wanted, &mut test);
    }
}
