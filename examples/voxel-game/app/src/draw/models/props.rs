//! Swords and the moon.

use jostle::glam::{IVec3, Vec3, ivec3};
use voxel_sim::Moon;

use super::model::{Model, Part, part};

/// From a sword's grip, which is its origin, to its tip and to the end of its hilt.
pub const SWORD_TIP: f32 = 12.4 / 16.0;
pub const SWORD_POMMEL: f32 = 2.2 / 16.0;

pub fn sword() -> Model {
    sword_with(0xd4dce6, 0x8e9aac, |part| part)
}

pub fn glowing_sword() -> Model {
    sword_with(0x46d8ff, 0xe4fcff, Part::glowing)
}

fn sword_with(edge: u32, ridge: u32, finish: fn(Part) -> Part) -> Model {
    let gold = 0xdcae3c;
    let blade = [
        part(edge, [0.0, 6.5, 0.0], [1.5, 9.0, 0.22]),
        part(edge, [0.0, 11.35, 0.0], [1.0, 0.7, 0.22]),
        part(edge, [0.0, 12.05, 0.0], [0.45, 0.7, 0.22]),
        part(ridge, [0.0, 6.2, 0.0], [0.45, 8.4, 0.36]),
    ];
    Model::default().with(blade.map(finish)).with([
        part(gold, [0.0, 1.75, 0.0], [3.2, 0.6, 0.7]),
        part(gold, [1.75, 2.0, 0.0], [0.5, 1.0, 0.8]),
        part(0xd83050, [0.0, 1.8, 0.0], [0.6, 0.8, 0.9]),
        part(0x5c3a22, [0.0, 0.0, 0.0], [0.6, 3.0, 0.55]),
        part(gold, [0.0, -1.8, 0.0], [0.95, 0.8, 0.8]),
    ])
}

/// A hollow ball of boxes about the origin, with dark seas.
pub fn moon() -> Model {
    const REACH: i32 = 6;
    const SEAS: [(IVec3, i32); 6] = [
        (ivec3(3, 4, 3), 7),
        (ivec3(-2, -5, 2), 8),
        (ivec3(3, -4, -3), 4),
        (ivec3(-4, 1, -4), 9),
        (ivec3(0, -1, 6), 3),
        (ivec3(6, -1, 1), 4),
    ];
    let side = Moon::RADIUS * 16.0 / (REACH as f32 + 0.3);
    let span = || -REACH..=REACH;
    let cells = span().flat_map(|x| span().flat_map(move |y| span().map(move |z| ivec3(x, y, z))));
    let shell = cells.filter(|cell| (REACH as f32 - 1.2..REACH as f32 + 0.2).contains(&cell.as_vec3().length()));
    Model::default().with(shell.map(|cell| {
        let is_sea = SEAS.iter().any(|&(middle, spread)| cell.distance_squared(middle) <= spread);
        part(if is_sea { 0x8c90a2 } else { 0xdcdce2 }, (cell.as_vec3() * side).into(), Vec3::splat(side).into()).alone()
    }))
}
