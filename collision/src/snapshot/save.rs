//! Writing a world in the snapshot format.

use std::borrow::Cow;
use std::collections::HashMap;

use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::convert::Stored;
use super::{Level, v1, v2};
use crate::base::Dim;
use crate::contacts::{Key, Ledger, RecordFlags};
use crate::scene::Scene;
use crate::shape::{Shape, ShapeView};
use crate::store::{BodyFlags, ColliderFlags, Identity};
use crate::terrain::{CHUNK_CELLS, Terrain};
use crate::types::Response;

/// What becomes of the state that follows from reading events.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Kept,
    Dropped,
}

pub(super) struct Writer<'a, D: Dim> {
    bytes: &'a mut Vec<u8>,
    reading: Reading,
    /// What a rollback snapshot leaves out.
    level: Option<&'a Level<D>>,
    /// The hash of each shape made from points by where its points are, and its number by its hash. Equal shapes are
    /// written alike whether or not they share memory.
    by_address: HashMap<u64, u64, FxBuildHasher>,
    by_content: HashMap<u64, u64, FxBuildHasher>,
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    // postcard fails only on a sequence of unknown length, and the format has none.
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).unwrap_or_default();
}

pub(super) fn hash_of(value: &impl Serialize) -> u64 {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    super::hash(&bytes)
}

/// The address of a shape's points, if it has any, and the shape in full.
pub(super) fn stored_shape<D: Dim>(shape: &Shape<D>) -> (Option<u64>, v1::Shape<'_, D>) {
    let address = |points: &[D::Vector]| Some(points.as_ptr().addr() as u64);
    match shape.view() {
        ShapeView::Ball { radius } => (None, v1::Shape::Ball(radius)),
        ShapeView::Cuboid { size } => (None, v1::Shape::Cuboid(size)),
        ShapeView::Capsule { radius, height } => (None, v1::Shape::Capsule(radius, height)),
        ShapeView::Cylinder { radius, height } => (None, v1::Shape::Cylinder(radius, height)),
        ShapeView::Convex { points } => (address(points), v1::Shape::Convex(points.into())),
        ShapeView::Polygon { points } => (address(points), v1::Shape::Polygon(points.into())),
        ShapeView::Polyline { points } => (address(points), v1::Shape::Polyline(points.into())),
        ShapeView::Mesh { vertices, triangles } => {
            (address(vertices), v1::Shape::Mesh(vertices.into(), triangles.into()))
        }
        ShapeView::Heightfield { columns, heights, size } => {
            let stored = v2::Shape::Heightfield(columns as u32, heights.into(), size.into());
            (Some(heights.as_ptr().addr() as u64), v1::Shape::Later(stored))
        }
    }
}

impl<'a, D: Dim> Writer<'a, D> {
    pub fn new(bytes: &'a mut Vec<u8>, reading: Reading, level: Option<&'a Level<D>>) -> Self {
        Self { bytes, reading, level, by_address: HashMap::default(), by_content: HashMap::default() }
    }

    fn write(&mut self, value: &impl Serialize) {
        append(self.bytes, value);
    }

    fn shape<'s>(&mut self, shape: &'s Shape<D>) -> v1::Shape<'s, D> {
        let (address, whole) = stored_shape(shape);
        let Some(address) = address else { return whole };
        let known = || self.level?.hash_at(address);
        let hash = *self.by_address.entry(address).or_insert_with(|| known().unwrap_or_else(|| hash_of(&whole)));
        if self.level.is_some_and(|level| level.has_shape(hash)) {
            return v1::Shape::Later(v2::Shape::InLevel(hash));
        }
        let next = self.by_content.len() as u64;
        let number = *self.by_content.entry(hash).or_insert(next);
        if number == next { whole } else { v1::Shape::Repeat(number as u32) }
    }

    pub fn terrain(&mut self, terrain: &Terrain<D>) {
        let (shared, base) = self.level.and_then(|level| level.base_of(terrain)).unzip();
        if self.level.is_some() {
            self.write(&shared);
        }
        let (same_kinds, same_data) = shared.map_or((false, false), |shared| (shared.same_kinds, shared.same_data));
        let mut kinds = Vec::new();
        for (_, kind) in terrain.kinds().take_while(|_| !same_kinds) {
            let parts = kind.parts.iter().map(|part| v1::Part {
                shape: self.shape(&part.shape),
                offset: part.offset,
                solid: part.response == Response::Solid,
                query_only: part.query_only,
                layer: part.layer,
                mask: part.mask,
                one_way: part.one_way,
            });
            let (name, data) = (Cow::from(&kind.name), Cow::from(&kind.data));
            kinds.push(v1::Kind { name, user_data: kind.user_data, data, parts: parts.collect() });
        }
        let &Terrain { id, cell_size, origin, enabled, unloaded, .. } = terrain;
        let chunks = base.map_or_else(|| terrain.cells.all_stored(), |base| terrain.cells.changes_since(&base.cells));
        let data = if same_data { &[] } else { terrain.data() }.into();
        self.write(&v1::Terrain::<D> {
            id: id.store(),
            cell_size,
            origin,
            enabled,
            unloaded: unloaded.store(),
            data,
            kinds,
            chunks: chunks.len() as u32,
        });
        let mut runs = Vec::new();
        for (place, chunk) in chunks {
            runs.clear();
            match chunk.uniform_value() {
                Some(value) => runs.push((value.0, CHUNK_CELLS as u16)),
                None => runs.extend(chunk.values().chunk_by(u16::eq).map(|run| (run[0], run.len() as u16))),
            }
            self.write(&v1::Chunk { place, runs: Cow::from(&runs) });
        }
    }

    fn ledger<K: Key + Stored>(&mut self, ledger: &Ledger<D, K>) {
        let kept = if self.reading == Reading::Kept { RecordFlags::all() } else { RecordFlags::HASHED };
        for record in ledger.live.iter().chain(&ledger.resting).chain(&ledger.ended) {
            let fraction = Some(record.fraction).filter(|fraction| fraction.is_finite());
            let flags = u32::from((record.flags & kept).bits()) | u32::from(record.squeeze) << 16;
            let crate::contacts::Record { key, normal, point, depth, push, .. } = *record;
            self.write(&v1::Record::<D, K::As> { key: key.store(), normal, point, depth, fraction, push, flags });
        }
    }
}

