//! Casting the shape among the obstacles, each in its own frame.
//!
//! A cast stops only where it would sink in by the slop, and then backs off to flush, so a shape slides freely along
//! what it touches.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::gather::Segment;
use super::{Mover, Obstacle, Reach, WallContact};
use crate::base::tolerance::{PARALLEL, ROUNDING, Tolerance};
use crate::base::{Aabb, Bits, Dim, Vector, VectorOps, limits, max};
use crate::geometry::{Impact, impact, separation};
use crate::scene::Fixture;

/// Where a cast ended.
#[derive(Clone, Copy)]
pub(crate) struct CastHit<D: Dim> {
    pub position: D::Vector,
    pub(super) fraction: f32,
    /// From the shape toward the obstacle.
    pub normal: D::Vector,
    pub point: D::Vector,
    /// How much of the motion toward the obstacle was left.
    pub(super) blocked: f32,
    pub fixture: Fixture<D>,
    pub(super) part: usize,
    /// Its place among the obstacles, until they are next gathered.
    pub(super) obstacle: usize,
}

impl<D: Dim> CastHit<D> {
    /// The level way into what was hit, unless that lies straight above or below.
    #[inline(always)]
    pub(super) fn inward(&self, up: D::Vector) -> Option<D::Vector> {
        self.normal.across(up).unit()
    }

    /// As a contact of a collider, at no particular time.
    #[inline(always)]
    pub fn contact(&self, collider: u32) -> WallContact<D> {
        let &Self { fixture, normal, point, blocked: depth, .. } = self;
        WallContact { collider, fixture, normal, point, depth, fraction: f32::INFINITY }
    }
}

/// A part and an obstacle that a cast may bring together. The soonest is the greatest, for the heap.
#[derive(Clone, Copy)]
pub(super) struct Candidate<D: Dim> {
    /// When it would sink in or, until it has been tested and has a normal, a time before that.
    impact: Impact<D>,
    part: u32,
    obstacle: u32,
    is_tested: bool,
    is_soft: bool,
}

impl<D: Dim> Candidate<D> {
    #[inline(always)]
    fn rank(&self) -> (u32, u64) {
        // A time is never negative, so its bits are in order.
        let time = self.impact.deep.to_bits() << 1 | u32::from(self.is_tested);
        (time, u64::from(self.part) << 32 | u64::from(self.obstacle))
    }
}

impl<D: Dim> Ord for Candidate<D> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank().cmp(&self.rank())
    }
}

impl<D: Dim> PartialOrd for Candidate<D> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<D: Dim> PartialEq for Candidate<D> {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl<D: Dim> Eq for Candidate<D> {}

/// A straight motion of the shape, and the share of their own motion that obstacles have left at its two ends.
#[derive(Clone, Copy)]
struct Sweep<D: Dim> {
    from: D::Vector,
    motion: D::Vector,
    lag: [f32; 2],
    /// Whether it is a segment of a long motion.
    is_long: bool,
}

impl<D: Dim> Sweep<D> {
    /// Its start and its motion, as they are seen by an obstacle that stands where the substep leaves it.
    #[inline(always)]
    fn seen_by(&self, obstacle: &Obstacle<D>) -> (D::Vector, D::Vector) {
        (self.from + obstacle.motion * self.lag[0], self.motion - obstacle.motion * (self.lag[0] - self.lag[1]))
    }
}

/// All that a cast may hit. Along an axis that it does not move on, it passes whatever it only touches.
#[inline(always)]
pub(super) fn path_bounds<D: Dim>(own: &Aabb<D>, from: D::Vector, motion: D::Vector, tolerance: Tolerance) -> Aabb<D> {
    let path = own.moved(from).swept(motion);
    let margin = D::Vector::from_fn(|i| if motion[i] == 0.0 { -tolerance.rest() } else { tolerance.slop });
    Aabb { min: path.min - margin, max: path.max + margin }
}

/// Lands a shape exactly on a box's face along an axis, unless it is already well inside.
#[inline(always)]
pub(crate) fn flush_with_face<D: Dim>(
    position: D::Vector,
    normal: D::Vector,
    own: &Aabb<D>,
    face: &Aabb<D>,
    tolerance: Tolerance,
) -> D::Vector {
    let is_square = normal.sole_axis().is_some();
    D::Vector::from_fn(|i| {
        let exact = if normal[i] > 0.0 { face.min[i] - own.max[i] } else { face.max[i] - own.min[i] };
        let is_near = (exact - position[i]).abs() <= 2.0 * tolerance.slop;
        if is_square & (normal[i] != 0.0) & is_near { exact } else { position[i] }
    })
}

/// The axis that a normal only just misses, as a round shape's does next to the edge of a box.
#[inline(always)]
fn nearly_along_axis<V: Vector>(normal: V) -> Option<V> {
    let axis = normal.abs().largest_axis();
    (normal[axis].abs() >= PARALLEL && normal.sole_axis().is_none()).then(|| V::axis(axis) * normal[axis].signum())
}

impl<D: Dim> Mover<'_, D> {
    /// Moves until the first obstacle that blocks the way, among walls that stand still.
    #[inline]
    pub(super) fn cast(&mut self, from: D::Vector, motion: D::Vector) -> Option<CastHit<D>> {
        self.cast_along(from, motion, 0.0, &[])
    }

