//! Getting a mover out of walls, by the shortest move that leaves all of them.
//!
//! The search is best first. Each place tried is the nearest that some planes allow. If it is still in a piece, each
//! way out of that piece adds a plane and gives a place to try.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Mover, Piece, WallContact};
use crate::base::{Aabb, Dim, Vector, VectorOps, max, min};
use crate::geometry::{Convex, Core, Plane, Ray, Separation, project, separation};
use crate::scene::FixtureId;
use crate::terrain::Profile;

/// A buried body looks this many cells away for room.
const CELLS: f32 = 4.0;
const PLACES: usize = 1024;
const PLANES: usize = 5;

/// Why a mover could not be freed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trapped {
    /// It is between walls that leave it too little room.
    Squeezed,
    /// It is inside them.
    Buried,
}

#[derive(Clone, Copy, Default)]
struct Place<D: Dim> {
    shift: D::Vector,
    planes: [Plane<D>; PLANES],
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
    /// The shortest move, of at most `reach`, that frees the mover.
    #[inline]
    pub fn free(&mut self, at: D::Vector, reach: f32) -> Result<D::Vector, Trapped> {
        match self.deepest(at) {
            None => Ok(D::Vector::ZERO),
            Some((.., overlap)) => self.escape(at, reach, -overlap.gap),
        }
    }

    /// Only a mover that is buried may leave by any way. One that is caught between walls keeps to its side of them.
    fn escape(&mut self, at: D::Vector, reach: f32, depth: f32) -> Result<D::Vector, Trapped> {
        let heart = at + self.limbs[0].bounds.center();
        let (mut meets_collider, mut is_buried) = (false, false);
        self.overlaps(at, |this, _, piece, _| {
            let piece = &this.pieces[piece];
            meets_collider |= matches!(piece.fixture.id, FixtureId::Collider(_));
            is_buried |= separation(&Convex::point(heart), D::Vector::ZERO, &piece.convex).gap <= 0.0;
        });
        let only_touches = depth <= self.tolerance(at);
        let heart = (only_touches || (meets_collider && !is_buried)).then_some(heart);
        let reach = match heart {
            Some(_) if only_touches => min(reach, self.min_extent),
            Some(_) => min(reach, self.bounds.size().largest()),
            None => reach,
        };
        match self.search(at, reach, heart) {
            Some(place) => {
                self.note_escape(at, &place);
                Ok(place.shift)
            }
            None if only_touches => Ok(D::Vector::ZERO),
            None => Err(if heart.is_some() { Trapped::Squeezed } else { Trapped::Buried }),
        }
    }

    /// Whether a point of the mover's first limb would pass through a wall.
    fn crosses(&mut self, point: D::Vector, shift: D::Vector) -> bool {
        let Some(direction) = shift.unit() else { return false };
        self.cover(&Aabb::point(point).swept(shift));
        let mut walls = self.pieces.iter().filter(|piece| self.blocks(&self.limbs[0], piece));
        let ray = Ray { from: point, direction };
        walls.any(|piece| piece.fixture.one_way.is_none() && ray.cast(&piece.convex, shift.length()).is_some())
    }

    /// A full cell together with the full cells round it, as one box. Leaving that takes one plane, not one a cell.
    fn bedrock(&self, limb: usize, piece: &Piece<'w, D>) -> Option<(usize, Piece<'w, D>)> {
        let FixtureId::Cell { terrain, cell, .. } = piece.fixture.id else { return None };
        let (masks, filter) = (self.scene.settings.masks, self.limbs[limb].filter);
        let is_wall = |part: &Profile<D>| {
            part.solid && !part.query_only && part.one_way.is_none() && masks.moves(filter, (part.layer, part.mask))
        };
        let bounds = self.scene.terrains[terrain as usize].block_around(cell, CELLS as u32 + 1, &is_wall)?;
        Some((limb, Piece { convex: Convex::sharp(Core::Aligned(bounds)), bounds, ..*piece }))
    }

    /// How a limb stands to a piece, with the older collider on the negative side of a tie.
    pub(super) fn separation(&self, limb: usize, at: D::Vector, piece: &Piece<D>) -> Separation<D> {
        let limb = &self.limbs[limb];
        match piece.fixture.id {
            FixtureId::Collider(wall) if self.scene.creation_index(wall) < self.scene.creation_index(limb.collider) => {
                let found = separation(&piece.convex, -at, &limb.convex);
                Separation { point: found.point + at, ..found.flipped() }
            }
            _ => separation(&limb.convex, at, &piece.convex),
        }
    }

    /// Visits each limb and piece that the mover must not overlap, and does.
    #[inline]
    fn overlaps(&mut self, at: D::Vector, mut visit: impl FnMut(&mut Self, usize, usize, Separation<D>)) {
        self.cover(&self.region(at, D::Vector::ZERO));
        let depth = 0.5 * self.skin(at);
        for limb in 0..self.limbs.len() {
            let inner = self.limbs[limb].bounds.moved(at).grown(-0.5 * depth);
            for index in 0..self.pieces.len() {
                let piece = &self.pieces[index];
                if piece.bounds.overlaps(&inner)
                    && self.blocks(&self.limbs[limb], piece)
                    && piece.fixture.one_way.is_none()
                {
                    let found = self.separation(limb, at, piece);
                    self.narrow_tests = self.narrow_tests.wrapping_add(1);
                    if found.gap < -depth {
                        visit(self, limb, index, found);
                    }
                }
            }
        }
    }

