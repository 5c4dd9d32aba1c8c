//! Fast impacts between dynamic solids, one of which is swept, taken in order of time.
//!
//! An impact joins its two bodies in a group, and adds the plane of their first touch as a constraint on where they
//! end. The group goes back to that moment, and the mover takes each body from there to the nearest ends that all the
//! constraints allow. Walls that get in the way become constraints too. Slow impacts are left to the ordinary solver,
//! and so is the jostling in `crowds`.

use smallvec::SmallVec;

use super::crowds::Crowds;
use super::least_squares::{self, Constraint, Point};
use super::{halves, shares};
use crate::base::{Bits, Dim, Pose, Vector, VectorOps, max, min, slowed, velocity_for, within_world};
use crate::contacts::{Key, Record, RecordFlags};
use crate::geometry::Separation;
use crate::mover::{Mover, Policy, Request, WallContact};
use crate::scene::Scene;
use crate::step::Step;
use crate::step::travellers::Arrival;
use crate::store::{ColliderFlags, NONE};

/// The most impacts in a row that a step follows, and the most constraints in a group.
const MAX_PASSES: usize = 64;
const MAX_CONSTRAINTS: usize = 128;
/// The most times that a group is solved again for the walls that it has found.
const MAX_WALL_ROUNDS: usize = 4;

/// The first touch of two dynamic solids.
#[derive(Clone, Copy)]
struct Touch<D: Dim> {
    colliders: [u32; 2],
    time: f32,
    found: Separation<D>,
    /// How far they would go on into each other.
    blocked: f32,
}

/// A constraint, the time from which it holds and, unless it is a wall's, its touch.
type Held<D> = (Constraint, f32, Option<Touch<D>>);

#[derive(Default)]
struct Group<D: Dim> {
    bodies: SmallVec<[u32; 2]>,
    constraints: SmallVec<[Held<D>; 2]>,
    /// When its latest impact happened.
    time: f32,
}

#[derive(Default)]
pub(super) struct Impacts<D: Dim> {
    groups: Vec<Group<D>>,
    /// The bodies that are in groups, and by body, which.
    pub knocked: Bits,
    group_of: Vec<u32>,
    /// The groups that this pass has changed, and their bodies.
    changed: Bits,
    pub restarted: Bits,
    crowds: Crowds,
    slow: Vec<Touch<D>>,
    fast: Vec<Touch<D>>,
    /// A time's bits, and a place in `fast`.
    order: Vec<u64>,
    points: Vec<Point>,
    constraints: Vec<Constraint>,
    solver: least_squares::Solver,
    waypoints: Vec<(f32, D::Vector)>,
}

impl<D: Dim> Impacts<D> {
    fn group(&self, body: u32) -> Option<&Group<D>> {
        self.knocked.contains(body).then(|| &self.groups[self.group_of[body as usize] as usize])
    }

    /// Whether something that happened to some colliders at a time still does, now that this pass has turned them.
    fn stands(&self, scene: &Scene<D>, colliders: [u32; 2], time: f32) -> bool {
        let bodies = colliders.map(|collider| scene.proxies[collider as usize].body);
        bodies
            .into_iter()
            .all(|body| !self.restarted.contains(body) || self.group(body).is_none_or(|group| time < group.time))
    }

    /// Puts a body in a group, with any that it was already grouped with. Gives its place there.
    fn join(&mut self, index: usize, body: u32) -> u32 {
        if !self.knocked.contains(body) {
            self.knocked.set(body, true);
            self.group_of[body as usize] = index as u32;
            self.groups[index].bodies.push(body);
        } else if self.group_of[body as usize] as usize != index {
            let other = std::mem::take(&mut self.groups[self.group_of[body as usize] as usize]);
            let (first, group) = (self.groups[index].bodies.len() as u32, &mut self.groups[index]);
            other.bodies.iter().for_each(|&body| self.group_of[body as usize] = index as u32);
            group.bodies.extend(other.bodies);
            group.constraints.extend(other.constraints.into_iter().map(|mut each| {
                each.0.points = each.0.points.map(|point| point.saturating_add(first));
                each
            }));
        }
        self.groups[index].bodies.iter().take_while(|&&other| other != body).count() as u32
    }
}

