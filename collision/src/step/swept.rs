//! Testing swept colliders along their paths: solids stop each other, and all else is crossed.

use std::ops::ControlFlow;

use super::Step;
use super::advance::Outcome;
use super::paths::SweptPath;
use crate::base::{Aabb, Bits, Dim, Pose, Vector, VectorOps, limits, max};
use crate::broad_phase::{Tag, pair_budget};
use crate::contacts::{Key, Record, RecordFlags};
use crate::geometry::Separation;
use crate::mover::{Mover, WallContact};
use crate::scene::{FixtureId, QueryFilter, Scene};
use crate::shape::PlacedShape;
use crate::spatial::Grid;
use crate::store::ColliderFlags;
use crate::terrain::Value;

/// A solid that has been turned aside may meet another, this many times over.
const PASSES: usize = 4;

#[derive(Default)]
pub(super) struct Sweeps<D: Dim> {
    colliders: Vec<u32>,
    boxes: Vec<Aabb<D>>,
    grid: Grid<D>,
    /// Pairs of colliders, as two slots in one number.
    pairs: Vec<u64>,
    /// A time's bits, and an index into `pairs`.
    meetings: Vec<u64>,
    /// The contacts of solids that stopped each other.
    stops: Vec<WallContact<D>>,
    /// The bodies that were turned aside, and by body the time of it.
    turned: Bits,
    turned_at: Vec<f32>,
    bends: Vec<(f32, D::Vector)>,
}

fn halves(both: u64) -> (u32, u32) {
    ((both >> 32) as u32, both as u32)
}

impl<D: Dim> Step<D> {
    pub(super) fn sweep(&mut self, scene: &mut Scene<D>) {
        if scene.swept.is_empty() {
            return;
        }
        self.pair_paths(scene);
        self.sweeps.turned.clear();
        self.sweeps.turned_at.resize(scene.motions.len(), 0.0);
        for _ in 0..PASSES {
            if !self.stop_solids(scene) {
                break;
            }
        }
        self.among_walls(scene, |step, mover| {
            step.report_turned(mover);
            mover.scene.swept.iter().for_each(|collider| step.cross_scenery(mover, collider));
        });
        for (a, b) in self.sweeps.pairs.iter().map(|&pair| halves(pair)).filter(|&(a, b)| shares(scene, a, b).is_none())
        {
            if let Some((time, found)) = self.first_touch(scene, a, b) {
                let met = WallContact { fraction: time, ..WallContact::touching(a, scene.fixture(b), found) };
                self.findings.add(scene, &met, RecordFlags::ONLY_AT_START.when(time == 0.0));
            }
        }
    }

