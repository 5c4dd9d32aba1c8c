//! Blocks off the grid, the outline of the picked block, and the ghost of the next one.

use jostle::glam::Vec3;
use voxel_sim::{Aimed, Ghost, Item};

use super::cube::Face;
use super::frame::{Color, Frame};
use super::quads::Paint;
use super::scene::{Scene, placement, scaling};

/// An outline's width, as a share of its distance.
const LINE_WIDTH: f32 = 0.004;

pub fn draw(scene: &Scene, frame: &mut Frame) {
    for block in scene.game.free_blocks() {
        let model = scene.models.blocks.of(block.voxel);
        let solids = if model.is_clear { &mut frame.clear } else { &mut frame.opaque };
        model.draw(placement(block.pose), scene.light_at(block.pose.position), 1.0, &mut solids.blocks);
    }
    if let Some(Ghost { voxel, pose, allowed: true }) = scene.game.ghost() {
        let alpha = 0.38 + 0.07 * (scene.seconds * 5.0).sin();
        for (voxel, pose) in scene.game.pieces(voxel, pose) {
            let inset = placement(pose) * scaling(0.99);
            scene.models.blocks.of(voxel).draw(inset, scene.light_at(pose.position), alpha, &mut frame.clear.blocks);
        }
    }
    // A sword cannot dig, and an outline would only clutter a fight.
    if let (Some(aimed), Item::Block(_)) = (scene.game.aimed(), scene.game.held()) {
        outline(scene, aimed, [15, 15, 20, 150], frame);
    }
}

fn outline(scene: &Scene, Aimed { voxel, pose, .. }: Aimed, color: Color, frame: &mut Frame) {
    let Ok(block) = scene.game.registry().block(voxel) else { return };
    let eye = scene.camera.eye;
    for part in block.outline(voxel) {
        let in_world = |corner: Vec3| placement(pose).transform_point3(part.min + corner * (part.max - part.min) - 0.5);
        // Two faces share each edge and run along it in opposite directions, so this takes it once.
        let edges = Face::ALL
            .into_iter()
            .flat_map(|face| (0..4).map(move |i| [face.corners()[i], face.corners()[(i + 1) % 4]]));
        for edge in edges.filter(|[from, to]| from.element_sum() < to.element_sum()) {
            let width = eye.distance(pose.position) * LINE_WIDTH;
            frame.overlay.extend(Paint::plain(color).ribbon(edge.map(in_world), width, eye));
        }
    }
}
