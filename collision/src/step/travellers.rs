//! Moving bodies among walls while the world is only read, so that threads can share them.

use super::either;
use super::standstills::{StandstillCache, Standstills, is_same};
use crate::base::threads::Lists;
use crate::base::{Aabb, Dim, Pose, Vector, VectorOps, clamped, limits, tidy, velocity_for, within_world};
use crate::geometry::project;
use crate::mover::{Buffers, FastMove, FastPath, Findings, Held, Move, Mover, Policy, Request};
use crate::scene::Scene;
use crate::solver::NewWalls;
use crate::store::{BodyFlags, Motion};
use crate::types::{CharacterState, Surface};

/// How a body's own move began and went.
#[derive(Clone, Copy)]
pub(super) struct Departure<D: Dim> {
    pub body: u32,
    pub from: D::Vector,
    /// How many of the waypoints are its own.
    pub waypoints: u32,
    /// Whether it came near anything.
    pub is_near: bool,
    pub is_buried: bool,
}

/// Where a body ends.
#[derive(Clone, Copy)]
pub(super) struct Arrival<D: Dim> {
    pub body: u32,
    pub position: D::Vector,
    pub slid: D::Vector,
}

/// What moves have come to, to be written once the world is no longer being read.
#[derive(Default)]
pub(super) struct Travellers<D: Dim> {
    pub departures: Vec<Departure<D>>,
    pub arrivals: Vec<Arrival<D>>,
    /// The solver bodies whose pushes walls cut short, and how far they went.
    pub cut_short: Vec<(u32, D::Vector)>,
    /// The bodies that had a target, and how near to it they came.
    pub reached: Vec<(u32, Pose<D>)>,
    pub states: Vec<(u32, CharacterState<D>)>,
    /// The characters that walked by a fast path, whose state is only their ground.
    pub grounds: Vec<(u32, Option<Surface<D>>)>,
    pub standstills: Standstills<D>,
    /// The moves that other bodies must reckon with.
    pub moves: Vec<Move<D>>,
    /// Bodies, and how far moving walls drove them in their own moves.
    pub shoves: Vec<(u32, D::Vector)>,
    /// While anything is swept: where paths turned, and the motions of those that did not just follow their velocity.
    pub waypoints: Vec<(f32, D::Vector)>,
    pub wishes: Vec<(u32, D::Vector, D::Vector)>,
    /// The bits of their colliders' layers and masks.
    pub filters: (u32, u32),
    pub narrow_tests: u32,
    pub findings: Findings<D>,
    pub walls: NewWalls<D>,
    /// Boxed, to be lent out cheaply.
    pub buffers: Option<Box<Buffers<D>>>,
}

impl<D: Dim> Lists for Travellers<D> {
    fn join(&mut self, later: &mut Self) {
        self.departures.append(&mut later.departures);
        self.arrivals.append(&mut later.arrivals);
        self.cut_short.append(&mut later.cut_short);
        self.reached.append(&mut later.reached);
        self.states.append(&mut later.states);
        self.grounds.append(&mut later.grounds);
        self.standstills.join(&mut later.standstills);
        self.moves.append(&mut later.moves);
        self.shoves.append(&mut later.shoves);
        self.waypoints.append(&mut later.waypoints);
        self.wishes.append(&mut later.wishes);
        self.add_filter(std::mem::take(&mut later.filters));
        self.add_tests(std::mem::take(&mut later.narrow_tests));
        self.findings.append(&mut later.findings);
        self.walls.append(&mut later.walls);
        self.buffers().squeezed().append(later.buffers().squeezed());
    }
}

impl<D: Dim> Travellers<D> {
    #[inline(never)]
    pub fn buffers(&mut self) -> &mut Buffers<D> {
        self.buffers.get_or_insert_default()
    }

    /// They must be put back.
    #[inline(never)]
    pub fn take_buffers(&mut self) -> Box<Buffers<D>> {
        self.buffers.take().unwrap_or_default()
    }

    #[inline]
    pub fn add_tests(&mut self, tests: u32) {
        self.narrow_tests = self.narrow_tests.wrapping_add(tests);
    }

    /// Makes a body's own move.
    #[inline(always)]
    pub fn advance(&mut self, mover: &mut Mover<D>, cache: &StandstillCache<D>, body: u32) {
        let motion = &mover.scene.motions[body as usize];
        if motion.flags.contains(BodyFlags::STOOD_STILL) && self.repeat(mover, cache, body).is_some() {
            return;
        }
        let before = self.tally(mover);
        let region = match motion.is_plain() && motion.min_extent == 0.0 {
            true => return self.pass_through(mover, body),
            false => self.take_fast_path(mover, body).unwrap_or_else(|| self.travel(mover, body)),
        };
        if let Some(region) = region {
            self.note_standstill(mover, cache, region, before);
        }
    }

