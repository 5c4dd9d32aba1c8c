//! A body that is no character, with at most one thing in its way.

use super::{Shortcut, Taken};
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Core, Plane, Rounded, Separation, project};
use crate::math::{VectorOps, inlined, max};
use crate::shape::Figure;
use crate::store::ColliderFlags;
use crate::walls::sweep::flush_with_face;
use crate::walls::{Findings, Met, Source, Surroundings, Thing};
use crate::{Dim, Vector};

impl<D: Dim> Shortcut<'_, D> {
    #[inline(always)]
    pub fn glide(&self, around: &mut Surroundings<D>, findings: &mut Findings<D>) -> Option<Taken<D>> {
        let (world, here) = (self.world, self.bounds.moved(self.from));
        // A slide may turn any way, but never lengthens the move.
        let region = here.grown(self.delta.length() + 3.0 * self.tolerance(self.from));
        if self.meets_awake_wall(&region) {
            return None;
        }
        let reach = region.grown(world.motions[self.proxy.body as usize].most_slack());
        let (mut wall, mut is_alone, mut is_near) = (None, true, false);
        let margin = 0.5 * self.bounds.size().largest();
        let known = around.notes.nearby.sleepers(world, self.proxy.body, &reach, margin);
        world.sleepers_among(
            known,
            &reach,
            &self.seeker(),
            #[inline(always)]
            |collider| {
                let (proxy, bounds) = (&world.proxies[collider as usize], world.bounds_of(collider));
                if world.settings.masks.pair(self.filter(), (proxy.layer, proxy.mask)) && bounds.overlaps(&reach) {
                    is_near = true;
                    if bounds.overlaps(&region) {
                        is_alone &=
                            wall.is_none() & !proxy.flags.intersects(ColliderFlags::GENERAL | ColliderFlags::SWEPT);
                        let core = proxy.core.moved(world.motions[proxy.body as usize].position);
                        wall = Some((world.thing(collider), Rounded { core, radius: proxy.radius }));
                    }
                }
            },
        );
        world.cells_in(&region, &self.seeker(), |thing, figure| match (figure, wall) {
            (Figure::Convex(Convex { core: Core::Aligned(core), radius }), None) => {
                wall = Some((thing, Rounded { core, radius }));
            }
            _ => is_alone = false,
        });
        match wall {
            _ if !is_alone => None,
            None => Some(Taken { is_near, ..Taken::freely(self.from + self.delta) }),
            Some((thing, shape)) => self.glide_along(&thing, &shape, findings),
        }
    }

    #[inline(always)]
    fn glide_along(&self, thing: &Thing<D>, wall: &Rounded<D>, findings: &mut Findings<D>) -> Option<Taken<D>> {
        let (world, from, delta, bounds) = (self.world, self.from, self.delta, wall.core.grown(wall.radius));
        let own = Rounded { core: self.proxy.core, radius: self.proxy.radius };
        let wall_is_older =
            matches!(thing.source, Source::Collider(wall) if world.birth(wall) < world.birth(self.collider));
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
        let blocks = thing.solid && thing.one_way.is_none() && world.settings.masks.moves(self.filter(), thing.filter);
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
            let (mut contact, is_sunk) = (Met::touching(self.collider, *thing, found), found.gap < -tolerance);
            let mut flags = RecordFlags::UNRESOLVED.when(is_sunk);
            if let Some((_, normal, depth)) =
                stop.take_if(|(_, normal, _)| !is_sunk && own.gap_along(end, wall, *normal) >= -tolerance)
            {
                (contact.normal, contact.depth, flags) = (normal, depth, RecordFlags::RESOLVED);
            }
            findings.add(world, &contact, flags);
        }
        if let Some((at, normal, depth)) = stop {
            let contact = Met { normal, depth, ..Met::touching(self.collider, *thing, own.separation(at, wall)) };
            findings.add(world, &contact, RecordFlags::RESOLVED);
        }
        Some(taken)
    }
}
