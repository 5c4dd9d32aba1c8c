//! The colliders and contacts near the player, as the engine draws them.

use jostle::LineRole;
use voxel_sim::Perspective;

use super::frame::{Color, Frame, faded, rgb};
use super::quads::Paint;
use super::scene::Scene;

/// Metres from the player.
const REACH: f32 = 14.0;

/// Each role that the game's world has, with its name and colour.
pub const LEGEND: [(LineRole, &str, Color); 5] = [
    (LineRole::Dynamic, "dynamic", rgb(0x50ff70)),
    (LineRole::Fixed, "fixed", rgb(0x50b0ff)),
    (LineRole::Trigger, "trigger", rgb(0xffe040)),
    (LineRole::Terrain, "terrain", rgb(0xffffff)),
    (LineRole::Contact, "contact", rgb(0xff3050)),
];

pub fn draw(scene: &Scene, frame: &mut Frame) {
    let eyes = scene.game.player().eyes();
    // The player's own box would be a cage round the camera.
    let hidden_within = if scene.camera.perspective == Perspective::FirstPerson { 0.5 } else { 0.0 };
    let drawn = scene.game.world().debug_lines_in(eyes - REACH, eyes + REACH, |line| {
        let Some(&(role, _, color)) = LEGEND.iter().find(|(role, ..)| *role == line.role) else { return };
        let ends = [line.from, line.to];
        if role == LineRole::Contact {
            // Contacts lie between things, where they would be hidden.
            frame.overlay.extend(Paint::plain(color).ribbon(ends, 0.03, scene.camera.eye));
        } else if ends.iter().all(|end| end.distance(eyes) >= hidden_within) {
            let paint = Paint::plain(faded(color, if role == LineRole::Terrain { 0.4 } else { 1.0 }));
            frame.lines.extend(ends.map(|end| paint.vertex(end, [0; 2])));
        }
    });
    debug_assert!(drawn.is_ok(), "the player is always within the engine's range");
}
