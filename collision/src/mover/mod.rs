//! The mover: one shape among the things that it cannot move, by collide and slide.
//!
//! Every move of a body among fixed colliders and terrain is one call of [`Mover::move_shape`].
//!
//! 1. What is near is gathered into a list of convex obstacles, each with its own motion (`gather`, `moving_walls`).
//! 2. An obstacle that the shape starts outside is hard. One that it starts inside is a soft plane, on the side that
//!    the shape came from (`soft`). Only a shape that came from no side searches for room (`search`).
//! 3. The shape is cast in each obstacle's frame (`cast`, `seams`, `one_way`), and slides on the planes that it meets
//!    (`slide`). Soft planes only add to the motion that is cast, so nothing hard is ever crossed.
//! 4. A character is a policy for that slide (`character`).

mod buffers;
mod cast;
mod character;
mod clearance;
mod fast_paths;
mod findings;
mod gather;
mod move_shape;
mod moving_walls;
mod nearby;
mod one_way;
mod projectile;
mod report;
mod seams;
mod search;
mod sides;
mod slide;
mod soft;
mod tangles;
mod wall_planes;

use std::cell::Cell;

pub(crate) use buffers::{Buffers, Squeezed};
use buffers::{Lists, Spare, recycle};
use cast::CastHit;
pub(crate) use cast::flush_with_face;
use character::Kerbs;
use clearance::{Clearances, Reach};
pub(crate) use fast_paths::{FastMove, FastPath, Held};
pub(crate) use findings::{Findings, WallContact};
pub(crate) use move_shape::{Policy, Request};
pub(crate) use moving_walls::Move;
pub(crate) use wall_planes::WallPlane;

use crate::base::tolerance::Tolerance;
use crate::base::{Aabb, Bits, Dim, FITS_IN_CACHE, Pose, Vector, VectorOps, min, prefetch};
use crate::geometry::{Convex, Core, Plane, Separation, separation_within};
use crate::scene::{Fixture, FixtureId, QueryFilter, Scene, Scope};
use crate::shape::PlacedShape;
use crate::store::{BodyFlags, ColliderFlags, NONE};

/// The share of an overlap at rest that any two tests agree on, however they round.
const SURELY_AT_REST: f32 = 0.9;

/// A convex part of the moving shape, from its position.
#[derive(Clone, Copy)]
struct Part<'w, D: Dim> {
    convex: Convex<'w, D>,
    bounds: Aabb<D>,
    collider: u32,
    /// Its layer and mask.
    filter: (u32, u32),
}

/// A convex part of something near the shape, where the present substep leaves it.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'w, D: Dim> {
    pub convex: Convex<'w, D>,
    bounds: Aabb<D>,
    pub fixture: Fixture<D>,
    /// Which of the fixture's parts it is.
    index: u32,
    /// How far it goes in the present substep.
    motion: D::Vector,
}

/// What has happened in a move so far. It only grows, so a trial is taken back by cutting it short.
#[derive(Default)]
pub(crate) struct Log<D: Dim> {
    pub contacts: Vec<WallContact<D>>,
    /// The planes that blocked the motion. A limit is how far the plane recedes in a whole step.
    pub blocked: Vec<Plane<D>>,
    /// Where the path turned, and at what fraction of the step.
    pub waypoints: Vec<(f32, D::Vector)>,
    /// After a fast path, what the last of those planes is on, if there are any.
    last_met: Option<FixtureId>,
    /// The motion that dynamic bodies have taken from a rider, other than by holding it up.
    pub pressed: D::Vector,
}

impl<D: Dim> Log<D> {
    /// Forgets the last move's path, which is all that a fast path logs.
    #[inline(always)]
    fn clear_path(&mut self) {
        self.blocked.clear();
        self.waypoints.clear();
    }
}

/// A part and an obstacle, by their places in the lists, and how they stand.
#[derive(Clone, Copy)]
struct Near<D: Dim> {
    part: usize,
    obstacle: usize,
    found: Separation<D>,
}

