//! What a scene remembers of how its bodies have moved, for the game to read and for swept colliders to hear.

use super::Scene;
use crate::base::{Dim, Pose};
use crate::store::BodyFlags;

const MAX_TRAIL: usize = 256;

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

    /// Adds to the path of a character that has walked, which keeps its latest points.
    pub fn extend_trail(&mut self, body: u32, points: impl IntoIterator<Item = D::Vector>) {
        let trail = &mut self.bodies[body as usize].control.get_or_insert_default().trail;
        trail.extend(points);
        trail.dedup();
        trail.drain(..trail.len().saturating_sub(MAX_TRAIL));
    }

    /// Call it before a body is teleported.
    pub fn note_teleport(&mut self, body: u32, to: D::Vector) {
        self.teleported.set(body, true);
        self.free_spaces.note_teleport(body);
        if self.walked.get(body).is_some() {
            self.bodies[body as usize].clear_trail();
        }
        self.walked.edit(body, |from| *from = to);
        self.previous.edit(body, |pose| pose.position = to);
    }

    pub fn forget_history(&mut self, body: u32) {
        [&mut self.moved, &mut self.teleported, &mut self.unstepped].into_iter().for_each(|set| set.set(body, false));
        self.walked.remove(body);
        self.previous.remove(body);
    }

    pub fn shift_history(&mut self, origin: D::Vector) {
        self.walked.edit_all(|from| *from -= origin);
        for (body, _) in self.walked.iter() {
            let points = self.bodies[body as usize].control.iter_mut().flat_map(|control| &mut control.trail);
            points.for_each(|point| *point -= origin);
        }
        self.previous.edit_all(|pose| pose.position -= origin);
    }

    /// A body's pose as the last step left it, but for teleports since.
    pub fn pose_after_step(&self, body: u32) -> Pose<D> {
        let now = self.pose_of(body);
        Pose { position: self.walked.get(body).unwrap_or(now.position), ..now }
    }

    pub fn interpolated_pose(&self, body: u32, fraction: f32) -> Pose<D> {
        self.previous.get(body).unwrap_or_else(|| self.pose_after_step(body)).blend(self.pose_of(body), fraction)
    }

    /// Call it before a step.
    pub fn open_history(&mut self) {
        if self.settings.interpolation {
            self.previous.clear();
            let walkers = self.walked.iter().map(|(body, _)| body);
            for body in self.dynamic.iter().chain(self.awake_fixed.iter()).chain(walkers) {
                self.previous.set(body, self.pose_after_step(body));
            }
        }
    }

    /// Call it after a step. A character's moves since the last one count as part of it, as their events do.
    pub fn close_history(&mut self) {
        self.unstepped.iter().for_each(|body| self.motions[body as usize].flags.remove(BodyFlags::UNSTEPPED));
        self.unstepped.clear();
        for (body, _) in self.walked.iter() {
            self.moved.set(body, true);
            self.bodies[body as usize].clear_trail();
        }
        self.walked.clear();
        self.previous.keep_only(&self.moved);
    }
}
