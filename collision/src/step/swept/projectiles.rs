//! Projectiles: a body ends its step where a collider that `stops` first touches a solid.

use super::halves;
use crate::base::{Dim, Pose, Vector, VectorOps, max, min};
use crate::contacts::{Key, RecordFlags};
use crate::mover::{Mover, WallContact};
use crate::scene::Scene;
use crate::step::Step;
use crate::step::travellers::Arrival;
use crate::store::{ColliderFlags, Sparse};

#[derive(Clone, Copy)]
struct Stop<D: Dim> {
    position: D::Vector,
    contact: WallContact<D>,
}

#[derive(Default)]
pub(super) struct Projectiles<D: Dim> {
    /// By body.
    stops: Sparse<Stop<D>>,
    waypoints: Vec<(f32, D::Vector)>,
}

impl<D: Dim> Projectiles<D> {
    fn offer(&mut self, body: u32, stop: Stop<D>) {
        if self.stops.get(body).is_none_or(|first| stop.contact.fraction < first.contact.fraction) {
            self.stops.set(body, stop);
        }
    }
}

impl<D: Dim> Step<D> {
    pub(super) fn stop_projectiles(&mut self, scene: &mut Scene<D>) {
        self.sweeps.projectiles.stops.clear();
        self.among_walls(scene, &mut |step, mover| {
            let scene = mover.scene;
            let any_wall_moves = scene.walls_may_move();
            for collider in scene.stopping.iter().filter(|&collider| scene.swept.contains(collider)) {
                if step.broad_phase.wall_flags.near_walls.contains(scene.proxies[collider as usize].body)
                    || (any_wall_moves && scene.meets_moving_wall(&step.paths.bounds(scene, mover.moves, collider)))
                {
                    step.stop_at_walls(mover, collider);
                }
            }
            for index in 0..step.sweeps.pairs.len() {
                let [a, b] = halves(step.sweeps.pairs[index]);
                step.stop_at_body(scene, [a, b]);
                step.stop_at_body(scene, [b, a]);
            }
            step.cut_paths(mover);
        });
        self.arrive(scene);
    }

    fn stop_at_walls(&mut self, mover: &mut Mover<D>, collider: u32) {
        let (scene, body) = (mover.scene, mover.scene.proxies[collider as usize].body);
        let points = self.paths.points(scene, body);
        let stretches = points.windows(2).map(|two| [two[0], two[1]]).filter(|two| two[0].0 < two[1].0);
        let tests = mover.narrow_tests;
        for [(start, from), (end, to)] in stretches {
            if let Some((part, hit)) = mover.cast_projectile(collider, from, to - from) {
                let contact = WallContact { fraction: start + (end - start) * part, ..hit.contact(collider) };
                return self.sweeps.projectiles.offer(body, Stop { position: hit.position, contact });
            }
        }
        // Whether a shot that meets nothing is cast at all follows a cache, which no diagnostic may show.
        mover.narrow_tests = tests;
    }

    fn stop_at_body(&mut self, scene: &Scene<D>, colliders @ [own, other]: [u32; 2]) {
        let [of_own, of_other] = colliders.map(|collider| &scene.proxies[collider as usize]);
        if !of_other.is(ColliderFlags::SOLID | ColliderFlags::DYNAMIC)
            || !scene.is_stopped_by(own, &scene.fixture(other))
        {
            return;
        }
        let Some((time, mut found)) = self.paths.first_touch(scene, &self.moves, colliders, 0.0) else { return };
        let left = |body: u32| self.paths.remaining(scene, body, time);
        let (motion, mut time) = (left(of_own.body) - left(of_other.body), time);
        if time == 0.0 {
            // Whether it starts by leaving shows a little farther on.
            let nudge = min(4.0 * scene.settings.tolerance_at(found.point.max_abs()) / motion.length(), 0.5);
            let Some(later) = self.paths.first_touch(scene, &self.moves, colliders, nudge) else { return };
            (time, found) = (if later.0 > nudge { later.0 } else { 0.0 }, later.1);
            if motion.dot(found.normal) <= 0.0 {
                return;
            }
        }
        let depth = max(motion.dot(found.normal), 0.0);
        let contact = WallContact { fraction: time, depth, ..WallContact::touching(own, scene.fixture(other), found) };
        let position = self.paths.position(scene, of_own.body, time);
        self.sweeps.projectiles.offer(of_own.body, Stop { position, contact });
    }

    /// Ends the paths at their stops, and reports from there.
    fn cut_paths(&mut self, mover: &mut Mover<D>) {
        let (scene, Projectiles { stops, waypoints }) = (mover.scene, &mut self.sweeps.projectiles);
        let happened = |colliders: [u32; 2], time: f32| {
            let stop = |collider: u32| stops.get(scene.proxies[collider as usize].body);
            colliders.into_iter().filter_map(stop).all(|stop| time <= stop.contact.fraction)
        };
        self.travellers.findings.pairs.retain(|record| happened(record.key.colliders(), record.fraction));
        self.travellers.findings.cells.retain(|record| happened(record.key.colliders(), record.fraction));
        for (body, Stop { position, contact }) in stops.iter() {
            waypoints.clear();
            waypoints.extend(self.paths.waypoints(body).iter().filter(|point| point.0 < contact.fraction));
            waypoints.push((contact.fraction, position));
            self.paths.set_waypoints(body, waypoints);
            if self.broad_phase.wall_flags.near_walls.contains(body) {
                let pose = Pose { position, ..scene.pose_of(body) };
                mover.take_body(body, pose);
                mover.report(pose, &mut self.travellers.findings);
            }
            // Its move is no longer its velocity, and only a body near walls has a start of its own.
            self.broad_phase.entries.set_start(body, self.paths.start(body));
            self.broad_phase.wall_flags.near_walls.set(body, true);
            self.travellers.findings.add(scene, &contact, RecordFlags::RESOLVED);
            let velocity = scene.motions[body as usize].slid;
            let taken = max(velocity.dot(contact.normal), 0.0);
            self.travellers.arrivals.push(Arrival { body, position, slid: velocity - contact.normal * taken });
        }
    }
}
