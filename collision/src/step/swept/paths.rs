//! The paths that bodies took in this step, and when two things on their paths first touch.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::{Aabb, Bits, Dim, Pose, Vector, max, min, sort_by_key, within_world};
use crate::geometry::Separation;
use crate::mover::Move;
use crate::scene::Scene;
use crate::shape::PlacedShape;
use crate::store::BodyFlags;

/// The path that `move_character` took since the last step is run through in this first fraction of the step.
const TRAIL_TIME: f32 = 1e-6;

/// Fractions of the step, and the positions then.
type Points<D> = SmallVec<[(f32, <D as Dim>::Vector); 16]>;

/// Two points in a row.
type Stretch<V> = [(f32, V); 2];

/// Kept only while some collider is swept.
#[derive(Default)]
pub(in crate::step) struct Paths<D: Dim> {
    wanted: bool,
    /// By body: where it started, and which of the waypoints are its own.
    tracks: Vec<(D::Vector, Range<u32>)>,
    waypoints: Vec<(f32, D::Vector)>,
    /// The dynamic bodies that did not just follow their velocity, in order: their own motion, and their ground's.
    wishes: Vec<(u32, D::Vector, D::Vector)>,
}

impl<D: Dim> Paths<D> {
    pub fn begin(&mut self, scene: &Scene<D>) {
        self.wanted = !scene.swept.is_empty();
        if self.wanted {
            self.waypoints.clear();
            self.wishes.clear();
            self.tracks.resize(scene.motions.len(), Default::default());
            let (tracks, motions) = (&mut self.tracks[..], &scene.motions[..]);
            for index in scene.dynamic.words_of_either(&scene.awake_fixed) {
                for body in Bits::slots_of(index, scene.dynamic.word(index) | scene.awake_fixed.word(index)) {
                    tracks[body as usize] = (motions[body as usize].position, 0..0);
                }
            }
        }
    }

    /// Replaces a body's waypoints.
    #[inline]
    pub fn set_waypoints(&mut self, body: u32, waypoints: &[(f32, D::Vector)]) {
        if self.wanted {
            let start = self.waypoints.len() as u32;
            self.waypoints.extend(waypoints);
            self.tracks[body as usize].1 = start..self.waypoints.len() as u32;
        }
    }

    pub fn start(&self, body: u32) -> D::Vector {
        self.tracks[body as usize].0
    }

    pub fn waypoints(&self, body: u32) -> &[(f32, D::Vector)] {
        let range = &self.tracks[body as usize].1;
        &self.waypoints[range.start as usize..range.end as usize]
    }

    pub fn add_wishes(&mut self, wishes: &mut Vec<(u32, D::Vector, D::Vector)>) {
        self.wishes.append(wishes);
    }

    pub fn sort_wishes(&mut self) {
        sort_by_key(&mut self.wishes, |wish| wish.0);
    }

    /// The motion that a dynamic body set out to make, and how far its ground carried it.
    pub fn wish(&self, scene: &Scene<D>, body: u32, dt: f32) -> (D::Vector, D::Vector) {
        match self.wishes.binary_search_by_key(&body, |wish| wish.0) {
            Ok(index) => (self.wishes[index].1, self.wishes[index].2),
            Err(_) => (
                within_world(self.tracks[body as usize].0, scene.motions[body as usize].velocity * dt),
                D::Vector::ZERO,
            ),
        }
    }