    /// For a body of triggers, which nothing stops.
    #[inline(never)]
    fn pass_through(&mut self, mover: &mut Mover<D>, body: u32) {
        let Motion { position: from, velocity, .. } = mover.scene.motions[body as usize];
        let position = clamped(from + within_world(from, velocity * mover.dt), limits::COORDINATE);
        let is_near = self.report_triggers(mover, body, position, self.findings.cells.len());
        self.add_filters(mover.scene, body);
        self.departures.push(Departure { body, from, waypoints: 0, is_near, is_buried: false });
        self.arrivals.push(Arrival { body, position, slid: velocity });
    }

    /// Gives what [`Self::travel`] does, unless it gives up.
    #[inline(always)]
    fn take_fast_path(&mut self, mover: &mut Mover<D>, body: u32) -> Option<Option<Aabb<D>>> {
        let scene = mover.scene;
        let motion @ &Motion { position: from, mut velocity, .. } = &scene.motions[body as usize];
        let has_target = motion.flags.contains(BodyFlags::HAS_TARGET);
        let target = if has_target { Some(straight_target(scene, body)?) } else { None };
        let mut delta = velocity * mover.dt;
        if let Some(target) = target {
            delta = target.position - from;
            velocity = velocity_for(delta, mover.dt);
        }
        let (fast, controller) = (FastPath::of(scene, body, delta)?, scene.walker(body));
        let first_cell = self.findings.cells.len();
        let FastMove { position, mut is_near, narrow_tests } = match controller {
            None => fast.among_walls(mover, &Held::new(), &mut self.findings)?,
            Some(controller) => {
                let (moved, ground) = fast.walk(mover, controller, &mut self.findings)?;
                self.grounds.push((body, ground));
                moved
            }
        };
        if motion.floats() {
            self.states.push((body, CharacterState { wall: mover.wall_met(position), ..CharacterState::default() }));
        }
        let slid = tidy(project(velocity, &mover.log.blocked).unwrap_or_default());
        self.add_tests(narrow_tests);
        self.add_filter(fast.filter());
        if fast.has_triggers {
            is_near |= self.report_triggers(mover, body, position, first_cell);
            self.add_filters(scene, body);
        }
        let waypoints = self.add_waypoints(mover);
        self.departures.push(Departure { body, from, waypoints, is_near, is_buried: false });
        self.arrivals.push(Arrival { body, position, slid });
        if let Some(target) = target {
            self.end_travel(scene, body, Pose { position, ..target }, [delta, D::Vector::ZERO]);
        }
        Some((is_same::<D>(position, from) && !has_target).then(|| fast.reach()))
    }

    /// Lists what others must know of a body that has reached a pose by a motion, and was carried by another.
    #[inline(never)]
    fn end_travel(&mut self, scene: &Scene<D>, body: u32, pose: Pose<D>, [delta, carried]: [D::Vector; 2]) {
        let (motion, from) = (&scene.motions[body as usize], scene.pose_of(body));
        let has_target = scene.bodies[body as usize].target().is_some();
        if !scene.swept.is_empty() && motion.is_dynamic() && (has_target || !carried.is_zero()) {
            self.wishes.push((body, delta, carried));
        }
        if pose != from && (motion.is_wall() || pose.rotation != from.rotation) {
            self.moves.push(Move::new(body, from, pose));
        }
        for &travel in scene.travels_of(body) {
            self.moves.push(Move { travel: Some(travel), ..Move::new(body, from, pose) });
        }
        if motion.flags.contains(BodyFlags::HAS_TARGET) {
            self.reached.push((body, pose));
        }
    }

    /// The state that the last move has left a body with, if it is a character.
    pub(super) fn last_state(&self, body: u32) -> Option<CharacterState<D>> {
        let of_ground = |&(_, ground): &(u32, _)| CharacterState { ground, ..CharacterState::default() };
        let whole = self.states.last().filter(|last| last.0 == body).map(|last| last.1);
        whole.or_else(|| self.grounds.last().filter(|last| last.0 == body).map(of_ground))
    }

