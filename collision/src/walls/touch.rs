//! Turning what a mover met and touches into contacts.

use super::{Scope, Seeker, Source, Stop, Surroundings, Thing};
use crate::contacts::{CellKey, CellRecord, Key, PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::Separation;
use crate::math::max;
use crate::store::ColliderFlags;
use crate::{Dim, Pose, Vector, World};

/// Something that stopped or pushed the mover.
#[derive(Clone, Copy)]
pub(crate) struct Met<D: Dim> {
    pub collider: u32,
    pub thing: Thing<D>,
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
    pub fn add(&mut self, world: &World<D>, met: &Met<D>, flags: RecordFlags) {
        let (Met { collider, thing, normal, point, depth, fraction }, masks) = (*met, world.settings.masks);
        let proxy = &world.proxies[collider as usize];
        let solid = thing.solid && proxy.is(ColliderFlags::SOLID);
        let flags = flags | RecordFlags::SOLID.when(solid);
        match thing.source {
            Source::Collider(other) => {
                let slots = [collider.min(other), collider.max(other)];
                let flags =
                    flags | RecordFlags::sides(masks, slots.map(|slot| world.proxies[slot as usize].listener()));
                let normal = if collider < other { normal } else { -normal };
                self.pairs.push(Record { key: PairKey(slots), normal, point, depth, fraction, push: 0.0, flags });
            }
            // A cell hears nothing, so a collider that does not see it leaves no one to tell.
            Source::Cell { terrain, cell, value } if masks.moves((proxy.layer, proxy.mask), thing.filter) => {
                let (terrain, (layer, mask)) = (&world.terrains[terrain as usize], thing.filter);
                let user_data = terrain.user_data(value);
                let key = CellKey { collider, terrain: terrain.id, cell, solid, value, layer, mask, user_data };
                let flags = flags | RecordFlags::SEES | RecordFlags::TOLD.when(proxy.is(ColliderFlags::HEARS_CELLS));
                self.cells.push(Record { key, normal, point, depth, fraction, push: 0.0, flags });
            }
            Source::Cell { .. } => {}
        }
    }
}

impl<D: Dim> Met<D> {
    #[inline]
    pub fn touching(collider: u32, thing: Thing<D>, found: Separation<D>) -> Self {
        Self {
            collider,
            thing,
            normal: found.normal,
            point: found.point,
            depth: max(-found.gap, 0.0),
            fraction: f32::INFINITY,
        }
    }

    #[inline]
    fn is_with(&self, collider: u32, thing: &Thing<D>) -> bool {
        self.collider == collider && self.thing.source == thing.source
    }
}

impl<'w, D: Dim> Surroundings<'w, D> {
    /// Notes that a motion was stopped, at a fraction of the whole move.
    pub fn meet(&mut self, stop: &Stop<D>, fraction: f32) {
        let (limb, thing, normal) = (&self.limbs[stop.limb], stop.thing, stop.normal);
        let depth = stop.blocked;
        let same = |met: &&mut Met<D>| met.is_with(limb.collider, &thing) && met.normal.dot(normal) > 0.999;
        if let Some(met) = self.notes.mets.iter_mut().rev().take(16).find(same) {
            met.depth += depth;
        } else {
            let point = stop.point;
            self.notes.mets.push(Met { collider: limb.collider, thing, normal, point, depth, fraction });
        }
    }

    /// Reports all that the body met, and what its colliders touch at a pose that its limbs already have.
    pub fn report(&mut self, pose: Pose<D>, findings: &mut Findings<D>) {
        let (world, body, first) = (self.world, self.seeker.body, findings.cells.len());
        if !self.limbs.is_empty() {
            self.find_touches(pose.position);
            self.report_limbs(pose.position, findings);
        }
        for collider in world.active_colliders(body) {
            if !world.proxies[collider as usize].is(ColliderFlags::SOLID | ColliderFlags::DYNAMIC) {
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
                if piece.bounds.overlaps(&bounds) && self.world.settings.masks.pair(limb.filter, piece.thing.filter) {
                    self.narrow_tests = self.narrow_tests.wrapping_add(1);
                    let found = self.separation(limb_index, at, piece);
                    let side = piece
                        .thing
                        .one_way
                        .filter(|&facing| piece.convex.is_flat_toward(facing))
                        .map_or(found.normal, |facing| -facing);
                    if found.gap <= tolerance && (!piece.thing.solid || self.faces(limb, at, piece, side)) {
                        self.notes.touches.push(Touch { limb: limb_index, piece: index, found });
                    }
                }
            }
        }
    }

    /// Pieces that make one surface report as one: each takes the normal and depth of a stop on that surface, or
    /// else the surface's normal in place of that of a hidden side.
    fn report_limbs(&mut self, at: D::Vector, findings: &mut Findings<D>) {
        let (world, tolerance, notes) = (self.world, self.tolerance(at), &self.notes);
        let is_behind = |touch: &Touch<D>, normal: D::Vector| {
            let (limb, piece) = (&self.limbs[touch.limb], &self.pieces[touch.piece]);
            touch.found.gap >= -tolerance && limb.convex.gap_along(at, &piece.convex, normal) >= -tolerance
        };
        let timed = |met: Met<D>| {
            let is_swept = |collider: u32| world.proxies[collider as usize].is(ColliderFlags::SWEPT);
            let swept =
                is_swept(met.collider) || matches!(met.thing.source, Source::Collider(other) if is_swept(other));
            if swept { met } else { Met { fraction: f32::INFINITY, ..met } }
        };
        let (stops, mut reported) = (&notes.mets[notes.mets.len().saturating_sub(32)..], 0u32);
        for touch in &notes.touches {
            let (limb, piece) = (&self.limbs[touch.limb], &self.pieces[touch.piece]);
            let mut contact = Met::touching(limb.collider, piece.thing, touch.found);
            let blocks = self.blocks(limb, piece);
            let mut flags = RecordFlags::UNRESOLVED.when(blocks && touch.found.gap < -tolerance);
            for (index, met) in stops.iter().enumerate().filter(|(_, met)| blocks && met.collider == limb.collider) {
                if is_behind(touch, met.normal) {
                    reported |= u32::from(met.is_with(limb.collider, &piece.thing)) << index;
                    if met.depth > contact.depth || !flags.contains(RecordFlags::RESOLVED) {
                        contact =
                            timed(Met { normal: met.normal, depth: met.depth, fraction: met.fraction, ..contact });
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
            findings.add(world, &contact, flags);
        }
        let earlier = notes.mets.len() - stops.len();
        for (index, met) in notes.mets.iter().enumerate() {
            if index < earlier || reported >> (index - earlier) & 1 == 0 {
                findings.add(world, &timed(*met), RecordFlags::RESOLVED);
            }
        }
    }

    /// For a collider that walls do not stop.
    fn report_collider(&mut self, collider: u32, pose: Pose<D>, findings: &mut Findings<D>) {
        let (world, proxy) = (self.world, &self.world.proxies[collider as usize]);
        let figure = world.figure_at(collider, Pose { position: D::Vector::ZERO, ..pose });
        let bounds = figure.bounds().moved(pose.position);
        let tolerance = world.settings.tolerance_in(&bounds);
        let seeker =
            Seeker { scope: Scope::Scenery, filter: (proxy.layer, proxy.mask), body: proxy.body, ..Seeker::nobody() };
        let mut test = |thing: Thing<D>, other: crate::shape::Figure<D>| {
            self.narrow_tests = self.narrow_tests.wrapping_add(1);
            let found = match thing.source {
                Source::Collider(older) if world.birth(older) < world.birth(collider) => other
                    .separation(-pose.position, &figure, tolerance)
                    .map(|found| Separation { point: found.point + pose.position, ..found.flipped() }),
                _ => figure.separation(pose.position, &other, tolerance),
            };
            if let Some(found) = found.filter(|found| found.gap <= tolerance) {
                findings.add(world, &Met::touching(collider, thing, found), RecordFlags::empty());
            }
        };
        world.colliders_in(&bounds.grown(tolerance), &seeker, &mut test);
        world.cells_in(&bounds.grown(tolerance), &seeker, test);
    }
}
