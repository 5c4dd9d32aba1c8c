//! Sword waves, the ground slam and its shockwave.

use std::f32::consts::{PI, TAU};

use jostle::glam::{Affine3A, Quat, Vec3, vec3};
use voxel_sim::{Item, Shockwave, Slam, SlamState, Wave};

use super::frame::{Color, FlatVertex, Frame, faded, rgb};
use super::models::{Look, SWORD_POMMEL, SWORD_TIP};
use super::quads::Paint;
use super::scene::{Scene, placement, scaling};

pub const WAVE_COLOR: Color = rgb(0x50d0ff);
pub const SLAM_COLOR: Color = rgb(0xffb040);

pub fn draw(scene: &Scene, frame: &mut Frame) {
    scene.game.waves().iter().for_each(|wave| draw_wave(wave, &mut frame.effects));
    scene.game.shockwaves().iter().for_each(|shockwave| draw_shockwave(scene, shockwave, &mut frame.effects));
    for slam in scene.game.other_players().iter().chain([scene.game.player()]).filter_map(|player| player.slam()) {
        draw_slam(scene, slam, frame);
    }
}

/// A surface of light. `point` gives the position and colour for two numbers from 0 to 1.
fn sheet([across, along]: [u8; 2], vertices: &mut Vec<FlatVertex>, point: impl Fn(f32, f32) -> (Vec3, Color)) {
    for (u, v) in (0..across).flat_map(|u| (0..along).map(move |v| (u, v))) {
        vertices.extend([[u, v], [u + 1, v], [u + 1, v + 1], [u, v + 1]].map(|[u, v]| {
            let (position, color) = point(f32::from(u) / f32::from(across), f32::from(v) / f32::from(along));
            Paint::light(color).vertex(position, [0; 2])
        }));
    }
}

/// A crescent with a white leading edge, which flares back above and below so that it shows from behind.
fn draw_wave(wave: &Wave, vertices: &mut Vec<FlatVertex>) {
    let (half, strength) = (Wave::SIZE / 2.0, ((1.0 - wave.age / Wave::LIFE) * 4.0).min(1.0));
    sheet([16, 4], vertices, |across, along| {
        let (side, flare) = (across * 2.0 - 1.0, along * 2.0 - 1.0);
        let fullness = 1.0 - side * side;
        let local = vec3(side, (flare + 0.7) * fullness - 0.4, 1.0 - fullness * (2.0 - flare.abs() * 2.5)) * half;
        let color = if flare == 0.0 { [255; 4] } else { WAVE_COLOR };
        (placement(wave.pose).transform_point3(local), faded(color, strength * (1.0 - flare * flare)))
    });
}

/// A flat band between two radii, brightest at the outer one.
fn ring(middle: Affine3A, [inner, outer]: [f32; 2], alpha: f32, vertices: &mut Vec<FlatVertex>) {
    sheet([40, 1], vertices, |round, out| {
        let local = Quat::from_rotation_y(round * TAU) * vec3(inner + (outer - inner) * out, 0.06, 0.0);
        (middle.transform_point3(local), faded(SLAM_COLOR, alpha * out))
    });
}

fn draw_shockwave(scene: &Scene, &Shockwave { centre, radius, .. }: &Shockwave, vertices: &mut Vec<FlatVertex>) {
    let strength = 1.0 - (radius / Shockwave::MAX_RADIUS).powi(3);
    sheet([28, 14], vertices, |round, down| {
        let outward = Quat::from_rotation_y(round * TAU) * Quat::from_rotation_x(down * PI) * Vec3::Y;
        let position = centre + outward * radius;
        // Like a bubble, it is brightest where it is seen edge on.
        let rim = 1.0 - outward.dot((position - scene.camera.eye).normalize_or_zero()).abs();
        (position, faded(SLAM_COLOR, strength * (0.05 + 0.7 * rim * rim)))
    });
    let ground = Affine3A::from_rotation_translation(scene.game.player().rotation(), centre);
    ring(ground, [radius * 0.6, radius], strength, vertices);
}

fn draw_slam(scene: &Scene, slam: &Slam, frame: &mut Frame) {
    let size = slam.scale * Slam::LENGTH / (SWORD_TIP + SWORD_POMMEL);
    let buried = if slam.state == SlamState::Struck { 0.15 } else { 0.0 };
    let point_down = Affine3A::from_rotation_translation(Quat::from_rotation_z(PI), Vec3::Y * (SWORD_TIP - buried));
    let (model, sword) =
        (&scene.models.sword(Item::GlowingSword).model, placement(slam.pose) * scaling(size) * point_down);
    if slam.state != SlamState::Aiming {
        return model.draw(sword, &Look::default(), &mut frame.opaque.boxes);
    }
    model.draw(sword, &Look { alpha: 0.45, ..Look::default() }, &mut frame.clear.boxes);
    for (width, alpha) in [(0.4, 0.25), (0.1, 0.8)] {
        let beam =
            Paint::light(faded(SLAM_COLOR, alpha)).ribbon([slam.target, slam.pose.position], width, scene.camera.eye);
        frame.effects.extend(beam);
    }
    let (marker, pulse) =
        (Affine3A::from_rotation_translation(slam.pose.rotation, slam.target), (scene.seconds * 1.2).fract());
    ring(marker, [0.3, 1.0], 0.9, &mut frame.effects);
    ring(marker, [0.8 + pulse * 2.0, 1.2 + pulse * 2.0], 1.0 - pulse, &mut frame.effects);
}