impl<D: Dim> Scene<D> {
    pub(super) fn save(&self, reading: Reading, level: Option<&Level<D>>, bytes: &mut Vec<u8>) {
        let (pairs, cells, kept) = (&self.contacts.pairs, &self.contacts.cells, reading == Reading::Kept);
        bytes.reserve(64 * (self.bodies.len() + self.colliders.len() + pairs.live.len()));
        let mut writer = Writer::new(bytes, reading, level);
        let records = [
            pairs.live.len(),
            pairs.resting.len(),
            pairs.ended.len(),
            cells.live.len(),
            cells.resting.len(),
            cells.ended.len(),
        ];
        writer.write(&v1::Head {
            settings: self.settings.store(),
            colliders_made: self.colliders_made,
            colliders_stepped: self.colliders_stepped,
            terrains_made: self.terrains_made,
            sleep_timer: self.sleep_timer.store(),
            body_slots: self.body_slots.store(),
            collider_slots: self.collider_slots.store(),
            cursor: if kept { self.contacts.cursor } else { Default::default() }.store(),
            iterated: kept && self.contacts.iterated.get() > 0,
            bodies: self.bodies.len() as u32,
            colliders: self.colliders.len() as u32,
            terrains: self.terrains.len() as u32,
            records: records.map(|count| count as u32),
        });
        for (slot, (motion, rest)) in (0..).zip(self.motions.iter().zip(&self.bodies)) {
            let living = motion.flags.contains(BodyFlags::ALIVE).then(|| v1::LivingBody::<D> {
                flags: u32::from((motion.flags & BodyFlags::SAVED).bits())
                    | u32::from_le_bytes([0, 0, motion.freedom.cast_unsigned(), motion.long_push]),
                moved: self.moved.contains(slot),
                teleported: self.teleported.contains(slot),
                pose: self.pose_of(slot).store(),
                scale: rest.scale,
                velocity: motion.velocity,
                slid: motion.slid,
                mass: motion.is_dynamic().then_some(motion.mass),
                target: rest.target().store(),
                character: rest
                    .controller()
                    .map(|controller| Box::new((controller.character.store(), controller.state.store()))),
            });
            writer.write(&v1::Body { generation: motion.generation, user_data: rest.user_data, living });
        }
        let saved = if kept { ColliderFlags::SAVED } else { ColliderFlags::SAVED - ColliderFlags::SILENCED_UNREAD };
        for ((proxy, rest), identity) in self.proxies.iter().zip(&self.colliders).zip(&self.identities) {
            let living = proxy.is(ColliderFlags::ALIVE).then(|| v1::LivingCollider {
                shape: writer.shape(&rest.shape),
                pose: v1::Pose { position: rest.offset, rotation: rest.rotation },
                layer: proxy.layer,
                mask: proxy.mask,
                one_way: proxy.is(ColliderFlags::ONE_WAY).then(|| rest.one_way()),
            });
            let &Identity { generation, creation_index, user_data, .. } = identity;
            writer.write(&v1::Collider {
                generation,
                creation_index,
                body: proxy.body,
                user_data,
                flags: (proxy.flags & saved).bits(),
                living,
            });
        }
        self.terrains.iter().for_each(|terrain| writer.terrain(terrain));
        writer.ledger(pairs);
        writer.ledger(cells);
        self.save_extras(reading, &mut |extra| writer.write(&extra));
    }
}
