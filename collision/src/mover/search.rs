//! The search for room, for a shape that was put inside walls: the shortest move that leaves all of them.
//!
//! The search is best first. Each place tried is the nearest that some planes allow. If it is still in an obstacle,
//! each way out of that obstacle adds a plane and gives a place to try.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::{Mover, Near, Obstacle, WallContact};
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Core, Plane, Separation, impact, project, separation};
use crate::scene::FixtureId;
use crate::terrain::Profile;

/// A buried body looks this many cells away for room.
const CELLS: f32 = 4.0;
/// The places tried, where there are few obstacles and where there are a great many.
pub(super) const MAX_PLACES: isize = 1024;
const MIN_PLACES: usize = 16;
const MAX_PLANES: usize = 5;
/// The edges of a polygon that are tried as ways out.
const MAX_EDGES: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Place<D: Dim> {
    pub shift: D::Vector,
    planes: [Plane<D>; MAX_PLANES],
    plane_count: usize,
}

#[derive(Default)]
pub(super) struct Search<D: Dim> {
    places: Vec<Place<D>>,
    /// Distance, then index.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    tried: Vec<D::Vector>,
}

impl<'w, D: Dim> Mover<'w, D> {
    /// The move that frees the shape. With an unlimited reach, one whose centroid is inside a wall may leave by any way,
    /// and is buried if there is none. Any other keeps to its side of every wall, and stays there if it has no room.
    pub(super) fn search_for_room(&mut self, at: D::Vector, reach: f32) -> Option<D::Vector> {
        let (main, center) = self.centroid()?;
        let overlaps = self.overlaps(at);
        let is_inside = overlaps
            .iter()
            .any(|each| separation(&Convex::point(center), at, &self.obstacles[each.obstacle].convex).gap <= 0.0);
        self.lists.near = overlaps;
        if is_inside && reach.is_finite() {
            return Some(D::Vector::ZERO);
        }
        let (centroid, reach) =
            if is_inside { (None, reach) } else { (Some((main, at + center)), min(reach, self.size)) };
        let Some(place) = self.search(at, centroid, reach, MAX_PLACES) else {
            return (!is_inside).then_some(D::Vector::ZERO);
        };
        // Each obstacle that it was in pushed it, along whichever plane of the way out clears that obstacle.
        let overlaps = self.overlaps(at);
        for &Near { part, obstacle, found } in &overlaps {
            let (part, obstacle) = (&self.parts[part], &self.obstacles[obstacle]);
            let mut normals = place.planes[..place.plane_count].iter().rev().map(|plane| plane.normal);
            let normal = normals
                .find(|&normal| self.is_behind(part, at + place.shift, obstacle, normal))
                .unwrap_or(found.normal);
            let (depth, contact) = (
                max(-part.gap_along(at, obstacle, normal), 0.0),
                WallContact::touching(part.collider, obstacle.fixture, found),
            );
            self.log.contacts.push(WallContact { normal, depth, fraction: 0.0, ..contact });
        }
        self.lists.near = overlaps;
        self.log.waypoints.push((self.substep.start, at + place.shift));
        Some(place.shift)
    }

    /// The part nearest to the body's position, which a turn moves least, and its centre.
    #[inline(never)]
    pub(super) fn centroid(&self) -> Option<(usize, D::Vector)> {
        let rank = |point: D::Vector| [point.dot(point), point[0], point[1], point[D::N - 1]];
        let centers = self.parts.iter().map(|part| part.bounds.center()).enumerate();
        centers.reduce(|a, b| if rank(b.1) < rank(a.1) { b } else { a })
    }

    fn overlaps(&mut self, at: D::Vector) -> Vec<Near<D>> {
        self.near(at, -self.tolerance.rest(), |this, part, obstacle| {
            obstacle.fixture.one_way.is_none() && this.blocks(part, obstacle) && !this.is_body(&obstacle.fixture)
        })
    }

    pub(super) fn is_free(&mut self, at: D::Vector) -> bool {
        self.lists.near = self.overlaps(at);
        self.lists.near.is_empty()
    }

    /// Whether a point of a part would pass through a wall.
    pub(super) fn crosses(&mut self, (part, point): (usize, D::Vector), shift: D::Vector) -> bool {
        // With some width it cannot slip through a join.
        let ball = Convex { radius: self.tolerance.slop, ..Convex::point(D::Vector::ZERO) };
        self.cover(&Aabb::point(point).swept(shift).grown(ball.radius));
        let mut walls = self.obstacles.iter().filter(|each| {
            each.fixture.one_way.is_none() && self.blocks(&self.parts[part], each) && !self.is_dynamic(&each.fixture)
        });
        walls.any(|wall| impact(&ball, point, shift, &wall.convex, self.tolerance.rest()).is_some())
    }