    /// For a body that has moved without the whole mover. Says whether they came near anything.
    #[inline]
    pub(super) fn report_triggers(
        &mut self,
        mover: &mut Mover<D>,
        body: u32,
        position: D::Vector,
        first_cell: usize,
    ) -> bool {
        let (scene, tests) = (mover.scene, mover.narrow_tests);
        mover.report_unstopped(body, Pose { position, ..scene.pose_of(body) }, first_cell, &mut self.findings);
        mover.narrow_tests != tests
    }

    /// Makes a body's own move by way of the whole mover. If it stood still, and would again among the same walls, gives
    /// the region in which those matter.
    #[inline(never)]
    pub fn travel(&mut self, mover: &mut Mover<D>, body: u32) -> Option<Aabb<D>> {
        let (scene, dt, tests) = (mover.scene, mover.dt, mover.narrow_tests);
        let (motion, rest, from) = (&scene.motions[body as usize], &scene.bodies[body as usize], scene.pose_of(body));
        let target = rest.target();
        let delta =
            target.map_or_else(|| within_world(from.position, motion.velocity * dt), |to| to.position - from.position);
        let rotation = target.map_or(from.rotation, |to| to.rotation);
        let policy = match rest.controller() {
            None => Policy::Slide,
            Some(controller) => {
                let last = self.states.len();
                self.states.push((body, controller.state));
                Policy::Walk(&controller.settings, &mut self.states[last].1)
            }
        };
        mover.take_body(body, from);
        let is_reshaped =
            rotation != from.rotation && (scene.is_reshaped_by(body, rotation) || !scene.travels_of(body).is_empty());
        let request = Request { from, delta, rotation: if is_reshaped { rotation } else { from.rotation }, start: 0.0 };
        let outcome = mover.move_shape(request, policy);
        let reached = target.filter(|_| outcome.pose.position == from.position + delta);
        let pose = reached.unwrap_or(Pose { rotation, ..outcome.pose });
        let velocity = if target.is_some() { velocity_for(delta, dt) } else { motion.velocity };
        let slid = if outcome.buried { D::Vector::default() } else { mover.unblocked(velocity) };
        let waypoints = self.add_waypoints(mover);
        if outcome.shoved.max_abs() > scene.settings.tolerance {
            self.shoves.push((body, outcome.shoved));
        }
        mover.report(pose, &mut self.findings);
        self.end_travel(scene, body, pose, [delta, outcome.carried]);
        self.add_filters(scene, body);
        let is_near = mover.narrow_tests != tests || !mover.obstacles.is_empty();
        self.departures.push(Departure { body, from: from.position, waypoints, is_near, is_buried: outcome.buried });
        self.arrivals.push(Arrival { body, position: pose.position, slid });
        let stood = is_same::<D>(pose.position, from.position) && outcome.carried.is_zero() && !outcome.buried;
        if stood && !motion.flags.contains(BodyFlags::HAS_TARGET) {
            mover.region_seen(from.position, delta)
        } else {
            None
        }
    }

    #[inline(always)]
    fn add_filter(&mut self, filter: (u32, u32)) {
        self.filters = either(self.filters, filter);
    }

    #[inline]
    pub(super) fn add_filters(&mut self, scene: &Scene<D>, body: u32) {
        for proxy in scene.active_colliders(body).map(|collider| &scene.proxies[collider as usize]) {
            self.add_filter((proxy.layer, proxy.mask));
        }
    }

    /// Takes those of the last move, and gives how many it kept.
    #[inline(always)]
    fn add_waypoints(&mut self, mover: &Mover<D>) -> u32 {
        if mover.scene.swept.is_empty() {
            return 0;
        }
        self.waypoints.extend_from_slice(&mover.log.waypoints);
        mover.log.waypoints.len() as u32
    }
}

/// A body's target, if a motion ends just there and it changes nothing else that a fast path reads.
#[cfg_attr(not(target_family = "wasm"), inline(never))]
fn straight_target<D: Dim>(scene: &Scene<D>, body: u32) -> Option<Pose<D>> {
    // It only saves time, which in WebAssembly is not worth the bytes.
    cfg!(not(target_family = "wasm")).then_some(())?;
    let (from, to) = (scene.pose_of(body), scene.bodies[body as usize].target()?);
    let is_alone = !scene.motions[body as usize].flags.contains(BodyFlags::SEVERAL_COLLIDERS);
    let keeps_shape = to.rotation == from.rotation || (is_alone && !scene.is_reshaped_by(body, to.rotation));
    let delta = to.position - from.position;
    (keeps_shape && scene.travels_of(body).is_empty() && is_same::<D>(from.position + delta, to.position)).then_some(to)
}
