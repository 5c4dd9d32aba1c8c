//! Contacts as they are found, before they are sorted and compared with the last step's.

use crate::base::{Dim, max};
use crate::contacts::{CellKey, CellRecord, Key, PairKey, PairRecord, Record, RecordFlags};
use crate::geometry::Separation;
use crate::scene::{Fixture, FixtureId, Scene};
use crate::store::ColliderFlags;

/// A contact of a collider with a wall or a cell.
#[derive(Clone, Copy)]
pub(crate) struct WallContact<D: Dim> {
    pub collider: u32,
    pub fixture: Fixture<D>,
    /// From the collider toward the fixture.
    pub normal: D::Vector,
    pub point: D::Vector,
    pub depth: f32,
    pub fraction: f32,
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
    pub fn sort_cells_from(&mut self, first: usize) {
        if self.cells.len() > first + 1 && !self.cells[first..].is_sorted_by_key(|record| record.key.rank()) {
            crate::contacts::sort(&mut self.cells[first..]);
        }
    }

    #[inline]
    pub fn append(&mut self, later: &mut Self) {
        self.pairs.append(&mut later.pairs);
        self.cells.append(&mut later.cells);
    }

    #[inline]
    pub fn extend(&mut self, pairs: &[PairRecord<D>], cells: &[CellRecord<D>]) {
        self.pairs.extend_from_slice(pairs);
        self.cells.extend_from_slice(cells);
    }

    /// Takes back all but so many of each.
    #[inline]
    pub fn truncate(&mut self, pairs: usize, cells: usize) {
        self.pairs.truncate(pairs);
        self.cells.truncate(cells);
    }

    /// Adds a contact of a collider. `flags` need not say who sees whom, nor the response.
    #[inline]
    pub fn add(&mut self, scene: &Scene<D>, contact: &WallContact<D>, flags: RecordFlags) {
        self.add_inline(scene, contact, flags);
    }

    /// The same for a contact that has just been worked out, which would stall on its way through memory.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn add_inline(&mut self, scene: &Scene<D>, contact: &WallContact<D>, flags: RecordFlags) {
        let (WallContact { collider, fixture, normal, point, depth, fraction }, masks) =
            (*contact, scene.settings.masks);
        let proxy = &scene.proxies[collider as usize];
        let solid = fixture.solid && proxy.is(ColliderFlags::SOLID);
        let flags = flags | RecordFlags::SOLID.when(solid);
        match fixture.id {
            FixtureId::Collider(other) if scene.ignores(collider, other) => {}
            FixtureId::Collider(other) => {
                let slots = [collider.min(other), collider.max(other)];
                let [first, second] = [&scene.proxies[slots[0] as usize], &scene.proxies[slots[1] as usize]];
                let flags = flags | RecordFlags::sides(masks, [first.listener(), second.listener()]);
                let normal = if collider < other { normal } else { -normal };
                self.pairs.push(Record {
                    key: PairKey(slots),
                    normal,
                    point,
                    depth,
                    fraction,
                    push: 0.0,
                    squeeze: 0,
                    flags,
                });
            }
            // A cell hears nothing, so a collider that does not see it leaves no one to tell.
            FixtureId::Cell { terrain, cell, value } if masks.moves((proxy.layer, proxy.mask), fixture.filter) => {
                let (terrain, (layer, mask)) = (&scene.terrains[terrain as usize], fixture.filter);
                let user_data = terrain.user_data(value);
                let key = CellKey { collider, terrain: terrain.id, cell, solid, value, layer, mask, user_data };
                let flags = flags | RecordFlags::SEES | RecordFlags::TOLD.when(proxy.is(ColliderFlags::HEARS_CELLS));
                self.cells.push(Record { key, normal, point, depth, fraction, push: 0.0, squeeze: 0, flags });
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
    pub(super) fn is_between(&self, collider: u32, fixture: FixtureId) -> bool {
        self.collider == collider && self.fixture.id == fixture
    }
}
