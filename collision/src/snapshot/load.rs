//! Reading a world from the snapshot format. Everything passes the checks that it would pass in a call.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::convert::Stored;
use super::{Level, damaged, v1, v2};
use crate::base::{Counter, Dim, Error, KindId, Pose, Result, VectorOps, check, limits, sort_by};
use crate::contacts::{Key, Ledger, Record, RecordFlags};
use crate::scene::{Scene, check_body, check_collider};
use crate::shape::{Shape, ShapeView};
use crate::store::{BodyFlags, BodyRest, ColliderFlags, ColliderRest, Identity, Motion, Proxy, Slots};
use crate::terrain::{CHUNK_CELLS, Cells, Chunk, Entry, Terrain, Value};
use crate::types::{Body, CharacterState, Collider, Kind, Part, Response, Settings};

struct Reader<'a, D: Dim> {
    rest: &'a [u8],
    shapes: Vec<Shape<D>>,
    /// For a rollback snapshot.
    level: Option<&'a Level<D>>,
}

pub(super) fn ensure(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(broken(what)) }
}

#[cold]
#[inline(never)]
fn broken(what: &str) -> Error {
    damaged(format_args!("it is damaged: {what}"))
}

impl<D: Dim> Reader<'_, D> {
    fn read<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.rest).map_err(|_| broken("a value cannot be read"))?;
        self.rest = rest;
        Ok(value)
    }

    fn shape(&mut self, saved: v1::Shape<D>) -> Result<Shape<D>> {
        let view = match saved {
            v1::Shape::Ball(radius) => ShapeView::Ball { radius },
            v1::Shape::Cuboid(size) => ShapeView::Cuboid { size },
            v1::Shape::Capsule(radius, height) => ShapeView::Capsule { radius, height },
            v1::Shape::Cylinder(radius, height) => ShapeView::Cylinder { radius, height },
            v1::Shape::Convex(ref points) => ShapeView::Convex { points },
            v1::Shape::Polygon(ref points) => ShapeView::Polygon { points },
            v1::Shape::Polyline(ref points) => ShapeView::Polyline { points },
            v1::Shape::Mesh(ref vertices, ref triangles) => ShapeView::Mesh { vertices, triangles },
            v1::Shape::Later(v2::Shape::Heightfield(columns, ref heights, size)) => {
                ShapeView::Heightfield { columns: columns as usize, heights, size: size.into() }
            }
            v1::Shape::Later(v2::Shape::InLevel(hash)) => {
                return self.level.ok_or_else(|| broken("a shape is missing"))?.shape(hash).cloned();
            }
            v1::Shape::Repeat(number) => {
                return self.shapes.get(number as usize).cloned().ok_or_else(|| broken("a shape is missing"));
            }
        };
        let shape = Shape::from_view(view).ok_or_else(|| broken("a shape is of the other dimension"))?;
        if matches!(
            view,
            ShapeView::Convex { .. }
                | ShapeView::Polygon { .. }
                | ShapeView::Polyline { .. }
                | ShapeView::Mesh { .. }
                | ShapeView::Heightfield { .. }
        ) {
            self.shapes.push(shape.clone());
        }
        Ok(shape)
    }

    #[inline(never)]
    fn terrain(&mut self) -> Result<Terrain<D>> {
        let shared: Option<v2::BaseTerrain> = if self.level.is_some() { self.read()? } else { None };
        let saved: v1::Terrain<D> = self.read()?;
        let mut terrain = Terrain::new(Stored::load(saved.id), check::sizes("the cell size", saved.cell_size)?);
        (terrain.origin, terrain.enabled) = (check::point("origin", saved.origin)?, saved.enabled);
        (terrain.unloaded, terrain.data) = (Stored::load(saved.unloaded), saved.data.into());
        let mut least_kinds = 0;
        if let Some((shared, level)) = shared.zip(self.level) {
            let base = level.terrain(terrain.id.0.generation, shared.hash)?;
            ensure(base.cell_size == terrain.cell_size, "a terrain's cell size has changed")?;
            (terrain.cells, least_kinds) = (base.cells.clone(), base.kinds.entries.len());
            if shared.same_kinds {
                terrain.kinds = base.kinds.clone();
            }
            if shared.same_data {
                terrain.data = base.data.clone();
            }
        }
        check::count("the number of kinds", saved.kinds.len() as u64, limits::KINDS as u64)?;
        for (id, saved) in (0..).zip(saved.kinds) {
            let mut kind = Kind::default().named(saved.name).user_data(saved.user_data).data(saved.data);
            for v1::Part { shape, offset, solid, query_only, layer, mask, one_way } in saved.parts {
                let response = if solid { Response::Solid } else { Response::Trigger };
                kind.parts.push(Part { shape: self.shape(shape)?, offset, response, query_only, layer, mask, one_way });
            }
            Arc::make_mut(&mut terrain.kinds).put(KindId(id), Entry::new(kind, terrain.cell_size)?);
        }
        ensure(terrain.kinds.entries.len() >= least_kinds, "a cell has no kind")?;
        for _ in 0..saved.chunks {
            let v1::Chunk { place, runs } = self.read()?;
            let farthest =
                |axis: usize| if axis < D::N { limits::CELL_COORDINATE as u32 >> Cells::<D>::BITS } else { 0 };
            ensure((0..3).all(|axis| place[axis].unsigned_abs() <= farthest(axis)), "a chunk is out of range")?;
            ensure(runs.iter().all(|run| usize::from(run.0) < terrain.kinds.entries.len() + 2), "a cell has no kind")?;
            ensure(
                runs.iter().map(|run| u64::from(run.1)).sum::<u64>() == CHUNK_CELLS as u64,
                "a chunk has the wrong size",
            )?;
            let chunk = if let [(value, _)] = runs[..] {
                Chunk::uniform(Value(value))
            } else {
                let (mut values, mut start) = ([0; CHUNK_CELLS], 0);
                for &(value, length) in runs.iter() {
                    values[start..start + usize::from(length)].fill(value);
                    start += usize::from(length);
                }
                Chunk::of(&values)
            };
            terrain.cells.put(place, chunk);
        }
        Ok(terrain)
    }

    /// `named` says which colliders a record may name.
    #[inline(never)]
    fn ledger<K: Key + Stored>(&mut self, counts: &[u32], named: &[bool]) -> Result<Ledger<D, K>> {
        let mut ledger = Ledger::<D, K>::default();
        for (list, &count) in [&mut ledger.live, &mut ledger.resting, &mut ledger.ended].into_iter().zip(counts) {
            for _ in 0..count {
                let v1::Record::<D, K::As> { key, normal, point, depth, fraction, push, flags } = self.read()?;
                let key = K::load(key);
                ensure(
                    key.colliders().iter().all(|&slot| named.get(slot as usize) == Some(&true)),
                    "a contact has no collider",
                )?;
                ensure(
                    list.last().is_none_or(|last: &Record<D, K>| last.key.rank() < key.rank()),
                    "contacts are out of order",
                )?;
                let sizes_fit = [depth, push, fraction.unwrap_or(0.0)].iter().all(|size| (0.0..1e30).contains(size));
                ensure(normal.within(2.0) && point.within(1e30) && sizes_fit, "a contact is out of range")?;
                let (fraction, squeeze) = (fraction.unwrap_or(f32::INFINITY), (flags >> 16) as u16);
                let flags = RecordFlags::from_bits_truncate(flags as u16);
                list.push(Record { key, normal, point, depth, fraction, push, squeeze, flags });
            }
        }
        ledger.list_changes();
        Ok(ledger)
    }
}

