//! A body that does not walk, among a few walls.

use arrayvec::ArrayVec;

use super::{FastMove, FastPath, Wall, range};
use crate::base::tolerance::ROUNDING;
use crate::base::{Dim, Vector, VectorOps, max};
use crate::contacts::RecordFlags;
use crate::geometry::{Impact, Plane, Separation, project};
use crate::mover::cast::{flush_with_face, path_bounds};
use crate::mover::slide::SAME_NORMAL;
use crate::mover::{Findings, Log, Mover, WallContact};

/// Where the slide met a wall.
#[derive(Clone, Copy)]
pub(super) struct Hit<'a, D: Dim> {
    pub wall: &'a Wall<'a, D>,
    pub at: D::Vector,
    pub normal: D::Vector,
    depth: f32,
}

/// One for each axis stops nearly any motion. At a fourth, the fast path gives up.
pub(super) type Hits<'a, D> = ArrayVec<Hit<'a, D>, 3>;

/// The walls that held a body back in the solver. With the hits, they must fit the bits of a mask.
pub(crate) type Held<'a, D> = ArrayVec<&'a WallContact<D>, 8>;

impl<'w, D: Dim> FastPath<'w, D> {
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn among_walls(
        &self,
        mover: &mut Mover<'w, D>,
        held: &Held<D>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        let is_near = self.find_walls(mover, range(self.delta, self.tolerance))?;
        let (walls, log) = (&mover.walls[..], &mut mover.log);
        log.clear_path();
        let first_cell = findings.cells.len();
        let mut moved = match walls {
            [] if held.is_empty() => Some(FastMove { position: self.from + self.delta, is_near, narrow_tests: 0 }),
            // It only saves time, which in WebAssembly is not worth the bytes.
            [wall] if !cfg!(target_family = "wasm") => self.along_face(wall, held, log, findings),
            _ => None,
        }
        .or_else(|| self.slide_and_report(walls, held, log, findings))?;
        self.add_zones(&mover.zones, &mut moved, first_cell, findings);
        Some(moved)
    }

    /// Reports those that a move ends in. Its cell contacts begin at `first_cell`.
    #[inline(always)]
    pub(super) fn add_zones(
        &self,
        zones: &[Wall<D>],
        moved: &mut FastMove<D>,
        first_cell: usize,
        findings: &mut Findings<D>,
    ) {
        if !zones.is_empty() {
            moved.narrow_tests += self.report_zones(zones, moved.position, findings);
            findings.sort_cells_from(first_cell);
            moved.is_near = true;
        }
    }

    /// Gives the number of tests made.
    #[inline(never)]
    fn report_zones(&self, zones: &[Wall<D>], end: D::Vector, findings: &mut Findings<D>) -> u32 {
        let (touch, bounds, mut tests) = (self.tolerance.touch, self.bounds.moved(end), 0);
        for zone in zones.iter().filter(|zone| zone.bounds.overlaps(&bounds.grown(touch))) {
            let found = self.separation(end, zone);
            tests += 1;
            if found.gap <= touch {
                let found = Separation { normal: self.face_or(end, zone, found.normal), ..found };
                let contact = WallContact::touching(self.collider, zone.fixture, found);
                findings.add_inline(self.scene, &contact, RecordFlags::empty());
            }
        }
        tests
    }

    #[inline(never)]
    fn slide_and_report(
        &self,
        walls: &[Wall<D>],
        held: &Held<D>,
        log: &mut Log<D>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        let mut hits = Hits::new();
        let position = self.slide(walls, &mut hits, log)?;
        self.end_at(walls, position, &hits, held, findings)
    }

