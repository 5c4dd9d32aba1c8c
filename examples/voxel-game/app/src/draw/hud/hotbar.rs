//! The hotbar, with each item's own model as its icon.

use std::f32::consts::FRAC_PI_4;

use jostle::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use voxel_sim::Item;

use super::canvas::{Canvas, LINE};
use super::{GOLD, GRAY, WHITE};
use crate::draw::blocks::Quad;
use crate::draw::frame::{FlatVertex, shaded};
use crate::draw::quads::Paint;
use crate::draw::scene::{Scene, scaling};

const SLOT: f32 = 24.0;
const SHOWN: usize = 13;

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    let (game, items) = (scene.game, scene.game.hotbar());
    // It holds still over the slots that have keys, and scrolls beyond them.
    let first = game.selected().saturating_sub(8).min(items.len().saturating_sub(SHOWN));
    let corner = vec2((canvas.size.x - SLOT * SHOWN as f32) / 2.0, canvas.size.y - SLOT - 4.0).floor();
    canvas.panel(corner - 1.0, vec2(SLOT * SHOWN as f32, SLOT) + 2.0);
    for (slot, &item) in items.iter().enumerate().skip(first).take(SHOWN) {
        let at = corner + Vec2::X * SLOT * (slot - first) as f32;
        let is_selected = slot == game.selected();
        canvas.rect(at + 1.0, Vec2::splat(SLOT - 2.0), [255, 255, 255, if is_selected { 70 } else { 22 }]);
        icon(scene, item, at + SLOT / 2.0, canvas);
        if is_selected {
            canvas.border(at, Vec2::splat(SLOT), GOLD);
        }
        if slot < 9 {
            canvas.text(at + 2.0, &(slot + 1).to_string(), GRAY);
        }
    }
    for (has_more, x, arrow) in [(first > 0, -9.0, "<"), (first + SHOWN < items.len(), SLOT * SHOWN as f32 + 3.0, ">")]
    {
        if has_more {
            canvas.text(corner + vec2(x, 8.0), arrow, WHITE);
        }
    }
    let is_free = game.free_placing() && matches!(game.held(), Item::Block(_));
    let name = format!("{}{}", game.item_name(game.held()), if is_free { " (off the grid)" } else { "" });
    canvas.centered(corner.y - LINE - 1.0, &name, WHITE, 1.0);
}

fn icon(scene: &Scene, item: Item, middle: Vec2, canvas: &mut Canvas) {
    let (mut quads, view): (Vec<[FlatVertex; 4]>, _) = match item {
        Item::Block(voxel) => {
            let quads = scene.models.blocks.item(voxel).quads.iter();
            let flat = |quad: &Quad| {
                quad.vertices.map(|at| Paint::plain(WHITE).textured(at.layer).vertex(at.position.into(), at.uv))
            };
            let turn = Affine3A::from_quat(Quat::from_rotation_x(0.52) * Quat::from_rotation_y(-0.7));
            (quads.map(flat).collect(), scaling(12.0) * turn * Affine3A::from_translation(Vec3::splat(-0.5)))
        }
        sword => {
            let quads =
                scene.models.sword(sword).model.quads().map(|(corners, color)| Paint::plain(color).quad(corners));
            let turn = Affine3A::from_rotation_z(-FRAC_PI_4) * Affine3A::from_scale(vec3(42.0, 26.0, 26.0));
            (quads.collect(), turn * Affine3A::from_translation(Vec3::Y * -0.32))
        }
    };
    let in_view = |vertex: &FlatVertex| view.transform_point3(vertex.position.into());
    let nearness = |quad: &[FlatVertex; 4]| quad.iter().map(|vertex| in_view(vertex).z).sum::<f32>();
    quads.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
    for quad in quads {
        let [a, b, c, _] = quad.each_ref().map(in_view);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        if normal.z > 0.01 {
            let light = (0.5 + normal.dot(vec3(-0.2, 0.4, 0.45))).min(1.0);
            canvas.quad(quad.map(|vertex| FlatVertex {
                position: (middle + in_view(&vertex).truncate() * vec2(1.0, -1.0)).extend(0.0).into(),
                color: shaded(vertex.color, light),
                ..vertex
            }));
        }
    }
}
