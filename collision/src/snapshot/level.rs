//! The meshes and terrain that rollback snapshots leave out, and name by hash.

use std::collections::HashMap;

use rustc_hash::FxBuildHasher;

use super::save::{Reading, Writer, hash_of, stored_shape};
use super::{damaged, v2};
use crate::base::{Dim, Error, Result};
use crate::scene::Scene;
use crate::shape::Shape;
use crate::terrain::Terrain;

/// A scene's shapes and terrains at some time. It shares their memory until the scene changes them.
#[derive(Default)]
pub(crate) struct Level<D: Dim> {
    /// The shapes that are made from points. Holding them keeps the addresses of those from being used again.
    shapes: Vec<Shape<D>>,
    /// Their hashes by those addresses, and the place of the first with each hash.
    hashes: HashMap<u64, u64, FxBuildHasher>,
    places: HashMap<u64, u64, FxBuildHasher>,
    /// In the order made, each with its hash.
    terrains: Vec<(u64, Terrain<D>)>,
}

impl<D: Dim> Level<D> {
    #[inline(never)]
    pub fn of(scene: &Scene<D>) -> Self {
        let mut level = Self::default();
        let kinds = scene.terrains.iter().flat_map(|terrain| terrain.kinds());
        let parts = kinds.flat_map(|(_, kind)| kind.parts.iter().map(|part| &part.shape));
        for shape in scene.colliders.iter().map(|collider| &collider.shape).chain(parts) {
            if let (Some(address), stored) = stored_shape(shape)
                && !level.hashes.contains_key(&address)
            {
                let hash = *level.hashes.entry(address).or_insert(hash_of(&stored));
                level.places.entry(hash).or_insert(level.shapes.len() as u64);
                level.shapes.push(shape.clone());
            }
        }
        for terrain in scene.terrains.iter() {
            let mut bytes = Vec::new();
            Writer::new(&mut bytes, Reading::Kept, None).terrain(terrain);
            level.terrains.push((super::hash(&bytes), terrain.clone()));
        }
        level
    }

    /// The hash of the shape whose points are at this address, if it is one of these.
    pub(super) fn hash_at(&self, address: u64) -> Option<u64> {
        self.hashes.get(&address).copied()
    }

    pub(super) fn shape(&self, hash: u64) -> Result<&Shape<D>> {
        self.places.get(&hash).map(|&place| &self.shapes[place as usize]).ok_or_else(|| lacks("mesh", hash))
    }

    pub(super) fn has_shape(&self, hash: u64) -> bool {
        self.places.contains_key(&hash)
    }

    /// What a terrain was, and what it still shares with that.
    pub(super) fn base_of(&self, terrain: &Terrain<D>) -> Option<(v2::BaseTerrain, &Terrain<D>)> {
        let &(hash, ref base) = self.find(terrain.id.0.generation)?;
        let same_kinds = std::sync::Arc::ptr_eq(&base.kinds, &terrain.kinds);
        let same_data = std::sync::Arc::ptr_eq(&base.data, &terrain.data);
        // After a restore, the id may be that of another terrain. The base's cells must all have kinds.
        let is_alike = base.cell_size == terrain.cell_size && base.kinds.entries.len() <= terrain.kinds.entries.len();
        is_alike.then_some((v2::BaseTerrain { hash, same_kinds, same_data }, base))
    }

    pub(super) fn terrain(&self, generation: u32, hash: u64) -> Result<&Terrain<D>> {
        let found = self.find(generation).filter(|found| found.0 == hash);
        found.map(|found| &found.1).ok_or_else(|| lacks("terrain", hash))
    }

    fn find(&self, generation: u32) -> Option<&(u64, Terrain<D>)> {
        let place = self.terrains.binary_search_by_key(&generation, |(_, terrain)| terrain.id.0.generation);
        self.terrains.get(place.ok()?)
    }
}

fn lacks(what: &str, hash: u64) -> Error {
    damaged(format_args!(
        "it leaves out the {what} {hash:016x}, which this world's level lacks (load the same level, and keep it)"
    ))
}
