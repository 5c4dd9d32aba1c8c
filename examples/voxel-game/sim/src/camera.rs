//! The camera: smooth over steps and stairs, and kept out of walls.

use jostle::glam::Vec3;
use jostle::{Filter, Shape};

use crate::state::{Camera, DT, Rig};
use crate::{Game, Perspective, Pose, layer};

const FOV_DEGREES: f32 = 75.0;
/// How far behind the eyes the third-person camera is when nothing is in the way.
const BOOM: f32 = 4.5;
/// The way from the eyes to that camera. Straight behind, the head would cover the crosshair.
const OVER_THE_SHOULDER: Vec3 = Vec3::new(0.16, 0.14, 1.0);
/// The room that it keeps from walls: less than half the player's width, and more than the near plane needs.
const CLEARANCE: f32 = 0.15;
/// The rate at which the camera catches up after a step, a crouch or a new way up, per second.
const CATCH_UP: f32 = 14.0;

impl Game {
    /// The camera, `blend` of the way from the step before last to the last. Its look is always the newest.
    pub fn camera(&self, blend: f32) -> Camera {
        let Rig { perspective, eyes: [before, after], frame } = self.rig;
        let rotation = frame * self.player().frame.inverse() * self.player().head();
        let (eyes, back) = (before.lerp(after, blend.clamp(0.0, 1.0)), rotation * OVER_THE_SHOULDER.normalize());
        let boom = match perspective {
            Perspective::FirstPerson => 0.0,
            Perspective::ThirdPerson => {
                let walls = Filter::default().mask(layer::WALLS | layer::MOON).max_distance(BOOM);
                let hit = self.world.cast(&Shape::ball(CLEARANCE), Pose::at(eyes), back, walls);
                hit.map_or(0.0, |hit| hit.map_or(BOOM, |hit| hit.distance))
            }
        };
        Camera { eye: eyes + back * boom, rotation, fov_degrees: FOV_DEGREES, perspective }
    }

    /// Chooses where the player is seen from, between steps.
    pub fn set_perspective(&mut self, perspective: Perspective) {
        self.rig.perspective = perspective;
    }

    /// From the eyes to the ray through the crosshair, where it passes them.
    pub(crate) fn crosshair_offset(&self) -> Vec3 {
        (self.camera(1.0).eye - self.rig.eyes[1]).reject_from_normalized(self.player().direction())
    }

    pub(crate) fn follow_with_camera(&mut self) {
        let (state, eyes, last) = (self.player().state, self.player().eyes() + self.player().easing, self.rig.eyes[1]);
        // Only the height that velocity does not account for is smoothed, so that a jump or a fall has no lag.
        let lag = (last + state.velocity * DT - eyes).dot(state.up).clamp(-0.6, 0.3);
        self.rig.eyes = [last, eyes + state.up * lag * (1.0 - CATCH_UP * DT)];
        self.rig.frame = self.rig.frame.slerp(self.player().frame, CATCH_UP * DT / 2.0);
    }

    /// Jumps to the player with no smoothing.
    pub(crate) fn cut_camera(&mut self) {
        (self.rig.eyes, self.rig.frame) = ([self.player().eyes(); 2], self.player().frame);
    }
}
