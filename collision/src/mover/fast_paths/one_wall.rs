//! A body that is no character, with at most one thing in its way.

use super::{FastMove, FastPath};
use crate::base::{Aabb, Dim, Vector, VectorOps, inlined, max, min};
use crate::contacts::RecordFlags;
use crate::geometry::{Convex, Core, Plane, Rounded, Separation, project};
use crate::mover::cast::flush_with_face;
use crate::mover::{Findings, Mover, WallContact, WallPlane};
use crate::scene::Fixture;
use crate::shape::PlacedShape;
use crate::store::ColliderFlags;

/// A solid ball, upright capsule or unrotated box that stands still.
#[derive(Clone, Copy)]
struct Wall<D: Dim> {
    fixture: Fixture<D>,
    shape: Rounded<D>,
}

impl<D: Dim> FastPath<'_, D> {
    /// `held` is the wall that held the body back in the solver, if one did.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn past_one_wall(
        &self,
        mover: &mut Mover<D>,
        held: Option<&WallContact<D>>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        // A slide may turn any way, but never lengthens the move.
        let mut wall = None;
        let is_near = self.find_only_wall(mover, self.delta.length() + 3.0 * self.tolerance.touch, &mut wall)?;
        if held.is_some_and(|held| wall.as_ref().is_none_or(|wall| wall.fixture.id != held.fixture.id)) {
            return None;
        }
        match &wall {
            None => Some(FastMove { is_near, ..FastMove::freely(self.from + self.delta) }),
            Some(wall) => self.slide_along(wall, held, findings),
        }
    }

    /// Adds the first plane of [`Mover::wall_planes`], if there can be no other.
    #[inline(always)]
    pub fn add_wall_plane(&self, mover: &mut Mover<D>, margin: f32, planes: &mut Vec<WallPlane<D>>) -> Option<()> {
        let (range, mut wall) = (min(margin, self.bounds.size().largest()) + self.tolerance.touch, None);
        self.find_only_wall(mover, range, &mut wall)?;
        let Some(wall) = &wall else { return Some(()) };
        let found = self.separation(self.from, wall);
        (found.gap > -self.tolerance.rest()).then_some(())?;
        if found.gap <= range {
            let contact = WallContact::touching(self.collider, wall.fixture, found);
            planes.push(WallPlane { gap: max(found.gap, 0.0), contact: WallContact { depth: 0.0, ..contact } });
        }
        Some(())
    }

    /// Finds the wall within a range, or gives up if there is anything else. Says whether a push could reach a sleeper.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn find_only_wall(&self, mover: &mut Mover<D>, range: f32, wall: &mut Option<Wall<D>>) -> Option<bool> {
        let (scene, region) = (self.scene, self.bounds.moved(self.from).grown(range));
        if scene.meets_moving_wall(&region) {
            return None;
        }
        let reach = region.grown(scene.motions[self.proxy.body as usize].max_margin());
        let (mut is_alone, mut is_near) = (true, false);
        for &collider in
            mover.lists.nearby.all_sleepers(scene, self.proxy.body, &reach, 0.5 * self.bounds.size().largest())
        {
            let (proxy, bounds) = (&scene.proxies[collider as usize], scene.bounds_of(collider));
            if proxy.static_tree != 0
                && scene.settings.masks.pair(self.filter(), (proxy.layer, proxy.mask))
                && bounds.overlaps(&reach)
            {
                is_near = true;
                if bounds.overlaps(&region) {
                    is_alone &= wall.is_none() & !proxy.flags.intersects(ColliderFlags::GENERAL | ColliderFlags::SWEPT);
                    let core = proxy.core.moved(scene.motions[proxy.body as usize].position);
                    let shape = Rounded { core, radius: proxy.radius };
                    *wall = Some(Wall { fixture: scene.fixture(collider), shape });
                }
            }
        }
        if !scene.terrains.is_empty() {
            is_alone &= self.find_only_cell(&region, wall);
        }
        let blocks = |Wall { fixture, .. }: &Wall<D>| {
            fixture.solid
                && fixture.one_way.is_none()
                && scene.settings.masks.moves(self.filter(), fixture.filter)
                && !scene.ignores_fixture(self.collider, fixture.id)
        };
        (is_alone && wall.as_ref().is_none_or(blocks)).then_some(is_near)
    }

    /// Says whether the cells of a region leave it with at most one wall.
    #[inline(always)]
    fn find_only_cell(&self, region: &Aabb<D>, wall: &mut Option<Wall<D>>) -> bool {
        let mut is_alone = true;
        self.scene.parts_in(region, &self.wanted(), &mut |fixture, placed| match (placed, &wall) {
            (PlacedShape::Convex(Convex { core: Core::Aligned(core), radius }), None) => {
                *wall = Some(Wall { fixture, shape: Rounded { core, radius } });
            }
            _ => is_alone = false,
        });
        is_alone
    }

    #[inline(always)]
    fn shape(&self) -> Rounded<D> {
        Rounded { core: self.proxy.core, radius: self.proxy.radius }
    }

    #[inline(always)]
    fn separation(&self, at: D::Vector, wall: &Wall<D>) -> Separation<D> {
        self.shape().separation_or(at, &wall.shape, || self.scene.is_older(wall.fixture.id, self.collider))
    }

    #[inline(always)]
    fn slide_along(
        &self,
        met: &Wall<D>,
        mut held: Option<&WallContact<D>>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        let (scene, from, delta, own) = (self.scene, self.from, self.delta, self.shape());
        let (Wall { fixture, shape: wall, .. }, bounds) = (met, met.shape.core.grown(met.shape.radius));
        let gap = self.separation(from, met).gap;
        if gap <= -self.tolerance.rest() {
            return None;
        }
        let mut moved = FastMove { is_near: true, ..FastMove::freely(from + delta) };
        if held.is_none() && gap > delta.length() + self.tolerance.margin() {
            return Some(moved);
        }
        let cast = inlined(
            #[inline(always)]
            |from: D::Vector, motion: D::Vector| {
                let slop = self.tolerance.slop;
                let may_meet = !motion.is_zero() && bounds.overlaps(&self.bounds.moved(from).swept(motion).grown(slop));
                if may_meet { own.impact(from, motion, wall, slop) } else { None }
            },
        );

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
            && let found = self.separation(end, met)
            && found.gap <= tolerance
        {
            let (mut contact, is_sunk) =
                (WallContact::touching(self.collider, *fixture, found), found.gap < -tolerance);
            let mut flags = RecordFlags::UNRESOLVED.when(is_sunk);
            let is_flush = inlined(
                #[inline(always)]
                |normal: D::Vector| !is_sunk && own.gap_along(end, wall, normal) >= -tolerance,
            );
            if let Some((_, normal, depth)) = stop
                && is_flush(normal)
            {
                (contact.normal, contact.depth, flags, stop) = (normal, depth, RecordFlags::RESOLVED, None);
            }
            if let Some(&WallContact { normal, depth, .. }) = held
                && is_flush(normal)
            {
                held = None;
                if depth > contact.depth || flags.is_empty() {
                    (contact.normal, contact.depth, flags) = (normal, depth, RecordFlags::RESOLVED);
                }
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
        held.iter().for_each(|held| findings.add(scene, held, RecordFlags::RESOLVED));
        Some(moved)
    }
}