    /// When a body's own move in the step begins, which is after its trail.
    pub fn start_time(&self, scene: &Scene<D>, body: u32) -> f32 {
        let is_character = scene.motions[body as usize].flags.contains(BodyFlags::CHARACTER);
        if is_character && !scene.bodies[body as usize].trail().is_empty() { TRAIL_TIME } else { 0.0 }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn points(&self, scene: &Scene<D>, body: u32) -> Points<D> {
        let mut points = SmallVec::new();
        let start = self.start_time(scene, body);
        let trail = if start > 0.0 { scene.bodies[body as usize].trail() } else { &[] };
        points.extend(
            trail.iter().zip(0u16..).map(|(&point, index)| (start * f32::from(index) / trail.len() as f32, point)),
        );
        points.push((start, self.tracks[body as usize].0));
        points.extend(self.waypoints(body).iter().map(|&(time, point)| (max(time, start), point)));
        points.push((1.0, scene.motions[body as usize].position));
        points
    }

    /// Where a body was at a time.
    pub fn position(&self, scene: &Scene<D>, body: u32, time: f32) -> D::Vector {
        along(self.line(scene, body).unwrap_or_else(|| stretch(&self.points(scene, body), time)), time)
    }

    /// From where a body was at a time to where it ends.
    pub(super) fn remaining(&self, scene: &Scene<D>, body: u32, time: f32) -> D::Vector {
        scene.motions[body as usize].position - self.position(scene, body, time)
    }

    /// A body's two points, if it has no others.
    #[inline(always)]
    fn line(&self, scene: &Scene<D>, body: u32) -> Option<Stretch<D::Vector>> {
        let is_straight = self.waypoints(body).is_empty() && self.start_time(scene, body) == 0.0;
        is_straight.then(|| [(0.0, self.start(body)), (1.0, scene.motions[body as usize].position)])
    }

    /// The same for a collider that has not turned or travelled on its body either.
    #[inline(always)]
    fn line_of(&self, scene: &Scene<D>, moves: &[Move<D>], collider: u32) -> Option<Stretch<D::Vector>> {
        let body = scene.proxies[collider as usize].body;
        self.line(scene, body).filter(|_| Move::of_collider(moves, body, collider).is_none())
    }

    /// When two colliders first touch on their paths, from a time on, unless neither moves.
    pub(super) fn first_touch(
        &self,
        scene: &Scene<D>,
        moves: &[Move<D>],
        [a, b]: [u32; 2],
        since: f32,
    ) -> Option<(f32, Separation<D>)> {
        let tolerance = |a: Aabb<D>, b: Aabb<D>| min(scene.settings.tolerance_in(&a), scene.settings.tolerance_in(&b));
        // Lines only save time, which in WebAssembly is not worth the bytes.
        let lines = || self.line_of(scene, moves, a).zip(self.line_of(scene, moves, b));
        let Some((ours, theirs)) = cfg!(not(target_family = "wasm")).then(lines).flatten() else {
            let (a, b) = (self.path(scene, moves, a), self.path(scene, moves, b));
            (a.moves() || b.moves()).then_some(())?;
            return a.first_touch(&b, since..1.0, tolerance(a.whole_bounds(), b.whole_bounds()));
        };
        ((ours[0].1 != ours[1].1 || theirs[0].1 != theirs[1].1) && since < 1.0).then_some(())?;
        let (of_a, of_b) = (&scene.proxies[a as usize], &scene.proxies[b as usize]);
        let tolerance = tolerance(cover(of_a.bounds(), ours), cover(of_b.bounds(), theirs));
        let own = scene.colliders[a as usize].placed(of_a, D::Vector::ZERO);
        let other = scene.colliders[b as usize].placed(of_b, D::Vector::ZERO);
        touch_along([ours, theirs], since..1.0, |offset, motion| own.first_touch(offset, motion, &other, tolerance))
    }

    /// All that a collider touched on its way.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn bounds(&self, scene: &Scene<D>, moves: &[Move<D>], collider: u32) -> Aabb<D> {
        let proxy = &scene.proxies[collider as usize];
        let bounds = match self.line_of(scene, moves, collider) {
            Some(line) => cover(proxy.bounds(), line),
            None => self.bounds_of_path(scene, moves, collider),
        };
        bounds.grown(scene.settings.tolerance_in(&bounds))
    }

    #[inline(never)]
    fn bounds_of_path(&self, scene: &Scene<D>, moves: &[Move<D>], collider: u32) -> Aabb<D> {
        self.path(scene, moves, collider).whole_bounds()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn path<'w>(&self, scene: &'w Scene<D>, moves: &'w [Move<D>], collider: u32) -> SweptPath<'w, D> {
        let proxy = &scene.proxies[collider as usize];
        let points = self.points(scene, proxy.body);
        let turn = Move::of_collider(moves, proxy.body, collider)
            .filter(|turn| turn.bends())
            .map(|turn| (scene, collider, turn));
        SweptPath {
            placed: scene.colliders[collider as usize].placed(proxy, D::Vector::ZERO),
            bounds: proxy.bounds(),
            points,
            turn,
        }
    }
}

/// A shape on its way through the step.
#[derive(Clone)]
pub(super) struct SweptPath<'w, D: Dim> {
    /// At the end, from the body's position.
    placed: PlacedShape<'w, D>,
    bounds: Aabb<D>,
    pub points: Points<D>,
    turn: Option<(&'w Scene<D>, u32, &'w Move<D>)>,
}

