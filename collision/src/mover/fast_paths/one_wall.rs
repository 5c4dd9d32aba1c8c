//! A body that is no character, with at most one thing in its way.

use super::{FastMove, FastPath};
use crate::base::{Dim, Vector, VectorOps, inlined, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Core, Plane, Rounded, Separation, project};
use crate::mover::cast::flush_with_face;
use crate::mover::{Findings, Mover, WallContact};
use crate::scene::{Fixture, FixtureId};
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

impl<D: Dim> FastPath<'_, D> {
    #[inline(always)]
    pub fn past_one_wall(&self, mover: &mut Mover<D>, findings: &mut Findings<D>) -> Option<FastMove<D>> {
        let (scene, here) = (self.scene, self.bounds.moved(self.from));
        // A slide may turn any way, but never lengthens the move.
        let region = here.grown(self.delta.length() + 3.0 * self.tolerance.touch);
        if scene.meets_moving_wall(&region) {
            return None;
        }
        let reach = region.grown(scene.motions[self.proxy.body as usize].max_margin());
        let (mut wall, mut is_alone, mut is_near) = (None, true, false);
        let margin = 0.5 * self.bounds.size().largest();
        let known = mover.lists.nearby.sleepers(scene, self.proxy.body, &reach, margin);
        scene.sleepers_among(
            known,
            &reach,
            &self.wanted(),
            #[inline(always)]
            |collider| {
                let (proxy, bounds) = (&scene.proxies[collider as usize], scene.bounds_of(collider));
                if scene.settings.masks.pair(self.filter(), (proxy.layer, proxy.mask)) && bounds.overlaps(&reach) {
                    is_near = true;
                    if bounds.overlaps(&region) {
                        is_alone &=
                            wall.is_none() & !proxy.flags.intersects(ColliderFlags::GENERAL | ColliderFlags::SWEPT);
                        let core = proxy.core.moved(scene.motions[proxy.body as usize].position);
                        wall = Some((scene.fixture(collider), Rounded { core, radius: proxy.radius }));
                    }
                }
            },
        );
        scene.cells_in(&region, &self.wanted(), |fixture, placed| match (placed, wall) {
            (PlacedShape::Convex(Convex { core: Core::Aligned(core), radius }), None) => {
                wall = Some((fixture, Rounded { core, radius }));
            }
            _ => is_alone = false,
        });
        match wall {
            _ if !is_alone => None,
            None => Some(FastMove { is_near, ..FastMove::freely(self.from + self.delta) }),
            Some((fixture, shape)) => self.slide_along(&fixture, &shape, findings),
        }
    }

    #[inline(always)]
    fn slide_along(&self, fixture: &Fixture<D>, wall: &Rounded<D>, findings: &mut Findings<D>) -> Option<FastMove<D>> {
        let (scene, from, delta, bounds) = (self.scene, self.from, self.delta, wall.core.grown(wall.radius));
        let own = Rounded { core: self.proxy.core, radius: self.proxy.radius };
        let wall_is_older = matches!(fixture.id, FixtureId::Collider(wall) if scene.creation_index(wall) < scene.creation_index(self.collider));
        let separation = inlined(
            #[inline(always)]
            |at: D::Vector| {
                if !wall_is_older {
                    return own.separation(at, wall);
                }
                let found = wall.separation(-at, &own);
                Separation { point: found.point + at, ..found.flipped() }
            },
        );
        let blocks = fixture.solid
            && fixture.one_way.is_none()
            && scene.settings.masks.moves(self.filter(), fixture.filter)
            && !scene.ignores_fixture(self.collider, fixture.id);
        if !blocks || separation(from).gap <= -self.tolerance.rest() {
            return None;
        }
        let cast = inlined(
            #[inline(always)]
            |from: D::Vector, motion: D::Vector| {
                let slop = self.tolerance.slop;
                let may_meet = !motion.is_zero() && bounds.overlaps(&self.bounds.moved(from).swept(motion).grown(slop));
                if may_meet { own.impact(from, motion, wall, slop) } else { None }
            },
        );

        let mut moved = FastMove { is_near: true, ..FastMove::freely(from + delta) };
        let mut stop = None;
        if let Some(impact) = cast(from, delta) {
            let (mut at, normal, left) = (from + delta * impact.flush, impact.normal, 1.0 - impact.flush);
            if wall.radius == 0.0 {
                at = flush_with_face(at, normal, &self.bounds, &bounds, self.tolerance);
            }
            let rest = project(delta * left, &[Plane::<D> { normal, limit: 0.0 }])?;
            if cast(at, rest).is_some() {
                return None;
            }
            moved = FastMove { position: at + rest, waypoint: Some((1.0 - left, at)), blocked: Some(normal), ..moved };
            stop = Some((at, normal, max(delta.dot(normal) - (at - from).dot(normal), 0.0)));
        }

        let (end, tolerance) = (moved.position, self.tolerance.touch);
        let is_close = bounds.overlaps(&self.bounds.moved(end).grown(tolerance));
        moved.narrow_tests = u32::from(is_close) + 2 * u32::from(stop.is_some());
        if is_close
            && let found = separation(end)
            && found.gap <= tolerance
        {
            let (mut contact, is_sunk) =
                (WallContact::touching(self.collider, *fixture, found), found.gap < -tolerance);
            let mut flags = RecordFlags::UNRESOLVED.when(is_sunk);
            if let Some((_, normal, depth)) =
                stop.take_if(|(_, normal, _)| !is_sunk && own.gap_along(end, wall, *normal) >= -tolerance)
            {
                (contact.normal, contact.depth, flags) = (normal, depth, RecordFlags::RESOLVED);
            }
            findings.add(scene, &contact, flags);
        }
        if let Some((at, normal, depth)) = stop {
            let contact = WallContact {
                normal,
                depth,
                ..WallContact::touching(self.collider, *fixture, own.separation(at, wall))
            };
            findings.add(scene, &contact, RecordFlags::RESOLVED);
        }
        Some(moved)
    }
}