    /// Reports a move, or nothing if it gives up.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn end_at(
        &self,
        walls: &[Wall<D>],
        position: D::Vector,
        hits: &Hits<D>,
        held: &Held<D>,
        findings: &mut Findings<D>,
    ) -> Option<FastMove<D>> {
        let firsts = [findings.pairs.len(), findings.cells.len()];
        let Some(touches) = self.report(walls, position, hits, held, findings) else {
            findings.truncate(firsts[0], firsts[1]);
            return None;
        };
        findings.sort_cells_from(firsts[1]);
        let narrow_tests = touches + 2 * hits.len() as u32;
        Some(FastMove { position, is_near: true, narrow_tests })
    }

    /// Gives where it ends.
    #[inline(always)]
    fn slide<'a>(&self, walls: &'a [Wall<'a, D>], hits: &mut Hits<'a, D>, log: &mut Log<D>) -> Option<D::Vector> {
        let (mut at, mut motion, mut left) = (self.from, self.delta, 1.0);
        self.check_start(walls)?;
        while let Some((wall, impact @ Impact { flush, .. })) = self.first_impact(walls, at, motion, f32::INFINITY) {
            // A wall that is hit twice has a corner in the way, which may take many casts.
            (hits.len() < walls.len()).then_some(())?;
            let hit = self.hit(walls, wall, impact, at, motion)?;
            let is_rounding = |earlier: &Hit<D>| {
                (earlier.normal - hit.normal).within(SAME_NORMAL)
                    || self.gap_along(at + motion * flush, wall, earlier.normal) >= -self.tolerance.touch
            };
            (!hits.iter().any(is_rounding)).then_some(())?;
            hits.try_push(hit).ok()?;
            (at, left) = (hit.at, left * (1.0 - flush));
            log.waypoints.push((1.0 - left, at));
            log.blocked.push(Plane { normal: hit.normal, limit: 0.0 });
            log.last_met = Some(wall.fixture.id);
            motion = project(self.delta * left, &log.blocked).unwrap_or_default();
            if motion.max_abs() <= ROUNDING * self.delta.max_abs() {
                // The mover may try again, past a turned corner that it only grazed.
                (hits.len() == 1 || hits.iter().all(|hit| hit.wall.general.is_none())).then_some(())?;
                motion = D::Vector::ZERO;
            } else if motion.max_abs() > self.bounds.size().largest() {
                return None;
            }
        }
        Some(at + motion)
    }

    /// Gives up if it starts inside a wall. Where either is general, that was asked when the wall was found.
    #[inline(always)]
    pub(super) fn check_start(&self, walls: &[Wall<D>]) -> Option<()> {
        let (rest, inner) = (self.tolerance.rest(), self.bounds.moved(self.from).grown(-0.5 * self.tolerance.rest()));
        let mut near = walls.iter().filter(|wall| wall.bounds.overlaps(&inner) && !self.is_general(wall));
        near.all(|wall| self.separation(self.from, wall).gap > -rest).then_some(())
    }

    /// Where an impact leaves a motion, unless it may be on a seam.
    #[inline(always)]
    pub(super) fn hit<'a>(
        &self,
        walls: &[Wall<D>],
        wall: &'a Wall<'a, D>,
        Impact { flush, normal, .. }: Impact<D>,
        from: D::Vector,
        motion: D::Vector,
    ) -> Option<Hit<'a, D>> {
        let mut at = from + motion * flush;
        // The mover may pass a sheet whose face is not what it met.
        let normal = Some(self.face_or(at, wall, normal))
            .filter(|face| !wall.is_sheet() || face.dot(normal) >= 1.0 - ROUNDING)?;
        self.check_seam(walls, wall, at, normal)?;
        if wall.shape.radius == 0.0 && !self.is_general(wall) {
            at = flush_with_face(at, normal, &self.bounds, &wall.bounds, self.tolerance);
        }
        Some(Hit { wall, at, normal, depth: max(motion.dot(normal) - (at - from).dot(normal), 0.0) })
    }

    /// It may pass over those that are `deep` only after a fraction of the motion.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn first_impact<'a>(
        &self,
        walls: &'a [Wall<'a, D>],
        from: D::Vector,
        motion: D::Vector,
        latest: f32,
    ) -> Option<(&'a Wall<'a, D>, Impact<D>)> {
        let (path, mut first) = (path_bounds(&self.bounds, from, motion, self.tolerance), None::<(_, Impact<D>)>);
        for wall in walls.iter().filter(|wall| wall.bounds.overlaps(&path) && !motion.is_zero()) {
            let impact = match self.is_general(wall) {
                true => self.general_impact(from, motion, wall),
                false => self.shape().impact_by(from, motion, &wall.shape, self.tolerance.slop, latest),
            };
            if let Some(impact) = impact
                && first.is_none_or(|(_, first)| impact.deep < first.deep)
            {
                first = Some((wall, impact));
            }
        }
        first
    }

    /// Reports what it touches at the end, and what it met on the way. Gives the number of tests made.
    #[inline(always)]
    fn report(
        &self,
        walls: &[Wall<D>],
        end: D::Vector,
        hits: &Hits<D>,
        held: &Held<D>,
        findings: &mut Findings<D>,
    ) -> Option<u32> {
        let (scene, touch) = (self.scene, self.tolerance.touch);
        let (bounds, mut reported, mut tests) = (self.bounds.moved(end).grown(touch), 0u32, 0);
        for wall in walls.iter().filter(|wall| wall.bounds.overlaps(&bounds)) {
            let found = self.separation(end, wall);
            tests += 1;
            if found.gap > touch {
                continue;
            }
            let (mut normal, mut depth, mut flags) = (found.normal, max(-found.gap, 0.0), RecordFlags::empty());
            let met = hits.iter().map(|hit| (&hit.wall.fixture.id, hit.normal, hit.depth));
            let met = met.chain(held.iter().map(|held| (&held.fixture.id, held.normal, held.depth)));
            (found.gap >= -touch).then_some(())?;
            for (number, (id, its_normal, its_depth)) in met.enumerate() {
                if self.is_own_side(wall, found, its_normal) || self.gap_along(end, wall, its_normal) >= -touch {
                    reported |= u32::from(*id == wall.fixture.id) << number;
                    if its_depth > depth || flags.is_empty() {
                        (normal, depth, flags) = (its_normal, its_depth, RecordFlags::RESOLVED);
                    }
                }
            }
            if flags.is_empty() {
                normal = self.face_or(end, wall, normal);
                self.check_seam(walls, wall, end, normal)?;
            }
            let contact = WallContact { normal, depth, ..WallContact::touching(self.collider, wall.fixture, found) };
            findings.add_inline(scene, &contact, flags);
        }
        for &Hit { wall, at, normal, depth } in hits {
            if reported & 1 == 0 {
                let point = match self.is_general(wall) {
                    // The mover may have another way to find it.
                    true if wall.is_sheet() => return None,
                    true => self.general_point(at, wall),
                    false => self.shape().separation(at, &wall.shape).point,
                };
                let (collider, fixture) = (self.collider, wall.fixture);
                let contact = WallContact { collider, fixture, normal, point, depth, fraction: f32::INFINITY };
                findings.add(scene, &contact, RecordFlags::RESOLVED);
            }
            reported >>= 1;
        }
        for held in held {
            if reported & 1 == 0 {
                findings.add(scene, held, RecordFlags::RESOLVED);
            }
            reported >>= 1;
        }
        Some(tests)
    }
}