impl<'w, D: Dim> SweptPath<'w, D> {
    pub fn still(placed: PlacedShape<'w, D>) -> Self {
        let points = SmallVec::from_slice(&[(0.0, D::Vector::ZERO), (1.0, D::Vector::ZERO)]);
        Self { placed, bounds: Aabb::empty(), points, turn: None }
    }

    pub fn moves(&self) -> bool {
        self.turn.is_some() || self.points.iter().any(|point| point.1 != self.points[0].1)
    }

    /// From the body's position, at every rotation on the way.
    pub fn turned_bounds(&self) -> Aabb<D> {
        let at_zero = |pose: Pose<D>| Pose { position: D::Vector::ZERO, ..pose };
        self.turn.map_or(self.bounds, |(.., turn)| {
            Move { from: at_zero(turn.from), to: at_zero(turn.to), ..*turn }.cover(self.bounds)
        })
    }

    pub fn whole_bounds(&self) -> Aabb<D> {
        let bounds = self.turned_bounds();
        self.points.iter().fold(Aabb::empty(), |all, point| all.union(bounds.moved(point.1)))
    }

    /// How far its farthest point goes by turning and by travelling on its body, over the whole step.
    fn spin(&self) -> f32 {
        self.turn.map_or(0.0, |(.., turn)| turn.angle * (self.bounds.reach() + turn.sweep()) + turn.sweep())
    }

    fn placed_at(&self, time: f32) -> PlacedShape<'w, D> {
        self.turn.map_or(self.placed, |(scene, collider, turn)| {
            turn.place(scene, collider, time, Pose { position: D::Vector::ZERO, ..turn.pose_at(time) })
        })
    }

    /// The first time in a range at which it is within `tolerance` of another, and how they stand then.
    pub fn first_touch(&self, other: &SweptPath<D>, times: Range<f32>, tolerance: f32) -> Option<(f32, Separation<D>)> {
        let (spin, mut time) = (self.spin() + other.spin(), times.start);
        while time < times.end {
            let (ours, theirs) = (stretch(&self.points, time), stretch(&other.points, time));
            let end = min(min(ours[1].0, theirs[1].0), times.end);
            let found = touch_along([ours, theirs], time..end, |offset, motion| {
                if spin == 0.0 {
                    return self.placed.first_touch(offset, motion, &other.placed, tolerance);
                }
                // No point closes faster than this, so a step of gap over speed passes through nothing.
                let (speed, mut part) = (motion.length() + spin * (end - time), 0.0);
                loop {
                    let now = time + (end - time) * part;
                    let found = self.placed_at(now).separation(
                        offset + motion * part,
                        &other.placed_at(now),
                        speed / 8.0 + tolerance,
                    );
                    let gap = found
                        .map_or(speed / 8.0 + tolerance * 2.0, |found| min(found.gap, speed / 8.0 + tolerance * 2.0));
                    if gap <= tolerance || part >= 1.0 {
                        break found.filter(|_| gap <= tolerance).map(|found| (part, found));
                    }
                    part = min(part + max(gap / speed, 1.0 / 2048.0), 1.0);
                }
            });
            if found.is_some() || end <= time {
                return found;
            }
            time = end;
        }
        None
    }
}

/// The first touch between two times on two stretches, given a test that takes the first's offset and motion as the
/// second sees them, and gives a fraction of that motion.
#[inline(always)]
fn touch_along<D: Dim>(
    [ours, theirs]: [Stretch<D::Vector>; 2],
    Range { start, end }: Range<f32>,
    test: impl FnOnce(D::Vector, D::Vector) -> Option<(f32, Separation<D>)>,
) -> Option<(f32, Separation<D>)> {
    let offset = along(ours, start) - along(theirs, start);
    let (part, found) = test(offset, along(ours, end) - along(theirs, end) - offset)?;
    let time = start + (end - start) * part;
    Some((time, found.moved(along(theirs, time))))
}

/// All that some bounds cover on a stretch.
#[inline(always)]
fn cover<D: Dim>(bounds: Aabb<D>, [(_, from), (_, to)]: Stretch<D::Vector>) -> Aabb<D> {
    bounds.moved(from).union(bounds.moved(to))
}

/// The stretch that goes on from a time.
fn stretch<V: Vector>(points: &[(f32, V)], time: f32) -> Stretch<V> {
    let next = points.iter().position(|point| point.0 > time).unwrap_or(points.len() - 1).max(1);
    [points[next - 1], points[next]]
}

fn along<V: Vector>([(start, from), (end, to)]: Stretch<V>, time: f32) -> V {
    if time >= end { to } else { from + (to - from) * ((time - start) / (end - start)) }
}