/// Checks that only unused slots are listed, each once. Gives, by slot, whether events may name it.
#[inline(never)]
fn check_slots(slots: &Slots, alive: impl Iterator<Item = bool>) -> Result<Vec<bool>> {
    let mut taken: Vec<bool> = alive.collect();
    let mut named = taken.clone();
    for slot in slots.unused() {
        ensure(
            taken.get_mut(slot as usize).is_some_and(|taken| !std::mem::replace(taken, true)),
            "a free slot is in use",
        )?;
    }
    slots.dying.iter().chain(&slots.dead).for_each(|&slot| named[slot as usize] = true);
    Ok(named)
}

impl<D: Dim> Scene<D> {
    pub(super) fn load(bytes: &[u8], version: u8, level: Option<&Level<D>>) -> Result<Self> {
        let mut reader = Reader { rest: bytes, shapes: Vec::new(), level };
        let head: v1::Head = reader.read()?;
        let mut scene = Self { settings: Settings::load(head.settings).check()?, ..Self::default() };
        ensure(head.colliders_stepped <= head.colliders_made && head.colliders_made < 1 << 62, "its counts disagree")?;
        ensure(u64::from(head.bodies) + u64::from(head.colliders) <= bytes.len() as u64, "its counts are too large")?;
        (scene.colliders_made, scene.colliders_stepped) = (head.colliders_made, head.colliders_stepped);
        (scene.terrains_made, scene.sleep_timer) = (head.terrains_made, Stored::load(head.sleep_timer));
        (scene.body_slots, scene.collider_slots) = (Slots::load(head.body_slots), Slots::load(head.collider_slots));
        (scene.contacts.cursor, scene.contacts.iterated) =
            (Stored::load(head.cursor), Counter::new(head.iterated.into()));

        let asleep = scene.load_bodies(&mut reader, head.bodies)?;
        scene.load_colliders(&mut reader, head.colliders)?;
        for _ in 0..head.terrains {
            let terrain = reader.terrain()?;
            let after = scene.terrains.last().map_or(0, |last| last.id.0.generation);
            ensure(
                after < terrain.id.0.generation && terrain.id.0.generation <= scene.terrains_made,
                "terrains are out of order",
            )?;
            scene.terrains.push(terrain);
        }
        check_slots(&scene.body_slots, scene.motions.iter().map(|motion| motion.flags.contains(BodyFlags::ALIVE)))?;
        let named =
            check_slots(&scene.collider_slots, scene.proxies.iter().map(|proxy| proxy.is(ColliderFlags::ALIVE)))?;
        let has_body = |(proxy, &named): (&Proxy<D>, &bool)| !named || (proxy.body as usize) < scene.motions.len();
        ensure(scene.proxies.iter().zip(&named).all(has_body), "a collider has no body")?;
        scene.contacts.pairs = reader.ledger(&head.records[..3], &named)?;
        scene.contacts.cells = reader.ledger(&head.records[3..], &named)?;
        ensure(version > 1 || reader.rest.is_empty(), "it has bytes left over")?;
        while !reader.rest.is_empty() {
            scene.load_extra(reader.read()?)?;
        }

        for body in 0..head.bodies {
            if scene.motions[body as usize].flags.contains(BodyFlags::ALIVE) {
                scene.each_collider(body, Scene::refresh_options);
                scene.refresh_body(body);
            }
        }
        ensure(asleep.iter().all(|&body| scene.awake_fixed.contains(body)), "a sleeping body is not fixed")?;
        scene.put_to_sleep(&scene.with_colliders(asleep));
        let (pairs, cells) = (&scene.contacts.pairs.resting, &scene.contacts.cells.resting);
        for slot in pairs.iter().flat_map(|record| record.key.0).chain(cells.iter().map(|record| record.key.collider)) {
            scene.proxies[slot as usize].flags.insert(ColliderFlags::HAS_RESTING);
        }
        scene.contacts.unsettled = true;
        Ok(scene)
    }

