//! Saving and loading the state that version 1 of the format has no place for.

use std::sync::Arc;

use super::convert::Stored;
use super::load::ensure;
use super::save::Reading;
use super::v2::Extra;
use crate::base::{Dim, KindId, Pose, Result, VectorOps, check, limits};
use crate::scene::{EditedCells, MOST_NOTES, Scene};
use crate::store::{BodyFlags, ColliderFlags, Controller};
use crate::terrain::Entry;
use crate::terrain::Span;
use crate::types::{Character, EventOrder, Kind};

impl<D: Dim> Scene<D> {
    /// Equal worlds must give equal extras in the same order, since the state hash covers them.
    pub(super) fn save_extras(&self, reading: Reading, write: &mut dyn FnMut(Extra<D>)) {
        if self.settings.order == EventOrder::Time {
            write(Extra::OrderByTime);
        }
        if self.contacts.order == EventOrder::Time {
            write(Extra::EventsByTime { cursor: if reading == Reading::Kept { self.contacts.cursor.time } else { 0 } });
        }
        if !self.unstepped.is_empty() {
            write(Extra::Unstepped(self.unstepped.iter().collect()));
        }
        self.walked.iter().for_each(|(body, from)| write(Extra::Walked { body, from }));
        if self.settings.interpolation {
            write(Extra::Interpolation);
        }
        self.previous.iter().for_each(|(body, pose)| write(Extra::Previous { body, pose: pose.store() }));
        for collider in self.ignoring.iter() {
            let bodies: Vec<_> = self.ignored_by(collider).map(|body| body.0.slot).collect();
            if !bodies.is_empty() {
                write(Extra::Ignores { collider, bodies });
            }
        }
        self.merging.iter().for_each(|collider| write(Extra::Merges { collider }));
        for (collider, pose) in self.collider_targets.iter() {
            write(Extra::ColliderTarget { collider, pose: pose.store() });
        }
        for &EditedCells { collider, terrain, span } in &self.edited_cells {
            if self.proxies[collider as usize].static_tree != 0 {
                write(Extra::EditedCells { collider, terrain: terrain.store(), corners: [span.low, span.high] });
            }
        }
        self.save_modes(write);
        if !self.holding.is_empty() {
            write(Extra::Holding(self.holding.iter().collect()));
        }
        for (body, _) in self.walked.iter().filter(|&(body, _)| !self.bodies[body as usize].trail().is_empty()) {
            write(Extra::Trail { body, points: self.bodies[body as usize].trail().to_vec() });
        }
    }

    fn save_modes(&self, write: &mut dyn FnMut(Extra<D>)) {
        for (body, control) in (0..).zip(&self.bodies).filter_map(|(body, rest)| Some((body, rest.control.as_ref()?))) {
            let character = control.controller.as_ref().map(|controller| controller.character);
            if let Some(Character { floating, bodies_as_ground, corner_correction, .. }) = character
                && (floating || bodies_as_ground || corner_correction != 0.0)
            {
                write(Extra::CharacterModes {
                    body,
                    floating,
                    bodies_as_ground,
                    corner_correction,
                    pressed: control.pressed,
                });
            }
        }
        if !self.stopping.is_empty() {
            write(Extra::Stops(self.stopping.iter().collect()));
        }
        for (collider, _) in (0..).zip(&self.proxies).filter(|(_, proxy)| proxy.is(ColliderFlags::CONVEYS)) {
            write(Extra::Conveyor { collider, velocity: self.colliders[collider as usize].surface_velocity() });
        }
        for terrain in self.terrains.iter() {
            for (KindId(kind), &Kind { surface_velocity: velocity, .. }) in terrain.kinds() {
                if !velocity.is_zero() {
                    write(Extra::ConveyorKind { terrain: terrain.id.store(), kind, velocity });
                }
            }
        }
        for motion in &self.terrain_motions {
            write(Extra::TerrainMotion {
                terrain: motion.terrain.store(),
                target: motion.target,
                velocity: motion.velocity,
            });
        }
    }

