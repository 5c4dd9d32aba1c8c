//! Saving and loading the state that version 1 of the format has no place for.

use super::convert::Stored;
use super::load::ensure;
use super::save::Reading;
use super::v2::Extra;
use crate::base::{Dim, Pose, Result, check, limits};
use crate::scene::{EditedCells, MOST_NOTES, Scene};
use crate::store::{BodyFlags, ColliderFlags};
use crate::terrain::Span;
use crate::types::EventOrder;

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
        for &EditedCells { collider, terrain, span } in &self.edited_cells {
            if self.proxies[collider as usize].static_tree != 0 {
                write(Extra::EditedCells { collider, terrain: terrain.store(), corners: [span.low, span.high] });
            }
        }
    }

    /// All of version 1 is in place by now, but nothing has been derived from it: no body is refreshed or asleep.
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
