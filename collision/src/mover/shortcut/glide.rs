//! A body that is no character, with at most one thing in its way.

use super::super::sweep::flush_with_face;
use super::{Shortcut, Taken};
use crate::base::{Dim, Vector, VectorOps, inlined, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Core, Plane, Rounded, Separation, project};
use crate::mover::{Findings, Mover, WallContact};
use crate::scene::{Fixture, FixtureId};
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

impl<D: Dim> Shortcut<'_, D> {
    #[inline(always)]
    pub fn glide(&self, around: &mut Mover<D>, findings: &mut Findings<D>) -> Option<Taken<D>> {
        let (scene, here) = (self.scene, self.bounds.moved(self.from));
        // A slide may turn any way, but never lengthens the move.
        let region = here.grown(self.delta.length() + 3.0 * self.tolerance(self.from));
        if self.meets_awake_wall(&region) {
            return None;
        }
        let reach = region.grown(scene.motions[self.proxy.body as usize].max_margin());
        let (mut wall, mut is_alone, mut is_near) = (None, true, false);
        let margin = 0.5 * self.bounds.size().largest();
        let known = around.notes.nearby.sleepers(scene, self.proxy.body, &reach, margin);
        scene.sleepers_among(
            known,
            &reach,
            &self.query(),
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
        scene.cells_in(&region, &self.query(), |fixture, placed| match (placed, wall) {
            (PlacedShape::Convex(Convex { core: Core::Aligned(core), radius }), None) => {
                wall = Some((fixture, Rounded { core, radius }));
            }
            _ => is_alone = false,
        });
        match wall {
            _ if !is_alone => None,
            None => Some(Taken { is_near, ..Taken::freely(self.from + self.delta) }),
            Some((fixture, shape)) => self.glide_along(&fixture, &shape, findings),
        }
    }

    #[inline(always)]
    fn glide_along(&self, fixture: &Fixture<D>, wall: &Rounded<D>, findings: &mut Findings<D>) -> Option<Taken<D>> {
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
        let blocks =
            fixture.solid && fixture.one_way.is_none() && scene.settings.masks.moves(self.filter(), fixture.filter);
        if !blocks || separation(from).gap < -0.5 * self.skin(from) {
            return None;
        }
        let sweep = inlined(
            #[inline(always)]
            |from: D::Vector, motion: D::Vector| {
                let skin = self.skin(from);
                let may_meet = !motion.is_zero() && bounds.overlaps(&self.bounds.moved(from).swept(motion).grown(skin));
                if may_meet { own.impact(from, motion, wall, skin) } else { None }
            },
        );

        let mut taken = Taken { is_near: true, ..Taken::freely(from + delta) };
        let mut stop = None;
        if let Some(impact) = sweep(from, delta) {
            let (mut at, normal, left) = (from + delta * impact.flush, impact.normal, 1.0 - impact.flush);
            if wall.radius == 0.0 {
                at = flush_with_face(at, normal, &self.bounds, &bounds, self.skin(from));
            }
            let rest = project(delta * left, &[Plane::<D> { normal, limit: 0.0 }])?;
            if sweep(at, rest).is_some() {
                return None;
            }
            taken = Taken { position: at + rest, bend: Some((1.0 - left, at)), blocked: Some(normal), ..taken };
            stop = Some((at, normal, max(delta.dot(normal) - (at - from).dot(normal), 0.0)));
        }

        let (end, tolerance) = (taken.position, self.tolerance(taken.position));
        let is_close = bounds.overlaps(&self.bounds.moved(end).grown(tolerance));
        taken.narrow_tests = u32::from(is_close) + 2 * u32::from(stop.is_some());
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
        Some(taken)
    }
}