pub(crate) struct Mover<'w, D: Dim> {
    pub scene: &'w Scene<D>,
    /// The bodies that have moved or turned in this step, sorted, and the step's length. Empty between steps.
    pub moves: &'w [Move<D>],
    pub dt: f32,
    walls_may_move: bool,
    /// Of the step's soft contacts, those that several movers read at once.
    pub squeezed_before: Option<&'w Squeezed<D>>,
    pub wanted: QueryFilter<'w, D>,
    parts: Vec<Part<'w, D>>,
    /// Of all the parts.
    pub bounds: Aabb<D>,
    /// The largest side of the bounds, and half the smallest side of any part's.
    size: f32,
    min_extent: f32,
    pub tolerance: Tolerance,
    /// Everything that overlaps `covered`, and perhaps more, in a fixed order.
    pub obstacles: Vec<Obstacle<'w, D>>,
    covered: Aabb<D>,
    /// What a fast path has found near.
    walls: Vec<fast_paths::Wall<'w, D>>,
    zones: Vec<fast_paths::Wall<'w, D>>,
    /// All that has been covered in this move, and whether the move has asked about the last step's contacts.
    seen: Aabb<D>,
    has_recalled: Cell<bool>,
    /// Whether exact tests are kept as clearances: the shape has one part, and some obstacle is costly to test.
    keeps_planes: bool,
    substep: moving_walls::Substep<D>,
    one_way: one_way::Mode<D>,
    /// The way up of a rider, which dynamic bodies can lift but not push.
    rider_up: D::Vector,
    kerbs: Kerbs<D::Vector>,
    pub log: &'w mut Log<D>,
    lists: &'w mut Lists<D>,
    /// Where the memory of the lists that borrow from the scene goes back to.
    spare: &'w mut Spare<D>,
    pub narrow_tests: u32,
    /// The obstacles that long casts and substeps have looked at in this move.
    work: usize,
}

/// The tolerance for a shape with these bounds at a position.
#[inline(always)]
fn tolerance_for<D: Dim>(scene: &Scene<D>, bounds: &Aabb<D>, at: D::Vector, min_extent: f32) -> Tolerance {
    Tolerance::new(scene.settings.tolerance, at.max_abs() + bounds.max.max(-bounds.min).largest(), min_extent)
}

/// How a shape stands to a wall, with the older of the two on the negative side of a tie.
#[inline]
fn separation_by_age<D: Dim>(
    own: &Convex<D>,
    at: D::Vector,
    wall: &Convex<D>,
    range: f32,
    wall_is_older: bool,
) -> Separation<D> {
    match wall_is_older {
        true => separation_within(wall, -at, own, range).flipped().moved(at),
        false => separation_within(own, at, wall, range),
    }
}

impl<'w, D: Dim> Mover<'w, D> {
    #[inline(never)]
    pub fn new(scene: &'w Scene<D>, moves: &'w [Move<D>], dt: f32, buffers: &'w mut Buffers<D>) -> Self {
        let Buffers { spare, log, lists } = buffers;
        Self {
            scene,
            moves,
            dt,
            walls_may_move: scene.walls_may_move(),
            squeezed_before: None,
            wanted: QueryFilter::nobody(),
            parts: recycle(&mut spare.parts),
            bounds: Aabb::empty(),
            size: 0.0,
            min_extent: f32::MAX,
            tolerance: Tolerance::default(),
            obstacles: recycle(&mut spare.obstacles),
            covered: Aabb::empty(),
            walls: recycle(&mut spare.walls),
            zones: recycle(&mut spare.zones),
            seen: Aabb::empty(),
            has_recalled: Cell::new(false),
            keeps_planes: false,
            substep: Default::default(),
            one_way: Default::default(),
            rider_up: D::Vector::ZERO,
            kerbs: Kerbs::Unknown,
            log,
            lists,
            spare,
            narrow_tests: 0,
            work: 0,
        }
    }

    /// Brings into the cache what moving some bodies will read.
    #[inline]
    pub fn prefetch(&self, bodies: impl Iterator<Item = u32> + Clone) {
        let firsts = bodies.clone().map(|body| self.scene.motions[body as usize].first);
        self.scene.prefetch_shapes(firsts.filter(|&first| first != NONE));
        if self.scene.dynamic.len() + self.scene.awake_fixed.len() <= FITS_IN_CACHE {
            return;
        }
        for body in bodies {
            let motion = &self.scene.motions[body as usize];
            prefetch(motion);
            self.scene.proxies.get(motion.first as usize).into_iter().for_each(prefetch);
            match motion.flags.contains(BodyFlags::WALKS) || motion.min_extent == 0.0 {
                true => prefetch(&self.scene.bodies[body as usize].last),
                false => self.lists.nearby.prefetch(body),
            }
        }
    }

    /// Starts on a body at a pose. Its parts are those of the colliders that walls stop.
    pub fn take_body(&mut self, body: u32, pose: Pose<D>) {
        self.take_nobody(QueryFilter { body, scope: Scope::Walls, ..QueryFilter::nobody() });
        self.turn(pose.rotation, 1.0);
        self.set_tolerance_at(pose.position);
    }