impl<D: Dim> Step<D> {
    pub(super) fn resolve_impacts(&mut self, scene: &mut Scene<D>) {
        let impacts = &mut self.sweeps.impacts;
        impacts.groups.clear();
        impacts.knocked.clear();
        impacts.group_of.resize(scene.motions.len(), NONE);
        let mut first_pair = 0;
        for pass in 0..MAX_PASSES {
            self.find_touches(scene, first_pair);
            self.leave_jostles(scene, pass == 0);
            if self.sweeps.impacts.fast.is_empty() {
                break;
            }
            self.take_earliest(scene);
            let impacts = &mut self.sweeps.impacts;
            self.travellers
                .findings
                .pairs
                .retain(|Record { key, fraction, .. }| impacts.stands(scene, key.colliders(), *fraction));
            self.travellers
                .findings
                .cells
                .retain(|Record { key, fraction, .. }| impacts.stands(scene, key.colliders(), *fraction));
            let mut slow = std::mem::take(&mut impacts.slow);
            slow.retain(|touch| impacts.stands(scene, touch.colliders, touch.time));
            impacts.slow = slow;
            let changed = std::mem::take(&mut impacts.changed);
            self.among_walls(scene, &mut |step, mover| {
                changed.iter().for_each(|group| step.restart(mover, group as usize))
            });
            self.sweeps.impacts.changed = changed;
            self.arrive(scene);
            first_pair = self.pair_new_paths(scene);
        }
        let Impacts { groups, slow, .. } = &mut self.sweeps.impacts;
        let stops = groups
            .iter()
            .flat_map(|group| &group.constraints)
            .filter_map(|each| Some((each.2?, RecordFlags::RESOLVED)));
        let grazes = slow.drain(..).map(|touch| (touch, RecordFlags::ONLY_AT_START.when(touch.time == 0.0)));
        for (Touch { colliders: [a, b], time, found, blocked }, flags) in stops.chain(grazes) {
            let is_swept = [a, b].iter().any(|&collider| scene.proxies[collider as usize].is(ColliderFlags::SWEPT));
            let (depth, fraction) = (max(blocked, 0.0), if is_swept { time } else { f32::INFINITY });
            self.travellers.findings.add(
                scene,
                &WallContact { depth, fraction, ..WallContact::touching(a, scene.fixture(b), found) },
                flags,
            );
        }
    }

    /// Finds the first touches of the solid pairs from one on, since either was last turned aside.
    fn find_touches(&mut self, scene: &Scene<D>, first_pair: usize) {
        self.sweeps.impacts.fast.clear();
        for index in first_pair..self.sweeps.pairs.len() {
            let (colliders, impacts) = (halves(self.sweeps.pairs[index]), &self.sweeps.impacts);
            if shares(scene, colliders).is_none() {
                continue;
            }
            let bodies = colliders.map(|collider| scene.proxies[collider as usize].body);
            let groups = bodies.map(|body| impacts.group(body));
            let mut known = groups.iter().flatten().flat_map(|group| &group.constraints);
            if known.any(|each| each.2.is_some_and(|touch| touch.colliders == colliders)) {
                continue;
            }
            let [a, b] = bodies.map(|body| self.paths.start_time(scene, body));
            let since = groups.iter().flatten().fold(max(a, b), |since, group| max(since, group.time));
            let Some((time, found)) = self.paths.first_touch(scene, &self.moves, colliders, since) else { continue };
            let [a, b] = bodies.map(|body| self.paths.remaining(scene, body, time));
            let touch = Touch { colliders, time, found, blocked: (a - b).dot(found.normal) - max(found.gap, 0.0) };
            let [a, b] = bodies.map(|body| scene.motions[body as usize].min_extent);
            let is_fast = touch.blocked > 0.5 * min(a, b)
                && bodies.iter().all(|&body| !self.broad_phase.wall_flags.buried.contains(body));
            if is_fast { &mut self.sweeps.impacts.fast } else { &mut self.sweeps.impacts.slow }.push(touch);
        }
    }

