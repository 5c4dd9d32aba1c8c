//! Turning what a mover met and touches into contacts.

use super::{Mover, Stop};
use crate::base::{Dim, Pose, Vector, max};
use crate::contacts::{CellKey, CellRecord, Key, PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::Separation;
use crate::scene::{Fixture, FixtureId, QueryFilter, Scene, Scope};
use crate::store::ColliderFlags;

/// Something that stopped or pushed the mover.
#[derive(Clone, Copy)]
pub(crate) struct WallContact<D: Dim> {
    pub collider: u32,
    pub fixture: Fixture<D>,
    /// From the mover toward the thing.
    pub normal: D::Vector,
    pub point: D::Vector,
    pub depth: f32,
    pub fraction: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Touch<D: Dim> {
    limb: usize,
    piece: usize,
    found: Separation<D>,
}

/// Contacts that were found one at a time, in any order and perhaps twice.
#[derive(Default)]
pub(crate) struct Findings<D: Dim> {
    pub pairs: Vec<PairRecord<D>>,
    pub cells: Vec<CellRecord<D>>,
}

impl<D: Dim> Findings<D> {
    /// Sorts one body's cell contacts. Bodies are mostly visited in order, so the whole list usually ends sorted.
    #[inline(always)]
    pub(super) fn sort_cells_from(&mut self, first: usize) {
        if !self.cells[first..].is_sorted_by_key(|record| record.key.rank()) {
            crate::contacts::sort(&mut self.cells[first..]);
        }
    }

    /// Adds a contact of a collider. `flags` need not say who sees whom, nor the response.
    #[inline]
    pub fn add(&mut self, scene: &Scene<D>, met: &WallContact<D>, flags: RecordFlags) {
        let (WallContact { collider, fixture, normal, point, depth, fraction }, masks) = (*met, scene.settings.masks);
        let proxy = &scene.proxies[collider as usize];
        let solid = fixture.solid && proxy.is(ColliderFlags::SOLID);
        let flags = flags | RecordFlags::SOLID.when(solid);
        match fixture.id {
            FixtureId::Collider(other) => {
                let slots = [collider.min(other), collider.max(other)];
                let flags =
                    flags | RecordFlags::sides(masks, slots.map(|slot| scene.proxies[slot as usize].listener()));
                let normal = if collider < other { normal } else { -normal };
                self.pairs.push(Record { key: PairKey(slots), normal, point, depth, fraction, push: 0.0, flags });
            }
            // A cell hears nothing, so a collider that does not see it leaves no one to tell.
            FixtureId::Cell { terrain, cell, value } if masks.moves((proxy.layer, proxy.mask), fixture.filter) => {
                let (terrain, (layer, mask)) = (&scene.terrains[terrain as usize], fixture.filter);
                let user_data = terrain.user_data(value);
                let key = CellKey { collider, terrain: terrain.id, cell, solid, value, layer, mask, user_data };
                let flags = flags | RecordFlags::SEES | RecordFlags::TOLD.when(proxy.is(ColliderFlags::HEARS_CELLS));
                self.cells.push(Record { key, normal, point, depth, fraction, push: 0.0, flags });
            }
            FixtureId::Cell { .. } => {}
        }
    }
}

impl<D: Dim> WallContact<D> {
    #[inline]
    pub fn touching(collider: u32, fixture: Fixture<D>, found: Separation<D>) -> Self {
        Self {
            collider,
            fixture,
            normal: found.normal,
            point: found.point,
            depth: max(-found.gap, 0.0),
            fraction: f32::INFINITY,
        }
    }

    #[inline]
    fn is_with(&self, collider: u32, fixture: &Fixture<D>) -> bool {
        self.collider == collider && self.fixture.id == fixture.id
    }
}

impl<'w, D: Dim> Mover<'w, D> {
    /// Notes that a motion was stopped, at a fraction of the whole move.
    pub fn meet(&mut self, stop: &Stop<D>, fraction: f32) {
        let (limb, fixture, normal) = (&self.limbs[stop.limb], stop.fixture, stop.normal);
        let depth = stop.blocked;
        let same = |met: &&mut WallContact<D>| met.is_with(limb.collider, &fixture) && met.normal.dot(normal) > 0.999;
        if let Some(met) = self.notes.mets.iter_mut().rev().take(16).find(same) {
            met.depth += depth;
        } else {
            let point = stop.point;
            self.notes.mets.push(WallContact { collider: limb.collider, fixture, normal, point, depth, fraction });
        }
    }

    /// Reports all that the body met, and what its colliders touch at a pose that its limbs already have.
    pub fn report(&mut self, pose: Pose<D>, findings: &mut Findings<D>) {
        let (scene, body, first) = (self.scene, self.query.body, findings.cells.len());
        if !self.limbs.is_empty() {
            self.find_touches(pose.position);
            self.report_limbs(pose.position, findings);
        }
        for collider in scene.active_colliders(body) {
            if !scene.proxies[collider as usize].is(ColliderFlags::SOLID | ColliderFlags::DYNAMIC) {
                self.report_collider(collider, pose, findings);
            }
        }
        findings.sort_cells_from(first);
    }

    fn find_touches(&mut self, at: D::Vector) {
        self.cover(&self.region(at, D::Vector::ZERO));
        self.notes.touches.clear();
        self.dropping = false;
        let tolerance = self.tolerance(at);
        for (limb_index, limb) in self.limbs.iter().enumerate() {
            let bounds = limb.bounds.moved(at).grown(tolerance);
            for (index, piece) in self.pieces.iter().enumerate() {
                if piece.bounds.overlaps(&bounds) && self.scene.settings.masks.pair(limb.filter, piece.fixture.filter) {
                    self.narrow_tests = self.narrow_tests.wrapping_add(1);
                    let found = self.separation(limb_index, at, piece);
                    let side = piece
                        .fixture
                        .one_way
                        .filter(|&facing| piece.convex.is_flat_toward(facing))
                        .map_or(found.normal, |facing| -facing);
                    if found.gap <= tolerance && (!piece.fixture.solid || self.faces(limb, at, piece, side)) {
                        self.notes.touches.push(Touch { limb: limb_index, piece: index, found });
                    }
                }
            }
        }
    }

    /// Pieces that make one surface report as one: each takes the normal and depth of a stop on that surface, or
    /// else the surface's normal in place of that of a hidden side.
    fn report_limbs(&mut self, at: D::Vector, findings: &mut Findings<D>) {
        let (scene, tolerance, notes) = (self.scene, self.tolerance(at), &self.notes);
        let is_behind = |touch: &Touch<D>, normal: D::Vector| {
            let (limb, piece) = (&self.limbs[touch.limb], &self.pieces[touch.piece]);
            touch.found.gap >= -tolerance && limb.convex.gap_along(at, &piece.convex, normal) >= -tolerance
        };
        let timed = |met: WallContact<D>| {
            let is_swept = |collider: u32| scene.proxies[collider as usize].is(ColliderFlags::SWEPT);
            let swept =
                is_swept(met.collider) || matches!(met.fixture.id, FixtureId::Collider(other) if is_swept(other));
            if swept { met } else { WallContact { fraction: f32::INFINITY, ..met } }
        };
        let (stops, mut reported) = (&notes.mets[notes.mets.len().saturating_sub(32)..], 0u32);
        for touch in &notes.touches {
            let (limb, piece) = (&self.limbs[touch.limb], &self.pieces[touch.piece]);
            let mut contact = WallContact::touching(limb.collider, piece.fixture, touch.found);
            let blocks = self.blocks(limb, piece);
            let mut flags = RecordFlags::UNRESOLVED.when(blocks && touch.found.gap < -tolerance);
            for (index, met) in stops.iter().enumerate().filter(|(_, met)| blocks && met.collider == limb.collider) {
                if is_behind(touch, met.normal) {
                    reported |= u32::from(met.is_with(limb.collider, &piece.fixture)) << index;
                    if met.depth > contact.depth || !flags.contains(RecordFlags::RESOLVED) {
                        contact = timed(WallContact {
                            normal: met.normal,
                            depth: met.depth,
                            fraction: met.fraction,
                            ..contact
                        });
                        flags |= RecordFlags::RESOLVED;
                    }
                }
            }
            if blocks && !flags.contains(RecordFlags::RESOLVED) {
                let own = touch.found.normal;
                let hides = |other: &&Touch<D>| {
                    other.found.normal != own
                        && self.blocks(limb, &self.pieces[other.piece])
                        && is_behind(touch, other.found.normal)
                        && !is_behind(other, own)
                };
                contact.normal = notes.touches.iter().take(16).find(hides).map_or(own, |other| other.found.normal);
            }
            findings.add(scene, &contact, flags);
        }
        let earlier = notes.mets.len() - stops.len();
        for (index, met) in notes.mets.iter().enumerate() {
            if index < earlier || reported >> (index - earlier) & 1 == 0 {
                findings.add(scene, &timed(*met), RecordFlags::RESOLVED);
            }
        }
    }

    /// For a collider that walls do not stop.
    fn report_collider(&mut self, collider: u32, pose: Pose<D>, findings: &mut Findings<D>) {
        let (scene, proxy) = (self.scene, &self.scene.proxies[collider as usize]);
        let placed = scene.placed_at(collider, Pose { position: D::Vector::ZERO, ..pose });
        let bounds = placed.bounds().moved(pose.position);
        let tolerance = scene.settings.tolerance_in(&bounds);
        let query = QueryFilter {
            scope: Scope::Scenery,
            filter: (proxy.layer, proxy.mask),
            body: proxy.body,
            ..QueryFilter::nobody()
        };
        let mut test = |fixture: Fixture<D>, other: crate::shape::PlacedShape<D>| {
            self.narrow_tests = self.narrow_tests.wrapping_add(1);
            let found = match fixture.id {
                FixtureId::Collider(older) if scene.creation_index(older) < scene.creation_index(collider) => other
                    .separation(-pose.position, &placed, tolerance)
                    .map(|found| Separation { point: found.point + pose.position, ..found.flipped() }),
                _ => placed.separation(pose.position, &other, tolerance),
            };
            if let Some(found) = found.filter(|found| found.gap <= tolerance) {
                findings.add(scene, &WallContact::touching(collider, fixture, found), RecordFlags::empty());
            }
        };
        scene.colliders_in(&bounds.grown(tolerance), &query, &mut test);
        scene.cells_in(&bounds.grown(tolerance), &query, test);
    }
}