    /// Whether an obstacle is a dynamic body's that a rider has gathered.
    #[inline(always)]
    fn is_body(&self, fixture: &Fixture<D>) -> bool {
        matches!(self.wanted.scope, Scope::Solids) && self.is_dynamic(fixture)
    }

    #[inline(always)]
    fn is_dynamic(&self, fixture: &Fixture<D>) -> bool {
        matches!(fixture.id, FixtureId::Collider(slot) if self.scene.proxies[slot as usize].is(ColliderFlags::DYNAMIC))
    }

    /// Starts on a shape that has no parts yet.
    pub fn take_nobody(&mut self, wanted: QueryFilter<'w, D>) {
        (self.wanted, self.substep, self.one_way) = (wanted, Default::default(), Default::default());
        self.rewind([0; 3]);
        (self.work, self.kerbs, self.seen, self.has_recalled) = (0, Kerbs::Unknown, Aabb::empty(), Cell::new(false));
        self.lists.soft.clear();
        self.lists.resting_on.clear();
        self.clear_parts();
        self.forget_obstacles();
    }

    fn clear_parts(&mut self) {
        self.parts.clear();
        self.lists.clearances.clear();
        (self.bounds, self.min_extent, self.keeps_planes) = (Aabb::empty(), f32::MAX, false);
    }

    /// Gives the body's parts a rotation, with those that travel on it as they are at a fraction of the step.
    fn turn(&mut self, rotation: D::Rotation, fraction: f32) {
        self.clear_parts();
        let scene = self.scene;
        for collider in scene.chain(self.wanted.body) {
            let proxy = &scene.proxies[collider as usize];
            if proxy.is(ColliderFlags::ACTIVE | ColliderFlags::SOLID | ColliderFlags::DYNAMIC) {
                let filter = (proxy.layer, proxy.mask);
                self.wanted.filter = (self.wanted.filter.0 | filter.0, self.wanted.filter.1 | filter.1);
                let pose = Pose { position: D::Vector::ZERO, rotation };
                if fraction < 1.0
                    && let Some(travel) = scene.travels_of(proxy.body).iter().find(|travel| travel.collider == collider)
                {
                    let placed = scene.colliders[collider as usize].shape.place(travel.placement(fraction, pose));
                    self.add_parts(&placed, collider, filter);
                } else if !proxy.is(ColliderFlags::GENERAL) && rotation == scene.bodies[proxy.body as usize].rotation {
                    let convex = Convex { core: Core::Aligned(proxy.core), radius: proxy.radius };
                    self.add_part(Part { convex, bounds: proxy.bounds(), collider, filter });
                } else {
                    match scene.placed_at(collider, pose) {
                        PlacedShape::Convex(convex) if rotation == scene.bodies[proxy.body as usize].rotation => {
                            self.add_part(Part { convex, bounds: proxy.bounds(), collider, filter });
                        }
                        placed => self.add_parts(&placed, collider, filter),
                    }
                }
            }
        }
    }

    pub fn add_parts(&mut self, placed: &PlacedShape<'w, D>, collider: u32, filter: (u32, u32)) {
        let add = |_, convex: Convex<'w, D>| self.add_part(Part { convex, bounds: convex.bounds(), collider, filter });
        placed.parts_in(&Aabb::everywhere(), add);
    }

    #[inline(always)]
    fn add_part(&mut self, part: Part<'w, D>) {
        self.set_bounds(self.bounds.union(part.bounds));
        self.min_extent = min(self.min_extent, part.bounds.size().smallest() * 0.5);
        self.parts.push(part);
    }

    /// Where a move has looked for walls, or a fast path would have. `None` if it ends inside one, or has asked about
    /// the last step's contacts.
    #[inline(never)]
    pub fn region_seen(&self, from: D::Vector, delta: D::Vector) -> Option<Aabb<D>> {
        let reach = self.bounds.moved(from).grown(fast_paths::range(delta, self.tolerance));
        (self.lists.soft.is_empty() && !self.has_recalled.get()).then(|| self.seen.union(reach))
    }

    /// Whether a wall that may move in this step passes through a region.
    #[inline(always)]
    pub fn meets_moving_wall(&self, region: &Aabb<D>) -> bool {
        self.walls_may_move && self.scene.meets_moving_wall(region)
    }

    /// Whether walls stop any of the body's colliders.
    pub fn is_solid(&self) -> bool {
        !self.parts.is_empty()
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, bounds: Aabb<D>) {
        (self.bounds, self.size) = (bounds, bounds.size().largest());
    }