    #[inline]
    fn deepest(&mut self, at: D::Vector) -> Option<(usize, usize, Separation<D>)> {
        let mut deepest: Option<(usize, usize, Separation<D>)> = None;
        self.overlaps(at, |_, limb, piece, found| {
            deepest = deepest.filter(|deepest| deepest.2.gap <= found.gap).or(Some((limb, piece, found)));
        });
        deepest
    }

    /// `heart`, if given, is a point that must pass through no wall on the way.
    fn search(&mut self, at: D::Vector, reach: f32, heart: Option<D::Vector>) -> Option<Place<D>> {
        let mut search = std::mem::take(&mut self.notes.search);
        search.places.clear();
        search.tried.clear();
        search.open.clear();
        search.places.push(Place::default());
        search.open.push(Reverse((0, 0)));
        let same = 0.25 * self.skin(at);
        // A large body among small cells has much to test at each place, so it tries fewer.
        let (mut budget, mut bedrock) = (64 * PLACES as isize, None);
        let found = loop {
            let Some(Reverse((_, index))) = search.open.pop().filter(|_| budget > 0 || search.tried.len() < 16) else {
                break None;
            };
            let place = search.places[index as usize];
            if search.tried.iter().any(|&tried| (tried - place.shift).within(same)) {
                continue;
            }
            search.tried.push(place.shift);
            let here = at + place.shift;
            let sunk_in = |this: &Self, (limb, piece): (usize, Piece<'w, D>)| {
                Some((limb, piece, this.separation(limb, here, &piece))).filter(|found| found.2.gap < -this.skin(here))
            };
            let (limb, piece, overlap) = match bedrock.and_then(|known| sunk_in(self, known)) {
                Some(found) => found,
                None => {
                    let Some((limb, piece, overlap)) = self.deepest(here) else {
                        if heart.is_some_and(|heart| self.crosses(heart, place.shift)) {
                            continue;
                        }
                        break Some(place);
                    };
                    let piece = self.pieces[piece];
                    // Most searches end sooner than it would pay.
                    bedrock = (search.tried.len() > 3).then(|| self.bedrock(limb, &piece)).flatten();
                    budget -= self.pieces.len() as isize + if bedrock.is_some() { 256 } else { 0 };
                    bedrock.and_then(|known| sunk_in(self, known)).unwrap_or((limb, piece, overlap))
                }
            };
            budget -= 64;
            let piece = &piece;
            for normal in ways_out(piece, overlap.normal) {
                let limit = self.limbs[limb].convex.gap_along(at, &piece.convex, normal);
                if let Some(next) = place.with(Plane { normal, limit }, same)
                    && next.shift.length() <= reach
                    && self.is_near_enough(next.shift, piece)
                {
                    // Dropping the last bits lets a tie go to the way that was tried first.
                    search.open.push(Reverse(((next.shift.length().to_bits() + 8) >> 4, search.places.len() as u32)));
                    search.places.push(next);
                }
            }
        };
        self.notes.search = search;
        found
    }

    fn is_near_enough(&self, shift: D::Vector, piece: &Piece<D>) -> bool {
        let FixtureId::Cell { terrain, .. } = piece.fixture.id else { return true };
        (shift / self.scene.terrains[terrain as usize].cell_size).length() <= CELLS * 1.0001
    }

    /// Each piece that the mover was in pushed it, along whichever plane of the way out clears that piece.
    fn note_escape(&mut self, at: D::Vector, place: &Place<D>) {
        let tolerance = self.tolerance(at);
        self.overlaps(at, |this, limb, piece, overlap| {
            let (limb, piece) = (&this.limbs[limb], &this.pieces[piece]);
            let gap = |shift, normal| limb.convex.gap_along(at + shift, &piece.convex, normal);
            let mut normals = place.planes[..place.plane_count].iter().rev().map(|plane| plane.normal);
            let normal = normals.find(|&normal| gap(place.shift, normal) >= -tolerance).unwrap_or(overlap.normal);
            let (depth, point) = (max(-gap(D::Vector::ZERO, normal), 0.0), overlap.point);
            let met =
                WallContact { collider: limb.collider, fixture: piece.fixture, normal, point, depth, fraction: 0.0 };
            this.notes.mets.push(met);
        });
    }
}

impl<D: Dim> Place<D> {
    /// The nearest place that one more plane allows. Planes that no longer hold it back are dropped.
    fn with(&self, plane: Plane<D>, slack: f32) -> Option<Self> {
        let mut planes = self.planes;
        let count = self.plane_count.min(PLANES - 1);
        planes[count] = plane;
        let shift = project(D::Vector::ZERO, &planes[..=count])?;
        let mut next = Self { shift, ..Self::default() };
        for plane in planes[..=count]
            .iter()
            .filter(|plane| shift.dot(plane.normal) >= plane.limit - slack - shift.max_abs() * 1e-5)
        {
            next.planes[next.plane_count] = *plane;
            next.plane_count += 1;
        }
        Some(next)
    }
}

/// The sides of a piece that a mover might leave by, each as a normal toward the piece, the shortest first.
fn ways_out<D: Dim>(piece: &Piece<D>, shortest: D::Vector) -> impl Iterator<Item = D::Vector> {
    let face = match piece.convex.core {
        Core::Simplex(points) => {
            let [a, b, c] = points.map(VectorOps::widen);
            D::Vector::narrow((b - a).cross(if D::N == 2 { glam::DVec3::Z } else { c - a }).normalize_or_zero())
        }
        _ => D::Vector::ZERO,
    };
    let others = [face]
        .into_iter()
        .chain((0..D::N).map(D::Vector::axis))
        .filter(move |way| !way.is_zero() && way.dot(shortest).abs() < 1.0);
    [shortest].into_iter().chain(others).flat_map(|way| [way, -way])
}
