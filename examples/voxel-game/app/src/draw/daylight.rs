//! The colours of the hour, and where the shadows fall.

use std::f32::consts::TAU;

use jostle::glam::camera::rh::{proj::directx, view};
use jostle::glam::{Mat4, Vec3, vec3};
use voxel_sim::{Game, Mode};

use super::frame::Globals;
use super::gpu::SHADOW_SIDE;

/// Metres from the eye to the edge of the shadows.
const SHADOW_REACH: f32 = 56.0;

/// Metres toward the sun within which things cast shadows.
const SHADOW_DEPTH: f32 = 160.0;

/// The light moves in this many steps to a unit, since shadows that crawl every frame shimmer.
const SHADOW_STEPS: f32 = 300.0;

fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Fills in the sky and the light.
pub fn set(globals: &mut Globals, game: &Game, eye: Vec3) {
    let (rise, east) = ((game.time_of_day() - 0.25) * TAU).sin_cos();
    let sun = vec3(east, rise, 0.45).normalize();
    let space = if game.planet().is_some() { 0.99 } else { 0.0 };
    // On the planet the sun does not set, but only lights another face. A night of monsters is dark even there.
    let height = if space > 0.0 && game.mode() == Mode::Casual { 1.0 } else { sun.y };
    let day = ramp(-0.18, 0.25, height).powi(2);
    let twilight = ramp(0.32, 0.02, height.abs());
    let sunlight =
        vec3(1.0, 0.45, 0.18).lerp(vec3(0.74, 0.66, 0.52), ramp(0.05, 0.45, height)) * ramp(0.0, 0.12, height);
    let moonlight = vec3(0.07, 0.095, 0.17) * ramp(0.0, -0.15, height);
    let light = ((if height > 0.0 { sun } else { -sun }) * SHADOW_STEPS).round().normalize();

    globals.up = game.player().state.up.extend(space).into();
    globals.sun = sun.extend(ramp(0.05, -0.2, height).max(space)).into();
    globals.light = light.extend(0.0).into();
    globals.light_color = (sunlight + moonlight).extend(0.0).into();
    globals.ambient = vec3(0.06, 0.075, 0.14).lerp(vec3(0.48, 0.54, 0.66), day).extend(0.0).into();
    globals.zenith = vec3(0.001, 0.002, 0.01).lerp(vec3(0.09, 0.27, 0.74), day).extend(0.0).into();
    globals.horizon = vec3(0.008, 0.013, 0.036).lerp(vec3(0.52, 0.7, 0.9), day * day).extend(twilight).into();
    globals.world_to_shadow = shadow_projection(light, eye).to_cols_array_2d();
}

/// It follows the eye by whole pixels of the shadow map, so that shadows hold still as one walks.
fn shadow_projection(light: Vec3, eye: Vec3) -> Mat4 {
    let world_to_light = view::look_to_mat4(Vec3::ZERO, -light, Vec3::Z);
    let pixel = 2.0 * SHADOW_REACH / SHADOW_SIDE as f32;
    let center = (world_to_light.transform_point3(eye) / pixel).round() * pixel;
    let reach = SHADOW_REACH;
    directx::orthographic(-reach, reach, -reach, reach, -SHADOW_DEPTH, SHADOW_DEPTH)
        * Mat4::from_translation(-center)
        * world_to_light
}
