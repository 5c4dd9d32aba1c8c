//! What swept colliders crossed on their final paths, each at its first touch.

use std::ops::ControlFlow;

use super::paths::SweptPath;
use super::{halves, shares};
use crate::base::{Dim, limits, max};
use crate::contacts::RecordFlags;
use crate::mover::{Mover, WallContact};
use crate::scene::{FixtureId, QueryFilter, Scene};
use crate::shape::PlacedShape;
use crate::step::Step;
use crate::store::ColliderFlags;
use crate::terrain::Value;

impl<D: Dim> Step<D> {
    pub(in crate::step) fn cross(&mut self, scene: &Scene<D>) {
        self.among_walls(scene, &mut |step, mover| {
            for collider in scene.swept.iter() {
                let body = scene.proxies[collider as usize].body;
                if step.broad_phase.wall_flags.near_walls.contains(body) || scene.motions[body as usize].yields() {
                    step.cross_scenery(mover, collider);
                }
            }
        });
        if !self.sweeps.impacts.knocked.is_empty() {
            self.sweeps.pairs.sort_unstable();
            self.sweeps.pairs.dedup();
        }
        for pair @ [a, b] in self
            .sweeps
            .pairs
            .iter()
            .map(|&pair| halves(pair))
            .filter(|&pair| shares(scene, pair).is_none() && !scene.either_flies_past(pair))
        {
            if let Some((time, found)) = self.paths.first_touch(scene, &self.moves, pair, 0.0) {
                let contact = WallContact { fraction: time, ..WallContact::touching(a, scene.fixture(b), found) };
                self.travellers.findings.add(scene, &contact, RecordFlags::ONLY_AT_START.when(time == 0.0));
            }
        }
    }

    /// Reports the cells and sleeping colliders that a swept collider passed through.
    #[inline(never)]
    fn cross_scenery(&mut self, mover: &mut Mover<D>, collider: u32) {
        let scene = mover.scene;
        let proxy = &scene.proxies[collider as usize];
        let is_stopped = proxy.is(ColliderFlags::SOLID | ColliderFlags::DYNAMIC) || scene.stopping.contains(collider);
        if is_stopped && scene.meets_only_solids(proxy) {
            return;
        }
        let mut path = self.paths.path(scene, mover.moves, collider);
        let (points, filter) = (path.points.clone(), (proxy.layer, proxy.mask));
        if !path.moves() {
            return;
        }
        mover.take_nobody(QueryFilter { filter, body: proxy.body, ..QueryFilter::nobody() });
        mover.set_bounds(path.turned_bounds());
        let (most, mut is_lost) = (self.travellers.findings.cells.len() + limits::CELLS_UNDER_SHAPE as usize, false);
        for [(start, from), (end, to)] in
            points.windows(2).map(|two| [two[0], two[1]]).filter(|two| two[0].0 < two[1].0)
        {
            mover.segments(from, to - from, &mut |mover, segment| {
                // A segment may be too short a part of the step for f32 to tell its ends apart.
                let times =
                    start + (end - start) * segment.start..start + (end - start) * (segment.start + segment.share);
                let times = times.start..max(times.end, times.start.next_up());
                path.points =
                    [(times.start, segment.from), (times.end, segment.from + segment.motion)].into_iter().collect();
                for obstacle in mover.obstacles.iter().filter(|obstacle| {
                    !(is_stopped
                        && obstacle.fixture.solid
                        && scene.settings.masks.moves(filter, obstacle.fixture.filter))
                }) {
                    let still = SweptPath::still(PlacedShape::Convex(obstacle.convex));
                    if let Some((time, found)) = path.first_touch(&still, times.clone(), mover.tolerance.touch) {
                        let contact =
                            WallContact { fraction: time, ..WallContact::touching(collider, obstacle.fixture, found) };
                        // A later segment that starts inside it is no new touch.
                        self.travellers.findings.add(
                            scene,
                            &contact,
                            RecordFlags::ONLY_AT_START.when(time == times.start),
                        );
                        is_lost |= matches!(obstacle.fixture.id, FixtureId::Cell { value: Value::UNLOADED, .. });
                    }
                }
                // Unloaded cells that block go on for ever, so the report ends at the first of them.
                if is_lost || self.travellers.findings.cells.len() > most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
    }
}
