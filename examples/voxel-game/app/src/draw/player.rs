//! The players' bodies, and the item that bobs in each one's hand.

use std::f32::consts::PI;

use jostle::glam::{Affine3A, FloatExt, Quat, Vec3, vec3};
use voxel_sim::{DT, Game, Item, Perspective, Pose};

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
        self.pace = self.pace.lerp(pace_at(speed), 0.2);
        self.jab = if game.has_edited() && self.jab == 0.0 { 1.0 } else { (self.jab - DT / JAB_SECONDS).max(0.0) };
        let has_switched = self.slot.replace(game.selected()).is_some_and(|slot| slot != game.selected());
        self.lowered = if has_switched { 1.0 } else { self.lowered * 0.78 };
    }

    /// Where in the world the held item is.
    pub fn grip(&self, scene: &Scene) -> Affine3A {
        let (game, stride) = (scene.game, scene.game.player().stride);
        let bob = vec3(stride.cos() * 0.022, stride.sin().abs() * 0.03 - 0.015, 0.0) * self.pace;
        let shift = bob + vec3(-0.1, 0.04, -0.16) * (self.jab * PI).sin() - Vec3::Y * 0.4 * self.lowered;
        head(scene) * Affine3A::from_translation(shift) * grip_in_view(game, game.player())
    }

    pub fn draw(&self, scene: &Scene, frame: &mut Frame) {
        let (player, grip) = (scene.game.player(), self.grip(scene));
        let look = Look { stride: player.stride.cos() * self.pace, ..scene.look_at(player.eyes()) };
        if scene.camera.perspective == Perspective::FirstPerson {
            let elbow = head(scene).transform_point3(ELBOW);
            draw_arm(scene, player, [elbow, grip.translation.into()], 0.55, &look, &mut frame.hand);
            draw_item(scene, scene.game.held(), grip, &look, &mut frame.hand);
        } else if scene.camera.eye.distance(player.eyes()) > 0.7 {
            // Any nearer, and the back of the head would fill the screen.
            draw_body(scene, player, grip, &look, &mut frame.opaque);
        }
        for other in scene.game.other_players() {
            let speed =
                if other.state.flying { 0.0 } else { other.state.velocity.reject_from(other.state.up).length() };
            let look = Look { stride: other.stride.cos() * pace_at(speed), ..scene.look_at(other.eyes()) };
            let head = Affine3A::from_rotation_translation(other.head(), shown_eyes(scene, other));
            draw_body(scene, other, head * grip_in_view(scene.game, other), &look, &mut frame.opaque);
        }
    }
}

fn pace_at(speed: f32) -> f32 {
    (speed / 4.3).min(1.3)
}

fn draw_body(scene: &Scene, player: &voxel_sim::Player, grip: Affine3A, look: &Look, solids: &mut Solids) {
    let crouch = vec3(1.0, if player.state.sneaking { 0.85 } else { 1.0 }, 1.0);
    let body = Affine3A::from_scale_rotation_translation(crouch, player.rotation(), player.shown_feet(scene.blend));
    scene.models.outfit(player).body.draw(body, look, &mut solids.boxes);
    draw_arm(scene, player, [body.transform_point3(SHOULDER), grip.translation.into()], 1.0, look, solids);
    draw_item(scene, scene.game.held_by(player), grip * scaling(1.4), look, solids);
}

/// Where a player's hand is from their eyes.
fn grip_in_view(game: &Game, player: &voxel_sim::Player) -> Affine3A {
    match game.held_by(player) {
        Item::Block(_) => Affine3A::from_rotation_translation(Quat::from_rotation_y(0.5), RESTING_GRIP),
        _ => as_seen(player.sword().in_view),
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

fn shown_eyes(scene: &Scene, player: &voxel_sim::Player) -> Vec3 {
    player.shown_feet(scene.blend) + player.eyes() - player.state.position
}

fn head(scene: &Scene) -> Affine3A {
    let eyes = match scene.camera.perspective {
        Perspective::FirstPerson => scene.camera.eye,
        Perspective::ThirdPerson => shown_eyes(scene, scene.game.player()),
    };
    Affine3A::from_rotation_translation(scene.camera.rotation, eyes)
}

fn draw_arm(
    scene: &Scene,
    player: &voxel_sim::Player,
    [from, to]: [Vec3; 2],
    thickness: f32,
    look: &Look,
    solids: &mut Solids,
) {
    let (direction, length) = (scene.camera.rotation.inverse() * (to - from)).normalize_and_length();
    let rotation = scene.camera.rotation * Quat::from_rotation_arc(Vec3::Y, direction);
    let arm = Affine3A::from_scale_rotation_translation(vec3(thickness, length, thickness), rotation, from);
    scene.models.outfit(player).arm.draw(arm, look, &mut solids.boxes);
}

fn draw_item(scene: &Scene, item: Item, grip: Affine3A, look: &Look, solids: &mut Solids) {
    match item {
        Item::Block(voxel) => {
            let middle = grip * Affine3A::from_translation(vec3(0.0, 0.1, -0.06)) * scaling(0.22);
            scene.models.blocks.item(voxel).draw(middle, look.light, 1.0, &mut solids.blocks);
        }
        sword => scene.models.sword(sword).model.draw(grip, look, &mut solids.boxes),
    }
}