    /// Counts the jostling in crowds as slow. The crowds are those of the first paths.
    fn leave_jostles(&mut self, scene: &Scene<D>, is_first_pass: bool) {
        let Impacts { crowds, slow, fast, .. } = &mut self.sweeps.impacts;
        let bodies = |touch: &Touch<D>| touch.colliders.map(|collider| scene.proxies[collider as usize].body);
        if is_first_pass && !fast.is_empty() {
            crowds.find(slow.iter().chain(&*fast).flat_map(bodies));
        }
        slow.extend(
            fast.extract_if(.., |touch| crowds.is_jostle(scene, &self.paths, bodies(touch), touch.time, self.dt)),
        );
    }

    /// Takes the earliest impact of each group. A later one may never happen, and will be found again if it does.
    fn take_earliest(&mut self, scene: &Scene<D>) {
        let impacts = &mut self.sweeps.impacts;
        impacts.changed.clear();
        impacts.restarted.clear();
        impacts.order.clear();
        impacts
            .order
            .extend(impacts.fast.iter().zip(0..).map(|(touch, index)| u64::from(touch.time.to_bits()) << 32 | index));
        impacts.order.sort_unstable();
        for place in 0..impacts.order.len() {
            let touch @ Touch { colliders, time, found, .. } = impacts.fast[halves(impacts.order[place])[1] as usize];
            let bodies = colliders.map(|collider| scene.proxies[collider as usize].body);
            let size: usize =
                bodies.iter().filter_map(|&body| impacts.group(body)).map(|group| group.constraints.len()).sum();
            if bodies.iter().any(|&body| impacts.restarted.contains(body)) || size >= MAX_CONSTRAINTS {
                continue;
            }
            let index = impacts.groups.len();
            impacts.groups.push(Group { time, ..Group::default() });
            let [a, b] = bodies.map(|body| self.paths.position(scene, body, time).widen());
            let (normal, share) = (found.normal.widen(), shares(scene, colliders).unwrap_or_default());
            let (mut limit, mut points) = ((a - b).dot(normal) + f64::from(max(found.gap, 0.0)), [NONE; 2]);
            for (side, body) in bodies.into_iter().enumerate() {
                // A side that its mask or mass keeps from being moved is a wall to the other.
                if share == side as f32 {
                    limit += scene.motions[body as usize].position.widen().dot(normal) * [-1.0, 1.0][side];
                } else {
                    points[side] = impacts.join(index, body);
                }
            }
            let group = &mut impacts.groups[index];
            group.constraints.retain(|each| each.1 <= time);
            group.constraints.push((Constraint { points, normal, limit, is_active: true }, time, Some(touch)));
            group.bodies.iter().for_each(|&body| impacts.restarted.set(body, true));
            impacts.changed.set(index as u32, true);
        }
    }