    fn pair_paths(&mut self, scene: &Scene<D>) {
        let Sweeps { colliders, boxes, grid, pairs, .. } = &mut self.sweeps;
        colliders.clear();
        scene
            .each_awake_collider(scene.awake_slots(self.filters), self.filters, |collider, _| colliders.push(collider));
        boxes.clear();
        boxes.extend(colliders.iter().map(|&collider| {
            let bounds = self.paths.path(scene, &self.moves, collider).whole_bounds();
            bounds.grown(scene.settings.tolerance_in(&bounds))
        }));
        let is_swept = |index: usize| scene.swept.contains(colliders[index]);
        grid.rebuild(boxes, |index| !is_swept(index));
        pairs.clear();
        let budget = pair_budget(colliders.len());
        let flow = grid.pairs(0..boxes.len(), usize::MAX, |a, b| {
            let (a, b) = (colliders[a.min(b) as usize], colliders[a.max(b) as usize]);
            let [of_a, of_b] = [a, b].map(|slot| &scene.proxies[slot as usize]);
            if (of_a.flags | of_b.flags).contains(ColliderFlags::SWEPT)
                && Tag::of(of_a).pairs_with(&Tag::of(of_b), scene.settings.masks)
            {
                pairs.push(u64::from(a) << 32 | u64::from(b));
            }
            if pairs.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.diagnostics.overcrowded |= flow.is_break();
        pairs.sort_unstable();
    }

    fn first_touch(&self, scene: &Scene<D>, a: u32, b: u32) -> Option<(f32, Separation<D>)> {
        let [a, b] = [a, b].map(|collider| self.paths.path(scene, &self.moves, collider));
        let tolerance = crate::base::min(
            scene.settings.tolerance_in(&a.whole_bounds()),
            scene.settings.tolerance_in(&b.whole_bounds()),
        );
        (a.moves() || b.moves()).then(|| a.first_touch(&b, 0.0..1.0, tolerance)).flatten()
    }

    /// Stops each solid pair at first touch, earliest first. Says whether any was.
    fn stop_solids(&mut self, scene: &mut Scene<D>) -> bool {
        let mut meetings = std::mem::take(&mut self.sweeps.meetings);
        for (index, (a, b)) in self.sweeps.pairs.iter().map(|&pair| halves(pair)).enumerate() {
            if let Some((time, _)) = shares(scene, a, b).and_then(|_| self.first_touch(scene, a, b)) {
                meetings.push(u64::from(time.to_bits()) << 32 | index as u64);
            }
        }
        meetings.sort_unstable();
        let mut any = false;
        for meeting in meetings.drain(..) {
            let (a, b) = halves(self.sweeps.pairs[halves(meeting).1 as usize]);
            any |= self.stop_pair(scene, a, b).is_some();
        }
        self.sweeps.meetings = meetings;
        any
    }

    /// Shares what is left of two solids' motion along the normal. An earlier stop may have changed their paths.
    fn stop_pair(&mut self, scene: &mut Scene<D>, a: u32, b: u32) -> Option<()> {
        let (share, (time, found)) = (shares(scene, a, b)?, self.first_touch(scene, a, b)?);
        let [rest_a, rest_b] = [a, b].map(|collider| {
            let path = self.paths.path(scene, &self.moves, collider);
            path.at(1.0) - path.at(time)
        });
        let blocked = (rest_a - rest_b).dot(found.normal) - max(found.gap, 0.0);
        if blocked <= scene.settings.tolerance_at(found.point.max_abs()) {
            return None;
        }
        self.sweeps.stops.push(WallContact {
            depth: blocked,
            fraction: time,
            ..WallContact::touching(a, scene.fixture(b), found)
        });
        for (collider, rest, push) in
            [(a, rest_a, found.normal * (-blocked * share)), (b, rest_b, found.normal * (blocked * (1.0 - share)))]
        {
            if !push.is_zero() && !self.wall_flags.buried.contains(scene.proxies[collider as usize].body) {
                self.among_walls(scene, |step, mover| step.turn_aside(mover, collider, time, rest + push, push));
                self.arrive(scene);
            }
        }
        Some(())
    }

    fn turn_aside(&mut self, mover: &mut Mover<D>, collider: u32, time: f32, rest: D::Vector, push: D::Vector) {
        let scene = mover.scene;
        let (body, path) = (scene.proxies[collider as usize].body, self.paths.path(scene, &self.moves, collider));
        let (from, rotation) = (path.at(time), scene.bodies[body as usize].rotation);
        mover.take_body(body, rotation);
        let position =
            crate::base::clamped(mover.slide(from, crate::base::within_world(from, rest)), limits::COORDINATE);
        let Sweeps { bends, turned, turned_at, .. } = &mut self.sweeps;
        bends.clear();
        bends.extend(path.points[1..].iter().filter(|point| point.0 < time).chain(&[(time, from)]));
        bends.extend(mover.notes.trail.iter().map(|&(part, point)| (time + (1.0 - time) * part, point)));
        self.paths.bend(body, bends);
        if !turned.contains(body) || time < turned_at[body as usize] {
            turned_at[body as usize] = time;
        }
        turned.set(body, true);
        self.wall_flags.near_walls.set(body, true);
        let slid = crate::base::slowed(scene.motions[body as usize].slid, push / max(1.0 - time, 1e-6), self.dt);
        self.travellers.outcomes.push(Outcome { body, pose: Pose { position, rotation }, slid });
    }

    /// A body that was turned aside never reached what lay farther along its first path.
    fn report_turned(&mut self, mover: &mut Mover<D>) {
        let (scene, sweeps) = (mover.scene, &mut self.sweeps);
        if !sweeps.turned.is_empty() {
            let happened = |colliders: [u32; 2], fraction: f32| {
                let bodies = colliders.map(|collider| scene.proxies[collider as usize].body);
                bodies.iter().all(|&body| !sweeps.turned.contains(body) || fraction <= sweeps.turned_at[body as usize])
            };
            self.findings.pairs.retain(|Record { key, fraction, .. }| happened(key.colliders(), *fraction));
            self.findings.cells.retain(|Record { key, fraction, .. }| happened(key.colliders(), *fraction));
        }
        for body in sweeps.turned.iter() {
            mover.take_body(body, scene.bodies[body as usize].rotation);
            mover.report(scene.pose_of(body), &mut self.findings);
        }
        sweeps.stops.drain(..).for_each(|met| self.findings.add(scene, &met, RecordFlags::RESOLVED));
    }

    /// Reports the cells and sleeping colliders that a swept collider passed through.
    fn cross_scenery(&mut self, mover: &mut Mover<D>, collider: u32) {
        let scene = mover.scene;
        let (proxy, mut path) = (&scene.proxies[collider as usize], self.paths.path(scene, &self.moves, collider));
        let (points, filter) = (path.points.clone(), (proxy.layer, proxy.mask));
        let is_limb = proxy.is(ColliderFlags::SOLID | ColliderFlags::DYNAMIC);
        if !path.moves() {
            return;
        }
        mover.take_nobody(QueryFilter { filter, body: proxy.body, ..QueryFilter::nobody() });
        mover.set_bounds(path.turned_bounds());
        let (most, mut is_lost) = (self.findings.cells.len() + limits::CELLS_UNDER_SHAPE as usize, false);
        for [(start, from), (end, to)] in
            points.windows(2).map(|two| [two[0], two[1]]).filter(|two| two[0].0 < two[1].0)
        {
            mover.legs(from, to - from, &mut |mover, leg| {
                // A leg may be too short a part of the step for f32 to tell its ends apart.
                let times = start + (end - start) * leg.start..start + (end - start) * (leg.start + leg.share);
                let times = times.start..max(times.end, times.start.next_up());
                path.points = [(times.start, leg.from), (times.end, leg.from + leg.motion)].into_iter().collect();
                for piece in mover.pieces.iter().filter(|piece| {
                    !(is_limb && piece.fixture.solid && scene.settings.masks.moves(filter, piece.fixture.filter))
                }) {
                    let still = SweptPath::still(PlacedShape::Convex(piece.convex));
                    if let Some((time, found)) = path.first_touch(&still, times.clone(), mover.tolerance(leg.from)) {
                        let met =
                            WallContact { fraction: time, ..WallContact::touching(collider, piece.fixture, found) };
                        // A later leg that starts inside the piece is no new touch.
                        self.findings.add(scene, &met, RecordFlags::ONLY_AT_START.when(time == times.start));
                        is_lost |= matches!(piece.fixture.id, FixtureId::Cell { value: Value::UNLOADED, .. });
                    }
                }
                // Unloaded cells that block go on for ever, so the report ends at the first of them.
                if is_lost || self.findings.cells.len() > most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
    }
}

/// The first collider's share of a push, if the two are dynamic solids.
fn shares<D: Dim>(scene: &Scene<D>, a: u32, b: u32) -> Option<f32> {
    let [a, b] = [a, b].map(|collider| &scene.proxies[collider as usize]);
    let mass = |own: &crate::store::Proxy<D>, other: &crate::store::Proxy<D>| {
        if own.mask & other.layer != 0 { scene.motions[own.body as usize].mass } else { 0.0 }
    };
    (a.flags & b.flags)
        .contains(ColliderFlags::SOLID | ColliderFlags::DYNAMIC)
        .then(|| crate::solver::share(mass(a, b), mass(b, a)))
        .flatten()
}