    /// All of version 1 is in place by now, but nothing has been derived from it: no body is refreshed or asleep.
    #[inline(never)]
    pub(super) fn load_extra(&mut self, extra: Extra<D>) -> Result<()> {
        match extra {
            Extra::OrderByTime => self.settings.order = EventOrder::Time,
            Extra::EventsByTime { cursor } => {
                (self.contacts.order, self.contacts.cursor.time) = (EventOrder::Time, cursor);
            }
            Extra::Unstepped(bodies) => {
                for body in bodies {
                    self.mark_unstepped(self.living_body(body)?);
                }
            }
            Extra::Walked { body, from } => {
                self.walked.set(self.living_body(body)?, check::point("a character's position", from)?);
            }
            Extra::Interpolation => self.settings.interpolation = true,
            Extra::Previous { body, pose } => {
                self.previous.set(self.living_body(body)?, check::pose(Pose::load(pose))?)
            }
            Extra::Ignores { collider, bodies } => {
                let ids = bodies.into_iter().map(|body| Ok(self.body_id(self.living_body(body)?)));
                let (ids, collider) = (ids.collect::<Result<Vec<_>>>()?, self.living_collider(collider)?);
                self.colliders[collider as usize].set_ignored(&ids);
            }
            Extra::CharacterModes { body, floating, bodies_as_ground, corner_correction, pressed } => {
                let body = self.living_body(body)? as usize;
                let control = self.bodies[body].control.get_or_insert_default();
                control.pressed = check::point("a character's push", pressed)?;
                let old = control.controller.as_mut().ok_or_else(|| super::damaged("a character is missing"))?;
                let character = Character { floating, bodies_as_ground, corner_correction, ..old.character };
                *old = Controller { state: old.state, ..Controller::new(character, self.motions[body].mass)? };
            }
            Extra::Stops(colliders) => {
                for collider in colliders {
                    let flags = self.proxies[self.living_collider(collider)? as usize].flags;
                    ensure(
                        flags & (ColliderFlags::SOLID | ColliderFlags::SWEPT) == ColliderFlags::SWEPT,
                        "a projectile is no swept trigger",
                    )?;
                    self.colliders[collider as usize].options.get_or_insert_default().stops = true;
                }
            }
            Extra::Conveyor { collider, velocity } => {
                let (collider, velocity) = (self.living_collider(collider)?, check::velocity(velocity)?);
                self.colliders[collider as usize].options.get_or_insert_default().surface_velocity = velocity;
            }
            Extra::ConveyorKind { terrain, kind, velocity } => {
                let index = self.terrain_index(Stored::load(terrain))?;
                let (terrain, id) = (&self.terrains[index], KindId(kind));
                if terrain.kind(id)?.surface_velocity != velocity {
                    let entry = Entry::new(terrain.kind(id)?.clone().surface_velocity(velocity), terrain.cell_size)?;
                    self.terrains.edit(index, |terrain| Arc::make_mut(&mut terrain.kinds).put(id, entry));
                }
            }
            Extra::TerrainMotion { terrain, target, velocity } => {
                let terrain = self.terrains[self.terrain_index(Stored::load(terrain))?].id;
                let motion = self.terrain_motion(terrain);
                motion.target = target.map(|target| check::point("origin", target)).transpose()?;
                motion.velocity = check::velocity(velocity)?;
            }
            Extra::Holding(bodies) => {
                for body in bodies {
                    self.holding.set(self.living_body(body)?, true);
                }
            }
            Extra::Trail { body, points } => {
                ensure(self.walked.get(body).is_some(), "a path has no character")?;
                points.iter().try_for_each(|&point| check::point("a character's path", point).map(drop))?;
                self.extend_trail(body, points);
            }
            Extra::ColliderTarget { collider, pose } => {
                let (collider, target) = (self.living_collider(collider)?, Pose::load(pose));
                let scale = self.bodies[self.proxies[collider as usize].body as usize].scale;
                Self::check_collider_target(self.describe_collider(collider), target, scale)?;
                self.collider_targets.set(collider, target);
            }
            Extra::Merges { collider } => {
                let collider = self.living_collider(collider)?;
                self.colliders[collider as usize].options.get_or_insert_default().merge = true;
            }
            Extra::EditedCells { collider, terrain, corners } => {
                let is_cell = |i: &i32| i.unsigned_abs() <= limits::CELL_COORDINATE as u32;
                let (collider, span) = (self.living_collider(collider)?, Span::between(corners[0], corners[1]));
                let is_edit = corners.as_flattened().iter().all(is_cell) && span.count() <= limits::CELLS_AT_ONCE;
                ensure(is_edit && self.edited_cells.len() < MOST_NOTES, "an edit is out of range")?;
                self.note_edited_cells(EditedCells { collider, terrain: Stored::load(terrain), span });
            }
        }
        Ok(())
    }

    fn living_collider(&self, slot: u32) -> Result<u32> {
        let lives = self.proxies.get(slot as usize).is_some_and(|proxy| proxy.is(ColliderFlags::ALIVE));
        ensure(lives, "a collider is missing").map(|()| slot)
    }

    fn living_body(&self, slot: u32) -> Result<u32> {
        let lives = self.motions.get(slot as usize).is_some_and(|motion| motion.flags.contains(BodyFlags::ALIVE));
        ensure(lives, "a body is missing").map(|()| slot)
    }
}