    /// The same while obstacles make the last `lag` of their motion, and past whatever lies behind the surfaces with
    /// these normals.
    #[inline]
    pub(super) fn cast_along(
        &mut self,
        from: D::Vector,
        motion: D::Vector,
        lag: f32,
        surfaces: &[D::Vector],
    ) -> Option<CastHit<D>> {
        if !self.is_short(motion) {
            return self.cast_far(Sweep { from, motion, lag: [lag, 0.0], is_long: true }, surfaces);
        }
        self.cover(&self.region(from, motion));
        let may_meet = !self.obstacles.is_empty() && (!motion.is_zero() || (lag > 0.0 && self.substep.moves));
        if may_meet { self.first_hit(&Sweep { from, motion, lag: [lag, 0.0], is_long: false }, surfaces) } else { None }
    }

    fn cast_far(&mut self, whole: Sweep<D>, surfaces: &[D::Vector]) -> Option<CastHit<D>> {
        let mut found = None;
        self.segments(whole.from, whole.motion, &mut |this, segment| {
            let lag = [segment.start, segment.start + segment.share].map(|done| whole.lag[0] * max(1.0 - done, 0.0));
            let hit = this.give_up(&segment).or_else(|| {
                this.first_hit(&Sweep { from: segment.from, motion: segment.motion, lag, ..whole }, surfaces)
            });
            this.work += this.obstacles.len();
            found = hit.map(|mut hit| {
                // A fraction of a long motion rounds more coarsely than the place where it ends.
                let (obstacle, rounding) = (&this.obstacles[hit.obstacle], ROUNDING * segment.motion.max_abs());
                let gap = this.parts[hit.part].gap_along(hit.position, obstacle, hit.normal);
                if obstacle.motion.is_zero() && gap.abs() <= rounding * hit.fraction {
                    hit.position += hit.normal * gap;
                }
                let fraction = segment.start + segment.share * hit.fraction;
                let recedes = this.obstacles[hit.obstacle].motion.dot(hit.normal) * whole.lag[0] * (1.0 - fraction);
                let left = whole.motion.dot(hit.normal) - (hit.position - whole.from).dot(hit.normal);
                CastHit { fraction, blocked: max(left - recedes, 0.0), ..hit }
            });
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.set_tolerance_at(found.map_or(whole.from + whole.motion, |hit| hit.position));
        found
    }

    /// Ends a move that has looked at too much, as if it had run into what is beside it.
    fn give_up(&self, segment: &Segment<D>) -> Option<CastHit<D>> {
        let fixture = self.obstacles.first().filter(|_| self.work > limits::OBSTACLES_ON_PATH)?.fixture;
        let (position, normal) = (segment.from, segment.motion.unit()?);
        Some(CastHit { position, fraction: 0.0, normal, point: position, blocked: 0.0, fixture, part: 0, obstacle: 0 })
    }

    /// Casts among the obstacles that are there now.
    pub fn cast_gathered(&mut self, from: D::Vector, motion: D::Vector) -> Option<CastHit<D>> {
        self.first_hit(&Sweep { from, motion, lag: [0.0; 2], is_long: false }, &[])
    }

    /// Of the candidates that stand, the one that the shape would sink into first. Those that cannot come before it are
    /// never tested, so a shape that rests on something pays nothing for what is farther on.
    #[inline(never)]
    fn first_hit(&mut self, sweep: &Sweep<D>, surfaces: &[D::Vector]) -> Option<CastHit<D>> {
        self.lists.clearances.prepare(&self.parts, sweep.from, &self.obstacles);
        self.find_candidates(sweep);
        let mut passed = ArrayVec::new();
        loop {
            let candidate = self.lists.candidates.pop()?;
            if !candidate.is_tested {
                let (part, obstacle) = (candidate.part as usize, &self.obstacles[candidate.obstacle as usize]);
                let (from, motion) = sweep.seen_by(obstacle);
                self.narrow_tests = self.narrow_tests.wrapping_add(1);
                if let Some(impact) =
                    impact(&self.parts[part].convex, from, motion, &obstacle.convex, self.tolerance.slop)
                {
                    self.lists.candidates.push(Candidate { impact, is_tested: true, ..candidate });
                }
            } else if let Some(hit) = self.confirm(candidate, sweep, surfaces, &mut passed) {
                return Some(hit);
            }
        }
    }

    #[inline(always)]
    fn find_candidates(&mut self, sweep: &Sweep<D>) {
        self.lists.candidates.clear();
        let (&Sweep { from, motion, .. }, tolerance) = (sweep, self.tolerance);
        for part in 0..self.parts.len() {
            let region = path_bounds(&self.parts[part].bounds, from, motion, tolerance);
            let reach = match (self.substep.moves, self.lists.soft.is_empty()) {
                (true, _) => Reach::everything(),
                (false, false) => Reach { region, ..Reach::everything() },
                (false, true) => {
                    Reach { region, from, motion, range: tolerance.touch, range_beside: -tolerance.rest() }
                }
            };
            for word in 0..self.lists.clearances.words() {
                for obstacle in Bits::slots_of(word, self.lists.clearances.within(word, &reach)) {
                    self.add_candidate(sweep, part, obstacle as usize);
                }
            }
        }
    }

    #[inline(never)]
    fn add_candidate(&mut self, sweep: &Sweep<D>, part_index: usize, index: usize) {
        let (part, obstacle, tolerance) = (&self.parts[part_index], &self.obstacles[index], self.tolerance);
        let (from, motion) = if self.substep.moves { sweep.seen_by(obstacle) } else { (sweep.from, sweep.motion) };
        if self.substep.moves && !obstacle.bounds.overlaps(&path_bounds(&part.bounds, from, motion, tolerance)) {
            return;
        }
        let soft = self.soft_plane_over(part_index, obstacle).filter(|plane| !self.is_apart_from(plane, obstacle));
        let earliest =
            if soft.is_some() { Some(0.0) } else { self.lists.clearances.get(index).earliest(from, motion, tolerance) };
        let Some(earliest) = earliest.filter(|_| self.blocks(part, obstacle)) else { return };
        self.narrow_tests = self.narrow_tests.wrapping_add((earliest == 0.0).into());
        let impact = match soft {
            // The slide holds these planes itself while they push.
            Some(_) if self.substep.pushes => None,
            Some(plane) if plane.gap_at(from) < 0.0 => (plane.normal.dot(motion) > ROUNDING * motion.max_abs())
                .then_some(Impact { flush: 0.0, deep: 0.0, normal: plane.normal }),
            _ if earliest > 0.0 => Some(Impact { flush: earliest, deep: earliest, normal: D::Vector::ZERO }),
            _ => impact(&part.convex, from, motion, &obstacle.convex, tolerance.slop),
        };
        if let Some(impact) = impact {
            let (part, obstacle, is_tested) = (part_index as u32, index as u32, earliest == 0.0);
            let is_soft = soft.is_some_and(|plane| plane.normal == impact.normal);
            self.lists.candidates.push(Candidate { impact, part, obstacle, is_tested, is_soft });
        }
    }

    /// The hit that a candidate makes, unless it is on a seam or on the open side of a one-way obstacle. `passed` gathers
    /// the surfaces that have hidden earlier ones.
    #[inline(always)]
    fn confirm(
        &self,
        candidate: Candidate<D>,
        sweep: &Sweep<D>,
        surfaces: &[D::Vector],
        passed: &mut ArrayVec<D::Vector, 4>,
    ) -> Option<CastHit<D>> {
        let Impact { flush, deep, mut normal } = candidate.impact;
        let (part, mut index) = (&self.parts[candidate.part as usize], candidate.obstacle as usize);
        let (met, lag) = (&self.obstacles[index], sweep.lag[0] + (sweep.lag[1] - sweep.lag[0]) * flush);
        let ((from, motion), mut position) = (sweep.seen_by(met), sweep.from + sweep.motion * flush);
        let mut is_round_on_face = false;
        if !candidate.is_soft {
            let passes = |normal: D::Vector| normal.dot(motion) * (1.0 - flush) <= self.tolerance.rest();
            let at = position + met.motion * lag;
            // A long slide would carry a slight tilt far from the surface.
            let is_long_on_box = sweep.is_long && met.convex.as_box().is_some();
            let side = is_long_on_box.then(|| nearly_along_axis(normal)).flatten();
            let side = side.filter(|&side| self.is_behind(part, at, met, side));
            let face = self.sheet_face(part, at, met, normal);
            is_round_on_face = face.is_some() && part.convex.radius > 0.0;
            let top = || met.fixture.one_way.and_then(|_| self.top_beyond(part, at, met, normal));
            normal = side.or(face).or_else(top).unwrap_or(normal);
            if (normal.dot(candidate.impact.normal) < 1.0 - ROUNDING && passes(normal))
                || surfaces
                    .iter()
                    .chain(&*passed)
                    .any(|&normal| passes(normal) && self.is_behind(part, at, met, normal))
                || !self.is_solid_from(part, from, at, met, normal)
            {
                return None;
            }
            if !is_round_on_face && let Some(surface) = self.hiding_surface(part, position, lag, met, normal) {
                (index, normal) = surface;
                if passes(normal) {
                    _ = passed.try_push(normal);
                    return None;
                }
            }
        }
        let obstacle = &self.obstacles[index];
        let behind = obstacle.motion * lag;
        if obstacle.convex.as_box().is_some() && part.convex.is_aligned() && behind.is_zero() {
            position = flush_with_face(position, normal, &part.bounds, &obstacle.bounds, self.tolerance);
        }
        let recedes = obstacle.motion.dot(normal) * (lag - sweep.lag[1]);
        // A round shape touches a face with its farthest point. One that glances may not be over the face yet.
        let is_square = is_round_on_face
            && (normal - candidate.impact.normal).within(ROUNDING)
            && (motion * (deep - flush)).within(self.tolerance.margin());
        let on_face = part.convex.as_rounded().filter(|_| is_square).and_then(|own| own.sole_farthest(normal));
        let by_test = || separation(&part.convex, position + behind, &obstacle.convex).point - behind;
        Some(CastHit {
            position,
            fraction: flush,
            normal,
            point: on_face.map_or_else(by_test, |point| point + position),
            blocked: max(sweep.motion.dot(normal) - (position - sweep.from).dot(normal) - recedes, 0.0),
            fixture: obstacle.fixture,
            part: candidate.part as usize,
            obstacle: index,
        })
    }
}
