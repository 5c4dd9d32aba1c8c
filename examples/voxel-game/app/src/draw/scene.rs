//! The game as one frame sees it.

use jostle::glam::camera::rh::proj::directx;
use jostle::glam::{Affine3A, Mat4, Vec2, Vec3};
use voxel_sim::{CHUNK, Camera, DT, Game, Pose};

use super::blocks::levels;
use super::daylight;
use super::frame::Globals;
use super::models::{Look, Models};

/// Less than the room that the camera keeps from walls.
const NEAR: f32 = 0.06;

/// The whole planet is loaded, so fog need not hide its edge.
const PLANET_SIGHT: f32 = 300.0;

pub struct Scene<'a> {
    pub game: &'a Game,
    pub models: &'a Models,
    pub camera: Camera,
    /// How far the frame is from the step before last to the last, from 0 to 1.
    pub blend: f32,
    pub seconds: f32,
}

impl<'a> Scene<'a> {
    pub fn new(game: &'a Game, models: &'a Models, blend: f32) -> Self {
        // An hour at most, or waves and wings would move in jerks for want of precision.
        let steps = game.tally().steps % (60 * 60 * 60);
        Self { game, models, camera: game.camera(blend), blend, seconds: (steps as f32 + blend) * DT }
    }

    pub fn light_at(&self, point: Vec3) -> [u8; 2] {
        levels(self.game.land().light(point.floor().as_ivec3()))
    }

    /// For a model at rest, in the light at a point.
    pub fn look_at(&self, point: Vec3) -> Look {
        Look { seconds: self.seconds, light: self.light_at(point), ..Look::default() }
    }

    pub fn globals(&self, pixels: Vec2) -> Globals {
        let (game, Camera { eye, rotation, fov_degrees, .. }) = (self.game, self.camera);
        // The player may stand at the edge of a chunk, and so that much nearer to the edge of the land.
        let land_sight = ((game.options().view_radius as f32 - 0.6) * CHUNK as f32).max(12.0);
        let sight = game.planet().map_or(land_sight, |_| PLANET_SIGHT);
        let lens = directx::perspective(fov_degrees.to_radians(), pixels.x / pixels.y, NEAR, sight * 2.5);
        let ray_to_clip = lens * Mat4::from_quat(rotation.inverse());
        let flashlight = if game.player().flashlight { 1.1 } else { 0.0 };
        let mut globals = Globals {
            world_to_clip: (ray_to_clip * Mat4::from_translation(-eye)).to_cols_array_2d(),
            clip_to_ray: ray_to_clip.inverse().to_cols_array_2d(),
            eye: eye.extend(self.seconds).into(),
            flashlight: game.player().direction().extend(flashlight).into(),
            screen: [pixels.x, pixels.y, sight, game.land().is_wet(eye).into()],
            ..Globals::default()
        };
        daylight::set(&mut globals, game, eye);
        globals
    }
}

pub fn placement(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.position)
}

pub fn scaling(by: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::splat(by))
}
