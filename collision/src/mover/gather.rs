//! Gathering the obstacles round a mover.

use super::{Mover, Piece};
use crate::base::{Aabb, Dim};
use crate::scene::{Fixture, FixtureId};
use crate::shape::PlacedShape;

impl<'w, D: Dim> Mover<'w, D> {
    /// Makes sure that the pieces hold everything in a region.
    #[inline(always)]
    pub fn cover(&mut self, region: &Aabb<D>) {
        if !self.covered.contains(region) {
            self.gather(region);
        }
    }

    pub(super) fn gather(&mut self, region: &Aabb<D>) {
        self.forget_pieces();
        let (scene, pieces) = (self.scene, &mut self.pieces);
        let known = self.notes.nearby.sleepers(scene, self.query.body, region, 0.5 * self.size);
        scene.colliders_among(
            known,
            region,
            &self.query,
            #[inline(always)]
            |fixture, placed| add_pieces(pieces, region, fixture, &placed),
        );
        if pieces.len() > 1 {
            pieces.sort_unstable_by_key(|piece| match piece.fixture.id {
                FixtureId::Collider(collider) => (scene.creation_index(collider), piece.part),
                FixtureId::Cell { .. } => (u64::MAX, piece.part),
            });
        }
        scene.cells_in(
            region,
            &self.query,
            #[inline(always)]
            |fixture, placed| add_pieces(pieces, region, fixture, &placed),
        );
        self.covered = *region;
    }

    #[inline]
    pub fn forget_pieces(&mut self) {
        self.pieces.clear();
        self.covered = Aabb::empty();
    }
}

#[inline(always)]
pub(super) fn add_pieces<'w, D: Dim>(
    pieces: &mut Vec<Piece<'w, D>>,
    region: &Aabb<D>,
    fixture: Fixture<D>,
    placed: &PlacedShape<'w, D>,
) {
    match *placed {
        PlacedShape::Convex(convex) => pieces.push(Piece { convex, bounds: convex.bounds(), fixture, part: 0 }),
        PlacedShape::Compound(_) => add_parts(pieces, region, fixture, placed),
    }
}

fn add_parts<'w, D: Dim>(
    pieces: &mut Vec<Piece<'w, D>>,
    region: &Aabb<D>,
    fixture: Fixture<D>,
    placed: &PlacedShape<'w, D>,
) {
    placed.parts_in(region, |part, convex| {
        let bounds = convex.bounds();
        if bounds.overlaps(region) {
            pieces.push(Piece { convex, bounds, fixture, part });
        }
    });
}
