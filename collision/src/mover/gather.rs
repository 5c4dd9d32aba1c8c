//! Gathering the obstacles round the shape, and along a long motion a segment at a time.

use std::ops::ControlFlow;

use super::{Move, Mover, Obstacle};
use crate::base::{Aabb, Dim, Vector, VectorOps, inlined, max, sort_by_key};
use crate::geometry::Convex;
use crate::scene::{Fixture, FixtureId};
use crate::shape::{Compound, PlacedShape};

/// A segment is shortened until it has at most this many cells to look at, and this many obstacles.
const SEGMENT_CELLS: u64 = 1024;
const SEGMENT_OBSTACLES: usize = 256;
const MAX_SEGMENTS: u32 = 1 << 22;

/// A stretch of a long motion.
pub(crate) struct Segment<D: Dim> {
    pub from: D::Vector,
    pub motion: D::Vector,
    /// The fractions of the whole motion at which it starts, and that it covers.
    pub start: f32,
    pub share: f32,
}

impl<'w, D: Dim> Mover<'w, D> {
    /// All that the shape may touch on its way.
    #[inline(always)]
    pub(super) fn region(&self, from: D::Vector, motion: D::Vector) -> Aabb<D> {
        self.bounds.moved(from).swept(motion).grown(self.tolerance.touch)
    }

    /// Whether a motion is short enough to gather for in one go, whatever is there.
    #[inline(always)]
    pub(super) fn is_short(&self, motion: D::Vector) -> bool {
        motion.max_abs() <= self.size
    }

    /// Makes sure that the obstacles hold everything in a region.
    #[inline(always)]
    pub(super) fn cover(&mut self, region: &Aabb<D>) {
        if !self.covered.contains(region) {
            self.gather_more(region);
        }
    }

    /// A character that looks beyond what it has gathered will soon look back, so it gathers for both if they are small.
    #[inline(never)]
    fn gather_more(&mut self, region: &Aabb<D>) {
        let both = self.covered.union(*region);
        self.gather(if both.size().largest() <= 2.0 * self.size { &both } else { region });
    }

    fn gather(&mut self, region: &Aabb<D>) {
        self.forget_obstacles();
        let (scene, obstacles) = (self.scene, &mut self.obstacles);
        let moves = if self.substep.is_over() { &[] } else { self.moves };
        let is_still = |fixture: &Fixture<D>| Move::of_fixture(moves, scene, fixture.id).is_none();
        let known = self.lists.nearby.sleepers(scene, self.wanted.body, region, 0.5 * self.size);
        let colliders = &mut self.lists.colliders;
        colliders.clear();
        scene.slots_in(
            known,
            region,
            &self.wanted,
            #[inline(always)]
            |collider| colliders.push(collider),
        );
        if colliders.len() > 1 {
            scene.sort_by_age(colliders);
        }
        for &collider in &*colliders {
            if let Some(fixture) = self.wanted.accept(scene, scene.fixture(collider)).filter(is_still) {
                add_obstacles(obstacles, region, fixture, &scene.placed(collider), D::Vector::ZERO);
            }
        }
        if !moves.is_empty() {
            let first = self.obstacles.len();
            self.gather_moving_walls(region);
            sort_by_key(&mut self.obstacles[first..], |obstacle| match obstacle.fixture.id {
                FixtureId::Collider(collider) => (scene.creation_index(collider), obstacle.index),
                FixtureId::Cell { .. } => (u64::MAX, obstacle.index),
            });
            self.gather_moving_terrains(region);
        }
        let obstacles = &mut self.obstacles;
        let mut add = inlined(
            #[inline(always)]
            |fixture, placed| {
                if moves.is_empty() || is_still(&fixture) {
                    add_obstacles(obstacles, region, fixture, &placed, D::Vector::ZERO);
                }
            },
        );
        // In WebAssembly a copy of the search is not worth its bytes.
        match cfg!(target_family = "wasm") {
            true => scene.parts_in(region, &self.wanted, &mut add),
            false => scene.cells_in(region, &self.wanted, add),
        }
        (self.covered, self.seen) = (*region, self.seen.union(*region));
        self.keeps_planes = self.parts.len() == 1 && self.obstacles.iter().any(|each| !each.convex.is_aligned());
    }