    /// Gives those that were asleep.
    #[inline(never)]
    fn load_bodies(&mut self, reader: &mut Reader<D>, count: u32) -> Result<Vec<u32>> {
        let mut asleep = Vec::new();
        for slot in 0..count {
            let v1::Body::<D> { generation, user_data, living } = reader.read()?;
            self.motions.push(Motion::unused(generation));
            self.bodies.push(BodyRest { user_data, ..BodyRest::unused() });
            let Some(saved) = living else { continue };
            let flags = BodyFlags::from_bits_truncate(saved.flags as u16) & BodyFlags::SAVED | BodyFlags::ALIVE;
            let (character, state) =
                saved.character.map(|both| (Stored::load(both.0), CharacterState::load(both.1))).unzip();
            let body = Body {
                position: saved.pose.position,
                rotation: saved.pose.rotation,
                scale: saved.scale,
                velocity: saved.velocity,
                mass: saved.mass,
                enabled: flags.contains(BodyFlags::ENABLED),
                character,
                user_data,
                colliders: Vec::new(),
            };
            self.assign_body(slot, generation, &body, check_body(&body)?);
            let motion = &mut self.motions[slot as usize];
            ensure(saved.slid.within(2.0 * limits::SPEED), "a velocity is out of range")?;
            let [_, _, freedom, long_push] = saved.flags.to_le_bytes();
            (motion.flags, motion.slid, motion.freedom) = (flags, saved.slid, freedom.cast_signed());
            motion.set_long_push(long_push);
            if let Some(target) = saved.target {
                self.bodies[slot as usize].control.get_or_insert_default().target =
                    Some(check::pose(Pose::load(target))?);
            }
            if let Some(state) = state {
                self.store_state(slot, &state.check()?);
            }
            self.moved.set(slot, saved.moved);
            self.teleported.set(slot, saved.teleported);
            asleep.extend(flags.contains(BodyFlags::ASLEEP).then_some(slot));
        }
        Ok(asleep)
    }