    /// A full cell together with the full cells round it, as one box. Leaving that takes one plane, not one a cell.
    fn block_around(&self, part: usize, cell: &Obstacle<'w, D>) -> Option<(usize, Obstacle<'w, D>)> {
        let FixtureId::Cell { terrain, cell: coords, .. } = cell.fixture.id else { return None };
        let (masks, filter) = (self.scene.settings.masks, self.parts[part].filter);
        let is_wall = |each: &Profile<D>| {
            each.solid && !each.query_only && each.one_way.is_none() && masks.moves(filter, (each.layer, each.mask))
        };
        let bounds = self.scene.terrains[terrain as usize].block_around(coords, CELLS as u32 + 1, &is_wall)?;
        Some((part, Obstacle { convex: Convex::sharp(Core::Aligned(bounds)), bounds, ..*cell }))
    }

    /// `centroid`, if given, is a part and its point that must pass through no wall on the way.
    pub(super) fn search(
        &mut self,
        at: D::Vector,
        centroid: Option<(usize, D::Vector)>,
        reach: f32,
        places: isize,
    ) -> Option<Place<D>> {
        let mut search = std::mem::take(&mut self.lists.search);
        search.places.clear();
        search.tried.clear();
        search.open.clear();
        search.places.push(Place::default());
        search.open.push(Reverse((0, 0)));
        let same = 0.5 * self.tolerance.rest();
        // A large body among small cells has much to test at each place, so it tries fewer.
        let (mut budget, mut block) = (64 * places, None);
        let found = loop {
            let Some(Reverse((_, index))) = search.open.pop().filter(|_| budget > 0 || search.tried.len() < MIN_PLACES)
            else {
                break None;
            };
            let place = search.places[index as usize];
            if search.tried.iter().any(|&tried| (tried - place.shift).within(same)) {
                continue;
            }
            search.tried.push(place.shift);
            let here = at + place.shift;
            let sunk_in = |this: &Self, (part, obstacle): (usize, Obstacle<'w, D>)| {
                let found: Separation<D> = this.separation(&this.parts[part], here, &obstacle, f32::INFINITY);
                (found.gap < -this.tolerance.slop).then_some((part, obstacle, found))
            };
            let (part, obstacle, overlap) = match block.and_then(|known| sunk_in(self, known)) {
                Some(found) => found,
                None => {
                    self.lists.near = self.overlaps(here);
                    let deepest =
                        self.lists.near.iter().copied().reduce(|a, b| if b.found.gap < a.found.gap { b } else { a });
                    let Some(Near { part, obstacle, found }) = deepest else {
                        if centroid.is_some_and(|centroid| self.crosses(centroid, place.shift)) {
                            continue;
                        }
                        break Some(place);
                    };
                    let obstacle = self.obstacles[obstacle];
                    // Most searches end sooner than it would pay.
                    block = (search.tried.len() > 3).then(|| self.block_around(part, &obstacle)).flatten();
                    budget -= self.obstacles.len() as isize + if block.is_some() { 256 } else { 0 };
                    block.and_then(|known| sunk_in(self, known)).unwrap_or((part, obstacle, found))
                }
            };
            budget -= 64;
            for normal in ways_out(&obstacle, overlap.normal) {
                let limit = self.parts[part].gap_along(at, &obstacle, normal);
                if let Some(next) = place.with(Plane { normal, limit }, same)
                    && next.shift.length() <= reach
                    && self.is_near_enough(next.shift, &obstacle)
                {
                    // Dropping the last bits lets a tie go to the way that was tried first.
                    search.open.push(Reverse(((next.shift.length().to_bits() + 8) >> 4, search.places.len() as u32)));
                    search.places.push(next);
                }
            }
        };
        self.lists.search = search;
        found
    }

    fn is_near_enough(&self, shift: D::Vector, obstacle: &Obstacle<D>) -> bool {
        let FixtureId::Cell { terrain, .. } = obstacle.fixture.id else { return true };
        (shift / self.scene.terrains[terrain as usize].cell_size).length() <= CELLS * 1.0001
    }
}

impl<D: Dim> Place<D> {
    /// The nearest place that one more plane allows. Planes that no longer hold it back are dropped.
    fn with(&self, plane: Plane<D>, rounding: f32) -> Option<Self> {
        let mut planes = self.planes;
        let count = self.plane_count.min(MAX_PLANES - 1);
        planes[count] = plane;
        let shift = project(D::Vector::ZERO, &planes[..=count])?;
        let mut next = Self { shift, ..Self::default() };
        for plane in planes[..=count]
            .iter()
            .filter(|plane| shift.dot(plane.normal) >= plane.limit - rounding - shift.max_abs() * 1e-5)
        {
            next.planes[next.plane_count] = *plane;
            next.plane_count += 1;
        }
        Some(next)
    }
}

/// The sides of an obstacle that a shape might leave by, each as a normal toward the obstacle, the shortest first.
#[inline(never)]
fn ways_out<D: Dim>(obstacle: &Obstacle<D>, shortest: D::Vector) -> ArrayVec<D::Vector, { 10 + MAX_EDGES }> {
    let mut ways = ArrayVec::new();
    let mut add_both = |way: D::Vector| ways.extend([way, -way]);
    add_both(shortest);
    let others = obstacle.convex.sheet_normal().into_iter().chain((0..D::N).map(D::Vector::axis));
    others.filter(|way| way.dot(shortest).abs() < 1.0).for_each(add_both);
    ways.extend((0..MAX_EDGES).map_while(|edge| Some(-obstacle.convex.edge_normal(edge)?)));
    ways
}