    /// Moves a group's bodies again from the time of its latest impact.
    fn restart(&mut self, mover: &mut Mover<D>, index: usize) {
        let (scene, mut group) = (mover.scene, std::mem::take(&mut self.sweeps.impacts.groups[index]));
        for round in 1..=MAX_WALL_ROUNDS {
            let Impacts { points, constraints, solver, .. } = &mut self.sweeps.impacts;
            points.clear();
            points.extend(group.bodies.iter().map(|&body| {
                let (delta, carried) = self.paths.wish(scene, body, self.dt);
                let wish = self.paths.start(body).widen() + (delta + carried).widen();
                let inverse_mass = 1.0 / f64::from(scene.motions[body as usize].mass);
                Point { wish, travel: (delta + carried).widen().length(), end: wish, inverse_mass }
            }));
            constraints.clear();
            constraints.extend(group.constraints.iter().map(|each| each.0));
            solver.solve(points, constraints, f64::from(scene.settings.tolerance) / 16.0);
            group.constraints.iter_mut().zip(constraints).for_each(|(each, solved)| each.0 = *solved);
            let known = group.constraints.len();
            for place in (0..group.bodies.len()).filter(|_| round < MAX_WALL_ROUNDS) {
                let (end, target) =
                    (self.move_again(mover, &group, place).0.position, self.sweeps.impacts.points[place].end);
                let (short, touch) = (D::Vector::narrow(target - end.widen()), mover.tolerance.touch);
                let mut normals = mover
                    .log
                    .blocked
                    .iter()
                    .map(|plane| plane.normal)
                    .filter(|normal| normal.dot(short) > touch)
                    .peekable();
                let otherwise = short.unit().filter(|_| normals.peek().is_none() && short.length() > 2.0 * touch);
                for normal in normals.chain(otherwise).map(VectorOps::widen) {
                    let wall = Constraint {
                        points: [place as u32, NONE],
                        normal,
                        limit: normal.dot(end.widen()),
                        is_active: true,
                    };
                    group.constraints.push((wall, group.time, None));
                }
            }
            if group.constraints.len() == known {
                break;
            }
        }
        for (place, &body) in group.bodies.iter().enumerate() {
            let (time, from) = (group.time, self.paths.position(scene, body, group.time));
            let (pose, state) = self.move_again(mover, &group, place);
            let waypoints = &mut self.sweeps.impacts.waypoints;
            waypoints.clear();
            waypoints.extend(self.paths.waypoints(body).iter().filter(|point| point.0 < time));
            waypoints.push((time, from));
            waypoints.extend_from_slice(&mover.log.waypoints);
            self.paths.set_waypoints(body, waypoints);

            let (delta, carried) = self.paths.wish(scene, body, self.dt);
            let velocity = mover.unblocked(velocity_for(delta, self.dt));
            let push = (pose.position - from) / max(1.0 - time, 1e-6) - carried - velocity * self.dt;
            mover.report(pose, &mut self.travellers.findings);
            self.broad_phase.entries.set_start(body, from);
            self.broad_phase.wall_flags.near_walls.set(body, true);
            self.travellers.states.extend(state.map(|state| (body, state)));
            self.travellers.arrivals.push(Arrival {
                body,
                position: pose.position,
                slid: slowed(velocity, push, self.dt),
            });
        }
        self.sweeps.impacts.groups[index] = group;
    }

    /// Moves one of a group from where it was at the impact toward the end that was found for it.
    fn move_again(
        &self,
        mover: &mut Mover<D>,
        group: &Group<D>,
        place: usize,
    ) -> (Pose<D>, Option<crate::types::CharacterState<D>>) {
        let (scene, body, point) = (mover.scene, group.bodies[place], self.sweeps.impacts.points[place]);
        let from = Pose { position: self.paths.position(scene, body, group.time), ..scene.pose_of(body) };
        mover.take_body(body, from);
        let mut delta =
            point.end - from.position.widen() - (self.paths.wish(scene, body, self.dt).1 * (1.0 - group.time)).widen();
        // It goes on pressing on the walls that it already touches, so that they still stop it and hold it up.
        for Constraint { normal, limit, .. } in group
            .constraints
            .iter()
            .filter(|each| each.2.is_none() && each.0.points[0] == place as u32)
            .map(|each| each.0)
        {
            if (normal.dot(from.position.widen()) - limit).abs() <= f64::from(mover.tolerance.touch) {
                delta += normal * (normal.dot(point.wish) - limit).max(0.0);
            }
        }
        let delta = within_world(from.position, D::Vector::narrow(delta));
        let controller = scene.bodies[body as usize].controller();
        let mut state = controller.map(|controller| controller.state);
        let policy = controller
            .zip(state.as_mut())
            .map_or(Policy::Slide, |(controller, state)| Policy::Walk(&controller.settings, state));
        (
            mover
                .move_shape(
                    Request { from, delta, rotation: from.rotation, start: max(group.time, f32::MIN_POSITIVE) },
                    policy,
                )
                .pose,
            state,
        )
    }
}