    #[inline]
    fn set_tolerance_at(&mut self, at: D::Vector) {
        self.tolerance = tolerance_for(self.scene, &self.bounds, at, self.min_extent);
    }

    /// The lengths of the log's lists, to rewind to.
    #[inline]
    fn mark(&self) -> [usize; 3] {
        [self.log.contacts.len(), self.log.blocked.len(), self.log.waypoints.len()]
    }

    #[inline]
    fn rewind(&mut self, [contacts, blocked, waypoints]: [usize; 3]) {
        self.log.contacts.truncate(contacts);
        self.log.blocked.truncate(blocked);
        self.log.waypoints.truncate(waypoints);
    }

    /// Runs something and forgets what it logged.
    #[inline]
    fn trial<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, pressed, result) = (self.mark(), self.log.pressed, run(self));
        self.rewind(mark);
        self.log.pressed = pressed;
        result
    }

    #[inline(always)]
    fn blocks(&self, part: &Part<D>, obstacle: &Obstacle<D>) -> bool {
        obstacle.fixture.solid
            && self.scene.settings.masks.moves(part.filter, obstacle.fixture.filter)
            && !self.scene.ignores_fixture(part.collider, obstacle.fixture.id)
    }

    /// Beyond `range`, the gap may be short.
    fn separation(&self, part: &Part<D>, at: D::Vector, obstacle: &Obstacle<D>, range: f32) -> Separation<D> {
        let is_older = || self.scene.is_older(obstacle.fixture.id, part.collider);
        if let (Some(own), Some(other)) = (part.convex.as_rounded(), obstacle.convex.as_rounded()) {
            return own.separation_or(at, &other, is_older);
        }
        separation_by_age(&part.convex, at, &obstacle.convex, range, is_older())
    }

    /// Lists the parts and obstacles that are `wanted` and at most `range` apart as the substep begins. A negative
    /// range asks for overlaps. Hand the list back to `lists.near`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn near(&mut self, at: D::Vector, range: f32, wanted: fn(&Self, &Part<D>, &Obstacle<D>) -> bool) -> Vec<Near<D>> {
        self.cover(&self.bounds.moved(at).grown(range.max(self.tolerance.touch)));
        self.lists.clearances.prepare(&self.parts, at, &self.obstacles);
        let mut near = std::mem::take(&mut self.lists.near);
        near.clear();
        for (part_index, part) in self.parts.iter().enumerate() {
            let bounds = part.bounds.moved(at).grown(if range < 0.0 { 0.5 * range } else { range });
            let (moves, farthest) =
                (self.substep.moves, if range < 0.0 { SURELY_AT_REST * range } else { range + self.tolerance.touch });
            let reach = if moves { Reach::everything() } else { Reach::at(bounds, at, farthest) };
            for word in 0..self.lists.clearances.words() {
                for index in Bits::slots_of(word, self.lists.clearances.within(word, &reach)) {
                    let (index, obstacle) = (index as usize, &self.obstacles[index as usize]);
                    let at = at + obstacle.motion;
                    let is_near = || {
                        obstacle.bounds.overlaps(&bounds.moved(obstacle.motion))
                            && self.lists.clearances.get(index).at(at) <= farthest
                    };
                    if (moves && !is_near()) || !wanted(self, part, obstacle) {
                        continue;
                    }
                    self.narrow_tests = self.narrow_tests.wrapping_add(1);
                    let found = self.separation(part, at, obstacle, range + self.tolerance.margin());
                    if self.keeps_planes {
                        self.lists.clearances.set(index, at, &found);
                    }
                    if found.gap <= range {
                        near.push(Near { part: part_index, obstacle: index, found });
                    }
                }
            }
        }
        near
    }
}

impl<D: Dim> Drop for Mover<'_, D> {
    #[inline(never)]
    fn drop(&mut self) {
        let (walls, zones) = (recycle(&mut self.walls), recycle(&mut self.zones));
        *self.spare = Spare { parts: recycle(&mut self.parts), obstacles: recycle(&mut self.obstacles), walls, zones };
    }
}

impl<D: Dim> Part<'_, D> {
    /// The gap to an obstacle along a unit direction: negative unless the obstacle is wholly beyond the part.
    #[inline(always)]
    fn gap_along(&self, at: D::Vector, obstacle: &Obstacle<D>, direction: D::Vector) -> f32 {
        self.convex.gap_along(at, &obstacle.convex, direction)
    }
}
