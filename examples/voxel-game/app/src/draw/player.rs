//! The player's body, and the item that bobs in their hand.

use std::f32::consts::PI;

use jostle::glam::{Affine3A, FloatExt, Quat, Vec3, vec3};
use voxel_sim::{DT, Game, Item, Perspective, Pose, What};

use super::frame::{Frame, Solids};
use super::models::Look;
use super::scene::{Scene, scaling};

/// From the eyes.
const RESTING_GRIP: Vec3 = vec3(0.52, -0.42, -0.68);
/// From the eyes, out of sight, for the arm that the player sees.
const ELBOW: Vec3 = vec3(0.6, -0.85, -0.2);
/// From the feet, for the arm that is seen from behind.
const SHOULDER: Vec3 = vec3(0.3, 1.28, 0.0);

const JAB_SECONDS: f32 = 0.16;

#[derive(Default)]
pub struct Player {
    /// How briskly they walk, from 0 to 1.
    pace: f32,
    /// What is left of a jab at a block, from 1 to 0.
    jab: f32,
    /// How far a newly chosen item has still to rise, from 1 to 0.
    lowered: f32,
    slot: Option<usize>,
}

impl Player {
    pub fn follow(&mut self, game: &Game) {
        let state = game.player().state;
        let speed = if state.grounded() { state.velocity.reject_from_normalized(state.up).length() } else { 0.0 };
        self.pace = self.pace.lerp((speed / 4.3).min(1.3), 0.2);
        let works = game.happenings().iter().any(|happening| matches!(happening.what, What::Dug(_) | What::Placed(_)));
        self.jab = if works && self.jab == 0.0 { 1.0 } else { (self.jab - DT / JAB_SECONDS).max(0.0) };
        let has_switched = self.slot.replace(game.selected()).is_some_and(|slot| slot != game.selected());
        self.lowered = if has_switched { 1.0 } else { self.lowered * 0.78 };
    }

    /// Where in the world the held item is.
    pub fn grip(&self, scene: &Scene) -> Affine3A {
        let (game, stride) = (scene.game, scene.game.player().stride);
        let bob = vec3(stride.cos() * 0.022, stride.sin().abs() * 0.03 - 0.015, 0.0) * self.pace;
        let shift = bob + vec3(-0.1, 0.04, -0.16) * (self.jab * PI).sin() - Vec3::Y * 0.4 * self.lowered;
        let held = match game.held() {
            Item::Block(_) => Affine3A::from_rotation_translation(Quat::from_rotation_y(0.5), RESTING_GRIP),
            _ => as_seen(game.sword().in_view),
        };
        head(scene) * Affine3A::from_translation(shift) * held
    }

    pub fn draw(&self, scene: &Scene, frame: &mut Frame) {
        let (player, grip) = (scene.game.player(), self.grip(scene));
        let look = Look { stride: player.stride.cos() * self.pace, ..scene.look_at(player.eyes()) };
        if scene.camera.perspective == Perspective::FirstPerson {
            let elbow = head(scene).transform_point3(ELBOW);
            draw_arm(scene, [elbow, grip.translation.into()], 0.55, &look, &mut frame.hand);
            draw_item(scene, grip, &look, &mut frame.hand);
        } else if scene.camera.eye.distance(player.eyes()) > 0.7 {
            // Any nearer, and the back of the head would fill the screen.
            let crouch = vec3(1.0, if player.state.sneaking { 0.85 } else { 1.0 }, 1.0);
            let body = Affine3A::from_scale_rotation_translation(
                crouch,
                player.rotation(),
                player.state.position + lag(scene),
            );
            scene.models.player.draw(body, &look, &mut frame.opaque.boxes);
            draw_arm(scene, [body.transform_point3(SHOULDER), grip.translation.into()], 1.0, &look, &mut frame.opaque);
            draw_item(scene, grip * scaling(1.4), &look, &mut frame.opaque);
        }
    }
}

/// The blade that cuts points straight away from the eyes, which would see only its pommel. The one that is drawn
/// reaches for the same tip from nearer the resting hand, and is turned to show its flat.
fn as_seen(Pose { position, rotation }: Pose) -> Affine3A {
    let (grip, blade) = (position.lerp(RESTING_GRIP, 0.7), rotation * Vec3::Y);
    let toward_tip = (position + blade - grip).normalize_or(blade);
    let rotation = Quat::from_rotation_arc(blade, toward_tip) * rotation * Quat::from_rotation_y(-0.9);
    Affine3A::from_rotation_translation(rotation, grip) * scaling(0.85)
}

/// From where the player is after the last step to where this frame shows them.
fn lag(scene: &Scene) -> Vec3 {
    scene.camera.eye - scene.game.camera(1.0).eye
}

fn head(scene: &Scene) -> Affine3A {
    let eyes = match scene.camera.perspective {
        Perspective::FirstPerson => scene.camera.eye,
        Perspective::ThirdPerson => scene.game.player().eyes() + lag(scene),
    };
    Affine3A::from_rotation_translation(scene.camera.rotation, eyes)
}

fn draw_arm(scene: &Scene, [from, to]: [Vec3; 2], thickness: f32, look: &Look, solids: &mut Solids) {
    let (direction, length) = (scene.camera.rotation.inverse() * (to - from)).normalize_and_length();
    let rotation = scene.camera.rotation * Quat::from_rotation_arc(Vec3::Y, direction);
    let arm = Affine3A::from_scale_rotation_translation(vec3(thickness, length, thickness), rotation, from);
    scene.models.arm.draw(arm, look, &mut solids.boxes);
}

fn draw_item(scene: &Scene, grip: Affine3A, look: &Look, solids: &mut Solids) {
    match scene.game.held() {
        Item::Block(voxel) => {
            let middle = grip * Affine3A::from_translation(vec3(0.0, 0.1, -0.06)) * scaling(0.22);
            scene.models.blocks.item(voxel).draw(middle, look.light, 1.0, &mut solids.blocks);
        }
        sword => scene.models.sword(sword).model.draw(grip, look, &mut solids.boxes),
    }
}
