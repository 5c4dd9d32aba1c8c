//! What a scene remembers of how its bodies have moved, for the game to read. No step depends on it.

use super::Scene;
use crate::base::Dim;
use crate::store::BodyFlags;

impl<D: Dim> Scene<D> {
    /// For a body that has just been inserted or enabled: nothing has blocked it yet.
    pub fn launch(&mut self, body: u32) {
        let motion = &mut self.motions[body as usize];
        if motion.flags.contains(BodyFlags::ACTIVE) {
            motion.slid = motion.velocity;
            self.mark_unstepped(body);
        }
    }

    pub fn mark_unstepped(&mut self, body: u32) {
        self.motions[body as usize].flags.insert(BodyFlags::UNSTEPPED);
        self.unstepped.set(body, true);
    }

    /// Call it before a character moves between steps.
    pub fn note_walk(&mut self, body: u32) {
        if self.walked.get(body).is_none() {
            self.walked.set(body, self.motions[body as usize].position);
        }
        self.moved.set(body, true);
    }

    /// Call it before a body is teleported.
    pub fn note_teleport(&mut self, body: u32, to: D::Vector) {
        self.teleported.set(body, true);
        self.walked.edit(body, |from| *from = to);
    }

    pub fn forget_history(&mut self, body: u32) {
        [&mut self.moved, &mut self.teleported, &mut self.unstepped].into_iter().for_each(|set| set.set(body, false));
        self.walked.remove(body);
    }

    pub fn shift_history(&mut self, origin: D::Vector) {
        self.walked.edit_all(|from| *from -= origin);
    }

    /// Call it after a step. A character's moves since the last one count as part of it, as their events do.
    pub fn close_history(&mut self) {
        self.unstepped.iter().for_each(|body| self.motions[body as usize].flags.remove(BodyFlags::UNSTEPPED));
        self.unstepped.clear();
        self.walked.iter().for_each(|(body, _)| self.moved.set(body, true));
        self.walked.clear();
    }
}