    /// Also gathers what lies a little beyond the shape, unless that is much. A way out of one obstacle is no way if it
    /// leads into a neighbour, which the shape may not touch yet.
    pub(super) fn gather_neighbours(&mut self, at: D::Vector) {
        let region = self.bounds.moved(at).grown(4.0 * self.min_extent);
        if self.obstacles.len() <= SEGMENT_OBSTACLES
            && self.scene.excess_cells(&region, &self.wanted, SEGMENT_CELLS).is_none()
        {
            self.cover(&region);
        }
    }

    pub fn retain_obstacles(&mut self, keep: impl Fn(&Obstacle<D>) -> bool) {
        self.obstacles.retain(keep);
        self.lists.clearances.clear();
    }

    #[inline]
    pub(super) fn forget_obstacles(&mut self) {
        self.obstacles.clear();
        self.lists.clearances.clear();
        (self.covered, self.substep.moves) = (Aabb::empty(), false);
    }

    /// Gathers along a motion a segment at a time. Segments double in length through empty space and shrink where
    /// there is much to gather, so the cost follows what is near the path.
    pub fn segments(
        &mut self,
        mut from: D::Vector,
        motion: D::Vector,
        visit: &mut dyn FnMut(&mut Self, Segment<D>) -> ControlFlow<()>,
    ) {
        let (length, size) = (f64::from(motion.max_abs()), self.size);
        let (mut done, mut reach) = (0.0, 16.0 * f64::from(size));
        for _ in 0..MAX_SEGMENTS {
            self.set_tolerance_at(from);
            let shortest = f64::from(max(max(size, self.tolerance.touch), from.max_abs() * 1e-5 + 1e-18));
            reach = reach.max(shortest).min(length - done);
            let share = if length > 0.0 { (reach / length) as f32 } else { 1.0 };
            let segment = Segment { from, motion: motion * share, start: (done / length.max(1e-300)) as f32, share };
            let region = self.region(from, segment.motion);
            if reach <= shortest {
                self.cover(&region);
            } else if !self.gather_if_light(&region, reach as f32) {
                reach /= 4.0;
                continue;
            }
            from += segment.motion;
            let is_last = reach >= length - done;
            if visit(self, segment).is_break() || is_last {
                return;
            }
            (done, reach) = (done + reach, reach * 2.0);
        }
    }

    fn gather_if_light(&mut self, region: &Aabb<D>, length: f32) -> bool {
        if self.scene.excess_cells(region, &self.wanted, SEGMENT_CELLS).is_some() {
            return false;
        }
        self.gather(region);
        // A segment much longer than its distance from the origin would round more coarsely than the tolerance there.
        self.obstacles.is_empty()
            || (self.obstacles.len() <= SEGMENT_OBSTACLES && length <= max(64.0, region.min.max(-region.max).largest()))
    }
}

/// Adds the parts of a fixture that may overlap a region.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn add_obstacles<'w, D: Dim>(
    obstacles: &mut Vec<Obstacle<'w, D>>,
    region: &Aabb<D>,
    fixture: Fixture<D>,
    placed: &PlacedShape<'w, D>,
    motion: D::Vector,
) {
    match *placed {
        PlacedShape::Convex(convex) => {
            obstacles.push(Obstacle { convex, bounds: convex.bounds(), fixture, index: 0, motion });
        }
        PlacedShape::Compound(ref compound) => add_compound(obstacles, region, fixture, compound, motion),
    }
}

#[inline(never)]
fn add_compound<'w, D: Dim>(
    obstacles: &mut Vec<Obstacle<'w, D>>,
    region: &Aabb<D>,
    fixture: Fixture<D>,
    compound: &Compound<'w, D>,
    motion: D::Vector,
) {
    let mut add = inlined(
        #[inline(always)]
        |index, convex: Convex<'w, D>| {
            let bounds = convex.bounds();
            if bounds.overlaps(region) {
                obstacles.push(Obstacle { convex, bounds, fixture, index, motion });
            }
        },
    );
    // In WebAssembly a copy of the search is not worth its bytes.
    if cfg!(target_family = "wasm") { compound.each_in(region, &mut add) } else { compound.each_in_inline(region, add) }
}