    #[inline(never)]
    fn load_colliders(&mut self, reader: &mut Reader<D>, count: u32) -> Result<()> {
        let mut living = Vec::new();
        for slot in 0..count {
            let saved: v1::Collider<D> = reader.read()?;
            let mut proxy = Proxy {
                body: saved.body,
                flags: ColliderFlags::from_bits_truncate(saved.flags) & ColliderFlags::SAVED,
                ..Proxy::default()
            };
            let (mut rest, user_data, creation_index) = (ColliderRest::unused(), saved.user_data, saved.creation_index);
            self.identities.push(Identity { user_data, creation_index, ..Identity::unused(saved.generation) });
            proxy.flags.set(ColliderFlags::ALIVE, saved.living.is_some());
            ensure(creation_index <= self.colliders_made, "a collider is from the future")?;
            if let Some(v1::LivingCollider { shape, pose, layer, mask, one_way }) = saved.living {
                let owner =
                    self.motions.get(saved.body as usize).filter(|motion| motion.flags.contains(BodyFlags::ALIVE));
                let owner = owner.ok_or_else(|| broken("a collider has no body"))?;
                let (shape, offset, rotation) = (reader.shape(shape)?, pose.position, pose.rotation);
                let collider =
                    Collider { shape, offset, rotation, layer, mask, one_way, ..rest.describe(&proxy, user_data) };
                check_collider(&collider, self.bodies[saved.body as usize].scale, owner.mass)?;
                rest.assign(&mut proxy, collider);
                living.push((creation_index, slot));
            }
            self.contacts.silenced.extend(proxy.is(ColliderFlags::SILENCED).then_some(slot));
            self.proxies.push(proxy);
            self.colliders.push(rest);
        }
        sort_by(&mut living, Ord::cmp);
        ensure(living.windows(2).all(|two| two[0].0 != two[1].0), "two colliders have one age")?;
        living.into_iter().for_each(|(_, slot)| self.link(slot));
        Ok(())
    }
}
